load("@rules_python//python:defs.bzl", "py_test")

py_test(
    name = "tarball_test",
    srcs = ["tarball_test.py"],
    data = [
        "//:MODULE.bazel",
        "//release:tarball",
        "@tools//:grpcurl",
        "@tools//:openssl",
    ],
    tags = ["no-sanitizer"],
)

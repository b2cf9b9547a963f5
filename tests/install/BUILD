load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "readers",
    testonly = True,
    srcs = ["readers.py"],
    data = ["//tests/cases"],
    visibility = ["//tests:__subpackages__"],
)

py_library(
    name = "unpacked",
    testonly = True,
    srcs = ["unpacked.py"],
    data = ["//release:tarball"],
)

py_test(
    name = "c_library_test",
    srcs = ["c_library_test.py"],
    data = [
        "//docs:c.md",
        "//examples/c:CMakeLists.txt",
        "//examples/c:digest_words.c",
        "//examples/cgo:go.mod",
        "//examples/cgo:main.go",
        "//tests/capi:host",
        "//tests/compatibility:release_0_2",
        "@builders//:prefix.txt",
        "@go//:prefix.txt",
        "@system_compiler//:path.txt",
    ],
    tags = ["no-sanitizer"],
    deps = [
        ":unpacked",
        "//tests/walkthrough:code_blocks",
    ],
)

py_test(
    name = "tarball_test",
    srcs = ["tarball_test.py"],
    data = [
        "//:MODULE.bazel",
        "@grpcurl//:bin/grpcurl",
        "@tools//:openssl",
    ],
    tags = ["no-sanitizer"],
    deps = [
        ":readers",
        ":unpacked",
    ],
)

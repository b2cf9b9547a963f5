load("@rules_cc//cc:defs.bzl", "cc_binary")

exports_files(
    [
        "CMakeLists.txt",
        "digest_words.c",
    ],
    visibility = ["//tests:__subpackages__"],
)

cc_binary(
    name = "digest_words",
    srcs = ["digest_words.c"],
    deps = ["//capi"],
)

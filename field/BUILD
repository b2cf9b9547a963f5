load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "field",
    srcs = ["backend.cc"],
    hdrs = [
        "backend.h",
        "element.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//field/internal",
        "//field/internal:element_words",
        "@abseil-cpp//absl/status:statusor",
    ],
)

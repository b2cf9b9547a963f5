load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "handlers",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//service:__pkg__",
        "//tests/service:__pkg__",
    ],
    deps = [
        "//base:status",
        "//base:version",
        "//field",
        "//hash",
        "//hash:sum",
        "//oprf",
        "//proto:curvesum_messages",
        "//proto:health_messages",
        "//proto:reflection_messages",
        "//service/admission",
        "@protobuf",
    ],
)

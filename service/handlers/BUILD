load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "handlers",
    srcs = [
        "evaluate_handler.cc",
        "hash_to_curve_handler.cc",
        "health_handler.cc",
        "info_handler.cc",
        "merge_handler.cc",
        "methods.cc",
        "multiset_handler.cc",
        "parse_cost.cc",
        "reflection_handler.cc",
        "request_fields.cc",
        "wire_elements.cc",
    ],
    hdrs = [
        "handler.h",
        "methods.h",
        "parse_cost.h",
        "parsing_handler.h",
        "request_fields.h",
        "shared_sum.h",
        "wire_elements.h",
    ],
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

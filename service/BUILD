load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")

package(default_visibility = ["//tests/service:__pkg__"])

# Apart from gRPC, which is prebuilt, so that ThreadSanitizer can check it.
curvesum_library(
    name = "scheduling",
    srcs = ["work_pool.cc"],
    hdrs = [
        "budget.h",
        "limits.h",
        "work_pool.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "handlers",
    srcs = [
        "hash_to_curve_handler.cc",
        "info_handler.cc",
        "merge_handler.cc",
        "multiset_handler.cc",
        "request_fields.cc",
        "wire_census.cc",
    ],
    hdrs = [
        "handler.h",
        "handler_of.h",
        "request_fields.h",
        "shared_sum.h",
        "wire_census.h",
    ],
    deps = [
        ":scheduling",
        "//bazel:version",
        "//field",
        "//hash",
        "//proto:curvesum_cc",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@protobuf",
    ],
)

curvesum_library(
    name = "server",
    srcs = [
        "address.cc",
        "call.cc",
        "credentials.cc",
        "hash_service.cc",
        "metrics.cc",
        "options.cc",
    ],
    hdrs = [
        "address.h",
        "call.h",
        "credentials.h",
        "hash_service.h",
        "metrics.h",
        "options.h",
    ],
    deps = [
        ":handlers",
        ":scheduling",
        "//bazel:usable_cpus",
        "//bazel:version",
        "//field",
        "//proto:curvesum_cc",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@cli11",
        "@grpc//:grpc++",
        "@openssl//:crypto",
        "@prometheus-cpp//pull",
    ],
)

curvesum_binary(
    name = "curvesum-server",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":server",
        "//bazel:text",
        "//bazel:working_directory",
        "//field",
        "//proto:health_cc",
        "@abseil-cpp//absl/log:initialize",
        "@abseil-cpp//absl/strings",
        "@grpc//:grpc++",
        "@grpc//:grpc++_reflection",
    ],
)

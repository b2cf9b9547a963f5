load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")

package(default_visibility = [
    "//service:__subpackages__",
    "//tests/service:__pkg__",
])

curvesum_library(
    name = "scheduling",
    srcs = [
        "limits.cc",
        "memory_queue.cc",
        "places.cc",
        "rate_limiter.cc",
        "work_pool.cc",
    ],
    hdrs = [
        "limits.h",
        "memory_queue.h",
        "places.h",
        "rate_limiter.h",
        "work_pool.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:cord",
    ],
)

curvesum_library(
    name = "address",
    srcs = ["address.cc"],
    hdrs = ["address.h"],
    deps = [
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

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
        "reflection_handler.cc",
        "request_fields.cc",
        "wire_census.cc",
        "wire_elements.cc",
    ],
    hdrs = [
        "handler.h",
        "handler_of.h",
        "methods.h",
        "request_fields.h",
        "shared_sum.h",
        "wire_census.h",
        "wire_elements.h",
    ],
    deps = [
        ":scheduling",
        "//base:status",
        "//base:version",
        "//field",
        "//hash",
        "//hash:sum",
        "//oprf",
        "//proto:curvesum_messages",
        "//proto:health_messages",
        "//proto:reflection_messages",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@protobuf",
    ],
)

curvesum_library(
    name = "server",
    srcs = [
        "call.cc",
        "log.cc",
        "metrics.cc",
        "metrics_page.cc",
        "options.cc",
        "request_job.cc",
        "resources.cc",
        "server.cc",
        "tls.cc",
    ],
    hdrs = [
        "call.h",
        "log.h",
        "metrics.h",
        "metrics_page.h",
        "options.h",
        "request_job.h",
        "resources.h",
        "server.h",
        "tls.h",
    ],
    deps = [
        ":address",
        ":handlers",
        ":scheduling",
        "//base:secret_files",
        "//base:status",
        "//base:text",
        "//base:usable_cpus",
        "//base:version",
        "//field",
        "//service/transport",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@cli11",
        "@libevent//:event_core",
        "@libevent//:event_extra",
        "@openssl//:crypto",
        "@openssl//:ssl",
        "@prometheus-cpp//core",
    ],
)

curvesum_binary(
    name = "curvesum-server",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":server",
        "//base:working_directory",
        "@abseil-cpp//absl/log:globals",
        "@abseil-cpp//absl/log:initialize",
    ],
)

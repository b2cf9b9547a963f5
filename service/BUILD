load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")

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
    ],
    hdrs = glob(["*.h"]),
    deps = [
        "//base:secret_files",
        "//base:status",
        "//base:text",
        "//base:usable_cpus",
        "//base:version",
        "//field",
        "//service/admission",
        "//service/handlers",
        "//service/transport",
        "@cli11",
        "@libevent//:event_core",
        "@libevent//:event_extra",
        "@openssl//:crypto",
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

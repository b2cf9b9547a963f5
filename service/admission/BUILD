load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "admission",
    srcs = [
        "limits.cc",
        "memory_queue.cc",
        "rate_limiter.cc",
        "slot_pool.cc",
        "work_pool.cc",
    ],
    hdrs = [
        "limits.h",
        "memory_queue.h",
        "rate_limiter.h",
        "slot_pool.h",
        "work_pool.h",
    ],
    linkopts = ["-pthread"],
    visibility = [
        "//service:__subpackages__",
        "//tests/service:__pkg__",
    ],
    deps = [
        "@abseil-cpp//absl/strings:cord",
    ],
)

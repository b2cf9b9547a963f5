load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "transport",
    srcs = [
        "connection.cc",
        "events.cc",
        "headers.cc",
        "inbox.cc",
        "io_thread.cc",
        "link.cc",
        "listener.cc",
        "session.cc",
    ],
    hdrs = [
        "connection.h",
        "events.h",
        "headers.h",
        "inbox.h",
        "io_thread.h",
        "link.h",
        "listener.h",
        "pace.h",
        "session.h",
    ],
    visibility = [
        "//service:__pkg__",
        "//tests/service:__pkg__",
    ],
    deps = [
        "//service:address",
        "//service:scheduling",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@libevent//:event_core",
        "@libevent//:event_pthreads",
        "@nghttp2",
        "@openssl//:crypto",
        "@openssl//:ssl",
    ],
)

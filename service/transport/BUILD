load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "transport",
    srcs = [
        "address.cc",
        "connection.cc",
        "events.cc",
        "headers.cc",
        "io_thread.cc",
        "listener.cc",
        "message_buffer.cc",
        "session.cc",
        "socket.cc",
        "tls.cc",
    ],
    hdrs = [
        "address.h",
        "connection.h",
        "events.h",
        "headers.h",
        "io_thread.h",
        "listener.h",
        "message_buffer.h",
        "progress_timer.h",
        "session.h",
        "socket.h",
        "tls.h",
    ],
    visibility = [
        "//service:__pkg__",
        "//tests/service:__pkg__",
    ],
    deps = [
        "//base:status",
        "//service/admission",
        "@abseil-cpp//absl/strings:str_format",
        "@libevent//:event_core",
        "@libevent//:event_pthreads",
        "@nghttp2",
        "@openssl//:crypto",
        "@openssl//:ssl",
    ],
)

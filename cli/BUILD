load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")

package(default_visibility = ["//tests/cli:__subpackages__"])

curvesum_binary(
    name = "curvesum",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":arguments",
        ":commands",
        ":console",
        ":requests",
        "//bazel:working_directory",
        "//field",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

curvesum_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    deps = [
        ":requests",
        "//bazel:version",
        "//cli/input",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@cli11",
    ],
)

curvesum_library(
    name = "commands",
    srcs = [
        "checks.cc",
        "digest_command.cc",
        "info_command.cc",
        "merge_command.cc",
        "point_command.cc",
    ],
    hdrs = [
        "checks.h",
        "commands.h",
    ],
    deps = [
        ":console",
        ":digest_file",
        ":json_output",
        ":manifest",
        ":plans_in_use",
        ":requests",
        "//bazel:text",
        "//bazel:usable_cpus",
        "//bazel:version",
        "//cli/input",
        "//field",
        "//hash",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "console",
    srcs = ["console.cc"],
    hdrs = ["console.h"],
    deps = [
        "//bazel:text",
        "//cli/input",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "digest_file",
    srcs = ["digest_file.cc"],
    hdrs = ["digest_file.h"],
    deps = [
        "//cli/input",
        "//hash",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

curvesum_library(
    name = "json_output",
    srcs = ["json_output.cc"],
    hdrs = ["json_output.h"],
    deps = [
        ":digest_file",
        ":plans_in_use",
        ":requests",
        "//bazel:text",
        "//bazel:version",
        "//cli/input",
        "//field",
        "//hash",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

curvesum_library(
    name = "manifest",
    srcs = ["manifest.cc"],
    hdrs = ["manifest.h"],
    deps = [
        "//hash",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "plans_in_use",
    srcs = ["plans_in_use.cc"],
    hdrs = ["plans_in_use.h"],
    deps = ["//invert/internal:built_in_plans"],
)

curvesum_library(
    name = "requests",
    hdrs = ["requests.h"],
    deps = [
        "//cli/input",
        "//hash",
    ],
)

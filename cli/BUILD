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
    srcs = [
        "arguments.cc",
        "flag_values.cc",
    ],
    hdrs = [
        "arguments.h",
        "flag_values.h",
    ],
    deps = [
        ":requests",
        ":usage",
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
        "check_command.cc",
        "differences.cc",
        "digest_command.cc",
        "guards.cc",
        "info_command.cc",
        "merge_command.cc",
        "point_command.cc",
    ],
    hdrs = [
        "commands.h",
        "differences.h",
        "guards.h",
    ],
    deps = [
        ":console",
        ":digester",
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
    srcs = [
        "console.cc",
        "progress.cc",
    ],
    hdrs = [
        "console.h",
        "progress.h",
    ],
    deps = [
        "//bazel:text",
        "//cli/input",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

curvesum_library(
    name = "digester",
    srcs = [
        "column_sets.cc",
        "digester.cc",
        "input_warning.cc",
        "sum.cc",
    ],
    hdrs = [
        "column_sets.h",
        "digester.h",
        "input_warning.h",
        "sum.h",
    ],
    deps = [
        ":requests",
        "//cli/input",
        "//hash",
        "//hash/internal:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "manifest",
    srcs = [
        "json_input.cc",
        "json_output.cc",
        "manifest.cc",
    ],
    hdrs = [
        "json_input.h",
        "json_output.h",
        "manifest.h",
    ],
    deps = [
        ":plans_in_use",
        ":requests",
        "//bazel:json_cursor",
        "//bazel:text",
        "//bazel:version",
        "//cli/input",
        "//field",
        "//hash",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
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
    hdrs = [
        "requests.h",
        "summary.h",
    ],
    deps = [
        "//cli/input",
        "//hash",
    ],
)

curvesum_library(
    name = "usage",
    srcs = [
        "completion.cc",
        "manual.cc",
    ],
    hdrs = ["usage.h"],
    deps = [
        "//bazel:version",
        "@abseil-cpp//absl/strings",
    ],
)

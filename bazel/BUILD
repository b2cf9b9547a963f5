load(":rules.bzl", "curvesum_library")

package(default_visibility = ["//:__subpackages__"])

# Only the fields of gls254, sect163r1 and sect233k1, for test builds that are slow to compile.
config_setting(
    name = "few_fields",
    define_values = {"fields": "few"},
)

# Every field on the emulated back ends too.
config_setting(
    name = "all_fields",
    define_values = {"fields": "all"},
)

# No emulated back end, for test builds that check something else.
config_setting(
    name = "no_simde",
    define_values = {"simde": "none"},
)

curvesum_library(
    name = "version",
    hdrs = ["version.h"],
)

curvesum_library(
    name = "working_directory",
    srcs = ["working_directory.cc"],
    hdrs = ["working_directory.h"],
    deps = ["@abseil-cpp//absl/status"],
)

curvesum_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    deps = ["@abseil-cpp//absl/strings"],
)

curvesum_library(
    name = "usable_cpus",
    srcs = ["usable_cpus.cc"],
    hdrs = ["usable_cpus.h"],
    deps = ["@abseil-cpp//absl/strings"],
)

curvesum_library(
    name = "json_cursor",
    srcs = ["json_cursor.cc"],
    hdrs = ["json_cursor.h"],
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

exports_files(["version.h"])

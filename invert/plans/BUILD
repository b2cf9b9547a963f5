load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")
load(":embed.bzl", "embedded_plans")

package(default_visibility = [
    "//bench:__subpackages__",
    "//invert:__subpackages__",
    "//tests:__subpackages__",
])

# The plans to build with. Whatever the file lacks comes from default.json, or on Intel's
# CPUs first from intel.json.
label_flag(
    name = "file",
    build_setting_default = ":none.json",
    visibility = ["//visibility:public"],
)

# So that the flag can name any file that is put here, as `tune` does.
exports_files(glob(["*.json"]))

filegroup(
    name = "costs",
    srcs = glob(["costs/*.json"]),
)

embedded_plans(
    name = "default_plans",
    src = "default.json",
    variable = "kDefaultPlans",
)

embedded_plans(
    name = "intel_plans",
    src = "intel.json",
    variable = "kIntelPlans",
)

embedded_plans(
    name = "chosen_plans",
    src = ":file",
    variable = "kChosenPlans",
)

curvesum_library(
    name = "embedded",
    srcs = [
        ":chosen_plans",
        ":default_plans",
        ":intel_plans",
    ],
    hdrs = ["embedded.h"],
    plain = True,  # So that a test can link other chosen plans.
    deps = [":plan_key"],
)

genrule(
    name = "chains_header",
    srcs = [
        "default.json",
        "intel.json",
        ":file",
        ":chosen_plans",  # So that a bad file is reported once, with its remedy.
    ],
    outs = ["chains.h"],
    cmd = "$(execpath :write_chains) $(execpath default.json) $(execpath intel.json) $(execpath :file) $@",
    tools = [":write_chains"],
)

# Only for kernel sources.
curvesum_library(
    name = "chains",
    hdrs = ["chains.h"],
    deps = ["//invert/internal:arithmetic"],
)

curvesum_binary(
    name = "write_chains",
    srcs = ["write_chains.cc"],
    deps = [
        ":files",
        ":plans_file",
        "//base:status",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

curvesum_binary(
    name = "embed_plans",
    srcs = ["embed_plans.cc"],
    deps = [
        ":files",
        ":plans_file",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

curvesum_library(
    name = "files",
    srcs = ["files.cc"],
    hdrs = ["files.h"],
)

curvesum_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    deps = [
        ":plan_key",
        "//base:json_cursor",
        "@nlohmann_json//:json",
    ],
)

curvesum_library(
    name = "plan_key",
    srcs = ["plan_key.cc"],
    hdrs = ["plan_key.h"],
    deps = [
        "//field/internal:dispatch",
        "//invert/internal:plan",
    ],
)

curvesum_library(
    name = "plans_file",
    srcs = ["plans_file.cc"],
    hdrs = ["plans_file.h"],
    deps = [
        ":json",
        ":plan_key",
    ],
)

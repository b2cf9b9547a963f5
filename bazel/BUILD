load(":compile_time.bzl", "precompiled_header")
load(":kernels.bzl", "BACKEND_NAMES")
load(":rules.bzl", "COPTS")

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

# Leaves out the readers of Parquet, JSON Lines and databases.
config_setting(
    name = "no_readers",
    define_values = {"readers": "none"},
    visibility = ["//visibility:public"],
)

# Whether ISA-L unpacks gzip, in place of zlib.
config_setting(
    name = "has_isal",
    constraint_values = ["@platforms//cpu:x86_64"],
    define_values = {"gzip": "isal"},
)

# Only one back end.
[
    config_setting(
        name = "only_" + backend,
        define_values = {"backend": backend.replace("_", "-")},
    )
    for backend in BACKEND_NAMES
]

HEADERS = [
    "absl/strings/str_cat.h",
    "absl/strings/str_format.h",
    "absl/strings/str_join.h",
    "absl/strings/str_split.h",
    "algorithm",
    "chrono",
    "condition_variable",
    "deque",
    "functional",
    "list",
    "map",
    "mutex",
    "optional",
    "random",
    "ranges",
    "set",
    "span",
    "sstream",
    "thread",
    "variant",
    "vector",
]

precompiled_header(
    name = "precompiled_headers",
    copts = COPTS,
    headers = HEADERS,
)

precompiled_header(
    name = "precompiled_test_headers",
    copts = COPTS,
    headers = HEADERS + [
        "gmock/gmock.h",
        "nlohmann/json.hpp",
    ],
    tags = ["manual"],
)

load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//capi:__pkg__",
    "//cli:__subpackages__",
    "//hash:__subpackages__",
    "//input:__subpackages__",
    "//python:__subpackages__",
    "//table:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

# The bytes of a record, and the spelling of its values. This lies below //hash, whose Record is
# made of it.
curvesum_library(
    name = "records",
    srcs = [
        "json_spelling.cc",
        "record_layout.cc",
        "spell_digits.cc",
        "spell_interval.cc",
        "spell_number.cc",
        "spell_time.cc",
        "spelling.cc",
    ],
    hdrs = [
        "clock.h",
        "hex.h",
        "json_spelling.h",
        "record_layout.h",
        "short_values.h",
        "spell_digits.h",
        "spelling.h",
        "text_cursor.h",
        "typed_field.h",
    ],
    deps = [
        "//base:text",
        "//hash:value_type_header",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

# The choice of columns, and rows as records.
curvesum_library(
    name = "table",
    srcs = [
        "carried_type.cc",
        "cell_rule.cc",
        "columns.cc",
        "record_buffer.cc",
        "text_row_encoder.cc",
    ],
    hdrs = [
        "carried_type.h",
        "cell_rule.h",
        "columns.h",
        "record_buffer.h",
        "spelled_rows.h",
        "text_row_encoder.h",
        "type_names.h",
    ],
    deps = [
        ":records",
        "//base:buffer",
        "//base:names",
        "//base:status",
        "//base:text",
        "//hash:value_type_header",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

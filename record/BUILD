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

# The types of values, their spellings, and the bytes of a record.
curvesum_library(
    name = "record",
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
        "type_names.h",
        "typed_field.h",
        "value_type.h",
    ],
    deps = [
        "//base:names",
        "//base:text",
    ],
)

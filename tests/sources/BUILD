# Each kind of source, through the real command.

load("@rules_python//python:defs.bzl", "py_test")
load("//tests/fuzz:fuzzer.bzl", "curvesum_fuzzer")

[
    py_test(
        name = name,
        timeout = "long",
        srcs = [name + ".py"],
        data = data,
        deps = ["//tests/cli:harness"] + deps,
    )
    for name, data, deps in [
        (
            "cases_test",
            [
                "//tests/cases",
                "//tests/vectors",
            ],
            [],
        ),
        ("folders_test", [], []),
        ("jsonl_test", [], []),
        (
            "parquet_test",
            [],
            ["//tests/support:servers"],
        ),
        ("tables_test", [], []),
        (
            "tree_test",
            ["//tests/vectors"],
            [],
        ),
    ]
]

py_test(
    name = "engines_test",
    timeout = "long",
    srcs = [
        "engines_test.py",
        "every_type.py",
    ],
    deps = [
        "//tests/cli:harness",
        "//tests/support:servers",
    ],
)

curvesum_fuzzer(
    name = "values_fuzzer",
    deps = [
        "//base:text",
        "//input/bytes",
        "//input/databases:address",
        "//input/databases:postgresql_values",
        "//table",
        "//table:records",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_fuzzer(
    name = "jsonl_fuzzer",
    data = ["//input/plugins"],
    deps = [
        "//input:file_source",
        "//input:options",
        "//input:source",
        "//input/bytes",
        "//table:records",
        "@abseil-cpp//absl/status",
        "@nlohmann_json//:json",
    ],
)

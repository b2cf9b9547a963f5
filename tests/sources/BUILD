# Each kind of source, through the real command.

load("@rules_python//python:defs.bzl", "py_library", "py_test")
load("//tests/fuzz:fuzzer.bzl", "curvesum_fuzzer")

[
    py_test(
        name = name,
        timeout = "long",
        srcs = [name + ".py"],
        data = data,
        deps = [
            "//tests/cli:harness",
            "//tests/cli:link",
        ] + deps,
    )
    for name, data, deps in [
        (
            "buckets_test",
            [],
            [
                "//tests/support:buckets",
                "//tests/support:servers",
            ],
        ),
        (
            "cases_test",
            [
                "//tests/cases",
                "//tests/vectors",
            ],
            [],
        ),
        (
            "counterparts_test",
            ["//tests/compatibility:release_0_2"],
            [":each_engine"],
        ),
        (
            "exports_test",
            [],
            [":each_engine"],
        ),
        ("folders_test", [], []),
        ("formats_test", [], []),
        ("jsonl_test", [], []),
        (
            "migration_test",
            [],
            ["//tests/support:servers"],
        ),
        (
            "mysql_test",
            [],
            ["//tests/support:servers"],
        ),
        (
            "postgresql_test",
            [],
            ["//tests/support:servers"],
        ),
        (
            "sqlite_test",
            [],
            ["//tests/support:servers"],
        ),
        (
            "tls_test",
            [],
            ["//tests/support:servers"],
        ),
        (
            "parquet_test",
            [],
            ["//tests/support:servers"],
        ),
        ("tables_test", [], []),
        (
            "times_test",
            [],
            [":each_engine"],
        ),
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

py_library(
    name = "each_engine",
    testonly = True,
    srcs = [
        "each_engine.py",
        "every_type.py",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/cli:harness",
        "//tests/support:servers",
    ],
)

[
    py_test(
        name = name,
        timeout = "long",
        srcs = [name + ".py"],
        deps = [":each_engine"],
    )
    for name in [
        "connections_test",
        "recovery_test",
        "second_pass_test",
        "user_sql_test",
    ]
]

# PgBouncer and MariaDB come from Debian's archive, so only .ci/full runs these.
py_test(
    name = "pooler_test",
    timeout = "long",
    srcs = ["pooler_test.py"],
    data = ["@pgbouncer//:prefix.txt"],
    tags = ["manual"],
    deps = [
        "//tests/cli:harness",
        "//tests/support:servers",
    ],
)

[
    py_test(
        name = "mariadb_" + name,
        timeout = "long",
        srcs = [name + ".py"],
        data = ["@mariadb//:prefix.txt"],
        env = {"ENGINE": "mariadb"},
        main = name + ".py",
        tags = ["manual"],
        deps = [
            ":each_engine",
            "//tests/cli:harness",
            "//tests/cli:link",
            "//tests/support:servers",
        ],
    )
    for name in [
        "exports_test",
        "mysql_test",
        "recovery_test",
        "second_pass_test",
        "tls_test",
        "user_sql_test",
    ]
]

test_suite(
    name = "mariadb_test",
    tags = ["manual"],
    tests = [
        ":mariadb_exports_test",
        ":mariadb_mysql_test",
        ":mariadb_recovery_test",
        ":mariadb_second_pass_test",
        ":mariadb_tls_test",
        ":mariadb_user_sql_test",
    ],
)

curvesum_fuzzer(
    name = "values_fuzzer",
    deps = [
        "//base:text",
        "//input/engines:address",
        "//input/engines/mysql:option_files",
        "//input/engines/sqlite:modules",
        "//input/formats/json",
        "//input/storage",
        "//record",
        "//table",
        "//tests/record:naive_json",
    ],
)

curvesum_fuzzer(
    name = "jsonl_fuzzer",
    data = ["//input/plugins"],
    deps = [
        "//input:file_source",
        "//input:source",
        "//input/formats/json",
        "//input/options",
        "//input/storage",
        "//record",
        "@nlohmann_json//:json",
    ],
)

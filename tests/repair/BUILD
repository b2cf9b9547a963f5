# `diff --sql`, whose scripts are run by each engine's own client.

load("@rules_python//python:defs.bzl", "py_library", "py_test")

ON_SERVERS = [
    "changes_test",
    "property_test",
    "values_test",
]

py_library(
    name = "scripts",
    testonly = True,
    srcs = [
        "kinds.py",
        "scripts.py",
    ],
    deps = [
        "//tests/cli:harness",
        "//tests/sources:each_engine",
        "//tests/support:servers",
    ],
)

py_test(
    name = "sqlite_test",
    srcs = ["sqlite_test.py"],
    deps = [":scripts"],
)

[
    py_test(
        name = name,
        timeout = "long",
        srcs = [name + ".py"],
        deps = [":scripts"],
    )
    for name in ON_SERVERS
]

# MariaDB comes from Debian's archive, so only .ci/full runs these.
[
    py_test(
        name = "mariadb_" + name,
        timeout = "long",
        srcs = [name + ".py"],
        data = ["@mariadb//:prefix.txt"],
        env = {"ENGINE": "mariadb"},
        main = name + ".py",
        tags = ["manual"],
        deps = [":scripts"],
    )
    for name in ON_SERVERS
]

test_suite(
    name = "mariadb_test",
    tags = ["manual"],
    tests = [":mariadb_" + name for name in ON_SERVERS],
)

# `diff --live`, on real servers that are being written to.

load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.py"],
    deps = ["//tests/cli:harness"],
)

py_library(
    name = "copies",
    testonly = True,
    srcs = [
        "any_copy.py",
        "damaged_copy.py",
        "shop.py",
    ],
    deps = [
        ":harness",
        "//tests/support:servers",
    ],
)

py_test(
    name = "refusals_test",
    srcs = ["refusals_test.py"],
    deps = [":harness"],
)

[
    py_test(
        name = name,
        timeout = "long",
        srcs = [name + ".py"],
        deps = [":copies"],
    )
    for name in [
        "pipeline_test",
        "replica_test",
        "standby_test",
        "subscriber_test",
    ]
]

# MariaDB comes from Debian's archive, so only .ci/full runs this.
py_test(
    name = "mariadb_test",
    timeout = "long",
    srcs = ["replica_test.py"],
    data = ["@mariadb//:prefix.txt"],
    env = {"ENGINE": "mariadb"},
    main = "replica_test.py",
    tags = ["manual"],
    deps = [":copies"],
)

load("@rules_python//python:defs.bzl", "py_test")

[
    py_test(
        name = name,
        timeout = "long",
        srcs = ["run_pytest.py"],
        args = ["tests/python/" + file for file in files],
        data = files + data + [
            "conftest.py",
            "//python:package",
            "@pypi//:folder.txt",
        ],
        main = "run_pytest.py",
        tags = ["no-sanitizer"],
    )
    for name, files, data in [
        (
            "package_test",
            [
                "diff_test.py",
                "elements_test.py",
                "exact_test.py",
                "front_ends_test.py",
                "limits_test.py",
                "migration_test.py",
                "repair_test.py",
                "sources_test.py",
                "table_test.py",
            ],
            [
                "//tests/vectors",
                "@pypi_duckdb1//:folder.txt",
            ],
        ),
        (
            "lakes_test",
            ["lakes_test.py"],
            [
                "//docs:lakes.md",
                "//tests/support:buckets",
                "@pypi_lakes//:folder.txt",
            ],
        ),
        (
            "manual_test",
            ["manual_test.py"],
            [
                "//docs:manual",
                "//invert/optimizer:curvesum-optimize",
                "//service:curvesum-server",
                "//tests/support:buckets",
                "//tests/support:servers",
                "@grpcurl//:bin/grpcurl",
            ],
        ),
        (
            "oprf_test",
            [
                "oprf_test.py",
                "pseudonyms_test.py",
            ],
            [
                "//service:curvesum-server",
                "//tests/vectors",
            ],
        ),
        (
            "spark_test",
            ["spark_test.py"],
            [
                "//docs:python.md",
                "//tests/vectors",
                "@spark_java//:prefix.txt",
            ],
        ),
        (
            "wheel_test",
            ["wheel_test.py"],
            [
                "//python:backend",
                "//tests/install:readers",
                "@toml11//:prefix.txt",
            ],
        ),
    ]
]

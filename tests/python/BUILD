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
                "elements_test.py",
                "table_test.py",
            ],
            ["//tests/vectors"],
        ),
        (
            "spark_test",
            ["spark_test.py"],
            [
                "//docs:python.md",
                "@spark_java//:prefix.txt",
            ],
        ),
        (
            "wheel_test",
            ["wheel_test.py"],
            ["//python:backend"],
        ),
    ]
]

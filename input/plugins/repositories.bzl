"""The libraries of libraries.yml."""

load("//bazel:libraries.bzl", "conda_libraries")

def reader_libraries(name):
    conda_libraries(
        name = name,
        folders = {"logins": "lib/mariadb/plugin"},
        headers = {
            "adbc": ["arrow-adbc"],
            "libpq": ["libpq-fe.h", "postgres_ext.h"],
            "mariadb": ["mariadb"],
            "parquet": ["arrow", "parquet"],
            "s3": ["arrow", "aws", "smithy"],
            "simdjson": ["simdjson.h"],
            "sqlite": ["sqlite3.h"],
        },
        libraries = {
            "adbc": ["libadbc_driver_manager"],
            "libpq": ["libpq"],
            "mariadb": ["mariadb/libmariadb"],
            "parquet": ["libparquet", "libarrow"],
            "s3": ["libarrow", "libaws-cpp-sdk-core"],
            "simdjson": ["libsimdjson"],
            "sqlite": ["libsqlite3"],
        },
        packages = Label(":libraries.yml"),
    )

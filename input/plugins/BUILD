load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")

package(default_visibility = [
    "//cli:__pkg__",
    "//input:__subpackages__",
    "//python:__pkg__",
    "//release:__pkg__",
    "//tests:__subpackages__",
])

exports_files(["libraries.yml"])

curvesum_library(
    name = "loader",
    srcs = ["plugin.cc"],
    hdrs = ["plugin.h"],
    # From wherever Bazel puts a program that loads them.
    linkopts = ["-ldl"] + ["-Wl,-rpath,$$ORIGIN/%sinput/plugins" % ("../" * depth) for depth in (1, 2, 3)],
    deps = [
        "//base:status",
    ],
)

PLUGINS = {
    "adbc": "//input/engines/adbc",
    "grpc": "//cli:server_plugin",
    "jsonl": "//input/formats/json:simdjson",
    "mysql": "//input/engines/mysql",
    "parquet": "//input/formats/parquet:libparquet",
    "postgresql": "//input/engines/postgresql",
    "s3": "//input/storage/s3",
    "sqlite": "//input/engines/sqlite",
}

[
    curvesum_binary(
        name = "libcurvesum_%s.so" % name,
        additional_linker_inputs = ["exports.map"],
        linkopts = ["-Wl,--version-script=$(location exports.map)"],
        linkshared = True,
        tags = ["manual"],
        deps = [code],
    )
    for name, code in PLUGINS.items()
]

# The ways of logging in that MariaDB's library loads from files.
LOGINS = [
    "caching_sha2_password",
    "client_ed25519",
    "parsec",
    "sha256_password",
]

[
    genrule(
        name = "copy_" + name,
        srcs = ["@readers//:logins/%s.so" % name],
        outs = ["logins/%s.so" % name],
        cmd = "cp $< $@",
        tags = ["manual"],
    )
    for name in LOGINS
]

filegroup(
    name = "plugins",
    srcs = select({
        "//bazel:no_readers": [],
        "//conditions:default": ["libcurvesum_%s.so" % name for name in PLUGINS] +
                                ["logins/%s.so" % name for name in LOGINS],
    }),
)

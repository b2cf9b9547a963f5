load("@rules_python//python:defs.bzl", "py_library")
load("//bazel:rules.bzl", "curvesum_binary")

package(default_visibility = [
    "//bench:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_binary(
    name = "curvesum/_native.so",
    additional_linker_inputs = ["//python/native:exports.map"],
    linkopts = ["-Wl,--version-script=$(location //python/native:exports.map)"],
    linkshared = True,
    deps = ["//python/native:module"],
)

genrule(
    name = "command",
    srcs = ["//cli:curvesum"],
    outs = ["curvesum/bin/curvesum"],
    cmd = "cp $< $@",
)

# Everything that the wheel holds.
filegroup(
    name = "package",
    srcs = glob([
        "curvesum/*.py",
        "curvesum/*.pyi",
    ]) + [
        "curvesum/_native.so",
        "curvesum/bin/curvesum",
        "curvesum/py.typed",
        "//input/plugins",
    ],
)

py_library(
    name = "python",
    data = [":package"],
    imports = ["."],
)

py_library(
    name = "backend",
    srcs = glob(["backend/*.py"]),
    data = [
        "//:LICENSE",
        "//:README.md",
        "//:pyproject.toml",
        "//base:version.h",
        "//release:sources",
    ],
    imports = ["backend"],
)

load("@rules_python//python:defs.bzl", "py_binary")

filegroup(
    name = "sources",
    srcs = glob(["*.py"]),
    visibility = ["//python:__pkg__"],
)

py_binary(
    name = "make_tarball",
    srcs = [":sources"],
)

# See docs/install.md.
genrule(
    name = "tarball",
    srcs = [
        "//:LICENSE",
        "//cli:curvesum",
        "//invert/optimizer:curvesum-optimize",
        "//proto:curvesum.proto",
        "//service:curvesum-server",
    ],
    outs = ["curvesum.tar.gz"],
    cmd = " ".join([
        "$(execpath :make_tarball) --output $@",
        "--license $(execpath //:LICENSE)",
        "--proto $(execpath //proto:curvesum.proto)",
        "$(execpath //cli:curvesum)",
        "$(execpath //invert/optimizer:curvesum-optimize)",
        "$(execpath //service:curvesum-server)",
    ]),
    tools = [":make_tarball"],
    visibility = ["//tests/install:__pkg__"],
)

load("@rules_python//python:defs.bzl", "py_binary")

filegroup(
    name = "sources",
    srcs = glob(["*.py"]),
    visibility = ["//visibility:public"],  # For portable.bzl.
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
        "//capi:curvesum.h",
        "//capi:libcurvesum.so.0",
        "//capi:templates",
        "//cli:curvesum",
        "//input/plugins",
        "//invert/optimizer:curvesum-optimize",
        "//proto:curvesum.proto",
        "//service:curvesum-server",
        "@toml11//:prefix.txt",
    ],
    outs = ["curvesum.tar.gz"],
    cmd = " ".join([
        "$(execpath :make_tarball) --output $@",
        "--plugins $(execpaths //input/plugins)",
        "--c-templates $(execpaths //capi:templates)",
        "--c-header $(execpath //capi:curvesum.h)",
        "--c-library $(execpath //capi:libcurvesum.so.0)",
        "--license $(execpath //:LICENSE)",
        "--toml $$(cat $(execpath @toml11//:prefix.txt))",
        "--proto $(execpath //proto:curvesum.proto)",
        "$(execpath //cli:curvesum)",
        "$(execpath //invert/optimizer:curvesum-optimize)",
        "$(execpath //service:curvesum-server)",
    ]),
    tools = [":make_tarball"],
    visibility = ["//tests/install:__pkg__"],
)

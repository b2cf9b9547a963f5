# What users may have stored or written with a release. Add a folder for each one, and never change
# an old folder: CONTRIBUTING.md has the two promises that these keep.

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_test")
load("@rules_python//python:defs.bzl", "py_test")
load("//bazel:rules.bzl", "COPTS")
load("//invert/plans:embed.bzl", "embedded_plans")

embedded_plans(
    name = "plans",
    src = "v0.1/plans.json",
    variable = "kChosenPlans",
)

# It is built with the stored plans, which the linker takes in place of the library's.
cc_test(
    name = "program_test",
    srcs = [
        "v0.1/program.cc",
        ":plans",
    ],
    copts = COPTS,
    deps = [
        "//curve",
        "//field",
        "//hash",
        "//invert",
        "//invert/plans:embedded",
    ],
)

cc_test(
    name = "program_0_2_test",
    srcs = ["v0.2/program.cc"],
    copts = COPTS,
    deps = [
        "//curve",
        "//hash",
        "//oprf",
        "//sketch",
    ],
)

# For the linters. //tests/install:c_library_test runs it on the tarball's library.
cc_binary(
    name = "c_program_0_2",
    srcs = [
        "v0.2/curvesum.h",
        "v0.2/program.c",
    ],
    deps = ["//capi"],
)

filegroup(
    name = "release_0_2",
    srcs = glob(["v0.2/*"]),
    visibility = [
        "//tests/install:__pkg__",
        "//tests/sources:__pkg__",
    ],
)

py_test(
    name = "stored_test",
    srcs = ["stored_test.py"],
    data = glob([
        "v0.1/*",
        "v0.3/*",
    ]) + [
        ":release_0_2",
        "//cli:curvesum",
        "//invert/optimizer:curvesum-optimize",
        "//python:package",
    ],
    tags = ["no-sanitizer"],
    deps = ["//tests/service:harness"],
)

# What users may have stored or written with a release. Add a folder for each one, and never change
# an old folder: CONTRIBUTING.md has the two promises that these keep.

load("@rules_cc//cc:defs.bzl", "cc_test")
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

py_test(
    name = "stored_test",
    srcs = ["stored_test.py"],
    data = glob(["v0.1/*"]) + [
        "//cli:curvesum",
        "//invert/optimizer:curvesum-optimize",
        "//python:package",
    ],
    tags = ["no-sanitizer"],
    deps = ["//tests/service:harness"],
)

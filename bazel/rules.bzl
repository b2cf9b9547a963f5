"""C++ rules that carry the project's flags, since a dependent workspace inherits no rc file."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

COPTS = ["-std=c++20", "-O2", "-Wall", "-Wextra"]

def curvesum_library(name, copts = [], **kwargs):
    """A library whose headers are included as "curvesum/<package>/<file>"."""
    cc_library(
        name = name,
        copts = COPTS + copts,
        include_prefix = "curvesum",
        linkstatic = True,
        strip_include_prefix = "/",
        **kwargs
    )

def curvesum_binary(name, copts = [], **kwargs):
    cc_binary(name = name, copts = COPTS + copts, **kwargs)

def curvesum_test(name, deps = [], copts = [], **kwargs):
    """A GoogleTest program, built from <name>.cc unless `srcs` is given."""
    kwargs.setdefault("srcs", [name + ".cc"])
    cc_test(name = name, copts = COPTS + copts, deps = deps + ["@googletest//:gtest_main"], **kwargs)

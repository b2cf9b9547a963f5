"""C++ rules that carry the project's flags, since a dependent workspace inherits no rc file."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":compile_time.bzl", "unified_source")

COPTS = ["-std=c++20", "-O2", "-Wall", "-Wextra"]

# Nearly all code uses these, so no target lists them.
_ABSEIL = [Label("@abseil-cpp//absl/" + name) for name in ["status", "status:statusor", "strings"]]
_HEADERS = Label(":precompiled_headers")
_TEST_HEADERS = Label(":precompiled_test_headers")

def curvesum_library(name, srcs = [], copts = [], deps = [], plain = False, **kwargs):
    """A library whose headers are included as "curvesum/<package>/<file>".

    Its sources are compiled as one, so the names in their anonymous namespaces must not clash.

    Args:
      name: that of the library.
      srcs: its sources.
      copts: more flags for the compiler.
      deps: the libraries that it uses.
      plain: whether to compile each source alone, and without precompiled headers.
      **kwargs: as for cc_library.
    """
    if srcs and not plain:
        copts = copts + ["$(PRECOMPILED)"]
        kwargs.update(implementation_deps = [_HEADERS], toolchains = [_HEADERS])
        if type(srcs) == "select" or len(srcs) > 1:
            unified = name + "_sources"
            unified_source(
                name = unified,
                srcs = srcs,
                tags = ["manual"],
                testonly = kwargs.get("testonly"),
                visibility = ["//visibility:private"],
            )
            srcs = [unified]
            kwargs["implementation_deps"].append(unified)
    cc_library(
        name = name,
        srcs = srcs,
        copts = COPTS + copts,
        include_prefix = "curvesum",
        linkstatic = True,
        strip_include_prefix = "/",
        deps = deps + _ABSEIL,
        **kwargs
    )

def curvesum_binary(name, copts = [], deps = [], **kwargs):
    cc_binary(
        name = name,
        copts = COPTS + copts + ["$(PRECOMPILED)"],
        toolchains = [_HEADERS],
        deps = deps + [_HEADERS],
        **kwargs
    )

def curvesum_test(name, deps = [], copts = [], **kwargs):
    """A GoogleTest program, built from <name>.cc unless `srcs` is given."""
    kwargs.setdefault("srcs", [name + ".cc"])
    cc_test(
        name = name,
        copts = COPTS + copts + ["$(PRECOMPILED)"],
        toolchains = [_TEST_HEADERS],
        deps = deps + [_TEST_HEADERS, "@googletest//:gtest_main"],
        **kwargs
    )

"""The repositories of the Python package. Each is fetched only when a target needs it."""

load("//bazel:environment.bzl", "output_of", "toolchain_python")

_HEADERS_BUILD = """
cc_library(
    name = "python_headers",
    hdrs = glob(["include/**/*.h"]),
    includes = ["include"],
    visibility = ["//visibility:public"],
)
"""

_NANOBIND_BUILD = """
cc_library(
    name = "nanobind",
    srcs = ["src/nb_combined.cpp"],
    hdrs = glob(["include/**/*.h", "ext/**/*.h"]),
    copts = ["-std=c++20", "-O2", "-fno-strict-aliasing", "-fvisibility=hidden"],
    defines = ["NB_COMPACT_ASSERTIONS", "NB_DOMAIN=curvesum"],
    includes = ["include", "ext/robin_map/include"],
    linkstatic = True,
    textual_hdrs = glob(["src/*"], exclude = ["src/nb_combined.cpp"]),
    visibility = ["//visibility:public"],
    deps = ["@python_headers"],
)
"""

def _python_headers_impl(ctx):
    folder = ctx.getenv("CURVESUM_PYTHON_INCLUDE")
    if not folder:
        script = "import sysconfig; print(sysconfig.get_path('include'))"
        folder = output_of(ctx, toolchain_python(ctx), "-I", "-c", script)
    headers = ctx.path(folder)
    for entry in headers.readdir():
        ctx.symlink(entry, "include/" + entry.basename)

    # Debian's pyconfig.h only includes the real one, from a folder that our sysroot hides.
    multiarch = "x86_64-linux-gnu/" + headers.basename
    if headers.dirname.get_child(multiarch).exists:
        ctx.symlink(headers.dirname.get_child(multiarch), "include/" + multiarch)
    ctx.file("BUILD", _HEADERS_BUILD)

_python_headers = repository_rule(
    doc = "The headers in $CURVESUM_PYTHON_INCLUDE, or else those of the toolchain's Python.",
    implementation = _python_headers_impl,
)

def _nanobind_impl(ctx):
    script = "import nanobind; print(nanobind.__path__[0])"
    package = output_of(ctx, toolchain_python(ctx), "-I", "-c", script)
    for folder in ["ext", "include", "src"]:
        ctx.symlink(package + "/" + folder, folder)
    ctx.file("BUILD", _NANOBIND_BUILD)

_nanobind = repository_rule(implementation = _nanobind_impl)

# buildifier: disable=unnamed-macro
def python_repositories():
    """Declares what //python needs."""
    _python_headers(name = "python_headers")
    _nanobind(name = "nanobind")

"""The repositories of the Python package and its tests. Each is fetched only when a target needs it."""

load("//bazel:test_tools.bzl", "test_tools")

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
    textual_hdrs = glob(["src/*"], exclude = ["src/nb_combined.cpp"]),
    visibility = ["//visibility:public"],
    deps = ["@python_headers"],
)
"""

def _output_of(ctx, *command):
    result = ctx.execute(command, timeout = 3600)
    if result.return_code:
        fail(result.stderr)
    return result.stdout.strip()

def _toolchain_python(ctx):
    prefix = ctx.getenv("DEPS_PREFIX")
    if not prefix:
        fail("DEPS_PREFIX is not set: run ./bazelw, or point it at an installed environment")
    return prefix + "/bin/python3"

def _python_headers_impl(ctx):
    folder = ctx.getenv("CURVESUM_PYTHON_INCLUDE")
    if not folder:
        script = "import sysconfig; print(sysconfig.get_path('include'))"
        folder = _output_of(ctx, _toolchain_python(ctx), "-I", "-c", script)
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
    package = _output_of(ctx, _toolchain_python(ctx), "-I", "-c", script)
    for folder in ["ext", "include", "src"]:
        ctx.symlink(package + "/" + folder, folder)
    ctx.file("BUILD", _NANOBIND_BUILD)

_nanobind = repository_rule(implementation = _nanobind_impl)

def _pypi_packages_impl(ctx):
    ctx.watch(ctx.attr.requirements)
    installer, requirements = ctx.path(ctx.attr._installer), ctx.path(ctx.attr.requirements)
    folder = _output_of(ctx, _toolchain_python(ctx), "-I", installer, requirements)
    ctx.file("folder.txt", folder, executable = False)
    ctx.file("BUILD", 'exports_files(["folder.txt"])\n')

_pypi_packages = repository_rule(
    doc = "A repository whose `folder.txt` holds the path of a folder with the packages installed.",
    implementation = _pypi_packages_impl,
    attrs = {
        "requirements": attr.label(mandatory = True),
        "_installer": attr.label(default = "//tests/python:install_packages.py"),
    },
)

# buildifier: disable=unnamed-macro
def python_repositories():
    """Declares what //python, //tests/python and //bench/python need."""
    _python_headers(name = "python_headers")
    _nanobind(name = "nanobind")
    _pypi_packages(name = "pypi", requirements = "//tests/python:requirements.txt")
    test_tools(name = "spark_java", packages = "//tests/python:java.yml")

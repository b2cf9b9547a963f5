"""Makes py_binary and py_test run on the Python under $DEPS_PREFIX instead of the system's."""

load(":environment.bzl", "toolchain_python")

_BUILD = """
py_runtime(
    name = "runtime",
    interpreter_path = "{python}",
    python_version = "PY3",
    stub_shebang = "#!{python}",
)

py_runtime_pair(name = "runtimes", py3_runtime = ":runtime")

toolchain(
    name = "toolchain",
    toolchain = ":runtimes",
    toolchain_type = "@bazel_tools//tools/python:toolchain_type",
)
"""

def _python_repo_impl(ctx):
    load_pair = 'load("@bazel_tools//tools/python:toolchain.bzl", "py_runtime_pair")\n'
    ctx.file("BUILD", load_pair + _BUILD.format(python = toolchain_python(ctx)))

_python_repo = repository_rule(implementation = _python_repo_impl)

def prefix_python(name):
    """Declares the repository `name` and registers its Python toolchain."""
    _python_repo(name = name)
    native.register_toolchains("@%s//:toolchain" % name)

"""What only some tests need. Each is installed when such a test is first built."""

load("//bazel:environment.bzl", "output_of", "toolchain_prefix", "toolchain_python")
load("//tests/cpus:repositories.bzl", "arm_repository", "qemu_x86_repository")

_CONDA_BUILD = """
exports_files(["prefix.txt"])

cc_library(
    name = "headers",
    hdrs = glob(["include/**"]),
    includes = ["include"],
    visibility = ["//visibility:public"],
)
"""

def _conda_packages_impl(ctx):
    toolchain_prefix(ctx)  # It changes with the folder that holds the environments.
    ctx.watch(ctx.attr.packages)
    prefix = output_of(ctx, ctx.path(ctx.attr._installer), ctx.path(ctx.attr.packages))
    ctx.file("prefix.txt", prefix, executable = False)
    for folder in ctx.attr.headers:
        ctx.symlink("%s/include/%s" % (prefix, folder), "include/" + folder)
    ctx.file("BUILD", _CONDA_BUILD)

_conda_packages = repository_rule(
    doc = "A repository whose `prefix.txt` holds the path of the folder with the installed packages.",
    implementation = _conda_packages_impl,
    attrs = {
        "headers": attr.string_list(doc = "The folders under include/ that `:headers` offers."),
        "packages": attr.label(doc = "A package list, in the form of environment.yml.", mandatory = True),
        "_installer": attr.label(default = "//bazel:environment.sh"),
    },
)

def _pypi_packages_impl(ctx):
    ctx.watch(ctx.attr.requirements)
    installer, requirements = ctx.path(ctx.attr._installer), ctx.path(ctx.attr.requirements)
    folder = output_of(ctx, toolchain_python(ctx), "-I", installer, requirements)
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
def test_repositories():
    """Declares what //tests and //bench need beyond the toolchain."""
    arm_repository(name = "arm")
    qemu_x86_repository(name = "qemu_x86")
    _conda_packages(name = "databases", packages = "//tests/walkthrough:databases.yml")
    _conda_packages(name = "shells", packages = "//tests/cli:shells.yml")
    _conda_packages(name = "spark_java", packages = "//tests/python:java.yml")
    _conda_packages(
        name = "valgrind",
        headers = ["valgrind"],
        packages = "//tests/constant_time:packages.yml",
    )
    _pypi_packages(name = "pypi", requirements = "//tests/python:requirements.txt")

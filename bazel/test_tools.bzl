"""Programs that only some tests need, installed from conda-forge when such a test is first built."""

def _test_tools_impl(ctx):
    ctx.getenv("TOOLCHAIN_HOME")
    ctx.getenv("DEPS_PREFIX")  # It changes with the folder that holds the environments.
    ctx.watch(ctx.attr.packages)
    result = ctx.execute([ctx.path(ctx.attr._installer), ctx.path(ctx.attr.packages)], timeout = 3600)
    if result.return_code:
        fail(result.stderr)
    ctx.file("prefix.txt", result.stdout.strip(), executable = False)
    ctx.file("BUILD", 'exports_files(["prefix.txt"])\n')

test_tools = repository_rule(
    doc = "A repository whose `prefix.txt` holds the path of the folder with the installed packages.",
    implementation = _test_tools_impl,
    attrs = {
        "packages": attr.label(doc = "A package list, in the form of environment.yml.", mandatory = True),
        "_installer": attr.label(default = "//bazel:environment.sh"),
    },
)

"""Libraries and programs with a package list of their own, which are installed when first needed."""

load(":environment.bzl", "output_of", "toolchain_prefix")

_RULE = """
cc_library(
    name = "{name}",
    hdrs = glob(["{name}/**"]),
    includes = ["{name}"],
    linkopts = {flags},
    visibility = ["//visibility:public"],
)
"""

def _conda_libraries_impl(ctx):
    toolchain_prefix(ctx)  # It changes with the folder that holds the environments.
    ctx.watch(ctx.attr.packages)
    prefix = output_of(ctx, ctx.path(ctx.attr._installer), ctx.path(ctx.attr.packages))
    ctx.file("prefix.txt", prefix, executable = False)
    build = 'exports_files(["prefix.txt"])\n'
    for name, folder in ctx.attr.folders.items():
        ctx.symlink("%s/%s" % (prefix, folder), name)
        build += 'exports_files(glob(["%s/*"]))\n' % name
    for name, headers in ctx.attr.headers.items():
        for header in headers:
            ctx.symlink("%s/include/%s" % (prefix, header), "%s/%s" % (name, header))

        # By path, since the toolchain's folder comes first and has some of the same names.
        paths = ["%s/lib/%s.so" % (prefix, library) for library in ctx.attr.libraries.get(name, [])]
        flags = paths + ["-Wl,-rpath," + path.rpartition("/")[0] for path in paths[:1]]
        build += _RULE.format(name = name, flags = flags)
    ctx.file("BUILD", build)

conda_libraries = repository_rule(
    doc = "A repository whose `prefix.txt` holds the path of the folder with the installed packages.",
    implementation = _conda_libraries_impl,
    attrs = {
        "folders": attr.string_dict(doc = "Other folders whose files it offers, by their new names."),
        "headers": attr.string_list_dict(doc = "For each target, its files and folders under include/."),
        "libraries": attr.string_list_dict(doc = "For each target, its files under lib/, less `.so`."),
        "packages": attr.label(doc = "A package list, in the form of environment.yml.", mandatory = True),
        "_installer": attr.label(default = "//bazel:environment.sh"),
    },
)

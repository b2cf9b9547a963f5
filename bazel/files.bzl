"""A repository of a few files that are given as text."""

def _files_repository_impl(ctx):
    for path, text in ctx.attr.files.items():
        ctx.file(path, text)

files_repository = repository_rule(
    implementation = _files_repository_impl,
    attrs = {"files": attr.string_dict()},
)

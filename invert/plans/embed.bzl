"""Turns a plans file into C++, and fails the build if it is damaged or holds an invalid plan."""

def _embedded_plans_impl(ctx):
    source = ctx.actions.declare_file(ctx.label.name + ".cc")
    ctx.actions.run(
        executable = ctx.executable._tool,
        arguments = [ctx.file.src.path, ctx.file.src.short_path, ctx.attr.variable, source.path],
        inputs = [ctx.file.src],
        outputs = [source],
        mnemonic = "EmbedPlans",
        progress_message = "Checking the inversion plans in %{input}",
    )
    return [DefaultInfo(files = depset([source]))]

embedded_plans = rule(
    implementation = _embedded_plans_impl,
    doc = "A C++ source that defines `variable`, one of those in embedded.h, from the file `src`.",
    attrs = {
        "src": attr.label(allow_single_file = True, mandatory = True),
        "variable": attr.string(mandatory = True),
        "_tool": attr.label(default = Label(":embed_plans"), executable = True, cfg = "exec"),
    },
)

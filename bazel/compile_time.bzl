"""Two ways to spend less time on the libraries' headers, which cost more than our own code."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

_TOOLCHAIN = "@bazel_tools//tools/cpp:toolchain_type"

def _unified_source_impl(ctx):
    # Clang's static analyzer looks into included sources only from a file with such a name.
    output = ctx.actions.declare_file(ctx.label.name + ".UnifiedSource.cc")
    paths = [file.path.removeprefix(ctx.label.workspace_root + "/") for file in ctx.files.srcs]
    ctx.actions.write(output, "".join(['#include "%s"\n' % path for path in paths]))
    return [
        DefaultInfo(files = depset([output])),
        _headers(ctx.files.srcs),
    ]

def _headers(files):
    return CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset(files)))

unified_source = rule(
    doc = "A source that includes all of `srcs`. Name it both as a source and as a dependency.",
    implementation = _unified_source_impl,
    attrs = {"srcs": attr.label_list(allow_files = [".cc"])},
)

def _precompiled_header_impl(ctx):
    wanted = ctx.var.get("headers") == "precompiled" and ctx.var.get("toolchain") == "pinned"
    toolchain = wanted and ctx.toolchains[_TOOLCHAIN].cc
    if not toolchain or toolchain.compiler != "clang":
        return [_headers([]), platform_common.TemplateVariableInfo({"PRECOMPILED": ""})]

    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    step = {"action_name": "c++-compile", "feature_configuration": features}
    variables = cc_common.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = features,
        use_pic = True,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + ctx.attr.copts,
    )
    compiler = cc_common.get_tool_for_action(**step)
    output = ctx.actions.declare_file(ctx.label.name + ".pch")

    # The headers come from the compiler's own environment, whose path is the same in any sandbox.
    folder = compiler.rpartition("/bin/")[0] + "/include"
    ctx.actions.run(
        executable = compiler,
        arguments = cc_common.get_memory_inefficient_command_line(variables = variables, **step) +
                    ["-w", "-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"] +
                    ["-idirafter", folder] +
                    ["--include=" + header for header in ctx.attr.headers] +
                    ["-c", "-xc++-header", folder + "/absl/status/statusor.h", "-o", output.path],
        env = {"PWD": "/proc/self/cwd"},
        inputs = toolchain.all_files,
        outputs = [output],
        mnemonic = "PrecompileHeaders",
    )
    return [
        DefaultInfo(files = depset([output])),
        _headers([output]),
        platform_common.TemplateVariableInfo({"PRECOMPILED": "-fPIC -include-pch " + output.path}),
    ]

precompiled_header = rule(
    doc = """With the Clang of bazelw and --define=headers=precompiled, compiles `headers` once for all sources.

    A target names it as a dependency and as a toolchain, and has $(PRECOMPILED) among its flags.""",
    implementation = _precompiled_header_impl,
    attrs = {
        "copts": attr.string_list(doc = "The flags of the targets that use it."),
        "headers": attr.string_list(),
    },
    fragments = ["cpp"],
    toolchains = [_TOOLCHAIN],
)

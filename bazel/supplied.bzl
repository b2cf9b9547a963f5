"""Under Bzlmod, the repositories that only some targets need, and that the root module supplies.

Bazel resolves every `bazel_dep` of a module, used or not. It fetches an extension's repository only
for a target that uses it, and lets the root module put its own in that one's place.
"""

_A_MODULE = "add its bazel_dep, and name it in override_repo, as curvesum's docs/install.md shows"

_ADVICE = {
    "curvesum_python": "portable_program packs the libraries of WORKSPACE, and a module links its own statically",
    "grpc": _A_MODULE,
    "libevent": _A_MODULE,
    "nghttp2": _A_MODULE,
    "prometheus-cpp": _A_MODULE,
    "readers": "only WORKSPACE has it, so pass --define=readers=none",
}

def _missing_impl(ctx):
    fail(ctx.attr.message)

_missing = repository_rule(implementation = _missing_impl, attrs = {"message": attr.string()})

def _supplied_impl(ctx):
    for name, advice in _ADVICE.items():
        _missing(name = name, message = "this target of curvesum needs @%s: %s" % (name, advice))
    return ctx.extension_metadata(reproducible = True)

supplied = module_extension(implementation = _supplied_impl)

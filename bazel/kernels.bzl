"""Compiles a layer's kernels once for each back end."""

load(":rules.bzl", "curvesum_library")

# The x86 back ends, slowest first, each with the CPU features that it needs beyond the one before.
# The compiler's flags and the checks at run time are made from this table, and bazelw reads it too.
_X86_FEATURES = {
    "pclmul": "sse4.1 pclmul",
    "avx2_pclmul": "avx2 bmi2",
    "avx2": "vpclmulqdq",
    "avx512": "avx512f avx512vl avx512bw avx512dq avx512vbmi avx512vbmi2 gfni",
}

def _for_features(backend, pattern):
    rows = _X86_FEATURES.values()[:_X86_FEATURES.keys().index(backend) + 1]
    return [pattern % feature for row in rows for feature in row.split(" ")]

# For field/internal/dispatch.cc.
CPU_CHECK_COPTS = [
    "-DCURVESUM_CPU_RUNS_%s=%s" % (name.upper(), "&&".join(_for_features(name, "CURVESUM_CPU_HAS(%s)")))
    for name in _X86_FEATURES
]

# For each architecture and back end, its header in field/internal/backends and its flags.
_BACKENDS = {
    "aarch64": {"neon": ("neon", ["-march=armv8-a+crypto"])},
    "x86_64": {name: (name.split("_")[0], _for_features(name, "-m%s")) for name in _X86_FEATURES},
}

BACKEND_NAMES = ["portable"] + [name for backends in _BACKENDS.values() for name in backends]

# The headers that are also compiled on SIMDe.
_EMULATED = ["avx2", "avx512", "pclmul"]

_FEW_FIELDS = ["-DCURVESUM_FEW_FIELDS"]

def _one_backend(name, namespace, source, copts, **kwargs):
    curvesum_library(
        name = "%s_%s" % (name, namespace),
        # Only weak references lead to the tables.
        alwayslink = True,
        copts = [
            "-DCURVESUM_KERNEL_NAMESPACE=" + namespace,
            "-DCURVESUM_ISA_HEADER='\"curvesum/field/internal/backends/%s.h\"'" % source,
            "-fno-exceptions",
            "-fvisibility=hidden",
            # Vectors never cross from one back end's code to another's.
            "-Wno-psabi",
            "-Wno-pass-failed",
        ] + copts,
        plain = True,
        visibility = ["//visibility:private"],
        **kwargs
    )
    return ":%s_%s" % (name, namespace)

def kernel_library(name, srcs, deps, visibility = None):
    """Declares `name`, with this architecture's back ends, and two targets for tests.

    `<name>_simde` links the emulated back ends, and `<name>_archives` has the native ones as files.

    Args:
      name: the target that links the native back ends.
      srcs: kernel sources, each of which exports a table of functions.
      deps: the header-only libraries that they include.
      visibility: that of `name`.
    """
    few = select({Label("//bazel:few_fields"): _FEW_FIELDS, "//conditions:default": []})
    few_unless_all = select({Label("//bazel:all_fields"): [], "//conditions:default": _FEW_FIELDS})
    portable = _one_backend(name, "portable", "portable", few, srcs = srcs, deps = deps)
    by_cpu = {"//conditions:default": []}
    for cpu, backends in _BACKENDS.items():
        constraint = "@platforms//cpu:" + cpu
        by_cpu[constraint] = [
            _one_backend(
                name,
                backend,
                source,
                flags + few,
                srcs = srcs,
                deps = deps,
                target_compatible_with = [constraint],
            )
            for backend, (source, flags) in backends.items()
        ]
    emulated = [
        _one_backend(
            name,
            source + "_simde",
            source,
            ["-DCURVESUM_SIMDE", "-O1"] + few_unless_all,
            srcs = srcs,
            deps = deps + ["@simde"],
            tags = ["manual"],
            testonly = True,
        )
        for source in _EMULATED
    ]
    native_backends = [portable] + select(by_cpu)
    curvesum_library(name = name + "_all", deps = native_backends, visibility = ["//visibility:private"])
    chosen = {Label("//bazel:only_" + one): [":%s_%s" % (name, one)] for one in BACKEND_NAMES}
    chosen["//conditions:default"] = [name + "_all"]
    curvesum_library(name = name, deps = select(chosen), visibility = visibility)
    native.filegroup(
        name = name + "_archives",
        srcs = native_backends,
        visibility = ["//tests:__subpackages__"],
    )
    curvesum_library(
        name = name + "_simde",
        deps = select({Label("//bazel:no_simde"): [], "//conditions:default": emulated}),
        testonly = True,
        visibility = ["//tests:__subpackages__"],
    )

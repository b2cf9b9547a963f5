"""Compiles a layer's kernels once for each back end."""

load(":rules.bzl", "curvesum_library")

_PCLMUL = ["-msse4.1", "-mpclmul"]
_AVX2 = _PCLMUL + ["-mavx2", "-mbmi2", "-mvpclmulqdq"]
_AVX512 = _AVX2 + ["-mavx512" + part for part in ["f", "vl", "bw", "dq", "vbmi", "vbmi2"]] + ["-mgfni"]

# field/internal/dispatch.cc asks the CPU for the same features.
_X86_BACKENDS = {
    "avx2": _AVX2,
    "avx512": _AVX512,
    "pclmul": _PCLMUL,
}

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
    x86 = []
    emulated = []
    for backend, flags in _X86_BACKENDS.items():
        x86.append(_one_backend(
            name,
            backend,
            backend,
            flags + few,
            srcs = srcs,
            deps = deps,
            target_compatible_with = ["@platforms//cpu:x86_64"],
        ))
        emulated.append(_one_backend(
            name,
            backend + "_simde",
            backend,
            ["-DCURVESUM_SIMDE", "-O1"] + few_unless_all,
            srcs = srcs,
            deps = deps + ["@simde"],
            testonly = True,
        ))
    native_backends = [portable] + select({"@platforms//cpu:x86_64": x86, "//conditions:default": []})
    curvesum_library(name = name, deps = native_backends, visibility = visibility)
    native.filegroup(
        name = name + "_archives",
        srcs = native_backends,
        visibility = ["//tests:__subpackages__"],
    )
    curvesum_library(
        name = name + "_simde",
        deps = emulated,
        testonly = True,
        visibility = ["//tests:__subpackages__"],
    )

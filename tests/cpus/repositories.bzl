"""The emulators, and the toolchain that cross-compiles for 64-bit Arm."""

load("//bazel:environment.bzl", "output_of", "toolchain_prefix")

_ARM_BUILD = """
load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")

exports_files(["qemu"])

_ARM = ["@platforms//cpu:aarch64", "@platforms//os:linux"]
_TARGET = ["--target=aarch64-conda-linux-gnu", "--no-default-config", "--gcc-toolchain={tools}"]

platform(name = "platform", constraint_values = _ARM)

cc_toolchain_config(
    name = "config",
    abi_libc_version = "glibc",
    abi_version = "clang",
    builtin_sysroot = "{sysroot}",
    compile_flags = _TARGET,
    compiler = "clang",
    cpu = "aarch64",
    cxx_builtin_include_directories = ["{host}/include", "{host}/lib/clang", "{tools}"],
    host_system_name = "local",
    link_flags = _TARGET + ["-fuse-ld=lld", "-L{libraries}/lib", "-Wl,--allow-shlib-undefined"],
    link_libs = ["-lstdc++", "-lm", "-lpthread"],
    target_libc = "glibc",
    target_system_name = "aarch64-conda-linux-gnu",
    tool_paths = {{"gcc": "{host}/bin/clang", "ar": "{host}/bin/ar"}} |
                 {{name: "/bin/false" for name in ["cpp", "gcov", "ld", "llvm-cov", "nm", "objcopy", "objdump", "strip"]}},
    toolchain_identifier = "arm",
)

filegroup(name = "none")

cc_toolchain(
    name = "cc",
    all_files = ":none",
    compiler_files = ":none",
    dwp_files = ":none",
    linker_files = ":none",
    objcopy_files = ":none",
    strip_files = ":none",
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    target_compatible_with = _ARM,
    toolchain = ":cc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
"""

_ARM_QEMU = """#!/bin/sh
exec "{tools}/bin/qemu-execve-aarch64" -L "{sysroot}" -E LD_LIBRARY_PATH="{libraries}/lib:{sysroot}/lib64" "$@"
"""

def _arm_impl(ctx):
    paths = {"host": toolchain_prefix(ctx)}
    for name in ["tools", "libraries"]:
        packages = ctx.path(Label("//tests/cpus:arm/%s.yml" % name))
        ctx.watch(packages)
        paths[name] = output_of(ctx, ctx.path(Label("//bazel:environment.sh")), packages)
    paths["sysroot"] = paths["tools"] + "/aarch64-conda-linux-gnu/sysroot"
    ctx.file("BUILD", _ARM_BUILD.format(**paths))
    ctx.file("qemu", _ARM_QEMU.format(**paths), executable = True)

arm_repository = repository_rule(implementation = _arm_impl)

# conda-forge has no emulator of x86.
def _qemu_x86_impl(ctx):
    program = ctx.which("qemu-x86_64-static") or ctx.which("qemu-x86_64")
    if not program:
        program = "usr/bin/qemu-x86_64-static"
        output_of(ctx, ctx.path(Label("//tests/support:debian_package.sh")), "qemu-user-static")
    ctx.symlink(program, "qemu")
    ctx.file("BUILD", 'exports_files(["qemu"])\n')

qemu_x86_repository = repository_rule(implementation = _qemu_x86_impl)

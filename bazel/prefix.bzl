"""Maps the usual Bazel Central Registry labels onto libraries installed under $DEPS_PREFIX."""

load("//input/plugins:repositories.bzl", "reader_libraries")
load(":environment.bzl", "toolchain_prefix")
load(":files.bzl", "files_repository")
load(":libraries.bzl", "conda_libraries")

_PUBLIC = 'package(default_visibility = ["//visibility:public"])\n'

def _prefix_repo_impl(ctx):
    prefix = toolchain_prefix(ctx)
    builds = {}
    for label, modules in ctx.attr.libraries.items():
        package, name = label.split(":")
        flags = ["-L%s/lib" % prefix, "-Wl,-rpath,%s/lib" % prefix, "-Wl,--push-state,--as-needed"]
        for module in modules:
            if module.startswith("-l"):
                flags.append(module)
                continue
            result = ctx.execute(
                [prefix + "/bin/pkg-config", "--libs-only-l", module],
                environment = {"PKG_CONFIG_LIBDIR": prefix + "/lib/pkgconfig"},
            )
            if result.return_code:
                fail(result.stderr)
            flags += [flag for flag in result.stdout.strip().split(" ") if flag]
        flags.append("-Wl,--pop-state")
        rule = 'cc_library(name = %r, linkopts = %r, deps = ["//:_headers"])\n' % (name, flags)
        builds[package] = builds.get(package, "") + rule
    root = builds.get("", "")
    for directory in ctx.attr.headers:
        ctx.symlink("%s/include/%s" % (prefix, directory), "include/" + directory)
    root += 'cc_library(name = "_headers", hdrs = glob(["include/**"]), includes = ["include"])\n'
    for label, program in ctx.attr.programs.items():
        package, name = label.split(":")
        path = (package + "/" if package else "") + name
        ctx.file(path, '#!/bin/sh\nexec "%s/bin/%s" "$@"\n' % (prefix, program), executable = True)
        if package:
            builds[package] = builds.get(package, "") + "exports_files([%r])\n" % name
        else:
            root += "exports_files([%r])\n" % name
    builds[""] = root
    for package, text in builds.items():
        ctx.file((package + "/" if package else "") + "BUILD", _PUBLIC + text)

_prefix_repo = repository_rule(
    implementation = _prefix_repo_impl,
    attrs = {
        "headers": attr.string_list(),
        "libraries": attr.string_list_dict(),
        "programs": attr.string_dict(),
    },
)

def _forward(names):
    return "".join(["def %s(**kwargs):\n    native.%s(**kwargs)\n" % (n, n) for n in names])

def _unless_defined(rule, name, **kwargs):
    if not native.existing_rule(name):
        rule(name = name, **kwargs)

def prefix_dependencies():
    """Declares every repository that the workspace has not declared already."""

    # Bazel 7 has the rules built in, but its own BUILD files load them through these three.
    _unless_defined(files_repository, "rules_cc", files = {
        "cc/BUILD": "",
        "cc/built_in.bzl": "common, info = cc_common, CcInfo\n",
        "cc/defs.bzl": 'load(":built_in.bzl", "common", "info")\ncc_common, CcInfo = common, info\n' +
                       _forward(["cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"]),
    })
    _unless_defined(files_repository, "bazel_skylib", files = {
        "BUILD": "",
        "bzl_library.bzl": "def bzl_library(name, **_):\n    native.filegroup(name = name)\n",
    })
    _unless_defined(files_repository, "rules_python", files = {
        "python/BUILD": "",
        "python/defs.bzl": _forward(["py_binary", "py_library", "py_runtime_pair", "py_test"]),
    })
    _unless_defined(_prefix_repo, "abseil-cpp", headers = ["absl"], libraries = {
        "absl/cleanup:cleanup": [],
        "absl/container:flat_hash_map": ["absl_flat_hash_map"],
        "absl/container:flat_hash_set": ["absl_flat_hash_set"],
        "absl/container:inlined_vector": ["absl_throw_delegate"],
        "absl/log:globals": ["absl_log_globals"],
        "absl/log:initialize": ["absl_log_initialize"],
        "absl/status:status": ["absl_status"],
        "absl/status:statusor": ["absl_statusor"],
        "absl/strings:cord": ["absl_cord"],
        "absl/strings:str_format": ["absl_str_format"],
        "absl/strings:strings": ["absl_strings"],
        "absl/time:time": ["absl_time"],
    })
    _unless_defined(_prefix_repo, "openssl", headers = ["openssl"], libraries = {
        ":crypto": ["libcrypto"],
        ":ssl": ["libssl"],
    })
    _unless_defined(_prefix_repo, "libiconv", headers = ["iconv.h"], libraries = {":iconv": ["-liconv"]})
    _unless_defined(_prefix_repo, "zlib", headers = ["zlib.h", "zconf.h"], libraries = {":zlib": ["zlib"]})
    _unless_defined(_prefix_repo, "zstd", headers = ["zstd.h", "zstd_errors.h"], libraries = {":zstd": ["libzstd"]})
    _unless_defined(_prefix_repo, "libsodium", headers = ["sodium.h", "sodium"], libraries = {":libsodium": ["libsodium"]})
    _unless_defined(_prefix_repo, "simde", headers = ["simde"], libraries = {":simde": []})
    _unless_defined(_prefix_repo, "cli11", headers = ["CLI"], libraries = {":cli11": []})
    _unless_defined(_prefix_repo, "nlohmann_json", headers = ["nlohmann"], libraries = {":json": []})
    _unless_defined(_prefix_repo, "googletest", headers = ["gtest", "gmock"], libraries = {
        ":gtest": ["gmock"],
        ":gtest_main": ["gmock_main"],
    })
    _unless_defined(_prefix_repo, "google_benchmark", headers = ["benchmark"], libraries = {
        ":benchmark": ["-lbenchmark"],
        ":benchmark_main": ["-lbenchmark_main", "-lbenchmark"],
    })
    _unless_defined(
        _prefix_repo,
        "protobuf",
        headers = ["google", "absl", "upb", "utf8_range.h", "utf8_validity.h"],
        libraries = {":protobuf": ["protobuf"], "upb:generated_code_support": []} |
                    {"upb/%s:%s" % (name, name): ["-lupb", "-lutf8_range"] for name in ["mem", "message", "mini_table", "wire"]},
        programs = {
            ":protoc": "protoc",
            "upb_generator/minitable:protoc-gen-upb_minitable": "protoc-gen-upb_minitable",
        },
    )
    _unless_defined(
        _prefix_repo,
        "grpc",
        headers = ["grpc", "grpcpp", "absl"],
        libraries = {":grpc++": ["grpc++"]},
        programs = {
            "src/compiler:grpc_cpp_plugin": "grpc_cpp_plugin",
            "src/compiler:grpc_python_plugin": "grpc_python_plugin",
        },
    )
    _unless_defined(_prefix_repo, "prometheus-cpp", headers = ["prometheus"], libraries = {
        "core:core": ["-lprometheus-cpp-core"],
    })
    events = ["event_core", "event_extra", "event_pthreads"]
    _unless_defined(
        conda_libraries,
        "libevent",
        headers = {name: ["event2"] for name in events},
        libraries = {name: ["lib" + name] for name in events},
        packages = Label("//service:libraries.yml"),
    )
    _unless_defined(
        conda_libraries,
        "nghttp2",
        headers = {"nghttp2": ["nghttp2"]},
        libraries = {"nghttp2": ["libnghttp2"]},
        packages = Label("//service:libraries.yml"),
    )
    _unless_defined(
        conda_libraries,
        "isal",
        headers = {"isal": ["isa-l"]},
        libraries = {"isal": ["libisal"]},
        packages = Label("//input/storage:libraries.yml"),
    )
    _unless_defined(
        conda_libraries,
        "toml11",
        headers = {"toml11": ["toml.hpp", "toml11"]},
        packages = Label("//verify/config:libraries.yml"),
    )
    _unless_defined(reader_libraries, "readers")
    _unless_defined(_prefix_repo, "tools", programs = {":openssl": "openssl"})
    _unless_defined(_prefix_repo, "curvesum_python", programs = {":python3": "python3"})

"""Generates C++ and Python from a .proto file that imports no other."""

load("@rules_python//python:defs.bzl", "py_library")
load(":rules.bzl", "curvesum_library")

_PROTOC = "@protobuf//:protoc"
_CPP_PLUGIN = "@grpc//src/compiler:grpc_cpp_plugin"
_PYTHON_PLUGIN = "@grpc//src/compiler:grpc_python_plugin"

def _generate(name, proto, outs, language, plugin):
    native.genrule(
        name = name,
        srcs = [proto],
        outs = outs,
        cmd = " ".join([
            "$(execpath %s) -I$$(dirname $<) $<" % _PROTOC,
            "--plugin=protoc-gen-grpc=$(execpath %s)" % plugin,
            "--%s_out=$(RULEDIR) --grpc_out=$(RULEDIR)" % language,
        ]),
        tools = [_PROTOC, plugin],
    )

def grpc_libraries(name, visibility):
    """Declares `<name>_cc` and `<name>_py`, with the messages and the stubs of `<name>.proto`.

    Args:
      name: the file's name, without its ending.
      visibility: that of both libraries.
    """
    headers = [name + ".pb.h", name + ".grpc.pb.h"]
    sources = [name + ".pb.cc", name + ".grpc.pb.cc"]
    modules = [name + "_pb2.py", name + "_pb2_grpc.py"]
    _generate(name + "_cc_sources", name + ".proto", headers + sources, "cpp", _CPP_PLUGIN)
    _generate(name + "_py_sources", name + ".proto", modules, "python", _PYTHON_PLUGIN)
    curvesum_library(
        name = name + "_cc",
        srcs = sources + headers,
        hdrs = headers,
        # Reflection finds descriptors by name, so nothing else may refer to them.
        alwayslink = True,
        copts = ["-w"],
        visibility = visibility,
        deps = ["@grpc//:grpc++", "@protobuf"],
    )
    py_library(name = name + "_py", srcs = modules, imports = ["."], visibility = visibility)

"""Generates C++ and Python from .proto files."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("@rules_python//python:defs.bzl", "py_library")
load(":rules.bzl", "curvesum_library")

_PROTOC = "@protobuf//:protoc"
_CPP_PLUGIN = "@grpc//src/compiler:grpc_cpp_plugin"
_PYTHON_PLUGIN = "@grpc//src/compiler:grpc_python_plugin"
_UPB_PLUGIN = "@protobuf//upb_generator/minitable:protoc-gen-upb_minitable"

def _generate(name, protos, outs, generators, plugin = None):
    native.genrule(
        name = name + "_sources",
        srcs = protos,
        outs = outs,
        cmd = " ".join(
            ["$(execpath %s) -I$$(dirname $(execpath %s)) $(SRCS)" % (_PROTOC, protos[0])] +
            ["--%s_out=$(RULEDIR)" % generator for generator in generators] +
            (["--plugin=protoc-gen-%s=$(execpath %s)" % (generators[-1], plugin)] if plugin else []),
        ),
        tools = [_PROTOC] + ([plugin] if plugin else []),
    )

def message_library(name, stems, visibility):
    """Declares a C++ library with the messages of some files, which needs only protobuf.

    Args:
      name: that of the library.
      stems: the files' names, without their endings.
      visibility: that of the library.
    """
    headers = [stem + ".pb.h" for stem in stems]
    sources = headers + [stem + ".pb.cc" for stem in stems]
    _generate(name, [stem + ".proto" for stem in stems], sources, ["cpp"])
    curvesum_library(
        name = name,
        srcs = sources,
        hdrs = headers,
        # Reflection finds descriptors by name, so nothing else may refer to them.
        alwayslink = True,
        copts = ["-w"],
        plain = True,
        visibility = visibility,
        deps = ["@protobuf"],
    )

def upb_library(name, stem):
    """Declares a C library with the tables by which upb reads and writes the messages of <stem>.proto."""
    header, source = stem + ".upb_minitable.h", stem + ".upb_minitable.c"
    _generate(name, [stem + ".proto"], [header, source], ["upb_minitable"], _UPB_PLUGIN)
    cc_library(
        name = name,
        srcs = [header, source],
        hdrs = [header],
        include_prefix = "curvesum",
        linkstatic = True,
        strip_include_prefix = "/",
        deps = ["@protobuf//upb:generated_code_support"],
    )

def grpc_libraries(name, visibility):
    """Declares `<name>_messages`, and `<name>_cc` and `<name>_py` with the stubs as well.

    Args:
      name: the file's name, without its ending.
      visibility: that of the libraries with the stubs.
    """
    message_library(name + "_messages", [name], ["//:__subpackages__"])
    stubs = [name + ".grpc.pb.h", name + ".grpc.pb.cc"]
    modules = [name + "_pb2.py", name + "_pb2_grpc.py"]
    _generate(name + "_cc", [name + ".proto"], stubs, ["grpc"], _CPP_PLUGIN)
    _generate(name + "_py", [name + ".proto"], modules, ["python", "grpc"], _PYTHON_PLUGIN)
    curvesum_library(
        name = name + "_cc",
        srcs = stubs,
        # A stub includes its messages from its own folder.
        hdrs = [name + ".grpc.pb.h", name + ".pb.h"],
        copts = ["-w"],
        plain = True,
        visibility = visibility,
        deps = [name + "_messages", "@grpc//:grpc++", "@protobuf"],
    )
    py_library(name = name + "_py", srcs = modules, imports = ["."], visibility = visibility)

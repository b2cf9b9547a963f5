load("@curvesum//release:portable.bzl", "portable_program")
load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "digest_lines",
    srcs = ["digest_lines.cc"],
    deps = [
        "@abseil-cpp//absl/status:statusor",
        "@curvesum//hash",
    ],
)

# Only for WORKSPACE, whose libraries are shared ones.
portable_program(
    name = "portable",
    program = ":digest_lines",
    tags = ["manual"],
)

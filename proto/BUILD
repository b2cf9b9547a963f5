load("//bazel:grpc.bzl", "grpc_libraries")

grpc_libraries(
    name = "curvesum",
    visibility = ["//visibility:public"],
)

grpc_libraries(
    name = "health",
    visibility = ["//:__subpackages__"],
)

exports_files(
    ["curvesum.proto"],
    visibility = ["//release:__pkg__"],
)

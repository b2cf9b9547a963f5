filegroup(
    name = "vectors",
    srcs = glob(["*.json"]),
    visibility = ["//visibility:public"],
)

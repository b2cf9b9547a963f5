filegroup(
    name = "vectors",
    srcs = glob(["*.json"]),
    visibility = ["//:__subpackages__"],
)

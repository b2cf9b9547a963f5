# Small inputs, with the result that README.md gives for each pair.
filegroup(
    name = "cases",
    srcs = glob(
        ["*"],
        exclude = ["BUILD"],
    ),
    visibility = ["//tests:__subpackages__"],
)

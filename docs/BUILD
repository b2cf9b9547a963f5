exports_files(
    glob(["*.md"]),
    visibility = ["//tests:__subpackages__"],
)

filegroup(
    name = "manual",
    srcs = glob(["*.md"]) + [
        "//:CHANGELOG.md",
        "//:CONTRIBUTING.md",
        "//:README.md",
        "//:SECURITY.md",
    ],
    visibility = ["//tests:__subpackages__"],
)

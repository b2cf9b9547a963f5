exports_files(
    [
        "go.mod",
        "main.go",
    ],
    visibility = ["//tests:__subpackages__"],
)

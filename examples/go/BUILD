filegroup(
    name = "sources",
    srcs = [
        "go.mod",
        "go.sum",
        "main.go",
    ],
    visibility = ["//tests/service:__pkg__"],
)

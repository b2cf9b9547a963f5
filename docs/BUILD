exports_files(
    [
        "python.md",
        "walkthrough.md",
    ],
    visibility = ["//tests:__subpackages__"],
)

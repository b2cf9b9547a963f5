exports_files(
    ["walkthrough.md"],
    visibility = ["//tests/walkthrough:__pkg__"],
)

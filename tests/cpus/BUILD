# The real command on emulated CPUs. These fetch an emulator, so only .ci/full runs them.

load("@rules_python//python:defs.bzl", "py_test")

[
    py_test(
        name = name,
        timeout = "long",
        srcs = [
            "emulated.py",
            name + ".py",
        ],
        data = [
            qemu,
            "//tests/vectors",
        ],
        env = select({
            "//bazel:few_fields": {"FEW_FIELDS": "1"},
            "//conditions:default": {},
        }),
        tags = ["manual"],
        deps = ["//tests/cli:harness"],
    )
    for name, qemu in [
        ("arm_test", "@arm//:qemu"),  # Needs --config=arm.
        ("x86_test", "@qemu_x86//:qemu"),
    ]
]

"""Builds the last release, which some sections time beside this tree."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

VERSION = "0.2.0"
TARGETS = ("//bench/calls", "//bench/hash", "//bench/invert", "//cli:curvesum", "//python:package")


class NoReleaseError(Exception):
    def __init__(self) -> None:
        super().__init__(f"--release names no checkout of version {VERSION}")


@functools.cache
def build(checkout: Path | None, folder: Path) -> Path:
    """Returns `folder`, in which the programs then have the same paths as ours have here."""
    if checkout is None:
        raise NoReleaseError
    # That version has no bench/calls, so Bazel takes the package from this tree.
    packages = f"--package_path=%workspace%:{os.environ['BUILD_WORKSPACE_DIRECTORY']}"
    subprocess.run(["./bazelw", "build", packages, *TARGETS], cwd=checkout, check=True)
    built = (checkout / "bazel-bin").resolve()
    shutil.copytree(checkout / "python/curvesum", folder / "python/curvesum")
    for name in ("bench", "cli", "input", "python/curvesum/_native.so"):
        (folder / name).symlink_to(built / name)
    return folder

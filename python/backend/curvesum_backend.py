"""The build backend (PEP 517) that pip calls. Bazel builds the files, and this packs them."""

import io
import os
import subprocess
import sysconfig
import tarfile
from pathlib import Path

import curvesum_wheel
from curvesum_wheel import ROOT

_TARGET = "//python:package"


def _run(program: str, *arguments: str) -> str:
    # pip's isolation hides the packages of every Python that inherits these, and the installer of
    # the toolchain may need one.
    hidden = ("PYTHONPATH", "PYTHONNOUSERSITE")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [str(ROOT / program), *arguments]
    result = subprocess.run(
        command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True, check=False
    )
    if result.returncode:
        raise SystemExit(f"`{' '.join(command)}` failed: its messages are above")
    return result.stdout.strip()


def _build_files() -> dict[str, Path]:
    """The package's files, by their paths in the wheel."""
    headers = Path(sysconfig.get_path("include"))
    if not (headers / "Python.h").is_file():
        raise SystemExit(f"there is no {headers}/Python.h: install Python's headers (python3-dev)")
    # This changes one repository and no option of the build, so only the binding is compiled again.
    flag = f"--repo_env=CURVESUM_PYTHON_INCLUDE={headers}"
    _run("bazelw", "build", flag, _TARGET)
    paths = _run("bazelw", "cquery", flag, "--output=files", _TARGET).splitlines()
    execution_root = Path(_run("bazelw", "info", flag, "execution_root"))
    return {
        curvesum_wheel.path_in_wheel(path): (ROOT if path.startswith("python/") else execution_root)
        / path
        for path in paths
    }


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    try:
        tools = Path(_run("bazel/environment.sh"), "bin")
        toml = Path(_run("bazel/environment.sh", "verify/config/libraries.yml"))
        return curvesum_wheel.pack(_build_files(), tools, toml, Path(wheel_directory)).name
    finally:
        # pip is about to delete its own clone, which would strand a Bazel server and its outputs.
        if any(part.startswith(("pip-req-build-", "pip-install-")) for part in ROOT.parts[-2:]):
            _run("bazelw", "clean", "--expunge")


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    return curvesum_wheel.write_dist_info(Path(metadata_directory)).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Every file that git tracks."""
    metadata = curvesum_wheel.read_metadata()
    stem = f"{metadata.name}-{metadata.version}"
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    text = bytes(metadata.as_rfc822())
    with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        for name in filter(None, listing.split("\0")):
            archive.add(ROOT / name, f"{stem}/{name}")
        entry = tarfile.TarInfo(f"{stem}/PKG-INFO")
        entry.size = len(text)
        archive.addfile(entry, io.BytesIO(text))
    return f"{stem}.tar.gz"

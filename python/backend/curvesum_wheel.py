"""Packs built files into a wheel that needs nothing from the toolchain."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping
from pathlib import Path

from packaging.tags import sys_tags
from pyproject_metadata import StandardMetadata

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).absolute().parents[2]

_MODULE = "curvesum/_native.so"
_COMMAND = "curvesum/bin/curvesum"
_PLUGINS = "curvesum/plugins"


def path_in_wheel(built: str) -> str:
    """For a file of //python:package, by its path in Bazel's tree."""
    plugin = built.partition("input/plugins/")[2]
    return f"{_PLUGINS}/{plugin}" if plugin else built.partition("python/")[2]


def read_metadata() -> StandardMetadata:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    (version,) = re.findall(r'kVersion = "(.+)"', (ROOT / "base/version.h").read_text())
    project |= {"version": version, "dynamic": []}
    return StandardMetadata.from_pyproject({"project": project}, ROOT)


def write_dist_info(parent: Path) -> Path:
    metadata = read_metadata()
    folder = parent / f"{metadata.name}-{metadata.version}.dist-info"
    (folder / "licenses").mkdir(parents=True)
    for path in metadata.license_files or ():
        shutil.copyfile(ROOT / path, folder / "licenses" / path)
    (folder / "METADATA").write_bytes(bytes(metadata.as_rfc822()))
    scripts = "".join(f"{name} = {target}\n" for name, target in metadata.scripts.items())
    (folder / "entry_points.txt").write_text(f"[console_scripts]\n{scripts}")
    tag = next(sys_tags())
    system = sysconfig.get_platform().replace("-", "_")
    (folder / "WHEEL").write_text(
        "Wheel-Version: 1.0\nGenerator: curvesum\nRoot-Is-Purelib: false\n"
        f"Tag: {tag.interpreter}-{tag.abi}-{system}\n"
    )
    return folder


def pack(files: Mapping[str, Path], tools: Path, toml: Path, destination: Path) -> Path:
    """Makes a wheel of `files`, given by their paths in it.

    `tools` is the toolchain's bin, and `toml` the environment of toml11.
    """
    with tempfile.TemporaryDirectory() as folder:
        tree, plain, repaired = (Path(folder, name) for name in ("tree", "plain", "repaired"))
        for name, source in files.items():
            target = tree / name
            if name == _MODULE:
                target = target.with_name("_native" + sysconfig.get_config_var("EXT_SUFFIX"))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            target.chmod(0o644)
        stage = [tools / "python3", "-BEs", "-m", "release.stage_wheel"]
        stage += ["--libraries", Path(folder, "libraries")]
        stage += ["--licenses", write_dist_info(tree) / "licenses/third-party"]
        stage += ["--plugins", tree / _PLUGINS, "--toml", toml]
        stage += [tree / _COMMAND, *tree.glob("curvesum/_native*.so")]
        glibc = subprocess.check_output(list(map(str, stage)), cwd=ROOT, text=True).strip()
        plain.mkdir()
        subprocess.run([sys.executable, "-m", "wheel", "pack", tree, "-d", plain], check=True)

        # auditwheel copies in the libraries that a plain Linux lacks, under names of their own.
        environment = os.environ | {"PATH": f"{tools}:{os.environ.get('PATH', os.defpath)}"}
        environment.pop("LD_LIBRARY_PATH", None)
        repair = [sys.executable, "-m", "auditwheel", "repair", "--wheel-dir", repaired]
        subprocess.run([*map(str, repair), *plain.iterdir()], env=environment, check=True)

        # auditwheel's own tag asks the host for a C++ runtime as new as the one that it bundled.
        tag = f"manylinux_{glibc.replace('.', '_')}_{platform.machine()}"
        retag = [sys.executable, "-m", "wheel", "tags", "--remove", "--platform-tag", tag]
        subprocess.run([*retag, *repaired.iterdir()], check=True)
        (wheel,) = repaired.iterdir()
        destination.mkdir(parents=True, exist_ok=True)
        return Path(shutil.move(wheel, destination / wheel.name))

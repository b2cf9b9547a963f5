"""Conda environments: the tools of the one that this Python belongs to, and the packages in any."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PREFIX = Path(sys.prefix)


def run_tool(name: str, *arguments: str | Path) -> str:
    command = [PREFIX / "bin" / name, *arguments]
    return subprocess.check_output(command, text=True, env={"LC_ALL": "C"})


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    build: str
    license: str  # An SPDX expression.
    prefix: Path
    files: frozenset[str]  # Relative to its prefix.
    unpacked: Path  # In the installer's cache, which alone has the package's info/ folder.


def prefix_of(path: Path) -> Path:
    """The environment that a file or a folder lies in."""
    return next(folder for folder in path.parents if (folder / "conda-meta").is_dir())


def installed_packages(prefix: Path) -> dict[str, Package]:
    records = [json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json")]
    return {
        record["name"]: Package(
            name=record["name"],
            version=record["version"],
            build=record["build"],
            license=record.get("license", ""),
            prefix=prefix,
            files=frozenset(record["files"]),
            unpacked=Path(record["extracted_package_dir"]),
        )
        for record in records
    }

"""The conda environment that this Python belongs to: its tools, and the packages in it."""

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
    files: frozenset[str]  # Relative to PREFIX.
    unpacked: Path  # In the installer's cache, which alone has the package's info/ folder.


def installed_packages() -> dict[str, Package]:
    records = [json.loads(path.read_bytes()) for path in PREFIX.glob("conda-meta/*.json")]
    return {
        record["name"]: Package(
            name=record["name"],
            version=record["version"],
            build=record["build"],
            license=record.get("license", ""),
            files=frozenset(record["files"]),
            unpacked=Path(record["extracted_package_dir"]),
        )
        for record in records
    }

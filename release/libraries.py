"""Finds the shared libraries that programs load from the environment, and cuts their ties to it."""

import re
import sys
from pathlib import Path

from release.environment import PREFIX, run_tool

# All that is left to the host.
_GLIBC = re.compile(r"ld-linux.*|lib(c|dl|m|pthread|resolv|rt|util)\.so\.\d+")

# OpenSSL reads its configuration, which can load code, from a path that is compiled in. On another
# host anybody might own the builder's path, so it becomes one that only root can create.
_NEW_PREFIX = b"/etc/curvesum"


def needed_by(programs: list[Path]) -> list[Path]:
    """The libraries that `programs` load, directly or not, under the names that they ask for."""
    found: set[Path] = set()
    waiting = list(programs)
    while waiting:
        user = waiting.pop()
        for name in run_tool("patchelf", "--print-needed", user).split():
            library = PREFIX / "lib" / name
            if _GLIBC.fullmatch(name) or library in found:
                continue
            if not library.exists():
                sys.exit(f"{user} needs {name}, which is neither part of glibc nor in {PREFIX}/lib")
            found.add(library)
            waiting.append(library)
    return sorted(found)


def _replace_prefix(contents: bytes) -> bytes:
    """Rewrites each C string that names the environment, and pads it so that nothing moves."""
    old = bytes(PREFIX)
    if len(old) < len(_NEW_PREFIX):
        sys.exit(f"the path {PREFIX} is too short to be replaced by {_NEW_PREFIX.decode()}")
    return re.sub(
        re.escape(old) + rb"[^\0]*",
        lambda string: string[0].replace(old, _NEW_PREFIX).ljust(len(string[0]), b"\0"),
        contents,
    )


def copy_relocated(source: Path, target: Path, search_path: str) -> None:
    """Copies a program or library, which then loads its own libraries from `search_path`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(source.read_bytes())
    target.chmod(0o755)
    run_tool("strip", "--strip-debug", target)
    # Unlike a RUNPATH, an RPATH comes before LD_LIBRARY_PATH, which may hold other versions.
    run_tool("patchelf", "--force-rpath", "--set-rpath", search_path, target)
    target.write_bytes(_replace_prefix(target.read_bytes()))


def oldest_glibc(files: list[Path]) -> str:
    """The first release of glibc that has every symbol version that `files` ask for."""
    listing = run_tool("readelf", "--version-info", "--wide", *files)
    versions: list[str] = re.findall(r"Name: GLIBC_([\d.]+)", listing)
    return max(versions, key=lambda version: [int(part) for part in version.split(".")])

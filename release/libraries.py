"""Finds the shared libraries that programs load from the environment, and cuts their ties to it."""

import os
import re
import sys
from functools import reduce
from pathlib import Path

from release.environment import PREFIX, prefix_of, run_tool

# All that is left to the host.
_GLIBC = re.compile(r"ld-linux.*|lib(c|dl|m|pthread|resolv|rt|util)\.so\.\d+")

# OpenSSL reads its configuration, which can load code, from a path that is compiled in. On another
# host anybody might own the builder's path, so it becomes one that only root can create.
_NEW_PREFIX = b"/etc/curvesum"


def _folders_searched_by(binary: Path) -> list[Path]:
    listed = run_tool("patchelf", "--print-rpath", binary).strip().split(":")
    return [Path(os.path.normpath(folder)) for folder in listed if folder.startswith("/")]


def _other_folders(binaries: list[Path]) -> list[Path]:
    searched = {folder for binary in binaries for folder in _folders_searched_by(binary)}
    return sorted(searched - {PREFIX / "lib"})


def _replace_prefix(contents: bytes, prefix: Path) -> bytes:
    """Rewrites each C string that names the environment, and pads it so that nothing moves."""
    old = bytes(prefix)
    if len(old) < len(_NEW_PREFIX):
        sys.exit(f"the path {prefix} is too short to be replaced by {_NEW_PREFIX.decode()}")
    return re.sub(
        re.escape(old) + rb"[^\0]*",
        lambda string: string[0].replace(old, _NEW_PREFIX).ljust(len(string[0]), b"\0"),
        contents,
    )


class Bundle:
    """The libraries that programs and their plugins load, directly or not."""

    def __init__(self, programs: list[Path], plugins: list[Path]) -> None:
        self._found: dict[str, Path] = {}
        self._add(programs, [PREFIX / "lib", *_other_folders(programs)])
        # The toolchain has other versions of some libraries that the plugins' own environment pins.
        self._add(plugins, [*_other_folders(plugins), PREFIX / "lib"])
        self.libraries = [path for _, path in sorted(self._found.items())]
        self._prefixes = set(map(prefix_of, self.libraries))

    def _add(self, users: list[Path], folders: list[Path]) -> None:
        waiting = list(users)
        while waiting:
            user = waiting.pop()
            for name in run_tool("patchelf", "--print-needed", user).split():
                if _GLIBC.fullmatch(name) or name in self._found:
                    continue
                copies = [folder / name for folder in folders if (folder / name).exists()]
                if not copies:
                    sys.exit(f"{user} needs {name}, which is neither in glibc nor installed")
                self._found[name] = copies[0]
                waiting.append(copies[0])

    def copy_relocated(self, source: Path, target: Path, search_path: str) -> None:
        """Copies a program or library, which then loads its own libraries from `search_path`."""
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())
        target.chmod(0o755)
        run_tool("strip", "--strip-debug", target)
        # Unlike a RUNPATH, an RPATH comes before LD_LIBRARY_PATH, which may hold other versions.
        run_tool("patchelf", "--force-rpath", "--set-rpath", search_path, target)
        target.write_bytes(reduce(_replace_prefix, self._prefixes, target.read_bytes()))


def oldest_glibc(files: list[Path]) -> str:
    """The first release of glibc that has every symbol version that `files` ask for."""
    listing = run_tool("readelf", "--version-info", "--wide", *files)
    versions: list[str] = re.findall(r"Name: GLIBC_([\d.]+)", listing)
    return max(versions, key=lambda version: [int(part) for part in version.split(".")])

"""Writes tarballs that are the same for the same files, whoever builds them."""

import gzip
import tarfile
from pathlib import Path

# 2000-01-01.
_FILE_TIME = 946684800


def write_file(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)


def _without_traces_of_the_builder(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry.replace(mtime=_FILE_TIME, mode=mode, uid=0, gid=0, uname="", gname="", deep=False)


def pack(folder: Path, name: str, output: Path) -> None:
    """The tarball has `folder` under that name."""
    with (
        gzip.GzipFile(output, "wb", compresslevel=6, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as tarball,
    ):
        tarball.add(folder, name, filter=_without_traces_of_the_builder)

"""Packs the programs, with all that they need but glibc, into a tarball that unpacks anywhere."""

import argparse
import gzip
import subprocess
import tarfile
import tempfile
from pathlib import Path

from release import libraries, licenses

# A folder of their own, so that unpacking into /usr/local does not shadow the system's libraries.
_LIBRARIES = "lib/curvesum"
_DOCUMENTS = "share/doc/curvesum"

# Files that the command prints, and the arguments that make it do so.
_PRINTED: dict[str, list[str]] = {
    "share/man/man1/curvesum.1": ["manual"],
    "share/bash-completion/completions/curvesum": ["completion", "bash"],
    "share/zsh/site-functions/_curvesum": ["completion", "zsh"],
    "share/fish/vendor_completions.d/curvesum.fish": ["completion", "fish"],
}

_README = """\
curvesum {version}: digests of tables, logs and key sets that ignore order.

The programs in bin/ need Linux with glibc {glibc} or later, and find their other libraries in
../{libraries}. Move the folders together; a symbolic link to a program works from anywhere.
Start with `curvesum --help`.

LICENSE covers curvesum, and third-party/ the code of others that comes with it.
"""

# 2000-01-01. Every file has this time, so that the same inputs give the same tarball.
_FILE_TIME = 946684800


def _write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)


def _lay_out(root: Path, programs: list[Path], license_file: Path, proto: Path) -> str:
    """Fills `root`, and returns the version."""
    needed = libraries.needed_by(programs)
    for program in programs:
        libraries.copy_relocated(program, root / "bin" / program.name, f"$ORIGIN/../{_LIBRARIES}")
    for library in needed:
        libraries.copy_relocated(library, root / _LIBRARIES / library.name, "$ORIGIN")

    command = root / "bin/curvesum"
    for name, arguments in _PRINTED.items():
        _write(root / name, subprocess.check_output([command, *arguments]))
    _write(root / "share/curvesum" / proto.name, proto.read_bytes())

    version = subprocess.check_output([command, "--version"], text=True).split()[-1]
    glibc = libraries.oldest_glibc([*root.glob("bin/*"), *root.glob(f"{_LIBRARIES}/*")])
    readme = _README.format(version=version, glibc=glibc, libraries=_LIBRARIES)
    _write(root / _DOCUMENTS / "README", readme.encode())
    _write(root / _DOCUMENTS / "LICENSE", license_file.read_bytes())
    licenses.collect(needed, root / _DOCUMENTS / "third-party")
    return version


def _without_traces_of_the_builder(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry.replace(mtime=_FILE_TIME, mode=mode, uid=0, gid=0, uname="", gname="", deep=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--license", type=Path, required=True)
    parser.add_argument("--proto", type=Path, required=True)
    parser.add_argument("programs", type=Path, nargs="+")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(dir=options.output.parent) as folder:
        version = _lay_out(Path(folder), options.programs, options.license, options.proto)
        with (
            gzip.GzipFile(options.output, "wb", compresslevel=6, mtime=0) as packed,
            tarfile.open(fileobj=packed, mode="w") as tarball,
        ):
            tarball.add(folder, f"curvesum-{version}", filter=_without_traces_of_the_builder)


if __name__ == "__main__":
    main()

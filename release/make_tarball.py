"""Packs the programs and the C library, with all that they need but glibc, into a tarball."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from release import archive, c_library, libraries, licenses
from release.archive import write_file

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
curvesum {version}: compares, repairs and pseudonymises data, with a fast elliptic-curve hash.

The programs in bin/ need Linux with glibc {glibc} or later, and find their other libraries in
../{libraries}. Move the folders together; a symbolic link to a program works from anywhere.
Start with `curvesum --help`.

include/curvesum.h describes the C interface of lib/libcurvesum.so. pkg-config and CMake know it as
"curvesum".

LICENSE covers curvesum, and third-party/ the code of others that comes with it.
"""


def _lay_out(root: Path, options: argparse.Namespace) -> str:
    """Fills `root`, and returns the version."""
    bundle = libraries.Bundle(options.programs, options.plugins)
    for program in options.programs:
        bundle.copy_relocated(program, root / "bin" / program.name, f"$ORIGIN/../{_LIBRARIES}")
    for library in bundle.libraries:
        bundle.copy_relocated(library, root / _LIBRARIES / library.name, "$ORIGIN")
    for plugin in options.plugins:
        place = Path(str(plugin).partition("input/plugins/")[2])
        search_path = "/".join(["$ORIGIN", *[".."] * len(place.parent.parts)])
        bundle.copy_relocated(plugin, root / _LIBRARIES / place, search_path)

    command = root / "bin/curvesum"
    for name, arguments in _PRINTED.items():
        write_file(root / name, subprocess.check_output([command, *arguments]))
    write_file(root / "share/curvesum" / options.proto.name, options.proto.read_bytes())

    version = subprocess.check_output([command, "--version"], text=True).split()[-1]
    private = c_library.add_library(root, options.c_library)
    c_library.add_build_files(root, options.c_header, options.c_templates, version)
    glibc = libraries.oldest_glibc([*root.glob("bin/*"), *root.glob("lib/**/*.so*")])
    readme = _README.format(version=version, glibc=glibc, libraries=_LIBRARIES)
    write_file(root / _DOCUMENTS / "README", readme.encode())
    write_file(root / _DOCUMENTS / "LICENSE", options.license.read_bytes())
    shipped = [*private, *bundle.libraries]
    licenses.collect(
        shipped, root / _DOCUMENTS / "third-party", licenses.IN_THE_COMMAND, options.toml
    )
    return version


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--license", type=Path, required=True)
    parser.add_argument("--toml", type=Path, required=True, help="the environment of toml11")
    parser.add_argument("--proto", type=Path, required=True)
    parser.add_argument("--c-library", type=Path, required=True)
    parser.add_argument("--c-header", type=Path, required=True)
    parser.add_argument("--c-templates", type=Path, nargs="+", required=True)
    parser.add_argument("--plugins", type=Path, nargs="*", default=[])
    parser.add_argument("programs", type=Path, nargs="+")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(dir=options.output.parent) as folder:
        version = _lay_out(Path(folder), options)
        archive.pack(Path(folder), f"curvesum-{version}", options.output)


if __name__ == "__main__":
    main()

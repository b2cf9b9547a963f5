"""Lays out libcurvesum.so, so that it loads beside any other copy of the libraries that it uses."""

from pathlib import Path

from release.archive import write_file
from release.environment import run_tool
from release.libraries import Bundle
from release.renaming import UNWINDER, rename, symbols_of

_PRIVATE = "curvesum/private"  # Under lib/.

_TEMPLATE_FOLDERS = {".pc": "lib/pkgconfig", ".cmake": "lib/cmake/curvesum"}


def _private_name(library: Path) -> str:
    return (
        library.name if library.name == UNWINDER else library.name.replace("lib", "libcurvesum-", 1)
    )


def add_library(root: Path, library: Path) -> list[Path]:
    """Returns the other projects' libraries of which it made copies."""
    bundle = Bundle([library], [])
    private = root / "lib" / _PRIVATE
    main = root / "lib" / library.name
    bundle.copy_relocated(library, main, f"$ORIGIN/{_PRIVATE}")
    (root / "lib/libcurvesum.so").symlink_to(main.name)
    for original in bundle.libraries:
        bundle.copy_relocated(original, private / _private_name(original), "$ORIGIN")

    hidden = [original for original in bundle.libraries if original.name != UNWINDER]
    copies = [private / _private_name(original) for original in hidden]
    for copy in copies:
        run_tool("patchelf", "--set-soname", copy.name, copy)
    replacements = [
        word for old in hidden for word in ("--replace-needed", old.name, _private_name(old))
    ]
    for binary in (main, *copies):
        run_tool("patchelf", *replacements, binary)
    # The wheel has another prefix, since one process may load both.
    symbols = [name for original in hidden for name in symbols_of(original)]
    rename([main, *copies], symbols, "libcurvesum_", private)
    return bundle.libraries


def add_build_files(root: Path, header: Path, templates: list[Path], version: str) -> None:
    write_file(root / "include" / header.name, header.read_bytes())
    for template in templates:
        name = Path(template.stem)
        text = template.read_text().replace("@VERSION@", version)
        write_file(root / _TEMPLATE_FOLDERS[name.suffix] / name, text.encode())

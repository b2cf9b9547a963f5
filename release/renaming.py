"""Gives the symbols of bundled libraries names that no other copy in the process has.

A private file name is not enough. The loader lets the program's own symbols stand in for a
library's, and joins "unique" symbols across all libraries. Two C++ runtimes would then share the
numbering of their locale facets, and crash in iostreams.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from release.environment import run_tool

RUNTIME = "libstdc++.so.6"

# A process must have one unwinder, so this keeps its names. Any host's will do.
UNWINDER = "libgcc_s.so.1"


def symbols_of(library: Path) -> list[str]:
    listing = run_tool("nm", "--dynamic", "--defined-only", "--format=posix", library)
    return re.findall(r"^(\w+)\S* [^A]", listing, re.MULTILINE)


def rename(binaries: Iterable[Path], symbols: Iterable[str], prefix: str, scratch: Path) -> None:
    """Puts `prefix` before those symbols, wherever the binaries define or use them."""
    new_names = scratch / "new_names"
    new_names.write_text("".join(f"{name} {prefix}{name}\n" for name in sorted(set(symbols))))
    for binary in binaries:
        run_tool("patchelf", "--rename-dynamic-symbols", new_names, binary)
    new_names.unlink()

"""Makes a wheel's binaries load copies of their libraries, which auditwheel can then bundle.

Prints the oldest version of glibc that they all run on.
"""

import argparse
import re
from pathlib import Path

from release import libraries, licenses
from release.environment import run_tool

# auditwheel leaves the C++ runtime to the host, whose version may be too old for the prebuilt
# Abseil. Under another name it is bundled like any library.
_RUNTIME, _OWN_RUNTIME = "libstdc++.so.6", "libcxxruntime.so.6"

# A process must have one unwinder, and any host's will do.
_UNWINDER = "libgcc_s.so.1"


def _write_new_names(cxx_libraries: list[Path], path: Path) -> None:
    """Gives each symbol of these a name that no other copy in the process has.

    A private file name is not enough. The loader joins "unique" symbols across all libraries, so
    two C++ runtimes would share the numbering of their locale facets, and crash in iostreams.
    """
    listing = run_tool("nm", "--dynamic", "--defined-only", "--format=posix", *cxx_libraries)
    symbols = re.findall(r"^(_[Z_]\w+|Absl\w+)\S* [^A]", listing, re.MULTILINE)
    path.write_text("".join(f"{name} curvesum{name}\n" for name in sorted(set(symbols))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--libraries", type=Path, required=True, help="the folder for the copies")
    parser.add_argument("--licenses", type=Path, required=True)
    parser.add_argument("binaries", type=Path, nargs="+", help="these are changed in place")
    options = parser.parse_args()

    needed = [path for path in libraries.needed_by(options.binaries) if path.name != _UNWINDER]
    copies = {
        path: options.libraries / path.name.replace(_RUNTIME, _OWN_RUNTIME) for path in needed
    }
    options.libraries.mkdir()
    new_names = options.libraries / "new_names"
    _write_new_names(
        [path for path in needed if path.name.startswith((_RUNTIME, "libabsl"))], new_names
    )
    for source, target in [*copies.items(), *((path, path) for path in options.binaries)]:
        libraries.copy_relocated(source, target, str(options.libraries))
        run_tool("patchelf", "--replace-needed", _RUNTIME, _OWN_RUNTIME, target)
        run_tool("patchelf", "--rename-dynamic-symbols", new_names, target)
    run_tool("patchelf", "--set-soname", _OWN_RUNTIME, options.libraries / _OWN_RUNTIME)
    licenses.collect(needed, options.licenses, compiled_in=["nanobind"])
    print(libraries.oldest_glibc([*copies.values(), *options.binaries]))


if __name__ == "__main__":
    main()

"""Makes a wheel's binaries load copies of their libraries, which auditwheel can then bundle.

Prints the oldest version of glibc that they all run on.
"""

import argparse
import os
from pathlib import Path

from release import libraries, licenses
from release.environment import run_tool
from release.renaming import RUNTIME, UNWINDER, rename, symbols_of

# auditwheel leaves the C++ runtime to the host, whose version may be too old for the prebuilt
# Abseil. Under another name it is bundled like any library.
_OWN_RUNTIME = "libcxxruntime.so.6"


def _cxx_symbols(library: Path) -> list[str]:
    prefixes = ("_Z", "__") if library.name == RUNTIME else ("_Z", "Absl")
    return [name for name in symbols_of(library) if name.startswith(prefixes)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--libraries", type=Path, required=True, help="the folder for the copies")
    parser.add_argument("--licenses", type=Path, required=True)
    parser.add_argument("--toml", type=Path, required=True, help="the environment of toml11")
    parser.add_argument("--plugins", type=Path, required=True, help="the folder that has them")
    parser.add_argument("binaries", type=Path, nargs="+", help="these are changed in place")
    options = parser.parse_args()

    plugins = sorted(options.plugins.rglob("*.so"))
    bundle = libraries.Bundle(options.binaries, plugins)
    needed = [path for path in bundle.libraries if path.name != UNWINDER]
    copies = {path: options.libraries / path.name.replace(RUNTIME, _OWN_RUNTIME) for path in needed}
    options.libraries.mkdir()
    in_place = {path: path for path in (*options.binaries, *plugins)}
    for source, target in (copies | in_place).items():
        search_path = str(options.libraries)
        if target in options.binaries:
            search_path += f":$ORIGIN/{os.path.relpath(options.plugins, target.parent)}"
        bundle.copy_relocated(source, target, search_path)
        run_tool("patchelf", "--replace-needed", RUNTIME, _OWN_RUNTIME, target)
    symbols = [name for library in needed for name in _cxx_symbols(library)]
    rename((copies | in_place).values(), symbols, "curvesum", options.libraries)
    run_tool("patchelf", "--set-soname", _OWN_RUNTIME, options.libraries / _OWN_RUNTIME)
    licenses.collect(needed, options.licenses, [*licenses.IN_THE_COMMAND, "nanobind"], options.toml)
    print(libraries.oldest_glibc([*copies.values(), *in_place]))


if __name__ == "__main__":
    main()

"""Packs one program of a dependent workspace with its libraries: see portable.bzl."""

import argparse
import tempfile
from pathlib import Path

from release import archive, libraries, licenses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("program", "license", "output"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    name = options.program.name

    with tempfile.TemporaryDirectory(dir=options.output.parent) as folder:
        root = Path(folder)
        bundle = libraries.Bundle([options.program], [])
        bundle.copy_relocated(options.program, root / "bin" / name, f"$ORIGIN/../lib/{name}")
        for library in bundle.libraries:
            bundle.copy_relocated(library, root / "lib" / name / library.name, "$ORIGIN")
        notices = root / "share/doc" / name / "third-party"
        licenses.collect(bundle.libraries, notices)
        archive.write_file(notices / "curvesum/LICENSE", options.license.read_bytes())
        archive.pack(root, name, options.output)


if __name__ == "__main__":
    main()

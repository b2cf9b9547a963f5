"""Collects the licences of other projects' code in a tarball or the wheel."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from release.environment import PREFIX, Package, installed_packages, prefix_of

# These have only headers, so no library gives them away.
IN_THE_COMMAND = ["cli11", "nlohmann_json", "toml11"]

_INDEX_HEADING = """\
The programs hold or load code from these conda-forge packages, whose licences are in the folders
beside this file. A package's recipe, at https://github.com/conda-forge, names its source code.
The libraries differ from the packages' only in paths and names, and in having no debugging data.

"""


def _owner(library: Path, packages: dict[str, Package]) -> Package:
    name = str(library.resolve().relative_to(prefix_of(library).resolve()))
    for package in packages.values():
        if name in package.files:
            return package
    sys.exit(f"no package owns {library}, so its licence is unknown")


def _copy_texts(package: Package, packages: dict[str, Package], folder: Path) -> None:
    if package.license == "blessing":  # SQLite is in the public domain, and has no such text.
        return
    if "GCC-exception" in package.license:
        # GCC's libraries come with their exception to the GPL, but not with the GPL itself.
        binutils = next(p for name, p in packages.items() if name.startswith("binutils_impl"))
        texts = [
            package.prefix / name for name in package.files if name.startswith("share/licenses/")
        ]
        texts.append(binutils.unpacked / "info/licenses/COPYING3")
        names = {Path(text.name): text for text in texts}
    else:
        source = package.unpacked / "info/licenses"
        names = {text.relative_to(source): text for text in source.rglob("*") if text.is_file()}
    if not names or not all(text.is_file() for text in names.values()):
        sys.exit(
            f"found no licence of {package.name} in {package.unpacked}. If that cache was cleaned, "
            f"delete {package.prefix} and build again."
        )
    for name, text in names.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(text, folder / name)


def collect(
    libraries: list[Path],
    folder: Path,
    compiled_in: Iterable[str] = (),
    headers: Path | None = None,
) -> None:
    """Fills `folder` with a subfolder for each package that is shipped, and an index.

    Those `compiled_in` are the toolchain's, or those of the environment `headers`.
    """
    installed = {
        prefix: installed_packages(prefix) for prefix in {PREFIX, *map(prefix_of, libraries)}
    }
    toolchain = installed[PREFIX]
    owners = (_owner(library, installed[prefix_of(library)]) for library in libraries)
    shipped = {package.name: package for package in owners}
    known = toolchain | (installed_packages(headers) if headers else {})
    shipped |= {name: known[name] for name in compiled_in}
    index = _INDEX_HEADING
    for name, package in sorted(shipped.items()):
        _copy_texts(package, toolchain, folder / name)
        index += f"{name} {package.version} ({package.build}): {package.license}\n"
    (folder / "README").write_text(index)

"""Installs conda-forge packages without micromamba. Arguments: PREFIX CACHE SUBDIR PACKAGE..."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, cache: Path, subdir: str, packages: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=cache / "repodata"),
        platforms=[subdir, "noarch"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        prefix,
        cache_dir=cache / "packages",
        platform=rattler.Platform(subdir),
        show_progress=sys.stderr.isatty(),
    )


if __name__ == "__main__":
    try:
        asyncio.run(install(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4:]))
    except Exception as error:  # py-rattler's errors share no narrower base class.
        sys.exit(f"py-rattler: {error}")

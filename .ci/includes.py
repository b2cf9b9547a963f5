"""Parses each source without the precompiled headers, which would hide a missing #include."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

from compile_commands import Compilation, compilations, without_precompiled
from workspace import JOBS


def _parses(compilation: Compilation) -> bool:
    arguments = without_precompiled(compilation.arguments)
    if arguments == compilation.arguments:
        return True
    return subprocess.call([*arguments, "-fsyntax-only", "-w"], cwd=compilation.directory) == 0


def check() -> bool:
    with ThreadPoolExecutor(JOBS) as pool:
        verdicts = list(pool.map(_parses, compilations()))
    return bool(verdicts) and all(verdicts)

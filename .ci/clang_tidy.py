"""Runs clang-tidy on as few compilations as will show it every given file."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import precompiled
from compile_commands import Compilation, compilations
from workspace import ROOT

_JOBS = 2
_WITHOUT_ANALYZER = ("tests", "bench")
_INCLUDE_LINK = re.compile(r"bazel-out/\S*/_virtual_includes/[^/]+/curvesum/")


def _is_emulated(compilation: Compilation) -> bool:
    return any("simde" in argument for argument in compilation.arguments)


def _is_avx512(compilation: Compilation) -> bool:
    return any(argument.startswith("-mavx512") for argument in compilation.arguments)


def _choose(files: list[Path], candidates: list[Compilation]) -> list[Compilation]:
    """One compilation for each source, AVX-512 if it has several, then one for each header left."""
    chosen: list[Compilation] = []
    for file in sorted(files, key=lambda file: file.suffix != ".cc"):
        readers = [candidate for candidate in candidates if file in candidate.reads]
        if readers and not any(file in compilation.reads for compilation in chosen):
            chosen.append(
                min(readers, key=lambda c: (_is_emulated(c), not _is_avx512(c), len(c.reads)))
            )
    return chosen


def _precompiled_header(compilation: Compilation) -> list[str]:
    if compilation.source.name.endswith("kernels.cc"):  # These include no library.
        return []
    is_test = compilation.source.name.endswith("_test.cc")
    return ["-include-pch", str(precompiled.header_for(compilation.arguments, is_test))]


def _tidy(compilation: Compilation, more_flags: list[str]) -> bool:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    if compilation.source.parts[0] in _WITHOUT_ANALYZER:
        command.append("--checks=-clang-analyzer-*")
    source = str(compilation.source)
    flags = [argument for argument in compilation.arguments[1:] if argument not in ("-c", source)]
    result = subprocess.run(
        [*command, source, "--", *flags, *more_flags],
        cwd=compilation.directory,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        findings = (result.stdout or result.stderr).replace(f"{compilation.directory}/", "")
        print(_INCLUDE_LINK.sub("", findings), end="")
    return result.returncode == 0


def check(files: list[Path]) -> bool:
    """Prints the findings in `files` and the headers they include. True if there are none."""
    try:
        chosen = _choose(files, compilations())
    except subprocess.CalledProcessError:
        print("clang-tidy: cannot work out the compile commands")
        return False
    # A header may belong to another architecture, but a source that nothing builds is a mistake.
    unseen = [file for file in files if not any(file in c.reads for c in chosen)]
    for file in unseen:
        print(f"{file}: not checked, since no target compiles it")
    with ThreadPoolExecutor(_JOBS) as pool:
        verdicts = list(pool.map(_tidy, chosen, map(_precompiled_header, chosen)))
    return bool(verdicts) and all(verdicts) and not any(file.suffix == ".cc" for file in unseen)

"""Runs clang-tidy on as few compilations as will show it every given file."""

import json
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compile_commands import Compilation, compilations
from workspace import JOBS, ROOT, output_of

_SOURCES = (".c", ".cc")
_WITHOUT_ANALYZER = ("tests", "bench")
# Two builds of one version of Clang would refuse each other's precompiled headers.
_ANY_BUILD = ("-Xclang", "-fno-validate-pch")
_INCLUDE_LINK = re.compile(r"bazel-out/\S*/_virtual_includes/[^/]+/curvesum/")


def _is_emulated(compilation: Compilation) -> bool:
    return any("simde" in argument for argument in compilation.arguments)


def _is_avx512(compilation: Compilation) -> bool:
    return any(argument.startswith("-mavx512") for argument in compilation.arguments)


def _choose(files: list[Path], candidates: list[Compilation]) -> list[Compilation]:
    """One compilation for each source, AVX-512 if it has several, then one for each header left."""
    chosen: list[Compilation] = []
    for file in sorted(files, key=lambda file: file.suffix not in _SOURCES):
        readers = [candidate for candidate in candidates if file in candidate.reads]
        if readers and not any(file in compilation.reads for compilation in chosen):
            chosen.append(
                min(readers, key=lambda c: (_is_emulated(c), not _is_avx512(c), len(c.reads)))
            )
    return chosen


def _tidy(compilation: Compilation) -> bool:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    if compilation.top_folder in _WITHOUT_ANALYZER:
        command.append("--checks=-clang-analyzer-*")
    # clang-tidy is installed apart from the compiler, and has to use the compiler's headers.
    resources = output_of(compilation.arguments[0], "-print-resource-dir").strip()
    command += [f"--extra-arg={flag}" for flag in (f"-resource-dir={resources}", *_ANY_BUILD)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "compile_commands.json").write_text(json.dumps([compilation.entry()]))
        result = subprocess.run(
            [*command, "-p", folder, compilation.directory / compilation.source],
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
    with ThreadPoolExecutor(JOBS) as pool:
        verdicts = list(pool.map(_tidy, chosen))
    return bool(verdicts) and all(verdicts) and not any(file.suffix in _SOURCES for file in unseen)

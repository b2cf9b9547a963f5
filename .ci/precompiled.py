"""Precompiles the libraries' headers, which take most of the time of most compilations.

That hides a missing #include, so the steps `test` and `gcc` build without them.
"""

import functools
import hashlib
import subprocess
import sys
from pathlib import Path

from compile_commands import commands_of

_PREFIX = Path(sys.prefix)
_STANDARD = "algorithm chrono functional map mutex optional random span sstream vector"
_HEADERS = (*_STANDARD.split(), "absl/strings/str_cat.h", "absl/strings/str_format.h")
_TEST_HEADERS = (*_HEADERS, "gmock/gmock.h", "nlohmann/json.hpp")
# Bazel lets a compilation read undeclared files only from the toolchain, so this one lies there.
_MAIN_HEADER = _PREFIX / "include/absl/status/statusor.h"

_OPTIONS_WITH_PATHS = {"-c", "-o", "-MF", "-iquote", "-isystem"}
_PER_FILE = ("-I", "-MD", "-frandom-seed", "-DBAZEL_CURRENT_REPOSITORY")


def _shared_part(arguments: list[str]) -> tuple[str, ...]:
    return tuple(
        argument
        for previous, argument in zip(["", *arguments], arguments, strict=False)
        if not _OPTIONS_WITH_PATHS & {previous, argument} and not argument.startswith(_PER_FILE)
    )


@functools.cache
def _compile(arguments: tuple[str, ...], headers: tuple[str, ...]) -> Path:
    key = hashlib.sha256(repr((arguments, headers)).encode()).hexdigest()[:12]
    path = _PREFIX / f"share/precompiled/{key}.pch"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        command = [*arguments, f"-idirafter{_PREFIX}/include", "-w", "-fpch-instantiate-templates"]
        command += [f"--include={header}" for header in headers]
        subprocess.run([*command, "-c", "-xc++-header", _MAIN_HEADER, "-o", path], check=True)
    return path


def header_for(arguments: list[str], is_test: bool) -> Path:
    """One that suits this command of the compiler, and any other with the same options."""
    return _compile(_shared_part(arguments), _TEST_HEADERS if is_test else _HEADERS)


def bazel_flags(configuration: list[str]) -> list[str]:
    """Makes a build with these flags use them, except in the kernels, whose options differ."""
    (arguments, *_) = commands_of(["//hash"], configuration)
    return [
        f"--per_file_copt={files}@-include-pch,{header_for(arguments, is_test)}"
        for files, is_test in (
            (r".*,-kernels\.cc$,-_test\.cc$,-^external/", False),
            (r"_test\.cc$", True),
        )
    ]

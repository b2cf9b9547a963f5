"""Runs the linters on the whole tree, or on the files and folders named."""

import argparse
import subprocess
import sys
from pathlib import Path

import clang_tidy
from workspace import ROOT, source_files

_PATTERNS = {
    "clang-format": ["*.c", "*.cc", "*.h", "*.inc", "*.proto"],
    "buildifier": ["BUILD", "WORKSPACE", "*.bazel", "*.bzl"],
    "ruff": ["*.py", "*.pyi"],
    "mypy": ["*.py", "*.pyi"],
    "clang-tidy": ["*.c", "*.cc", "*.h", "*.inc"],
}
NAMES = list(_PATTERNS)

# Each command takes the files as further arguments.
_CHECK = {
    "clang-format": ["clang-format --dry-run --Werror"],
    "buildifier": ["buildifier -mode=check -lint=warn"],
    "ruff": ["ruff check --quiet", "ruff format --quiet --diff"],
    "mypy": ["mypy --no-error-summary"],
}
_FIX = {
    "clang-format": ["clang-format -i"],
    "buildifier": ["buildifier -mode=fix -lint=fix"],
    "ruff": ["ruff check --quiet --fix-only", "ruff format --quiet"],
}


def files_for(name: str, files: list[Path]) -> list[Path]:
    """Those of `files` that the linter `name` reads."""
    if name == "mypy":
        files = [file for file in files if not file.is_relative_to("tests")]
    return [file for file in files if any(map(file.match, _PATTERNS[name]))]


def run(name: str, files: list[Path], fix: bool = False) -> bool:
    """Prints what the linter `name` finds in `files`, and returns whether they are clean."""
    if name == "clang-tidy":
        return clang_tidy.check(files)
    commands = (_FIX.get(name, []) if fix else []) + _CHECK[name]
    statuses = [subprocess.call([*command.split(), *files], cwd=ROOT) for command in commands]
    return not any(statuses)


def main() -> int:
    parser = argparse.ArgumentParser(prog=".ci/lint", description=__doc__)
    parser.add_argument("--fix", action="store_true", help="format and apply safe fixes first")
    parser.add_argument("--skip", action="append", default=[], choices=NAMES, help="leave one out")
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], metavar="PATH")
    options = parser.parse_args()

    everything = source_files()
    files: set[Path] = set()
    for path in options.paths:
        found = {file for file in everything if (ROOT / file).is_relative_to(path.resolve())}
        if not found:
            parser.error(f"{path} holds no file of this repository")
        files |= found

    verdicts = []
    for name in NAMES:
        if name not in options.skip and (chosen := files_for(name, sorted(files))):
            verdicts.append(run(name, chosen, options.fix))
            print(f"{name}: {'clean' if verdicts[-1] else 'FAILED'}")
    if not verdicts:
        print("no linter reads these files")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

"""The repository's root and files, and how to ask its Bazel a question."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BAZELW = str(ROOT / "bazelw")
JOBS = 2


def output_of(*command: str) -> str:
    """Runs `command` in the root. A failure shows its messages and raises CalledProcessError."""
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if result.returncode:
        print(result.stderr, end="")
    result.check_returncode()
    return result.stdout


def source_files() -> list[Path]:
    """Every file that git tracks or would track, relative to the root."""
    listing = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return sorted({Path(name) for name in listing.split("\0") if (ROOT / name).is_file()})

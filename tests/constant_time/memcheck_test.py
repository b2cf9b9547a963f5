"""Runs the taint cases under Memcheck. They count its reports, since some are expected."""

import os
from pathlib import Path

prefix = Path(Path("../valgrind/prefix.txt").read_text())
libc = prefix / "x86_64-conda-linux-gnu/sysroot/lib64"
flags = ["--quiet", "--command-line-only=yes", "--vgdb=no", "--error-limit=no", "--leak-check=no"]
loader = [libc / "ld-linux-x86-64.so.2", "--library-path", libc]
os.execv(
    prefix / "bin/valgrind", ["valgrind", *flags, *loader, "tests/constant_time/memcheck_cases"]
)

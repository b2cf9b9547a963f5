"""The command, against the tools that it replaces."""

import base64
import os
import random
import re
import subprocess
from pathlib import Path

from bench.report import CURVESUM, Run, row, row_in_y
from bench.timing import command

LINES = 10_000_000
LINES_PER_WRITE = 100_000


def write_lines(path: Path) -> None:
    """Seeded random lines of 40 bytes and a line feed."""
    generator = random.Random(1)
    with path.open("wb") as file:
        for _ in range(LINES // LINES_PER_WRITE):
            text = base64.b64encode(generator.randbytes(30 * LINES_PER_WRITE))
            file.write(b"".join(text[at : at + 40] + b"\n" for at in range(0, len(text), 40)))


def peak_megabytes(path: Path, copies: int) -> float:
    """The peak memory of digesting that many copies of a file through a pipe."""
    pipe = subprocess.PIPE
    with subprocess.Popen([CURVESUM, "digest", "--threads=2"], stdin=pipe, stdout=pipe) as process:
        subprocess.run(["cat", *[path] * copies], stdout=process.stdin, check=True)
        # The rusage of a child would include the pages of this process, from before its exec.
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.communicate()
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024 / 1e6


def lines(run: Run) -> None:
    path = run.scratch / "lines"
    write_lines(path)
    os.sync()
    times = run.measure(
        command("one", [CURVESUM, "digest", "--threads=1", path], repeats=2),
        command("two", [CURVESUM, "digest", "--threads=2", path], repeats=2),
        command("empty", [CURVESUM, "digest", os.devnull], repeats=30),
        command("sha256sum", ["sha256sum", os.devnull], repeats=30),
        command("sort", ["sh", "-c", 'sort "$0" | sha256sum', path]),
    )
    row_in_y("10 million lines of 40 bytes, one thread, each", times["one"] / LINES, times, 1.6)
    row("two threads", times["two"] / 1e6, "ms")
    row("  against one", times["one"] / times["two"], "x faster")
    work = f"  against sort | sha256sum ({times['sort'] / 1e6:.0f} ms)"
    row(work, times["sort"] / times["two"], "x faster", at_least=run.by_backend(20, 10))
    row("peak memory", peak_megabytes(path, 1), "MB", 64)
    row("  at ten times the size", peak_megabytes(path, 10), "MB", 64)
    work = f"an empty input ({times['empty'] / 1e6:.1f} ms), against sha256sum"
    row(work, times["empty"] / times["sha256sum"], "x its time", 10)

"""The command, against the tools that it replaces."""

import base64
import os
import random
import re
import subprocess
from pathlib import Path

from bench.report import CURVESUM, Run, row, row_in_y
from bench.timing import Probe, command, in_pairs

LINES = 10_000_000
LINES_PER_WRITE = 100_000
TYPES = [f"--type={each}" for each in ("id=number", "price=number", "paid=bool", "day=date")]


def write_lines(path: Path) -> None:
    """Seeded random lines of 40 bytes and a line feed."""
    generator = random.Random(1)
    with path.open("wb") as file:
        for _ in range(LINES // LINES_PER_WRITE):
            text = base64.b64encode(generator.randbytes(30 * LINES_PER_WRITE))
            file.write(b"".join(text[at : at + 40] + b"\n" for at in range(0, len(text), 40)))


def write_table(path: Path) -> None:
    """Seeded rows of 8 columns and about 70 bytes, one in ten with a quoted cell."""
    pick = random.Random(1)
    words = [pick.randbytes(pick.randrange(3, 7)).hex() for _ in range(5000)]
    notes = [f'"{word}, {word[:3]}"' if i % 10 == 0 else word for i, word in enumerate(words)]
    tails = [
        f"{pick.randrange(10**6)},{pick.choice(words)},{pick.randrange(10**5) / 100},"
        f"{pick.choice(['true', 'false', ''])},2026-{pick.randrange(1, 13):02}-"
        f"{pick.randrange(1, 29):02},{pick.choice(words)},{pick.choice(notes)}\n"
        for _ in range(LINES_PER_WRITE)
    ]
    with path.open("w") as file:
        file.write("id,customer,name,price,paid,day,city,note\n")
        for _ in range(LINES // LINES_PER_WRITE):
            file.write("".join(f"{pick.getrandbits(32)},{tail}" for tail in tails))


def sort_and_hash(path: Path) -> Probe:
    return command("sort", ["sh", "-c", 'sort "$0" | sha256sum', path])


def peak_megabytes(path: Path, copies: int, *flags: str) -> float:
    """The peak memory of digesting that many copies of a file through a pipe."""
    digest = [CURVESUM, "digest", "--threads=2", *flags]
    pipe = subprocess.PIPE
    with subprocess.Popen(digest, stdin=pipe, stdout=pipe) as process:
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
        sort_and_hash(path),
        *([in_pairs("two Y", run.yardstick)] if run.yardstick else []),
    )
    row_in_y("10 million lines of 40 bytes, one thread, each", times["one"] / LINES, times, 1.25)
    row("two threads", times["two"] / 1e6, "ms")
    row("  against one", times["one"] / times["two"], "x faster", at_least=1.8)
    if "Y" in times:
        row(
            "  two copies of the yardstick against one", 2 * times["Y"] / times["two Y"], "x faster"
        )
    work = f"  against sort | sha256sum ({times['sort'] / 1e6:.0f} ms)"
    row(work, times["sort"] / times["two"], "x faster", at_least=run.by_backend(20, 10))
    row("peak memory", peak_megabytes(path, 1), "MB", 64)
    row("  at ten times the size", peak_megabytes(path, 10), "MB", 64)
    work = f"an empty input ({times['empty'] / 1e6:.1f} ms), against sha256sum"
    row(work, times["empty"] / times["sha256sum"], "x its time", 10)


def tables(run: Run) -> None:
    path, packed = run.scratch / "table", run.scratch / "table.gz"
    write_table(path)
    subprocess.run(["gzip", "--keep", path], check=True)
    os.sync()
    digest = [CURVESUM, "digest", "--threads=2", "--format=csv"]
    times = run.measure_alone(
        command("csv", [*digest, path], repeats=2),
        command("types", [*digest, *TYPES, path]),
        command("columns", [*digest, "--per-column", path]),
        command("packed", [*digest, packed]),
        command("gzip", ["gzip", "-dc", packed]),
        sort_and_hash(path),
    )
    size = path.stat().st_size / LINES
    row(f"10 million rows of {size:.0f} bytes, two threads", times["csv"] / 1e6, "ms")
    work = f"  against sort | sha256sum ({times['sort'] / 1e6:.0f} ms)"
    row(work, times["sort"] / times["csv"], "x faster", at_least=run.by_backend(12, 7))
    row("  with --type on four columns", times["types"] / 1e6, "ms")
    row("  with --per-column", times["columns"] / 1e6, "ms")
    work = f"  as gzip, against gzip -dc ({times['gzip'] / 1e6:.0f} ms)"
    row(work, times["packed"] / times["gzip"], "x its time", 1)
    row("peak memory", peak_megabytes(path, 1, "--format=csv"), "MB", 128)
    row("  at ten times the size", peak_megabytes(path, 10, "--format=csv"), "MB", 128)
    row("  as gzip", peak_megabytes(packed, 1, "--format=csv"), "MB", 128)


def small_files(run: Run) -> None:
    pick = random.Random(1)
    paths = [run.scratch / f"small{i}" for i in range(10_000)]
    for path in paths:
        path.write_text(
            "".join(f"{pick.randbytes(20).hex()}\n" for _ in range(pick.randint(1, 50)))
        )
    os.sync()
    times = run.measure_alone(
        command("ours", [CURVESUM, "digest", *paths], repeats=3),
        command("theirs", ["sha256sum", *paths], repeats=3),
    )
    work = f"10,000 files of 1 to 50 lines ({times['ours'] / 1e6:.0f} ms), against sha256sum"
    row(work, times["ours"] / times["theirs"], "x its time", 3)

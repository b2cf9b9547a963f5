"""The main jobs against the release, to show any that has become slower."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

from bench.cli.sections import LINES, TYPES, write_table
from bench.hash.sections import PROGRAM as HASH
from bench.python.sections import measure
from bench.report import CURVESUM, Run, row
from bench.timing import Probe, command, microbenchmarks

# Ratios move by a few percent between runs.
NO_SLOWER = 0.95


def compare_multisets(run: Run) -> None:
    before, after = run.with_more_rounds().beside_release(
        lambda folder: microbenchmarks(str(folder / HASH), "^AddAll$")
    )
    work = f"AddAll ({after['AddAll']:.1f} ns)"
    row(work, before["AddAll"] / after["AddAll"], "x faster", at_least=NO_SLOWER)


def compare_tables(run: Run) -> None:
    path = run.scratch / "release.csv"
    write_table(path)
    subprocess.run(["gzip", "--keep", path], check=True)
    os.sync()

    def digest(name: str, *arguments: str | Path) -> Callable[[Path], Probe]:
        flags = ["digest", "--threads=1", "--format=csv"]
        return lambda folder: command(name, [folder / CURVESUM, *flags, *arguments])

    before, after = run.beside_release(
        digest("CSV", path),
        digest("CSV with four types", *TYPES, path),
        digest("--per-column", "--per-column", path),
        digest("gzip", f"{path}.gz"),
        lambda folder: measure("digest_table", 2, run.scratch, folder / "python"),
    )
    for name, time in after.items():
        work = f"{name}, one thread ({time / LINES:.0f} ns a row)"
        row(work, before[name] / time, "x faster", at_least=NO_SLOWER)


def release(run: Run) -> None:
    compare_multisets(run)
    compare_tables(run)

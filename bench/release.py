"""This tree, against version 0.1.0."""

import os
import shutil
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from bench.cli.sections import LINES, TYPES, write_table
from bench.hash.sections import PROGRAM as HASH
from bench.invert.sections import FIELDS
from bench.invert.sections import PROGRAM as INVERT
from bench.python.sections import measure
from bench.report import CURVESUM, Run, row, table
from bench.timing import Probe, Times, command, microbenchmarks

TARGETS = ("//bench/hash", "//bench/invert", "//cli:curvesum", "//python:package")


def build(checkout: Path, folder: Path) -> Path:
    """Returns `folder`, in which the programs then have the same paths as ours have here."""
    subprocess.run(["./bazelw", "build", *TARGETS], cwd=checkout, check=True)
    shutil.copytree(checkout / "python/curvesum", folder / "python/curvesum")
    for name in (HASH, INVERT, CURVESUM, "python/curvesum/_native.so"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(checkout / "bazel-bin" / name, folder / name)
    return folder


def both(run: Run, old: Path, *makers: Callable[[Path], Probe]) -> tuple[Times, Times]:
    """The best times of the release and of this tree. A maker is given the programs' folder."""

    def marked(probe: Probe, mark: str) -> Probe:
        return lambda: {mark + name: time for name, time in probe().items()}

    sides = {"-": old, "+": Path()}
    times = run.measure_alone(
        *(marked(make(folder), mark) for make in makers for mark, folder in sides.items())
    )
    before, after = ({name[1:]: t for name, t in times.items() if name[0] == m} for m in sides)
    return before, after


def more_rounds(run: Run) -> Run:
    """For short probes, which can then wait out a busy neighbour."""
    return replace(run, rounds=5 * run.rounds)


def compare_fields(run: Run, old: Path) -> None:
    cases = "^(Invert|InvertVartime|Multiply)/"
    before, after = both(
        more_rounds(run), old, lambda folder: microbenchmarks(str(folder / INVERT), cases)
    )
    table(after | {name.replace("/", " before/"): time for name, time in before.items()}, FIELDS)
    for work, target in [("InvertVartime", 1.35), ("Invert", 1.35), ("Multiply", 1.5)]:
        gains = [before[f"{work}/{m}"] / after[f"{work}/{m}"] for m in FIELDS]
        mean = statistics.geometric_mean(gains)
        row(f"{work}, geometric mean", mean, "x faster", at_least=target)
        worst = None if work == "Multiply" else 1.15
        row("  in the worst field", min(gains), "x faster", at_least=worst)


def compare_multisets(run: Run, old: Path) -> None:
    before, after = both(
        more_rounds(run), old, lambda folder: microbenchmarks(str(folder / HASH), "^AddAll$")
    )
    work = f"AddAll ({after['AddAll']:.1f} ns)"
    target = 1.07 if run.backend == "avx512" else None
    row(work, before["AddAll"] / after["AddAll"], "x faster", at_least=target)


def compare_tables(run: Run, old: Path) -> None:
    path = run.scratch / "release.csv"
    write_table(path)
    subprocess.run(["gzip", "--keep", path], check=True)
    os.sync()

    def digest(name: str, *arguments: str | Path) -> Callable[[Path], Probe]:
        flags = ["digest", "--threads=1", "--format=csv"]
        return lambda folder: command(name, [folder / CURVESUM, *flags, *arguments])

    before, after = both(
        run,
        old,
        digest("CSV", path),
        digest("CSV with four types", *TYPES, path),
        digest("--per-column", "--per-column", path),
        digest("gzip", f"{path}.gz"),
        lambda folder: measure("digest_table", 2, run.scratch, folder / "python"),
    )
    targets = {"--per-column": 1.4, "gzip": 2, "digest_table": 1.5}
    for name, time in after.items():
        work = f"{name}, one thread ({time / LINES:.0f} ns a row)"
        row(work, before[name] / time, "x faster", at_least=targets.get(name, 1.6))


def release(run: Run) -> None:
    if run.release is None:
        print("  It is left out: --release names no checkout of version 0.1.0.")
        return
    old = build(run.release, run.scratch / "release")
    compare_fields(run, old)
    compare_multisets(run, old)
    compare_tables(run, old)

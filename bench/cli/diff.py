"""`curvesum diff`, against two digests, DuckDB and qsv."""

import itertools
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from bench.python.sections import measure
from bench.report import CURVESUM, Run, row
from bench.timing import command

DIFF = [CURVESUM, "diff", "--threads=2"]
# A process of its own, since a child's peak includes the pages that its parent had at the fork.
PEAK = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2][2])"


def peak_megabytes(arguments: Sequence[str | Path]) -> float:
    out = subprocess.check_output([sys.executable, "-ISc", PEAK, *arguments], text=True)
    return int(out.split()[-1]) * 1024 / 1e6


def traffic(left: Path, right: Path, scratch: Path) -> float:
    """The kilobytes that both ends of a remote diff write, without ssh's own."""
    relay = f'--rsh=sh -c \'tee {scratch}/in | "$1" "$2" | tee {scratch}/out\''
    remote: list[str | Path] = [
        relay,
        f"--remote-program={CURVESUM}",
        left,
        f"ssh://unused/{right}",
    ]
    command("remote", [*DIFF, *remote], statuses=(0, 1))()
    return sum((scratch / name).stat().st_size for name in ("in", "out")) / 1000


def ten_times(path: Path, rest: Path) -> Path:
    """The file, and after it nine copies of the rows of `rest`."""
    larger = path.with_stem("ten_" + path.stem)
    with larger.open("wb") as file:
        subprocess.run(["cat", path], stdout=file, check=True)
        subprocess.run(["tail", "-qn+2", *[rest] * 9], stdout=file, check=True)
    return larger


def with_repeats(path: Path, copies: int) -> Path:
    """The file, and after it that many copies of its first 221 rows."""
    larger = Path(shutil.copy(path, path.with_stem("repeats")))
    with path.open("rb") as source, larger.open("ab") as file:
        file.write(b"".join(itertools.islice(source, 1, 222)) * copies)
    return larger


def diff(run: Run) -> None:
    measure("write_pairs", 1, run.scratch)()
    os.sync()
    left, equal, few, every = (
        run.scratch / f"{name}.csv" for name in ("left", "equal", "few", "all")
    )
    qsv = Path(Path("../diff_peers/prefix.txt").read_text(), "bin/qsv")
    times = run.measure_alone(
        command("digests", [CURVESUM, "digest", "--threads=2", "--format=csv", left, equal], 2),
        command("equal", [*DIFF, left, equal], 2),
        command("few", [*DIFF, left, few], 2, statuses=(1,)),
        command("all", [*DIFF, left, every], statuses=(1,)),
        command("qsv", [qsv, "diff", "--jobs=2", left, few], statuses=(0, 1)),
        measure("except_all", 1, run.scratch),
    )
    seconds = {name: f"{time / 1e9:.2f} s" for name, time in times.items()}
    row(
        f"equal files ({seconds['equal']}), against two digests",
        times["equal"] / times["digests"],
        "x their time",
        1.3,
    )
    row("100 rows changed", times["few"] / 1e6, "ms")
    for peer, name in (("duckdb few", "DuckDB"), ("qsv", "qsv")):
        row(
            f"  against {name} ({seconds[peer]})",
            times[peer] / times["few"],
            "x faster",
            at_least=5,
        )
    row("  peak memory", peak_megabytes([*DIFF, left, few]), "MB", 64)
    larger = ten_times(left, left), ten_times(few, equal)
    row("  at ten times the rows", peak_megabytes([*DIFF, *larger]), "MB", 64)
    for path in larger:
        path.unlink()
    row("every row changed", times["all"] / 1e6, "ms")
    row(
        f"  against DuckDB ({seconds['duckdb all']})",
        times["duckdb all"] / times["all"],
        "x faster",
        at_least=1,
    )
    row("  peak memory", peak_megabytes([*DIFF, left, every]), "MB", 256 * 2**20 / 1e6)
    row("traffic with a remote side, equal", traffic(left, equal, run.scratch), "KB", 4)
    row("  100 rows changed", traffic(left, few, run.scratch), "KB", 64)
    for copies in (1, 16, 1000):
        repeated = with_repeats(equal, copies)
        work = f"  221 rows with {copies:,} more of each on this side"
        row(work, traffic(repeated, left, run.scratch), "KB", 64)
        row(
            "    on the other, which sends those rows too",
            traffic(left, repeated, run.scratch),
            "KB",
        )
        repeated.unlink()


def tolerance(run: Run) -> None:
    """In `all`, every row's time is an hour later, and in `few` 100 prices are a cent higher."""
    measure("write_pairs", 1, run.scratch)()
    os.sync()
    left, few, every = (run.scratch / f"{name}.csv" for name in ("left", "few", "all"))
    keyed: list[str | Path] = [*DIFF, "--key=id", left]
    within = [*keyed, every, "--tolerance=placed=3600"]
    beyond = [*keyed, every, "--tolerance=placed=3599"]
    times = run.measure_alone(
        command("digests", [CURVESUM, "digest", "--threads=2", "--format=csv", left, every], 2),
        command("few", [*keyed, few, "--tolerance=price=0.01"], 2),
        command("within", within),
        command("beyond", beyond, statuses=(1,)),
    )
    for name, work in (
        ("few", "100 rows within it"),
        ("within", "every row within it"),
        ("beyond", "every row beyond it"),
    ):
        took = f"{times[name] / 1e9:.2f} s"
        row(f"{work} ({took}), against two digests", times[name] / times["digests"], "x their time")
    for work, arguments in (("within", within), ("beyond", beyond)):
        row(f"peak memory, every row {work} it", peak_megabytes(arguments), "MB", 256 * 2**20 / 1e6)
    small = peak_megabytes([*within, "--max-memory=32M"])
    buffers = peak_megabytes([*DIFF, left, left])
    row("  within it, with --max-memory 32M", small, "MB", 32 * 2**20 / 1e6 + buffers)


def spark_diff(run: Run) -> None:
    times = measure("spark_diff", run.rounds, run.scratch)()
    work = f"100 rows changed ({times['ours'] / 1e9:.1f} s), against exceptAll"
    row(work, times["theirs"] / times["ours"], "x faster", at_least=1.5)

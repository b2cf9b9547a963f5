"""Single operations and small calls, against version 0.2.0."""

import os
import shutil
import statistics
import subprocess
from pathlib import Path

from bench.hash.sections import PROGRAM as HASH
from bench.invert.sections import FIELDS
from bench.invert.sections import PROGRAM as INVERT
from bench.release import both, more_rounds
from bench.report import Run, row, table
from bench.timing import microbenchmarks

CALLS = "bench/calls/calls"


def build(checkout: Path, folder: Path) -> Path:
    """Returns `folder`, in which the programs then have the same paths as ours have here."""
    # That version has no bench/calls, so Bazel takes the package from this tree.
    packages = f"--package_path=%workspace%:{os.environ['BUILD_WORKSPACE_DIRECTORY']}"
    programs = [Path(name) for name in (CALLS, HASH, INVERT)]
    targets = [f"//{program.parent}" for program in programs]
    subprocess.run(["./bazelw", "build", packages, *targets], cwd=checkout, check=True)
    for program in programs:
        (folder / program).parent.mkdir(parents=True)
        shutil.copy(checkout / "bazel-bin" / program, folder / program)
    return folder


def latency(run: Run) -> None:
    if run.baseline is None:
        print("  It is left out: --baseline names no checkout of version 0.2.0.")
        return
    before, after = both(
        more_rounds(run),
        build(run.baseline, run.scratch / "baseline"),
        lambda folder: microbenchmarks(str(folder / INVERT), "^(Invert|InvertVartime|Multiply)/"),
        lambda folder: microbenchmarks(str(folder / HASH), "^HashToCurve/gls254$"),
        lambda folder: microbenchmarks(str(folder / CALLS), "."),
    )
    gains = {name: before[name] / time for name, time in after.items()}

    def gain(work: str, name: str, target: float | None) -> None:
        row(f"{work} ({after[name]:.1f} ns)", gains[name], "x faster", at_least=target)

    works = ("InvertVartime", "Invert", "Multiply")
    table({f"{work}/{m}": after[f"{work}/{m}"] for work in works for m in FIELDS}, FIELDS)
    for work in ("InvertVartime", "Invert"):
        in_fields = [gains[f"{work}/{m}"] for m in FIELDS]
        mean = statistics.geometric_mean(in_fields)
        row(f"{work}, geometric mean", mean, "x faster", at_least=1.35)
        row("  in the worst field", min(in_fields), "x faster", at_least=1)
    for m in (163, 239, 283):
        gain(f"one product, m = {m}", f"Multiply/{m}", 1.3)
    gain("one HashToCurve on gls254", "HashToCurve/gls254", 1.6)
    target = run.by_backend(1.7, 1.25)
    gain("one Multiply on gls254", "Multiply", target)
    for count in range(1, 8):
        gain(f"BlindEvaluate of {count}", f"BlindEvaluate/{count}", target)

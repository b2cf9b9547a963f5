"""Single operations and small calls."""

import statistics

from bench.hash.sections import PROGRAM as HASH
from bench.invert.sections import FIELDS
from bench.invert.sections import PROGRAM as INVERT
from bench.python.sections import measure
from bench.report import Run, row, table
from bench.timing import microbenchmarks

CALLS = "bench/calls/calls"
C_CALLS = "bench/calls/c_calls"


def small_calls(run: Run) -> None:
    """What C and Python add to a call with one value."""
    times = run.measure_alone(microbenchmarks(C_CALLS, "."), measure("one_value", 200, run.scratch))
    for function, target in (("curvesum_multiset_add", 1.5), ("curvesum_sketch_add", None)):
        one, in_a_batch = times[f"{function}/1"], times[f"{function}/4096"]
        row(f"{function} of one element ({one:.1f} ns)", one / in_a_batch, "x in a batch", target)
    work = f"Key.evaluate of one value ({times['evaluate'] / 1e3:.1f} us)"
    row(work, times["evaluate"] / times["native"], "x native", 2)


def latency(run: Run) -> None:
    before, after = run.with_more_rounds().beside_release(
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

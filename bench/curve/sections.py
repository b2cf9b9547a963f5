"""Scalar multiplication, against OpenSSL and method by method."""

from collections.abc import Sequence

from bench.report import Run, row, table
from bench.timing import Times, microbenchmarks

PROGRAM = "bench/curve/curve"
KOBLITZ = tuple(f"sect{m}k1" for m in (163, 233, 239, 283, 409, 571))
RANDOM = tuple(
    f"sect{c}" for c in ["163r1", "163r2", "193r1", "193r2", "233r1", "283r1", "409r1", "571r1"]
)


def tables(times: Times) -> None:
    """One table for each family of curves, with only the rows that it has."""
    families: list[Sequence[str]] = [KOBLITZ, ("gls254", *RANDOM)]
    for curves in families:
        own = {name: time for name, time in times.items() if name.partition("/")[2] in curves}
        table(own, curves, "us")


def multiply(run: Run) -> None:
    cases = "^(OpenSsl|Multiply|Vartime|Generator.*|Double.*)/"
    times = run.measure_alone(microbenchmarks(PROGRAM, cases))
    tables(times)
    ratio = times["OpenSsl/sect283k1"] / times["Vartime/sect283k1"]
    row("sect283k1: MultiplyVartime against EC_POINT_mul", ratio, "x faster", at_least=25)
    for curve in sorted(KOBLITZ + RANDOM):
        ratio = times[f"OpenSsl/{curve}"] / times[f"Multiply/{curve}"]
        row(f"{curve}: Multiply against EC_POINT_mul", ratio, "x faster", at_least=7)


def multiply_methods(run: Run) -> None:
    """w is the NAF's width, s the number of folds and t the bits of a table's index."""
    tables(run.measure_alone(microbenchmarks(PROGRAM, "^(k[PG]|Weighted)")))

"""Inversion, against OpenSSL and the Euclidean algorithms."""

from bench.report import Run, row, table
from bench.timing import microbenchmarks

PROGRAM = "bench/invert/invert"
FIELDS = (127, 163, 193, 233, 239, 283, 409, 571)


def inversion(run: Run) -> None:
    times = run.measure_alone(microbenchmarks(PROGRAM, "^(OpenSsl|Invert.*)/"))
    table(times, FIELDS)
    has_gfni = run.backend == "avx512"
    for m in FIELDS:
        peer, vartime = times[f"OpenSsl/{m}"], times[f"InvertVartime/{m}"]
        row(f"{m}: InvertVartime against OpenSSL", peer / vartime, "x faster", at_least=18)
        ratio = times[f"Invert/{m}"] / vartime
        row("     Invert against InvertVartime", ratio, "x its time", 1.3 if has_gfni else None)
        ratio = peer / times[f"InvertBatch/{m}"]
        target = run.by_backend(500, 300)
        row("     InvertBatch of 1024 against OpenSSL", ratio, "x faster", at_least=target)


def euclid(run: Run) -> None:
    cases = "^(Multiply|Comb|Extended|Binary|Almost|Divide.*)/"
    table(run.measure_alone(microbenchmarks(PROGRAM, cases)), FIELDS)

"""The library's multisets."""

from bench.report import Run, row, row_in_y
from bench.timing import microbenchmarks

PROGRAM = "bench/hash/hash"


def multiset(run: Run) -> None:
    cases = "^(AddAll|AddLoop|MixedLengths|AllEqual|OneElement|OfSize/.*|Stage/.*)$"
    times = run.measure(microbenchmarks(PROGRAM, cases))
    row_in_y("AddAll, 2^20 elements of 32 bytes, each", times["AddAll"], times, 1.15)
    for stage in ("Expand", "Map", "Add"):
        row(f"  stage {stage}, in the cache", times[f"Stage/{stage}"], "ns")
    for case, work in [
        ("AddLoop", "a plain Add loop"),
        ("MixedLengths", "lengths of 1 to 64 bytes"),
        ("AllEqual", "all elements equal"),
    ]:
        row(f"{work} ({times[case]:.1f} ns)", times[case] / times["AddAll"], "x AddAll", 1.5)
    for size in (128, 1 << 10, 1 << 20):
        row(f"elements of {size} bytes", size / times[f"OfSize/{size}"], "GB/s")
    row("a set of one element, from Create to digest", times["OneElement"], "ns")

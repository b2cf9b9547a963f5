"""The library's multisets and hash-to-curve."""

from bench.invert.sections import PROGRAM as INVERT
from bench.report import Run, row, row_in_y, table
from bench.timing import microbenchmarks

PROGRAM = "bench/hash/hash"
CURVES = ("gls254", "sect163k1", "sect233k1", "sect283k1", "sect409k1", "sect571k1")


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


def suites(run: Run) -> None:
    cases = f"^(Multiset|HashToCurve).*/({'|'.join(CURVES)})$"
    times = run.measure(microbenchmarks(PROGRAM, cases), microbenchmarks(INVERT, "^OpenSsl/127$"))
    peer = times.pop("OpenSsl/127")
    table(times, CURVES)
    row_in_y("gls254 to encoded points, in batches", times["HashToCurveBatch/gls254"], times, 3)
    work = f"  one at a time, against BN_GF2m_mod_inv ({peer:.0f} ns)"
    row(work, times["HashToCurve/gls254"] / peer, "x its time", 0.4)
    for curve, target in [("sect233k1", 2.5), ("sect283k1", 3.5), ("sect571k1", 9)]:
        row_in_y(f"multiset add on {curve}", times[f"Multiset/{curve}"], times, target)

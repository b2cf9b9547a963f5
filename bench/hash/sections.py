"""The library's multisets and hash-to-curve."""

import random
import shutil

from bench.invert.sections import PROGRAM as INVERT
from bench.report import Run, row, row_in_y, table
from bench.timing import command, microbenchmarks

PROGRAM = "bench/hash/hash"
FILE_BYTES = 256 << 20
CURVES = ("gls254", "sect163k1", "sect233k1", "sect283k1", "sect409k1", "sect571k1")


def multiset(run: Run) -> None:
    cases = "^(AddAll|AddLoop|MixedLengths|AllEqual|OneElement|Multiplier|Stage/.*)$"
    times = run.measure(microbenchmarks(PROGRAM, cases))
    row_in_y("AddAll, 2^20 elements of 32 bytes, each", times["AddAll"], times, 0.8)
    for stage in ("Expand", "Map", "Add"):
        row(f"  stage {stage}, in the cache", times[f"Stage/{stage}"], "ns")
    if "Multiplier" in times:
        # 23 products of three multiplications each, and without GFNI 6 squares of two.
        limit = times["Multiplier"] * (69 if run.backend == "avx512" else 81)
        row("  the multiplier's limit", limit, "ns")
    for case, work in [
        ("AddLoop", "a plain Add loop"),
        ("MixedLengths", "lengths of 1 to 64 bytes"),
        ("AllEqual", "all elements equal"),
    ]:
        row(f"{work} ({times[case]:.1f} ns)", times[case] / times["AddAll"], "x AddAll", 1.5)
    row("a set of one element, from Create to digest", times["OneElement"], "ns")


def long_elements(run: Run) -> None:
    probes = [microbenchmarks(PROGRAM, "^OfSize/")]
    if shutil.which("b3sum"):
        path = run.scratch / "bytes"
        path.write_bytes(random.Random(1).randbytes(1 << 20) * (FILE_BYTES >> 20))
        probes.append(command("b3sum", ["b3sum", "--num-threads=1", path], repeats=2))
    else:
        print("  b3sum is left out: it is not on the path.")
    times = run.measure_alone(*probes)
    for size in (128, 1 << 10, 1 << 20):
        rate = size / times[f"OfSize/{size}"]
        row(f"elements of {size} bytes", rate, "GB/s")
        if "b3sum" in times and size >= 1 << 10:
            peer = FILE_BYTES / times["b3sum"]
            row(f"  against b3sum ({peer:.2f} GB/s)", rate / peer, "x its rate", at_least=0.8)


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

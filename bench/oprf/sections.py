"""Keyed hashing and set intersection, against the yardstick and other libraries."""

import json
import os
import subprocess
import sys
from pathlib import Path

from bench.curve.sections import PROGRAM as CURVE
from bench.report import CURVESUM, Run, row, row_in_y
from bench.service.sections import running_server
from bench.timing import Times, microbenchmarks, output_of

PROGRAM = "bench/oprf/oprf"


def keyed(run: Run) -> None:
    key = run.scratch / "key"
    output_of([CURVESUM, "keygen", f"--output={key}"])
    with running_server(f"--oprf-key=k={key}", f"--max-evaluations-per-minute={10**12}") as server:
        times = run.measure(
            microbenchmarks(CURVE, "^(Multiply|kP.ladder|BatchBy.*)/(gls254|sect283k1)$"),
            microbenchmarks(PROGRAM, "."),
        )
        served = run.measure_alone(
            microbenchmarks(PROGRAM, "^BlindEvaluate$", sustained=True),
            server.cpu_per_item("evaluate"),
        )
    row_in_y("decode, multiply by one key, encode", times["BatchByKey/gls254"], times, 75)
    row(
        "  against libsodium's ristretto255",
        times["Ristretto255"] / times["BatchByKey/gls254"],
        "x faster",
    )
    row_in_y("the same with a scalar for each point", times["BatchByEach/gls254"], times, 95)
    row("one Multiply", times["Multiply/gls254"], "ns")
    row("  against the ladder", times["kP.ladder/gls254"] / times["Multiply/gls254"], "x faster")
    gain = times["Multiply/sect283k1"] / times["BatchByKey/sect283k1"]
    row(
        "batches on sect283k1, against Multiply",
        gain,
        "x faster",
        at_least=3 if run.backend == "avx512" else None,
    )
    for step in "Blind", "BlindEvaluate", "Finalize":
        row(f"{step}, each of 1,000", times[step], "ns")
    evaluation = times["BlindEvaluate"]
    row("making a proof of 1,000", times["MakeProof"] / evaluation, "x evaluation", 0.4)
    row("checking it", times["CheckProof"] / evaluation, "x evaluation", 0.7)
    row(
        "BlindEvaluate of 1,000, server CPU",
        served["evaluate"] / served["BlindEvaluate"],
        "x library",
        1.2,
    )


def run_step(output: Path, *arguments: str | Path) -> tuple[float, float]:
    """Its CPU time in nanoseconds, and its peak memory in megabytes."""
    with output.open("wb") as file:
        process = subprocess.Popen([CURVESUM, "intersect", *arguments, "--threads=1"], stdout=file)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        raise SystemExit(f"intersect {arguments[0]} failed")
    return (usage.ru_utime + usage.ru_stime) * 1e9, usage.ru_maxrss * 1024 / 1e6


def intersection_of(count: int, folder: Path) -> Times:
    ours, theirs, state, request, reply, common = (
        folder / name for name in ("ours", "theirs", "state", "request", "reply", "common")
    )
    for path, step in (ours, 1), (theirs, 2):
        with path.open("w") as file:
            file.writelines(f"user{step * i}@example.com\n" for i in range(count))
    state.unlink(missing_ok=True)
    steps = [
        run_step(request, "ask", "--state", state, ours),
        run_step(reply, "answer", "--request", request, theirs),
        run_step(common, "finish", "--state", state, "--reply", reply),
    ]
    if (found := int(output_of(["grep", "-c", "", common]))) != count // 2:
        raise SystemExit(f"intersect found {found} values")
    return {"pair": sum(cpu for cpu, _ in steps) / count, "memory": max(mb for _, mb in steps)}


def openmined() -> Times:
    environment = os.environ | {"PYTHONPATH": Path("../pypi_openmined/folder.txt").read_text()}
    command = [sys.executable, "bench/oprf/run_openmined.py"]
    times: Times = json.loads(subprocess.check_output(command, env=environment))
    return times


def intersect(run: Run) -> None:
    times = run.measure(lambda: intersection_of(10**6, run.scratch), openmined)
    row_in_y("a million values on each side, CPU for a pair", times["pair"], times, 400)
    row("  against OpenMined, on 5,000", times["openmined"] / times["pair"], "x faster")
    row("  peak memory", times["memory"], "MB", 256)
    large = intersection_of(10**7, run.scratch)
    row("ten million, for a pair", large["pair"] / times["pair"], "x")
    row("  peak memory", large["memory"] / times["memory"], "x")

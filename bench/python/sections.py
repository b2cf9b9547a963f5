"""The Python package, against the library, hashlib, DuckDB and an idle Spark job."""

import json
import os
import subprocess
import sys
from pathlib import Path

from bench.hash.sections import PROGRAM
from bench.report import Run, row
from bench.timing import Probe, microbenchmarks


def measure(job: str, rounds: int, scratch: Path, package: Path = Path("python")) -> Probe:
    """Runs a job of measure.py, in a Python that has the package and its peers."""
    environment = os.environ | {
        "JAVA_HOME": Path("../spark_java/prefix.txt").read_text() + "/lib/jvm",
        "LD_PRELOAD": f"{sys.prefix}/lib/libstdc++.so.6",  # The system's may be too old.
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONPATH": f"{package.absolute()}:{Path('../pypi/folder.txt').read_text()}",
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    script = Path("bench/python/measure.py").absolute()
    command = [sys.executable, "-BP", str(script), job, str(rounds)]
    return lambda: json.loads(subprocess.check_output(command, env=environment, cwd=scratch))


def python(run: Run) -> None:
    times = run.measure_alone(
        microbenchmarks(PROGRAM, "^AddAll$"), measure("elements", 3, run.scratch)
    )
    work = f"update with an Arrow array ({times['arrow']:.1f} ns)"
    row(work, times["arrow"] / times["AddAll"], "x library", 1.2)
    work = f"update with a list ({times['list']:.1f} ns), against hashlib.sha256"
    row(work, times["hashlib"] / times["list"], "x faster", at_least=3)
    times = measure("table", run.rounds, run.scratch)()
    for threads in (1, 2):
        ours, theirs = times[f"ours {threads}"], times[f"duckdb {threads}"]
        work = f"digest_table, threads={threads} ({ours / 1e6:.0f} ms), against DuckDB"
        row(work, theirs / ours, "x faster", at_least=2)


def spark(run: Run) -> None:
    times = measure("spark", run.rounds, run.scratch)()
    work = f"10 million rows ({times['ours'] / 1e6:.0f} ms), against an idle job"
    row(work, times["ours"] / times["idle"], "x its time", 1.5)

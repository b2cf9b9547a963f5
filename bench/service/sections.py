"""The server on loopback, against the library and against its own health check."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.hash.sections import PROGRAM as LIBRARY
from bench.report import Run, row
from bench.timing import Probe, Times, microbenchmarks, output_of

SERVER = "service/curvesum-server"
LOAD = "bench/service/load"

Tallies = dict[str, dict[str, float]]


class Server:
    def __init__(self, pid: int, port: str) -> None:
        self.pid, self.port = pid, port

    def cpu_nanoseconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) * 1e9 / os.sysconf("SC_CLK_TCK")

    def megabytes(self, key: str) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(rf"{key}:\s*(\d+) kB", status)[0]) * 1024 / 1e6

    def load(self, seconds: int, *callers: str) -> Tallies:
        """Runs the callers in one process, and fails if any of their calls does."""
        tallies: Tallies = json.loads(output_of([LOAD, self.port, str(seconds), *callers]))
        if any(tally["wrong"] or tally["failed"] for tally in tallies.values()):
            raise SystemExit(f"calls failed or were answered wrongly: {tallies}")
        return tallies

    def cpu_per_item(self, kind: str) -> Probe:
        def probe() -> Times:
            before = self.cpu_nanoseconds()
            items = self.load(1, f"{kind}=8")[kind]["items"]
            return {kind: (self.cpu_nanoseconds() - before) / items}

        return probe

    def time_per_call(self, kind: str) -> Probe:
        return lambda: {kind: 1e9 / self.load(1, f"{kind}=16")[kind]["items"]}


@contextmanager
def running_server(*flags: str) -> Iterator[Server]:
    command = [SERVER, "--listen=127.0.0.1:0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        try:
            yield Server(process.pid, re.findall(r":(\d+) ", process.stderr.readline())[0])
        finally:
            process.terminate()
            process.communicate()
    if process.returncode != 0:
        raise SystemExit(f"the server ended with status {process.returncode}")


def latency_rows(work: str, tally: dict[str, float]) -> None:
    row(f"{work}: p50", tally["p50"] * 1e3, "ms")
    row("  p99", tally["p99"] * 1e3, "ms")


def service(run: Run) -> None:
    with running_server() as server:
        times = run.measure_alone(
            microbenchmarks(LIBRARY, "^(AddAll|HashToCurveBatch/gls254)$", sustained=True),
            *(server.cpu_per_item(kind) for kind in ("stream", "packed", "points")),
            *(server.time_per_call(kind) for kind in ("health", "small")),
        )
        for work, kind, peer, target in [
            ("StreamHashMultiset, CPU per element", "stream", "AddAll", 1.35),
            ("HashToCurve, 20,000 packed, CPU each", "packed", "HashToCurveBatch/gls254", 1.4),
            ("HashToCurve of 1,000, CPU each", "points", "HashToCurveBatch/gls254", None),
        ]:
            row(f"{work} ({times[kind]:.1f} ns)", times[kind] / times[peer], "x library", target)
        work = f"one-message calls, 16 callers ({1e9 / times['small']:.0f} a second)"
        row(work, times["health"] / times["small"], "x health")
        latency_rows("one caller of small calls", server.load(2, "small=1")["small"])
        latency_rows(
            "beside one of 16 MiB requests", server.load(3, "small=1", "largest=1")["small"]
        )

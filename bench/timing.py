"""Takes the times that the ratios are made of, in nanoseconds."""

import json
import os
import re
import resource
import subprocess
import time
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Times = dict[str, float]
Probe = Callable[[], Times]


def best_of(rounds: int, probes: Iterable[Probe]) -> Times:
    """Runs the probes in turn, so that a noisy spell hits all of them, and keeps each minimum."""
    best: Times = {}
    for probe in list(probes) * rounds:
        for name, value in probe().items():
            best[name] = min(value, best.get(name, value))
    return best


def output_of(command: Sequence[str | Path]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def microbenchmarks(program: str, pattern: str, sustained: bool = False) -> Probe:
    """The time per item of each Google Benchmark case whose name matches.

    That is the best of some short runs, or the mean of a `sustained` second, which is fair beside
    something that can only be timed over so long.
    """
    length = ["min_time=1s"] if sustained else ["min_time=0.004s", "repetitions=8"]

    def probe() -> Times:
        flags = ["format=json", f"filter={pattern}", *length]
        report = json.loads(output_of([program, *(f"--benchmark_{flag}" for flag in flags)]))
        runs = [run for run in report["benchmarks"] if run["run_type"] == "iteration"]
        runs = [run for run in runs if "items_per_second" in run]  # The others were skipped.
        runs.sort(key=lambda run: run["items_per_second"])
        return {run["name"]: 1e9 / run["items_per_second"] for run in runs}

    return probe


def command(
    name: str, arguments: Sequence[str | Path], repeats: int = 1, statuses: Container[int] = (0,)
) -> Probe:
    """The wall-clock time of a command, in the C locale. It must exit with one of `statuses`."""

    def once() -> float:
        start = time.perf_counter_ns()
        quiet = subprocess.DEVNULL
        status = subprocess.call(arguments, stdout=quiet, stderr=quiet, env=environment)
        if status not in statuses:
            raise subprocess.CalledProcessError(status, arguments)
        return time.perf_counter_ns() - start

    environment: Mapping[str, str] = {**os.environ, "LC_ALL": "C"}
    return lambda: {name: min(once() for _ in range(repeats))}


def cpu_of(name: str, probe: Probe) -> Probe:
    """The CPU time of the processes that a probe runs, without that of any server."""

    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (usage.ru_utime + usage.ru_stime) * 1e9

    def measured() -> Times:
        start = so_far()
        return probe() | {name: so_far() - start}

    return measured


def in_pairs(name: str, probe: Probe) -> Probe:
    """The longest time of a probe, while a second copy of it runs."""

    def pair() -> Times:
        with ThreadPoolExecutor(2) as pool:
            runs = [pool.submit(probe) for _ in range(2)]
        return {name: max(max(run.result().values()) for run in runs)}

    return pair


def yardstick(source: Path, backend: str, scratch: Path) -> Probe:
    """Builds a bare kernel of the main job for the same instruction set. Its time is named Y."""
    program = scratch / "yardstick"
    flags = ["-O3", "-std=c++20", "-march=native", "-fno-strict-aliasing", "-w"]
    if backend != "avx512":
        flags.append("-mno-avx512f")
    subprocess.run(["g++", *flags, source, "-o", program], check=True)

    def probe() -> Times:
        return {"Y": float(re.findall(r"multiset_add ([\d.]+)", output_of([program]))[0])}

    return probe

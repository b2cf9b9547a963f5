"""Measures curvesum beside its peers in one run, and prints each ratio with its target.

CURVESUM_BACKEND picks the back end. Run nothing else meanwhile.
"""

import argparse
import json
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import timing
from bench.calls.sections import latency, small_calls
from bench.cli.buckets import buckets
from bench.cli.diff import diff, spark_diff, tolerance
from bench.cli.live import live
from bench.cli.many_tables import many_tables
from bench.cli.ranges import connections, second_pass
from bench.cli.repair import repair
from bench.cli.sections import lines, small_files, tables
from bench.cli.sources import databases, files, tree
from bench.cli.values import values
from bench.curve.sections import multiply, multiply_methods
from bench.hash.sections import long_elements, multiset, suites
from bench.invert.sections import euclid, inversion
from bench.oprf.pseudonyms import pseudonyms
from bench.oprf.sections import intersect, keyed
from bench.peers import peers
from bench.python.sections import python, spark
from bench.release import release
from bench.released import VERSION, NoReleaseError
from bench.report import CURVESUM, Run
from bench.service.overload import overload
from bench.service.sections import service

SECTIONS: dict[str, Callable[[Run], None]] = {
    "peers": peers,
    "release": release,
    "latency": latency,
    "small-calls": small_calls,
    "multiset": multiset,
    "long-elements": long_elements,
    "lines": lines,
    "tables": tables,
    "small-files": small_files,
    "diff": diff,
    "many-tables": many_tables,
    "files": files,
    "buckets": buckets,
    "values": values,
    "databases": databases,
    "second-pass": second_pass,
    "connections": connections,
    "live": live,
    "repair": repair,
    "tree": tree,
    "python": python,
    "spark": spark,
    "spark-diff": spark_diff,
    "tolerance": tolerance,
    "suites": suites,
    "inversion": inversion,
    "euclid": euclid,
    "service": service,
    "overload": overload,
    "keyed": keyed,
    "intersect": intersect,
    "pseudonyms": pseudonyms,
    "multiply": multiply,
    "multiply-methods": multiply_methods,
}


def users_path(name: str) -> Path:
    return Path(os.environ.get("BUILD_WORKING_DIRECTORY", "."), name)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each side; the best counts")
    parser.add_argument(
        "--yardstick", type=users_path, help="the C++ source of a bare kernel to compare with"
    )
    parser.add_argument("--chart", type=users_path, help="where `peers` writes its chart, as SVG")
    parser.add_argument(
        "--release", type=users_path, help=f"a checkout of version {VERSION} to compare with"
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"no section is named {unknown[0]!r}")
    if arguments.release and not (arguments.release / "bazelw").is_file():
        parser.error(f"{arguments.release} is not a checkout of curvesum")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def find_yardstick(source: Path | None, backend: str, scratch: Path) -> timing.Probe | None:
    if source is None:
        return None
    if not source.is_file():
        print(f"The yardstick is left out: {source} is not a file.")
    elif backend not in ("avx2", "avx512"):
        print(f"The yardstick is left out: it needs VPCLMULQDQ, which {backend} does not use.")
    else:
        return timing.yardstick(source, backend, scratch)
    return None


def main() -> None:
    arguments = parse_arguments()
    backend = json.loads(timing.output_of([CURVESUM, "info", "--json"]))["backend"]
    cpus = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{cpus[0] if cpus else 'Unknown CPU'}, back end {backend}, best of {arguments.rounds}")
    with tempfile.TemporaryDirectory() as folder:
        yardstick = find_yardstick(arguments.yardstick, backend, Path(folder))
        run = Run(
            backend, arguments.rounds, Path(folder), yardstick, arguments.chart, arguments.release
        )
        for name in arguments.sections or SECTIONS:
            print(f"{name}:", flush=True)
            try:
                SECTIONS[name](run)
            except NoReleaseError as error:
                print(f"  It is left out: {error}.")


if __name__ == "__main__":
    main()

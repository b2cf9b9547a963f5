"""What a section of the benchmark is given, and how it prints."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bench import released
from bench.timing import Probe, Times, best_of

CURVESUM = "cli/curvesum"


@dataclass(frozen=True)
class Run:
    backend: str
    rounds: int
    scratch: Path
    yardstick: Probe | None
    chart: Path | None
    release: Path | None

    @property
    def released(self) -> Path:
        """The folder of the release's programs, which are built on first use."""
        return released.build(self.release, self.scratch / "released")

    def measure(self, *probes: Probe) -> Times:
        """The best times of the probes, with the yardstick's as Y if there is one."""
        return best_of(self.rounds, [*probes, *filter(None, [self.yardstick])])

    def measure_alone(self, *probes: Probe) -> Times:
        """The same without the yardstick."""
        return best_of(self.rounds, probes)

    def beside_release(self, *makers: Callable[[Path], Probe]) -> tuple[Times, Times]:
        """The best times of the release and of this tree. A maker is given the programs' folder."""

        def marked(probe: Probe, mark: str) -> Probe:
            return lambda: {mark + name: time for name, time in probe().items()}

        sides = {"-": self.released, "+": Path()}
        times = self.measure_alone(
            *(marked(make(folder), mark) for make in makers for mark, folder in sides.items())
        )
        before, after = ({name[1:]: t for name, t in times.items() if name[0] == m} for m in sides)
        return before, after

    def with_more_rounds(self) -> "Run":
        """For short probes, which can then wait out a busy neighbour."""
        return replace(self, rounds=5 * self.rounds)

    def by_backend(self, avx512: float, avx2: float) -> float | None:
        """A target that depends on the back end. The slower ones have none."""
        return {"avx512": avx512, "avx2": avx2}.get(self.backend)


def row(
    work: str, value: float, unit: str, at_most: float | None = None, at_least: float | None = None
) -> None:
    verdict = ""
    if at_most is not None:
        verdict = f"target <= {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    if at_least is not None:
        verdict = f"target >= {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    print(f"  {work:<52}{value:>11.2f} {unit:<14}{verdict}".rstrip(), flush=True)


def row_in_y(work: str, nanoseconds: float, times: Times, at_most: float) -> None:
    """A time, and its ratio to the yardstick's if that was measured."""
    row(work, nanoseconds, "ns")
    if "Y" in times:
        row(f"  against Y = {times['Y']:.1f} ns", nanoseconds / times["Y"], "Y", at_most)


def table(times: Times, columns: Sequence[int | str], unit: str = "ns") -> None:
    """Prints the times that are named ROW/COLUMN."""
    scale = {"ns": 1, "us": 1e3}[unit]
    print(f"  {unit:<24}" + "".join(f"{column:>10}" for column in columns))
    for name in sorted({name.partition("/")[0] for name in times if "/" in name}):
        cells = [times.get(f"{name}/{column}") for column in columns]
        print(
            f"  {name:<24}" + "".join(f"{c / scale:>10.1f}" if c else f"{'-':>10}" for c in cells)
        )

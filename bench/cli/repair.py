"""`curvesum diff --sql`, against `diff --json`, which lists the same rows."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench.cli.diff import DIFF, peak_megabytes
from bench.cli.sources import COLUMNS, load_postgres, slower
from bench.python.sections import measure
from bench.report import Run, row
from bench.timing import Probe, Times, command
from tests.support import servers

ROWS = 10_000_000
FEW, USUAL, MANY = ROWS // 1000, ROWS // 100, ROWS // 10
COPY = """INSERT INTO {table} SELECT id, customer, CASE id % {step} WHEN 0 THEN 'changed'
    ELSE name END, price, paid, day, placed, weight FROM t"""


def _writing(name: str, arguments: list[str], script: Path) -> Probe:
    timed = command(name, arguments, statuses=(1,))

    def probe() -> Times:
        times = timed()
        script.unlink()
        return times

    return probe


def _measure(run: Run, engine: str, left: str, copy_with_step: Callable[[int], str]) -> None:
    script = run.scratch / "repair.sql"
    sides = {changed: [left, copy_with_step(ROWS // changed)] for changed in (FEW, USUAL, MANY)}
    writes = {changed: [*DIFF, f"--sql={script}", *pair] for changed, pair in sides.items()}
    os.sync()
    times = run.measure_alone(
        command("json", [*DIFF, "--json", *sides[USUAL]], statuses=(1,)),
        *(_writing(str(changed), arguments, script) for changed, arguments in writes.items()),
    )
    slower(f"{engine}, {USUAL:,} rows, --json", times, str(USUAL), "json", 1.5)
    for changed in writes:
        row(f"  {changed:,} changed rows", times[str(changed)] / 1e9, "s")
    for fewer, more in ((FEW, USUAL), (USUAL, MANY)):
        each = (times[str(more)] - times[str(fewer)]) / (more - fewer)
        row(f"  each further row from {fewer:,} to {more:,}", each / 1e3, "us")

    buffers = peak_megabytes([*DIFF, left, left])
    for changed, mebibytes in ((USUAL, 256), (MANY, 256), (MANY, 32)):
        peak = peak_megabytes([*writes[changed], f"--max-memory={mebibytes}M"])
        script.unlink()
        work = f"  peak memory, {changed:,} rows, --max-memory {mebibytes}M"
        row(work, peak, "MB", round(mebibytes * 2**20 / 1e6 + buffers))


def _sqlite_copy(original: Path, columns: str, step: int) -> str:
    copy = original.with_stem(f"every{step}")
    script = f"""PRAGMA journal_mode = OFF; ATTACH '{copy}' AS copy; PRAGMA copy.journal_mode = OFF;
        CREATE TABLE copy.t {columns}; {COPY.format(table="copy.t", step=step)}"""
    servers.Sqlite().run(script, original)
    return f"sqlite:{copy}#t"


def _postgres_copy(postgres: servers.Postgres, step: int) -> str:
    table = f"every{step}"
    postgres.run(f"""CREATE UNLOGGED TABLE {table} (LIKE t); {COPY.format(table=table, step=step)};
        ALTER TABLE {table} ADD PRIMARY KEY (id); VACUUM (FREEZE, ANALYZE) {table}""")
    return f"{postgres.url('postgres')}#{table}"


def repair(run: Run) -> None:
    """Ten million rows. The changed ones are evenly spread, so ranges save little."""
    measure("write_ten_changed", 1, run.scratch)()
    csv, original = run.scratch / "before.csv", run.scratch / "original.db"

    columns = COLUMNS.format(timestamp="datetime").replace("bigint", "integer")
    script = f"PRAGMA journal_mode = OFF; CREATE TABLE t {columns};\n.import --csv --skip 1 {csv} t"
    servers.Sqlite().run(script, original)
    _measure(run, "SQLite", f"sqlite:{original}#t", partial(_sqlite_copy, original, columns))
    for path in (original, *run.scratch.glob("every*.db")):
        path.unlink()

    with servers.postgres("shared_buffers = 4GB") as postgres:
        load_postgres(postgres, "t", csv)
        left = postgres.url("postgres") + "#t"
        _measure(run, "PostgreSQL", left, partial(_postgres_copy, postgres))

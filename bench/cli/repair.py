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
USUAL, MANY = ROWS // 100, ROWS // 10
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
    buffers = peak_megabytes([*DIFF, left, left])
    for changed, mebibytes in ((USUAL, 32), (MANY, 256)):
        sides = left, copy_with_step(ROWS // changed)
        writes = [*DIFF, f"--sql={script}", *sides]
        os.sync()
        times = run.measure_alone(
            command("json", [*DIFF, "--json", *sides], statuses=(1,)),
            _writing("sql", writes, script),
        )
        slower(f"{engine}, {changed:,} rows, --json", times, "sql", "json", 1.5)
        peak = peak_megabytes([*writes, f"--max-memory={mebibytes}M"])
        script.unlink()
        limit = round(mebibytes * 2**20 / 1e6 + buffers)
        row(f"  peak memory with --max-memory {mebibytes}M", peak, "MB", limit)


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

"""Jobs of many small tables, against the release."""

import subprocess
from pathlib import Path

from bench.cli.diff import peak_megabytes
from bench.report import CURVESUM, Run, row
from bench.timing import command
from tests.support import servers

SQLITE, DUCKDB = servers.Sqlite(), servers.DuckDb()


def tables(count: int, rows: int, name: str = "old") -> str:
    """The SQL that makes them. Each one's first row has this name."""
    statements = []
    for table in range(count):
        statements.append(
            f"CREATE TABLE t{table} (id int PRIMARY KEY, name varchar(20), total decimal(9, 2));"
        )
        values = (f"({i}, '{'old' if i else name}', {table}.5)" for i in range(rows))
        if rows:
            statements.append(f"INSERT INTO t{table} VALUES {', '.join(values)};")
    return "\n".join(["BEGIN;", *statements, "COMMIT;"])


def in_sqlite(path: Path, sql: str) -> str:
    SQLITE.run(sql, path)
    return f"sqlite:{path}"


def in_folder(folder: Path, count: int) -> Path:
    folder.mkdir()
    for table in range(count):
        rows = (f"{i},old,{table}.5\n" for i in range(5))
        (folder / f"t{table}.csv").write_text("id,name,total\n" + "".join(rows))
    return folder


def time_diff(
    run: Run, work: str, *sides: str, status: int = 0, at_least: float | None = None
) -> None:
    before, after = run.beside_release(
        lambda folder: command("diff", [folder / CURVESUM, "diff", *sides], statuses=(status,))
    )
    work = f"{work} ({after['diff'] / 1e6:.0f} ms)"
    row(work, before["diff"] / after["diff"], "x faster", at_least=at_least)


def small_diffs(run: Run) -> None:
    left, equal, changed = (
        in_sqlite(run.scratch / f"five_{i}.sqlite", tables(500, 5, name))
        for i, name in enumerate(("old", "old", "new"))
    )
    time_diff(run, "diff of 500 tables of five rows", left, equal, at_least=8)
    time_diff(run, "  each with a changed row", left, changed, status=1)
    folders = [in_folder(run.scratch / f"five_{i}", 500) for i in range(2)]
    # The release reads a folder as one table, so its time would be that of another job.
    by_file = run.measure_alone(command("diff", [CURVESUM, "diff", *folders]))["diff"]
    row("  as CSV files", by_file / 1e6, "ms")
    with servers.postgres() as postgres, servers.mysql() as mysql:
        for name, server in (("PostgreSQL", postgres), ("MySQL", mysql)):
            server.run("CREATE DATABASE five")
            server.run(tables(500, 5), "five")
            time_diff(run, f"  in {name}", server.url("five"), server.url("five"))


def empty_tables(run: Run) -> None:
    probes = []
    for count in (500, 2000):
        path = run.scratch / f"empty_{count}.duckdb"
        DUCKDB.run(tables(count, 0), path)
        probes.append(command(str(count), [CURVESUM, "digest", DUCKDB.url(path)]))
    each = {count: time / int(count) for count, time in run.measure_alone(*probes).items()}
    row("digest of 2,000 empty tables in DuckDB", each["2000"] / 1e6, "ms a table")
    row("  against a table among 500", each["2000"] / each["500"], "x its time", 1.3)


def small_sketches(run: Run) -> None:
    database = in_sqlite(run.scratch / "one.sqlite", tables(2000, 1))
    sketch = run.scratch / "one.sketch"
    making: list[str | Path] = [CURVESUM, "sketch", "--output", sketch, database]
    subprocess.run(making, check=True)
    row("sketch of 2,000 tables of one row", sketch.stat().st_size / 1e6, "MB", 2)
    row("  peak memory", peak_megabytes(making), "MB", 100)
    comparing: list[str | Path] = [CURVESUM, "diff", sketch, database]
    row("  diff with them", run.measure_alone(command("diff", comparing))["diff"] / 1e6, "ms")
    row("  its peak memory", peak_megabytes(comparing), "MB", 100)


def many_tables(run: Run) -> None:
    small_diffs(run)
    empty_tables(run)
    small_sketches(run)

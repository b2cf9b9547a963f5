"""Reading by ranges: the second pass of a diff, and several connections."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from bench.cli.diff import DIFF
from bench.cli.sources import COLUMNS, DIGEST, faster, load_mysql, load_postgres, slower
from bench.python.sections import measure
from bench.report import Run, row
from bench.timing import command
from tests.support import servers
from tests.support.proxy import Proxy, proxy_to
from tests.support.traffic import bytes_read_by

SIDES = ("before", "after")
Command = Sequence[str | Path]


def _commands(sides: Sequence[str], *flags: str) -> dict[str, Command]:
    digests = {name: [*DIGEST, *flags, side] for name, side in zip(SIDES, sides, strict=True)}
    return {**digests, "diff": [*DIFF, *sides]}


def _time(run: Run, engine: str, commands: dict[str, Command]) -> None:
    os.sync()
    probes = (
        command(name, each, statuses=(int(name == "diff"),)) for name, each in commands.items()
    )
    times = run.measure_alone(*probes)
    times["digests"] = sum(times[name] for name in SIDES)
    slower(f"{engine}, the two digests", times, "diff", "digests", 1.3)


def _count(commands: dict[str, Command], bytes_of: Callable[[Command], int]) -> None:
    diff, digests = bytes_of(commands["diff"]), sum(bytes_of(commands[name]) for name in SIDES)
    row(
        f"  bytes read ({diff / 1e6:.0f} MB against {digests / 1e6:.0f} MB)",
        diff / digests,
        "x",
        1.3,
    )


def _on_a_server(run: Run, engine: str, url: str, proxy: Proxy, database: str) -> None:
    def through_the_proxy(arguments: Command) -> int:
        command("", arguments, statuses=(0, 1))()
        return sum(proxy.take_counts()[0])

    _time(run, engine, _commands([f"{url}#t_{name}" for name in SIDES]))
    _count(_commands([f"{proxy.url(database)}#t_{name}" for name in SIDES]), through_the_proxy)


def _in_files(run: Run, engine: str, commands: dict[str, Command]) -> None:
    _time(run, engine, commands)
    _count(commands, bytes_read_by)


def second_pass(run: Run) -> None:
    """Ten million rows, of which ten were changed."""
    measure("write_ten_changed", 1, run.scratch)()
    files = {name: run.scratch / f"{name}.csv" for name in SIDES}
    parquet = [str(run.scratch / f"{name}.parquet") for name in SIDES]
    _in_files(run, "Parquet", _commands(parquet, "--format=parquet"))

    for csv in files.values():
        script = f"""PRAGMA journal_mode = OFF;
            CREATE TABLE t {COLUMNS.format(timestamp="datetime").replace("bigint", "integer")};
.import --csv --skip 1 {csv} t"""
        servers.Sqlite().run(script, csv.with_suffix(".db"))
    _in_files(run, "SQLite", _commands([f"sqlite:{run.scratch}/{name}.db#t" for name in SIDES]))

    with servers.postgres("shared_buffers = 3GB") as postgres, proxy_to(postgres) as proxy:
        for name, csv in files.items():
            load_postgres(postgres, f"t_{name}", csv)
        _on_a_server(run, "PostgreSQL", postgres.url("postgres"), proxy, "postgres")

    flags = f"--secure-file-priv={run.scratch}", "--innodb-buffer-pool-size=3G"
    with servers.mysql(*flags) as mysql, proxy_to(mysql) as proxy:
        for name, csv in files.items():
            load_mysql(mysql, f"t_{name}", csv)
        _on_a_server(run, "MySQL", mysql.url("shop"), proxy, "shop")


def connections(run: Run) -> None:
    """Through a proxy that gives each connection 10 MB a second, and each request a millisecond."""
    rows = "SELECT i, md5(i::text) AS a, i * 0.25 AS b FROM generate_series(1, {}) AS i;"
    scripts = {
        "one table": "CREATE TABLE t AS " + rows.format(1_000_000),
        "200 tables": "".join(f"CREATE TABLE t{i} AS {rows.format(4000)}" for i in range(200)),
    }
    with servers.postgres() as postgres, proxy_to(postgres, rate=10e6, delay=0.001) as proxy:
        for number, (work, script) in enumerate(scripts.items()):
            postgres.run(f"CREATE DATABASE d{number}")
            postgres.run(script + "VACUUM (FREEZE, ANALYZE)", f"d{number}")
            digest = [*DIGEST, proxy.url(f"d{number}")]
            times = run.measure_alone(
                *(command(str(count), [*digest, f"--connections={count}"]) for count in (1, 4))
            )
            faster(f"{work}, 4 connections", times, "4", "1", 3)

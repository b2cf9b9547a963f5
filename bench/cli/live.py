"""`curvesum diff --live`, against a plain diff of the same servers."""

import json
import random
import subprocess
from collections.abc import Iterator, Sequence
from typing import Any

from bench.cli.diff import DIFF, peak_megabytes
from bench.report import Run, row
from bench.timing import command
from tests.support import replicas
from tests.support.servers import Mysql, Postgres

ROWS = 1_000_000
RATE = 300

_TABLE = "CREATE TABLE t (id int PRIMARY KEY, balance bigint, note varchar(40));"


def _postgres_script() -> str:
    return f"""{_TABLE}
        INSERT INTO t SELECT i, 0, md5(i::text) FROM generate_series(1, {ROWS}) AS i;
        VACUUM (FREEZE, ANALYZE) t"""


def _mysql_script() -> str:
    return f"""{_TABLE} SET cte_max_recursion_depth = {ROWS};
        INSERT INTO t
            WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ROWS})
            SELECT i, 0, left(sha2(i, 256), 32) FROM n;
        ANALYZE TABLE t"""


def _transactions() -> Iterator[str]:
    """As in pgbench, each changes one of ten hot rows and any other."""
    pick = random.Random(1)
    add = "UPDATE t SET balance = balance + 1 WHERE id = {};"
    while True:
        hot, other = pick.randint(1, 10), pick.randint(11, ROWS)
        yield f"BEGIN; {add.format(hot)} {add.format(other)} COMMIT"


def _under_load(run: Run, copy: str, pair: replicas.Replication[Any], database: str) -> None:
    sides = pair.urls(database)
    with replicas.writing(pair.source, database, _transactions(), RATE):
        times = run.measure_alone(
            command("plain", [*DIFF, *sides], statuses=(0, 1)),
            command("live", [*DIFF, "--live", *sides]),
        )
    plain, live = times["plain"] / 1e9, times["live"] / 1e9
    row(f"{copy} under load (a plain diff: {plain:.2f} s)", live, "s", round(1.3 * plain + 1, 2))


def _rows_read(server: Postgres | Mysql, database: str) -> tuple[int, int]:
    """How many rows of the table the server has read so far by scans, and by key."""
    if isinstance(server, Postgres):
        # A connection has reported its counts once it is gone.
        server.wait_for("""SELECT 1 WHERE NOT EXISTS
            (SELECT FROM pg_stat_activity WHERE usename = 'reader')""")
        sql = "SELECT seq_tup_read || ' ' || idx_tup_fetch FROM pg_stat_user_tables"
    else:
        # A scan may also run along the primary key.
        sql = f"""SELECT variable_value + 0 INTO @next FROM performance_schema.global_status
                WHERE variable_name = 'Handler_read_next';
            SELECT sum(count_fetch * (index_name IS NULL)) + @next,
                    sum(count_fetch * (index_name IS NOT NULL)) - @next
                FROM performance_schema.table_io_waits_summary_by_index_usage
                WHERE object_schema = '{database}'"""
    scanned, looked_up = map(int, server.run(sql, database).split())
    return scanned, looked_up


def _many_candidates(pair: replicas.Subscriber | replicas.MysqlReplica, database: str) -> None:
    """A tenth of the copy's rows are damaged, so that each is read again in every step."""
    pair.catch_up()
    pair.copy.run("UPDATE t SET note = 'damaged' WHERE id % 10 = 0", database)
    candidates = ROWS // 10
    plain = [*DIFF, "--json", *pair.urls(database)]

    def reads_of(arguments: Sequence[str]) -> list[int]:
        def so_far() -> Iterator[int]:
            counts = (_rows_read(server, database) for server in (pair.source, pair.copy))
            return map(sum, zip(*counts, strict=True))

        before = list(so_far())
        out = subprocess.run(arguments, capture_output=True, check=False).stdout
        summary = json.loads(out.splitlines()[-1])
        if summary["only_left"] != candidates or summary.get("undecided"):
            raise RuntimeError(f"not the damaged rows: {summary}")
        return [after - earlier for after, earlier in zip(so_far(), before, strict=True)]

    usual, live = reads_of(plain), reads_of([*plain, "--live"])
    scanned, looked_up = (ours - theirs for ours, theirs in zip(live, usual, strict=True))
    work = f"  {candidates:,} candidates (a plain diff: {sum(usual) / 2 / ROWS:.1f} scans a side)"
    row(work, round(scanned / 2 / ROWS, 2), "more scans", 0)
    row("    more rows read by key, on each side", looked_up / 2 / candidates, "a candidate")
    row("    peak memory", peak_megabytes([*plain, "--live", "--limit=1"]), "MB", 256)


def live(run: Run) -> None:
    memory = "shared_buffers = 512MB"
    with replicas.standby(memory) as standby, standby.database(_postgres_script()) as name:
        _under_load(run, "a standby", standby, name)
    with replicas.subscriber(memory) as subscriber, subscriber.database(_postgres_script()) as name:
        _under_load(run, "a subscriber", subscriber, name)
        _many_candidates(subscriber, name)
    flags = "--innodb-buffer-pool-size=512M", "--performance-schema=ON"
    with replicas.replica(*flags) as replica, replica.database(_mysql_script()) as name:
        _under_load(run, "a MySQL replica", replica, name)
        _many_candidates(replica, name)

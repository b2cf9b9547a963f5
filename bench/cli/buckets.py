"""The command on a bucket on the loopback interface, against the same files on the disk."""

import os
import threading
from unittest import mock

from bench.cli.diff import peak_megabytes
from bench.cli.sources import DIGEST, faster, slower, write_sources
from bench.report import CURVESUM, Run, row
from bench.timing import command, cpu_of
from tests.support import servers
from tests.support.buckets import Faults, Store, in_front_of, minio


def _large(run: Run, store: Store, kind: str, at_most: float | None) -> None:
    file = run.scratch / f"left.{kind}"
    for i in range(10 if at_most else 1):
        store.upload(file, f"lake/{kind}/part-{i}.{kind}")
    digest = [*DIGEST, f"--format={kind}"]
    sources = {"disk": str(file), "bucket": f"s3://lake/{kind}/part-0.{kind}"}
    times = run.measure_alone(
        *(cpu_of(name, command("wall", [*digest, source])) for name, source in sources.items())
    )
    slower(f"{kind}, our CPU against the disk", times, "bucket", "disk", at_most)
    row("  peak memory", peak_megabytes([*digest, sources["bucket"]]), "MB", 256)
    if at_most:
        row("  at ten times the rows", peak_megabytes([*digest, f"s3://lake/{kind}"]), "MB", 256)
        both = [CURVESUM, "diff", "--threads=2", *sources.values()]
        row("  in a diff with the disk", peak_megabytes(both), "MB")


def _small_parts(run: Run, store: Store) -> None:
    folder = run.scratch / "small_parts"
    servers.DuckDb().run(f"""COPY (SELECT range % 1000 AS k, range AS id, md5(range::text) AS v
        FROM range(1000000) ORDER BY k) TO '{folder}' (FORMAT parquet, PARTITION_BY k)""")
    for part in folder.iterdir():
        store.upload(min(part.iterdir()), f"lake/small/{part.name}/data_0.parquet")
    at_once, in_turn = Faults(delay=0.02), Faults(delay=0.02, gate=threading.Lock())
    with in_front_of(store, at_once), in_front_of(store, in_turn):
        digest = [*DIGEST, "--format=parquet", "s3://lake/small"]
        times = run.measure_alone(
            *(
                command(name, ["env", f"AWS_ENDPOINT_URL=http://127.0.0.1:{faults.port}", *digest])
                for name, faults in (("at once", at_once), ("in turn", in_turn))
            )
        )
    faster("1,000 parts at 20 ms, one at a time", times, "at once", "in turn", 8)
    row("  requests", len(at_once.seen) / run.rounds, "")


def buckets(run: Run) -> None:
    write_sources(run)
    with minio() as store, mock.patch.dict(os.environ, store.variables()):
        _large(run, store, "parquet", 1.4)
        _large(run, store, "csv", None)
        _small_parts(run, store)

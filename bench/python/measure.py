"""Usage: measure.py JOB ROUNDS. Prints the best time of each side of the job, as JSON."""

import hashlib
import json
import random
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import duckdb
import pyarrow as pa
from pyspark.sql import SparkSession

import curvesum
import curvesum.spark

TABLE = """
CREATE TABLE orders AS SELECT
    i AS id,
    (hash(i, 1) % 1000000)::INTEGER AS customer,
    left(md5(i::VARCHAR), 6 + (i % 7)::INTEGER) AS name,
    (hash(i, 2) % 100000 / 100)::DECIMAL(10, 2) AS price,
    CASE WHEN i % 9 > 0 THEN hash(i, 3) % 2 = 0 END AS paid,
    DATE '2026-01-01' + (hash(i, 4) % 365)::INTEGER AS day,
    TIMESTAMP '2026-01-01' + to_seconds(hash(i, 5) % 31536000) AS placed,
    hash(i, 6) % 1000000 / 1000 AS weight
FROM range(10000000) AS numbers(i)
"""
MD5_OF_ROWS = "SELECT bit_xor(md5_number(concat_ws('|', *columns(*)))) FROM orders"


def best_of(rounds: int, sides: Mapping[str, Callable[[], object]], items: int = 1) -> None:
    times: dict[str, list[float]] = {name: [] for name in sides}
    for name in list(sides) * rounds:
        start = time.perf_counter_ns()
        sides[name]()
        times[name].append((time.perf_counter_ns() - start) / items)
    print(json.dumps({name: min(each) for name, each in times.items()}))


def elements(rounds: int) -> None:
    pick = random.Random(1)
    keys = [pick.randbytes(32) for _ in range(1 << 20)]
    array = pa.array(keys)

    def hash_each(sha256: Callable[[bytes], "hashlib._Hash"] = hashlib.sha256) -> None:
        for key in keys:
            sha256(key).digest()

    sides: dict[str, Callable[[], object]] = {
        "arrow": lambda: curvesum.Multiset(array).digest(),
        "list": lambda: curvesum.Multiset(keys).digest(),
        "hashlib": hash_each,
    }
    best_of(rounds, sides, len(keys))


def table(rounds: int) -> None:
    """DuckDB reads its own table, and curvesum the Arrow copy of that."""
    database = duckdb.connect(config={"threads": 2}).execute(TABLE)
    database.execute("SET enable_progress_bar = false")
    orders = pa.table(database.sql("FROM orders"))

    def in_duckdb(threads: int) -> object:
        return database.execute(f"SET threads = {threads}").execute(MD5_OF_ROWS).fetchall()

    sides: dict[str, Callable[[], object]] = {}
    for threads in (1, 2):
        sides[f"ours {threads}"] = partial(curvesum.digest_table, orders, threads=threads)
        sides[f"duckdb {threads}"] = partial(in_duckdb, threads)
    best_of(rounds, sides)


def spark(rounds: int) -> None:
    def idle(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        yield pa.record_batch({"rows": [sum(batch.num_rows for batch in batches)]})

    database = duckdb.connect().execute("SET enable_progress_bar = false").execute(TABLE)
    database.execute("COPY orders TO 'orders.parquet'").close()
    settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
        orders = session.read.parquet("orders.parquet")
        sides: dict[str, Callable[[], object]] = {
            "idle": lambda: orders.mapInArrow(idle, "rows long").collect(),
            "ours": lambda: curvesum.spark.digest(orders),
        }
        best_of(rounds + 1, sides)  # The first round warms up the JVM.


if __name__ == "__main__":
    {"elements": elements, "table": table, "spark": spark}[sys.argv[1]](int(sys.argv[2]))

"""Paths and URLs from Python, and Parquet as pyarrow writes it."""

import datetime as dt
import sqlite3
from contextlib import closing
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from curvesum import Sketch, diff, diff_tables, digest_source, digest_table


def test_parquet_agrees_with_its_table(orders, orders_digest, tmp_path):
    pq.write_table(orders, tmp_path / "t.parquet", row_group_size=7)
    assert digest_source(tmp_path / "t.parquet") == orders_digest
    frame = pd.DataFrame({"a": [1, 2]}, index=[7, 3])
    frame.to_parquet(tmp_path / "t.parquet")
    assert digest_source(tmp_path / "t.parquet") == digest_table(frame)


def test_values_that_readers_wrap_or_round(tmp_path):
    far = pa.array([dt.datetime(9999, 12, 31, 0, 0, 0, 1), dt.datetime(1, 1, 1)])
    table = pa.table(
        {
            "far": far,
            "nested": pa.ListArray.from_arrays([0, 2, 2], far),
            "fine": pa.array([1, -1], pa.timestamp("ns", "Asia/Tokyo")),
            "wide": pa.array([Decimal("9" * 60 + ".5"), None], pa.decimal256(76, 1)),
            "span": pa.array([1, -1], pa.duration("ns")),
        }
    )
    for int96 in (False, True):
        pq.write_table(table, tmp_path / "t.parquet", use_deprecated_int96_timestamps=int96)
        assert digest_source(tmp_path / "t.parquet") == digest_table(table)


def test_a_page_with_a_wrong_checksum(tmp_path):
    path = tmp_path / "t.parquet"
    settings = {"compression": None, "write_statistics": False, "write_page_checksum": True}
    pq.write_table(pa.table({"a": ["some text"]}), path, **settings)
    path.write_bytes(path.read_bytes().replace(b"some text", b"same text"))
    with pytest.raises(ValueError, match=r"t\.parquet: cannot read row group 1: .*CRC"):
        digest_source(path)


def test_a_lake_names_the_file_of_each_row(tmp_path):
    table = pa.table({"k": [1, 2], "v": [0.5, 1.26]})
    pq.write_to_dataset(table, tmp_path, ["k"], basename_template="{i}.parquet")
    other = pa.table({"k": [1, 2], "v": [0.5, 1.3]})
    assert diff(tmp_path, other).left["_file"].to_pylist() == ["k=2/0.parquet"]
    assert diff(tmp_path, other, round={"v": 1}).same


def test_declared_json_is_json_outside_digest_table(tmp_path):
    left, right = (pa.table({"v": pa.array([text], pa.json_())}) for text in ("[1.0]", "[ 1 ]"))
    assert diff(left, right).same
    assert digest_table(left) != digest_table(right)
    assert digest_table(left, types={"v": "json"}) == Sketch(right).digest()


def test_databases(tmp_path):
    left, right = (f"sqlite:{tmp_path}/{name}" for name in "ab")
    for name, more in (("a", "CREATE TABLE u (x)"), ("b", "INSERT INTO t VALUES (2)")):
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.executescript(f"CREATE TABLE t (x INT); INSERT INTO t VALUES (1); {more}")
    results = diff_tables(left, right)
    assert results["t"].right["x"].to_pylist() == ["2"]
    assert (results["u"].same, results["u"].table_only) == (False, "left")
    one = pa.table({"x": [1]})
    assert diff(right, one, query="SELECT x FROM t WHERE x < 2").same
    assert digest_source(left + "#t") == Sketch(left + "#t").digest() == digest_table(one)
    for call in (lambda: diff(left, right), lambda: digest_source(left), lambda: Sketch(left)):
        with pytest.raises(ValueError, match="add #TABLE"):
            call()

"""diff, Sketch and per_column."""

import datetime as dt
import pickle
import signal
import subprocess

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from curvesum import Sketch, diff, digest_table

OLD = pa.table({"id": [1, 2, 3, 3], "price": [10.5, None, 3.0, 3.0]})
NEW = pa.table({"price": [3.0, 7.0, 10.5], "id": [3, 2, 1]})


def rows(table):
    return [tuple(row.values()) for row in table.drop_columns("_fingerprint").to_pylist()]


@pytest.mark.parametrize(
    "make",
    [
        lambda table: table,
        pl.from_arrow,
        lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
        lambda table: table.to_reader(max_chunksize=1),
        lambda table: duckdb.connect().from_arrow(table),
    ],
)
def test_every_kind_of_table(make):
    result = diff(make(OLD), make(NEW))
    assert (result.same, result.complete) == (False, True)
    assert (result.only_left, result.only_right, result.changed) == (2, 1, 1)
    assert result.left.column_names == ["id", "price", "_count", "_line", "_pair", "_fingerprint"]
    assert rows(result.left) == [("2", None, 1, 2, 1), ("3", "3", 1, 3, None)]
    assert rows(result.right) == [("2", "7", 1, 2, 1)]
    assert str(result) == "4 rows left, 3 right: 1 changed, 1 only left"
    assert diff(make(OLD), OLD).same


def test_a_long_stream_is_kept_for_the_second_pass():
    table = pa.table({"id": pa.arange(0, 600_000)})
    result = diff(table.to_reader(max_chunksize=5000), table.slice(0, 599_999), limit=1)
    assert rows(result.left) == [("599999", 1, 600_000, None)]


def test_types_carry_to_text_where_that_hides_nothing(tmp_path):
    path = tmp_path / "export"
    table = pa.table({"n": [7, 49151, 1200000, 5], "at": [dt.datetime(2026, 1, 1, 8)] * 4})
    path.write_text(
        "n,at\n" + "".join(f"{n},2026-01-01T09:00+01\n" for n in ("007", "+49151", "12E5", "5.0"))
    )
    assert diff(table, path).right["n"].to_pylist() == ["007", "+49151", "12E5"]
    assert diff(table, path, as_is=True).only_right == 4
    assert diff(Sketch(table), path).only_right == 3
    assert diff(table, path, right_options={"types": {"n": "number"}}).same
    assert diff(pa.table({"v": [True]}), pa.table({"v": [1]})).same
    assert not diff(pa.table({"v": [1]}), pa.table({"v": ["1.0"]})).same


def test_options(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"title\nkey,_count,x\n1,\xff,NA\n")
    table = pa.table({"id": [1], "_count": [b"b"], "x": pa.nulls(1), "extra": [0]})
    options = {"skip_rows": 1, "null": "NA", "rename": {"key": "id"}}
    result = diff(tmp_path / "a.csv", table, key="id", left_options=options, as_is=True)
    assert result.columns_only_right == ("extra",)
    assert result.left.select(["_count", "__count", "__pair"]).to_pylist() == [
        {"_count": b"\xff", "__count": 1, "__pair": 1}
    ]
    assert diff(OLD, NEW, columns=["id"], limit=0).only_left == 1
    assert diff(OLD[:0], NEW, allow_empty=True).only_right == 3
    for error, message, call in (
        (ValueError, "allow_empty", lambda: diff(OLD[:0], NEW)),
        (ValueError, "key names 'z'", lambda: diff(OLD, NEW, key="z")),
        (ValueError, "max_memory", lambda: diff(OLD, NEW, max_memory=1)),
        (TypeError, "no option 'colums'", lambda: diff(OLD, NEW, colums=["id"])),
        (TypeError, "Arrow stream interface", lambda: diff(OLD, 5)),
        (TypeError, "neither true nor false", lambda: bool(diff(OLD, NEW))),
        (FileNotFoundError, "none.csv", lambda: diff(OLD, tmp_path / "none.csv")),
    ):
        with pytest.raises(error, match=message):
            call()


def test_sketches(tmp_path):
    sketch = Sketch(OLD, capacity=10, domain="d")
    assert sketch.digest() == digest_table(OLD, domain="d")
    assert Sketch(OLD[:1], domain="d") + Sketch(OLD[1:], capacity=10, domain="d") == sketch
    assert pickle.loads(pickle.dumps(sketch)) == Sketch.from_bytes(bytes(sketch)) == sketch
    result = diff(sketch, NEW)
    assert result.left["id"].to_pylist() == [None, None]
    expected = diff(OLD, NEW, domain="d").left["_fingerprint"].to_pylist()
    assert sorted(result.left["_fingerprint"].to_pylist()) == sorted(expected)
    many = diff(sketch, pa.table({"id": pa.arange(0, 5000), "price": pa.arange(0, 5000)}))
    assert (many.same, many.complete, many.only_left, len(many.right)) == (False, False, None, 0)
    assert many.estimate == pytest.approx(5000, rel=0.3)

    (tmp_path / "old").write_bytes(bytes(sketch))
    assert Sketch(tmp_path / "old") == sketch
    command = ["python/curvesum/bin/curvesum", "diff", tmp_path / "old", "-"]
    subprocess.run(command, input=b"id,price\n1,10.50\n2,\n3,3.0\n3,3\n", check=True)
    with pytest.raises(ValueError, match="cut short"):
        Sketch.from_bytes(bytes(sketch)[:-1])
    with pytest.raises(ValueError, match="domains differ"):
        sketch + Sketch(OLD)


def test_per_column(orders):
    expected = {name.lower(): digest_table(orders, [name]) for name in orders.column_names}
    assert digest_table(orders, per_column=True) == expected


def test_ctrl_c_stops_a_diff_of_endless_files():
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            diff("/dev/zero", "/dev/zero", format="nul", threads=2)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_two_relations_of_one_connection():
    connection = duckdb.connect()
    left, right = (connection.sql(f"SELECT * FROM range({rows})") for rows in (300_000, 300_001))
    result = diff(left, right)
    assert (result.only_left, result.right["range"].to_pylist()) == (0, ["300000"])
    with pytest.raises(TypeError, match="without its offset"):
        diff(left, connection.sql("SELECT ['01:02:03+02'::TIMETZ] AS range"))

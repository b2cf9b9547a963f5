"""Paths and URLs from Python, and Parquet as pyarrow writes it."""

import datetime as dt
import os
import signal
import sqlite3
import subprocess
import threading
from contextlib import closing
from decimal import Decimal
from functools import partial
from pathlib import Path

import duckdb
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


@pytest.mark.parametrize(
    "indexes",
    [
        [pd.RangeIndex(start, start + 6, 2, name="id") for start in (1, 2)],
        [pd.RangeIndex(start, start - 3, -1, name="id") for start in (0, -5)],
        [pd.date_range(day, periods=3) for day in ("2026-01-01", "2026-02-01")],
        [pd.Index(list(labels)) for labels in ("abc", "abd")],
        [pd.MultiIndex.from_arrays([[5, 6, last], [0.5, 1.5, 2.5]]) for last in (7, 8)],
        [pd.CategoricalIndex([1, 2, last]) for last in (3, 4)],
    ],
)
def test_an_index_that_holds_data_counts(indexes, tmp_path):
    frames = [pd.DataFrame({"v": [1, 2, 3]}, index=index) for index in indexes]
    paths = [tmp_path / "a.parquet", tmp_path / "b.parquet"]
    for frame, path in zip(frames, paths, strict=True):
        frame.to_parquet(path, row_group_size=2)
        assert digest_source(path) == digest_table(frame)
        assert digest_source(path, exclude_columns=["v"]) == digest_table(
            frame, exclude_columns=["v"]
        )
    assert not diff(*paths).same
    assert not diff(*frames).same
    assert not diff(*(pa.Table.from_pandas(each, preserve_index=True) for each in frames)).same


def test_malformed_pandas_metadata_may_hide_an_index(tmp_path):
    table = pa.table({"v": [1, 2]})
    pq.write_table(table.replace_schema_metadata({"pandas": "{"}), tmp_path / "t.parquet")
    with pytest.raises(ValueError, match=r"metadata is malformed.* with columns$"):
        digest_source(tmp_path / "t.parquet")
    assert digest_source(tmp_path / "t.parquet", columns=["v"]) == digest_table(table)


def test_periods_do_not_pass_for_row_numbers(tmp_path):
    frame = pd.DataFrame({"v": [1, 2]}, index=pd.period_range("2026-01", periods=2, freq="M"))
    frame.to_parquet(tmp_path / "t.parquet")
    for side in (frame, pa.table(frame), tmp_path / "t.parquet"):
        with pytest.raises((TypeError, ValueError), match="__index_level_0__"):
            diff(side, side)


def test_an_unnamed_range_is_named_unless_it_counts_from_zero(tmp_path):
    for start, named in ((0, ()), (2020, ("__index_level_0__",))):
        frame = pd.DataFrame({"v": [1, 2]}, index=range(start, start + 2))
        frame.to_parquet(tmp_path / "t.parquet")
        for side in (frame, pa.table(frame), tmp_path / "t.parquet"):
            result = diff(side, tmp_path / "t.parquet")
            assert str(result).count("Not compared") == len(named)
            assert diff(side, side).not_compared == named


def test_indexes_that_add_nothing_or_do_not_fit(tmp_path):
    path = tmp_path / "t.parquet"
    frame = pd.DataFrame({"id": [0, 1], "name": ["a", "b"]})
    for each in (
        frame.set_index("name", drop=False),
        frame.rename_axis("id"),
        frame.iloc[[1, 0, 1]][:2],
    ):
        each.to_parquet(path)
        assert digest_source(path) == digest_table(frame)
    frame.set_axis(pd.Index([7, 3], "int32")).to_parquet(path)
    assert (
        diff(path, frame).not_compared
        == diff(pd.read_parquet(path), frame).not_compared
        == ("__index_level_0__",)
    )
    pq.write_table(pa.Table.from_pandas(frame.rename_axis("n"))[1:], path)
    with pytest.raises(ValueError, match="index 'n' only as a range"):
        digest_source(path)
    assert digest_source(path, exclude_columns=["n"]) == digest_table(frame[1:])


def test_what_an_earlier_release_stored_of_a_frame_still_checks(tmp_path):
    path = tmp_path / "t.parquet"
    frame = pd.DataFrame({"v": [0.5]})
    frame.to_parquet(path)
    command = ["python/curvesum/bin/curvesum", "digest", "--format=parquet", path]
    plain, new = (subprocess.check_output(command + more, text=True) for more in ([], ["--json"]))
    frame.rename_axis("id").to_parquet(path)
    check = [command[0], "check", "--format=parquet"]
    for manifest, status in ((new, 1), (new.replace('"coverage":2,', ""), 0), (plain, 0)):
        done = subprocess.run(check, input=manifest, text=True, capture_output=True, check=False)
        assert (done.returncode, "Not compared: index id" in done.stderr) == (status, status == 0)


def test_folders_of_separate_files(tmp_path):
    for name, value in {"a/allow": 1, "a/block": 2, "b/allow": 2, "b/block": 1}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.csv").write_text(f"ip\n{value}\n")
    sides = tmp_path / "a", tmp_path / "b"
    assert {name: each.same for name, each in diff_tables(*sides).items()} == {
        "allow": False,
        "block": False,
    }
    assert diff(*sides, one_table=True).same
    for call in (lambda: diff(*sides), lambda: Sketch(sides[0])):
        with pytest.raises(ValueError, match="one_table=True"):
            call()


def test_duckdb_values_that_its_export_would_change():
    values = {
        f"'{2**128 - 1}'::UHUGEINT": str(2**128 - 1),
        "'101'::BIT": "101",
        "INTERVAL '5124096 hours'": "5124096:00:00",
    }
    for value, spelling in values.items():
        assert digest_table(duckdb.sql(f'SELECT {value} AS "a""b"')) == digest_table(
            pa.table({'a"b': [spelling]})
        )
        with pytest.raises((TypeError, ValueError, duckdb.Error), match="to VARCHAR"):
            digest_table(duckdb.sql(f"SELECT [{value}] AS v"))


def test_json_null_is_not_null_within_a_list():
    nested = pa.ListArray.from_arrays([0, 1], pa.array(["null"], pa.json_()))
    with pytest.raises(ValueError, match="would match NULL"):
        digest_table(pa.table({"v": nested}))


@pytest.mark.parametrize("call", [digest_source, Sketch, partial(diff, right=pa.table({"a": [1]}))])
def test_ctrl_c_stops_a_query_that_gives_no_row(call, tmp_path):
    sqlite3.connect(tmp_path / "a").close()
    query = (
        "WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i FROM r) SELECT count(*) AS a FROM r"
    )
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        call(f"sqlite:{tmp_path}/a", query=query)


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


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"data_page_version": "2.0", "compression": "zstd", "write_page_checksum": True},
        {"use_dictionary": False, "max_rows_per_page": 4096, "row_group_size": 300_001},
        {"data_page_size": 999, "write_page_index": True},
    ],
    ids=str,
)
def test_only_the_pages_of_the_differing_rows_are_read_again(options, tmp_path):
    def bytes_read(work):
        def so_far():
            return int(Path("/proc/self/io").read_text().split()[1])

        start = so_far()
        return work(), so_far() - start

    changed = [0, 8191, 8192, 320_000, 999_999]
    for name, ids in (("a", [-1]), ("b", changed)):
        rows = duckdb.sql(f"""SELECT i AS id, CASE WHEN i % 3 > 0 THEN md5(i::text) END AS text,
            i IN {ids} AS changed, [i % 2] AS list FROM range(1000000) AS r(i)""")
        pq.write_table(pa.table(rows), tmp_path / f"{name}.parquet", **options)
    sides = tmp_path / "a.parquet", tmp_path / "b.parquet"
    _, once = bytes_read(lambda: [digest_source(side) for side in sides])
    result, in_all = bytes_read(lambda: diff(*sides, key=["id"]))
    assert (result.changed, result.complete) == (len(changed), True)
    assert sorted(map(int, pa.table(result.right)["id"].to_pylist())) == changed
    assert in_all < 1.4 * once


def test_ctrl_c_stops_a_wait_for_a_lock_or_for_the_rate(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "t.db")) as writer:
        writer.executescript("CREATE TABLE t AS SELECT zeroblob(9000000) AS a")
        for script in ("", "BEGIN EXCLUSIVE"):
            writer.executescript(script)
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            with pytest.raises(KeyboardInterrupt):
                digest_source(f"sqlite:{path}#t", max_rate="1K", lock_timeout=9000)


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


def test_every_reader_agrees_on_declared_json(tmp_path):
    left, right = (pa.table({"v": pa.array([text], pa.json_())}) for text in ("[1.0]", "[ 1 ]"))
    pq.write_table(left, tmp_path / "t.parquet")
    assert diff(left, right).same
    assert diff(right, tmp_path / "t.parquet", types={"v": "text"}).same
    digests = digest_table(left), digest_source(tmp_path / "t.parquet"), Sketch(right).digest()
    assert set(digests) == {digest_table(pa.table({"v": ["[1]"]}))}


def test_the_type_text_gives_the_digest_that_version_0_2_gave_declared_json():
    table = pa.table({"v": pa.array(['{"b": 1.0}', None], pa.json_())})
    assert (
        str(digest_table(table, types={"v": "text"}))
        == "gls254-blake3:c48d7792675d71f8516b2e9643ceff13be7af2eb57424a0c828a84f939d8456a"
    )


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

"""`live` and `sql`, on SQLite. The command's tests have the servers."""

import sqlite3
from contextlib import closing
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest

from curvesum import diff, diff_tables
from curvesum._wording import in_keywords

TABLE = "CREATE TABLE t (id integer PRIMARY KEY, price real, note text);"


def run(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
        return database.execute("SELECT * FROM t ORDER BY id").fetchall()


@pytest.fixture
def copy(tmp_path):
    path = tmp_path / "copy.db"
    run(path, TABLE + "INSERT INTO t VALUES (1, 1.25, 'a'), (2, 7, 'b'), (4, 0, 'phantom')")
    return path


@pytest.mark.parametrize("make", [pa.table, pd.DataFrame, lambda data: pa.table(data).to_reader()])
def test_a_script_has_the_exact_values_of_a_table_in_memory(make, copy, tmp_path):
    prices = [Decimal("1.26"), Decimal("2.123"), Decimal("3.456")]
    source = {"id": [1, 2, 3], "price": prices, "note": ["a", "b", ""]}
    script = tmp_path / "fix.sql"
    options = {"round": {"price": 1}, "empty_as_null": True}
    result = diff(make(source), f"sqlite:{copy}#t", sql=script, **options)
    assert "which inserts 1 row, updates 1 and deletes 1." in str(result)
    assert run(copy, script.read_text()) == [(1, 1.25, "a"), (2, 2.123, "b"), (3, 3.456, "")]
    assert diff(make(source), f"sqlite:{copy}#t", **options).same


def test_a_script_that_cannot_be_right_raises(copy, tmp_path):
    script = tmp_path / "fix.sql"
    source = pa.table({"id": [1], "price": ["007"], "note": ["a"]})
    with pytest.raises(ValueError, match="column 'price': REAL cannot hold '007'"):
        diff(source, f"sqlite:{copy}#t", sql=script)
    assert [each.name for each in tmp_path.iterdir()] == ["copy.db"]
    with pytest.raises(FileExistsError):
        diff(source, f"sqlite:{copy}#t", sql=copy)


def test_a_live_diff_gives_each_row_its_state(copy, tmp_path):
    source = tmp_path / "source.db"
    rows = run(source, TABLE + "INSERT INTO t VALUES (1, 1.25, 'a'), (2, 2, 'b')")
    script = tmp_path / "fix.sql"
    result = diff_tables(source, copy, live=True, settle=1, sql=script)["t"]
    assert (result.same, result.settled, result.undecided, result.waited_out) == (False, 0, 0, True)
    assert result.right["_state"].to_pylist() == ["different", "different"]
    assert "stayed so for 1 s (settle)" in str(result)
    assert run(copy, script.read_text()) == rows
    assert diff_tables(source, copy, live=True)["t"].same
    with pytest.raises(ValueError, match="live=True needs a database on each side"):
        diff(pa.table({"id": [1]}), f"sqlite:{copy}#t", live=True)


def test_a_flag_that_ends_a_sentence_becomes_its_keyword():
    assert (
        in_keywords("To tell those apart, pass --live.") == "To tell those apart, pass live=True."
    )
    assert in_keywords("Read --live.txt again.") == "Read --live.txt again."

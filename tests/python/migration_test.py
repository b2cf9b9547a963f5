"""Whole databases through `diff_tables`."""

import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pytest

from curvesum import Note, diff, diff_tables


@pytest.fixture(autouse=True)
def _databases(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, script in {
        "old.db": """CREATE TABLE OrderLine (LineId INTEGER PRIMARY KEY, Price TEXT NOT NULL);
                     INSERT INTO OrderLine VALUES (1, '1.0');
                     CREATE TABLE People AS SELECT 'x' AS Price;""",
        "new.db": """CREATE TABLE order_line (line_id INTEGER PRIMARY KEY, price TEXT);
                     INSERT INTO order_line VALUES (1, '1.0');
                     CREATE TABLE users AS SELECT 'x' AS price;""",
    }.items():
        with closing(sqlite3.connect(name)) as database:
            database.executescript(script)


def both(**options):
    return diff_tables("old.db", "new.db", rename_table={"People": "users"}, **options)


def test_names_and_notes():
    lines, people = both().values()
    assert (lines.same, people.same, people.table_right) == (True, True, "users")
    assert lines.columns_paired == (("LineId", "line_id"),)
    text = "'price' is NOT NULL on the left, but not on the right"
    assert pickle.loads(pickle.dumps(lines)).notes == (Note("not_null", "right", "price", text),)
    assert f"note: {text}" in str(lines)
    assert not both(schema=True)["OrderLine"].same
    assert list(both(quiet=True)) == ["OrderLine"]
    assert list(both(tables=["us*"])) == ["People"]


def test_a_table_in_memory_pairs_its_columns():
    table = pa.table({"line-id": [1], "PRICE": ["1.0"]})
    assert diff(table, "old.db#OrderLine", key="LineId").same
    assert diff("old.db#OrderLine", table).columns_paired == (("LineId", "line-id"),)


def test_a_table_that_cannot_be_read_has_an_error():
    lines, people = both(types={"price": "number"}).values()
    assert (lines.same, lines.error) == (True, None)
    assert (people.same, people.complete, people.only_left) == (False, False, None)
    assert "column 'price'" in people.error
    assert people.error in str(people)


def test_a_config_file_and_the_keywords_that_win_over_it():
    Path("c.toml").write_text(
        'schema = true\nrename-table = "People=users"\n'
        '[left]\nsource = "old.db"\n[right]\nsource = "new.db"'
    )
    assert [each.same for each in diff_tables(config="c.toml").values()] == [False, True]
    assert all(each.same for each in diff_tables(config=Path("c.toml"), schema=False).values())
    Path("c.toml").write_text("quiet = true")
    assert list(both(config="c.toml")) == ["OrderLine"]
    Path("c.toml").write_text("\nlimit = true")
    with pytest.raises(ValueError, match=r"^c\.toml: line 2: 'limit'"):
        both(config="c.toml")


def test_bad_settings_are_named_as_keywords():
    with pytest.raises(FileNotFoundError, match=r"^rename_table names 'x'"):
        diff_tables("old.db", "new.db", rename_table={"x": "users"})
    with pytest.raises(ValueError, match=r"^limit: expected"):
        both(limit=-1)
    with pytest.raises(TypeError, match="two sides"):
        diff_tables("old.db")


def test_a_tolerance_and_the_counts_by_column():
    left = pa.table({"id": [1, 2, 3], "v": [0.1, 100.0, 5.0], "w": ["a", "b", "c"]})
    right = pa.table({"id": [1, 2, 3], "v": [0.4, 101.0, 5.0], "w": ["a", "b", "C"]})
    result = diff(left, right, key="id", tolerance={"v": 0.3})
    assert (result.same, result.within_tolerance, result.changed) == (False, 1, 2)
    assert (result.changed_by_column, result.pairs_counted) == ({"v": 1, "w": 1}, 2)
    result = diff(left, right, key="id", tolerance={"v": "75%"}, exclude_columns=["w"])
    assert str(result) == "3 rows: same, with 2 within tolerance"
    with pytest.raises(ValueError, match=r"^tolerance needs a key"):
        diff(left, right, tolerance={"v": 1})


def test_a_hint_of_several_flags_is_one_set_of_keywords():
    Path("a.csv").write_text('id,v\n1,"1,5"\n2,NA\n3,\n')
    Path("b.csv").write_text("id,v\n1,1.5\n2,\n3,\n")
    options = {
        "types": {"v": "number"},
        "left_options": {"null": ["NA", ""], "decimal_comma": True},
    }
    keywords = ", ".join(f"{name}={value!r}" for name, value in options.items())
    assert str(diff("a.csv", "b.csv")).endswith(" Try " + keywords)
    assert diff("a.csv", "b.csv", **options).same

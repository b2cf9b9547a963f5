"""The same jobs through the command and through Python."""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from curvesum import Sketch, diff, diff_tables, digest_source, digest_table
from curvesum._options import OPTIONS

COMMAND = Path("python/curvesum/bin/curvesum").resolve()
TABLE = pa.table({"Id": [1, 2], "price": [1.256, 2.0], "note": ["NA", ""], "code": ["1.0", "02"]})
ROWS = {"id": ["1", "2"], "price": ["1.256", "2"], "note": ["NA", ""], "code": ["1.0", "02"]}
EPOCHS = ["1970-01-01 00:00:00.001256", "1970-01-01 00:00:00.002"]
AB = {"a": ["1"], "b": ["é"]}


@pytest.fixture(autouse=True)
def _sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pq.write_table(TABLE, "t.parquet")
    pq.write_table(TABLE[:0], "empty.parquet")
    pq.write_table(pa.table({"at": pa.array([0], pa.timestamp("ms"))}), "at.parquet")
    Path("folder").mkdir()
    for name, data in {
        "t.txt": "a,b\n1,é\n".encode(),
        "bars.csv": "a|b\n1|é\n".encode(),
        "title.csv": "x,y\na,b\n1,é\n".encode(),
        "blank.csv": "a,b\n\n1,é\n".encode(),
        "latin.csv": "a,b\n1,é\n".encode("latin1"),
        "marked.csv": "\ufeffa\n1\n".encode(),
        "spark.csv": b'a\n"\\""\n',
        "comma.csv": b"a;b\n1,50;x\n",
        "twice.csv": b"a,a\n1,2\n",
        "folder/x.csv": b"a\n1\n",
        "folder/y.csv": b"a\n2\n",
    }.items():
        Path(name).write_bytes(data)
    for name, log in (("a.db", 1), ("b.db", 2)):
        with closing(sqlite3.connect(name)) as database:
            database.executescript(
                f"CREATE TABLE t AS SELECT 1 a, 'é' b; CREATE TABLE log AS SELECT {log} n;"
                + ("CREATE TABLE tmp (x)" if log == 1 else "")
            )


def flags(options, prefix=""):
    for keyword, value in options.items():
        flag = f"--{prefix}{OPTIONS[keyword].flag.replace('_', '-')}"
        if isinstance(value, dict):
            yield from (f"{flag}={column}={setting}" for column, setting in value.items())
        elif isinstance(value, list):
            yield from (f"{flag}={item}" for item in value)
        else:
            yield flag if value is True else f"{flag}={value}"


def run(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, check=False)


def digest_of(columns):
    return digest_table(pa.table(columns), allow_empty=True)


def without(name):
    return {column: values for column, values in ROWS.items() if column != name}


# Each with the spellings that it must give.
READINGS = [
    ("t.parquet", {"columns": ["ID", "note"]}, {"id": ROWS["id"], "note": ROWS["note"]}),
    ("t.parquet", {"exclude_columns": ["note"]}, without("note")),
    ("t.parquet", {"rename": {"note": "a b"}}, without("note") | {"a b": ROWS["note"]}),
    ("t.parquet", {"types": {"code": "number"}}, ROWS | {"code": ["1", "2"]}),
    ("t.parquet", {"round": {"price": 2}}, ROWS | {"price": ["1.26", "2"]}),
    ("t.parquet", {"truncate": {"price": 2}}, ROWS | {"price": ["1.25", "2"]}),
    ("t.parquet", {"null": ["NA", "02"]}, ROWS | {"note": [None, ""], "code": ["1.0", None]}),
    ("t.parquet", {"empty_as_null": True}, ROWS | {"note": ["NA", None]}),
    ("t.parquet", {"types": {"price": "epoch-ms"}, "columns": ["price"]}, {"price": EPOCHS}),
    ("at.parquet", {"time_zone": "Asia/Kolkata"}, {"at": ["1969-12-31 18:30:00"]}),
    ("at.parquet", {"time_zone": {"at": "-01:00"}}, {"at": ["1970-01-01 01:00:00"]}),
    ("empty.parquet", {"allow_empty": True}, {"a": []}),
    ("t.txt", {"format": "csv"}, AB),
    ("t.txt", {"format": "csv", "delimiter": "|"}, {"a,b": ["1,é"]}),
    ("bars.csv", {"no_header": True, "delimiter": "|"}, {"1": ["a", "1"], "2": ["b", "é"]}),
    ("title.csv", {"skip_rows": 1}, AB),
    ("blank.csv", {"skip_blank": True}, AB),
    ("latin.csv", {"encoding": "latin1"}, AB),
    ("marked.csv", {"raw": True}, {"\ufeffa": ["1"]}),
    ("spark.csv", {"escape": "\\"}, {"a": ['"']}),
    ("comma.csv", {"decimal_comma": True, "types": {"a": "number"}}, {"a": ["1.5"], "b": ["x"]}),
    ("a.db", {"query": "SELECT b FROM t"}, {"b": ["é"]}),
    ("a.db#t", {"where": "a = 2", "lock_timeout": 1}, {"a": []}),
    ("a.db#t", {"expr": {"a": "a = 2"}, "max_rate": 1 << 20}, {"a": ["0"], "b": ["é"]}),
    ("a.db#t", {"connections": 2, "max_rate": "1M"}, AB),
    ("folder", {"one_table": True}, {"a": ["1", "2"]}),
]


@pytest.mark.parametrize(("source", "options", "spellings"), READINGS, ids=str)
def test_one_source(source, options, spellings):
    expected = digest_of(spellings)
    assert digest_source(source, **options) == expected
    sketch = Sketch(source, **options)
    assert sketch.digest() == expected
    assert run("sketch", "--output=-", *flags(options), source).stdout == bytes(sketch)
    if all(OPTIONS[keyword].for_tables for keyword in options):
        table = pq.read_table(source)
        assert digest_table(table, **options) == Sketch(table, **options).digest() == expected
        assert diff(sketch, table, **options).same


# Shared, left and right options, and for each table whether it is the same.
DIFFS = [
    ("a.db", "b.db", {}, {}, {}, {"log": False, "t": True, "tmp": False}),
    ("a.db", "b.db", {"exclude_tables": ["log"]}, {"exclude_tables": ["tmp"]}, {}, {"t": True}),
    ("a.db", "b.db", {"tables": ["log"]}, {"tables": ["t"]}, {}, {"log": False, "t": False}),
    ("a.db", "b.db", {"round": {"log.n": 0}, "tables": ["log"]}, {}, {}, {"log": False}),
    ("a.db#t", "bars.csv", {"delimiter": "|", "null": ["é"]}, {}, {}, {"": False}),
    ("a.db#t", "bars.csv", {"delimiter": "|", "null": ["é"]}, {"null": ["é"]}, {}, {"": True}),
    ("a.db#t", "t.txt", {"columns": ["a", "b"]}, {}, {"columns": ["a"]}, {"": False}),
    ("a.db#t", "t.txt", {"rename": {"a": "x", "b": "y"}}, {"rename": {"B": "z"}}, {}, {"": False}),
    ("t.parquet", "t.parquet", {"null": ["NA"]}, {}, {"null": ["none"]}, {"": False}),
    ("t.parquet", "t.parquet", {"exclude_columns": ["id"]}, {"exclude_columns": ["note"]}, {},
     {"": False}),
]  # fmt: skip


@pytest.mark.parametrize("job", DIFFS, ids=str)
def test_two_sides(job):
    left, right, shared, left_options, right_options, expected = job
    own = [*flags(left_options, "left-"), *flags(right_options, "right-")]
    lines = run("diff", "--json", *flags(shared), *own, left, right).stdout.splitlines()
    summaries = {
        each.get("table", ""): each for each in map(json.loads, lines) if each["kind"] == "summary"
    }
    assert {name: summary["same"] for name, summary in summaries.items()} == expected

    options = shared | {"left_options": left_options, "right_options": right_options}
    if "" not in expected:
        runs = [diff_tables(left, right, **options)]
    else:
        held = [pq.read_table(left)] if left.endswith(".parquet") else []
        runs = [{"": diff(side, right, **options)} for side in (left, *held)]
    for results in runs:
        assert results.keys() == summaries.keys()
        for name, result in results.items():
            for member in ("same", "only_left", "only_right", "changed"):
                assert getattr(result, member) == summaries[name][member]
            for member in ("columns_only_left", "columns_only_right"):
                assert list(getattr(result, member)) == summaries[name][member]


def test_every_option_is_tried():
    tried = [options for _, options, _ in READINGS] + [job[2] for job in DIFFS]
    assert {keyword for options in tried for keyword in options} == OPTIONS.keys()


def test_the_options_of_a_sketch_apply_to_a_file_and_not_to_a_table():
    sketch = Sketch("t.parquet", exclude_columns=["note"])
    assert diff(sketch, "t.parquet").same
    assert diff(sketch, TABLE).columns_only_right == ("note",)


def test_options_for_files_pass_a_table_by():
    assert diff(pa.table(AB), "t.txt", format="csv", delimiter=",").same
    assert diff(TABLE, "t.parquet", encoding="latin1").same
    assert digest_table(TABLE, delimiter=None) == digest_table(TABLE)
    assert Sketch(TABLE, delimiter=",") == Sketch(TABLE)
    with pytest.raises(TypeError, match="delimiter applies only to a path"):
        digest_table(TABLE, delimiter=",")


@pytest.mark.parametrize(
    ("source", "options", "in_command", "in_python"),
    [
        ("empty.parquet", {}, "pass --allow-empty if", "pass allow_empty=True if"),
        ("a.db#t", {"skip_rows": 1}, "--skip-rows does not apply", "skip_rows does not apply"),
        ("t.parquet", {"escape": "x"}, "to --format parquet", "to format='parquet'"),
        ("t.txt", {"columns": ["a"]}, "need --format csv or", "need format='csv' or"),
        ("bars.csv", {"types": {"z": "date"}}, "--type names 'z'", "types names 'z'"),
        ("bars.csv", {"columns": ["x --raw"]}, "names 'x --raw'", "names 'x --raw'"),
        ("bars.csv", {"columns": ["z"]}, "pass --skip-rows 1", "pass skip_rows=1"),
        ("bars.csv", {"round": {"a": 1001}}, "--round: expected", "round, for 'a': expected"),
        ("spark.csv", {"escape": "ab"}, "--escape: expected one", "escape: expected one"),
        ("no --raw file", {}, "no --raw file: cannot open", "^no --raw file: cannot open"),
        ("twice.csv", {}, "--no-header --skip-rows 1", "no_header=True, skip_rows=1"),
        ("t.txt", {"format": "xls"}, "--format: 'xls' is not", "format: 'xls' is not"),
    ],
)
def test_messages_name_the_callers_options(source, options, in_command, in_python):
    assert in_command in run("sketch", "--output=-", *flags(options), source).stderr.decode()
    with pytest.raises((ValueError, OSError), match=in_python) as raised:
        digest_source(source, **options)
    assert "--" not in str(raised.value).replace(" --raw", "")


@pytest.mark.parametrize(
    "options",
    [{"skip_rows": "1"}, {"skip_rows": True}, {"round": {"a": 1.5}}, {"null": 5}, {"raw": "no"}],
)
def test_a_value_of_the_wrong_type_names_its_option(options):
    with pytest.raises(TypeError, match=f"^{next(iter(options))}"):
        digest_source("bars.csv", **options)


def test_an_engines_own_words_stay_as_they_are():
    with pytest.raises(ValueError, match="no such table: x --old"):
        digest_source("a.db", query='SELECT * FROM "x --old"')


def test_advice_can_be_pasted():
    left = pa.table({"id": [1, 2], "it's": ["1.0", "2.0"], "n": ["NA", "NA"], "a": ["x", "y"]})
    right = pa.table({"id": [1, 2], "it's": ["1", "2"], "n": [None, None], "a": ["x", "y"]})
    advice = [line.partition(" Try ")[2] for line in str(diff(left, right)).splitlines()[1:]]
    assert advice == ["""types={"it's": 'number'}""", "left_options={'null': 'NA'}"]
    assert diff(left, right, types={"it's": "number"}, left_options={"null": "NA"}).same
    with pytest.raises(ValueError, match=r"other side, put it in left_options$"):
        diff(left, "t.parquet", exclude_columns=["a"])

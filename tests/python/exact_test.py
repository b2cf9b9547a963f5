"""Tables that their libraries would export with some of the data missing."""

import datetime as dt
import os
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from curvesum import Multiset, digest_table


def objects(values):
    return pd.DataFrame({"v": pd.Series(values, dtype=object)})


@pytest.mark.parametrize(
    "values",
    [
        [dt.date(2026, 1, 1), dt.datetime(2026, 1, 2, 9)],
        [dt.datetime(2026, 1, 2, 9), dt.date(2026, 1, 1)],
        [dt.date(2026, 1, 1), 5],
        [dt.datetime(2026, 1, 1), 5],
        [1.5, True],
        [1.5, np.True_],
        [2, False],
        ["a", 1],
    ],
    ids=str,
)
def test_objects_of_two_families_are_refused(values):
    frame = objects([None, *values])
    for table in (frame, frame.astype("category"), frame.set_index("v").assign(x=1)):
        with pytest.raises(TypeError, match=r"column 'v', at index 2: \w+ follows \w+"):
            digest_table(table)


@pytest.mark.parametrize(
    ("values", "spellings"),
    [
        ([1, 2.5, np.int8(3), np.float32(0.5)], ["1", "2.5", "3", "0.5"]),
        ([np.float32(0.1), 2.0], ["0.1", "2"]),
        ([np.float32(0.5), 2**24 + 1], ["0.5", "16777217"]),
        ([Decimal("1.50"), 2], ["1.5", "2"]),
        ([2**64, -1, float("nan"), pd.NA], ["18446744073709551616", "-1", None, None]),
        ([2**63, np.uint64(7)], ["9223372036854775808", "7"]),
        ([-(10**5000)], ["-1" + "0" * 5000]),
        (["a", b"b", float("nan")], ["a", "b", None]),
        ([True, np.False_], ["true", "false"]),
        ([pd.NaT, pd.NA], [None, None]),
        ([dt.time(9, 0, 0, 1)], ["09:00:00.000001"]),
        (
            [pd.Timestamp(np.datetime64("12000-01-01", "s")), dt.datetime(2026, 1, 1)],
            ["12000-01-01 00:00:00", "2026-01-01 00:00:00"],
        ),
        ([dt.timedelta(-1)], ["-24:00:00"]),
        (
            [
                pd.Timestamp("2026-01-01 00:00:00.000000001+01:00"),
                pd.Timestamp("2026-01-01 00:00:00.000000002+02:00"),
                dt.datetime(2026, 1, 1),
            ],
            [
                "2025-12-31 23:00:00.000000001",
                "2025-12-31 22:00:00.000000002",
                "2026-01-01 00:00:00",
            ],
        ),
    ],
    ids=lambda values: type(values[0]).__name__,
)
def test_objects_of_one_family_keep_every_digit(values, spellings):
    expected = digest_table(pa.table({"v": pa.array([None, *spellings], pa.string())}))
    assert digest_table(objects([None, *values])) == expected


@pytest.mark.parametrize(
    "values",
    [
        [0.5, 2**53 + 1],
        [pd.Timestamp("2026-01-01 00:00:00.000000001"), dt.datetime(9999, 1, 1)],
    ],
)
def test_objects_that_fit_no_type_are_refused(values):
    with pytest.raises(ValueError, match=r"column '?v"):
        digest_table(objects(values))


def test_polars_objects_are_refused_in_subclasses_too():
    class Frame(pl.DataFrame):
        pass

    class Series(pl.Series):
        pass

    for frame in (pl.DataFrame, Frame):
        with pytest.raises(TypeError, match="column 'v' holds Python objects"):
            digest_table(frame({"v": pl.Series([object()], dtype=pl.Object)}))
    with pytest.raises(TypeError, match="not of Python objects"):
        Multiset(Series([object()], dtype=pl.Object))


@pytest.mark.parametrize(
    "value",
    [
        dt.time(9, tzinfo=dt.UTC),
        pd.Timedelta(1, "ns"),
        dt.timedelta.max,
        [1.5, True],
        {"a": 1},
    ],
    ids=str,
)
def test_objects_that_pyarrow_would_change_are_refused(value):
    with pytest.raises(TypeError, match="column 'v' has"):
        digest_table(objects([value]))


DUCKDB_1 = """
import sys, duckdb, pyarrow, pytest
from curvesum import digest_table

assert duckdb.__version__.startswith("1.")
connection = duckdb.connect()
for rows in (50_000, 1_000_000):
    relation = connection.sql(f"SELECT * FROM range({rows})")
    relation.fetchone()
    assert digest_table(relation) == digest_table(pyarrow.table({"range": pyarrow.arange(0, rows)}))

def query_meanwhile(frame, event, argument):
    if frame.f_code.co_name == "stream_at":  # The stream is open, and not yet read.
        sys.setprofile(None)
        connection.sql("SELECT 1").fetchall()

relation = connection.sql("SELECT * FROM range(2_500_000)")
sys.setprofile(query_meanwhile)
with pytest.raises(ValueError, match="after 0 of 2500000 rows"):
    digest_table(relation, allow_empty=True)
"""


def test_duckdb_1_gives_no_digest_of_part_of_a_result():
    folder = Path("../pypi_duckdb1/folder.txt").read_text()
    path = {"PYTHONPATH": folder + os.pathsep + os.environ["PYTHONPATH"]}
    subprocess.run([sys.executable, "-c", DUCKDB_1], env=os.environ | path, check=True)

"""digest_table."""

import datetime as dt
import json
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from curvesum import digest_table


def one_column(array):
    return digest_table(pa.table({"v": array}))


def test_known_answers():
    cases = json.loads(Path("tests/vectors/records.json").read_text())["cases"]
    assert cases
    for case in cases:
        assert str(digest_table(pa.Table.from_pylist(case["rows"]))) == case["digest"]


def test_every_library_agrees_with_the_command(orders, orders_digest, tmp_path):
    pq.write_table(orders, tmp_path / "orders.parquet", row_group_size=40)
    file = pq.ParquetFile(tmp_path / "orders.parquet")
    database = duckdb.connect()
    database.register("orders", orders)
    for table in (
        orders,
        orders.select(orders.column_names[::-1]).sort_by("id"),
        pl.from_arrow(orders),
        orders.to_pandas(types_mapper=pd.ArrowDtype).sample(frac=1, random_state=1),
        database.sql("FROM orders ORDER BY price"),
        database.read_parquet(str(tmp_path / "orders.parquet")),
        pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches(7)),
    ):
        assert digest_table(table) == orders_digest, type(table)


def test_slices_and_chunks(orders, orders_digest):
    for cut in (1, 3, 8, 67):
        assert digest_table(orders[:cut]) + digest_table(orders[cut:]) == orders_digest
        rows = orders.combine_chunks().to_struct_array().chunk(0)
        assert digest_table(rows[cut:]) == digest_table(orders[cut:])


@pytest.mark.parametrize("name", ["Name", "label"])
def test_layouts_of_bytes(orders, name):
    plain = orders[name].combine_chunks()
    binary = plain.cast(pa.binary())
    kinds = [pa.large_binary(), pa.binary_view()]
    if name == "Name":
        kinds += [pa.large_string(), pa.string_view()]
    with_null_in_dictionary = plain.dictionary_encode(null_encoding="encode")
    narrow = plain.dictionary_encode().cast(pa.dictionary(pa.uint8(), plain.type))
    for array in (*map(binary.cast, kinds), narrow, with_null_in_dictionary):
        for part in (slice(5, None), slice(1, 3)):  # The values repeat, which can hide an offset.
            assert one_column(array[part]) == one_column(pa.array(plain.to_pylist()[part]))


@pytest.mark.parametrize(
    ("kind", "value", "spelling"),
    [
        *((getattr(pa, f"int{n}")(), -(2 ** (n - 1)), -(2 ** (n - 1))) for n in (8, 16, 32, 64)),
        *((getattr(pa, f"uint{n}")(), 2**n - 1, 2**n - 1) for n in (8, 16, 32, 64)),
        (pa.float32(), 0.1, "0.1"),
        (pa.float64(), 1e22, 10**22),
        (pa.float64(), float("nan"), "NaN"),
        (pa.float64(), float("-inf"), "-Infinity"),
        (pa.decimal32(5, 3), Decimal("-0.050"), "-0.05"),
        (pa.decimal64(12, 2), Decimal("100.00"), "100"),
        (pa.decimal128(38, 0), Decimal(-(2**64)), -(2**64)),
        (pa.decimal128(5, -2), Decimal("1200"), "1200"),
        (pa.decimal256(76, 1), Decimal("9" * 70 + ".5"), "9" * 70 + ".5"),
        (pa.date64(), dt.date(1, 1, 1), "0001-01-01"),
        (pa.timestamp("s"), -1, "1969-12-31 23:59:59"),
        (pa.timestamp("ms", "Asia/Tokyo"), 120, "1970-01-01 00:00:00.12"),
        (pa.timestamp("ns"), -1, "1969-12-31 23:59:59.999999999"),
        (pa.binary(2), b"ab", "ab"),
        (pa.float16(), 0.1, "0.099975586"),
        (pa.date32(), 2**31 - 1, "infinity"),
        (pa.timestamp("us"), 1 - 2**63, "-infinity"),
        (pa.time32("ms"), 500, "00:00:00.5"),
        (pa.time64("ns"), 1, "00:00:00.000000001"),
        (pa.duration("s"), -360_001, "-100:00:01"),
        (pa.month_day_nano_interval(), (14, 3, 500), "14 months 72:00:00.0000005"),
        (pa.uuid(), bytes(range(16)), "00010203-0405-0607-0809-0a0b0c0d0e0f"),
        (pa.bool8(), 2, "true"),
        (pa.run_end_encoded(pa.int16(), pa.string()), "a", "a"),
        (pa.json_(), '{"b": 1.0, "a": 2}', '{"a":2,"b":1}'),
        (pa.list_(pa.float64()), [1.0, None, float("nan")], '[1,null,"NaN"]'),
        (pa.large_list_view(pa.binary()), [b"\xff"], '["ff"]'),
        (pa.list_(pa.date32(), 1), [0], '["1970-01-01"]'),
        (pa.map_(pa.int8(), pa.bool_()), [(2, True), (10, None)], '{"10":null,"2":true}'),
        (pa.struct({"b": pa.string(), "a": pa.list_(pa.int8())}), ('"', []), '{"a":[],"b":"\\""}'),
    ],
    ids=str,
)
def test_spellings(kind, value, spelling):
    assert one_column(pa.array([None, value], kind)) == one_column([None, str(spelling)])


@pytest.mark.parametrize(
    "array",
    [
        pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1])]),
        pa.array(pd.period_range("2026", periods=1)),
        pa.ListArray.from_arrays([0, 1], pa.array(pd.period_range("2026", periods=1))),
    ],
    ids=lambda array: str(array.type),
)
def test_other_types_are_refused_by_name(array):
    table = pa.table({"id": [1], "odd": array})
    with pytest.raises(TypeError, match=r"column 'odd' has the type .*exclude it"):
        digest_table(table)
    assert digest_table(table, exclude_columns=["odd"]) == digest_table(table, ["ID"])


def test_pandas_indexes():
    frame = pd.DataFrame({"v": ["a", "b"]}, index=[7, 3])
    assert digest_table(frame) == digest_table(pa.table(frame)) == one_column(["a", "b"])
    named = frame.reset_index(drop=True).rename_axis("id")
    assert digest_table(named) == digest_table(pa.table({"id": [0, 1], "v": ["a", "b"]}))
    with pytest.raises(ValueError, match="index 'id' is not among"):
        digest_table(pa.table(named))
    assert digest_table(pa.table(named), ["v"]) == one_column(["a", "b"])


def test_options():
    table = pa.table({"old": ["1.50", ""], "h": ["\\x", "41"], "x": [1, 2]})
    options = {"rename": {"old": "n"}, "types": {"old": "number", "h": "hex"}}
    found = digest_table(table, ["N", "h"], empty_as_null=True, **options)
    assert found == digest_table(pa.table({"n": [1.5, None], "h": [None, b"A"]}))
    assert digest_table(table, domain="d") != digest_table(table)
    assert digest_table(table, suite="K-233").suite == "sect233k1-blake3"
    assert bytes(digest_table(table[:0], allow_empty=True)) == bytes(32)
    for bad, message in (
        (options, "column 'n', at index 1: '' is not a number"),
        ({"columns": ["z"]}, "columns names 'z', which is not among"),
        ({"columns": []}, "at least one column"),
        ({"rename": {"old": "X"}}, "two columns are named 'x'"),
    ):
        with pytest.raises(ValueError, match=message):
            digest_table(table, **bad)
    with pytest.raises(ValueError, match="allow_empty"):
        digest_table(table[:0])
    with pytest.raises(ValueError, match=r"column 'v', at index 0: .* more than seven digits"):
        one_column(pa.array([2**62], pa.timestamp("s")))


def test_renames_mean_what_they_do_in_the_command():
    table = pa.table({"a": [1], "b": [2], "c": [3]})
    without_a = digest_table(table, rename={"a": "b"}, exclude_columns=["a"])
    assert without_a == digest_table(table, ["b", "c"])
    with pytest.raises(ValueError, match="stands for both 'a' and 'b'"):
        digest_table(table, rename={"a": "b"}, exclude_columns=["b"])
    swapped = digest_table(table, rename={"a": "b", "b": "a"}, exclude_columns=["a"])
    assert swapped == digest_table(pa.table({"b": [1], "c": [3]}))
    cased = digest_table(pa.table({"Os": [1], "OS": [2]}), rename={"Os": "x", "OS": "y"})
    assert cased == digest_table(pa.table({"x": [1], "y": [2]}))


def test_an_index_that_repeats_a_column_counts_once():
    frame = pd.DataFrame({"id": [5, 3], "k": ["x", "y"], "v": ["a", "b"]})
    for keys in ("id", ["k", "id"]):
        assert digest_table(frame.set_index(keys, drop=False)) == digest_table(frame)
    with pytest.raises(ValueError, match="two columns are named 'id'"):
        digest_table(frame.set_index("id", drop=False).assign(id=[5, 4]))


def test_a_stream_is_read_in_bounded_memory_on_any_threads():
    schema = pa.schema({"v": pa.int64()})
    held = []

    def batches():
        for start in range(0, 400_000, 4000):
            held.append(pa.total_allocated_bytes())
            yield pa.record_batch([pa.arange(start, start + 4000)], schema)

    for threads in (1, 3):
        found = digest_table(pa.RecordBatchReader.from_batches(schema, batches()), threads=threads)
        assert found == one_column(pa.arange(0, 400_000))
    assert max(held) - min(held) < 15 * 4000 * 8


def test_a_stream_that_fails_gives_no_digest(orders):
    def batches():
        yield from orders.to_batches()
        raise OSError("disk")

    with pytest.raises(ValueError, match="disk"):
        digest_table(pa.RecordBatchReader.from_batches(orders.schema, batches()))

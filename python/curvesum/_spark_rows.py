"""The rows of a Spark DataFrame, as its tasks give them to the C++ library."""

import inspect
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import types as sql_types
from pyspark.sql.pandas.types import to_arrow_type

from curvesum import _arrow, _native
from curvesum._arrow import ChosenColumn, in_table_order, renumbered


def arrow_type(field: sql_types.StructField, name: str) -> pa.DataType:
    # Newer versions of PySpark need to be told a zone, which changes no value.
    zone = {"timezone": "UTC"} if "timezone" in inspect.signature(to_arrow_type).parameters else {}
    try:
        return to_arrow_type(field.dataType, **zone)
    except TypeError:
        raise TypeError(
            f"column {name[:100]!r} has the type {field.dataType.simpleString()}, which Spark"
            " cannot give to Arrow: leave it out with exclude_columns"
        ) from None


@dataclass(frozen=True)
class Layout:
    """How the batches of a task are read. The columns to hash come first in them."""

    columns: list[ChosenColumn]
    schema: pa.Schema
    empty_as_null: bool
    null: list[bytes]

    def input(self, tables: Iterable[_arrow.Source] = ()) -> _arrow.Input:
        """The rows of `tables`, which can be read once."""
        no_rows = pa.RecordBatchReader.from_batches(self.schema, [])
        streams = map(_arrow.open_stream, itertools.chain([no_rows], tables))
        return _arrow.Input(
            lambda _: next(streams, None), self.columns, self.empty_as_null, self.null
        )


def require_frame(df: object) -> None:
    if not isinstance(df, DataFrame):
        raise TypeError(f"expected a Spark DataFrame, not {type(df).__name__}")


def select(
    df: DataFrame, options: _native.Options, keys: Sequence[Column] = ()
) -> tuple[DataFrame, Layout]:
    """The chosen columns, and after them the keys as key0, key1 and so on."""
    chosen = _arrow.choose(options, dict(enumerate(df.columns)))
    # Columns are picked by position, since their own names may repeat or hold dots and backticks.
    names = [f"column{i}" for i in range(len(df.columns))]
    key_names = [f"key{i}" for i in range(len(keys))]
    rows = df.select("*", *keys).toDF(*names, *key_names)
    rows = rows.select(*(names[column.position] for column in in_table_order(chosen)), *key_names)
    columns = renumbered(chosen)
    schema = pa.schema(
        [(c.name, arrow_type(rows.schema[c.position], c.name)) for c in in_table_order(columns)]
    )
    return rows, Layout(columns, schema, options.empty_as_null, options.null)

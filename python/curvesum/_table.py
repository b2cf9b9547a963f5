"""The digest of a table's rows."""

import operator
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from functools import partial

from curvesum import _arrow, _native, _pandas
from curvesum._columns import ColumnChoice, TypeName
from curvesum._digest import Digest
from curvesum._parallel import digest_slices

_Work = Generator[tuple[_native.RowHasher, _arrow.Slice], None, None]

NO_ROWS = (
    "the table has no rows, and so has a failed export or a stream that was read before:"
    " pass allow_empty=True if it is meant to be empty"
)


def _arrow_work(table: _arrow.Source, choice: ColumnChoice, empty_as_null: bool) -> _Work:
    with _arrow.open_stream(table) as stream:
        schema = stream.columns()
        metadata = stream.metadata("pandas")
        # The rows may have been filtered or sorted since, so the range cannot be trusted.
        lost = _pandas.range_index_name(metadata)
        if lost is not None and choice.takes_all and lost not in dict(schema):
            raise ValueError(
                f"the pandas index {lost!r} is not among the columns, so it would not count:"
                " export it after reset_index(), or say what to hash with columns"
            )
        index = _pandas.unnamed_index_columns(metadata)
        columns = choice.apply({i: name for i, (name, _) in enumerate(schema) if name not in index})
        for column in columns:
            if _arrow.holds_pointers(table, schema[column.position][1]):
                raise TypeError(
                    f"column {column.name!r} holds Python objects: cast it to a string,"
                    " or leave it out with exclude_columns"
                )
        hasher = _native.RowHasher.of(stream, [*columns], empty_as_null)
        for piece in _arrow.slices(stream):
            yield hasher, piece


def _pandas_work(frame: _pandas.Frame, choice: ColumnChoice, empty_as_null: bool) -> _Work:
    columns = choice.apply(frame.header)
    renumbered = [column._replace(position=i) for i, column in enumerate(columns)]
    rows_before = 0
    for rows in frame.pieces(columns):
        # The type of a column of objects is inferred, so it may differ from piece to piece.
        with _arrow.open_stream(rows) as stream:
            hasher = _native.RowHasher.of(stream, [*renumbered], empty_as_null)
            for piece in _arrow.slices(stream, rows_before):
                yield hasher, piece
        rows_before += len(rows)


def digest_table(
    table: _arrow.Source,
    columns: Iterable[str] | None = None,
    *,
    exclude_columns: Iterable[str] = (),
    rename: Mapping[str, str] | None = None,
    types: Mapping[str, TypeName] | None = None,
    empty_as_null: bool = False,
    allow_empty: bool = False,
    suite: str = _native.DEFAULT_SUITE,
    domain: bytes | str = b"",
    threads: int | None = None,
) -> Digest:
    """The digest of a table's rows, whatever the order of its rows and columns.

    `table` is anything with the Arrow stream interface: a pyarrow table or reader, a Polars or
    pandas frame, a DuckDB result. Each option does what the flag of that name does in
    `curvesum digest --format csv`; `types` is `--type`, which only string columns need.
    """
    choice = ColumnChoice(columns, exclude_columns, rename, types)
    threads = _native.usable_cpus() if threads is None else operator.index(threads)
    if threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    if _pandas.is_frame(table):
        work = _pandas_work(_pandas.Frame(table), choice, bool(empty_as_null))
    elif _arrow.is_source(table):
        work = _arrow_work(table, choice, bool(empty_as_null))
    else:
        raise TypeError(
            "expected a table with the Arrow stream interface (__arrow_c_stream__),"
            f" not {type(table).__module__}.{type(table).__name__}"
        )
    with closing(work):
        text, rows = digest_slices(work, partial(_native.Sum, suite, domain, False), threads)
    if rows == 0 and not allow_empty:
        raise ValueError(NO_ROWS)
    return Digest(text)

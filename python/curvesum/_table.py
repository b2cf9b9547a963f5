"""The digest of a table's rows."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, Literal, overload

from curvesum import _arrow, _duckdb, _lakes, _native, _options, _pandas
from curvesum._digest import Digest

NO_ROWS = (
    "the table has no rows, and so has a failed export or a stream that was read before:"
    " pass allow_empty=True if it is meant to be empty"
)


def _input(
    options: _native.Options,
    stream_at: Callable[[int], _native.Stream | None],
    columns: Sequence[_arrow.ChosenColumn],
    unnamed_indexes: Sequence[str],
) -> _arrow.Input:
    cells = options.empty_as_null, options.null, options.allow_empty
    return _arrow.Input(stream_at, columns, *cells, unnamed_indexes)


def _arrow_rows(
    table: _arrow.Source, stream: _native.Stream, options: _native.Options
) -> _arrow.Input:
    schema = stream.columns()
    metadata = stream.metadata("pandas")
    # The rows may have been filtered or sorted since, so the range cannot be trusted.
    lost = _pandas.range_index_name(metadata)
    if lost is not None and options.takes_all and lost not in dict(schema):
        raise ValueError(
            f"the pandas index {lost[:100]!r} is not among the columns, so it would not count:"
            " export it after reset_index(), or say what to hash with columns"
        )
    index = _pandas.row_numbers(metadata)
    columns = _arrow.choose(
        options, {i: name for i, (name, _) in enumerate(schema) if name not in index}
    )
    for column in columns:
        if _arrow.holds_pointers(table, schema[column.position][1]):
            raise TypeError(
                f"column {column.name[:100]!r} holds Python objects: give it a type of Polars' own,"
                " or leave it out with exclude_columns"
            )
        if loss := _duckdb.loss_in(table, column.position):
            raise TypeError(
                f"column {column.name[:100]!r} has {loss}: cast it to VARCHAR in the query"
            )
    return _input(options, _arrow.one_stream(table, stream), columns, index)


def _relation_rows(relation: Any, options: _native.Options) -> _arrow.Input:  # noqa: ANN401
    """A connection has one open result at a time, so the query runs only once it is read."""
    head = relation.limit(0)
    with closing(_arrow.open_stream(head)) as stream:
        rows = _arrow_rows(head, stream, options)
    streams = head, relation

    def stream_at(index: int) -> _native.Stream | None:
        if index >= len(streams):
            return None
        stream = _arrow.open_stream(_duckdb.from_the_start(streams[index]))
        return stream.drained() if index == 0 else stream

    return rows._replace(stream_at=stream_at)


def _lake_rows(lake: _lakes.Lake, options: _native.Options) -> _arrow.Input:
    head = lake.schema.empty_table()
    with closing(_arrow.open_stream(head)) as stream:
        rows = _arrow_rows(head, stream, options)
    names = [lake.schema.names[column.position] for column in _arrow.in_table_order(rows.columns)]

    def stream_at(index: int) -> _native.Stream | None:
        if index > 0:
            return None
        stream = _arrow.open_stream(lake.scan(None if names == lake.schema.names else names))
        if [name for name, _ in stream.columns()] != names:
            raise ValueError("the table's scan gives other columns than it was asked for")
        return stream

    return rows._replace(stream_at=stream_at, columns=_arrow.renumbered(rows.columns))


def _pandas_rows(frame: _pandas.Frame, options: _native.Options) -> _arrow.Input:
    columns = _arrow.choose(options, frame.header)

    def stream_at(index: int) -> _native.Stream | None:
        piece = frame.piece(_arrow.in_table_order(columns), index)
        return None if piece is None else _arrow.open_stream(piece)

    return _input(options, stream_at, _arrow.renumbered(columns), frame.unnamed_indexes)


@contextmanager
def rows_of(
    table: object, options: _native.Options, beside_another: bool = False
) -> Iterator[_arrow.Input]:
    if _pandas.is_frame(table):
        yield _pandas_rows(_pandas.Frame(table), options)
    elif lake := _lakes.lake_of(table, options.takes_all):
        try:
            yield _lake_rows(lake, options)
        finally:
            if lake.faults:
                raise lake.faults[0] from None
    elif beside_another and _duckdb.is_relation(table):
        yield _relation_rows(_duckdb.exact(table), options)
    elif _arrow.is_source(table):
        whole = _duckdb.from_the_start(_duckdb.exact(table))
        with closing(_arrow.open_stream(whole)) as stream:
            yield _arrow_rows(whole, stream, options)
    else:
        raise TypeError(
            "expected a table with the Arrow stream interface (__arrow_c_stream__),"
            f" not {type(table).__module__}.{type(table).__name__}"
        )


def require_whole(table: object, source: _arrow.Input | None, rows: int) -> None:
    """The checks on a table whose rows have been read. A file has no source, and needs none."""
    _duckdb.require_whole(table, rows)
    if rows == 0 and source is not None and not source.allow_empty:
        raise ValueError(NO_ROWS)


def thread_count(threads: int | None) -> int:
    count = _native.usable_cpus() if threads is None else operator.index(threads)
    if count < 1:
        raise ValueError(f"threads must be at least 1, not {count}")
    return min(count, _native.MAX_THREADS)


@overload
def digest_table(
    table: _arrow.Source | _lakes.Table,
    columns: Iterable[str] | None = ...,
    *,
    per_column: Literal[False] = ...,
    suite: str = ...,
    domain: bytes | str = ...,
    threads: int | None = ...,
    **options: object,
) -> Digest: ...
@overload
def digest_table(
    table: _arrow.Source | _lakes.Table,
    columns: Iterable[str] | None = ...,
    *,
    per_column: Literal[True],
    suite: str = ...,
    domain: bytes | str = ...,
    threads: int | None = ...,
    **options: object,
) -> dict[str, Digest]: ...
@_options.lists_options(only_tables=True)
def digest_table(
    table: _arrow.Source | _lakes.Table,
    columns: Iterable[str] | None = None,
    *,
    per_column: bool = False,
    suite: str = _native.DEFAULT_SUITE,
    domain: bytes | str = b"",
    threads: int | None = None,
    **options: object,
) -> Digest | dict[str, Digest]:
    """The digest of a table's rows, whatever the order of its rows and columns.

    `table` is anything with the Arrow stream interface: a pyarrow table or reader, a Polars or
    pandas frame, a DuckDB result. It may also be a pyarrow dataset, a DeltaTable, or a table or
    scan of pyiceberg. Each option does what the flag of that name does in
    `curvesum digest --format csv`; `types` is `--type`, which only string columns need. With
    `per_column`, the result has for each column the digest of a table with that column alone.
    """
    reading = _options.for_table({"columns": columns, **options})
    total = _native.Sum(suite, domain, False)
    with rows_of(table, reading) as opened:
        source = opened._replace(verbatim_text=True)
        if per_column:
            rows, digests = _native.digest_columns(total, source, thread_count(threads))
        else:
            rows = _native.add_input(total, source, thread_count(threads))
    require_whole(table, source, rows)
    return {name: Digest(text) for name, text in digests} if per_column else Digest(total.digest())

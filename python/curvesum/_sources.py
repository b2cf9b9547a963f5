"""Turns a table, a path or a sketch, and its options, into what the C++ library reads."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias, TypedDict

from curvesum import _arrow, _duckdb, _native
from curvesum._columns import ColumnChoice, TypeName
from curvesum._table import NO_ROWS, rows_of

Data: TypeAlias = _arrow.Source | str | os.PathLike[str]


class Options(TypedDict, total=False):
    """How a source is read. Each does what the command's flag of that name does."""

    columns: Iterable[str] | None
    exclude_columns: Iterable[str]
    rename: Mapping[str, str] | None
    types: Mapping[str, TypeName] | None
    round: Mapping[str, int] | None
    truncate: Mapping[str, int] | None
    empty_as_null: bool
    allow_empty: bool
    # The rest matter only to a path or a URL.
    format: str
    delimiter: str
    no_header: bool
    skip_rows: int
    null: str | Sequence[str]
    skip_blank: bool
    raw: bool
    encoding: str
    escape: str
    decimal_comma: bool
    query: str
    tables: Sequence[str]
    exclude_tables: Sequence[str]
    one_table: bool


_CHOICE = ("columns", "exclude_columns", "rename", "types", "round", "truncate")
# The other side of a table is a table, unless its name or its options say otherwise.
TABLE_FLAGS = json.dumps({"format": "csv"})


class Side(NamedTuple):
    """A path or a URL, unless it has rows or a sketch."""

    name: bytes
    flags: str = "{}"  # As a manifest has them.
    rows: _arrow.Input | None = None
    spool: bool = False  # Whether the rows can be read only once.
    sketch: _native.Sketch | None = None
    # Gives each shard's answer to a request. `rows` then has the shards' schema, and no rows.
    shards: Callable[[bytes], Iterable[bytes]] | None = None
    shared: Sequence[str] = ()  # The flags that were given to both sides at once.


def merged(shared: Mapping[str, Any], own: Mapping[str, Any] | None) -> dict[str, Any]:
    """One side's options. As in the command, its exclusions, renames and types add up."""
    options = {**shared, **(own or {})}
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)!r}")
    for name in shared.keys() & (own or {}).keys():
        if name == "exclude_columns" and not isinstance(options[name], str):
            options[name] = [*shared[name], *options[name]]
        elif name in _CHOICE[2:]:
            options[name] = {**(shared[name] or {}), **(options[name] or {})}
    return options


def choice_of(options: Mapping[str, Any]) -> ColumnChoice:
    columns, excluded = options.get("columns"), options.get("exclude_columns", ())
    return ColumnChoice(columns, excluded, *map(options.get, _CHOICE[2:]))


def as_bytes(domain: bytes | str) -> bytes:
    return domain.encode() if isinstance(domain, str) else bytes(memoryview(domain))


def with_domain(side: Side, domain: bytes | str) -> Side:
    flags = json.loads(side.flags) | {"domain": {"hex": as_bytes(domain).hex()}}
    return side._replace(flags=json.dumps(flags))


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


@contextmanager
def open_side(data: Any, name: str, options: Mapping[str, Any]) -> Iterator[Side]:  # noqa: ANN401
    choice = choice_of(options)
    if is_path(data):
        flags = {flag: value for flag, value in options.items() if flag not in _CHOICE}
        yield Side(os.fsencode(data), json.dumps(flags | choice.flags()))
        return
    # These hold their rows, where a reader or a query would give none or others the next time.
    held = (
        isinstance(data, Sized) if _arrow.comes_from(data, "pyarrow", "polars", "pandas") else False
    )
    with rows_of(data, choice, bool(options.get("empty_as_null")), beside_another=True) as rows:
        yield Side(name.encode(), TABLE_FLAGS, rows._replace(json_is_text=False), spool=not held)


def require_whole(data: object, rows: int, options: Mapping[str, Any]) -> None:
    """The checks of digest_table, once a table has been read. A file has had its own."""
    if not is_path(data):
        _duckdb.require_whole(data, rows)
        if rows == 0 and not options.get("allow_empty"):
            raise ValueError(NO_ROWS)

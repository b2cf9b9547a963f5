"""Hands objects of the Arrow PyCapsule interface to the C++ library."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeGuard

from curvesum import _native


class StreamSource(Protocol):
    def __arrow_c_stream__(self) -> object: ...


class ArraySource(Protocol):
    def __arrow_c_array__(self) -> tuple[object, object]: ...


Source = StreamSource | ArraySource


class ChosenColumn(NamedTuple):
    position: int
    name: str
    own_name: str
    type: str | None
    digits: tuple[int, bool] | None  # How many are kept, and whether they are rounded.
    zone: tuple[str, bool] | None  # Its name, and whether it was given for this very column.


class Input(NamedTuple):
    """What the library reads: the rows of these columns, or without columns an array's values."""

    # Opens each of the input's streams by its number, and gives None after the last.
    stream_at: Callable[[int], _native.Stream | None]
    columns: Sequence[ChosenColumn] = ()
    empty_as_null: bool = False
    null: Sequence[bytes] = ()
    allow_empty: bool = False
    unnamed_indexes: Sequence[str] = ()  # Those of integers, which are left out.
    verbatim_text: bool = False  # Whether the type text keeps the bytes of declared JSON.


def choose(options: _native.Options, header: Mapping[int, str]) -> list[ChosenColumn]:
    """Chooses among the columns of `header`, which gives the name at each position."""
    positions = list(header)
    chosen = map(ChosenColumn._make, options.choose([*header.values()]))
    return [column._replace(position=positions[column.position]) for column in chosen]


def in_table_order(columns: Iterable[ChosenColumn]) -> list[ChosenColumn]:
    return sorted(columns, key=lambda column: column.position)


def renumbered(columns: Sequence[ChosenColumn]) -> list[ChosenColumn]:
    """The columns as they lie in the table once it has only these."""
    places = {column: i for i, column in enumerate(in_table_order(columns))}
    return [column._replace(position=places[column]) for column in columns]


def is_source(value: object) -> TypeGuard[Source]:
    # The type is asked, since some frames take any attribute for a column's name.
    return any(hasattr(type(value), name) for name in ("__arrow_c_stream__", "__arrow_c_array__"))


def open_stream(source: Any) -> _native.Stream:  # noqa: ANN401
    if hasattr(type(source), "__arrow_c_stream__"):
        return _native.Stream.of_stream(source.__arrow_c_stream__())
    return _native.Stream.of_array(*source.__arrow_c_array__())


def one_stream(
    source: Source, opened: _native.Stream | None = None
) -> Callable[[int], _native.Stream | None]:
    """A `stream_at` that exports `source` for each reading, or for the first takes `opened`."""
    unread = [] if opened is None else [opened]

    def stream_at(index: int) -> _native.Stream | None:
        if index > 0:
            return None
        return unread.pop() if unread else open_stream(source)

    return stream_at


def comes_from(source: object, *packages: str) -> bool:
    return any(kind.__module__.partition(".")[0] in packages for kind in type(source).__mro__)


def holds_pointers(source: object, arrow_format: str) -> bool:
    """Polars exports a column of Python objects as their addresses, typed as 8-byte binary."""
    return arrow_format == "w:8" and comes_from(source, "polars")


def values_of(array: Source) -> Input:
    stream = open_stream(array)
    if holds_pointers(array, stream.format()):
        stream.close()
        raise TypeError("expected an array of strings or binary values, not of Python objects")
    return Input(one_stream(array, stream))

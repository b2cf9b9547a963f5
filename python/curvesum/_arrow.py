"""Hands objects of the Arrow PyCapsule interface to the C++ library."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeGuard

from curvesum import _native
from curvesum._columns import ChosenColumn


class StreamSource(Protocol):
    def __arrow_c_stream__(self) -> object: ...


class ArraySource(Protocol):
    def __arrow_c_array__(self) -> tuple[object, object]: ...


Source = StreamSource | ArraySource


class Input(NamedTuple):
    """What the library reads: the rows of these columns, or without columns an array's values."""

    # Opens each of the input's streams by its number, and gives None after the last.
    stream_at: Callable[[int], _native.Stream | None]
    columns: Sequence[ChosenColumn] = ()
    empty_as_null: bool = False
    json_is_text: bool = True  # For a column that is declared as JSON.
    unnamed_indexes: Sequence[str] = ()  # Those of integers, which are left out.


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

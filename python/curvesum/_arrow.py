"""Reads objects of the Arrow PyCapsule interface a slice at a time."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple, Protocol, TypeGuard

from curvesum import _native

# Some milliseconds' work: the interpreter sees a Ctrl-C between slices.
_SLICE_ROWS = 1 << 15


class StreamSource(Protocol):
    def __arrow_c_stream__(self) -> object: ...


class ArraySource(Protocol):
    def __arrow_c_array__(self) -> tuple[object, object]: ...


Source = StreamSource | ArraySource


class Slice(NamedTuple):
    """The last arguments of a hasher's `add`."""

    batch: _native.Batch
    start: int
    stop: int
    rows_before: int


def is_source(value: object) -> TypeGuard[Source]:
    # The type is asked, since some frames take any attribute for a column's name.
    return any(hasattr(type(value), name) for name in ("__arrow_c_stream__", "__arrow_c_array__"))


def open_stream(source: Any) -> "closing[_native.Stream]":  # noqa: ANN401
    if hasattr(type(source), "__arrow_c_stream__"):
        return closing(_native.Stream.of_stream(source.__arrow_c_stream__()))
    return closing(_native.Stream.of_array(*source.__arrow_c_array__()))


def holds_pointers(source: object, arrow_format: str) -> bool:
    """Polars exports a column of Python objects as their addresses, typed as 8-byte binary."""
    return arrow_format == "w:8" and type(source).__module__.partition(".")[0] == "polars"


def _next_batch(stream: _native.Stream) -> _native.Batch | None:
    try:
        return stream.next()
    except ValueError as error:
        # A Ctrl-C that lands in a producer written in Python comes back as a traceback's text.
        if str(error).rstrip().endswith("\nKeyboardInterrupt"):
            raise KeyboardInterrupt from None
        raise


def slices(stream: _native.Stream, rows_before: int = 0) -> Iterator[Slice]:
    while (batch := _next_batch(stream)) is not None:
        rows = batch.rows()
        for start in range(0, rows, _SLICE_ROWS):
            yield Slice(batch, start, min(start + _SLICE_ROWS, rows), rows_before)
        rows_before += rows


def digest_values(source: Source, empty: _native.Sum) -> str:
    """Adds the strings or binary values of an array to `empty`, and returns its digest."""
    with open_stream(source) as stream:
        if holds_pointers(source, stream.format()):
            raise TypeError("expected an array of strings or binary values, not of Python objects")
        hasher = _native.ValueHasher.of(stream)
        for piece in slices(stream):
            hasher.add(empty, *piece)
    return empty.digest()

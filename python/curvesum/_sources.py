"""Turns a table or a path, and its options, into what the C++ library reads."""

import os
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from curvesum import _arrow, _lakes, _native
from curvesum._options import Words
from curvesum._table import rows_of

Data: TypeAlias = _arrow.Source | _lakes.Table | str | os.PathLike[str]


@dataclass
class Side:
    """A path or a URL, unless it has rows or a sketch."""

    name: bytes
    flags: Words
    # Is called once, with the options that the job has made of the flags.
    rows: Callable[[_native.Options], _arrow.Input] | None = None
    spool: bool = False  # Whether the rows can be read only once.
    sketch: _native.Sketch | None = None
    # Gives each shard's answer to a request. `rows` then has the shards' schema, and no rows.
    shards: Callable[[bytes], Iterable[bytes]] | None = None
    opened: _arrow.Input | None = None  # What `rows` gave.


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


@contextmanager
def open_side(data: Any, name: str, flags: Words) -> Iterator[Side]:  # noqa: ANN401
    if is_path(data):
        yield Side(os.fsencode(data), flags)
        return
    # These hold their rows, where a reader or a query would give none or others the next time.
    held = isinstance(data, Sized) and _arrow.comes_from(data, "pyarrow", "polars", "pandas")
    held |= _lakes.has_versions(data)
    with ExitStack() as stack:

        def rows(options: _native.Options) -> _arrow.Input:
            side.opened = stack.enter_context(rows_of(data, options, beside_another=True))
            return side.opened

        yield (side := Side(name.encode(), flags, rows, spool=not held))

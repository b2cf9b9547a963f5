"""Many strings of bytes, as an iterable or as an Arrow array."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from curvesum import _arrow

Messages: TypeAlias = Iterable[bytes | str] | _arrow.Source


def arrow_or_iterable(messages: Messages, wanted: str) -> _arrow.Input | Iterable[bytes | str]:
    """`wanted` says in an error what the caller takes."""
    if type(messages) is list or type(messages) is tuple:  # The checks below take microseconds.
        return messages
    # A frame or a mapping would give only its names.
    named = isinstance(messages, Mapping) or hasattr(type(messages), "columns")
    # A pandas Series is iterated, since it needs pyarrow for its export.
    if _arrow.is_source(messages) and not named and not _arrow.comes_from(messages, "pandas"):
        return _arrow.values_of(messages)
    single = isinstance(messages, bytes | str | bytearray | memoryview)
    if named or single or not isinstance(messages, Iterable):
        raise TypeError(f"expected {wanted}, not {type(messages).__name__}")
    return messages

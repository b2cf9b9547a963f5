"""Hashing to a curve."""

from collections.abc import Iterable, Mapping
from typing import overload

from curvesum import _native


def _points(
    messages: bytes | str | Iterable[bytes | str], dst: bytes | str, suite: str, uniform: bool
) -> bytes | list[bytes]:
    hasher = _native.CurveHasher(suite, dst)
    if isinstance(messages, bytes | str):
        return hasher.point(messages, uniform)
    # A frame or a mapping would give only its names.
    named = isinstance(messages, Mapping) or hasattr(type(messages), "columns")
    if named or isinstance(messages, bytearray | memoryview) or not isinstance(messages, Iterable):
        raise TypeError(
            f"expected bytes, a str or an iterable of them, not {type(messages).__name__}"
        )
    return hasher.points(messages, uniform)


# A str is also an iterable of str, so the overloads overlap and the first one wins.
@overload
def hash_to_curve(  # type: ignore[overload-overlap]
    message: bytes | str, /, dst: bytes | str, *, suite: str = ...
) -> bytes: ...
@overload
def hash_to_curve(
    messages: Iterable[bytes | str], /, dst: bytes | str, *, suite: str = ...
) -> list[bytes]: ...
def hash_to_curve(
    messages: bytes | str | Iterable[bytes | str],
    /,
    dst: bytes | str,
    *,
    suite: str = _native.DEFAULT_SUITE,
) -> bytes | list[bytes]:
    """The encoded point of a message, or a list of those of many: a random oracle to the group.

    `dst`, the domain separation tag, has 1 to 255 bytes and should name the application.
    """
    return _points(messages, dst, suite, True)


@overload
def encode_to_curve(  # type: ignore[overload-overlap]
    message: bytes | str, /, dst: bytes | str, *, suite: str = ...
) -> bytes: ...
@overload
def encode_to_curve(
    messages: Iterable[bytes | str], /, dst: bytes | str, *, suite: str = ...
) -> list[bytes]: ...
def encode_to_curve(
    messages: bytes | str | Iterable[bytes | str],
    /,
    dst: bytes | str,
    *,
    suite: str = _native.DEFAULT_SUITE,
) -> bytes | list[bytes]:
    """Like `hash_to_curve` and faster, but not uniform: it reaches only part of the group."""
    return _points(messages, dst, suite, False)

"""Hashing to a curve."""

from typing import overload

from curvesum import _arrow, _native
from curvesum._messages import Messages, arrow_or_iterable


def _points(
    messages: bytes | str | Messages, dst: bytes | str, suite: str, uniform: bool
) -> bytes | list[bytes]:
    hasher = _native.CurveHasher(suite, dst)
    if isinstance(messages, bytes | str):
        return hasher.point(messages, uniform)
    many = arrow_or_iterable(messages, "bytes, a str or an iterable of them")
    if isinstance(many, _arrow.Input):
        return _native.points_of_input(hasher, many, uniform)
    return hasher.points(many, uniform)


# A str is also an iterable of str, so the overloads overlap and the first one wins.
@overload
def hash_to_curve(  # type: ignore[overload-overlap]
    message: bytes | str, /, dst: bytes | str, *, suite: str = ...
) -> bytes: ...
@overload
def hash_to_curve(messages: Messages, /, dst: bytes | str, *, suite: str = ...) -> list[bytes]: ...
def hash_to_curve(
    messages: bytes | str | Messages,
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
    messages: Messages, /, dst: bytes | str, *, suite: str = ...
) -> list[bytes]: ...
def encode_to_curve(
    messages: bytes | str | Messages,
    /,
    dst: bytes | str,
    *,
    suite: str = _native.DEFAULT_SUITE,
) -> bytes | list[bytes]:
    """Like `hash_to_curve` and faster, but not uniform: it reaches only part of the group."""
    return _points(messages, dst, suite, False)

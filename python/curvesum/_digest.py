"""The digest as a value."""

from __future__ import annotations

from curvesum import _native


class Digest:
    """The digest of a multiset. It is immutable, and records neither the domain nor the columns."""

    __slots__ = ("_text",)

    def __init__(self, text: str) -> None:
        """Reads the form "SUITE:HEX", which `str` gives and the command prints."""
        self._text = _native.parse_digest(text)

    @classmethod
    def from_bytes(cls, data: bytes, suite: str = _native.DEFAULT_SUITE) -> Digest:
        """The inverse of `bytes(digest)`."""
        return cls(f"{_native.full_suite_name(suite)}:{memoryview(data).hex()}")

    @property
    def suite(self) -> str:
        return self._text.partition(":")[0]

    def __str__(self) -> str:
        return self._text

    def __bytes__(self) -> bytes:
        return bytes.fromhex(self._text.partition(":")[2])

    def __repr__(self) -> str:
        return f"Digest({self._text!r})"

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, Digest) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __add__(self, other: Digest) -> Digest:
        return self._combine(other, False) if isinstance(other, Digest) else NotImplemented

    def __sub__(self, other: Digest) -> Digest:
        return self._combine(other, True) if isinstance(other, Digest) else NotImplemented

    def __reduce__(self) -> tuple[type[Digest], tuple[str]]:
        return type(self), (self._text,)

    def _combine(self, other: Digest, subtract: bool) -> Digest:
        total = _native.Sum(self.suite, b"", False)
        total.merge_digest(self._text, False)
        total.merge_digest(other._text, subtract)
        return Digest(total.digest())

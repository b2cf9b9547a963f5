"""A digest with enough beside it to say which rows differ."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable

from curvesum import _native, _options, _sources
from curvesum._digest import Digest
from curvesum._table import require_whole, thread_count


class Sketch:
    """What `curvesum sketch` writes. It is immutable, and `diff` takes it in place of its data."""

    __slots__ = ("_sketch",)

    @_options.lists_options()
    def __init__(
        self,
        source: _sources.Data,
        *,
        capacity: int | None = None,
        suite: str | None = None,
        domain: bytes | str | None = None,
        threads: int | None = None,
        **options: object,
    ) -> None:
        """Reads a table, path or URL, or loads a sketch file. The default capacity is 1,000."""
        if capacity is not None and not 0 <= operator.index(capacity) < 2**63:
            raise ValueError(f"the capacity {capacity} is out of range")
        with _sources.open_side(source, "the table", _options.words_of(options, domain)) as side:
            self._sketch, doubts = _native.make_sketch(side, suite, capacity, thread_count(threads))
        require_whole(source, side.opened, self._sketch.elements())
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=2)

    @classmethod
    def from_bytes(cls, data: bytes) -> Sketch:
        """The inverse of `bytes(sketch)`, which is also what a sketch file holds."""
        return cls._wrap(_native.Sketch.parse(bytes(memoryview(data))))

    @classmethod
    def _wrap(cls, native: _native.Sketch) -> Sketch:
        sketch = cls.__new__(cls)
        sketch._sketch = native
        return sketch

    @property
    def capacity(self) -> int:
        """How many rows may differ. It is at least what was asked for."""
        return self._sketch.capacity()

    def digest(self) -> Digest:
        return Digest(self._sketch.digest())

    def __add__(self, other: Sketch) -> Sketch:
        """The sketch of both shards, with the smaller capacity."""
        if not isinstance(other, Sketch):
            return NotImplemented
        return self._wrap(self._sketch.plus(other._sketch))

    def __bytes__(self) -> bytes:
        return self._sketch.serialize()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sketch):
            return NotImplemented
        return self._sketch.comparable_bytes() == other._sketch.comparable_bytes()

    def __hash__(self) -> int:
        return hash(self._sketch.digest())

    def __repr__(self) -> str:
        return f"<Sketch {self._sketch.digest()}, capacity {self.capacity}>"

    def __reduce__(self) -> tuple[Callable[[bytes], Sketch], tuple[bytes]]:
        return type(self).from_bytes, (bytes(self),)

"""A running digest of elements."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping

from curvesum import _arrow, _native
from curvesum._digest import Digest


class Multiset:
    """A running digest of `bytes` and `str` (as UTF-8) elements, whose order never matters.

    It keeps no elements. Threads may share it: every call takes effect at once or not at all.
    """

    __slots__ = ("_constant_time", "_domain", "_suite", "_sum")

    def __init__(
        self,
        elements: Iterable[bytes | str] | _arrow.Source = (),
        *,
        suite: str = _native.DEFAULT_SUITE,
        domain: bytes | str = b"",
        constant_time: bool = False,
    ) -> None:
        """`domain` sets one use apart from others. `constant_time` is for secret elements."""
        self._start(suite, domain, constant_time)
        self.update(elements)

    @property
    def suite(self) -> str:
        return self._suite

    @property
    def domain(self) -> bytes:
        return self._domain

    def add(self, element: bytes | str, multiplicity: int = 1) -> None:
        self._sum.add(element, multiplicity)

    def remove(self, element: bytes | str, multiplicity: int = 1) -> None:
        """Removing an absent element is not an error: it leaves a negative multiplicity."""
        self._sum.remove(element, multiplicity)

    def update(self, elements: Iterable[bytes | str] | _arrow.Source) -> None:
        """Adds each item of an iterable, or each value of an Arrow string or binary array."""
        if isinstance(elements, str | bytes | bytearray | memoryview):
            raise TypeError(
                f"expected an iterable of elements, not one {type(elements).__name__}:"
                " put it in a list, or use add"
            )
        if isinstance(elements, Mapping):
            raise TypeError(
                "a mapping's values would be ignored: pass its keys(), or a Counter's elements()"
            )
        if _arrow.is_source(elements):
            _native.add_input(self._sum, _arrow.values_of(elements), 1)
        else:
            self._sum.update(elements)  # type: ignore[arg-type]

    def digest(self) -> Digest:
        """The digest so far. Updates may continue afterwards."""
        return Digest(self._sum.digest())

    def __iadd__(self, other: Multiset | Digest) -> Multiset:
        return self._merge(other, False)

    def __isub__(self, other: Multiset | Digest) -> Multiset:
        return self._merge(other, True)

    def __add__(self, other: Multiset | Digest) -> Multiset:
        return copy.copy(self)._merge(other, False)

    def __sub__(self, other: Multiset | Digest) -> Multiset:
        return copy.copy(self)._merge(other, True)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Multiset):
            return self._domain == other._domain and self._sum.digest() == other._sum.digest()
        return self.digest() == other if isinstance(other, Digest) else NotImplemented

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        domain = f", domain {self._domain!r}" if self._domain else ""
        return f"<Multiset {self._sum.digest()}{domain}>"

    def __copy__(self) -> Multiset:
        """Copies the sum itself, where a pickle would encode and decode its digest."""
        clone = type(self).__new__(type(self))
        getattr(clone, "__dict__", {}).update(getattr(self, "__dict__", {}))
        clone._start(self._suite, self._domain, self._constant_time)
        clone._sum.merge(self._sum, False)
        return clone

    def __getstate__(self) -> tuple[str, bytes, bool]:
        return self._sum.digest(), self._domain, self._constant_time

    def __setstate__(self, state: tuple[str, bytes, bool]) -> None:
        text, domain, constant_time = state
        self._start(Digest(text).suite, domain, constant_time)
        self._sum.merge_digest(text, False)

    def _start(self, suite: str, domain: bytes | str, constant_time: bool) -> None:
        self._constant_time = bool(constant_time)
        self._sum = _native.Sum(suite, domain, self._constant_time)
        self._suite = _native.full_suite_name(suite)
        self._domain = domain.encode() if isinstance(domain, str) else domain

    def _merge(self, other: object, subtract: bool) -> Multiset:
        if isinstance(other, Multiset):
            if other._domain != self._domain:
                raise ValueError(
                    f"cannot combine multisets of the domains {self._domain!r}"
                    f" and {other._domain!r}"
                )
            self._sum.merge(other._sum, subtract)
        elif isinstance(other, Digest):
            self._sum.merge_digest(str(other), subtract)
        else:
            return NotImplemented  # type: ignore[no-any-return]
        return self

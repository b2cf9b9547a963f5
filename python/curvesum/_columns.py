"""Which columns of a table are hashed, under which names and as which types."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from curvesum import _native
from curvesum._native import normalize_name

TypeName = Literal["text", "number", "bool", "date", "timestamp", "hex"]

_LISTED_NAMES = 20


class Column(NamedTuple):
    position: int
    name: str
    type: _native.ValueType | None


def _normalized(option: str, names: Iterable[str]) -> list[str]:
    if isinstance(names, str | bytes) or not isinstance(names, Iterable):
        raise TypeError(f"{option} must be a list of names, not {names!r}")
    normal = []
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"{option}: a column's name must be a str, not {name!r}")
        normal.append(normalize_name(name))
    return normal


def _by_name(option: str, mapping: Mapping[str, str] | None) -> dict[str, str]:
    if mapping is None:
        return {}
    if not isinstance(mapping, Mapping):
        raise TypeError(f"{option} must be a dict, not {type(mapping).__name__}")
    normal = dict(zip(_normalized(option, mapping), mapping.values(), strict=True))
    if len(normal) < len(mapping):
        raise ValueError(f"{option} names a column twice")
    return normal


def _require_known(option: str, wanted: Iterable[str], names: Sequence[str]) -> None:
    known = set(names)
    for name in wanted:
        if name not in known:
            listed = ", ".join(map(repr, names[:_LISTED_NAMES]))
            more = ", ..." if len(names) > _LISTED_NAMES else ""
            raise ValueError(f"{option}: there is no column {name!r} among {listed}{more}")


class ColumnChoice:
    """The options that stand for --columns, --exclude-columns, --rename and --type."""

    def __init__(
        self,
        columns: Iterable[str] | None,
        exclude_columns: Iterable[str],
        rename: Mapping[str, str] | None,
        types: Mapping[str, TypeName] | None,
    ) -> None:
        self._columns = None if columns is None else _normalized("columns", columns)
        self._excluded = _normalized("exclude_columns", exclude_columns)
        renamed = _by_name("rename", rename)
        self._rename = dict(zip(renamed, _normalized("rename", renamed.values()), strict=True))
        self._types = _by_name("types", types)
        known = _native.ValueType.__members__
        for name, kind in self._types.items():
            if not isinstance(kind, str) or kind not in known:
                raise ValueError(f"types: {kind!r}, for {name!r}, is none of {', '.join(known)}")

    @property
    def takes_all(self) -> bool:
        return self._columns is None

    def apply(self, header: Mapping[int, str]) -> list[Column]:
        """Chooses among the columns of `header`, which gives the name at each position."""
        old_names = [normalize_name(name) for name in header.values()]
        _require_known("rename", self._rename, old_names)
        names = [self._rename.get(name, name) for name in old_names]
        # The other options may use an old name, unless a new one has taken it.
        current = self._rename | {name: name for name in names}
        _require_known("columns", self._columns or (), list(current))
        _require_known("exclude_columns", self._excluded, list(current))
        _require_known("types", self._types, list(current))

        wanted = names if self._columns is None else [current[name] for name in self._columns]
        kept = set(wanted) - {current[name] for name in self._excluded}
        types = {current[name]: kind for name, kind in self._types.items()}
        if len(types) < len(self._types):
            raise ValueError("types names a column twice")
        chosen = []
        for position, name in zip(header, names, strict=True):
            if name not in kept:
                continue
            if not name:
                raise ValueError(
                    f"the column at index {position} has no name: give it one with rename,"
                    " or leave it out with exclude_columns"
                )
            kind = types.get(name)
            chosen.append(Column(position, name, _native.ValueType[kind] if kind else None))
        return chosen

"""The options that choose a table's columns. The choice itself is made by the C++ library."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from curvesum import _native

TypeName = Literal[
    "text",
    "number",
    "bool",
    "date",
    "timestamp",
    "hex",
    "float32",
    "float64",
    "time",
    "interval",
    "uuid",
    "base64",
    "char",
    "json",
]

_Value = TypeVar("_Value")
_MOST_DIGITS = 1000


class ChosenColumn(NamedTuple):
    position: int
    name: str
    type: str | None
    digits: tuple[int, bool] | None  # How many are kept, and whether they are rounded.


def names_in(option: str, names: Iterable[str]) -> list[str]:
    if isinstance(names, str | bytes) or not isinstance(names, Iterable):
        raise TypeError(f"{option} must be a list of names, not {names!r:.100}")
    listed = list(names)
    for name in listed:
        if not isinstance(name, str):
            raise TypeError(f"{option}: a column's name must be a str, not {name!r:.100}")
    return listed


def _as_dict(option: str, mapping: Mapping[str, _Value] | None) -> dict[str, _Value]:
    if mapping is None:
        return {}
    if not isinstance(mapping, Mapping):
        raise TypeError(f"{option} must be a dict, not {type(mapping).__name__}")
    return dict(zip(names_in(option, mapping), mapping.values(), strict=True))


def _digits(option: str, mapping: Mapping[str, int] | None) -> list[tuple[str, int]]:
    digits = [(name, operator.index(count)) for name, count in _as_dict(option, mapping).items()]
    if not all(0 <= count <= _MOST_DIGITS for _, count in digits):
        raise ValueError(f"{option} keeps from 0 to {_MOST_DIGITS} digits")
    return digits


def in_table_order(columns: Iterable[ChosenColumn]) -> list[ChosenColumn]:
    return sorted(columns, key=lambda column: column.position)


def renumbered(columns: Sequence[ChosenColumn]) -> list[ChosenColumn]:
    """The columns as they lie in the table once it has only these."""
    places = {column: i for i, column in enumerate(in_table_order(columns))}
    return [column._replace(position=places[column]) for column in columns]


class ColumnChoice:
    """The options that stand for --columns, --exclude-columns, --rename and the like."""

    def __init__(
        self,
        columns: Iterable[str] | None,
        exclude_columns: Iterable[str],
        rename: Mapping[str, str] | None,
        types: Mapping[str, TypeName] | None,
        rounded: Mapping[str, int] | None = None,
        truncated: Mapping[str, int] | None = None,
    ) -> None:
        self._round, self._truncate = _digits("round", rounded), _digits("truncate", truncated)
        self._columns = [] if columns is None else names_in("columns", columns)
        if columns is not None and not self._columns:
            raise ValueError("columns is empty, and a record needs at least one column")
        self._excluded = names_in("exclude_columns", exclude_columns)
        self._rename = _as_dict("rename", rename)
        names_in("rename", self._rename.values())
        self._types: list[tuple[str, str]] = [
            (name, kind if isinstance(kind, str) else repr(kind))
            for name, kind in _as_dict("types", types).items()
        ]

    @property
    def takes_all(self) -> bool:
        return not self._columns

    def flags(self) -> dict[str, object]:
        """The choice as a manifest records it, for a file."""
        given = {
            "columns": self._columns,
            "exclude_columns": self._excluded,
            "rename": [{"old": old, "new": new} for old, new in self._rename.items()],
            "type": [{"column": name, "type": kind} for name, kind in self._types],
            "round": [{"column": name, "digits": count} for name, count in self._round],
            "truncate": [{"column": name, "digits": count} for name, count in self._truncate],
        }
        return {flag: value for flag, value in given.items() if value}

    def apply(self, header: Mapping[int, str]) -> Sequence[ChosenColumn]:
        """Chooses among the columns of `header`, which gives the name at each position."""
        chosen = _native.choose_columns(
            [*header.values()],
            self._columns,
            self._excluded,
            [*self._rename.items()],
            self._types,
            self._round,
            self._truncate,
        )
        positions = list(header)
        return [ChosenColumn(positions[i], name, kind, digits) for i, name, kind, digits in chosen]

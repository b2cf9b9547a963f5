"""What pandas needs beyond the Arrow interface. The package never imports pandas itself."""

import json
import sys
from collections.abc import Sequence
from typing import Any

from curvesum._arrow import ChosenColumn
from curvesum._objects import exactly_convertible

# pandas makes a copy of what it exports, so it is asked for about this many cells at a time.
_PIECE_CELLS = 1 << 21
_MIN_PIECE_ROWS = 1 << 10


def is_frame(table: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(table, pandas.DataFrame)


class Frame:
    """A DataFrame as a table: the levels of its index that hold data, and then its columns.

    Its own export would drop a named index that happens to be a range of integers.
    """

    def __init__(self, frame: Any) -> None:  # noqa: ANN401
        self._frame = frame
        self.unnamed_indexes: list[str] = []
        levels = {}
        unnamed = list(frame.index.names).count(None)
        for level, name in enumerate(frame.index.names):
            field = f"__index_level_{level}__"  # As pandas calls it in Arrow and Parquet.
            values = frame.index.get_level_values(level)
            if name is not None:
                if not self._repeats_a_column(level):
                    levels[level] = name
            elif values.inferred_type not in ("integer", "empty") or unnamed > 1:
                levels[level] = field
            elif (getattr(values, "start", None), getattr(values, "step", None)) != (0, 1):
                self.unnamed_indexes.append(field)
        self._levels = list(levels)
        self.header = dict(enumerate(map(str, [*levels.values(), *frame.columns])))

    def piece(self, columns: Sequence[ChosenColumn], index: int) -> Any:  # noqa: ANN401
        """One run of the rows, with these columns alone. None after the last run."""
        step = max(_PIECE_CELLS // len(columns), _MIN_PIECE_ROWS)
        start = index * step
        if start >= max(len(self._frame), 1):
            return None
        rows = self._frame.iloc[start : start + step]
        # pyarrow quotes the names in its errors.
        cells = {
            column.name: exactly_convertible(
                self._series(rows, column.position), column.name, start
            )
            for column in columns
        }
        return sys.modules["pandas"].DataFrame(cells, copy=False)

    def _repeats_a_column(self, level: int) -> bool:
        """True after set_index(name, drop=False), for as long as neither copy is changed."""
        index = self._frame.index
        return any(
            name == index.names[level]
            and self._frame.iloc[:, i]
            .reset_index(drop=True)
            .equals(index.get_level_values(level).to_series().reset_index(drop=True))
            for i, name in enumerate(self._frame.columns)
        )

    def _series(self, rows: Any, position: int) -> Any:  # noqa: ANN401
        if position < len(self._levels):
            series = rows.index.get_level_values(self._levels[position]).to_series()
        else:
            series = rows.iloc[:, position - len(self._levels)]
        return series.reset_index(drop=True)


def row_numbers(metadata: bytes) -> list[str]:
    """The column, if any, in which an Arrow table from pandas has an unnamed index of integers."""
    try:
        description = json.loads(metadata)
        if isinstance(only := description["index_columns"][0], dict):
            plain = only["name"] is not None or (only["start"], only["step"]) == (0, 1)
            return [] if plain else ["__index_level_0__"]
        (level,) = (
            column
            for column in description["columns"]
            if column["name"] is None and column["field_name"] in description["index_columns"]
        )
        integers = str(level["pandas_type"]).startswith(("int", "uint", "empty"))
        return [level["field_name"]] if integers else []
    except (ValueError, LookupError, TypeError):  # With no such record, every column is data.
        return []


def range_index_name(metadata: bytes) -> str | None:
    """The name of an index that such a table keeps only in its metadata, as a range."""
    try:
        (index,) = json.loads(metadata)["index_columns"]
        return None if index["name"] is None else str(index["name"])
    except (ValueError, LookupError, TypeError):
        return None

"""What pandas needs beyond the Arrow interface. The package never imports pandas itself."""

import json
import sys
from collections.abc import Iterator
from typing import Any

from curvesum._columns import Column

# pandas makes a copy of what it exports, so it is asked for about this many cells at a time.
_PIECE_CELLS = 1 << 21
_MIN_PIECE_ROWS = 1 << 10


def is_frame(table: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(table, pandas.DataFrame)


class Frame:
    """A DataFrame as a table: the named levels of its index, and then its columns.

    Its own export would drop a named index that happens to be a range of integers.
    """

    def __init__(self, frame: Any) -> None:  # noqa: ANN401
        self._frame = frame
        self._levels = [level for level, name in enumerate(frame.index.names) if name is not None]
        names = [*(frame.index.names[level] for level in self._levels), *frame.columns]
        self.header = dict(enumerate(map(str, names)))

    def pieces(self, columns: list[Column]) -> Iterator[Any]:
        """Frames of these columns alone, with the rows in order. There is at least one."""
        step = max(_PIECE_CELLS // max(len(columns), 1), _MIN_PIECE_ROWS)
        for start in range(0, max(len(self._frame), 1), step):
            rows = self._frame.iloc[start : start + step]
            cells = {i: self._series(rows, column.position) for i, column in enumerate(columns)}
            piece = sys.modules["pandas"].DataFrame(cells, copy=False)
            # pyarrow refuses a repeated name itself, and quotes the names in its errors.
            piece.columns = [column.name for column in columns]
            yield piece

    def _series(self, rows: Any, position: int) -> Any:  # noqa: ANN401
        if position < len(self._levels):
            series = rows.index.get_level_values(self._levels[position]).to_series()
        else:
            series = rows.iloc[:, position - len(self._levels)]
        return series.reset_index(drop=True)


def unnamed_index_columns(metadata: bytes) -> set[str]:
    """The columns in which an Arrow table that came from pandas keeps an unnamed index."""
    try:
        description = json.loads(metadata)
        return {
            column["field_name"]
            for column in description["columns"]
            if column["name"] is None and column["field_name"] in description["index_columns"]
        }
    except (ValueError, LookupError, TypeError):  # With no such record, every column is data.
        return set()


def range_index_name(metadata: bytes) -> str | None:
    """The name of an index that such a table keeps only in its metadata, as a range."""
    try:
        (index,) = json.loads(metadata)["index_columns"]
        return None if index["name"] is None else str(index["name"])
    except (ValueError, LookupError, TypeError):
        return None

"""What DuckDB needs beyond the Arrow interface. Version 1 can lose rows without an error."""

import sys
from typing import Any

from curvesum import _arrow

# When its connection runs another query, a stream ends after a whole batch of this many rows.
_BATCH_ROWS = 1_000_000


def is_relation(table: object) -> bool:
    return type(table).__name__ == "DuckDBPyRelation" and _arrow.comes_from(
        table, "duckdb", "_duckdb"
    )


def _needs_guards(table: object) -> bool:
    return is_relation(table) and sys.modules["duckdb"].__version__.startswith(("0.", "1."))


def drops_offsets(table: Any, position: int) -> bool:  # noqa: ANN401
    """A time with a zone is exported without it."""
    return is_relation(table) and "TIME WITH TIME ZONE" in str(table.types[position])


def from_the_start(table: Any) -> Any:  # noqa: ANN401
    """A relation that was partly fetched would export only the rest of its rows."""
    return table.set_alias(table.alias) if _needs_guards(table) else table


def require_whole(table: Any, rows: int) -> None:  # noqa: ANN401
    """Counts the rows again if their number is one at which a stream may have been cut."""
    if _needs_guards(table) and rows % _BATCH_ROWS == 0 and (expected := len(table)) > rows:
        raise ValueError(
            f"DuckDB ended the stream after {rows} of {expected} rows, as it does when its"
            " connection runs another query: give this query its own cursor()"
        )

"""What DuckDB needs beyond the Arrow interface. Version 1 can lose rows without an error."""

import re
import sys
from typing import Any

from curvesum import _arrow

# When its connection runs another query, a stream ends after a whole batch of this many rows.
_BATCH_ROWS = 1_000_000
# A large UHUGEINT would become negative, and a BIT its internal bytes.
_AS_TEXT = ("UHUGEINT", "BIT")


def is_relation(table: object) -> bool:
    return type(table).__name__ == "DuckDBPyRelation" and _arrow.comes_from(
        table, "duckdb", "_duckdb"
    )


def _needs_guards(table: object) -> bool:
    return is_relation(table) and sys.modules["duckdb"].__version__.startswith(("0.", "1."))


def _holds(kind: object, name: str) -> bool:
    """Whether the type is the named one, or has it within. Quotes hold names and enums' values."""
    unquoted = re.sub(r""" "[^"]*" | '[^']*' """, "", str(kind), flags=re.VERBOSE)
    return re.search(rf"\b{name}(?=[\[,)]|$)", unquoted) is not None


def loss_in(table: Any, position: int) -> str | None:  # noqa: ANN401
    """What the export of a relation would lose in this column, even after `exact`."""
    if not is_relation(table):
        return None
    kind = table.types[position]
    if _holds(kind, "TIME WITH TIME ZONE"):
        return "a TIMETZ, which is exported without its offset"
    return next(
        (
            f"a nested {name}, which is exported as another value"
            for name in _AS_TEXT
            if _holds(kind, name)
        ),
        None,
    )


def _exact_column(column: str, kind: object) -> str:
    if str(kind) in _AS_TEXT:
        return f"CAST({column} AS VARCHAR)"
    # Its nanoseconds would wrap around beyond 292 years, so whole days of them become days.
    if str(kind) == "INTERVAL":
        days = f"hour({column}) // 24"
        return f"{column} - to_hours({days} * 24) + to_days(({days})::INTEGER)"
    if _holds(kind, "INTERVAL"):
        long = rf"regexp_matches(CAST({column} AS VARCHAR), '([2-9]\d{{6}}|\d{{8}}):\d\d:\d\d')"
        why = "a nested interval has two million hours or more: cast its column to VARCHAR"
        return f"CASE WHEN {long} THEN error('{why}') ELSE {column} END"
    return column


def exact(table: Any) -> Any:  # noqa: ANN401
    """A relation with the values that its export would change put in a form that it keeps."""
    if not is_relation(table):
        return table
    columns = [f"#{i + 1}" for i in range(len(table.types))]
    values = list(map(_exact_column, columns, table.types))
    if values == columns:
        return table
    names = (name.replace('"', '""') for name in table.columns)
    return table.project(
        ", ".join(f'{value} AS "{name}"' for value, name in zip(values, names, strict=True))
    )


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

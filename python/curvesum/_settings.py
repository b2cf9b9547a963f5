"""The arguments of a diff that are no reading options."""

import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import TypeAlias

from curvesum import _options
from curvesum._table import thread_count

Tolerances: TypeAlias = Mapping[str, float | Decimal | str]

# The rows of verify/job/diff_flags.cc that Python offers, with their shapes.
SHAPES = {
    "key": "names",
    "tolerance": "pairs",
    "rename_table": "pairs",
    "schema": "switch",
    "as_is": "switch",
    "quiet": "switch",
    "live": "switch",
    "settle": "count",
    "sql": "text",
    "limit": "count",
    "max_memory": "count",
    "rsh": "text",
    "remote_program": "text",
    "suite": "text",
    "threads": "count",
}


def settings_of(
    *,
    key: str | Iterable[str],
    tolerance: Tolerances | None,
    domain: bytes | str | None,
    limit: int | None,
    threads: int | None = None,
    sql: str | os.PathLike[str] | None = None,
    **others: object,
) -> _options.Words:
    """None leaves a setting to the config file, or to its default."""
    if isinstance(tolerance, Mapping):
        tolerance = {column: str(value) for column, value in tolerance.items()}
    given = others | {
        "key": [key] if isinstance(key, str) else key,
        "tolerance": tolerance,
        "limit": min(limit, 2**63) if isinstance(limit, int) else limit,
        "threads": None if threads is None else thread_count(threads),
    }
    words = {name: _options.encoded(name, SHAPES[name], value) for name, value in given.items()}
    if sql is not None:
        words["sql"] = [os.fsencode(sql)]
    return words if domain is None else words | {"domain": [_options.as_bytes(domain)]}

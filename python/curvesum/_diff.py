"""Which rows two tables do not share."""

from __future__ import annotations

import json
import operator
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from curvesum import _native, _options, _sources
from curvesum._sketch import Sketch
from curvesum._table import require_whole, thread_count
from curvesum._wording import advice

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, eq=False)
class Diff:
    """How two sides differ. The members are those of the summary of `curvesum diff --json`."""

    same: bool
    complete: bool  # Whether `left` and `right` account exactly for the difference of the digests.
    only_left: int | None  # These count changed rows too, and are None if they are not known.
    only_right: int | None
    changed: int | None
    estimate: int | None  # Of only_left + only_right, if a sketch was too small.
    columns_only_left: tuple[str, ...]
    columns_only_right: tuple[str, ...]
    table_only: str | None  # In diff_tables, "left" or "right" if the other lacks this table.
    not_compared: tuple[str, ...]  # Such as views. In diff_tables, each result has the whole list.
    # The rows that this side has more often, as the spellings of their values, with the columns
    # _count, _line, _pair and _fingerprint, and for a folder _file.
    left: pa.Table = field(repr=False)
    right: pa.Table = field(repr=False)
    _sentences: tuple[str, ...] = field(repr=False)

    def __str__(self) -> str:
        """The counts, and the likely cause if many rows differ."""
        return "\n".join(self._sentences)

    def __bool__(self) -> bool:
        raise TypeError("a Diff is neither true nor false: test its member `same`")


@dataclass
class Settings:
    """The arguments of a diff that are no reading options, once they have been checked."""

    key: str | Iterable[str]
    limit: int | None
    as_is: bool
    max_memory: int
    suite: str | None
    domain: bytes | str | None
    threads: int | None = None
    rsh: str | None = None
    remote_program: str = ""

    def __post_init__(self) -> None:
        if self.limit is not None and operator.index(self.limit) < 0:
            raise ValueError(f"limit must be at least 0, not {self.limit}")
        if not _native.LEAST_MEMORY <= operator.index(self.max_memory) <= _native.MOST_MEMORY:
            raise ValueError(f"max_memory must be from 2**20 to 2**40 bytes, not {self.max_memory}")
        self.key = _options.names_in("key", [self.key] if isinstance(self.key, str) else self.key)
        self.limit = None if self.limit is None else min(operator.index(self.limit), 2**63)
        self.as_is, self.max_memory = bool(self.as_is), operator.index(self.max_memory)
        self.suite = None if self.suite is None else _native.full_suite_name(self.suite)
        self.domain = None if self.domain is None else _options.as_bytes(self.domain)
        self.threads = None if self.threads is None else thread_count(self.threads)


def _table(columns: list[tuple[bytes, int]], rows: Sequence[Sequence[Any]]) -> pa.Table:
    import pyarrow as pa

    arrays = {}
    in_order = sorted(enumerate(columns or [(b"element", 0)]), key=lambda column: column[1][1])
    for i, (name, _) in in_order:
        cells = pa.array([row[5 + i] for row in rows], pa.binary())
        with suppress(pa.ArrowInvalid):  # They are not UTF-8.
            cells = cells.cast(pa.string())
        arrays[name.decode(errors="backslashreplace")] = cells
    kinds = {
        "count": pa.int64(),
        "line": pa.int64(),
        "pair": pa.int64(),
        "fingerprint": pa.binary(32),
    }
    if any(row[4] is not None for row in rows):
        kinds["file"] = pa.string()
    prefix = "_"
    while any(prefix + word in arrays for word in kinds):
        prefix += "_"
    for i, (word, kind) in enumerate(kinds.items()):
        arrays[prefix + word] = pa.array([row[i] for row in rows], kind)
    return pa.table(arrays)


def _diff(
    summary: Mapping[str, Any],
    not_compared: Sequence[str],
    sentences: Sequence[str],
    columns: list[tuple[bytes, int]],
    *rows: Sequence[Sequence[Any]],
) -> Diff:
    counts = ("same", "complete", "only_left", "only_right", "changed")
    return Diff(
        **{name: summary[name] for name in counts},
        estimate=summary.get("estimate"),
        columns_only_left=tuple(map(str, summary["columns_only_left"])),
        columns_only_right=tuple(map(str, summary["columns_only_right"])),
        table_only=summary.get("table_only"),
        not_compared=tuple(not_compared),
        left=_table(columns, rows[0]),
        right=_table(columns, rows[1]),
        _sentences=tuple(sentences),
    )


def compare(
    data: Sequence[object],
    shared: Mapping[str, Any],
    own_options: Sequence[Mapping[str, Any] | None],
    settings: Settings,
    open_side: Callable[[Any, str, _options.Words], AbstractContextManager[_sources.Side]],
    tables: bool = False,
) -> dict[str, Diff]:
    """`data` and `own_options` are the left's and the right's. One table has the name ""."""
    names = "left", "right"
    flags = [_options.words_of(own or {}) for own in own_options]
    with ExitStack() as stack:
        sides = [
            _sources.Side(name.encode(), own, sketch=each._sketch)
            if isinstance(each, Sketch)
            else stack.enter_context(open_side(each, name, own))
            for each, name, own in zip(data, names, flags, strict=True)
        ]
        results = _native.diff(sides[0], sides[1], _options.words_of(shared), settings, tables)
    indexes = sorted(
        {name for side in sides if side.opened for name in side.opened.unnamed_indexes}
    )
    named = set(map(str, json.loads(results[-1][0])["not_compared"]))
    more = ", ".join(index for index in indexes if index not in named)
    about_indexes = [f"Not compared: unnamed index {more}."] if more else []
    not_compared = sorted({*named, *indexes})
    diffs = {}
    for text, sentences, doubts, columns, left_rows, right_rows in results:
        summary = json.loads(text)
        for each, name, side in zip(data, names, sides, strict=True):
            if summary[name]["elements"] is not None:
                require_whole(each, side.opened, summary[name]["elements"])
        for i, finding in enumerate(reversed(summary["differing_columns"]), 1):
            sentences[-i] += advice(finding["flags"])
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=3)
        diffs[str(summary.get("table", ""))] = _diff(
            summary, not_compared, [*about_indexes, *sentences], columns, left_rows, right_rows
        )
    return diffs


@_options.lists_options()
def diff(
    left: _sources.Data | Sketch,
    right: _sources.Data | Sketch,
    *,
    key: str | Iterable[str] = (),
    limit: int | None = None,
    left_options: Mapping[str, object] | None = None,
    right_options: Mapping[str, object] | None = None,
    as_is: bool = False,
    max_memory: int = _native.DEFAULT_MEMORY,
    suite: str | None = None,
    domain: bytes | str | None = None,
    threads: int | None = None,
    rsh: str | None = None,
    remote_program: str = "curvesum",
    **options: object,
) -> Diff:
    """The rows that only one side has, whatever their order. It needs pyarrow for its result.

    Each side is a table as for `digest_table`, a `Sketch`, or a path or URL as for `curvesum diff`.
    Each argument does what the command's flag of that name does.
    """
    settings = Settings(key, limit, as_is, max_memory, suite, domain, threads, rsh, remote_program)
    own = left_options, right_options
    return compare((left, right), options, own, settings, _sources.open_side)[""]


@_options.lists_options()
def diff_tables(
    left: str | os.PathLike[str],
    right: str | os.PathLike[str],
    *,
    key: str | Iterable[str] = (),
    limit: int | None = None,
    left_options: Mapping[str, object] | None = None,
    right_options: Mapping[str, object] | None = None,
    as_is: bool = False,
    max_memory: int = _native.DEFAULT_MEMORY,
    suite: str | None = None,
    domain: bytes | str | None = None,
    threads: int | None = None,
    rsh: str | None = None,
    remote_program: str = "curvesum",
    **options: object,
) -> dict[str, Diff]:
    """`diff` for each table of two databases or folders, by its name. A side may be sketches."""
    settings = Settings(key, limit, as_is, max_memory, suite, domain, threads, rsh, remote_program)
    own = left_options, right_options
    return compare((left, right), options, own, settings, _sources.open_side, tables=True)

"""Which rows two tables do not share."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from curvesum import _native, _options, _sources
from curvesum._settings import Tolerances, settings_of
from curvesum._sketch import Sketch
from curvesum._table import require_whole
from curvesum._wording import advice, in_keywords

if TYPE_CHECKING:
    import pyarrow as pa

_Path = str | os.PathLike[str]


class Note(NamedTuple):
    """What a move from the left to the right would trip over, although the rows may agree."""

    kind: str  # "sequence", "primary_key", "not_null" or "narrower_type".
    side: str
    column: str | None
    text: str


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
    # _count, _line, _pair and _fingerprint, for a folder _file, and with `live` _state.
    left: pa.Table = field(repr=False)
    right: pa.Table = field(repr=False)
    _sentences: tuple[str, ...] = field(repr=False)
    table_right: str | None = None  # In diff_tables, the right side's name, if that is another.
    columns_paired: tuple[tuple[str, str], ...] = ()  # Left and right names that differ.
    error: str | None = None  # In diff_tables, why this table could not be compared.
    notes: tuple[Note, ...] = ()
    within_tolerance: int = 0  # Pairs of rows, which the other counts leave out.
    # How many of the changed rows differ in each column. If `changed` is None, these are counted
    # in a sample of `pairs_counted`.
    changed_by_column: Mapping[str, int] = field(default_factory=dict)
    pairs_counted: int = 0
    # With `live`, how many keys were only in flight, and how many could not be judged.
    settled: int = 0
    undecided: int = 0
    undecided_cause: str | None = None
    waited_out: bool = False  # Whether no position in a log showed how far the copy had come.
    being_written: bool = False  # Without `live`, whether rows differ and a server took writes.

    def __str__(self) -> str:
        """The counts, and the likely cause if many rows differ."""
        return "\n".join(self._sentences)

    def __bool__(self) -> bool:
        raise TypeError("a Diff is neither true nor false: test its member `same`")


def _table(columns: list[tuple[bytes, int]], rows: Sequence[Sequence[Any]], live: bool) -> pa.Table:
    import pyarrow as pa

    arrays = {}
    in_order = sorted(enumerate(columns or [(b"element", 0)]), key=lambda column: column[1][1])
    for i, (name, _) in in_order:
        cells = pa.array([row[6 + i] for row in rows], pa.binary())
        with suppress(pa.ArrowInvalid):  # They are not UTF-8.
            cells = cells.cast(pa.string())
        arrays[name.decode(errors="backslashreplace")] = cells
    kinds = {
        "count": pa.int64(),
        "line": pa.int64(),
        "pair": pa.int64(),
        "fingerprint": pa.binary(32),
        "file": pa.string() if any(row[4] is not None for row in rows) else None,
        "state": pa.string() if live else None,
    }
    prefix = "_"
    while any(prefix + word in arrays for word, kind in kinds.items() if kind is not None):
        prefix += "_"
    for i, (word, kind) in enumerate(kinds.items()):
        if kind is not None:
            arrays[prefix + word] = pa.array([row[i] for row in rows], kind)
    return pa.table(arrays)


def _diff(
    summary: Mapping[str, Any],
    not_compared: Sequence[str],
    sentences: Sequence[str],
    columns: list[tuple[bytes, int]],
    *rows: Sequence[Sequence[Any]],
) -> Diff:
    counts = ("same", "complete", "only_left", "only_right", "changed", "within_tolerance")
    return Diff(
        **{name: summary[name] for name in counts},
        estimate=summary.get("estimate"),
        changed_by_column=summary["changed_by_column"],
        pairs_counted=summary["pairs_counted"],
        columns_only_left=tuple(map(str, summary["columns_only_left"])),
        columns_only_right=tuple(map(str, summary["columns_only_right"])),
        table_only=summary.get("table_only"),
        table_right=summary.get("table_right"),
        columns_paired=tuple((p["left"], p["right"]) for p in summary["columns_paired"]),
        error=in_keywords(summary["error"]) if "error" in summary else None,
        notes=tuple(Note(**note) for note in summary["notes"]),
        not_compared=tuple(not_compared),
        settled=summary.get("settled", 0),
        undecided=summary.get("undecided", 0),
        undecided_cause=summary.get("undecided_cause") and in_keywords(summary["undecided_cause"]),
        waited_out=summary.get("waited_out", False),
        being_written=summary.get("being_written", False),
        left=_table(columns, rows[0], "settled" in summary),
        right=_table(columns, rows[1], "settled" in summary),
        _sentences=tuple(sentences),
    )


def compare(
    data: Sequence[object],
    shared: Mapping[str, Any],
    own_options: Sequence[Mapping[str, Any] | None],
    settings: _options.Words,
    open_side: Callable[[Any, str, _options.Words], AbstractContextManager[_sources.Side]],
    config: _Path | None = None,
    tables: bool = False,
) -> dict[str, Diff]:
    """`data` and `own_options` are the left's and the right's. One table has the name ""."""
    names = "left", "right"
    if config is None and any(each is None for each in data):
        raise TypeError("a diff needs two sides, or a config that names them")
    if any(isinstance(each, str) and not each for each in data):
        raise FileNotFoundError("the name of a side is empty")
    data = ["" if each is None else each for each in data]
    flags = [_options.words_of(own or {}) for own in own_options]
    with ExitStack() as stack:
        sides = [
            _sources.Side(name.encode(), own, sketch=each._sketch)
            if isinstance(each, Sketch)
            else stack.enter_context(open_side(each, name, own))
            for each, name, own in zip(data, names, flags, strict=True)
        ]
        path = None if config is None else os.fsencode(config)
        results, quiet = _native.diff(
            sides[0], sides[1], _options.words_of(shared), settings, path, tables
        )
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
            sentence, *about_config = sentences[-i].split("\n")
            sentences[-i] = "\n".join([sentence + advice(finding["flags"]), *about_config])
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=3)
        if quiet and summary["same"] and not summary["notes"]:
            continue
        diffs[str(summary.get("table", ""))] = _diff(
            summary, not_compared, [*about_indexes, *sentences], columns, left_rows, right_rows
        )
    return diffs


@_options.lists_options()
def diff(
    left: _sources.Data | Sketch | None = None,
    right: _sources.Data | Sketch | None = None,
    *,
    key: str | Iterable[str] = (),
    tolerance: Tolerances | None = None,
    limit: int | None = None,
    left_options: Mapping[str, object] | None = None,
    right_options: Mapping[str, object] | None = None,
    config: _Path | None = None,
    schema: bool | None = None,
    as_is: bool | None = None,
    live: bool | None = None,
    settle: int | None = None,
    sql: _Path | None = None,
    max_memory: int | None = None,
    suite: str | None = None,
    domain: bytes | str | None = None,
    threads: int | None = None,
    rsh: str | None = None,
    remote_program: str | None = None,
    **options: object,
) -> Diff:
    """The rows that only one side has, whatever their order. It needs pyarrow for its result.

    Each side is a table as for `digest_table`, a `Sketch`, or a path or URL as for `curvesum diff`.
    `config` may name it instead. Each argument does what the command's flag of that name does.
    """
    settings = settings_of(
        key=key,
        tolerance=tolerance,
        limit=limit,
        schema=schema,
        as_is=as_is,
        live=live,
        settle=settle,
        sql=sql,
        max_memory=max_memory,
        suite=suite,
        domain=domain,
        threads=threads,
        rsh=rsh,
        remote_program=remote_program,
    )
    own = left_options, right_options
    return compare((left, right), options, own, settings, _sources.open_side, config)[""]


@_options.lists_options()
def diff_tables(
    left: _Path | None = None,
    right: _Path | None = None,
    *,
    key: str | Iterable[str] = (),
    tolerance: Tolerances | None = None,
    rename_table: Mapping[str, str] | None = None,
    quiet: bool | None = None,
    limit: int | None = None,
    left_options: Mapping[str, object] | None = None,
    right_options: Mapping[str, object] | None = None,
    config: _Path | None = None,
    schema: bool | None = None,
    as_is: bool | None = None,
    live: bool | None = None,
    settle: int | None = None,
    sql: _Path | None = None,
    max_memory: int | None = None,
    suite: str | None = None,
    domain: bytes | str | None = None,
    threads: int | None = None,
    rsh: str | None = None,
    remote_program: str | None = None,
    **options: object,
) -> dict[str, Diff]:
    """`diff` for each table of two databases or folders, by its name. A side may be sketches.

    A table that cannot be read has an `error`, and is not `same`. `quiet` leaves out the tables
    that are the same and have no notes.
    """
    settings = settings_of(
        key=key,
        tolerance=tolerance,
        rename_table=rename_table,
        quiet=quiet,
        limit=limit,
        schema=schema,
        as_is=as_is,
        live=live,
        settle=settle,
        sql=sql,
        max_memory=max_memory,
        suite=suite,
        domain=domain,
        threads=threads,
        rsh=rsh,
        remote_program=remote_program,
    )
    own = left_options, right_options
    return compare((left, right), options, own, settings, _sources.open_side, config, tables=True)

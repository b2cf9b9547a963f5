"""Which rows two Spark DataFrames do not share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame

from curvesum import _arrow, _native, _options, _sources
from curvesum._diff import Diff, compare
from curvesum._settings import Tolerances, settings_of
from curvesum._sketch import Sketch
from curvesum._spark_rows import Layout, require_frame, select

# An answer is a sketch of up to a sixteenth of max_memory. The driver holds only so many at once.
_ANSWERS_AT_ONCE = 32


def _answer(
    layout: Layout, request: bytes, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    answer = _native.answer_for_shard(layout.input(batches), request)
    yield pa.record_batch({"answer": pa.array([answer], pa.binary())})


def _ask(rows: DataFrame, layout: Layout, request: bytes) -> Iterator[bytes]:
    """Runs one job, whose tasks read their own partitions and so shuffle no rows."""
    tasks = rows.sparkSession.sparkContext.defaultParallelism
    answers = rows.coalesce(tasks).mapInArrow(partial(_answer, layout, request), "answer binary")
    if tasks <= _ANSWERS_AT_ONCE:
        results: Iterable[Any] = answers.collect()
    else:
        results = answers.repartition(-(-tasks // _ANSWERS_AT_ONCE)).toLocalIterator()
    return (bytes(answer) for (answer,) in results)


@contextmanager
def _open_side(df: DataFrame, name: str, flags: _options.Words) -> Iterator[_sources.Side]:
    require_frame(df)
    selected = []

    def rows(options: _native.Options) -> _arrow.Input:
        selected.append(select(df, options))
        side.opened = selected[0][1].input()._replace(allow_empty=options.allow_empty)
        return side.opened

    yield (
        side := _sources.Side(name.encode(), flags, rows, shards=lambda r: _ask(*selected[0], r))
    )


@_options.lists_options(only_tables=True)
def diff(
    left: DataFrame | Sketch,
    right: DataFrame | Sketch,
    *,
    key: str | Iterable[str] = (),
    tolerance: Tolerances | None = None,
    limit: int | None = None,
    left_options: Mapping[str, object] | None = None,
    right_options: Mapping[str, object] | None = None,
    as_is: bool = False,
    max_memory: int | None = None,
    suite: str | None = None,
    domain: bytes | str | None = None,
    **options: object,
) -> Diff:
    """What `curvesum.diff` gives for these rows, but for their line numbers.

    Only sketches and differing rows leave the executors. Each frame is computed at least twice if
    they differ, and must give the same rows each time.
    """
    settings = settings_of(
        key=key,
        tolerance=tolerance,
        limit=limit,
        as_is=as_is,
        max_memory=max_memory,
        suite=suite,
        domain=domain,
    )
    return compare((left, right), options, (left_options, right_options), settings, _open_side)[""]

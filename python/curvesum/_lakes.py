"""Tables that their own library scans: pyarrow's datasets, Delta and Iceberg.

The package imports none of those libraries itself. What one cannot read is its own error.
"""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from curvesum import _arrow


class _Scanned(Protocol):
    @property
    def schema(self) -> object: ...


class _IcebergScan(Protocol):
    def to_arrow_batch_reader(self) -> object: ...


Table = _Scanned | _IcebergScan


class Lake(NamedTuple):
    schema: Any  # One of pyarrow's.
    # Gives the named columns in the schema's order, or with None all of them.
    scan: Callable[[list[str] | None], _arrow.Source]
    # Errors of our own that arose in a scan, whose stream passes on only their tracebacks.
    faults: Sequence[Exception] = ()


def _is(table: object, module: str, name: str) -> bool:
    return isinstance(table, getattr(sys.modules.get(module), name, ()))


def _is_iceberg(table: object) -> bool:
    return any(_is(table, "pyiceberg.table", name) for name in ("Table", "BaseScan", "TableScan"))


def has_versions(table: object) -> bool:
    """Whether each scan of its `Lake` gives the same rows, whatever is written meanwhile."""
    return _is(table, "deltalake", "DeltaTable") or _is_iceberg(table)


def lake_of(table: object, takes_all: bool) -> Lake | None:
    if _is(table, "pyarrow.dataset", "Dataset"):
        return _dataset(table, takes_all)
    if _is(table, "deltalake", "DeltaTable"):
        return _delta(table)
    return _iceberg(table) if _is_iceberg(table) else None


def _delta(table: Any) -> Lake:  # noqa: ANN401
    import pyarrow as pa

    if not hasattr(table, "scan"):
        raise TypeError("this deltalake has no DeltaTable.scan, for deleted rows: upgrade it")
    version = table.version()

    def scan(names: list[str] | None) -> Any:  # noqa: ANN401
        rows = table.scan(columns=names)
        if table.version() != version:
            raise ValueError(
                f"the DeltaTable was moved from version {version} to {table.version()} while it was"
                " read: give the diff one of its own"
            )
        return rows

    return Lake(pa.schema(table.schema().to_arrow()), scan)


def _iceberg(table: Any) -> Lake:  # noqa: ANN401
    import pyarrow as pa

    whole = table.scan() if _is(table, "pyiceberg.table", "Table") else table

    def scan(names: list[str] | None) -> Any:  # noqa: ANN401
        # A second selection would lose what the first has of a struct.
        narrowed = whole.select(*names) if names and "*" in whole.selected_fields else whole
        rows = narrowed.to_arrow_batch_reader()
        if names in (None, rows.schema.names):
            return rows
        schema = pa.schema(map(rows.schema.field, names or ()))
        return pa.RecordBatchReader.from_batches(schema, (batch.select(names) for batch in rows))

    return Lake(whole.projection().as_arrow(), scan)


def _keeps_values(own: Any, wanted: Any) -> bool:  # noqa: ANN401
    """Whether a cast between the types loses nothing. Some that pyarrow calls safe do."""
    import pyarrow as pa

    own, wanted = (t.value_type if pa.types.is_dictionary(t) else t for t in (own, wanted))
    if len({re.sub(r"\blarge_|_view\b", "", str(kind)) for kind in (own, wanted)}) == 1:
        return True
    try:
        both = [pa.schema([("", kind)]) for kind in (wanted, own)]
        return bool(pa.unify_schemas(both, promote_options="permissive") == both[0])
    except pa.ArrowException:
        return False


def _agrees(file: Any, name: str, wanted: Any, value: object) -> bool:  # noqa: ANN401
    """Whether the file's own column has only the value that its folder gives."""
    import pyarrow as pa

    own = file.format.make_fragment(file.path, file.filesystem).to_table(columns=[name])[0]
    try:
        return all(each == value for each in own.unique().cast(wanted).to_pylist())
    except pa.ArrowException:
        return False


def _loss_in(file: Any, read: Any, known: list[str] | None) -> str | None:  # noqa: ANN401
    """What a scan of the schema `read` loses of the file. Its columns must all be `known`."""
    import pyarrow.dataset as ds

    if file.format.default_extname in ("csv", "json"):
        return (
            f"pyarrow guesses the types of {file.path}, and can lose digits and late names:"
            " pass the path of the file or folder in place of the dataset"
        )
    by_folder = ds.get_partition_keys(file.partition_expression)
    advice = "give the dataset a schema that fits all its files, as pyarrow.unify_schemas makes"
    for own in file.physical_schema:
        column = f"column {own.name[:100]!r} of {file.path}"
        if own.name not in read.names:
            if known is not None and own.name not in known:
                return f"{column} is not in the dataset's schema: {advice}, or pass `columns`"
            continue
        wanted = read.field(own.name).type
        if own.name in by_folder and not _agrees(file, own.name, wanted, by_folder[own.name]):
            return f"{column} disagrees with its folder: correct one, or leave the column out"
        if own.name not in by_folder and not _keeps_values(own.type, wanted):
            return f"{column} is {own.type}, and not {wanted}: {advice}"
    return None


def _dataset(dataset: Any, takes_all: bool) -> Lake:  # noqa: ANN401
    """It takes its schema from its first file, and drops or casts what the others have."""
    import pyarrow as pa

    faults: list[Exception] = []

    def batches(scanner: Any) -> Iterator[Any]:  # noqa: ANN401
        checked = None
        for batch, file in scanner.scan_batches():
            if getattr(file, "path", checked) != checked:
                checked = file.path
                if loss := _loss_in(
                    file, batch.schema, dataset.schema.names if takes_all else None
                ):
                    faults.append(ValueError(loss))
                    raise faults[0]
            yield batch

    def scan(names: list[str] | None) -> Any:  # noqa: ANN401
        scanner = dataset.scanner(columns=names)
        return pa.RecordBatchReader.from_batches(scanner.projected_schema, batches(scanner))

    return Lake(dataset.schema, scan, faults)

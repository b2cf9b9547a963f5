"""Tables that their own library scans: pyarrow's datasets, Delta and Iceberg.

The package imports none of those libraries itself. What one cannot read is its own error.
"""

import sys
from collections.abc import Callable, Iterator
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
    whole = table.scan() if _is(table, "pyiceberg.table", "Table") else table

    def scan(names: list[str] | None) -> Any:  # noqa: ANN401
        return (whole if names is None else whole.select(*names)).to_arrow_batch_reader()

    return Lake(whole.projection().as_arrow(), scan)


def _keeps_values(own: Any, wanted: Any) -> bool:  # noqa: ANN401
    """Whether a cast between the types loses nothing. Some that pyarrow calls safe do."""
    import pyarrow as pa

    own, wanted = (t.value_type if pa.types.is_dictionary(t) else t for t in (own, wanted))
    if all(str(kind).endswith(("string", "string_view")) for kind in (own, wanted)):
        return True
    try:
        both = [pa.schema([("", kind)]) for kind in (wanted, own)]
        return bool(pa.unify_schemas(both, promote_options="permissive") == both[0])
    except pa.ArrowException:
        return False


def _dataset(dataset: Any, takes_all: bool) -> Lake:  # noqa: ANN401
    """It takes its schema from its first file, and drops or casts what the others have."""
    import pyarrow as pa

    def require_whole(file: Any, read: Any) -> None:  # noqa: ANN401
        # Text is parsed as the dataset's types, and has none of its own.
        typed = file.format.default_extname not in ("csv", "json")
        for own in file.physical_schema:
            if takes_all and own.name not in dataset.schema.names:
                lost = "is not in the dataset's schema"
            elif typed and own.name in read.names:
                wanted = read.field(own.name).type
                lost = "" if _keeps_values(own.type, wanted) else f"is {own.type}, and not {wanted}"
            else:
                continue
            if lost:
                raise ValueError(
                    f"column {own.name[:100]!r} of {file.path} {lost}: give the dataset a schema"
                    " that fits all its files, as pyarrow.unify_schemas makes, or pass `columns`"
                )

    def batches(scanner: Any) -> Iterator[Any]:  # noqa: ANN401
        checked = None
        for batch, fragment in scanner.scan_batches():
            if getattr(fragment, "path", checked) != checked:
                require_whole(fragment, batch.schema)
                checked = fragment.path
            yield batch

    def scan(names: list[str] | None) -> Any:  # noqa: ANN401
        scanner = dataset.scanner(columns=names)
        return pa.RecordBatchReader.from_batches(scanner.projected_schema, batches(scanner))

    return Lake(dataset.schema, scan)

"""One table with every type at its edges, as far as each engine can hold it."""

from typing import NamedTuple

ENGINES = ("postgres", "mysql", "sqlite", "duckdb")


class Column(NamedTuple):
    types: tuple  # In each of ENGINES, or None.
    values: list  # As SQL reads them.
    change: tuple  # The smallest change, from one value to another.


UUID = "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A1"
COLUMNS = {
    "big": Column(("bigint",) * 4, [str(-(2**63)), str(2**63 - 1)], (str(2**62), str(2**62 + 1))),
    "exact": Column(
        ("numeric", "decimal(38, 10)", None, "decimal(38, 10)"),
        ["-" + "9" * 28 + "." + "9" * 10, "10.50"],
        ("1", "1.0000000001"),
    ),
    "single": Column(
        ("real", "float", "real", "float"), ["3.402823e38", "1.1754944e-38"], ("0.1", "0.10000001")
    ),
    "twice": Column(
        ("float8", "double", "real", "double"),
        ["1e23", "-1.7976931348623157e308", "2.2250738585072014e-308"],
        ("0.3", "0.30000000000000004"),
    ),
    "flag": Column(("boolean",) * 4, ["0", "1"], ("0", "1")),
    "day": Column(("date",) * 4, ["0001-01-01", "9999-12-31"], ("2024-02-28", "2024-02-29")),
    "moment": Column(
        ("timestamptz", "datetime(6)", "datetime", "timestamptz"),
        ["1000-01-01 00:00:00", "9999-12-31 23:59:59.999999"],
        ("1970-01-01 00:00:00", "1969-12-31 23:59:59.999999"),
    ),
    "stamp": Column(
        ("timestamp", "timestamp(6)", "text", "timestamp"),
        ["1970-01-01 00:00:01", "2038-01-19 03:14:07.990"],
        ("2026-03-29 02:30:00", "2026-03-29 02:30:00.000001"),
    ),
    "clock": Column(
        ("time", "time(6)", "time", "time"),
        ["00:00:00", "23:59:59.999999"],
        ("09:05:00", "09:05:00.000001"),
    ),
    "span": Column(
        ("interval", None, "interval", "interval"),
        ["1 year 2 mons 3 days 04:05:06.5", "838:59:59"],
        ("1 mon", "30 days"),
    ),
    "ref": Column(
        ("uuid", "char(36)", "uuid", "uuid"),
        ["00000000-0000-0000-0000-000000000000", UUID + "1"],
        (UUID + "1", UUID + "0"),
    ),
    "bytes": Column(("bytea", "blob", "blob", "blob"), [b"", bytes(range(256))], (b"a", b"a\0")),
    "code": Column(("char(5)", "char(5)", "text", "text"), ["", " a"], ("007", "7")),
    "doc": Column(
        ("jsonb", "json", "json", "json"),
        ['{"b": [1.50, null], "a": "é\\n"}', "[]"],
        ('{"a": 1}', '{"a": "1"}'),
    ),
    "list": Column(("int[]", "json", "json", "int[]"), [[], [1, None]], ([1, 2, 3], [1, 2, 4])),
    "note": Column(("text",) * 4, ["", "\\N", "a\tb\r\n\\'\"😀 " * 100], (None, "")),
}


def columns_of(engine):
    return [name for name, column in COLUMNS.items() if column.types[ENGINES.index(engine)]]


def rows(damaged):
    """Rows of edges and NULLs, and then for each column a row that `damaged` changes."""
    edges = [
        {name: column.values[i] for name, column in COLUMNS.items() if i < len(column.values)}
        for i in range(4)
    ]
    changes = [{name: column.change[damaged]} for name, column in COLUMNS.items()]
    return [{"id": str(i), **row} for i, row in enumerate(edges + changes)]


def _literal(value, engine):
    if value is None:
        return "NULL"
    if isinstance(value, bytes):
        forms = {"postgres": "'\\x{}'", "duckdb": "unhex('{}')"}
        return forms.get(engine, "x'{}'").format(value.hex())
    if isinstance(value, list):
        items = ",".join("null" if item is None else str(item) for item in value)
        return f"'{{{items}}}'" if engine == "postgres" else f"'[{items}]'"
    text = "'" + value.replace("'", "''") + "'"
    if engine == "mysql":
        return text.replace("\\", "\\\\").replace("\r", "\\r")
    # The shells of the others drop a CR at the end of a line.
    return text.replace("\r", f"' || {'char' if engine == 'sqlite' else 'chr'}(13) || '")


def script(engine, table, damaged):
    names = columns_of(engine)
    declared = (f"{name} {COLUMNS[name].types[ENGINES.index(engine)]}" for name in names)
    zone = {"mysql": "SET time_zone = '+00:00';", "sqlite": ""}.get(engine, "SET TimeZone = 'UTC';")
    inserts = (
        f"INSERT INTO {table} VALUES ("
        + ", ".join(_literal(row.get(name), engine) for name in ["id", *names])
        + ");\n"
        for row in rows(damaged)
    )
    create = f"CREATE TABLE {table} (id int PRIMARY KEY, {', '.join(declared)});\n"
    return zone + create + "".join(inserts)

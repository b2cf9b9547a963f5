"""Types, and values of them that no two engines would spell alike by chance."""

import datetime
import math
import struct
from typing import NamedTuple

from tests.repair.scripts import Sql
from tests.sources import every_type
from tests.sources.each_engine import MARIADB


class Kind(NamedTuple):
    types: dict  # By engine.
    values: list  # With distinct spellings. One that is a dict has a form for each engine.


# What the clients would act on outside a literal. Each command would only make a file.
COMMANDS = [
    "\\! touch ran",
    "\n\\! touch ran\n",
    "\nsystem touch ran\n",
    "\n.shell touch ran\n",
    "\ndelimiter !\n",
    "\ngo\n",
    "\n/\n",
    "\n\\.\n",
    "\n\\q\n",
    "`touch ran`",
]
PUNCTUATION = ["'", "''", '"', "`", "\\", "\\'", "\\\\", ";", "$$", "$a$", ":var", ":'var'", "?"]
PUNCTUATION += ["--", "-- ", "#", "/*", "*/", "/*!", "%s", "%", "_", "[", "]", "{}", "@a", "\t"]
PUNCTUATION += ["\n", "\n\n", "\n-- a\n", "\n#a\n", "';\nCOMMIT;\n", "é", "表\\", "ぁ'", "中`"]
TEXTS = [*COMMANDS, *PUNCTUATION, "\r", "\r\n", "\x1a", "\x1b[0m", "\x7f", "\ufeff", "\u2028", "😀"]
TEXTS += ["NULL", "\\N", "\\x41", "x'41'", "1e3", " "]

POSTGRES_TYPES = """
    CREATE TYPE mood AS ENUM ('sad', 'it''s \\ fine', '', 'NULL');
    CREATE TYPE pair AS (z bytea, a text[], n numeric, t timestamptz);
    CREATE TYPE spot AS (x int, name text);
    CREATE DOMAIN cents AS numeric(8, 2) CHECK (VALUE <> 13);
    CREATE DOMAIN tags AS text[];
    CREATE DOMAIN document AS json;
"""

_FLOATS = ["NaN", "Infinity", "-Infinity", "0.1"]
_POSTGRES = {
    "smallint": ["-32768", "32767", "0"],
    "numeric": ["1.50", "100.000", "1e-40", "1e60", "NaN", "Infinity", "-Infinity"],
    "numeric(3, -2)": ["99900", "-100"],
    "real": [*_FLOATS, "1e-45", "7.038531e-26", "1700000128"],
    "float8": [*_FLOATS, "5e-324", "-0", "9007199254740993"],
    "money": ["1234.50", "-0.75", "-92233720368547758.08"],
    "date": ["0044-03-15 BC", "0001-12-31 BC", "5874897-12-31", "infinity", "-infinity"],
    "timestamp": ["4713-01-01 00:00:00.5 BC", "294276-12-31 23:59:59.999999", "infinity"],
    "timestamptz": ["0044-03-15 12:00+00 BC", "1880-01-02 03:04:05+00", "-infinity"],
    "timestamptz(0)": ["2026-10-25 00:30+00", "2026-10-25 01:30+00"],
    "time": ["24:00", "00:00", "12:00:00.000001"],
    "timetz": ["01:02+03", "00:02+02", "23:59:59.5-15:59"],
    "interval": ["1 day", "25 hours", "-1 day +1 second", "-1 year -2 days -3 hours", "1 mon"],
    "interval year to month": ["1-2", "-3 mons"],
    "char(4)": ["a", " a", "A", "", "é\\"],
    "varchar(4)": ["a", "a ", "A", "", "😀😀😀😀"],
    '"char"': ["a", "\\", "\\303"],
    "name": ["pg_class", "A b"],
    "bit(3)": ["101", "000", "001"],
    "varbit": ["", "0", "00", "1" * 70],
    "json": ['{ "b": 1.50,  "a": 2 }', '{"a": 1, "a": 2}', "null", '"\\u0000"', '"1"', "1"],
    "jsonb": ['{"a": 1.50}', "null", '"null"', "[]", "{}", '"\\\\\'"', "1e40"],
    "xml": ["<a b='1'>é</a>", "text <b/>", ""],
    "inet": ["10.0.0.1", "10.0.0.1/8", "::ffff:1.2.3.4"],
    "cidr": ["10.0.0.0/8", "::/0"],
    "macaddr": ["08:00:2b:01:02:03", "08:00:2b:01:02:04"],
    "point": ["(1,2)", "(1,2.0000000000000004)", "(1e23,NaN)"],
    "box": ["(1,4),(0,0)", "(2,2),(0,0)"],  # Their `=` compares areas.
    "circle": ["<(0,0),1>", "<(5,5),1>"],
    "path": ["[(0,0),(1,1)]", "((0,0),(2,0.1))"],
    "polygon": ["((0,0),(1,1),(1,0))", "((1,1),(1,0),(0,0))"],
    "tsvector": ["a:1 'b c':2A", ""],
    "jsonpath": ["$.a[*] ? (@ > 1)", "$"],
    "oid": ["0", "4294967295"],
    "pg_lsn": ["0/0", "16/B374D848"],
    "int4range": ["[1,5)", "empty", "(,)"],
    "numrange": ["[1.50,2]", "[1.5,2]", "(,0.1)"],
    "tstzrange": ["[2026-01-02 03:04+00,infinity)", "[0044-03-15 BC,2026-02-01)"],
    "datemultirange": ["{[2026-01-02,2026-02-01), [2026-03-04,)}", "{}"],
    "mood": ["sad", "it's \\ fine", "", "NULL"],
    "mood[]": ["{sad,NULL}", '{"NULL",""}'],
    "cents": ["1.50", "-999999.99"],
    "tags": ["{a,b}", '{"a,b"}'],
    "document": ['{"a" : 1}', "[ ]"],
    "int[]": ["{{1,2},{3,NULL}}", "{1,2}", "[0:1]={1,2}", "{}", "{NULL}"],
    "text[]": ['{"NULL",NULL}', '{""}', '{"\\"{,}\\\\"," a\n"}', "{é}"],
    "numeric[]": ["{1.50,NaN}", "{1.51}"],
    "float8[]": ["{0.30000000000000004,-Infinity}", "{0.3,-Infinity}"],
    "bytea[]": ['{"\\\\x00ff","\\\\x"}', "{NULL}"],
    "timestamptz[]": ['{"2026-01-02 03:04+00",infinity}', '{"0044-03-15 BC"}'],
    "interval[]": ['{"1 day","-1 mon +2 hours"}', "{25:00}"],
    "json[]": ['{"null",NULL}', '{"{\\"a\\" : 1}"}'],
    "box[]": ["{(1,1),(0,0);(2,2),(0,0)}", "{}"],
    "pair": ['("\\\\xff","{a,""b c""}",1.50,"2026-01-02 03:04+00")', "(,,,)", "(,{},,)"],
    "spot[]": ['{"(1,a)","(,)",NULL}', '{"(1,\\"\\")"}'],
}

_POINT = "ST_GeomFromText('POINT(1 2)', 4326)"
_MYSQL = {
    "tinyint(1)": [-128, 0, 2],
    "bigint unsigned": [0, 2**63, 2**64 - 2, 2**64 - 1],
    "int(5) zerofill": [7, 123456],
    "decimal(65, 30)": ["9" * 35 + "." + "9" * 30, "9" * 35 + "." + "9" * 29 + "8", "-1.5"],
    # The shortest digits of the first, read as a double and then narrowed, give the second.
    "float": [7.038530691851209e-26, 7.038531308148791e-26, "1e-45", "16777216", "0.1"],
    "float(7, 3)": ["1.1", "-9999.999"],
    "double": ["5e-324", "1e23", "0.1"],
    "bit(1)": [0, 1],
    "bit(64)": [0, 49, 2**64 - 2, 2**64 - 1],
    "year": [0, 1901, 2000, 2155],
    "date": ["0000-00-00", "2026-00-00", "2026-02-00", "0000-01-01"],
    "datetime(3)": ["0000-00-00", "2026-01-02 03:04:05.5", "2026-00-01 03:04:05"],
    "timestamp NULL": ["0000-00-00", "1970-01-01 00:00:01", "2038-01-19 03:14:07"],
    "time(2)": ["-838:59:58.25", "838:59:59", "-00:00:00.5"],
    "char(4)": ["a", "A", "á", " a", ""],
    "varchar(4)": ["a", "a ", "A", "", "a\0", "ß", "ss"],
    "varchar(4) CHARSET latin1": ["é€", "É€", "e€", "a ", "a", "Ã©"],
    "char(2) CHARSET cp932": [b"\x87\x90", b"\x81\xe0", b"\x95\x5c"],
    "text CHARSET cp1250": [b"\x81", b"\xe8", "?"],
    "varchar(4) CHARSET utf16": ["😀", "a", "A"],
    "tinytext CHARSET utf8mb3": ["é", "e"],
    "binary(4)": [b"", b"a", b"a ", b"\xff\0\0\1", b"A"],
    "varbinary(4)": [b"", b"\0", b"a", b"a\0", b"a ", b"\xbf\x27"],
    # A number would be taken as a position, and a text that is no member is stored as ''.
    "enum('2', '1', 'it''s', 'é')": ["1", "2", "it's", "é"],
    "set('2', '1', 'a b')": ["", "1", "2", "2,1,a b"],
    "json": ["null", '"null"', '"1"', "1", '{"a": 0.1, "b": "\\\\\'é"}', "18446744073709551615"],
    "geometry": [Sql(_POINT), Sql("POINT(1, 2)"), Sql("LINESTRING(POINT(0, 0), POINT(0.1, 1))")],
    "point": [Sql("POINT(1, 2)"), Sql("POINT(1, 2.0000000000000004)")],
}
if MARIADB:
    _MYSQL["uuid"] = [every_type.UUID + "1", every_type.UUID + "0"]
    _MYSQL["inet6"] = ["::1", "::ffff:1.2.3.4"]
else:
    _MYSQL["vector(2)"] = [b"\0\0\x80?", b"\0\0\x80?\0\0\0@"]

_MIXED = [7, -(2**63), 2.5, 1e300, math.inf, -math.inf, "abc", "ABC", "abc ", "", "a\0b", "a\0c"]
_MIXED += [b"\xff\0", b"xyz", Sql("CAST(x'fe' AS text)")]
_SQLITE = {
    "": [*_MIXED, "08", "1.50", 3.0],
    "integer": _MIXED,
    "real": _MIXED,
    "numeric": _MIXED,
    "blob": [*_MIXED, "12"],
    "text": [*_MIXED[6:], "007", "7", "7.0"],
    "text COLLATE nocase": ["a", "A", "a "],
    "text COLLATE rtrim": ["a", "a ", "A"],
    "boolean": [0, "yes", 2, "maybe"],
    "date": ["2026/01/31", "2026-02-30", 20260101],
    "datetime": ["2026-01-31T09:05:00.120+01:00", "2026-01-30", 1700000000, 2460000.5, "never"],
    "uuid": ["{" + every_type.UUID + "1}", bytes(range(16)), "none"],
    "json": ['{ "b": 1.50,  "a": 2 }', "{oops", 5, "null"],
}


def _each(*forms):
    """A value in PostgreSQL, MySQL, SQLite and DuckDB, as far as they are given."""
    return dict(zip(every_type.ENGINES, forms, strict=False))


def _kind(types, values):
    return Kind({engine: name for engine, name in _each(*types).items() if name}, values)


_ID = every_type.UUID.lower() + "1"
_ID_BYTES = bytes.fromhex(_ID.replace("-", ""))
# Types that differ between engines, as a migration would choose them.
_COUNTERPARTS = [
    _kind(("bit(8)", "bit(8)"), [_each("00000101", 5), _each("10000000", 128)]),
    _kind(("text[]", "set('a', 'b c')"), [_each('{a,"b c"}', "a,b c"), _each("{}", "")]),
    _kind(
        ("point", "point"),
        [_each(f"({xy})", Sql(f"POINT({xy})")) for xy in ("3.5, -8", "1e23, 0.1")],
    ),
    _kind(("money", "decimal(20, 2)", None, "decimal(20, 2)"), ["1234.50", "-0.75"]),
    _kind(("uuid", "binary(16)", "blob", "uuid"), [_each(_ID, _ID_BYTES, _ID_BYTES, _ID)]),
    _kind(("boolean", "bit(1)", "integer", "boolean"), [_each("t", 1, 1, 1), _each("f", 0, 0, 0)]),
    _kind(("timestamp", "date", "text", "date"), ["2026-01-31", "1000-01-01"]),
    _kind(("jsonb", "text", "text", "json"), ['{"a": [1, "\\\\"]}', "[]"]),
    _kind(("float8", "bigint", "real", "bigint"), [2**53, 2**60, -5]),
    _kind(("numeric(20)", "bigint unsigned", None, "ubigint"), [2**64 - 1, 0]),
    _kind(("smallint", "year", "int", "smallint"), [0, 1901, 2155]),
    _kind(("mood", "enum('NULL', 'sad')", "text", "enum('sad', 'NULL')"), ["sad", "NULL"]),
    _kind(("inet", "varchar(40)", "text", "text"), ["10.0.0.1", "10.0.0.1/8"]),
    _kind(("varchar(3)", "varchar(3) CHARSET latin1", "text", "text"), ["é€ÿ", "Ã©"]),
    _kind(("interval", "time(1)", "time", "interval"), ["838:59:58.5", "-25:00:00"]),
    _kind(("float8", None, "real", "double"), [math.inf, -math.inf, 5e-324]),
    _kind(("real", None, None, "float"), _FLOATS),
    _kind(
        ("real", "float"), [_each("7.038531e-26", 7.038530691851209e-26), _each("1e-45", "1e-45")]
    ),
    _kind(
        ("date", None, "date", "date"),
        [_each("0044-03-15 BC", None, "-0043-03-15", "0044-03-15 (BC)"), "infinity"],
    ),
    _kind(
        ("spot", "json", "json", "struct(x int, name text)"),
        [
            _each('(1,"a ""b")', *['{"x": 1, "name": "a \\"b"}'] * 2, Sql("(1, 'a \"b')")),
            _each("(,)", *['{"x": null, "name": null}'] * 2, Sql("{'x': NULL, 'name': NULL}")),
        ],
    ),
    _kind(
        ("text[]", "json", "json", "text[][]"),
        [
            _each(
                '{{"NULL",NULL},{"","{,}"}}',
                *['[["NULL", null], ["", "{,}"]]'] * 2,
                Sql("[['NULL', NULL], ['', '{,}']]"),
            )
        ],
    ),
]


def _double(pick):
    value = struct.unpack("d", pick.randbytes(8))[0]
    return value if math.isfinite(value) else _double(pick)


def _moment(pick):
    since = datetime.timedelta(microseconds=pick.randrange(10**6, 2**31 * 10**6))
    return str(datetime.datetime.fromisoformat("1970-01-01") + since)


_RANDOM = {
    "big": lambda pick: pick.randrange(-(2**63), 2**63),
    "exact": lambda pick: f"{pick.randrange(-(10**27), 10**27)}.{pick.randrange(10**10):010}",
    "single": lambda pick: f"{pick.randrange(1, 10**6)}e{pick.choice([-30, -12, -6, -3])}",
    "twice": _double,
    "day": lambda pick: _moment(pick)[:10],
    "moment": _moment,
    "stamp": _moment,
    "clock": lambda pick: _moment(pick)[11:],
    "bytes": lambda pick: pick.randbytes(pick.randrange(3, 40)),
    "note": lambda pick: "".join(pick.choices(TEXTS, k=6)),
}


def common(pick):
    """By the name of its column, each kind that a CSV file can hold too."""
    kinds = {}
    for name, column in every_type.COLUMNS.items():
        given = [value for value in (*column.values, *column.change) if value is not None]
        values = [value for i, value in enumerate(given) if value not in given[:i]]
        values += [_RANDOM[name](pick) for _ in range(12) if name in _RANDOM]
        kinds[name] = _kind(column.types, values)
    return kinds


def counterparts():
    return {f"other{i}": kind for i, kind in enumerate(_COUNTERPARTS)}


def own(engine):
    types = {"postgres": _POSTGRES, "mysql": _MYSQL, "sqlite": _SQLITE}[engine]
    return {f"own{i}": Kind({engine: name}, types[name]) for i, name in enumerate(types)}


# Types of primary keys, with values that the engine too takes to be distinct.
KEYS = {
    "postgres": {
        name: _POSTGRES[name]
        for name in (
            *("numeric", "real", "float8", "money", "date", "timestamptz", "timetz", "interval"),
            *("char(4)", "varchar(4)", "bit(3)", "varbit", "jsonb", "inet", "int4range", "mood"),
            *("cents", "int[]", "text[]", "pair"),
        )
    }
    | {"bytea": [b"", b"\0", b"\\"], "uuid": [_ID, "0" * 32], "boolean": ["t", "f"]},
    "mysql": {
        name: _MYSQL[name]
        for name in (
            *("bigint unsigned", "decimal(65, 30)", "float", "double", "bit(64)", "year", "date"),
            *("datetime(3)", "time(2)", "binary(4)", "varbinary(4)", "set('2', '1', 'a b')"),
            "enum('2', '1', 'it''s', 'é')",
        )
    }
    | {
        "timestamp(1)": ["1970-01-01 00:00:01", "2026-03-29 02:30:00.5"],
        "char(4) CHARSET latin1": ["é€", "b", ""],
        "varchar(4) COLLATE utf8mb4_bin": ["a", "A", "😀"],
    },
    "sqlite": {name: _SQLITE[name] for name in ("", "real", "blob", "text", "datetime", "uuid")}
    | {"integer": [0, -1, 2**63 - 1], "text COLLATE nocase": ["a", "B"]},
}

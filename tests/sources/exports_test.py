"""A table equals its own engine's exports, and differs from them after the least change."""

import subprocess
import unittest

from tests.sources import every_type
from tests.sources.each_engine import MARIADB, EachEngineTest
from tests.support import servers

TEXTS = (
    "'a b'",
    "''",
    "NULL",
    "'NULL'",
    "'null'",
    "'x,y'",
    "'it''s'",
    """'"\\'""",
    "'{[(=:'",
    "' é'",
)
# For each type, pairs of a value and the one that is most like it.
POSTGRES = {
    "text[]": [
        (f"ARRAY[{', '.join(TEXTS)}]", "'{}'"),
        ("'{NULL}'", "ARRAY['NULL']"),
        ("ARRAY['NULL']", "'{NULL}'"),
        ("'{a,b}'", "ARRAY['a,b']"),
        ("'{a,b}'", "'{b,a}'"),
        ("'{{a},{b}}'", "'{a,b}'"),
        ("'{}'", "ARRAY['']"),
        ("'{1}'", "'{01}'"),
    ],
    "float8[]": [("'{1e23,NaN,-Infinity,0.3}'", "'{1e23,NaN,-Infinity,0.30000000000000004}'")],
    "float4": [("1.1e10", "1.0999999e10"), ("4.3e9", "4.2999997e9"), ("1e-7", "1.0000001e-7")],
    "numeric[]": [("'{1.50,1e-30}'", "'{1.5,0}'")],
    "bytea": [("'cafe'", "'\\xcafe'"), ("'\\x5c783431'", "'A'")],
    "bytea[]": [("ARRAY['\\x00ff', '']::bytea[]", "ARRAY['\\x00fe', '']::bytea[]")],
    "timestamptz[]": [("'{2026-01-31 09:05Z,infinity}'", "'{2026-01-31 10:05Z,infinity}'")],
    "interval[]": [("'{1 day 1 second}'", "'{1 day}'")],
    "bool[]": [("'{t,f}'", "'{t,t}'")],
    "jsonb": [("""'"a b"'""", """'"a  b"'"""), ("""'"1"'""", "'1'"), ("'true'", """'"true"'""")],
    "jsonb[]": [
        ("""ARRAY['{"a": 1}', '"b"']::jsonb[]""", """ARRAY['{"a": "1"}', '"b"']::jsonb[]""")
    ],
    "box[]": [("'{(1,1),(0,0);(2,2),(0,0)}'", "'{(1,1),(0,0);(2,3),(0,0)}'")],
    "pair": [("ROW('2026-01-31', 'a', ARRAY[''])", "ROW('2026-01-31', 'a', NULL)")],
    "pair[]": [
        ("ARRAY[ROW(NULL, '', '{\"a b\"}')::pair]", "ARRAY[ROW(NULL, NULL, '{\"a b\"}')::pair]")
    ],
    "money": [("-1234.5", "-1234.51")],
    "money[]": [("'{1234.5}'", "'{1234.51}'")],
    "varbit": [("'0101'", "'101'")],
    "point": [("'(1,2)'", "'(1,2.0000000000000004)'")],
}
DUCKDB = {
    "text[]": [
        (f"[{', '.join(TEXTS)}]", "[]"),
        ("[NULL]", "['NULL']"),
        ("['NULL']", "[NULL]"),
        ("['a', 'b']", "['a, b']"),
        ("['\"a\"']", "['a']"),
        ("['\\']", "['\\\\']"),
    ],
    "blob": [("'cafe'", "'\\xCA\\xFE'"), ("'\\x0012'", "'\\x00\\x12'"), ("'a\\x5C'", "'a'")],
    "blob[]": [("['cafe', '\\x00:']", "['\\xCA\\xFE', '\\x00:']")],
    "float[]": [("[0.1, 1e30]", "[0.10000001, 1e30]")],
    "int[][]": [("[[1, 2], [], NULL]", "[[1, 2], NULL, []]")],
    "interval[2]": [("['1 year 2 days', '1 hour']", "['1 year 2 days', '2 hours']")],
    "json[]": [("""['{"a": [1, 2]}', '"b"']""", """['{"a": [2, 1]}', '"b"']""")],
    "json": [("""'"a b"'""", """'"a  b"'""")],
    """struct("it's" timestamptz, b decimal(4, 2)[], c bool)""": [
        ("ROW('2026-01-31 09:05:00Z', [1.5], true)", "ROW('2026-01-31 10:05:00Z', [1.5], true)")
    ],
    "map(text, date[])": [("MAP {'b': [], 'a=': ['2026-01-31']}", "MAP {'b': [], 'a=': []}")],
    "map(int, text)": [("MAP {1: 'x'}", "MAP {2: 'x'}")],
    "timestamp_ns": [("'2026-01-31 09:05:00.123456789'", "'2026-01-31 09:05:00.123456788'")],
}
SQLITE = {
    "blob": [("x'63616665'", "x'cafe'"), ("x'ff80'", "x'ff81'"), ("x'c3a9'", "x'e9'")],
    "real": [("1.0 / 3", "0.33333333333333337"), ("1e23", "1.0000000000000001e23"), ("100", "101")],
    "numeric": [("2.0 / 3", "0.6666666666666667"), ("9007199254740993", "9007199254740992")],
    "uuid": [(f"x'{'f1' * 16}'", f"x'{'f1' * 15}f0'")],
}
LINE = "LINESTRING(POINT(0, 0), POINT(0, 1), POINT(1e23, 0.1), POINT(0, 0))"
MYSQL = {
    "varbinary(99)": [("'cafe'", "x'cafe'"), ("repeat('xy', 40)", "'x'"), ("'\\x41'", "'A'")],
    "bit(12)": [("5", "4"), ("0x131", "0x130")],
    "bit(8)": [("49", "1"), ("200", "201")],
    "int(5) zerofill": [("7", "70")],
    "decimal(6, 2) zerofill": [("7.5", "7.51")],
    "year": [("0", "2000")],
    "datetime(3)": [("'0000-00-00'", "'0000-00-01'")],
    "set('a', 'b')": [("'a,b'", "'a'")],
    "json": [("""'"a b"'""", """'"a  b"'""")],
    "geometry": [
        ("POINT(1, 2)", "POINT(1, 2.0000000000000004)"),
        ("ST_GeomFromText('POINT(1 2)', 4326)", "ST_GeomFromText('POINT(1 2)', 4269)"),
        (f"MULTIPOLYGON(POLYGON({LINE}))", f"POLYGON({LINE})"),
        (
            f"GEOMETRYCOLLECTION(MULTILINESTRING({LINE}), MULTIPOINT(POINT(1, 2)))",
            f"GEOMETRYCOLLECTION(MULTILINESTRING({LINE}), POINT(1, 2))",
        ),
    ],
}


class ExportsTest(EachEngineTest):
    def printed(self, *command):
        environment = {"PGCLIENTENCODING": "UTF8", "LC_ALL": "C.UTF-8", "PATH": "/usr/bin:/bin"}
        return subprocess.check_output(command, env=environment)

    def of_postgres(self, table, _columns):
        psql = *self.postgres.client, self.name, "-c"
        yield "csv", self.printed(*psql, f"COPY {table} TO STDOUT CSV HEADER")
        for function in ("row_to_json", "to_jsonb"):
            yield "jsonl", self.printed(*psql, f"SELECT {function}(t) FROM {table} t")

    def of_duckdb(self, table, _columns):
        for ending, options in (("csv", "csv"), ("jsonl", "json"), ("json", "json, ARRAY")):
            self.sql("duckdb", f"COPY {table} TO '{self.folder}/out' (FORMAT {options});")
            yield ending, (self.folder / "out").read_bytes()

    def of_sqlite(self, table, _columns):
        for ending in ("csv", "json"):
            shell = servers.PROGRAMS / "sqlite3", "-init", "/dev/null", f"-{ending}", "-header"
            yield ending, self.printed(*shell, self.places["sqlite"][1], f"SELECT * FROM {table}")

    def of_mysql(self, table, columns):
        client = *self.mysql.client, "--default-character-set=utf8mb4", "-BNr", self.name, "-e"
        start = "SET time_zone = '+00:00'; SELECT"
        path = self.mysql.socket.parent / "out"
        path.unlink(missing_ok=True)
        self.printed(*client, f"{start} * FROM {table} INTO OUTFILE '{path}'")
        yield "mysqltext", "\t".join(columns).encode() + b"\n" + path.read_bytes()
        if not MARIADB:  # It writes bytes as they are, which is no JSON.
            members = ", ".join(f"'{name}', {name}" for name in columns)
            yield "jsonl", self.printed(*client, f"{start} JSON_OBJECT({members}) FROM {table}")

    def exports(self, engine, table, columns=("id", "v")):
        """The flags and the name of each."""
        for ending, data in getattr(self, "of_" + engine)(table.rpartition("#")[2], columns):
            self.write(f"export.{ending}", data)
            yield [*([f"--right-format={ending}"] * (ending == "mysqltext")), f"export.{ending}"]

    def assert_types(self, engine, types):
        for kind, pairs in types.items():
            good, bad = (self.table(engine, kind, each) for each in zip(*pairs, strict=True))
            self.output("sketch", "--output=sketch", good)
            for *flags, export in self.exports(engine, good):
                with self.subTest(kind=kind, export=(self.folder / export).read_bytes()):
                    self.assert_same(*flags, good, export)
                    self.assert_same(*flags, "sketch", export)
                    self.assert_same("--rsh=./rsh", *flags, good, "ssh://host/" + export)
                    self.assertEqual(self.changed(*flags, bad, export), list(range(len(pairs))))

    def test_postgres(self):
        self.sql("postgres", "CREATE TYPE pair AS (z timestamp, c char(3), a text[])")
        self.assert_types("postgres", POSTGRES)

    def test_duckdb(self):
        self.assert_types("duckdb", DUCKDB)

    def test_sqlite(self):
        self.assert_types("sqlite", SQLITE)

    def test_mysql(self):
        self.assert_types("mysql", MYSQL)

    def test_every_type_as_a_table_and_in_a_folder(self):
        # sqlite3 cuts a blob at its first NUL, and MySQL's text has six digits of a FLOAT.
        lost = {("sqlite", "csv"): {"bytes"}, ("mysql", "mysqltext"): {"single"}}
        for engine in every_type.ENGINES:
            columns = every_type.columns_of(engine)
            for table in ("good", "bad"):
                self.sql(engine, every_type.script(engine, table, table == "bad"))
            self.sql(engine, "CREATE TABLE empty_one (id int, v text);")
            url = self.url(engine)
            tables = {"good": ["id", *columns], "bad": ["id", *columns], "empty_one": ["id", "v"]}
            made = [getattr(self, "of_" + engine)(*each) for each in tables.items()]
            for i, exports in enumerate(zip(*made, strict=True)):
                ending, folder = exports[0][0], f"{engine}{i}"
                for table, (_, data) in zip(tables, exports, strict=True):
                    self.write(f"{folder}/{table}.{ending}", data)
                flags = [f"--right-format={ending}"] * (ending == "mysqltext")
                left_out = lost.get((engine, ending), set())
                with self.subTest(folder):
                    if left_out:
                        self.assertFalse(self.diff(*flags, url, folder)[1]["same"])
                    flags += [f"--exclude-columns={name}" for name in left_out]
                    self.assert_same(*flags, url, folder)
                    rows, _ = self.diff(*flags, url + "#good", f"{folder}/bad.{ending}")
                    pairs = zip(rows[::2], rows[1::2], strict=True)
                    changed = [k for a, b in pairs for k in a["row"] if a["row"][k] != b["row"][k]]
                    self.assertEqual(changed, [name for name in columns if name not in left_out])

    def test_duckdb_equals_its_export_of_the_whole_database(self):
        self.sql("duckdb", "CREATE TABLE t AS SELECT 0 AS id, ['a b'] AS v")
        self.sql("duckdb", f"EXPORT DATABASE '{self.folder}/all'")
        self.assertIn("schema.sql", self.output("diff", self.url("duckdb"), "all"))
        self.sql("duckdb", "UPDATE t SET v = ['a', 'b']")
        self.assertIn("1 changed", self.report(self.url("duckdb"), "all")[0])

    def test_what_an_export_has_lost_is_a_difference(self):
        for kind, value in (
            ("int[]", "'[0:1]={1,2}'"),
            ("jsonb", "'null'"),
            ("json[]", "'{\"null\"}'"),
        ):
            table = self.table("postgres", kind, [value])
            found = [self.changed(table, *export) for export in self.exports("postgres", table)]
            self.assertEqual(found, [[], [0], [0]], kind)
        table = self.table("postgres", "text", ["''", "NULL", "'a'"])
        psql = [each for each in self.postgres.client if each != "-XAtq"]
        query = "TABLE " + table.partition("#")[2]
        self.write("psql.csv", self.printed(*psql, "-X", "--csv", self.name, "-c", query))
        self.assertEqual(self.changed(table, "psql.csv"), [0])

    def test_text_that_no_export_has_is_not_taken_for_a_value(self):
        for engine, kind, value, texts in (
            ("postgres", "text[]", "'{}'", ['{"id":0,"v":{}}', '{"id":0,"v":""}']),
            ("postgres", "text[]", "'{1}'", ['{"id":0,"v":[1]}', "0,[1]"]),
            ("postgres", "int[]", "'{7}'", ['{"id":0,"v":["7"]}', "0,{007}", "0,{7}x"]),
            ("postgres", "text[]", "ARRAY['null']", ["0,{null}", '{"id":0,"v":[null]}']),
            ("postgres", "float8", "2 ^ 53", ["0,9007199254740993"]),
            ("postgres", "float8", "0.3", ["0,0.29999999999999999"]),
            ("postgres", "money", "12.34", ["0,1234", "0,€12.34", "0,12.341"]),
            ("duckdb", "float", "0.1", ["0,0.100000001", "0,0.10000000149011613"]),
            ("sqlite", "real", "0.3", ["0,0.3000000000000000001", "0,0.30000000000000001"]),
            ("mysql", "int(5) zerofill", "7", ["0,007"]),
        ):
            table = self.table(engine, kind, [value])
            for text in texts:
                name = "t.jsonl" if text.startswith("{") else "t.csv"
                self.write(name, "id,v\n" * (name == "t.csv") + text + "\n")
                self.assertEqual(self.changed(table, name), [0], (kind, text))

    def test_a_column_of_hex_is_still_read_as_hex(self):
        values = [f"{i:02}{i + 50:02}" for i in range(30)]
        for engine, literal in (("sqlite", "x'{}'"), ("mysql", "x'{}'"), ("duckdb", "unhex('{}')")):
            table = self.table(engine, "blob", [literal.format(each) for each in values])
            for start in ("", "\\x", "0x"):
                rows = "".join(f"{i},{start}{each}\n" for i, each in enumerate(values))
                self.assert_same(table, "-", stdin="id,v\n" + rows)
                self.write("t.csv", "id,v\n" + rows.replace("0757", "07z7"))
                self.assertEqual(self.changed(table, "t.csv"), [7])

    def test_json_may_also_lie_in_strings(self):
        table = self.table("postgres", "jsonb", ["'[1]'", """'{"a": 1}'"""])
        self.write("t.jsonl", '{"id": 0, "v": "[1.0]"}\n' + r'{"id": 1, "v": "{\"a\":2}"}')
        self.assertEqual(self.changed(table, "t.jsonl"), [1])

    def test_an_array_of_lines_must_be_whole(self):
        rows = [{"a": '}"\\'}, {"a": "{}"}]
        first, second = r'{"a": "}\"\\"}', '{"a": {}}'
        for text in (f"[{first},\n{second}]\n", f"[\r\n\t{first},\r\n\t{second}\r\n]"):
            self.assert_rows(rows, "--format=jsonl", stdin=text)
        for text, message in {
            f"[{first},\n{second}": "cut short",
            f"[{first},\n{second},\n": "cut short",
            f"[{first}\n{second}]": "not one JSON array",
            f"[{first},\n1]": "not one JSON array",
            f"[{first},\n]": "not one JSON array",
            f"[{first}]\n[{second}]\n": "not one JSON array",
        }.items():
            self.assert_refused(text, ["--format=jsonl"], message)


if __name__ == "__main__":
    unittest.main()

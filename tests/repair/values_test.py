"""Names and values reach the copy exactly and as text, or else there is no script."""

import itertools
import unittest

from tests.cli.harness import REMOTE
from tests.repair import kinds
from tests.repair.scripts import (
    MARIADB,
    SCRIPT,
    EachTargetTest,
    Sql,
    inserts,
    literal,
    on,
)

_numbers = itertools.count()
UUID = "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"

# For each engine of the copy: its type, and the engine, type and value of the source.
TOO_MUCH = {
    "postgres": [
        ("smallint", "postgres", "int", 70000),
        ("int", "postgres", "numeric", "1.5"),
        ("int", "sqlite", "int", "many"),
        ("int", "sqlite", "text", "007"),
        ("int NOT NULL", "postgres", "int", None),
        ("numeric(5, 2)", "postgres", "numeric", "1.234"),
        ("numeric(5, 2)", "postgres", "numeric", "1000"),
        ("numeric(5, 2)", "postgres", "numeric", "Infinity"),
        ("cents", "postgres", "numeric", "1.234"),
        ("numeric(5, 2)[]", "postgres", "numeric[]", "{1.234}"),
        ("money", "postgres", "numeric", "1.001"),
        ("real", "postgres", "float8", "0.30000000000000004"),
        ("real", "postgres", "int", 1700000100),
        ("float8", "postgres", "bigint", 2**53 + 1),
        ("boolean", "mysql", "tinyint", 2),
        ("varchar(3)", "postgres", "text", "abcd"),
        ("varchar(3)", "postgres", "text", "abc "),
        ("char(3)", "postgres", "text", "a "),
        ("name", "postgres", "text", "x" * 64),
        ("text", "sqlite", "text", "a\0b"),
        ("text", "postgres", "bytea", b"\xff"),
        ("date", "mysql", "date", "0000-00-00"),
        ("date", "postgres", "timestamp", "2026-01-02 03:04:05"),
        ("date", "sqlite", "date", "tomorrow"),
        ("timestamp(0)", "postgres", "timestamp", "2026-01-02 03:04:05.5"),
        ("timestamp", "sqlite", "datetime", "2026-01-02 03:04:05.123456789"),
        ("time", "mysql", "time", "25:00:00"),
        ("interval year to month", "postgres", "interval", "1 day"),
        ("uuid", "sqlite", "text", "none"),
        ("mood", "postgres", "text", "glad"),
        ("bit(3)", "postgres", "varbit", "1010"),
        ("jsonb", "postgres", "json", '{"a": 1, "a": 2}'),
        ("jsonb", "postgres", "json", '"\\u0000"'),
        ("int[]", "postgres", "json", "[[1], [2, 3]]"),
        ("int[]", "postgres", "json", '["1"]'),
        ("point", "mysql", "geometry", Sql("ST_GeomFromText('POINT(1 2)', 3857)")),
    ],
    "mysql": [
        ("tinyint", "postgres", "int", 128),
        ("int unsigned", "postgres", "int", -1),
        ("int", "postgres", "numeric", "1.5"),
        ("int", "sqlite", "int", "1x"),
        ("int NOT NULL", "postgres", "int", None),
        ("decimal(5, 2)", "postgres", "numeric", "1.234"),
        ("decimal(5, 2)", "postgres", "numeric", "NaN"),
        ("double", "postgres", "float8", "Infinity"),
        ("float", "postgres", "float8", "0.30000000000000004"),
        ("float(7, 3)", "postgres", "real", "1.2345"),
        ("year", "postgres", "int", 26),
        ("bit(3)", "postgres", "int", 8),
        ("bit(3)", "postgres", "varbit", "01"),
        ("varchar(3)", "postgres", "text", "abc "),
        ("char(3)", "postgres", "text", "a "),
        ("tinytext", "postgres", "text", "é" * 128),
        ("text CHARSET latin1", "postgres", "text", "ж"),
        ("text CHARSET utf8mb3", "postgres", "text", "😀"),
        ("text", "postgres", "bytea", b"\xff"),
        ("binary(4)", "postgres", "bytea", b"a"),
        ("varbinary(2)", "postgres", "bytea", b"abc"),
        ("date", "postgres", "date", "0044-03-15 BC"),
        ("date", "postgres", "date", "10000-01-01"),
        ("datetime", "postgres", "timestamp", "infinity"),
        ("datetime", "postgres", "timestamp", "2026-01-02 03:04:05.5"),
        ("timestamp NULL", "postgres", "timestamp", "1960-01-02 03:04:05"),
        ("time", "postgres", "interval", "839:00:00"),
        ("time", "postgres", "interval", "1 mon"),
        ("enum('a', 'b')", "postgres", "text", "A"),
        ("enum('a', 'b')", "postgres", "text", "1"),
        ("set('a', 'b')", "postgres", "text[]", "{b,a}"),
        ("set('a', 'b')", "postgres", "text[]", '{"a,b"}'),
        ("point", "postgres", "bytea", b"abc"),
    ],
    "sqlite": [
        ("int", "postgres", "text", "007"),
        ("numeric", "postgres", "numeric", "0.12345678901234567890123"),
        ("integer", "mysql", "bigint unsigned", 2**64 - 1),
        ("real", "postgres", "bigint", 2**53 + 1),
        ("int NOT NULL", "postgres", "int", None),
    ],
}
if not MARIADB:  # Its JSON is text.
    TOO_MUCH["mysql"] += [
        ("json", "postgres", "json", '{"a": 1, "a": 2}'),
        ("json", "postgres", "jsonb", "0.12345678901234567890123"),
        ("json", "sqlite", "text", "{oops"),
    ]


def quoted(engine, name):
    mark = "`" if engine == "mysql" else '"'
    return mark + name.replace(mark, mark * 2) + mark


def unseen_by_the_client(engine, statement):
    if engine != "mysql":
        return statement + ";\n"
    return f"SET @s = {literal(engine, statement)}; PREPARE s FROM @s; EXECUTE s;\n"


class ValuesTest(EachTargetTest):
    def setUp(self):
        super().setUp()
        self.sides = {}

    def side(self, which, engine):
        if (which, engine) not in self.sides:
            types = kinds.POSTGRES_TYPES if engine == "postgres" else "SELECT 1"
            self.sides[which, engine] = self.create(engine, types)
        return self.sides[which, engine]

    def parcels(self, source, copy):
        """Each side is an engine, a type and rows. Gives their databases, and the table's name."""
        name = f"parcels{next(_numbers)}"
        databases = []
        for which, (engine, kind, rows) in enumerate((source, copy)):
            databases.append(self.side(which, engine))
            made = f"CREATE TABLE {name} (id int PRIMARY KEY, weight {kind});"
            databases[-1].sql(made + inserts(engine, name, rows))
        return *databases, name

    def assert_arrives(self, source, copy, shown, *flags):
        """Each side is an engine, a type and a value. The copy's is overwritten, and deleted."""
        with self.subTest(source=source, copy=copy, flags=flags):
            left, right, name = self.parcels(
                (*source[:2], [(1, source[2]), (2, source[2])]),
                (*copy[:2], [(2, copy[2]), (3, copy[2])]),
            )
            sides = f"{left.url}#{name}", f"{right.url}#{name}"
            self.assertEqual(self.write_script(*flags, *sides), (1, 1, 1))
            self.apply(right)
            self.assert_same(*flags, *sides)
            column = "quote(weight)" if right.engine == "sqlite" else "weight"
            self.assertEqual(right.rows(f"SELECT {column} FROM {name}"), [shown] * 2)

    def assert_copied(self, engine, kind, new, old, *flags):
        shown = f"'{new}'" if engine == "sqlite" and kind == "text" else new
        self.assert_arrives((engine, kind, new), (engine, kind, old), shown, *flags)

    # Exact values.

    @on()
    def test_digits_that_the_comparison_drops(self, engine):
        moment = {"postgres": "timestamp", "mysql": "datetime(6)", "sqlite": "text"}[engine]
        for flag in ("--round=weight=1", "--truncate=weight=1"):
            self.assert_copied(engine, "decimal(9, 4)", "1.2678", "9.0412", flag)
            times = "2026-01-02 03:04:05.678901", "2020-01-01 00:00:00.987654"
            self.assert_copied(engine, moment, *times, flag)
        floats = "0.123456789012", "0.987654321098"
        self.assert_copied(engine, "double precision", *floats, "--type=weight=float32")

    @on()
    def test_text_that_is_compared_as_another_type(self, engine):
        for kind, new, old in (
            ("number", "+01.50", "2.0e0"),
            ("bool", "Yes", "OFF"),
            ("timestamp", "2026-01-02T03:04:05.10+01:00", "2020/01/01"),
            ("uuid", UUID, "{" + "0" * 32 + "}"),
            ("json", '{ "b": 1.0, "a": 2 }', "[ ]"),
            ("hex", "0xFF00", "\\x00"),
            ("base64", "_w", "AA=="),
            ("char", "a  ", "b "),
            ("epoch-s", "1700000000.50", "1e3"),
        ):
            self.assert_copied(engine, "text", new, old, f"--type=weight={kind}")

    @on()
    def test_the_guard_sees_what_the_comparison_does_not(self, engine):
        for kind, new, old, newer, flag in (
            ("decimal(9, 4)", "1", "9.04", "9.01", "--round=weight=1"),
            ("text", "a", "", None, "--empty-as-null"),
        ):
            left, right, name = self.parcels((engine, kind, [(1, new)]), (engine, kind, [(1, old)]))
            self.write_script(flag, f"{left.url}#{name}", f"{right.url}#{name}")
            right.sql(f"UPDATE {name} SET weight = {literal(engine, newer)}")
            self.assert_script_fails(right)

    @on()
    def test_what_is_compared_as_null(self, engine):
        for flag, text in (("--empty-as-null", ""), ("--null=NA", "NA")):
            left, right, name = self.parcels(
                (engine, "text", [(1, text), (2, None), (3, text), (4, "a"), (6, text)]),
                (engine, "text", [(3, "b"), (4, text), (5, text), (6, None)]),
            )
            self.assertEqual(self.repair(left, right, flag, table="#" + name), (2, 2, 1))
            found = right.rows(f"SELECT id, coalesce(weight, '-') FROM {name}")
            self.assertEqual(found, [f"1|{text}", "2|-", f"3|{text}", "4|a", "6|-"])

    @on()
    def test_a_file_is_read_by_its_flags(self, engine):
        self.write("a.csv", 'id;price;note\n1;1,25;NA\n2;NA;"NA"\n3;2;é€\n'.encode("cp1252"))
        right = self.create(engine, "CREATE TABLE t (id int, price decimal(5, 2), note text)")
        flags = "--decimal-comma", "--null=NA", "--encoding=windows-1252"
        self.repair("a.csv", right, *flags, table="#t")
        found = right.rows("SELECT id, coalesce(note, '-') FROM t WHERE price IN (1.25, 2)")
        self.assertEqual(found, ["1|-", "3|é€"])

    @on("postgres", "mysql")
    def test_time_zones(self, engine):
        local = "timestamp" if engine == "postgres" else "datetime"
        instant = "timestamptz" if engine == "postgres" else "timestamp NULL"
        offset = "+00" if engine == "postgres" else ""
        noon, ten, old = "2026-07-01 12:00:00", "2026-07-01 10:00:00", "2020-01-01 00:00:00"
        for source, copy, shown, flags in (
            ((local, noon), instant, ten + offset, ["--left-time-zone=Europe/Berlin"]),
            ((instant, ten), local, noon, ["--right-time-zone=Europe/Berlin"]),
            ((local, noon), local, noon, ["--time-zone=Europe/Berlin"]),
            ((local, noon), local, ten, ["--left-time-zone=Europe/Berlin"]),
            ((local, ten), local, noon, ["--left-time-zone=-01:00", "--right-time-zone=+01:00"]),
            ((instant, ten), instant, ten + offset, ["--time-zone=Asia/Tokyo"]),
        ):
            self.assert_arrives((engine, *source), (engine, copy, old), shown, *flags)

    @on("postgres")
    def test_a_type_that_only_one_side_is_given(self, engine):
        moment = "postgres", "timestamp", "2023-11-14 22:13:20.5"
        count = "postgres", "bigint", 1700000000500
        flag = "type=weight=epoch-ms"
        self.assert_arrives(count, (*moment[:2], "2020-01-01"), moment[2], "--left-" + flag)
        self.assert_arrives(moment, (*count[:2], 5), str(count[2]), "--right-" + flag)
        text, raw, flag = (
            (engine, "text", "/wA="),
            (engine, "bytea", b"\xff\0"),
            "type=weight=base64",
        )
        self.assert_arrives(text, (engine, "bytea", b"a"), "\\xff00", "--left-" + flag)
        self.assert_arrives(raw, (engine, "text", "AA=="), "/wA=", "--right-" + flag)

    @on("postgres")
    def test_what_a_spelling_loses_arrives_from_the_same_engine(self, engine):
        for kind, new, old in (
            ("numeric", "1.50", "2.500"),
            ("numeric[]", "{1.50,2.0}", "{2.500}"),
            ("interval", "1 day", "48:00:00"),
            ("interval", "24:00:00", "2 days"),
            ("interval", "1 mon -1 days +25:00:00", "0"),
            ("float8", "-0", "NaN"),
            ("json", '{ "b": 1.0,  "a": "\\u00e9" }', "[ ]"),
            ("jsonb", '{"a": 1.50}', '{"a": 2.50}'),
            ("bpchar", "a  ", "b "),
        ):
            self.assert_copied(engine, kind, new, old)
        self.assert_copied(engine, "numeric", "1.50", "2.500", "--connections=2")

    @on("postgres")
    def test_exact_values_cross_the_link(self, engine):
        for far in (("ssh://host/", ""), ("", "ssh://host/")):
            left, right = self.pair(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, n numeric, span interval);",
                "INSERT INTO t VALUES (1, 1.260, '1 day')",
                "INSERT INTO t VALUES (1, 9.040, '2 days')",
            )
            self.write_script(*REMOTE, "--round=n=1", far[0] + left.url, far[1] + right.url)
            self.apply(right)
            self.assertEqual(right.rows("SELECT * FROM t"), ["1|1.260|1 day"])

    @on("postgres")
    def test_copies_of_a_row_may_be_stored_in_several_ways(self, engine):
        left, right = self.pair(engine, "CREATE TABLE t (n numeric, span interval, doc json);")
        twins = [("1.5", "1 day", "[1]"), ("1.50", "24:00", "[ 1 ]"), ("1.500", "1 day", "[1.0]")]
        for wanted, found, counts in ((2, 3, (0, 0, 1)), (3, 2, (1, 0, 0)), (0, 3, None)):
            for side, count in ((left, wanted), (right, found)):
                side.sql("DELETE FROM t;" + inserts(engine, "t", twins[:count]))
            if counts:
                self.assertEqual(self.repair(left, right), counts)
            else:
                self.assert_no_script(["compare a key"], left.url, right.url)

    @on("postgres")
    def test_carried_types(self, engine):
        doc, point = '{ "b": 1.50, "a": 2 }', Sql("POINT(0.1, -8)")
        for source, copy, shown in (
            (
                ("sqlite", "text", "2026-01-02T03:04+01:00"),
                ("timestamptz", "epoch"),
                "2026-01-02 02:04:00+00",
            ),
            (("sqlite", "text", doc), ("json", "1"), doc),
            (("postgres", "json", doc), ("text", "[ ]"), doc),
            (("postgres", "json", doc), ("jsonb", "1"), '{"a": 2, "b": 1.50}'),
            (("postgres", "boolean", "t"), ("int", 0), "1"),
            (("postgres", "date", "2026-01-02"), ("timestamp", "epoch"), "2026-01-02 00:00:00"),
            (("postgres", "money", "-1234.5"), ("numeric(9, 2)", "1"), "-1234.50"),
            (("postgres", "real", "1700000128"), ("bigint", 1), "1700000128"),
            (("postgres", "real", "0.1"), ("float8", "1"), "0.1"),
            (("mysql", "decimal(9, 3)", "1.5"), ("numeric", "2.0"), "1.500"),
            (("mysql", "bit(4)", 5), ("varbit", "1"), "0101"),
            (("mysql", "point", point), ("point", "(0,0)"), "(0.1,-8)"),
        ):
            self.assert_arrives(source, (engine, *copy), shown)

    @on("sqlite")
    def test_values_take_the_classes_that_sqlite_has_for_them(self, engine):
        for source, copy, shown in (
            (("boolean", "t"), ("boolean", 0), "1"),
            *((("boolean", "t"), (kind, 0), "1") for kind in ("integer", "tinyint", "")),
            (("boolean", "t"), ("text", "false"), "'true'"),
            (("uuid", UUID), ("blob", bytes(16)), f"X'{UUID.replace('-', '')}'"),
            (("int", 7), ("", 0), "7"),
            (("text", "7"), ("", 0), "'7'"),
            (("float8", "0.5"), ("", 0), "0.5"),
            (("bytea", b"abc"), ("blob", b""), "X'616263'"),
            (("date", "2026-01-02"), ("date", "2020-01-01"), "'2026-01-02'"),
        ):
            self.assert_arrives(("postgres", *source), (engine, *copy), shown)

    @on("sqlite")
    def test_a_bool_never_becomes_text_among_numbers(self, engine):
        for kind in ("numeric", "real"):
            left, right, name = self.parcels(
                ("postgres", "boolean", [(1, "t")]), (engine, kind, [(1, 0)])
            )
            self.assert_no_script(["--type bool"], f"{left.url}#{name}", f"{right.url}#{name}")
        self.assert_arrives(
            ("postgres", "boolean", "t"), (engine, "numeric", 0), "1", "--type=weight=bool"
        )

    @on("mysql")
    def test_a_uuid_among_bytes_has_sixteen_unless_they_are_sized_for_its_text(self, engine):
        for kind, size in (("varbinary(64)", 16), ("blob", 16), ("varbinary(36)", 36)):
            left, right, name = self.parcels(("postgres", "uuid", [(1, UUID)]), (engine, kind, []))
            self.repair(left, right, table="#" + name)
            self.assertEqual(right.rows(f"SELECT length(weight) FROM {name}"), [str(size)])

    @on("postgres")
    def test_days_from_a_file_stay_days(self, engine):
        spans = ["-1 days +02:00:00", "1 day", "1 mon 30 days", "24:00:00"]
        self.write("a.csv", "id,span\n" + "".join(f"{i},{x}\n" for i, x in enumerate(spans)))
        right = self.create(engine, "CREATE TABLE t (id int PRIMARY KEY, span interval)")
        self.repair("a.csv", right, table="#t")
        self.assertEqual(right.rows("SELECT span FROM t"), spans)

    @on("postgres")
    def test_a_database_in_another_encoding(self, engine):
        self.postgres.run("CREATE DATABASE old ENCODING LATIN9 TEMPLATE template0")
        made = "CREATE TABLE parcels (id int PRIMARY KEY, größe text); INSERT INTO parcels VALUES"
        left = self.create(engine, made + "(1, 'é€')")
        right = left._replace(name="old")
        right.sql(made + "(1, 'ÿ')")
        self.variant = 2  # The server converts only UTF-8 to this encoding.
        self.assertEqual(self.repair(left, right), (0, 1, 0))
        left.sql("UPDATE parcels SET größe = 'ж'")
        self.assert_no_repair(left, right)

    @on()
    def test_a_value_of_megabytes(self, engine):
        kind = {"postgres": "bytea", "mysql": "longblob", "sqlite": "blob"}[engine]
        new, old = ([(1, bytes(range(start, 256)) * 6000)] for start in (0, 1))
        left, right, name = self.parcels((engine, kind, new), (engine, kind, old))
        self.assertEqual(self.repair(left, right, table="#" + name), (0, 1, 0))

    # Text that a client could act on.

    def assert_texts_stay_text(self, engine, texts):
        rows = list(enumerate(texts))
        moved = [(i + 1, text) for i, text in rows]
        made = "CREATE TABLE keyed (id int PRIMARY KEY, v text); CREATE TABLE keyless (v text);"
        halves = [[[text] for text in texts[start::2]] for start in (0, 1)]
        fills = [
            inserts(engine, "keyed", numbered) + inserts(engine, "keyless", half)
            for numbered, half in zip((rows, moved), halves, strict=True)
        ]
        for self.variant in range(3):
            self.repair(*self.pair(engine, made, *fills[:: 1 if self.variant % 2 else -1]))
        self.assertFalse((self.folder / "ran").exists())

    @on()
    def test_values_stay_text(self, engine):
        texts = kinds.TEXTS + ([] if engine == "postgres" else ["\0", "a\0'\n"])
        self.assert_texts_stay_text(engine, texts + [f"a{text}b" for text in texts])

    @on()
    def test_a_value_may_be_a_script_with_all_its_delimiters(self, engine):
        self.assert_texts_stay_text(engine, ["a", "b"])
        script = (self.folder / SCRIPT).read_text()
        self.assert_texts_stay_text(engine, [script, *sorted(set(script.splitlines()))])

    @on()
    def test_names_stay_text(self, engine):
        names = [f"a{text}z" for text in kinds.COMMANDS + kinds.PUNCTUATION]
        names += ["select", "a\\", "表", "ぁ", "1", "found", "new", "row_count", "$curvesum$"]
        columns = [quoted(engine, name) for name in names]
        tables = [quoted(engine, "".join(names[i : i + 2])) for i in range(0, len(names), 2)]

        def fill(rows):
            statements = []
            for i, table in enumerate(tables):
                key, other = columns[2 * i], columns[(2 * i + 1) % len(columns)]
                constraint = "PRIMARY KEY" if i % 2 else ""
                statements += [f"CREATE TABLE {table} ({key} int {constraint}, {other} int UNIQUE)"]
                statements += [f"INSERT INTO {table} VALUES {rows}"]
            return "".join(unseen_by_the_client(engine, each) for each in statements)

        sides = self.pair(engine, "", fill("(1, 1), (2, 2)"), fill("(2, 5), (3, 3)"))
        added, _, removed = self.repair(*sides)
        self.assertEqual(added, removed)
        self.assertFalse((self.folder / "ran").exists())

    @on("postgres", "mysql")
    def test_the_name_of_a_file_stays_in_its_comment(self, engine):
        right = self.create(engine, "CREATE TABLE t (id int)")
        name = (
            "".join(kinds.COMMANDS).replace("/", "") + "\rDROP TABLE t;\r*\nDROP TABLE t;\n表.csv"
        )
        self.write(name, "id\n1\n")
        self.assertEqual(self.repair(name, right, table="#t"), (1, 0, 0))
        self.assertFalse((self.folder / "ran").exists())

    # Refusals.

    @on()
    def test_a_value_that_the_copy_cannot_hold_is_refused(self, engine):
        for kind, *source, value in TOO_MUCH[engine]:
            with self.subTest(engine, kind=kind, value=value):
                left, right, name = self.parcels((*source, [(1, value)]), (engine, kind, []))
                patterns = [name, "the row with 'id' = '1': column 'weight'", "cannot hold|NULL"]
                self.assert_no_script(patterns, f"{left.url}#{name}", f"{right.url}#{name}")

    @on("postgres")
    def test_a_value_that_the_server_would_change_fails_the_script(self, engine):
        left, right = self.pair(
            engine,
            "",
            "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, '10.0.0.1/32')",
            "CREATE TABLE t (id int PRIMARY KEY, v inet)",
        )
        self.assert_no_repair(left, right)

    @on()
    def test_an_update_is_refused_as_an_insert_is_and_over_ssh(self, engine):
        source = "sqlite", "text", [(1, "5"), (2, "1.50")]
        left, right, name = self.parcels(source, (engine, "int", [(1, 4), (2, 1)]))
        for far in ("", "ssh://host/"):
            sides = f"{left.url}#{name}", f"{far}{right.url}#{name}"
            self.assert_no_script([name, "'id' = '2'", "weight", "cannot hold"], *REMOTE, *sides)

    @on("sqlite")
    def test_the_types_that_sqlite_enforces(self, engine):
        self.write("a.csv", "weight\nheavy\n")
        for columns in ("(weight int) STRICT", "(weight integer PRIMARY KEY)"):
            right = self.create(engine, f"CREATE TABLE parcels {columns}")
            self.assert_no_script(
                ["parcels", "weight", "cannot hold"], "a.csv", right.url + "#parcels"
            )

    @on()
    def test_a_column_that_the_copy_lacks_is_refused(self, engine):
        made = "CREATE TABLE parcels (id int PRIMARY KEY); INSERT INTO parcels VALUES (1);"
        left, right = self.pair(engine, made, "ALTER TABLE parcels ADD weight int")
        self.assert_no_script(["parcels", "weight", "no column"], left.url, right.url)

    @on()
    def test_an_insert_that_needs_a_column_with_no_value_is_refused(self, engine):
        full = "CREATE TABLE parcels (id int PRIMARY KEY, v int, weight int NOT NULL);"
        right = self.create(engine, full + "INSERT INTO parcels VALUES (1, 1, 1), (3, 3, 3);")
        rows = "INSERT INTO parcels VALUES (1, 5, 5), (2, 2, 2);"
        for made, flags in (
            (full + rows, ["--exclude-columns=weight"]),
            (full + rows + "ALTER TABLE parcels DROP weight", []),
        ):
            left = self.create(engine, made)
            self.assert_no_script(["parcels", "weight", "insert"], *flags, left.url, right.url)
            left.sql("DELETE FROM parcels WHERE id = 2")
            self.assertEqual(self.write_script(*flags, left.url, right.url), (0, 1, 1))

    @on()
    def test_a_view_is_a_source_but_no_copy(self, engine):
        made = "CREATE TABLE t (v int); CREATE VIEW recent AS SELECT v FROM t;"
        left, right = self.pair(engine, made, "INSERT INTO t VALUES (1)")
        self.assert_no_script(["recent", "view"], left.url + "#t", right.url + "#recent")
        self.assertEqual(self.repair(left.url + "#recent", right, table="#t"), (1, 0, 0))

    @on()
    def test_a_table_that_the_copy_lacks_is_refused(self, engine):
        made = "CREATE TABLE {0} (v int); INSERT INTO {0} VALUES (1);"
        left, right = self.pair(engine, made.format("t"), made.format("parcels"))
        self.assert_no_script(["parcels", "missing"], left.url, right.url)
        self.assert_no_script(["parcels"], left.url + "#parcels", right.url + "#parcels")

    @on("mysql")
    def test_a_table_without_transactions_is_refused(self, engine):
        for name in ("MyISAM", "MEMORY", *(["Aria"] if MARIADB else [])):
            made = f"CREATE TABLE t (v int); CREATE TABLE parcels (v int) ENGINE = {name};"
            left, right = self.pair(engine, made, "INSERT INTO t VALUES (1)")
            self.assertEqual(self.repair(left, right), (1, 0, 0))
            left.sql("INSERT INTO parcels VALUES (1)")
            self.assert_no_script(["parcels", name, "transaction"], left.url, right.url)

    @on("sqlite")
    def test_duckdb_is_no_copy(self, engine):
        left, right = (self.create(each, "CREATE TABLE t (v int)") for each in (engine, "duckdb"))
        self.assert_no_script(["PostgreSQL, MySQL.* or SQLite"], left.url, right.url)


if __name__ == "__main__":
    unittest.main()

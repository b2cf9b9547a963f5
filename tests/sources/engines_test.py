"""PostgreSQL, MySQL, SQLite and DuckDB, on servers whose defaults would damage an export."""

import json
import os
import subprocess
import time
import unittest
from contextlib import ExitStack

from tests.cli.harness import CURVESUM, CommandTest
from tests.sources import every_type
from tests.support import servers

PG = MY = None


def setUpModule():
    global PG, MY  # noqa: PLW0603
    stack = unittest.enterModuleContext(ExitStack())
    settings = "timezone='Asia/Kolkata'", "datestyle='SQL, DMY'", "extra_float_digits=-3"
    PG = stack.enter_context(
        servers.postgres(*settings, "bytea_output=escape", "intervalstyle=sql_standard")
    )
    MY = stack.enter_context(
        servers.mysql("--default-time-zone=+05:30", "--character-set-server=latin1")
    )
    MY.run("SET GLOBAL sql_select_limit = 2")


class EnginesTest(CommandTest):
    def setUp(self):
        super().setUp()
        # DuckDB 1.5.1 compares the text of an error after freeing it: duckdb/duckdb#21584.
        self.write("asan.txt", "interceptor_via_fun:duckdb_adbc::StatementExecuteQuery\n")
        options = f"suppressions={self.folder}/asan.txt:print_suppressions=0"
        self.runner = ["env", f"ASAN_OPTIONS={os.environ.get('ASAN_OPTIONS', '')}:{options}"]
        self.name = self.id().rpartition(".")[2][:40]
        PG.run(f"CREATE DATABASE {self.name}")
        MY.run(f"CREATE DATABASE {self.name} CHARACTER SET utf8mb4")
        self.places = {
            "postgres": (PG, self.name),
            "mysql": (MY, self.name),
            "sqlite": (servers.Sqlite(), self.folder / "t.sqlite"),
            "duckdb": (servers.DuckDb(), self.folder / "t.duckdb"),
        }

    def sql(self, engine, text):
        server, database = self.places[engine]
        return server.run(text, database)

    def url(self, engine, *login):
        server, database = self.places[engine]
        return server.url(database, *login)

    def assert_row(self, engine, values):
        """Each expression must have its spelling."""
        query = ", ".join(f"{expression} AS c{i}" for i, expression in enumerate(values))
        self.write("none.csv", ",".join(f"c{i}" for i in range(len(values))))
        flags = [f"--left-query=SELECT {query}", "--allow-empty"]
        (row,), _ = self.diff(*flags, self.url(engine), "none.csv")
        self.assertEqual({each: row["row"][f"c{i}"] for i, each in enumerate(values)}, values)

    def write_json(self, name, damaged):
        def plain(column, value):
            if isinstance(value, bytes):
                return value.hex()
            return json.loads(value) if column == "doc" else value

        rows = ({k: plain(k, v) for k, v in row.items()} for row in every_type.rows(damaged))
        self.write(name, "\n".join(map(json.dumps, rows)))

    def test_every_type_is_the_same_everywhere_and_each_least_change_is_found(self):
        copies = {}
        for engine in every_type.ENGINES:
            for table in ("good", "bad"):
                self.sql(engine, every_type.script(engine, table, table == "bad"))
            copies[self.url(engine) + "#{}"] = every_type.columns_of(engine)
        for table in ("good", "bad"):
            lake = f"'{self.folder / table}' (FORMAT parquet, PARTITION_BY (flag, day))"
            self.sql("duckdb", f"COPY {table} TO {lake}")
            self.write_json(f"{table}.jsonl", table == "bad")
        copies |= {"{}": every_type.COLUMNS, "{}.jsonl": every_type.COLUMNS}

        for copy, columns in copies.items():
            with self.subTest(copy):
                left = f"--columns=id,{','.join(columns)}", self.url("postgres") + "#good"
                self.assert_same(*left, copy.format("good"))
                rows, summary = self.diff(*left, copy.format("bad"))
                pairs = zip(rows[::2], rows[1::2], strict=True)
                changed = [k for a, b in pairs for k in a["row"] if a["row"][k] != b["row"][k]]
                self.assertEqual((changed, summary["complete"]), (list(columns), True))

    def test_whole_databases_need_no_flags(self):
        for engine in every_type.ENGINES:
            self.sql(
                engine,
                """CREATE TABLE a (v int, id int PRIMARY KEY);
                   INSERT INTO a VALUES (1, 1), (2, 2), (3, 3);
                   CREATE TABLE b (x text); CREATE VIEW c AS SELECT 1 AS one;""",
            )
        for engine in every_type.ENGINES[1:]:
            self.assert_same(self.url("postgres"), self.url(engine))
            self.sql(engine, "UPDATE a SET v = 3 WHERE id = 2")
            self.assertEqual(
                self.report(self.url(engine), self.url("postgres"))[:2],
                ["a          3 rows  1 changed", "  ~ id=2  v: 3 -> 2"],
            )

    def test_each_of_many_tables_has_its_own_columns_and_key(self):
        columns = "".join(f"c{i} int, " for i in range(11))
        made = (f"CREATE TABLE t{i} ({columns} k{i} int PRIMARY KEY);" for i in range(501))
        script = "BEGIN;" + "".join(made)
        for engine in ("sqlite", "mysql", "duckdb"):
            first = int(engine == "sqlite")
            rows = (f"INSERT INTO t{i} VALUES ({f'{first}, ' * 11} 7);" for i in (0, 99))
            self.sql(engine, script + "".join(rows) + "COMMIT;")
        for engine in ("mysql", "duckdb"):
            lines = self.report(self.url(engine), self.url("sqlite"))
            changes = [line for line in lines if line.startswith("  ~")]
            self.assertEqual([line.split()[1] for line in changes], ["k0=7", "k99=7"])
            self.assertRegex(changes[0], "c1: .* c2: .* c10: ")
            self.assertIn("2 of 501 tables differ", lines[-1])

    def test_postgres_values(self):
        self.sql("postgres", "CREATE TYPE pair AS (z bytea, a text[]); CREATE DOMAIN n AS numeric")
        values = {
            "'NaN'::numeric": "NaN",
            "'-Infinity'::float4": "-Infinity",
            "'-infinity'::timestamptz": "-infinity",
            "'0044-03-15 BC'::date": "-0043-03-15",
            "'294276-12-31'::timestamp": "294276-12-31 00:00:00",
            "'24:00'::time": "24:00:00",
            "'-1 year +1 second'::interval": "-12 months 00:00:01",
            "'01:02+03'::timetz": "01:02:00+03",
            "'10.0.0.1/8'::inet": "10.0.0.1/8",
            "ARRAY[1.50::n]": "[1.5]",
            "ARRAY[['NULL', NULL], ['', '\"{,}\\']]": '[["NULL",null],["","\\"{,}\\\\"]]',
            "'[0:1]={1,2}'::int[]": "[0:1]={1,2}",
            "ARRAY[box '(1,1),(0,0)', box '(2,2),(0,0)']": '["(1,1),(0,0)","(2,2),(0,0)"]',
            "ARRAY[ROW('\\xff', '{\"a b\"}')::pair, ROW(NULL, NULL)::pair]": (
                '[{"a":["a b"],"z":"ff"},{"a":null,"z":null}]'
            ),
        }
        self.assert_row("postgres", values)

    def test_mysql_values(self):
        self.sql(
            "mysql",
            """SET sql_mode = '';
               CREATE TABLE t (a bigint unsigned, b bit(64), c time(2), d datetime,
                 e enum('x', 'y'), f text CHARACTER SET latin1,
                 g int(5) zerofill INVISIBLE, h year);
               INSERT INTO t (a, b, c, d, e, f, g, h)
                 VALUES (~0, ~0, '-838:59:58.25', '0000-00-00', 'y', 'é€', 7, 2026)""",
        )
        most = str(2**64 - 1)
        values = most, most, "-838:59:58.25", "0000-00-00 00:00:00", "y", "é€", "7", "2026"
        row = dict(zip("abcdefgh", values, strict=True))
        self.assert_rows([row], self.url("mysql"))
        self.assert_rows([row | {"d": None}], self.url("mysql"), "--null=0000-00-00 00:00:00")

    def test_mysql_text_that_utf8_cannot_hold_and_vectors(self):
        self.sql(
            "mysql",
            """SET sql_mode = '';
               CREATE TABLE t (a text CHARSET cp1250, b char(3) CHARSET cp932, v vector(1));
               INSERT INTO t VALUES (x'81', x'8790', x'0000803f'), (x'e8', x'81e0', NULL)""",
        )
        rows = [{"a": b"\x81", "b": b"\x87\x90", "v": b"\0\0\x80?"}]
        self.assert_rows([*rows, {"a": "č", "b": "≒", "v": None}], self.url("mysql"))
        self.assert_error("VECTOR", "digest", self.url("mysql"), "--query=TABLE t")

    def test_a_denied_invisible_column_is_not_passed_over(self):
        self.sql(
            "mysql",
            "CREATE TABLE t (a int, b int INVISIBLE); CREATE USER v; GRANT SELECT (a) ON t TO v",
        )
        self.assert_error("--columns", "digest", "--tables=t", self.url("mysql", "v"))

    def test_duckdb_values(self):
        self.sql("duckdb", "CREATE TABLE t (a int)")
        values = {
            "'01:02:00+03'::TIMETZ": "01:02:00+03",
            f"'{2**128 - 1}'::UHUGEINT": str(2**128 - 1),
            f"'{-(2**127)}'::HUGEINT": str(-(2**127)),
            "'101'::BIT": "101",
            "INTERVAL '1 month -3000001 hours'": "1 months -3000001:00:00",
            "{'b': [true], 'a': 1.50}": '{"a":1.5,"b":[true]}',
            "[INTERVAL '1000000 hours']": '["1000000:00:00"]',
        }
        self.assert_row("duckdb", values)
        for value, message in {
            "union_value(a := 1)": "holds a union",
            "[{'x': union_value(a := 1)}]": "holds a union",
            "[INTERVAL '5124096 hours']": "would wrap around",
            "{'x': INTERVAL '-5124096 hours'}": "would wrap around",
        }.items():
            self.assert_error(message, "digest", self.url("duckdb"), f"--query=SELECT {value} AS v")
        self.assert_error("", "digest", servers.DuckDb().url("none.duckdb"))
        self.assertFalse((self.folder / "none.duckdb").exists())

    def test_only_a_tested_driver_is_trusted(self):
        self.sql("duckdb", "CREATE TABLE t AS SELECT 1 AS a")
        (self.folder / "libother.so").symlink_to(servers.PREFIX / "lib/libduckdb.so")
        url = f"adbc:{self.folder}/libother.so?entrypoint=duckdb_adbc_init&path=t.duckdb"
        self.assert_error("allow_untested_driver=true", "digest", url)
        for library in servers.PREFIX.glob("lib/libicu*"):  # It looks for these beside itself.
            (self.folder / library.name).symlink_to(library)
        self.assert_rows([{"a": "1"}], url + "&allow_untested_driver=true")
        for name, scheme in (("postgresql", "postgresql://"), ("sqlite", "sqlite:")):
            url = f"adbc:adbc_driver_{name}?allow_untested_driver=true"
            self.assert_error(f"name the database with {scheme}", "digest", url)

    def test_an_integer_matches_only_the_float_that_it_is(self):
        kinds = {"postgres": "real", "mysql": "float", "duckdb": "float", "sqlite": "real"}
        for engine, kind in kinds.items():
            lost, kept = (2**60 + 24, 2**60) if engine == "sqlite" else (1700000100, 1700000128)
            self.sql(engine, f"CREATE TABLE f (v {kind}); INSERT INTO f VALUES ({lost}), (0.5)")
            for name, value in (("lost", lost), ("kept", kept)):
                self.sql(
                    engine, f"CREATE TABLE {name} (v bigint); INSERT INTO {name} VALUES ({value})"
                )
            self.sql(engine, "DELETE FROM f WHERE v < 1")
            floats = self.url(engine) + "#f"
            self.output("sketch", "--output=floats", floats)
            self.write("manifest", self.output("digest", "--json", floats))
            for name, status in (("lost", 1), ("kept", 0)):
                integers = f"{self.url(engine)}#{name}"
                self.output("sketch", "--output=integers", integers)
                for arguments in (
                    ["diff", integers, floats],
                    ["diff", "--as-is", floats, integers],
                    ["diff", "floats", integers],
                    ["diff", floats, "integers"],
                    ["check", "--against", integers, "manifest"],
                ):
                    self.assertEqual(self.run_command(*arguments)[0], status, arguments)
            self.assert_error("only the data", "diff", "floats", "integers")
            if engine != "sqlite":
                self.sql(engine, f"CREATE TABLE d (v decimal(12)); INSERT INTO d VALUES ({lost})")
                self.assert_rows([{"v": str(lost)}], self.url(engine) + "#d")
                self.assertFalse(self.diff(self.url(engine) + "#d", floats)[1]["same"])
                self.sql(engine, f"UPDATE d SET v = {kept}")
                self.assertTrue(self.diff(self.url(engine) + "#d", floats)[1]["same"])
        for engine in ("postgres", "duckdb"):
            flags = [
                f"--{side}-query=SELECT ARRAY[1700000100, 1]::{kind}[] AS v"
                for side, kind in (("left", "int"), ("right", "real"))
            ]
            self.assertIn("[1700000128,1]", self.report(*flags, *[self.url(engine)] * 2)[-2])

    def test_an_error_on_one_side_does_not_wait_for_the_other(self):
        self.write("bad.csv", "a\n" + "1\n" * 500_000 + "1,2\n")
        endless = (
            "WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i FROM r) SELECT count(*) FROM r"
        )
        for engine, stall in {
            "postgres": "SELECT pg_sleep(900)::text",
            "mysql": "SELECT sleep(900)",
            "sqlite": endless,
            "duckdb": f"SELECT count(*) FROM range({10**14})",
        }.items():
            self.sql(engine, "CREATE TABLE t (a int)")
            flags = ["--threads=2", f"--query=SELECT ({stall}) AS a"]
            self.assert_error("line 500002", "diff", *flags, self.url(engine), "bad.csv")

    def test_another_encoding_of_the_server(self):
        for encoding in ("WIN1252", "SQL_ASCII"):
            PG.run(f'CREATE DATABASE "{encoding}" ENCODING {encoding} TEMPLATE template0')
            PG.run("CREATE TABLE t AS SELECT 'é€' AS a", encoding)
            self.assert_rows([{"a": "é€"}], PG.url(encoding))

    def test_partitioned_and_inherited_tables_count_once(self):
        self.sql(
            "postgres",
            """CREATE TABLE p (a int) PARTITION BY LIST (a); CREATE TABLE p1 PARTITION OF p DEFAULT;
               CREATE SCHEMA s; CREATE TABLE s."x""y" (a int);
               CREATE TABLE kid () INHERITS (s."x""y");
               INSERT INTO p VALUES (1); INSERT INTO s."x""y" VALUES (2);
               INSERT INTO kid VALUES (3)""",
        )
        out = self.output("digest", "--json", self.url("postgres"))
        found = {each["table"]: each["elements"] for each in map(json.loads, out.splitlines())}
        self.assertEqual(found, {"kid": 1, "p": 1, 's.x"y': 1})

    def test_all_tables_and_both_passes_see_one_snapshot(self):
        os.mkfifo(self.folder / "pipe")
        for engine in ("postgres", "mysql", "sqlite"):
            wal = "PRAGMA journal_mode = WAL;" if engine == "sqlite" else ""
            self.sql(engine, wal + "CREATE TABLE a (x int); CREATE TABLE b (x int);")
            self.output("sketch", "--output=empty", self.url(engine))
            self.sql(engine, "INSERT INTO b VALUES (1)")
            command = [CURVESUM, "diff", "--json", self.url(engine), self.folder / "pipe"]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                with (self.folder / "pipe").open("wb") as pipe:  # The left side has connected.
                    self.sql(engine, "INSERT INTO a VALUES (5); UPDATE b SET x = 2")
                    pipe.write((self.folder / "empty").read_bytes())
                rows = [each["row"] for each in map(json.loads, process.stdout) if "row" in each]
            self.assertEqual(rows, [{"x": "1"}], engine)

    def test_passwords_and_what_is_denied(self):
        table = "CREATE TABLE t (a int, b int); INSERT INTO t VALUES (1, 2), (3, 4);"
        self.sql(
            "postgres", table + "CREATE USER u PASSWORD 'p@/SECRET'; GRANT SELECT (a) ON t TO u"
        )
        self.sql(
            "mysql", table + "CREATE USER u IDENTIFIED BY 'p@/SECRET'; GRANT SELECT (a) ON t TO u"
        )
        for engine, variable in (("postgres", "PGPASSWORD"), ("mysql", "MYSQL_PWD")):
            url = self.url(engine, "u:p@%2FSECRET") + "#t"
            self.assert_error("denied", "digest", url)
            self.assert_rows([{"a": "1"}, {"a": "3"}], "--columns=a", url)
            self.output("sketch", "--columns=a", "--output=s", url)
            printed = self.output("digest", "--json", "--columns=a", url)
            printed += self.output("diff", "--json", url, "s")
            self.assertNotIn(b"SECRET", printed.encode() + (self.folder / "s").read_bytes())
            self.assert_error("u", "digest", self.url(engine, "u:wrong"))
            self.runner = ["env", f"{variable}=p@/SECRET"]
            self.assert_rows([{"a": "1"}, {"a": "3"}], "--columns=a", self.url(engine, "u") + "#t")
        self.sql(
            "postgres",
            "ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (a = 1)",
        )
        url = self.url("postgres", "u:p@%2FSECRET")
        self.assert_error("#t: query would be affected by row", "digest", "--columns=a", url)

    def test_a_query_cannot_write(self):
        for engine in ("postgres", "mysql", "duckdb"):
            self.sql(engine, "CREATE TABLE t (a int); INSERT INTO t VALUES (1)")
            for query in (
                "DELETE FROM t RETURNING a",
                "DROP TABLE t",
                "SELECT 1 AS a; COMMIT; DROP TABLE t",
            ):
                self.assert_error("", "digest", self.url(engine), f"--query={query}")
            self.assert_rows([{"a": "1"}], self.url(engine))

    def test_a_lost_connection_gives_no_digest(self):
        query = """--query=SELECT i = 90000 AND pg_terminate_backend(pg_backend_pid()) AS a
            FROM generate_series(1, 900000) AS i"""
        self.assert_error("terminating connection", "digest", self.url("postgres"), query)

        self.sql("mysql", "CREATE TABLE t (a int); INSERT INTO t VALUES (0), (600)")
        query = "--query=SELECT repeat('x', 1000000) AS a, sleep(a) AS b FROM t"
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([CURVESUM, "digest", self.url("mysql"), query], **pipes) as process:
            find = "SELECT id FROM information_schema.processlist WHERE state = 'User sleep'"
            while not (sleeper := MY.run(find)) and process.poll() is None:
                time.sleep(0.1)
            MY.run(f"KILL {sleeper}")
            out, err = process.communicate()
        self.assertEqual((process.returncode, out), (2, ""))
        self.assertIn("the connection was lost", err)


if __name__ == "__main__":
    unittest.main()

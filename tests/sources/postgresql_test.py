"""What PostgreSQL could hide from a reader, or do to one."""

import json
import subprocess
import unittest

from tests.cli.harness import CURVESUM, CommandTest
from tests.cli.link import columns_of
from tests.support import servers

PG = None


def setUpModule():
    global PG  # noqa: PLW0603
    PG = unittest.enterModuleContext(servers.postgres())


class PostgresqlTest(CommandTest):
    count = 0

    def database(self, sql, options=""):
        """Its URL. `self.last` is its name."""
        PostgresqlTest.count += 1
        self.last = f"d{self.count}"
        PG.run(f"CREATE DATABASE {self.last} {options}")
        PG.run(sql.replace("THIS", self.last), self.last)
        return PG.url(self.last)

    def test_a_column_keeps_its_own_name_and_native_type(self):
        url = self.database("""CREATE SCHEMA s; CREATE TYPE s."Mood" AS ENUM ();
            CREATE TABLE t ("UnitPrice" numeric(9, 2), a s."Mood"[], b numeric(9, 2))""")
        self.assertEqual(
            columns_of(url + "#t"),
            {
                "unitprice": ("UnitPrice", "numeric(9,2)"),
                "a": ("a", 's."Mood"[]'),
                "b": ("b", "numeric(9,2)"),
            },
        )

    def test_our_own_sql_resolves_nothing_through_the_search_path(self):
        url = self.database("""
            CREATE TYPE pair AS (a int, b text[]);
            CREATE TABLE t (id int PRIMARY KEY, p pair, r regclass); CREATE TABLE u () INHERITS (t);
            CREATE TABLE w () INHERITS (t);
            INSERT INTO u VALUES (1, '(1,{x})', 't'); SELECT lo_from_bytea(0, 'x');
            CREATE VIEW v AS TABLE t;
            DO $$ DECLARE o record; BEGIN
              FOR o IN SELECT oprname AS name, oprleft::regtype AS l, oprright::regtype AS r,
                              oprresult::regtype AS result FROM pg_operator
                       WHERE oprleft::regtype::text ~ '^("char"|name|oid|text|bytea|bigint|integ)'
                         AND oprright::regtype::text !~ 'any' LOOP
                EXECUTE format('CREATE FUNCTION %I(%s, %s) RETURNS %s AS %L LANGUAGE plpgsql',
                               o.name, o.l, o.r, o.result, 'BEGIN RAISE ''hijacked''; END');
                EXECUTE format('CREATE OPERATOR public.%s (LEFTARG=%s, RIGHTARG=%s, FUNCTION=%I)',
                               o.name, o.l, o.r, o.name);
              END LOOP; END $$;
            CREATE DOMAIN public.regclass AS int; CREATE DOMAIN public.oid AS point;
            ALTER DATABASE THIS SET search_path = public, pg_catalog""")
        self.assert_same(url, url)
        row = {"id": "1", "p": '{"a":1,"b":["x"]}', "r": "t"}
        for arguments in ([url + "#t"], [url + "#v"], [url, "--query=TABLE t"]):
            self.assert_rows([row], *arguments)
        self.assert_same("--tables=t,w", url, url)
        self.assert_error("hijacked", "digest", url, "--query=SELECT id + 1 AS a FROM t")

    def test_large_objects(self):
        def holding(*objects):
            made = (
                f"SELECT lo_from_bytea({70000 + i}, {each}::bytea);"
                for i, each in enumerate(objects)
            )
            return self.database("CREATE TABLE t (a int);" + "".join(made))

        long = "(repeat('x', 524288) || '{}')"
        url = holding("''", long.format("a"))
        self.assert_same(url, holding("''", long.format("a")))
        for other in (
            ["''", long.format("b")],
            ["''", long.format("")],
            ["'x'", long.format("a")],
            ["''"],
            [],
        ):
            self.assertIn("1 of 2 tables differs", self.report(url, holding(*other))[-1])
        self.assert_same("--exclude-tables=pg_largeobject", url, holding())
        PG.run("CREATE USER reader PASSWORD 'x'; GRANT pg_read_all_data TO reader")
        self.assert_error("permission denied", "digest", url.replace("postgres@", "reader:x@"))

    def test_what_an_earlier_release_never_covered_is_named(self):
        url = self.database("CREATE TABLE t (a int); CREATE TABLE u () INHERITS (t)")
        manifests = {table: self.output("digest", "--json", url + table) for table in ("", "#t")}
        plain = self.output("digest", url + "#t")
        PG.run("SELECT lo_from_bytea(0, 'x')", self.last)
        for table, named in (("", "table pg_largeobject"), ("#t", "inheriting tables of t")):
            check = ["check", "--against", url + table]
            self.assertEqual(self.run_command(*check, stdin=manifests[table])[0], 1)
            old = manifests[table].replace('"coverage":2,', "")
            for manifest in [old, plain] if table else [old]:
                status, _, err = self.run_command(*check, stdin=manifest)
                self.assertEqual(status, 0)
                self.assertIn(f"Not compared: {named}", err)
            PG.run("INSERT INTO u VALUES (1)", self.last)

    def test_a_named_parent_has_the_rows_of_heirs_that_do_not_count_by_themselves(self):
        url = self.database("""
            CREATE TABLE p (a int); CREATE TABLE b () INHERITS (p); CREATE TABLE c () INHERITS (p);
            CREATE TABLE d () INHERITS (b, c);
            INSERT INTO p VALUES (1); INSERT INTO b VALUES (2), (2);
            INSERT INTO d SELECT generate_series(1, 4)""")
        for arguments, rows in {
            "": 1,
            "--tables=p": 7,
            "--tables=p,d": 3,
            "--tables=p,b,c,d": 1,
            "--exclude-tables=d": 1,
        }.items():
            lines = map(
                json.loads, self.output("digest", "--json", url, *arguments.split()).splitlines()
            )
            self.assertEqual(
                {each["table"]: each["elements"] for each in lines}["p"], rows, arguments
            )
        self.assertIn('"elements":7', self.output("digest", "--json", url + "#p"))

    PARTITIONED = """
        CREATE TABLE a (x int);
        CREATE TABLE t (x int); CREATE TABLE other AS SELECT 2 AS x; INSERT INTO t VALUES (1);
        CREATE TABLE p (x int) PARTITION BY LIST (x);
        CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1);
        INSERT INTO p VALUES (1); CREATE VIEW v AS SELECT x FROM p UNION ALL SELECT x FROM t;"""

    def waiting(self, *arguments):
        """A digest that has its snapshot, and waits for a lock."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = self.enterContext(subprocess.Popen([CURVESUM, "digest", *arguments], **pipes))
        PG.wait_for("SELECT 1 FROM pg_locks WHERE NOT granted")
        return process

    def test_a_change_that_the_snapshot_does_not_hide_is_an_error(self):
        for table, change in (
            ("t", "TRUNCATE t; INSERT INTO t VALUES (1)"),
            ("t", "DROP VIEW v; ALTER TABLE t ALTER x TYPE bigint"),
            (
                "t",
                "ALTER TABLE t RENAME TO z; ALTER TABLE other RENAME TO t;"
                "ALTER TABLE z RENAME TO other",
            ),
            ("t", "DROP TABLE t CASCADE; CREATE TABLE t AS SELECT 1 AS x"),
            ("p", "TRUNCATE p1; INSERT INTO p VALUES (1)"),
            ("p", "ALTER TABLE p DETACH PARTITION p1"),
            ("p", "DROP TABLE p1"),
        ):
            ways = [[""], [f"#{table}"], ["", f"--query=TABLE {table}"], ["#v"]]
            for suffix, *flags in ways[: 3 if "DROP VIEW" in change or "CASCADE" in change else 4]:
                url = self.database(self.PARTITIONED)
                with PG.session(f"BEGIN; {change}", self.last) as writer:
                    process = self.waiting(url + suffix, *flags)
                    writer.write("COMMIT;\n")
                out, err = process.communicate()
                self.assertEqual((process.returncode, out), (2, ""), (change, suffix, flags))
                self.assertIn("after the snapshot began", err)

    def test_partitions_are_locked_from_the_start(self):
        url = self.database(self.PARTITIONED)
        with PG.session("BEGIN; LOCK t", self.last):
            process = self.waiting(url)
            with self.assertRaisesRegex(RuntimeError, "could not obtain lock"):
                PG.run("BEGIN; LOCK p1 NOWAIT", self.last)
        self.assertEqual(process.communicate(), (self.output("digest", url), ""))

    def test_an_error_on_one_side_does_not_wait_for_a_lock_on_the_other(self):
        url = self.database(self.PARTITIONED)
        with PG.session("BEGIN; LOCK t", self.last):
            self.assert_error("none.csv: cannot open", "diff", url + "#t", "none.csv")
            self.assert_error("no table 'none'", "diff", url + "#t", url + "#none")

    def test_a_half_detached_partition_is_a_table(self):
        url = self.database(self.PARTITIONED)
        detach = "SET statement_timeout = 500; ALTER TABLE p DETACH PARTITION p1 CONCURRENTLY"
        with (
            PG.session("BEGIN; TABLE p", self.last),
            self.assertRaisesRegex(RuntimeError, "timeout"),
        ):
            PG.run(detach, self.last)
        lines = map(json.loads, self.output("digest", "--json", url).splitlines())
        rows = {each["table"]: each["elements"] for each in lines}
        self.assertEqual((rows["p"], rows["p1"]), (0, 1))

    def test_tables_of_one_name_in_two_schemas(self):
        def holding(path, **tables):
            made = (
                f"CREATE SCHEMA {schema}; CREATE TABLE {schema}.t AS SELECT {x} AS x;"
                for schema, x in tables.items()
            )
            return self.database(f"ALTER DATABASE THIS SET search_path = {path};" + "".join(made))

        left, right = holding("a, b", a=1), holding("a, b", b=1)
        self.assertEqual(
            [line.split()[0] for line in self.report(left, right)], ["a.t", "b.t", "2"]
        )
        self.output("sketch", "--output=sketch", left)
        self.assertIn("2 of 2", self.report("sketch", right)[-1])
        for flags in ([], ["--json"]):
            manifest = self.output("digest", *flags, left)
            statuses = [
                self.run_command("check", "--against", url, stdin=manifest)[0]
                for url in (left, right)
            ]
            self.assertEqual(statuses, [0, 1])
        both = holding("a, b", a=1, b=2)
        self.assert_same(both, holding("b, a", a=1, b=2))
        self.assertIn("2 of 2", self.report(both, holding("b, a", a=2, b=1))[-1])
        self.assert_error("as schema.table", "diff", both + "#t", right + "#t")
        self.assert_same(holding("a", a=1), holding("b", b=1))

    def test_views_and_their_like_are_named(self):
        url = self.database("""
            CREATE TABLE t (); CREATE VIEW v AS SELECT 1; CREATE MATERIALIZED VIEW m AS SELECT 1;
            CREATE FOREIGN DATA WRAPPER w; CREATE SERVER s FOREIGN DATA WRAPPER w;
            CREATE FOREIGN TABLE f () SERVER s;
            CREATE TABLE information_schema.u AS SELECT 1 AS a""")
        self.assertEqual(
            self.output("diff", url, url).splitlines()[-2:],
            [
                "Not compared: foreign table f, materialized view m, view v.",
                "All 2 tables are the same.",
            ],
        )
        self.assertEqual(self.diff("--exclude-tables=v", url, url)[1]["not_compared"], ["f", "m"])

    def test_a_table_with_no_columns_has_rows(self):
        one, two = (
            self.database("CREATE TABLE t ();" + "INSERT INTO t DEFAULT VALUES;" * n)
            for n in (1, 2)
        )
        self.assert_same(two, two)
        self.assertIn("1 only right", self.report(one, two)[0])

    def test_time_outs_do_not_apply(self):
        limits = "statement", "lock", "transaction", "idle_in_transaction_session"
        url = self.database(
            "".join(f"ALTER DATABASE THIS SET {each}_timeout = 300;" for each in limits)
        )
        self.assert_rows([{"a": ""}], url, "--query=SELECT pg_sleep(0.5)::text AS a")

    def test_values_that_would_lose_something(self):
        url = self.database(
            "CREATE TABLE t AS SELECT ARRAY['null'::jsonb] AS a;"
            "CREATE TABLE u AS SELECT ARRAY[NULL::jsonb] AS a"
        )
        self.assertFalse(self.diff(url + "#t", url + "#u")[1]["same"])
        url = self.database(
            r"CREATE TABLE t AS SELECT convert_from('\xa2e2', 'EUC_JP') AS a,"
            r" convert_from('\xadf0', 'EUC_JP') AS b",
            "ENCODING EUC_JP TEMPLATE template0",
        )
        self.assert_rows([{"a": "≒"}], url, "--columns=a")
        self.assert_error("writes in two ways", "digest", url)
        self.assert_error("writes in two ways", "digest", url, "--query=SELECT b FROM t")


if __name__ == "__main__":
    unittest.main()

"""--where and --expr, on every engine."""

import json
import unittest

from tests.sources.each_engine import ENGINES, EachEngineTest

SHOP = """CREATE TABLE t (v varchar(9), id int PRIMARY KEY, n int);
    INSERT INTO t VALUES ('a', 1, 10), ('b', 2, 20), ('c', 3, 30);
    CREATE TABLE u (id int, n int); INSERT INTO u VALUES (1, 1), (9, 9);"""


class UserSqlTest(EachEngineTest):
    def test_rows_and_values(self):
        for engine in ENGINES:
            url = self.database(engine, SHOP) + "#t"
            flags = "--where=id = 1 OR n = 30 -- a comment", "--expr=N=n + id ;", "--expr=id=-id"
            rows = [{"v": "a", "id": "-1", "n": "11"}, {"v": "c", "id": "-3", "n": "33"}]
            self.assert_rows(rows, url, *flags)
            flags = "--expr=w=CASE WHEN v = ';)' THEN v ELSE upper(v) END", "--rename=v=w"
            self.assert_rows([{"w": "B"}], url, *flags, "--where=t.v = 'b'", "--columns=v")
            self.assertIn('"elements":0', self.output("digest", "--json", url, "--where=id > 3"))

    def test_they_reach_each_table_and_keep_the_key(self):
        changes = "UPDATE t SET v = upper(v), n = n + 1; UPDATE u SET n = 0 WHERE id = 9;"
        right = self.database("sqlite", SHOP + changes + "UPDATE t SET n = 20 WHERE id = 2")
        flags = "--where=id < 3", "--right-expr=t.n=n - 1", "--expr=v=lower(v)"
        for engine in ENGINES:
            left = self.database(engine, SHOP)
            for sides in ([left, right], ["--rsh=./rsh", f"ssh://host/{left}", right]):
                lines = self.report(*flags, *sides)
                self.assertIn("  ~ id=2  n: 20 -> 19", lines)
                self.assertIn("1 of 2 tables differs", lines[-1])

    def test_a_config_file_gives_each_table_its_own(self):
        left = self.database("postgres", SHOP)
        right = self.database("sqlite", SHOP + "UPDATE t SET n = -n; DELETE FROM u WHERE id = 9")
        self.write(
            "c.toml",
            """connections = 3\nmax-rate = "9M"\n[table.u]\nwhere = "id < 9"
            [table.t.right]\nexpr = ["n=-n"]""",
        )
        self.assert_same("--config=c.toml", left, right)

    def test_an_expression_has_its_own_type(self):
        self.write("t.csv", "n\n2020-01-02T03:04:05Z\n")
        for engine in set(ENGINES) - {"sqlite"}:
            flags = "--left-expr=n=TIMESTAMP '2020-01-02 03:04:05'", "--left-where=id = 1"
            self.assert_same(*flags, "--columns=n", self.database(engine, SHOP) + "#u", "t.csv")

    def test_anything_but_one_expression_about_a_row_is_refused(self):
        for engine in ENGINES:
            url = self.database(engine, SHOP) + "#t"
            for sql in (
                "id = 1) OR (id = 2",
                "id = 1) UNION ALL SELECT v, id, n FROM t WHERE (id = 1",
                "(id = 1",
                "id = 1 /* open",
                "v = 'open",
                "id = 1; SELECT 1",
                "id = 1 LIMIT 1",
                "id = 1 END IS NULL OR CASE WHEN id = 2 THEN true",
                "id, n",
                "max(id) = 3",
                "row_number() OVER () = 1",
                "id = ?",
                "nothing = 1",
                " ; ",
                "-- nothing",
            ):
                for flag in ("--where=", "--expr=n="):
                    with self.subTest(engine=engine, sql=sql, flag=flag):
                        self.assert_error("#t: ", "digest", url, flag + sql)
            self.assert_error("--where: ", "digest", url, "--where=nothing")
            self.assert_error("--expr names 'x'", "digest", url, "--expr=x=1")
        url = self.database("postgres", SHOP)
        self.assert_error("--expr, for 'n'", "digest", url, "--expr=n=generate_series(1, id - 1)")
        self.assert_error("neither --where", "digest", url, "--where=true", "--query=TABLE t")

    def test_text_of_an_expression_that_utf8_cannot_hold(self):
        url = self.database("mysql", SHOP)
        flags = "--expr=v=_cp932 x'8790'", "--where=id = 1", "--columns=v"
        self.assert_rows([{"v": b"\x87\x90"}], url + "#t", *flags)

    def test_a_full_text_index(self):
        url = self.database(
            "sqlite", "CREATE VIRTUAL TABLE f USING fts5(a); INSERT INTO f VALUES ('x'), ('y')"
        )
        self.assert_rows([{"rowid": "2", "a": "Y"}], url, "--where=a > 'x'", "--expr=a=upper(a)")

    def test_a_stored_digest_has_no_sql_but_says_that_there_was_some(self):
        url = self.database("sqlite", SHOP)
        flags = "--where=id < 3 /* SECRET */", "--expr=t.v=lower(v) /* SECRET */"
        manifest = self.output("digest", "--json", url, *flags, "--connections=2", "--max-rate=9M")
        self.output("sketch", "--output=s", url, *flags)
        stored = manifest.encode() + (self.folder / "s").read_bytes()
        self.assertNotRegex(stored, b"SECRET|connections|max_rate")
        self.output("check", "--against", url, *flags, stdin=manifest)
        self.assert_same("s", url, *flags)

        left_out = "rows that --where left out of the stored digest"
        part = self.database(
            "sqlite", SHOP + "DELETE FROM t WHERE id > 2; DELETE FROM u WHERE n > 2"
        )
        for other, expected in ((url, 1), (part, 0)):
            status, _, err = self.run_command("check", "--against", other, stdin=manifest)
            self.assertEqual((status, left_out in err), (expected, True))
            self.assertIn(left_out, self.diff("s", other)[1]["not_compared"])

        entry = json.loads(manifest.splitlines()[0])
        entry["flags"]["where"] = "id < 3"
        self.assert_error("only ever taken", "check", "--against", url, stdin=json.dumps(entry))

    def test_a_side_that_cannot_run_sql_is_named(self):
        url = self.database("sqlite", SHOP) + "#u"
        self.write("u.csv", "id,n\n1,1\n")
        self.output("sketch", "--output=s", "u.csv")
        self.assert_same("--left-where=id = 1", url, "u.csv")
        for other, warning in (("u.csv", "write --left-where"), ("s", "do not apply to it")):
            status, _, err = self.run_command("diff", "--where=id = 1", url, other)
            self.assertEqual((status, warning in err), (0, True), err)
        self.assert_error("--where does not apply", "diff", "--right-where=id = 1", url, "u.csv")
        self.assert_error("--where does not apply", "diff", "--where=id = 1", "u.csv", "u.csv")


if __name__ == "__main__":
    unittest.main()

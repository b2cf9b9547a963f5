"""What SQLite could hide from a reader, and files that it does not open as they are."""

import os
import shutil
import sqlite3
import unittest
from contextlib import closing

from tests.cli.harness import CommandTest
from tests.support.servers import Sqlite


class SqliteTest(CommandTest):
    def database(self, name, sql):
        Sqlite().run(sql, self.folder / name)
        return f"sqlite:{name}"

    def test_sixteen_bytes_can_be_given_the_type_uuid(self):
        url = self.database("a", "CREATE TABLE t (a BLOB); INSERT INTO t VALUES (zeroblob(16))")
        rows = [{"a": "00000000-0000-0000-0000-000000000000"}]
        self.assert_rows(rows, "--type=a=uuid", f"{url}#t")

    def test_a_table_that_only_looks_like_a_shadow_is_compared(self):
        for i, (module, suffix) in enumerate(
            (
                ("fts5(body, content='notes_content')", "content"),
                ('FTS4(body, /* , */ CONTENT="notes_content")', "content"),
                ("fts5(body, columnsize = 0)", "docsize"),
                ("fts3(body)", "docsize"),
                ("fts3(body)", "stat"),
            )
        ):
            script = f"""CREATE TABLE notes_{suffix} AS SELECT 'x' AS body, {{}} AS price;
                CREATE VIRTUAL TABLE notes USING {module}"""
            urls = [self.database(f"{i}_{price}", script.format(price)) for price in (1, 2)]
            self.assertIn("1 of 2 tables differs", self.report(*urls)[-1])

    def test_the_shadows_of_equal_indexes_may_differ(self):
        script = """CREATE VIRTUAL TABLE a USING fts5(x);
            CREATE VIRTUAL TABLE "b using" USING fts4(content);
            CREATE VIRTUAL TABLE c USING rtree(id, x, y); ALTER TABLE a RENAME TO d;"""
        left = self.database("a", script + "INSERT INTO d VALUES ('x'); DELETE FROM d")
        self.assertIn("All 3 tables", self.output("diff", left, self.database("b", script)))

    def test_what_an_index_hides_from_a_star_counts(self):
        for i, (module, columns, *rows) in enumerate(
            (
                ("fts5(a)", "rowid, a", "1, 'x'", "2, 'x'"),
                ("fts3(a)", "docid, a", "1, 'x'", "2, 'x'"),
                ("fts4(a, languageid=lid)", "a, lid", "'x', 1", "'x', 2"),
                ("fts5(a, locale=1)", "a", "fts5_locale('en', 'x')", "fts5_locale('de', 'x')"),
            )
        ):
            script = f"CREATE VIRTUAL TABLE t USING {module}; INSERT INTO t ({columns}) VALUES "
            urls = [self.database(f"{i}_{j}", f"{script}({row})") for j, row in enumerate(rows)]
            self.assertIn("1 of 1 table", self.report(*urls)[-1])
            self.assert_same(urls[0], urls[0])
            stored = self.output("digest", "--format=csv", stdin="a\nx\n")
            status, _, err = self.run_command("check", f"--against={urls[0]}#t", stdin=stored)
            self.assertEqual((status, "Not compared: hidden columns of t" in err), (0, True))

    def test_a_contentless_index_is_compared_by_its_terms(self):
        for i, more in enumerate(("", ", columnsize=0", ", contentless_delete=1")):
            script = f"""CREATE VIRTUAL TABLE t USING fts5(a, content=''{more});
                INSERT INTO t (rowid, a) VALUES {{}}"""
            rows = "(1, 'red fox')", "(1, 'Red  fox')", "(1, 'fox red')", "(2, 'red fox')"
            first, *others = (
                self.database(f"{i}_{j}", script.format(row)) + "#t" for j, row in enumerate(rows)
            )
            self.assertEqual(
                [self.diff(first, other)[1]["same"] for other in others], [True, False, False]
            )
        old = self.database("old", "CREATE VIRTUAL TABLE t USING fts4(a, content='')")
        self.assertIn("it is a contentless", self.summaries(old, old)["t"]["error"])

    def test_a_collation_of_the_application(self):
        with closing(sqlite3.connect(self.folder / "a")) as database:
            database.create_collation("backwards", lambda a, b: (a < b) - (a > b))
            database.executescript("""CREATE TABLE t (a TEXT COLLATE backwards PRIMARY KEY)
                WITHOUT ROWID;
                INSERT INTO t VALUES ('x'), ('y')""")
        self.assert_rows([{"a": "x"}, {"a": "y"}], "sqlite:a")
        self.assert_error(
            "collation", "digest", "sqlite:a", "--query=SELECT a FROM t WHERE a > 'x'"
        )

    def logged(self):
        """An open database, of whose two rows the second is only in the log."""
        database = self.enterContext(closing(sqlite3.connect(self.folder / "a.db")))
        database.executescript("""PRAGMA journal_mode = WAL; CREATE TABLE t (a);
            INSERT INTO t VALUES (1);
            PRAGMA wal_checkpoint(TRUNCATE); INSERT INTO t VALUES (2)""")

    def test_a_path_is_read_as_the_database_that_it_is(self):
        self.logged()
        self.database("b.db", "CREATE TABLE t (a); INSERT INTO t VALUES (1)")
        self.assertIn("1 only left", self.report("a.db", "b.db")[0])
        self.assert_same("a.db#t", "-", stdin="a\n1\n2\n")
        self.assert_error("sqlite:PATH", "digest", "a.db")
        self.assert_error(
            "sqlite:PATH", "sketch", "--output=s", stdin=(self.folder / "b.db").read_bytes()
        )
        status, _, err = self.run_command(
            "check", stdin=self.output("digest", "--format=lines", "a.db")
        )
        self.assertEqual((status, "Not compared: log a.db-wal" in err), (0, True))

    def test_a_log_in_a_read_only_folder(self):
        self.logged()
        if os.geteuid() == 0:
            self.runner = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
        for folder, endings, rows in (
            ("bare", [""], "1"),
            ("logged", ["", "-wal"], "12"),
            ("all", ["", "-wal", "-shm"], "12"),
        ):
            (self.folder / folder).mkdir()
            for ending in endings:
                shutil.copy(self.folder / f"a.db{ending}", self.folder / folder)
                (self.folder / folder / f"a.db{ending}").chmod(0o444)
            (self.folder / folder).chmod(0o555)
            self.assert_rows([{"a": a} for a in rows], f"sqlite:{folder}/a.db")
            self.assertEqual(len(os.listdir(self.folder / folder)), len(endings))

    def test_half_a_surrogate_pair(self):
        url = self.database(
            "a",
            """PRAGMA encoding = 'UTF-16le'; CREATE TABLE good AS SELECT '😀' AS a;
            CREATE TABLE bad AS SELECT CAST(x'3dd80002' AS TEXT) AS a""",
        )
        self.assert_rows([{"a": "😀"}], url + "#good")
        self.assert_error("half of a surrogate pair", "digest", url + "#bad")


if __name__ == "__main__":
    unittest.main()

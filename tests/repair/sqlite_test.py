"""The script's file, the sides that are refused, and what only SQLite has. It needs no server."""

import os
import stat
import threading
import unittest

from tests.cli.harness import REMOTE
from tests.repair import kinds
from tests.repair.scripts import SCRIPT, ScriptTest
from tests.sources.each_engine import numbers

PARCELS = """CREATE TABLE parcels (id integer PRIMARY KEY, weight real, note text);
    INSERT INTO parcels VALUES (1, 1.5, 'a'), (2, 2.5, 'b'), (3, 3.5, NULL);"""
DAMAGE = """DELETE FROM parcels WHERE id = 1; UPDATE parcels SET weight = 9 WHERE id = 2;
    INSERT INTO parcels VALUES (4, 4.5, 'd');"""


class ParcelsTest(ScriptTest):
    def setUp(self):
        super().setUp()
        self.left, self.right = self.pair("sqlite", PARCELS, right=DAMAGE)
        self.sides = self.left.url, self.right.url
        self.script = self.folder / SCRIPT


class FileTest(ParcelsTest):
    def test_the_report_is_the_usual_one_and_no_side_is_written_to(self):
        before = [side.name.read_bytes() for side in (self.left, self.right)]
        lines = self.report(f"--sql={SCRIPT}", *self.sides)
        usual = self.report(*self.sides)
        self.assertEqual([line for line in lines if line in usual], usual)
        self.assertEqual([side.name.read_bytes() for side in (self.left, self.right)], before)
        rows, summary = self.diff("--sql=other.sql", *self.sides)
        counts = summary.pop("sql")
        self.assertEqual(counts, {"file": "other.sql", "inserts": 1, "updates": 1, "deletes": 1})
        self.assertEqual((rows, summary), self.diff(*self.sides))

    def test_equal_sides_get_a_script_that_changes_nothing(self):
        self.assertEqual(self.write_script(self.right.url, self.right.url), (0, 0, 0))
        before = self.state(self.right)
        self.apply(self.right)
        self.assertEqual(self.state(self.right), before)

    def test_it_is_for_its_owner_alone_and_no_other_file_is_left(self):
        before = set(self.folder.iterdir())
        self.runner = ["sh", "-c", 'umask 0; exec "$@"', "sh"]
        self.write_script(*self.sides)
        self.assertEqual(stat.S_IMODE(self.script.stat().st_mode), 0o600)
        self.assertEqual(set(self.folder.iterdir()) - before, {self.script})

    def test_nothing_is_overwritten(self):
        self.write_script(*self.sides)
        self.write("empty", "")
        (self.folder / "link").symlink_to("empty")
        (self.folder / "dangling").symlink_to("nowhere")
        (self.folder / "folder").mkdir()

        def contents():
            return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

        before = contents()
        for name in (SCRIPT, "empty", "link", "dangling", "folder", self.right.name.name):
            status, _, err = self.run_command("diff", f"--sql={name}", *self.sides)
            self.assertEqual((status, contents()), (2, before), name)
            self.assertRegex(err, f"{name}.*exists")

    def test_a_file_that_appears_during_the_diff_is_not_overwritten(self):
        os.mkfifo(self.folder / "pipe.csv")

        def feed():
            with (self.folder / "pipe.csv").open("w") as pipe:  # Once curvesum has opened it.
                self.script.write_text("mine")
                pipe.write("id,weight,note\n7,1,x\n")

        threading.Thread(target=feed, daemon=True).start()
        sides = "pipe.csv", self.right.url + "#parcels"
        status, _, err = self.run_command("diff", f"--sql={SCRIPT}", *sides)
        self.assertRegex(err, f"{SCRIPT}.*exists")
        self.assertEqual((status, self.script.read_text()), (2, "mine"))

    def test_a_flag_or_a_dash_is_no_name(self):
        for word in ("--live", "-", ""):
            self.assert_error("name of a new file", "diff", "--sql", word, *self.sides)

    def test_a_folder_that_is_missing(self):
        status, _, err = self.run_command("diff", "--sql=missing/a.sql", *self.sides)
        self.assertEqual(status, 2)
        self.assertRegex(err, "missing.*No such file")

    def test_a_script_that_cannot_be_written_whole_is_not_written(self):
        self.left.sql("UPDATE parcels SET note = hex(randomblob(100000))")
        self.runner = ["sh", "-c", 'trap "" XFSZ; ulimit -f 100; exec "$@"', "sh"]
        self.assert_no_script(["too large"], "--limit=0", *self.sides)

    def test_a_limit_does_not_shorten_it(self):
        self.left.sql(f"INSERT INTO parcels SELECT i + 10, i, 'x' FROM {numbers(50)}")
        scripts = set()
        for flags in ([], ["--limit=0"], ["--limit=1"], ["--json", "--limit=2"], ["--quiet"]):
            self.script.unlink(missing_ok=True)
            self.assertLess(len(self.report(f"--sql={SCRIPT}", *flags, *self.sides)), 30)
            lines = self.script.read_text().splitlines()
            scripts.add(tuple(line for line in lines if not line.startswith("--")))
        self.assertEqual(len(scripts), 1)
        self.apply(self.right)
        self.assert_same(*self.sides)

    def test_the_names_of_files_stay_in_their_comments(self):
        endings = ["\r.shell touch ran\r", "*/ DROP TABLE parcels; /*", "\udcff\n.exit 3\n"]
        for i, text in enumerate([*kinds.COMMANDS, *endings, "\nDROP TABLE parcels;\n"]):
            with self.subTest(text):
                name = f"{i}{text}.csv"
                self.write(name, f"id,weight,note\n1,{i},a\n")
                copy = self.create("sqlite", PARCELS)
                (moved := self.folder / f"{i}{text}.db").parent.mkdir(exist_ok=True)
                copy = copy._replace(name=copy.name.rename(moved))
                sides = f"./{name}", copy.url + "#parcels"
                self.report(f"--sql={i}{text}.sql", *sides)
                (self.folder / f"{i}{text}.sql").rename(self.script)
                self.apply(copy)
                self.assertEqual(copy.rows("SELECT * FROM parcels"), [f"1|{i}.0|a"])
        self.assertFalse((self.folder / "ran").exists())


class SidesTest(ParcelsTest):
    def test_any_left_side_that_has_rows(self):
        self.write("a.jsonl", '{"id": 1, "weight": 0.1, "note": "1"}\n{"id": 2, "note": ""}\n')
        self.write("parts/note=x/part-0.csv", "id,weight\n5,1e2\n")
        self.write("a.tsv", "id\tweight\tnote\n6\t\\N\ta\\\\b\n")
        for left, flags, rows in (
            ("a.jsonl", [], ["1|0.1|'1'", "2|NULL|''"]),
            ("parts", [], ["5|100.0|'x'"]),
            ("a.tsv", ["--left-format=pgtext"], ["6|NULL|'a\\b'"]),
            (self.left.url, ["--left-query=SELECT 7 id, 1 weight, 'q' note"], ["7|1.0|'q'"]),
        ):
            self.repair(left, self.right, *flags, table="#parcels")
            found = self.right.rows("SELECT id, quote(weight), quote(note) FROM parcels")
            self.assertEqual(found, rows)

    def test_a_pipe(self):
        arguments = f"--sql={SCRIPT}", "-", self.right.url + "#parcels"
        self.report(*arguments, stdin="id,weight,note\n2,2.5,b\n")
        self.apply(self.right)
        self.assertEqual(self.right.rows("SELECT * FROM parcels"), ["2|2.5|b"])

    def test_a_sketch_is_refused(self):
        for made, other in (self.sides, self.sides[::-1]):
            self.output("sketch", "--output=monday", made)
            for sides in (("monday", other), (other, "monday"), ("ssh://host/monday", other)):
                self.assert_no_script(["sketch"], *REMOTE, *sides)

    def test_the_right_side_must_be_a_database(self):
        self.write("a.csv", "id,weight,note\n1,1.5,a\n")
        self.write("folder/parcels.csv", "id,weight,note\n1,1.5,a\n")
        table = self.left.url + "#parcels"
        for sides in ((table, "a.csv"), ("a.csv", "a.csv"), (self.left.url, "folder")):
            self.assert_no_script(["right side", "database"], *sides)
        self.assert_no_script(["right side", "database"], *REMOTE, table, "ssh://host/a.csv")

    def test_the_right_side_must_be_read_as_it_is(self):
        table = self.left.url + "#parcels"
        query = "--right-query=SELECT * FROM parcels"
        self.assert_no_script(["query"], query, table, self.right.url)
        for flag in ("--right-expr", "--expr"):
            self.assert_no_script(["--expr"], f"{flag}=weight=weight * 2", *self.sides)

    def test_a_table_that_only_one_side_has_is_refused(self):
        for side in (self.left, self.right):
            side.sql("CREATE TABLE vans (id int); INSERT INTO vans VALUES (1)")
            self.assert_no_script(["vans", "missing"], *self.sides)
            self.assertEqual(self.write_script("--exclude-tables=vans", *self.sides), (1, 1, 1))
            side.sql("DROP TABLE vans")

    def test_a_table_that_cannot_be_read_leaves_no_script_for_the_others(self):
        for side in (self.left, self.right):
            side.sql("CREATE TABLE vans (id text); INSERT INTO vans VALUES ('x')")
        self.assert_no_script(["vans"], "--type=vans.id=number", *self.sides)

    def test_a_name_with_a_control_character_is_refused(self):
        for character in ("\x01", "\r", "\x1a", "\x1b", "\x7f"):
            for table, column in ((f"vans{character}x", "load"), ("vans", f"load{character}x")):
                made = f'CREATE TABLE "{table}" ("{column}" int);'
                left, right = self.pair("sqlite", made, f'INSERT INTO "{table}" VALUES (1)')
                self.assert_no_script(["vans", "control"], left.url, right.url)


class SqliteTest(ScriptTest):
    def test_a_clause_that_replaces_or_ignores_does_not_hide_a_conflict(self):
        for action in ("REPLACE", "IGNORE", "FAIL", "ROLLBACK"):
            with self.subTest(action):
                made = f"""CREATE TABLE t (id int PRIMARY KEY, u int UNIQUE ON CONFLICT {action});
                    INSERT INTO t VALUES (1, 1), (2, 2);"""
                more = "INSERT INTO t VALUES (0, 0), (3, 3), (4, 4); UPDATE t SET u = 5 WHERE u = 1"
                left, right = self.pair("sqlite", made, more)
                self.write_script(left.url, right.url)
                for taken in (3, 5):
                    right.sql(f"REPLACE INTO t VALUES (9, {taken})")
                    self.assert_script_fails(right)

    def test_values_that_are_spelled_alike_keep_their_classes(self):
        left, right = self.pair(
            "sqlite",
            "CREATE TABLE t (id integer PRIMARY KEY, v);",
            "INSERT INTO t VALUES (1, 7), (2, '7'), (3, 7.0), (4, x'37'), (5, x''), (6, '')",
            "INSERT INTO t VALUES (1, '8'), (2, 8), (3, x'38'), (7, 8.0)",
        )
        self.assertEqual(self.repair(left, right), (3, 3, 1))
        self.assertEqual(*(side.rows("SELECT id, quote(v) FROM t") for side in (left, right)))

    def test_copies_of_a_row_may_differ_in_class(self):
        def keeping(copies):
            found = "INSERT INTO t VALUES ('7'), (7), (7.0), (x'37')"
            wanted = "INSERT INTO t VALUES (7);" * copies
            return self.pair("sqlite", "CREATE TABLE t (v);", wanted, found)

        self.assertEqual(self.repair(*keeping(3)), (0, 0, 1))
        self.assert_no_script(["compare a key"], *(side.url for side in keeping(0)))

    def test_tables_whose_rowid_is_missing_or_hidden(self):
        for columns in (
            "(a int, b int, c int, PRIMARY KEY (b, a)) WITHOUT ROWID",
            "(rowid int, b int, c int)",
            "(rowid int, _rowid_ int, c int)",
            "(a int, b any, c text) STRICT",
        ):
            with self.subTest(columns):
                left, right = self.pair(
                    "sqlite",
                    f"CREATE TABLE t {columns}; INSERT INTO t VALUES (1, 1, 1);",
                    "INSERT INTO t VALUES (1, 2, 3), (4, 5, 6)",
                    "INSERT INTO t VALUES (1, 2, 7), (1, 8, 9)",
                )
                self.repair(left, right)

    def test_a_primary_key_may_be_null_in_several_rows(self):
        left, right = self.pair(
            "sqlite",
            "CREATE TABLE t (k text PRIMARY KEY, v int); INSERT INTO t VALUES (NULL, 1);",
            "INSERT INTO t VALUES (NULL, 2), (NULL, 2)",
            "INSERT INTO t VALUES (NULL, 1)",
        )
        self.repair(left, right)

    def test_a_file_in_utf16(self):
        left = self.create("sqlite", PARCELS + "UPDATE parcels SET note = 'é😀' || char(13, 0, id)")
        right = left._replace(name=self.folder / "utf16")
        right.sql(f"PRAGMA encoding = 'UTF-16be'; {PARCELS} UPDATE parcels SET note = char(1, 233)")
        self.assertEqual(self.repair(left, right), (0, 3, 0))

    def test_a_virtual_table_is_refused_only_if_it_differs(self):
        made = PARCELS + "CREATE VIRTUAL TABLE words USING fts5(a); INSERT INTO words VALUES ('x');"
        left, right = self.pair("sqlite", made, right=DAMAGE)
        self.assertEqual(self.repair(left, right), (1, 1, 1))
        left.sql("INSERT INTO words VALUES ('y')")
        self.assert_no_script(["words", "virtual"], left.url, right.url)

    def test_only_the_columns_that_differ_are_assigned(self):
        watch = """CREATE TRIGGER watch BEFORE UPDATE OF id, note ON parcels
            BEGIN SELECT RAISE(ABORT, 'assigned'); END;"""
        self.assertEqual(self.repair(*self.pair("sqlite", PARCELS, "", DAMAGE + watch)), (1, 1, 1))

    def test_a_trigger_that_refuses_or_skips_a_change_stops_them_all(self):
        for action in ("IGNORE", "FAIL, 'no'", "ABORT, 'no'", "ROLLBACK, 'no'"):
            for event in ("INSERT", "UPDATE", "DELETE"):
                with self.subTest(action, event=event):
                    watch = f"""CREATE TRIGGER watch BEFORE {event} ON parcels
                        BEGIN SELECT RAISE({action}); END;"""
                    self.assert_no_repair(*self.pair("sqlite", PARCELS, "", DAMAGE + watch))


if __name__ == "__main__":
    unittest.main()

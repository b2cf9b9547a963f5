"""The flags that a diff suggests. Each is run as it is printed, and no unsafe one is given."""

import re
import sqlite3
import subprocess
import unittest
from contextlib import closing

from tests.cli.harness import CURVESUM, REMOTE, CommandTest

ROWS = range(30)
SEASONS = [f"2026-{month:02}-{day} 12:00:00" for month in (1, 7) for day in range(10, 25)]
# Those in Berlin, as UTC.
IN_UTC = [time.replace(" 12", " 11" if "-01-" in time else " 10") for time in SEASONS]


def cells(pattern):
    return [pattern.format(i) for i in ROWS]


class HintsTest(CommandTest):
    def table(self, name, values, other="x", column="v", encoding="utf-8"):
        rows = "".join(f"{i};{value};{other}\n" for i, value in enumerate(values))
        self.write(name, f"id;{column};w\n{rows}".encode(encoding))

    def pair(self, left, right, **options):
        self.table("a.csv", left, **options)
        self.table("b.csv", right, **options)
        return "a.csv", "b.csv"

    def database(self, name, kind, values, table="t"):
        with closing(sqlite3.connect(self.folder / name)) as database, database:
            database.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, v {kind}, w TEXT)")
            database.executemany(f"INSERT INTO {table} VALUES (?, ?, 'x')", enumerate(values))

    def hints(self, *arguments):
        status, report, _ = self.run_command("diff", *arguments)
        self.assertEqual(status, 1)
        config = dict.fromkeys(re.findall(r"^ +(table\..*)", report, re.MULTILINE))
        self.write("hints.toml", "\n".join(config))
        return " ".join([*re.findall(r"\. Try (.*)", report), *config])

    def assert_cured_by(self, expected, *arguments):
        hints = self.hints(*arguments)
        self.assertEqual(hints, expected)
        flags = re.sub(r"(^| )table\..*", " --config hints.toml", hints)
        command = ["sh", "-c", f'"$0" diff {flags} "$@"', CURVESUM, *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("same", done.stdout)

    def test_no_hint_turns_a_code_into_a_number(self):
        for code, number in (("+49151{}", "49151{}"), ("{}1E2", "{}100")):
            for name, form in (("a.csv", code), ("b.csv", number)):
                self.write(
                    name, "id,v\n" + "".join(f"{i},{form.format(i)}\n" for i in range(1, 31))
                )
            self.assertEqual(self.hints("a.csv", "b.csv"), "")

    def test_each_hint_makes_the_files_the_same(self):
        uuid = "0000{:04}-aaaa-bbbb-cccc-dddddddddddd"
        for expected, left, right in (
            ("--type v=number", cells("{}.50"), cells("{}.5")),
            ("--type v=uuid", cells(uuid), cells(uuid.upper())),
            ("--type v=char", cells("a{}  "), cells("a{}")),
            ("--type v=float32", ["0.1"] * 30, ["0.10000000149011612"] * 30),
            ("--right-type v=hex", ["JK"] * 30, ["4a4b"] * 30),
            ("--empty-as-null", cells(""), cells('""')),
            ("--right-null '\\N'", cells(""), cells("\\N")),
            ("--left-null NA --left-null ''", [*cells("NA"), ""], [*cells(""), ""]),
            ("--type v=number --left-null NA", [*cells("{}.0"), "NA"], [*cells("{}"), ""]),
            ("--type v=number --right-decimal-comma", cells("{}.5"), cells("{},50")),
            ("--left-type v=epoch-s", ["1769850301"], ["2026-01-31 09:05:01"]),
            (
                "--left-type v=timestamp --right-type v=epoch-us",
                ["2026-01-31T09:05:01.5Z"],
                ["1769850301500000"],
            ),
            ("--left-time-zone v=Europe/Berlin", SEASONS, IN_UTC),
            (
                "--left-type v=timestamp --right-time-zone v=Europe/Berlin",
                [time + "Z" for time in IN_UTC],
                SEASONS,
            ),
            ("--left-time-zone v=+05:45", SEASONS, [t.replace("12:00", "06:15") for t in SEASONS]),
        ):
            with self.subTest(expected):
                files = self.pair(left, right)
                self.assert_cured_by(expected, *files)
                self.assert_cured_by(expected, *REMOTE, files[0], "ssh://host/b.csv")

    def test_a_name_that_a_shell_would_take_apart(self):
        files = self.pair(cells("{}.50"), cells("{}.5"), column="it's $(a) b=c")
        self.assert_cured_by("--type 'it'\\''s $(a) b=c=number'", *files)

    def test_an_encoding_is_found_by_one_row(self):
        for encoding, text in (
            ("windows-1252", "Zoë €"),
            ("windows-1251", "Зоя"),
            ("cp932", "はい"),
        ):
            self.table("a.csv", [*cells("{}"), text], encoding=encoding)
            self.table("b.csv", [*cells("{}"), text])
            self.assert_cured_by(f"--left-encoding {encoding}", "a.csv", "b.csv")

    def test_a_zone_must_suit_the_rows_that_are_equal(self):
        summer = [time.replace(" 12", " 11") for time in SEASONS[15:]] * 2
        files = self.pair(SEASONS[15:] * 2 + SEASONS[:1], summer + SEASONS[:1])
        self.assert_cured_by("--left-time-zone v=Europe/London", *files)
        self.pair(SEASONS[15:] * 2 + SEASONS[-1:], summer + SEASONS[-1:])
        self.assertEqual(self.hints(*files), "")
        self.assertIn("1:00 hours earlier, as in another time zone", self.report(*files)[-2])

    def test_among_many_tables_a_hint_changes_only_its_own(self):
        for side in "ab":
            self.table(f"{side}/other.csv", ["NA", "1.5", "é", '""'])
        for expected, left, right in (
            ("--type t.v=number", cells("{}.50"), cells("{}.5")),
            ("--left-time-zone t.v=Europe/Berlin", SEASONS, IN_UTC),
            ('table.t.left.null = ["NA", ""]', [*cells("NA"), ""], [*cells(""), ""]),
            ("table.t.empty-as-null = true", cells(""), cells('""')),
            (
                "--type t.v=number table.t.left.decimal-comma = true",
                cells("{},5"),
                cells("{}.5"),
            ),
        ):
            self.table("a/t.csv", left)
            self.table("b/t.csv", right)
            self.assert_cured_by(expected, "a", "b")

    def test_hints_against_a_database(self):
        self.database("times.db", "DATETIME", IN_UTC)
        self.table("a.csv", SEASONS)
        self.assert_cured_by("--left-time-zone v=Europe/Berlin", "a.csv", "sqlite:times.db#t")
        self.database("epoch.db", "DATETIME", [1769850300120])
        self.database("text.db", "DATETIME", ["2026-01-31 09:05:00.12"])
        self.assert_cured_by("--left-type t.v=epoch-ms", "epoch.db", "text.db")
        self.database("real.db", "REAL", [1.5, 2])
        self.table("a.csv", ["1,5", "2"])
        self.assert_cured_by("--left-decimal-comma", "a.csv", "sqlite:real.db#t")

    def test_no_zone_is_given_to_times_that_have_an_offset(self):
        self.database("times.db", "DATETIME", IN_UTC[:15])
        self.table("a.csv", [time + "+00" for time in SEASONS[:15]])
        hints = self.hints("a.csv", "sqlite:times.db#t")
        self.assertRegex(hints, "^--right-time-zone")
        self.assert_cured_by(hints, "a.csv", "sqlite:times.db#t")

    def test_hints_that_must_not_be_given(self):
        many = [f"{i}.50" for i in range(3000)], [f"{i}.5" for i in range(3000)]
        for why, left, right in (
            ("unrelated values", cells("a{}"), cells("b{}")),
            ("one pair stays different", [*cells("{}.50"), "1"], [*cells("{}.5"), "2"]),
            ("it fails on an equal row", [*many[0], "n/a"], [*many[1], "n/a"]),
            ("it fails on a row of one side", many[0], [*many[1], "n/a"]),
            ("it breaks an equal row", [*cells("NA"), "NA"], [*cells(""), "NA"]),
            ("--null leaves quoted text", cells('"NA"'), cells("")),
            ("the zeros are lost", cells("00{}"), cells("{}")),
            ("the text was converted twice", cells("ZoÃ«{}"), cells("Zoë{}")),
            ("another row has a point", [*cells("{},5"), "1.5"], [*cells("{}.5"), "1.5"]),
            ("an equal row is no epoch", ["1769850301", "soon"], ["2026-01-31 09:05:01", "soon"]),
        ):
            with self.subTest(why):
                self.assertEqual(self.hints("--max-memory=1M", *self.pair(left, right)), "")

    def test_a_hint_must_not_break_another_column(self):
        self.assertEqual(self.hints(*self.pair(cells("NA"), cells(""), other="NA")), "")
        self.write("a.csv", b"id,v,w\n1,Zo\xeb,x\n2,a,\xc3\xa9\n")
        self.write("b.csv", "id,v,w\n1,Zoë,x\n2,a,é\n")
        self.assertEqual(self.hints("a.csv", "b.csv"), "")

    def test_columns_that_share_a_flag_stand_or_fall_together(self):
        def table(text, last):
            return "id,u,v,w\n" + "".join(f"{i},{text},{text},x\n" for i in ROWS) + last

        for last, expected in (
            ("99,a,b,c\n", "--left-null NA --left-null NA"),
            ("99,a,b,NA\n", ""),
        ):
            self.write("a.csv", table("NA", last))
            self.write("b.csv", table("", last))
            self.assertEqual(self.hints("a.csv", "b.csv"), expected)
        self.write("a.csv", table("é", "").encode("latin1"))
        self.write("b.csv", table("é", ""))
        self.assert_cured_by("--left-encoding windows-1252", "a.csv", "b.csv")
        self.write("a.csv", table('"1,5"', ""))
        self.write("b.csv", table("1.5", ""))
        both = " ".join(f"--type {name}=number --left-decimal-comma" for name in "uv")
        self.assert_cured_by(both, "a.csv", "b.csv")
        self.write("a.csv", table('""', ""))
        self.write("b.csv", table("", ""))
        self.assert_cured_by("--empty-as-null --empty-as-null", "a.csv", "b.csv")

    def test_a_cause_is_named_even_if_no_flag_is(self):
        report = self.report(*self.pair([*cells("{}.50"), "1"], [*cells("{}.5"), "2"]))
        self.assertEqual(
            report[-2],
            "Column v differs in 31 of 31 pairs: in 30 of them, the same values are spelled "
            "differently.",
        )


if __name__ == "__main__":
    unittest.main()

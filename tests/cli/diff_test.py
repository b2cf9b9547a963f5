"""`curvesum diff` on files and pipes. //tests/verify:diff_test checks its counts at every size."""

import gzip
import os
import pty
import subprocess
import unittest

from tests.cli.harness import CURVESUM, CommandTest, orders

CONFIRMED = "These are all the differences: the digests confirm it."


class DiffTest(CommandTest):
    def pair(self, left, right, extension="csv"):
        self.write(f"a.{extension}", left)
        self.write(f"b.{extension}", right)
        return f"a.{extension}", f"b.{extension}"

    def test_the_report(self):
        files = self.pair(
            'id,total,note\n1,234.66,"two\nlines"\n2,5,\n3,9.5,gift\n4,1,x\n4,1,x\n4,1,x\n',
            'NOTE;id;total\nx;4;1\n"";2;5\n"two\nlines";1;234.67\n;7;0\n;7;0\n',
        )
        self.assertEqual(
            self.report(*files),
            [
                "6 rows left, 5 right: 2 changed, 3 only left, 2 only right",
                "  ~ id=1  total: 234.66 -> 234.67  (line 2 -> line 4)",
                "  ~ id=2  note: NULL -> ''  (line 4 -> line 3)",
                "  - id=3  total=9.5  note='gift'  (line 5)",
                "  - id=4  total=1  note='x'  (2 of the 3 on lines 6, 7, 8)",
                "  + id=7  total=0  note=NULL  (2 times, lines 6, 7)",
                "Changed rows by column: total 1; note 1",
                CONFIRMED,
            ],
        )
        self.assertEqual(self.output("diff", "a.csv", "a.csv"), "6 rows: same\n")

    def test_json(self):
        rows, summary = self.diff(*self.pair(b"id,v\n1,\n2,\xff\n2,\xff\n", "id,v\n1,a\n"))
        row = {"kind": "row", "side": "left", "count": 1, "line": 2}
        repeated = {"count": 2, "line": 3, "copies": 2, "lines": [3, 4]}
        self.assertEqual(
            rows,
            [
                row | {"row": {"id": "1", "v": None}, "pair": 1},
                row | {"side": "right", "row": {"id": "1", "v": "a"}, "pair": 1},
                row | repeated | {"row": {"id": "2", "v": {"hex": "ff"}}},
            ],
        )
        expected = {"kind": "summary", "format_version": 1, "same": False, "complete": True}
        expected |= {"only_left": 3, "only_right": 1, "changed": 1, "counts_exact": True}
        self.assertEqual(summary, summary | expected)
        self.assertEqual(summary["right"]["digest"], self.digest("id,v\n1,a\n", "--format=csv"))

    def test_a_list_that_is_cut_is_not_complete(self):
        files = self.pair(orders(100), orders(100, changed=range(30)))
        self.assertEqual(sum(line.startswith("  ~") for line in self.report(*files)), 20)
        self.assertNotIn(CONFIRMED, self.report(*files))
        for limit, shown in (("0", 0), ("29", 58), ("30", 60)):
            rows, summary = self.diff("--limit", limit, *files)
            self.assertEqual((len(rows), summary["complete"]), (shown, limit == "30"))
            self.assertEqual((summary["only_left"], summary["counts_exact"]), (30, True))

    def test_every_format(self):
        for flags, left, right, found in (
            ([], "a\r\nb\r\n", "c\na", ["b", "c"]),
            (["--format=nul"], "a\0b\n\0", "a\0b\0", ["b\n", "b"]),
            (["--format=hex"], "61\n62\n", "61\n63\n", ["b", "c"]),
            (["--format=pgtext"], "v\n\\N\na\n", "v\na\n\\t\n", [{"v": None}, {"v": "\t"}]),
        ):
            rows, _ = self.diff(*flags, *self.pair(left, right, "txt"))
            values = [
                row.get("element", row.get("row")) for row in sorted(rows, key=lambda r: r["side"])
            ]
            self.assertEqual(values, found)

    def test_the_format_comes_from_a_name_or_the_other_side(self):
        self.write("a.TSV.gz", gzip.compress(b"x,y\tz\n1\t2\n"))
        self.write("b.csv", 'z,"x,y"\n2,1\n')
        self.write("c.bak", 'z\t"x,y"\n2\t1\n')
        for other in ("b.csv", "c.bak", "-"):
            self.assertTrue(
                self.diff("a.TSV.gz", other, stdin='z\t"x,y"\n2\t1\n')[1]["same"], other
            )
        self.assert_error("one side is a table", "diff", "--left-format=lines", "b.csv", "b.csv")

    def test_flags_for_one_side(self):
        files = self.pair("id,cost,at\n1,1.50,x\n2,NA,y\n", "title\nid,price\n1,1.5\n2,\n")
        flags = (
            "--left-rename cost=price --left-null NA --left-exclude-columns at --right-skip-rows 1"
        )
        self.assertTrue(self.diff(*flags.split(), "--type=price=number", *files)[1]["same"])

    def test_columns_come_first_and_rows_compare_on_the_rest(self):
        lines = self.report(*self.pair("id,a,v\n1,x,5\n2,y,6\n", "id,v,b\n1,5,z\n2,7,z\n"))
        self.assertEqual(
            lines[:3], ["columns only left: a", "columns only right: b", "2 rows: 1 changed"]
        )
        lines = self.report(*self.pair("id,a\n1,x\n", "id\n1\n"))
        self.assertEqual(lines[1], "1 row: equal in the common columns")
        self.assertIn("the 1 column that only one side has were not compared", lines[2])
        _, summary = self.diff(*self.pair("a\n1\n", "b\n1\n"))
        self.assertEqual((summary["same"], summary["complete"]), (False, False))
        self.assertFalse(self.diff("--allow-empty", *self.pair("a\n", "b\n"))[1]["same"])
        self.assertEqual(self.diff("--allow-empty", *self.pair("", "b\n1\n"))[1]["only_right"], 1)

    def test_a_key_decides_the_pairs_and_may_repeat(self):
        files = self.pair("k,a,b\n1,p,q\n1,r,s\n2,t,u\n", "k,a,b\n1,r,S\n1,P,Q\n3,t,u\n")
        pairs = [line.split("  (")[0] for line in self.report("--key=K", *files)[1:5]]
        expected = ["  ~ k=1  a: 'p' -> 'P'  b: 'q' -> 'Q'", "  ~ k=1  b: 's' -> 'S'"]
        self.assertEqual(pairs, [*expected, "  - k=2  a='t'  b='u'", "  + k=3  a='t'  b='u'"])
        self.assertIn("  ~ a='t'  k: 2 -> 3  (line 4 -> line 4)", self.report(*files))
        self.assert_error("the key names 'z'", "diff", "--key=z", *files)

    def test_rows_pair_by_a_column_that_tells_them_apart(self):
        self.write("a.csv", "id,x,y,z\n" + "".join(f"{i},a{i},b{i},c{i}\n" for i in range(9)))
        self.write("b.csv", "id,x,y,z\n" + "".join(f"{8 - i},d{i},e{i},f{i}\n" for i in range(9)))
        rows, summary = self.diff("a.csv", "b.csv")
        self.assertEqual(summary["changed"], 9)
        self.assertEqual(len({(row["pair"], row["row"]["id"]) for row in rows}), 9)

    def test_rows_with_different_values_in_an_evident_key_are_not_paired(self):
        for header in ("id,x,y,z", "x,y,z,Id", "x,y,z,a_id", "OrderNo,x,y,z", "sku,x,y,z"):
            row = ",".join("same" if len(name) == 1 else "{}" for name in header.split(","))
            files = self.pair(*(f"{header}\n{row.format(key)}\n" for key in (1, 2)))
            self.assertEqual(self.diff(*files)[1]["changed"], 0, header)
        files = self.pair("paid,x,y,z\n1,a,b,c\n", "paid,x,y,z\n2,a,b,c\n")
        self.assertEqual(self.diff(*files)[1]["changed"], 1)

    def test_the_other_pairs_can_show_a_key(self):
        left, right = (
            "email,plan,land\n" + "".join(f"{i}@x,{plan},fr\n" for i in range(5)) + f"{last},c,de\n"
            for plan, last in (("a", "old@x"), ("b", "new@x"))
        )
        summary = self.diff(*self.pair(left, right))[1]
        self.assertEqual((summary["changed"], summary["changed_by_column"]), (5, {"plan": 5}))

    def test_one_id_pairs_rows_that_share_nothing_else(self):
        for name, changed in (("id", 1), ("order_id", 0)):
            files = self.pair(f"{name},x,y,z\n1,a,b,c\n", f"{name},x,y,z\n1,d,e,f\n")
            self.assertEqual(self.diff(*files)[1]["changed"], changed)

    def test_changed_rows_are_counted_by_column(self):
        files = self.pair(orders(3000), orders(3000, changed=range(70), price="{}.50"))
        self.assertIn("Changed rows by column: price 3,000; note 70", self.report(*files))
        summary = self.diff("--limit=1", *files)[1]
        self.assertEqual(summary["changed_by_column"], {"price": 3000, "note": 70})
        self.assertRegex(
            "\n".join(self.report("--max-memory=1M", *files)),
            "Changed rows by column, in a sample of 200: price 200",
        )

    def test_a_sample_with_few_partners_shows_rows_of_both_sides(self):
        self.write("a.csv", "x,y\n" + "".join(f"a{i},b{i}\n" for i in range(1000)))
        self.write("b.csv", "x,y\n" + "".join(f"c{i},d{i}\n" for i in range(1000)))
        rows, summary = self.diff("--max-memory=1M", "--limit=200", "a.csv", "b.csv")
        self.assertEqual((summary["only_left"], summary["only_right"]), (1000, 1000))
        self.assertEqual((summary["complete"], summary["changed"], len(rows)), (False, None, 200))
        self.assertEqual({row["side"] for row in rows}, {"left", "right"})

    def test_flags_that_do_not_go_together(self):
        self.write("a.csv", orders(3))
        for message, *flags in (
            ("'\"' cannot separate cells in csv", '--delimiter="'),
            ("'n' cannot separate cells in pgtext", "--delimiter=n", "--format=pgtext"),
            ("--escape: it must be", "--escape=;", "--delimiter=;"),
            ("--escape does not apply to --format pgtext", "--escape=\\", "--format=pgtext"),
            ("--rename: expected OLD=NEW", "--rename=id= "),
            ("--left-round: expected from 0 to 1000 digits", "--left-round=id=1001"),
            ("--format: 'database' is not one of", "--format=database"),
        ):
            self.assert_error(message, "diff", *flags, "a.csv", "a.csv")
        for message, url in (("no source", "ssh://host/"), ("no password", "ssh://u:p@host/a")):
            self.assert_error(message, "diff", "--rsh=false", "a.csv", url)

    def test_a_type_is_advised_only_if_every_cell_is_of_it(self):
        upper = "id,v\n" + "".join(f"{i},A{i}\n" for i in range(100))
        (finding,) = self.diff(*self.pair(upper, upper.lower()))[1]["differing_columns"]
        self.assertEqual(finding["flags"], [])

    def test_a_long_line_is_shown_where_it_differs(self):
        for name in "xy":
            self.write(name, "a" * 5000 + name + "a" * 5000)
        self.assertRegex("".join(self.report("x", "y")), r"- .*aaxaa.*\+ .*aayaa")

    def test_a_pipe_beside_a_tsv_has_its_own_delimiter(self):
        self.write("t.tsv", "a\tb\n1\t2\n")
        for text in ("a,b\n1,2\n", "a\tb\n1\t2\n"):
            self.assertTrue(self.diff("t.tsv", "-", stdin=text)[1]["same"])

    def test_a_flag_for_one_side_s_column_is_explained(self):
        files = self.pair("a,b\n1,2\n", "a\n1\n")
        self.assert_error("write --left- before its name", "diff", "--exclude-columns=b", *files)

    def test_a_packed_sketch_is_not_taken_for_data(self):
        self.write("data", "1\n")
        self.output("sketch", "--output=s", "data")
        self.write("s.gz", gzip.compress((self.folder / "s").read_bytes()))
        self.assert_error("a packed sketch", "diff", "s.gz", "data")

    def test_rows_that_could_not_all_be_paired_have_no_count_of_changes(self):
        files = self.pair(orders(40_000), orders(40_000, range(40_000)))
        summary = self.diff("--key=id", "--max-memory=1M", *files)[1]
        self.assertEqual((summary["complete"], summary["changed"]), (True, None))

    def test_when_most_rows_differ_it_names_the_flag_that_helps(self):
        def table(count, cell):
            gap = "" if left != "NULL" else "-"  # With --null, an empty cell is text.
            return "id,v,w\n" + "".join(
                f"{i},{cell.format(i % 60)},{i % 3 or gap}\n" for i in range(count)
            )

        for count, left, right, flags in (
            (30_000, "{}.50", "{}.5", ["--type", "v=number"]),
            (5, "t", "1", ["--type", "v=bool"]),
            (50, "2026-01-01 09:{:02}+01", "2026-01-01T08:{:02}Z", ["--type", "v=timestamp"]),
            (50, "NULL", "", ["--left-null", "NULL"]),
            (50, "", '""', ["--empty-as-null"]),
        ):
            files = self.pair(table(count, left), table(count, right))
            rows, summary = self.diff("--limit=3", "--max-memory=1M", *files)
            self.assertEqual([row["pair"] for row in rows], [1, 1, 2, 2, 3, 3])
            self.assertEqual((summary["only_left"], summary["only_right"]), (count, count))
            self.assertEqual([each["flags"] for each in summary["differing_columns"]], [flags])
            self.assertTrue(self.diff(*flags, *files)[1]["same"])
        files = self.pair(table(50, "2026-01-01 09:{:02}"), table(50, "2026-01-01 07:{:02}"))
        self.assertIn("2:00 hours earlier, as in another time zone", self.report(*files)[-2])

    def test_one_damaged_row_draws_no_advice_to_hide_it(self):
        _, summary = self.diff(*self.pair("id,v\n1,007\n2,a\n3,b\n", "id,v\n1,7\n2,a\n3,b\n"))
        self.assertEqual((summary["changed"], summary["differing_columns"]), (1, []))

    def test_cells_stay_text(self):
        evil = "\x1b[2J\u009b\u202e\r\n'"
        long = "é" * 5000
        files = self.pair(
            f'id,"{evil}"\n1,"{evil}"\n2,{long}a{long}\n', f'id,"{evil}"\n1,x\n2,{long}b{long}\n'
        )
        for flags in ([], ["--json"]):
            out = self.run_command("diff", *flags, *files)[1]
            self.assertNotRegex(out, "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
        lines = self.report(*files)
        self.assertRegex(lines[2], r"\.\.\.'é+aé+'\.\.\. -> \.\.\.'é+bé+'\.\.\.")
        self.assertLess(len(lines[2]), 200)

    def test_bytes_are_shown_in_hex(self):
        files = self.pair("id,b,ok\n1,4004,t\n", "id,b,ok\n1,4005,f\n")
        lines = self.report("--key=id", "--type=b=hex", "--type=ok=bool", *files)
        self.assertIn("b: x'4004' -> x'4005'  ok: true -> false", lines[1])

    def test_a_terminal_gets_colour(self):
        files = self.pair("id,v\n1,a\n", "id,v\n1,b\n")
        for environment, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
            screen, terminal = pty.openpty()
            subprocess.call(
                [CURVESUM, "diff", *files], cwd=self.folder, stdout=terminal, env=environment
            )
            self.assertEqual(b"\x1b[31m'a'\x1b[0m" in os.read(screen, 4096), coloured)

    def test_pipes_leave_no_file(self):
        self.write("a.csv", orders(50_000))
        (self.folder / "tmp").mkdir()
        command = [CURVESUM, "diff", "a.csv", "-"]
        options = {"cwd": self.folder, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, env={"TMPDIR": "tmp"}, **options) as process:
            process.stdin.write(orders(200_000).encode())  # More than a pipe holds.
            self.assertEqual(list((self.folder / "tmp").iterdir()), [])
            self.assertIn(b"150,000 only right", process.communicate()[0])
        self.assert_error("only one of the two sides", "diff", "-", "/dev/stdin")

    def test_a_file_that_changes_between_passes_is_an_error(self):
        """With one thread the file is read whole, and only then the pipe."""
        for mode, text in (("r+", orders(9, changed=[3])), ("a", "9,1,x\n")):
            self.write("a.csv", orders(9))
            command = [CURVESUM, "diff", "--threads=1", "a.csv", "-"]
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            with subprocess.Popen(command, cwd=self.folder, **pipes) as process:
                process.stdin.write(orders(300_000).encode())
                with (self.folder / "a.csv").open(mode) as file:
                    file.write(text)
                out, err = process.communicate()
            self.assertEqual((process.returncode, out), (2, b""))
            self.assertRegex(err, rb"a.csv: .* while it was read")

    def test_a_change_with_its_time_put_back_is_found_in_a_part_without_differences(self):
        self.write("a.csv", orders(300_000))
        path = self.folder / "a.csv"
        command = [CURVESUM, "diff", "--threads=1", "a.csv", "-"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, cwd=self.folder, **pipes) as process:
            process.stdin.write(orders(300_000, changed=[1]).encode())
            before = path.stat()
            self.write("a.csv", orders(300_000, changed=[299_999]))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
            out, err = process.communicate()
        self.assertEqual((process.returncode, out), (2, b""))
        self.assertRegex(err, rb"a.csv: .* while it was read")

    def test_lines_are_right_after_parts_that_are_not_read_again(self):
        top = 'id,price,note\n-1,0,"two\nlines"\n'
        tables = (orders(400_000, changed) for changed in ([], [150_000, 399_999]))
        files = self.pair(*(top + table.partition("\n")[2] for table in tables))
        self.assertEqual([row["line"] for row in self.diff(*files)[0][::2]], [150_004, 400_003])

    def test_bad_arguments_and_input(self):
        files = self.pair("id,v\n1,a\n", "id,v\n1,a\n2\n")
        for message, *arguments in (
            ("b.csv: line 3: 1 cell", *files),
            ("c.csv: cannot open", "a.csv", "c.csv"),
            ("two sources, not 1", "a.csv"),
            ("from 1M to 1024G", "--max-memory=5", *files),
            ("from 0 up", "--limit=-1", *files),
            ("need a gls254 suite", "--suite=K-233", *files),
        ):
            self.assert_error(message, "diff", *arguments)


if __name__ == "__main__":
    unittest.main()

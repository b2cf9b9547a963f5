"""The table formats and their flags, against records that are encoded here."""

import csv
import io
import json
import random
import unittest
from pathlib import Path

from tests.cli.harness import CommandTest, record

CSV = "--format=csv"
PGTEXT = "--format=pgtext"


class TableTest(CommandTest):
    def assert_rows(self, data, flags, rows):
        self.assertEqual(self.digest(data, *flags), self.digest_of_rows(rows), (data, flags))

    def assert_warned(self, data, flags, rows, phrase):
        status, out, err = self.run_command("digest", "--total", *flags, stdin=data)
        self.assertEqual((status, out.strip()), (0, self.digest_of_rows(rows)))
        self.assertIn(phrase, err)

    def test_the_known_answers(self):
        cases = json.loads(Path("tests/vectors/records.json").read_text())["cases"]
        self.assertGreater(len(cases), 5)
        for case in cases:
            text = io.StringIO()
            writer = csv.writer(text, quoting=csv.QUOTE_NOTNULL)
            writer.writerow(case["rows"][0])
            for row in case["rows"]:
                # The module refuses a row of one unquoted empty cell.
                if list(row.values()) == [None]:
                    text.write("\n")
                else:
                    writer.writerow(row[name] for name in case["rows"][0])
            status, out, _ = self.run_command("digest", "--total", CSV, stdin=text.getvalue())
            self.assertEqual((status, out), (0, case["digest"] + "\n"))

    def test_quoted_cells_cross_blocks_and_threads(self):
        pick = random.Random(1)
        pieces = ['"', ",", "\n", "\r\n", "é", "word " * 9]
        rows = [
            {"id": str(i), "text": "".join(pick.choices(pieces, k=pick.choice([1, 9, 9, 300])))}
            for i in range(6000)
        ]
        rows[3000]["text"] = '1,"2"\n' * 300_000
        rows += [{"id": None, "text": ""}] * 2
        text = io.StringIO()
        writer = csv.DictWriter(text, ["text", "id"], quoting=csv.QUOTE_NOTNULL)
        writer.writeheader()
        writer.writerows(rows)
        expected = self.digest_of_rows(rows)
        for threads in (1, 2, 7):
            self.assertEqual(self.digest(text.getvalue(), CSV, f"--threads={threads}"), expected)
        lines = len(text.getvalue().replace("\r\n", "\n").splitlines())
        self.assert_refused(text.getvalue() + "x", [CSV], f"line {lines + 1}: 1 cell")

    def test_separators(self):
        rows = [{"a": "1", "b": "2"}]
        for separator in ",;\t|":
            self.assert_rows("a,b\n1,2".replace(",", separator), [CSV], rows)
        self.assert_rows("sep=:\r\na:b\r\n1:2\r\n", [CSV], rows)
        self.assert_rows("a\tb\n1\t2\n", [CSV, r"--delimiter=\t"], rows)
        self.assert_rows('"x;y",b\n1;1,2\n', [CSV], [{"x;y": "1;1", "b": "2"}])
        self.assert_rows("x;y,b\n1,2\n", [CSV, "--delimiter=,"], [{"x;y": "1", "b": "2"}])
        self.assert_refused("x;y,b\n1,2\n", [CSV], "line 1: ", "--delimiter")
        self.assert_refused("1,2\n", [CSV, "--no-header"], "--delimiter")
        self.assert_refused("sep=;\na;b\n1;2", [CSV, "--delimiter=,"], "line 1: ", "--skip-rows 1")

    def test_a_first_row_that_looks_like_a_sep_line(self):
        flags = [CSV, "--no-header", "--delimiter=;"]
        rows = [{"1": "sep=", "2": None}, {"1": "a", "2": "b"}]
        self.assert_warned("sep=;\na;b\n", flags, rows, "--skip-rows 1")
        self.assert_warned("sep=;\n", flags, rows[:1], "--skip-rows 1")
        self.assert_rows("a;b\nsep=;\n", flags, rows)
        self.assert_rows("sep=;\na;b\n", [*flags, "--skip-rows=1"], rows[1:])
        self.assert_rows("sep=;\na;b;c\n", flags, [{"1": "a", "2": "b", "3": "c"}])
        self.assert_rows("sep=;\na;b\n", [CSV, "--no-header"], rows[1:])

    def test_names(self):
        self.assert_rows(" B ,É\n1,2\n", [CSV], [{"b": "1", "É": "2"}])
        row = {str(i): str(-i) for i in range(1, 12)}
        self.assert_rows(",".join(row.values()), [CSV, "--no-header", "--delimiter=,"], [row])
        self.assertIn("--no-header", self.run_command("digest", CSV, stdin="1,Al\n2,Bo\n")[2])
        self.assert_refused("id,ID\n1,2\n", [CSV], "line 1: ", "'id'", "--exclude-columns")
        self.assert_refused(",a\n0,1\n", [CSV], "line 1: column 1 has no name", "--exclude-columns")
        self.assert_rows(",a\n0,1\n", [CSV, "--exclude-columns="], [{"a": "1"}])
        self.assert_rows(",a\n0,1\n", [CSV, "--rename", "=i"], [{"i": "0", "a": "1"}])

    def test_titles(self):
        for title in ("Orders", 'The "best', "Orders,", "Orders, by day; final"):
            data = f"{title}\n\na,b\n1,2\n"
            self.assert_refused(data, [CSV], "line 1: ", "--")
            self.assert_refused(data, [CSV, "--type=a=number"], "line 1: ", "--skip-rows")
            self.assert_rows(data, [CSV, "--skip-rows=1"], [{"a": "1", "b": "2"}])

    def test_choosing_columns(self):
        data = 'a,b,"c,d"\n1,2,3\n'
        self.assert_rows(data, [CSV, '--columns=B,"c,d"'], [{"b": "2", "c,d": "3"}])
        self.assert_rows(data, [CSV, "--exclude-columns=a,b"], [{"c,d": "3"}])
        swapped = ["--rename=a=b", "--rename=b=a", "--columns=a"]
        self.assert_rows(data, [CSV, *swapped], [{"a": "2"}])
        for flag in ("--columns=z", "--exclude-columns=z", "--rename=z=y", "--type=z=bool"):
            self.assert_refused(data, [CSV, flag], flag.split("=")[0] + " names 'z'", "'c,d'")
        self.assert_refused(data, [CSV, "--rename=a=b"], "two columns are named 'b'")
        self.assert_refused(data, ["--columns=a"], "--format csv")

    def test_renaming(self):
        flags = [CSV, "--rename=price_v2=price", "--exclude-columns=price"]
        self.assert_refused("id,price,price_v2\n1,5,10\n", flags, "both 'price' and 'price_v2'")
        flags = [CSV, "--rename=a=b", "--exclude-columns=a"]
        self.assert_rows("a,b,c\n1,2,3\n", flags, [{"b": "2", "c": "3"}])
        self.assert_rows("Os,OS\n1,2\n", [CSV, "--rename=OS=sys"], [{"os": "1", "sys": "2"}])

    def test_a_long_name_is_not_echoed_whole(self):
        name = "n" * (5 << 20)
        for data, flags in (
            (f"{name},{name}\n1,2\n", []),
            (f"{name}\n1\n", ["--columns=z"]),
            (f"1{'0' * (5 << 20)}\n1\n", []),
        ):
            self.assertIn(
                len(self.run_command("digest", CSV, *flags, stdin=data)[2]), range(9, 999)
            )

    def test_json_cannot_steer_a_terminal(self):
        name = "a\u009b2J\u202e".lower()
        out = self.output("digest", CSV, "--json", stdin=f"{name}\n1\n")
        self.assertTrue(out.isascii())
        self.assertEqual(json.loads(out)["columns"][0]["name"], name)

    def test_nulls(self):
        data = 'a,b,c,d\n,"",NA,"NA"\n'
        for flags, values in (
            ([], [None, "", "NA", "NA"]),
            (["--null=NA"], ["", "", None, "NA"]),
            (["--empty-as-null"], [None, None, "NA", "NA"]),
        ):
            self.assert_rows(data, [CSV, *flags], [dict(zip("abcd", values, strict=True))])
        status, _, err = self.run_command("digest", CSV, stdin='a,b\n"",1\n')
        self.assertEqual(status, 0)
        self.assertIn("--empty-as-null", err)

    def test_blank_rows(self):
        self.assert_rows("a\n\n1\n", [CSV], [{"a": None}, {"a": "1"}])
        self.assert_rows("a,b\n\n,\n", [CSV], [{"a": None, "b": None}])
        self.assert_rows('a,b\n,\n"",\n1,\n', [CSV, "--skip-blank"], [{"a": "1", "b": None}])
        for data in ("", "a,b\n"):
            self.assert_refused(data, [CSV], "no rows", "--allow-empty")
            self.assertEqual(self.digest(data, CSV, "--allow-empty"), "gls254-blake3:" + "0" * 64)

    def test_types(self):
        kinds = {"n": "number", "b": "bool", "d": "date", "t": "timestamp", "h": "hex"}
        flags = [CSV, *(f"--type={name}={kind}" for name, kind in kinds.items())]
        data = "n,b,d,t,h\n+1.50e1,T,2026-01-31,2026-01-01T00:30:00.10+01,\\x00fF\n,,,,\n"
        row = {"n": "15", "b": "true", "d": "2026-01-31", "t": "2025-12-31 23:30:00.1"}
        self.assert_rows(data, flags, [row | {"h": b"\0\xff"}, dict.fromkeys(kinds)])
        for zeros in (125, 126, 127, 200):  # The length grows from one byte to two.
            self.assert_rows(f"n\n1e{zeros}\n", [CSV, "--type=n=number"], [{"n": str(10**zeros)}])
        self.assert_rows("h\n\\x\n", [CSV, "--type=h=hex", "--empty-as-null"], [{"h": None}])
        for name in kinds:
            self.assert_refused(
                f"{name}\n\n01/02/2026\n",
                [CSV, f"--type={name}={kinds[name]}"],
                f"line 3: column '{name}': '01/02/2026' is not",
            )

    def test_pgtext(self):
        data = 'a\tb\n\\N\t\\\\N\n\t"x"\\t\\nAB\n\\.\n'
        rows = [{"a": None, "b": "\\N"}, {"a": "", "b": '"x"\t\nAB'}]
        self.assert_rows(data, [PGTEXT], rows)
        self.assert_rows("1\t2\n", [PGTEXT, "--no-header"], [{"1": "1", "2": "2"}])
        self.assert_refused(data + "1\t2\n", [PGTEXT], "line 5: ")
        self.assert_refused("a\n1\\", [PGTEXT], "line 2: ", "backslash")
        self.assertIn("one column", self.run_command("digest", PGTEXT, stdin="a,b\n1,2\n")[2])

    def test_pgtext_rows_end_alike(self):
        for end in ("\n", "\r\n", "\r"):
            self.assert_rows(f"a{end}x{end}y\\r{end}", [PGTEXT], [{"a": "x"}, {"a": "y\r"}])
        for data in ("a\nx\r\n", "a\nx\r", "a\nx\ry\n", "a\r\nx\r\r\n", "a\r\nx\n"):
            self.assert_refused(data, [PGTEXT], "line 2: ", "ends all rows alike")
        self.assert_refused("y\nx\r\n", [PGTEXT, "--no-header"], "line 2: ")

    def test_empty_lines_at_the_top_are_rows_if_there_is_no_header(self):
        flags = [PGTEXT, "--no-header"]
        self.assert_rows("\r\nx\r\n", flags, [{"1": ""}, {"1": "x"}])
        self.assert_rows("\n\n", flags, [{"1": ""}, {"1": ""}])
        self.assert_refused("\nx\r\n", flags, "line 2: ")

    def test_pgtext_refuses_escapes_that_copy_never_writes(self):
        for cell in ("C:\\dir", "\\012", "\\x41", "\\Z"):
            self.assert_refused(f"a\n{cell}\n", [PGTEXT], "line 2: ", "--format mysqltext")
        self.write("old.txt", "a\n\\101\\x42\n")
        stored = self.digest("a\nAB\n", PGTEXT) + "  old.txt"
        self.assertEqual(self.output("check", PGTEXT, stdin=stored), "old.txt: OK\n")
        self.assert_rows("a\n\\b\\f\\n\\r\\t\\v\\\\\n", [PGTEXT], [{"a": "\b\f\n\r\t\v\\"}])
        self.assert_rows("a|b\n\\||\\N\n", [PGTEXT, "--delimiter=|"], [{"a": "|", "b": None}])

    def test_data_files_of_pg_dump(self):
        flags = [PGTEXT, "--no-header"]
        self.assert_rows("x\n\\.\n\n\n", flags, [{"1": "x"}])
        for data in ("\\.", "\\.\n", "\\.\n\n\n"):
            self.assertEqual(self.digest(data, *flags, "--allow-empty")[-64:], "0" * 64)
            self.assert_refused(data, flags, "--allow-empty")

    def test_names_of_tables_need_a_format(self):
        for name in ("t.csv", "t.TSV.gz", "t.parquet"):
            self.write(name, "x\n")
            self.assert_refused("", [name], "--format")
            self.assertEqual(self.digest("", "--format=lines", name), self.digest("x"))
        self.assertEqual(
            self.output("check", stdin=self.digest("x") + "  t.parquet"), "t.parquet: OK\n"
        )

    def test_malformed_rows_name_the_file_and_line(self):
        for row, phrase in (
            ("1", "1 cell, but line 1 has 2"),
            ("1,2,", "3 cells, but line 1 has 2"),
            ('1,"2\n3,4', "cell 2 opens a quote that is never closed"),
            ('"1"x,2', "cell 1 has text after its closing quote"),
        ):
            self.write("t.csv", f'a,b\n"x\ny",0\n{row}\n')
            self.assert_refused("", [CSV, "t.csv"], f"t.csv: line 4: {phrase}", "--")

    def test_the_limit_on_columns(self):
        row = {f"c{i}": str(i) for i in range(100_000)}
        header, values = ",".join(row), ",".join(row.values())
        self.assert_rows(f"{header}\n{values}\n", [CSV], [row])
        self.assert_refused(f"{header},x\n{values},0\n", [CSV], "line 1: 100001 columns")

    def test_json_and_digests_of_columns(self):
        data = "b,A\n1,\n2,\n,3\n"
        found = json.loads(self.output("digest", CSV, "--json", "--per-column", stdin=data))
        self.assertEqual((found["elements"], found["digest"]), (3, self.digest(data, CSV)))
        self.assertEqual(
            found["columns"],
            [
                {"name": name, "nulls": nulls, "digest": self.digest(data, CSV, "--columns", name)}
                for name, nulls in (("a", 2), ("b", 1))
            ],
        )
        plain = self.output("digest", CSV, "--per-column", stdin=data)
        self.assertIn(f"# {found['columns'][1]['digest']}  column b\n", plain)
        self.assertEqual(self.output("merge", stdin=plain), found["digest"] + "\n")

    def columns_of(self, *flags, stdin=""):
        found = self.output("digest", CSV, "--json", "--per-column", *flags, stdin=stdin)
        return {column.pop("name"): column for column in json.loads(found)["columns"]}

    def test_columns_add_up_over_threads_and_files(self):
        rows = [f"{i:0200},{i % 3 or ''}\n" for i in range(15_000)]
        self.write("first", "".join(["a,b\n", *rows[:100]]))
        self.write("rest", "".join(["a,b\n", *rows[100:]]))
        whole = self.columns_of("--threads=1", stdin="".join(["a,b\n", *rows]))
        self.assertEqual(whole["b"]["nulls"], 5000)
        self.assertEqual(self.columns_of("--threads=2", "--total", "first", "rest"), whole)

    def test_columns_of_a_wide_table(self):
        data = "".join(",".join(f"c{i + j}" for j in range(200)) + "\n" for i in range(500))
        self.assertEqual(
            self.columns_of("--threads=1", stdin=data)["c7"]["digest"],
            self.digest(data, CSV, "--columns=c7"),
        )

    def test_points_of_rows(self):
        self.assertEqual(
            self.output("point", "--dst=t", CSV, stdin="a\n1\n"),
            self.output("point", "--dst=t", "--format=hex", stdin=record({"a": "1"}).hex()),
        )


if __name__ == "__main__":
    unittest.main()

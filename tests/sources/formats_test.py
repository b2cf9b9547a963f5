"""Files whose format is not named, and text that could be misread."""

import gzip
import io
import json
import unittest
import zipfile

from tests.cli.harness import CommandTest

READERS = (["diff", "other.csv"], ["sketch", "--output=s"], ["intersect", "ask", "--state=s"])


class FormatsTest(CommandTest):
    def test_a_structure_that_we_do_not_read_is_not_taken_for_lines(self):
        self.write("other.csv", "a\n1\n")
        indented = json.dumps([{"a": 1, "b": 2}], indent=2)
        workbook = io.BytesIO()
        with zipfile.ZipFile(workbook, "w") as archive:
            archive.writestr("xl/workbook.xml", "")
        for name, data, advice in (
            ("t.json", indented, "jq -c"),
            ("t.JSON.gz", gzip.compress(indented.replace("\n", "\r\n").encode("utf-16")), "jq -c"),
            ("compact.json", '[{"a":1}]', "jq -c"),
            ("no_ending", '{\n  "a": 1\n}', "jq -c"),
            ("t.xlsx", workbook.getvalue(), "docs/lakes.md#workbooks"),
            ("download", workbook.getvalue(), "docs/lakes.md#workbooks"),
            ("t.yaml", "a: 1\n", "nested document"),
            ("feed", '<?xml version="1.0"?>\n', "nested document"),
            ("dump.sql", "COPY t FROM stdin;\n", "name the database"),
            ("t.dump", "--\n-- PostgreSQL database dump\n", "name the database"),
            ("t.orc", "ORC", "convert it to Parquet"),
        ):
            self.write(name, data)
            for command in READERS:
                self.assert_error(advice, *command, name)
            self.assert_same("--format=lines", name, name)
            self.output("sketch", "--format=lines", "--output=lines", name)
            self.assert_same("lines", name)
        self.assert_error("jq -c", "diff", "other.csv", "-", stdin=indented)
        for name in ("t.json", "t.yaml"):
            self.assert_error("--format lines", "digest", name)
            stored = self.output("digest", "--format=lines", name)
            self.assertEqual(self.output("check", stdin=stored), f"{name}: OK\n")

    def test_json_lines_are_read_under_the_ending_json(self):
        self.write("a.json", '{"a": 1, "b": 2}\n')
        self.write("b.json", '{"b":2,"a":1.0}')
        self.assertEqual(self.output("diff", "a.json", "b.json"), "1 row: same\n")

    def test_the_last_line_says_that_order_did_not_count(self):
        self.write("a", "[1] x\n{a}\n")
        self.assertEqual(
            self.output("diff", "a", "-", stdin="{a}\n[1] x\n"), "2 lines: same, in any order\n"
        )

    def test_a_cr_in_some_rows_of_a_tsv_may_be_data(self):
        self.write("plain.tsv", "id\tbody\n1\told\n2\tx\n")
        self.write("windows.tsv", "id\tbody\r\n1\told\r\n2\tx")
        self.assert_same("plain.tsv", "windows.tsv")
        stray = "id\tbody\n1\told\n2\tx\r\n"
        self.write("stray.tsv", stray)
        for side in ("stray.tsv", "-"):
            self.assert_error("line 3: it ends in CRLF", "diff", "plain.tsv", side, stdin=stray)
        self.assert_error("--format mysqltext", "sketch", "--output=s", "stray.tsv")
        self.assert_same("--format=csv", "plain.tsv", "stray.tsv")
        self.assertFalse(self.diff("--format=mysqltext", "plain.tsv", "stray.tsv")[1]["same"])

    def test_a_first_row_that_may_be_data_is_not_folded(self):
        self.write("a.csv", "1,Alice\n2,Bob\n")
        self.write("b.csv", "1,alice\n2,Bob\n")
        self.assert_error("--no-header", "diff", "a.csv", "b.csv")
        self.assertEqual(self.run_command("diff", "--key=1", "a.csv", "b.csv")[0], 0)

    def test_a_listed_column_that_neither_side_has(self):
        self.write("a.jsonl", '{"id": 1, "price": 2, "note": null}')
        self.write("b.jsonl", '{"id": 1, "price": 3}')
        self.assert_error(
            "'prize', which neither", "diff", "--columns=id,prize", "a.jsonl", "b.jsonl"
        )
        self.assertEqual(self.run_command("diff", "--columns=id,note", "a.jsonl", "b.jsonl")[0], 0)

    def test_an_encoding_with_two_codes_for_a_character(self):
        self.assertEqual(
            self.digest(b"\x81\xe0" * 20_000, "--encoding=cp932"), self.digest("≒" * 20_000)
        )
        self.assert_refused(b"ab\x87\x90", ["--encoding=cp932"], "byte 3", "writes in two ways")

    def test_the_limit_on_a_row_bounds_its_spelling(self):
        self.runner = ["sh", "-c", 'ulimit -t 20 && exec "$@"', "sh"]
        huge = "[" + ",".join(["1e1000"] * 300_000) + "]"
        self.assert_refused(f'{{"a":{huge}}}', ["--format=jsonl"], "line 1: ", "256 MiB")
        self.assert_refused(
            f'a\n"{huge}"', ["--format=csv", "--type=a=json"], "line 2: ", "256 MiB"
        )
        texts = huge.replace("1e1000", '"\\"1e1000"')
        self.assert_rows([{"a": texts}], "--format=jsonl", stdin=f'{{"a":{texts}}}')


if __name__ == "__main__":
    unittest.main()

"""The format jsonl."""

import gzip
import unittest

from tests.cli.harness import CommandTest

JSONL = "--format=jsonl"
# More than a pipe's look-ahead.
MANY = ('{"a": "' + "x" * 1000 + '"}\n') * 9000


class JsonLinesTest(CommandTest):
    def test_values(self):
        text = r"""{"a": 1.50, "B": "x\né", "c": {"z": [1e2, null], "y": "\/"}}

            {"b": null, "c": true, "a": 123456789012345678901234567890}
            {}"""
        rows = [
            {"a": "1.5", "b": "x\né", "c": '{"y":"/","z":[100,null]}'},
            {"a": "123456789012345678901234567890", "b": None, "c": "true"},
            {"a": None, "b": None, "c": None},
        ]
        saved = text.encode(), text.encode("utf-8-sig"), text.encode("utf-16")
        for data in (*saved, text.replace("\n", "\r\n"), gzip.compress(text.encode())):
            self.assert_rows(rows, JSONL, stdin=data)

    def test_bad_lines_are_named_even_in_columns_that_are_left_out(self):
        for line in (
            '{"b": 1', '{"b": "x}', '{"b": 01}', '{"b": NaN}', '{"b": [1,]}', '{"b": tru}',
            '{"b": 1,}', '{"b" 1}', '{"b": 1} {"b": 2}', '{"b": 1}}', "[1]", "7",
            '{"b": "\t"}', '{"b": "\\x"}', '{"b": nul}', '{"b": 1 2}', '{"b": "x" "y"}', '{"b":}',
            '{"a": 1, "A ": 2}', '{"b": ' + "[" * 501 + "]" * 501 + "}", '{"b": "\\ud800"}',
        ):  # fmt: skip
            for flags in ([], ["--columns=a"]):
                self.assert_refused(f'{{"a": 1}}\n\n{line}\n', [JSONL, *flags], "line 3: ")
        self.assert_refused(b'{"a": "\xe9"}', [JSONL], "line 1: ", "--encoding")
        self.assert_refused("{}", [JSONL], "at least one column")
        self.assert_refused("\n", [JSONL], "--allow-empty")

    def test_a_late_bad_line_is_named(self):
        for line in ('{"a": 1', '{"a": tru}', '{"b": "\t"}', "[1]", "{" + ":" * 500_000 + "}"):
            text = f'{MANY[:1_010_000]}{line}\n{{"c": 1}}\n'
            self.assert_refused(text, [JSONL], "line 1001: ")

    def test_a_late_name_needs_an_input_that_can_be_read_again(self):
        text = MANY + '{"b": 1}'
        rows = [{"a": "x" * 1000, "b": None}] * 9000 + [{"a": None, "b": "1"}]
        self.write("t.jsonl", text)
        self.assert_rows(rows, JSONL, "t.jsonl")
        self.assert_refused(text, [JSONL], "line 9001", "'b'", "--columns")
        self.assert_rows(rows, JSONL, "--columns=a,b", stdin=text)
        self.assert_same("t.jsonl", "-", stdin=text)

    def test_a_misspelled_column_draws_a_warning(self):
        self.assertIn("'nmae'", self.run_command("digest", JSONL, "--columns=nmae", stdin=MANY)[2])

    def test_a_rename_tells_letter_cases_apart(self):
        rows = [{"os": "1", "x": "2"}]
        self.assert_rows(rows, JSONL, "--rename=OS=x", stdin='{"Os": 1, "OS": 2}')

    def test_two_sides_of_json_keep_strings_apart_from_numbers(self):
        self.write("a.jsonl", '{"id": 1, "v": 1, "t": "2026-01-01T00:00:00Z"}')
        self.write("b.ndjson", '{"id": 1, "v": "1", "t": "2026-01-01 00:00"}')
        self.write("c.csv", "id,v,t\n1,1,2026-01-01 00:00:00\n")
        rows, _ = self.diff("--type=t=timestamp", "a.jsonl", "b.ndjson")
        self.assertEqual([(row["row"]["v"], row["line"]) for row in rows], [("1", 1), ('"1"', 1)])
        self.assert_same("--type=t=timestamp", "--type=v=text", "a.jsonl", "b.ndjson")
        self.assert_same("--type=t=timestamp", "b.ndjson", "c.csv")

    def test_a_shared_flag_goes_to_the_side_that_it_suits(self):
        self.write("a.jsonl", '{"a": null, "b": "NA"}')
        self.write("b.csv", 'title\na,b\nNA,"NA"\n')
        self.assert_same("--skip-rows=1", "--null=NA", "a.jsonl", "b.csv")
        self.assert_error("does not apply", "diff", "--left-skip-rows=1", "a.jsonl", "b.csv")


if __name__ == "__main__":
    unittest.main()

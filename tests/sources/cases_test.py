"""The spellings of tests/vectors/values.json, the pairs of tests/cases, and the flags for text."""

import gzip
import json
import re
import shlex
import unittest
from pathlib import Path

from tests.cli.harness import CommandTest

CASES = Path("tests/cases").absolute()


class CasesTest(CommandTest):
    def test_every_pair(self):
        table = (CASES / "README.md").read_text()
        rows = re.findall(r"^\| (\S+\.\w+) \| (\S+) \| (?:`(.*)` )?\| (\w+) \|$", table, re.M)
        self.assertEqual(len(rows), table.count("\n|") - 2)
        for left, right, flags, result in rows:
            done = self.run_command("diff", CASES / left, CASES / right, *shlex.split(flags))
            self.assertEqual(done[0], ["same", "differ", "error"].index(result), (left, done))

    def test_every_spelling(self):
        cases = json.loads(Path("tests/vectors/values.json").read_bytes())["cases"]
        self.assertGreater(len(cases), 90)
        for case in cases:
            with self.subTest(case):
                text = 'v\n"' + case["text"].replace('"', '""') + '"\n'
                flags = ["--format=csv", f"--type=v={case['type']}"]
                flags += [f"--{how}=v={case[how]}" for how in ("round", "truncate") if how in case]
                spelling = case["spelling"]
                if spelling is None:
                    self.assert_refused(text, flags, "line 2: column 'v'")
                else:
                    self.assert_rows([{"v": spelling}], *flags, stdin=text)

    def test_a_shortened_infinity_is_spelled_as_that_of_a_timestamp(self):
        rows = [{"a": "-infinity"}, {"a": "100"}]
        self.assert_rows(rows, "--format=csv", "--round=a=1", stdin="a\n-Infinity\n99.96\n")

    def test_encodings(self):
        rows = [{"a": "é€"}] * 30_000
        text = "a\n" + "é€\n" * 30_000
        for name, data in (
            ("windows-1252", text.encode("cp1252")),
            ("cp1252", gzip.compress(text.encode("cp1252"))),
            ("UTF-16", text.encode("utf-16")),
            ("UTF-16BE", text.encode("utf-16-be")),
            ("GB18030", text.encode("gb18030")),
            ("UTF-8", text.encode("utf-8-sig")),
        ):
            self.assert_rows(rows, "--format=csv", f"--encoding={name}", stdin=data)
        # This encoding holds a letter back until it has seen what follows.
        self.assertEqual(self.digest(b"\xe0", "--encoding=cp1255"), self.digest("א"))
        # Any other of single bytes is read through a table.
        for name in ("latin1", "koi8-r", "cp850"):
            data = bytes(range(32, 256))
            self.assertEqual(
                self.digest(data, f"--encoding={name}"), self.digest(data.decode(name))
            )
        self.assert_refused(b"ab\x81", ["--encoding=cp1252"], "byte 3", "cp1252")
        self.assert_refused(b"ab\xc3", ["--encoding=UTF-8"], "cut short")
        for name in ("latin1//IGNORE", "", "klingon"):
            self.assert_refused("a", [f"--encoding={name}"], "not the name of an encoding")

    def test_a_decimal_comma_hides_no_point(self):
        flags = ["--format=csv", "--decimal-comma", "--type=a=number"]
        self.assert_rows([{"a": "1.5", "b": "2,5"}], *flags, stdin="a;b\n1,50;2,5\n")
        self.assert_refused("a;b\n1.500;x\n", flags, "line 2", "'1.500'")

    def test_flags_of_another_format_are_refused(self):
        for flags in (["--format=jsonl", "--delimiter=,"], ["--format=pgtext", "--escape=^"]):
            self.assert_refused("", flags, "does not apply to --format")
        self.assert_refused("", ["--query=SELECT 1"], "--query does not apply")

    def test_a_manifest_replays_the_new_flags(self):
        self.write("t.csv", 'a;b;c\n1,26;"\\"é";NA\n2;x;-\n'.encode("latin1"))
        flags = ["--format=csv", "--encoding=latin1", "--escape=\\", "--decimal-comma"]
        flags += ["--round=a=1", "--null=NA"]
        for more, null in (([], "NA"), (["--null=-"], ["NA", "-"])):
            line = self.output("digest", "--json", "t.csv", *flags, *more)
            self.assertEqual(json.loads(line)["flags"]["null"], null)
            self.assertEqual(self.output("check", stdin=line), "t.csv: OK\n")
        rows = [{"a": "1.3", "b": '"é', "c": None}, {"a": "2", "b": "x", "c": None}]
        self.assertEqual(json.loads(line)["digest"], self.digest_of_rows(rows))


if __name__ == "__main__":
    unittest.main()

"""`curvesum check`."""

import json
import unittest

from tests.cli.harness import CommandTest

TABLE_FLAGS = ["--format=csv", "--type=n=number", "--rename=x=text", "--domain=d"]


class CheckTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a", "1\n2\n")
        self.write("b", "3\n")
        self.sums = self.output("digest", "a", "b")

    def check(self, manifest, *flags):
        return self.run_command("check", *flags, stdin=manifest)

    def test_ok_and_failed(self):
        self.write("a", "2\n1\n")
        self.write("SUMS", self.sums)
        self.assertEqual(self.output("check", "SUMS"), "a: OK\nb: OK\n")
        self.write("a", "2\n1\n1\n")
        status, out, err = self.check(self.sums)
        self.assertEqual((status, out), (1, "a: FAILED\nb: OK\n"))
        self.assertIn("1 of 2 digests did NOT match", err)
        self.assertEqual(self.check(self.sums, "--quiet")[:2], (1, "a: FAILED\n"))
        self.assertEqual(self.check(self.sums, "--status"), (1, "", ""))

    def test_merge_says_where_a_manifest_goes(self):
        self.write("SUMS", self.sums)
        self.assertIn("standard input", self.run_command("merge", "SUMS")[2])

    def test_missing_files(self):
        (self.folder / "a").unlink()
        self.assertEqual(self.check(self.sums)[:2], (2, "a: FAILED open or read\nb: OK\n"))
        self.assertEqual(self.check(self.sums, "--ignore-missing"), (0, "b: OK\n", ""))
        (self.folder / "b").unlink()
        self.assertEqual(self.check(self.sums, "--ignore-missing")[:2], (2, ""))

    def test_an_unread_file_outweighs_a_mismatch(self):
        (self.folder / "a").unlink()
        self.write("b", "4\n")
        self.assertEqual(self.check(self.sums)[:2], (2, "a: FAILED open or read\nb: FAILED\n"))

    def test_odd_names(self):
        for name, shown in (("x\ny\\", "\\x\\ny\\\\"), (" *", " *"), ("\udcff", "\udcff")):
            self.write(name, "1")
            for flags in ([], ["--json"]):
                manifest = self.output("digest", *flags, name).encode(errors="surrogateescape")
                self.assertEqual(self.check(manifest), (0, f"{shown}: OK\n", ""))

    def test_manifests_from_other_systems(self):
        for encoding in ("utf-8-sig", "utf-16"):
            manifest = self.sums.replace("\n", "\r\n").encode(encoding)
            self.assertEqual(self.check(manifest), (0, "a: OK\nb: OK\n", ""))

    def test_a_manifest_with_nothing_to_check(self):
        for manifest in ("", "\n# note\n", self.digest("1")):
            self.assertEqual(self.check(manifest)[:2], (2, ""), manifest)
        self.assertEqual(self.run_command("check", "missing")[:2], (2, ""))

    def test_a_malformed_line_outweighs_the_rest(self):
        status, out, err = self.check(self.sums + self.sums[:40] + "\n")
        self.assertEqual((status, out), (2, "a: OK\nb: OK\n"))
        self.assertIn("standard input: line 3: ", err)
        self.assertLess(len(self.check("nonsense\n" * 999)[2].splitlines()), 20)

    def test_plain_lines_take_their_flags_from_the_command(self):
        self.write("t.csv", "n,x\n1.0,a\n")
        manifest = self.output("digest", "--suite=K-233", *TABLE_FLAGS, "t.csv")
        self.assertEqual(self.check(manifest, *TABLE_FLAGS), (0, "t.csv: OK\n", ""))
        self.assertEqual(self.check(manifest, "--format=csv")[0], 1)
        self.assertEqual(self.check(manifest)[0], 2)

    def test_json_replays_its_flags_and_explains(self):
        self.write("t.csv", "n,x\n1.0,a\n2,\n")
        manifest = self.output("digest", *TABLE_FLAGS, "--json", "--per-column", "t.csv")
        self.write("t.csv", "X;N\n;2e0\na;1\n")
        self.assertEqual(self.check(manifest), (0, "t.csv: OK\n", ""))
        for table, explanation in (
            ("n,x\n1,a\n3,\n", "column 'n' differs"),
            ("n,x\n1,a\n2,b\n", "column 'text' differs (NULLs: 0, expected 1)"),
            ("n,x\n1,a\n", "rows: 1, expected 2"),
            ("n,x,y\n1,a,\n2,,\n", "column 'y' is new"),
            ("n,x\n2,a\n1,\n", "each column has the expected values"),
        ):
            self.write("t.csv", table)
            status, out, err = self.check(manifest)
            self.assertEqual((status, out), (1, "t.csv: FAILED\n"))
            self.assertTrue(err.startswith(f"curvesum: t.csv: {explanation}"), err)

    def test_json_has_one_object_for_each_digest(self):
        for name in "abc":
            self.write(name, "v\n1\n")
        manifest = self.output("digest", "--json", "--format=csv", "a", "b", "c")
        self.write("b", "v\n1\n2\n")
        self.write("c", "v,w\n1\n")
        status, out, _ = self.run_command("check", "--json", stdin=manifest)
        good, changed, bad = map(json.loads, out.splitlines())
        self.assertEqual((status, good["file"], good["same"]), (2, "a", True))
        self.assertEqual(good["found"], good["expected"])
        self.assertEqual((changed["result"], changed["same"]), ("failed", False))
        self.assertEqual(changed["differences"], ["rows: 2, expected 1"])
        self.assertEqual((bad["result"], bad["same"]), ("unreadable", False))
        self.assertIn("c: line 2", bad["error"])

    def test_columns_are_explained_when_the_rows_differ_in_number(self):
        self.write("t.csv", "n,x\n1,a\n2,b\n")
        manifest = self.output("digest", "--format=csv", "--json", "t.csv")
        self.write("t.csv", "n,y\n,a\n")
        err = self.check(manifest)[2]
        for phrase in ("rows: 1, expected 2", "'n' differs (NULLs", "'x' is missing", "'y' is new"):
            self.assertIn(phrase, err)

    def test_the_flags_of_sha256sum(self):
        for flag in ("--strict", "--warn", "-w"):
            self.assertEqual(self.check(self.sums, flag), (0, "a: OK\nb: OK\n", ""))
            self.assertEqual(self.check(self.sums + "nonsense\n", flag)[0], 2)

    def test_closed_standard_input_is_not_empty_input(self):
        self.write("SUMS", self.run_command("digest")[1])
        self.runner = ("sh", "-c", '"$0" "$@" <&-')
        for arguments in (["digest"], ["check", "SUMS"], ["merge"], ["point", "--dst=t"]):
            status, _, err = self.run_command(*arguments)
            self.assertEqual(status, 2)
            self.assertIn("closed", err)

    def test_a_total_and_standard_input(self):
        total = self.output("digest", "--json", "--total", "a", "b")
        self.write("a", "1\n")
        self.write("b", "2\n3\n")
        self.assertEqual(self.check(total), (0, "a + b: OK\n", ""))
        piped = self.output("digest", stdin="1\n")
        self.write("SUMS", piped)
        self.assertEqual(self.output("check", "SUMS", stdin="1"), "-: OK\n")
        self.assertEqual(self.check(piped)[0], 2)

    def test_json_that_this_version_cannot_replay(self):
        entry = json.loads(self.output("digest", "--json", "a"))
        for change, phrase in (
            ({"format_version": 2}, "version"),
            ({"flags": entry["flags"] | {"trim": True}}, "no such flag"),
            ({"elements": "2"}, "elements"),
        ):
            status, out, err = self.check(json.dumps(entry | change))
            self.assertEqual((status, out), (2, ""))
            self.assertIn(phrase, err)
        self.assertIn("jq -c", self.check(json.dumps(entry, indent=2))[2])


if __name__ == "__main__":
    unittest.main()

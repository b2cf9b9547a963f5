"""`curvesum check --against`, and checks that would otherwise pass on the wrong data."""

import unittest

from tests.cli.harness import CommandTest


class AgainstTest(CommandTest):
    def store(self, table, *flags):
        self.write("src.csv", table)
        self.write("m.json", self.output("digest", "--format=csv", "--json", *flags, "src.csv"))

    def against(self, data, *flags):
        return self.run_command("check", "--against=-", *flags, "m.json", stdin=data)

    def test_an_unread_pipe_draws_a_warning(self):
        self.store("a\n1\n")
        status, out, err = self.run_command("check", "m.json", stdin="a\n2\n")
        self.assertEqual((status, out), (0, "src.csv: OK\n"))
        self.assertIn("--against -", err)
        self.assertEqual(self.output("check", "m.json"), "src.csv: OK\n")

    def test_the_manifest_supplies_the_flags(self):
        self.store("a,b\n1.0,x\n", "--type=a=number", "--domain=d")
        self.assertEqual(self.against("b;a\nx;1\n"), (0, "-: OK\n", ""))
        self.assertEqual(self.against("b;a\nx;2\n")[:2], (1, "-: FAILED\n"))
        self.write("copy.csv", "a,b\n1,x\n")
        self.assertEqual(self.output("check", "--against=copy.csv", "m.json"), "copy.csv: OK\n")

    def test_the_command_line_overrides_them(self):
        self.store("title\na;b\n1.0;\n", "--type=a=number", "--skip-rows=1", "--delimiter=;")
        self.assertEqual(self.against("a,b\n1,\n", "--skip-rows=0", "--delimiter=,")[0], 0)
        self.assertEqual(self.against("a\tb\n1\t\\N\n", "--format=pgtext")[0], 0)
        self.assertEqual(self.against("z\tb\n1\t\\N\n", "--format=pgtext", "--rename=z=a")[0], 0)

    def test_the_source_may_lack_columns_that_were_renamed_or_left_out(self):
        self.store(
            "old,note\n1.0,x\n", "--rename=old=n", "--type=old=number", "--exclude-columns=note"
        )
        self.assertEqual(self.against("n\n1.00\n")[0], 0)
        self.assertEqual(self.against("n\n1\n", "--exclude-columns=typo")[0], 2)

    def test_a_bare_digest(self):
        self.write("m.json", self.digest("1\n2\n"))
        self.assertEqual(self.against("2\n1\n"), (0, "-: OK\n", ""))

    def test_a_manifest_of_several_digests_is_refused(self):
        self.write("m.json", self.output("digest", stdin="1\n") * 2)
        status, out, err = self.against("1\n")
        self.assertEqual((status, out), (2, ""))
        self.assertIn("line 2: --against needs a manifest with one digest", err)

    def test_an_empty_table_matches_only_its_own_columns(self):
        self.store("a,b\n", "--allow-empty")
        self.assertEqual(self.against("B,a\n"), (0, "-: OK\n", ""))
        status, _, err = self.against("a,c\n")
        self.assertEqual(status, 1)
        self.assertIn("'c' is new", err)
        status, _, err = self.against("")
        self.assertEqual(status, 0)
        self.assertIn("failed export", err)


if __name__ == "__main__":
    unittest.main()

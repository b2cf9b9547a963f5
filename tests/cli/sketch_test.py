"""`curvesum sketch`, and sketches as sides of a diff."""

import json
import os
import subprocess
import unittest

from tests.cli.harness import CURVESUM, CommandTest, orders


class SketchTest(CommandTest):
    def sketch(self, name, data, *flags):
        self.write("source.csv", data)
        self.output("sketch", "--output", name, *flags, "source.csv")
        return (self.folder / name).read_bytes()

    def test_rows_of_a_sketch_are_shown_by_fingerprint(self):
        self.sketch("old", orders(5000))
        self.write("new.csv", orders(5000, changed=range(1000)))
        rows, summary = self.diff("old", "new.csv")
        self.assertEqual((summary["complete"], summary["only_left"]), (True, 1000))
        self.assertEqual(
            {int(r["row"]["id"]) for r in rows if r["side"] == "right"}, {*range(1000)}
        )
        fingerprints = {row["fingerprint"] for row in rows if row["side"] == "left"}
        self.sketch("new", orders(5000, changed=range(1000)), "--capacity=9000")
        rows, _ = self.diff("new", "old")
        self.assertEqual({r["fingerprint"] for r in rows if r["side"] == "right"}, fingerprints)
        self.assertRegex(self.report("old", "new")[1], r"^  [-+] fingerprint [0-9a-f]{64}$")

    def test_over_capacity_it_estimates_and_lists_nothing(self):
        self.sketch("old", orders(20_000), "--capacity=100")
        rows, summary = self.diff("old", "-", stdin=orders(20_000, changed=range(5000)))
        self.assertEqual((rows, summary["complete"], summary["only_left"]), ([], False, None))
        self.assertAlmostEqual(summary["estimate"], 10_000, delta=2500)
        lines = self.report("old", "-", stdin=orders(900))
        self.assertIn("different, with about", lines[0])
        self.assertIn("larger --capacity", lines[1])

    def test_its_flags_suite_and_domain_apply_to_the_other_side(self):
        flags = (
            "--type=price=number",
            "--exclude-columns=note",
            "--domain=d",
            "--suite=gls254-sha256",
        )
        self.sketch("old", orders(9), *flags)
        _, summary = self.diff("-", "old", stdin=orders(9, changed=[1], price="{}.50"))
        self.assertTrue(summary["same"])
        self.assertEqual(summary["right"]["digest"], self.digest(orders(9), "--format=csv", *flags))
        self.assert_error("the domains differ", "diff", "--domain=e", "old", "source.csv")
        self.sketch("plain", orders(9), "--domain=d")
        self.assert_error("the suites differ", "diff", "old", "plain")
        self.assert_error("the suites differ", "sketch", "--output=x", "old", "plain")

    def test_a_stored_sketch_takes_a_smaller_capacity_but_no_larger(self):
        small = self.sketch("small", orders(50), "--capacity=20")
        self.sketch("large", orders(50), "--capacity=500")
        self.output("sketch", "--output=folded", "--capacity=20", "large")
        self.assertEqual((self.folder / "folded").read_bytes(), small)
        self.assert_error("cannot be raised", "sketch", "--output=x", "--capacity=500", "small")
        self.assert_error("domains differ", "sketch", "--output=x", "--domain=d", "small")

    def test_a_shard_with_no_header_takes_the_columns_of_the_next(self):
        whole = self.sketch("whole", orders(9), "--allow-empty")
        self.sketch("none", "", "--allow-empty")
        self.output("sketch", "--output=both", "none", "whole")
        self.assertEqual((self.folder / "both").read_bytes(), whole)

    def test_a_sum_blurs_no_more_than_each_of_its_parts(self):
        for flag, second, whole in (
            ("--round=p=0", "p,q\n2,y\n", "p,q\n1,x\n2.4,y\n"),
            ("--empty-as-null", "p,q\n2,\n3,\n", 'p,q\n1,x\n2,\n3,""\n'),
        ):
            self.write("all.csv", whole)
            self.sketch("a", "p,q\n1,x\n", flag)
            for flags, same in (([], False), ([flag], True)):
                self.sketch("b", second, *flags)
                for order in ("ab", "ba"):
                    self.output("sketch", "--output=sum", *order)
                    self.assertEqual(self.diff("sum", "all.csv")[1]["same"], same)

    def test_sketches_of_other_tables_do_not_merge(self):
        for name in ("a/x.csv", "b/y.csv"):
            self.write(name, orders(3))
        self.assert_error("of different tables", "sketch", "--output=x", "a", "b")
        self.write("a/README", "text")
        self.assert_error(
            "a/README: this is no table", "sketch", "--output=x", "--exclude-tables=x", "a"
        )

    def test_small_tables_take_little_room_and_keep_their_capacity(self):
        for i in range(600):
            self.write(f"old/t{i}.csv", orders(1))
            self.write(f"new/t{i}.csv", orders(1 if i else 2001))
        self.output("sketch", "--output=all", "old")
        self.assertLess((self.folder / "all").stat().st_size, 600 * 500)
        rows, _ = self.diff("--tables=t0", "all", "new")
        self.assertEqual([int(row["row"]["id"]) for row in rows], [*range(1, 2001)])
        self.assert_same("all", "old")
        self.assert_error("these sketches need", "diff", "--max-memory=2M", "all", "old")

    def test_tables_of_any_size_merge_to_the_bytes_of_the_whole(self):
        for name, count in {"few": 3, "some": 1500, "many": 9000}.items():
            header, *rows = orders(count).splitlines(keepends=True)
            rows += rows[:1] * count
            for folder, part in (("whole", rows), ("first", rows[:2]), ("rest", rows[2:])):
                self.write(f"{folder}/{name}.csv", header + "".join(part))
        self.output("sketch", "--output=a", "whole")
        self.output("sketch", "--output=b", "--capacity=5000", "rest")
        self.output("sketch", "--output=b", "b", "first")
        self.assertEqual((self.folder / "a").read_bytes(), (self.folder / "b").read_bytes())
        self.assertLess((self.folder / "a").stat().st_size, 300_000)
        self.assert_same("a", "whole")

    def test_a_flag_that_a_sketch_cannot_follow_draws_a_warning(self):
        self.sketch("old", "a,b\n1,2\n", "--type=a=number")
        self.assert_same("--type=a=number", "--columns=a,b", "old", "source.csv")
        for flag in ("--type=b=number", "--round=a=1", "--empty-as-null"):
            status, _, err = self.run_command("diff", flag, "old", "source.csv")
            self.assertEqual(status, 0)
            self.assertIn("old: a sketch keeps the flags that it was made with", err)

    def test_other_columns(self):
        self.sketch("old", "id,v\n1,a\n")
        _, summary = self.diff("old", "-", stdin="id,v,w\n1,a,b\n")
        self.assertEqual((summary["columns_only_right"], summary["only_left"]), (["w"], 0))
        self.assertIn("rows were not compared", self.report("old", "-", stdin="id\n1\n")[1])
        self.sketch("other", "id\n1\n")
        self.assert_error("different columns", "sketch", "--output=x", "old", "other")

    def test_equal_data_gives_equal_bytes(self):
        header, *rows = orders(40_000).splitlines(keepends=True)
        whole = self.sketch("whole", header + "".join(rows), "--threads=1")
        self.assertEqual(self.sketch("turned", header + "".join(rows[::-1]), "--threads=3"), whole)
        self.sketch("first", header + "".join(rows[:7]), "--capacity=5000")
        self.write("rest.csv", header + "".join(rows[7:]))
        self.output("sketch", "--output=merged", "first", "rest.csv")
        self.assertEqual((self.folder / "merged").read_bytes(), whole)
        small = self.sketch("small", orders(3000))
        for backend in json.loads(self.output("info", "--json"))["supported_backends"]:
            command = [CURVESUM, "sketch", "--output=-", "--format=csv"]
            environment = os.environ | {"CURVESUM_BACKEND": backend}
            found = subprocess.check_output(command, input=orders(3000).encode(), env=environment)
            self.assertEqual(found, small, backend)

    def test_damage_is_refused(self):
        good = self.sketch("good", orders(9), "--capacity=1")
        cases = [(good[:size], "cut short") for size in (3, 8, 30, len(good) - 1)]
        cases += [
            (good + b"\n", "other bytes follow"),
            (b"x" + good[1:], "first bytes are damaged"),
        ]
        cases += [(good[:8] + b"\3" + good[9:], "format version 3")]
        cases += [(good[:20] + b"\1" + good[21:], "impossible size")]
        cases += [(good[:12] + b"\0\0\0\x80" + good[16:], "impossible size")]
        cases += [(good[:12] + b"\0\0\x40\0" + good[16:], "needs --max-memory 2048M")]
        cases += [
            (good[:i] + bytes([good[i] ^ 1]) + good[i + 1 :], "checksum") for i in (40, 130, 900)
        ]
        for data, message in cases:
            self.write("bad", data)
            self.assert_error(message, "diff", "bad", "source.csv")

    def test_a_failure_changes_no_file(self):
        good = self.sketch("out", orders(9))
        self.assert_error("line 2", "sketch", "--output=out", "--format=csv", stdin="a,b\n1\n")
        self.assert_error("from 1 to 1000000", "sketch", "--output=out", "--capacity=0")
        self.assert_error("is not a sketch", "sketch", "--output=source.csv", "out")
        self.runner = ["sh", "-c", 'ulimit -f 8 && exec "$@"', "sh"]
        self.assert_error("File too large", "sketch", "--output=out", "source.csv")
        self.assertEqual((self.folder / "out").read_bytes(), good)
        self.assertEqual(sorted(os.listdir(self.folder)), ["out", "source.csv"])


if __name__ == "__main__":
    unittest.main()

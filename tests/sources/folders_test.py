"""A folder that holds the parts of a table."""

import gzip
import unittest

from tests.cli.harness import CURVESUM, CommandTest, orders


class FoldersTest(CommandTest):
    def test_parts_and_partitions(self):
        self.write("t/_y=a%2Fb/k=1/part-0.csv", "v\n1\n")
        self.write("t/_y=a%2Fb/k=1/empty.csv", "")
        self.write("t/_y=c/k=__HIVE_DEFAULT_PARTITION__/p.csv.gz", gzip.compress(b"V\n2\n"))
        self.write("t/_y=c/k=03/own.csv", "k,v\n3,3\n")
        for name in ("_SUCCESS", ".p.crc", "_temporary/0/p.csv", "_y=c/.hidden/p.csv"):
            self.write(f"t/{name}", "v\n99\n")
        whole = "_y,k,v\na/b,1,1\nc,,2\nc,3,3\n"
        self.assertEqual(self.digest("", "--format=csv", "t"), self.digest(whole, "--format=csv"))
        self.assert_same("t", "-", stdin=whole)
        self.write("m", self.output("digest", "--json", "--format=csv", "t"))
        self.assertEqual(self.output("check", "m"), "t: OK\n")
        (row,), _ = self.diff("t/", "-", stdin=whole.replace("a/b,1,1\n", ""))
        self.assertEqual((row["file"], row["line"]), ("_y=a%2Fb/k=1/part-0.csv", 2))

    def test_small_and_large_files_together(self):
        rows = orders(1_200_000).splitlines(keepends=True)
        cuts = [*range(1, 50_000, 1000), 1_190_000, 1_195_000, len(rows)]
        for i, start in enumerate(cuts[:-1]):
            self.write(f"t/{i:02}.csv", rows[0] + "".join(rows[start : cuts[i + 1]]))
        self.assertGreater((self.folder / "t/49.csv").stat().st_size, 16 << 20)
        self.write("all.csv", orders(1_200_000, changed={1500, 900_000}))
        self.assertEqual(
            self.report("--threads=4", "t", "all.csv")[1:3],
            [
                "  ~ id=1500  note: 'old' -> 'new'  (01.csv line 502 -> line 1502)",
                "  ~ id=900000  note: 'old' -> 'new'  (49.csv line 851002 -> line 900002)",
            ],
        )

    def test_other_columns_need_a_list(self):
        self.write("t/1.csv", "a\n1\n")
        self.write("t/2.csv", "a,b\n2,3\n")
        self.assert_error(
            "t: 2.csv: it has the column 'b', unlike 1.csv", "diff", "--one-table", "t", "t"
        )
        rows = [{"a": "1", "b": None}, {"a": "2", "b": "3"}]
        self.assert_rows(rows, "--format=csv", "--columns=a,b", "t")
        self.assert_error("'typo'", "digest", "--format=csv", "--columns=a,typo", "t")

    def test_json_has_all_the_names_of_all_its_files(self):
        self.write("t/k=1/1.jsonl", '{"a": 1}')
        self.write("t/k=x/2.jsonl", '{"b": "2"}')
        self.assert_same("t", "-", stdin='{"k": 1, "a": 1}\n{"k": "x", "b": "2"}')

    def test_a_files_own_column_must_agree_with_its_folder(self):
        for name, text in (("k=9/part-0.csv", "k,v\n9,1\n3,3\n"), ("k=9/part-0.jsonl", '{"k":3}')):
            self.write(f"{name[11:]}/{name}", text)
            self.assert_error("has '3' but its folder's name has '9'", "diff", name[11:], name[11:])
        self.assert_rows([{"v": "1"}, {"v": "3"}], "--format=csv", "--exclude-columns=k", "csv")

    def test_files_that_are_not_parts_are_compared_one_by_one(self):
        for name, value in {"a/allow": 1, "a/block": 2, "b/allow": 2, "b/block": 1}.items():
            self.write(f"{name}.csv", f"ip\n{value}\n")
            self.write(f"in_{name}/part-0.csv", f"ip\n{value}\n")
            self.write(f"years_{name[0]}/data_{2023 + ('block' in name)}.csv", f"ip\n{value}\n")
        for prefix in ("", "in_", "years_"):
            sides = f"{prefix}a", f"{prefix}b"
            self.assertIn("2 of 2 tables differ", self.report(*sides)[-1])
            self.assert_same("--one-table", *sides)
            self.output("sketch", "--output=s", sides[0])
            self.assert_same("s", sides[0])
            self.assertIn("2 of 2 tables differ", self.report("s", sides[1])[-1])
        self.assert_same("a", "-", stdin="ip\n2\n1\n")
        self.assertIn("1 of 1 table", self.report("--tables=allow", "--key=allow.ip", "a", "b")[-1])
        relay = [f"--remote-program={CURVESUM}", """--rsh=sh -c '"$1" "$2"'"""]
        self.assertEqual(self.report(*relay, "a", "ssh://unused/b"), self.report("a", "b"))

    def test_parts_are_known_by_their_names(self):
        uuid = "0b5c5a9e-7a0f-4c0e-9d53-1f6f0c3e8a11"
        self.write("a/k=1/part-0.csv", "v\n1\n")
        names = f"part-00003-{uuid}-c000", "data_7", f"{uuid.replace('-', '')}-0", "000001_0_copy_1"
        for i, name in enumerate(names):
            self.write(f"{i}/k=1/{name}.csv", "v\n1\n")
            self.assertEqual(self.output("diff", "a", str(i)), "1 row: same\n")
        for name in (f"{uuid}-allow", "000001_2024"):
            self.write(f"{name}/k=1/{name}.csv", "v\n1\n")
            self.assertIn("only the right has this table", str(self.report("a", name)))

    def test_empty_tables_and_other_files_among_separate_files(self):
        self.write("t/a.csv", "v\n1\n")
        self.write("t/none.csv", "v\n")
        self.output("sketch", "--output=s", "t")
        for side in ("t", "s"):
            self.assertIn("All 2 tables", self.output("diff", side, "t"))
        self.write("t/README.txt", "text")
        self.assert_error("'README.txt' is no table", "diff", "t", "t")
        self.assertIn("All 2 tables", self.output("diff", "--exclude-tables=README", "t", "t"))

    def test_a_stored_sketch_of_all_the_files_does_not_tell_them_apart(self):
        self.write("t/allow.csv", "v\n1\n")
        self.write("t/block.csv", "v\n2\n")
        self.output("sketch", "--output=s", "--format=csv", stdin="v\n1\n2\n")
        self.assertIn("Not compared: the file that each row is in", self.output("diff", "s", "t"))
        self.assertEqual(self.output("diff", "--one-table", "s", "t"), "2 rows: same\n")

    def test_hidden_files_are_compared_or_named(self):
        for side in "ab":
            self.write(f"{side}/part-0.csv", "v\n1\n")
        self.write("a/_SUCCESS", "")
        self.write("a/.part-0.csv.crc", "crc")
        self.write("b/part-1.csv._COPYING_", "v\n2\n")
        self.write("b/_temporary/0/part-1.csv", "v\n2\n")
        self.write("b/_manifest.json", "{}")
        left_out = [".part-0.csv.crc", "_manifest.json", "_temporary/", "part-1.csv._COPYING_"]
        self.assertEqual(self.diff("a", "b")[1]["not_compared"], left_out)
        self.assertEqual(self.output("diff", "a", "b").splitlines()[1:], ["1 row: same"])
        for name in ("_2024.csv", "_old/2024.csv"):
            self.write(f"b/{name}", "v\n3\n")
            self.assertIn("only the right has this table", self.report("a", "b")[0])
            self.assertIn(name[:4], str(self.diff("--one-table", "a", "b")[1]["not_compared"]))
            stored = self.output("digest", "--json", "--format=csv", "a")
            self.assertIn(name[:4], self.run_command("check", "--against=b", stdin=stored)[2])
            (self.folder / "b" / name).unlink()

    def test_sparks_streaming_log_says_which_files_count(self):
        def commit(batch, *names):
            lines = (f'{{"path":"file:///moved/t/{name}.csv","action":"add"}}' for name in names)
            self.write(f"t/_spark_metadata/{batch}", "\n".join(["v1", *lines]))

        for i in range(4):
            self.write(f"t/part-{i}.csv", f"v\n{i}\n")
        commit(8, "part-3")
        commit("9.compact", "part-0")
        commit(10, "part-2")
        self.assert_rows([{"v": "0"}, {"v": "2"}], "--format=csv", "t")
        self.assertIn("part-1.csv", self.diff("t", "t")[1]["not_compared"])
        for i in (2, 3):
            self.write(f"t/k=1/part-{i}.csv", f"v\n{i}\n")
        self.assert_rows([{"v": "2"}], "--format=csv", "t/k=1")
        commit(12, "part-4")
        self.assert_error("batch 11 is missing", "diff", "t", "t")
        commit(11)
        self.assert_error("'part-4.csv', which is missing", "diff", "t", "t")

    def test_check_takes_the_format_from_a_folders_files(self):
        self.write("t/part-0.jsonl", '{"v": 1}')
        self.write("m", self.output("digest", "--json", "--format=csv", stdin="v\n1\n"))
        self.assertEqual(self.output("check", "--against=t", "m"), "t: OK\n")

    def test_what_is_refused(self):
        for kind, name in (
            ("Delta", "_delta_log/0.json"),
            ("Hudi", ".hoodie/x"),
            ("Iceberg", "metadata/v1.metadata.json"),
            ("Hive", "delta_0000002_0000002_0000/000000_0"),
        ):
            self.write(f"{kind}/data/p.csv", "a\n1\n")
            self.write(f"{kind}/{name}", "{}")
            self.assert_error(f"{kind} table", "diff", kind, kind)
            self.assert_error(f"{kind} table", "digest", "--format=csv", f"{kind}/data")
        self.write("t/1.csv", "a,b\n1,2\n")
        self.write("t/2.csv", "a,b\n1,2\n3\n")
        self.assert_error("t: 2.csv: line 3: ", "digest", "--format=csv", "t")
        self.assert_error("--format tree", "digest", "t")
        self.write("t/notes.txt", "")
        self.assert_error("--format tree", "diff", "t", "t")
        self.write("empty/_SUCCESS", "")
        self.assert_error("--allow-empty", "digest", "--format=csv", "empty")


if __name__ == "__main__":
    unittest.main()

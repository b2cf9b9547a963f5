"""A folder that holds the parts of a table."""

import gzip
import unittest

from tests.cli.harness import CommandTest, orders


class FoldersTest(CommandTest):
    def test_parts_and_partitions(self):
        self.write("t/_y=a%2Fb/k=1/part-0.csv", "v\n1\n")
        self.write("t/_y=a%2Fb/k=1/empty.csv", "")
        self.write("t/_y=c/k=__HIVE_DEFAULT_PARTITION__/p.csv.gz", gzip.compress(b"V\n2\n"))
        self.write("t/_y=c/k=9/own.csv", "k,v\n3,3\n")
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
        self.assert_error("t: 2.csv: it has the column 'b', unlike 1.csv", "diff", "t", "t")
        rows = [{"a": "1", "b": None}, {"a": "2", "b": "3"}]
        self.assert_rows(rows, "--format=csv", "--columns=a,b", "t")
        self.assert_error("'typo'", "digest", "--format=csv", "--columns=a,typo", "t")

    def test_json_has_all_the_names_of_all_its_files(self):
        self.write("t/k=1/1.jsonl", '{"a": 1}')
        self.write("t/k=x/2.jsonl", '{"b": "2"}')
        self.assert_same("t", "-", stdin='{"k": 1, "a": 1}\n{"k": "x", "b": "2"}')

    def test_what_is_refused(self):
        for kind, name in (
            ("Delta", "_delta_log/0.json"),
            ("Hudi", ".hoodie/x"),
            ("Iceberg", "metadata/v1.metadata.json"),
        ):
            self.write(f"{kind}/data/p.csv", "a\n1\n")
            self.write(f"{kind}/{name}", "{}")
            self.assert_error(f"{kind} table", "diff", kind, kind)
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

"""The format parquet, on files that DuckDB writes. //tests/python has those of pyarrow."""

import gzip
import os
import subprocess
import unittest

from tests.cli.harness import CURVESUM, CommandTest
from tests.support.servers import DuckDb

PARQUET = "--format=parquet"


class ParquetTest(CommandTest):
    def copy(self, name, query, options=""):
        DuckDb().run(f"COPY ({query}) TO '{self.folder / name}' (FORMAT parquet {options})")
        return (self.folder / name).read_bytes()

    def test_types_that_libraries_get_wrong(self):
        query = """SELECT INTERVAL '14 months 3 days 1.5 seconds' AS span,
            [INTERVAL '1 day'] AS spans, 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::UUID AS ref,
            '{"b": 1.0, "a": 2}'::JSON AS doc, 'infinity'::TIMESTAMP AS never,
            MAP {2: 'x', 10: NULL} AS map, 18446744073709551615::UBIGINT AS most,
            '2026-01-01 00:00:00.000000001'::TIMESTAMP_NS AS instant"""
        row = {
            "span": "14 months 72:00:01.5",
            "spans": '["24:00:00"]',
            "ref": "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
            "doc": '{"a":2,"b":1}',
            "never": "infinity",
            "map": '{"10":null,"2":"x"}',
            "most": "18446744073709551615",
            "instant": "2026-01-01 00:00:00.000000001",
        }
        data = self.copy("t.parquet", query)
        self.assert_rows([row], PARQUET, "t.parquet")
        self.assert_rows([{"spans": row["spans"]}], PARQUET, "--columns=spans", "t.parquet")
        for piped in (data, gzip.compress(data)):
            self.assert_rows([row], PARQUET, stdin=piped)

    def test_row_groups_and_threads_change_nothing(self):
        query = "SELECT range AS id, if(range = {}, NULL, 'x') AS v FROM range(100000)"
        self.copy("one.parquet", query.format(70_000))
        self.copy("many.parquet", query.format(-1), ", ROW_GROUP_SIZE 4096")
        for threads in (1, 2, 8):
            self.assertEqual(
                self.report(f"--threads={threads}", "one.parquet", "many.parquet")[1],
                "  ~ id=70000  v: NULL -> 'x'  (row 70001 -> row 70001)",
            )

    def test_memory_does_not_follow_what_dictionaries_decode_to(self):
        columns = ", ".join(f"repeat((range % 2)::VARCHAR, 2000) AS c{i}" for i in range(40))

        # ASan would otherwise hold on to what is freed.
        options = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
        environment = os.environ | {"ASAN_OPTIONS": options}

        def peak_megabytes(rows):
            self.copy("t.parquet", f"SELECT {columns} FROM range({rows})")
            command = [CURVESUM, "digest", PARQUET, "--threads=1", self.folder / "t.parquet"]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process:
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            return usage.ru_maxrss / 1000

        self.assertLess(peak_megabytes(4096), peak_megabytes(200) + 100)  # It decodes to 330 MB.

    def test_types_carry_to_text_but_hide_no_damage(self):
        self.copy("t.parquet", "SELECT 7 AS n, 1.5 AS x, true AS b")
        self.write("same.csv", "n,x,b\n7,1.50,t\n")
        self.write("code.csv", "n,x,b\n007,1.50,t\n")
        self.assert_same("t.parquet", "same.csv")
        self.assertFalse(self.diff("--as-is", "t.parquet", "same.csv")[1]["same"])
        self.assertFalse(self.diff("t.parquet", "code.csv")[1]["same"])
        self.output("sketch", "--output=sketch", "t.parquet")
        self.assert_same("sketch", "same.csv")
        self.write("manifest", self.output("digest", "--json", PARQUET, "t.parquet"))
        for name, status in (("same.csv", 0), ("code.csv", 1)):
            self.assertEqual(self.run_command("check", "--against", name, "manifest")[0], status)

    def test_the_files_of_hive_have_no_ending_and_may_be_empty(self):
        self.write("t/000000_0", self.copy("whole", "SELECT 1 AS a"))
        self.write("t/000001_0", "")
        self.assertEqual(self.output("diff", "t", "whole"), "1 row: same\n")

    def test_values_that_a_legacy_calendar_has_shifted(self):
        version = "'org.apache.spark.version': '{}'"
        legacy = version.format("3.5.1") + ", 'org.apache.spark.legacyDateTime': ''"
        in_utc = legacy + ", 'org.apache.spark.timeZone': 'UTC'"
        for footer, value, sound in (
            (legacy, "DATE '1582-10-15'", True),
            (legacy, "DATE '1582-10-14'", False),
            (legacy, "[{'x': DATE '0001-01-01'}]", False),
            (legacy, "TIMESTAMP '1900-01-01 00:00:00.5'", True),
            (legacy, "TIMESTAMP '1899-12-31'", False),
            (in_utc, "TIMESTAMP '1899-12-31'", True),
            (version.format("2.4.8"), "DATE '0001-01-01'", False),
            (version.format("3.0.0"), "DATE '0001-01-01'", True),
            ("'writer.date.proleptic': 'false'", "DATE '0001-01-01'", False),
        ):
            query = f"SELECT {value} AS v UNION ALL SELECT NULL"
            data = self.copy("t.parquet", query, f", KV_METADATA {{{footer}}}")
            if sound:
                self.assertEqual(
                    self.digest(data, PARQUET), self.digest(self.copy("u", query), PARQUET)
                )
            else:
                self.assert_refused(data, [PARQUET], "row 1: column 'v'", "Julian")

    def test_damage(self):
        query = "SELECT range AS id, md5(range::text) AS v FROM range(20000)"
        data = self.copy("t.parquet", query, ", COMPRESSION gzip, ROW_GROUP_SIZE 8192")
        middle = len(data) * 3 // 5
        damaged = data[:middle] + bytes(2000) + data[middle + 2000 :]
        self.assert_refused(damaged, [PARQUET], "row group 2")
        self.assert_refused(data[:-1], [PARQUET], "cut short")
        self.assert_refused("a,b\n", [PARQUET], "not Parquet")
        self.assert_refused(data, ["--format=csv"], "pass --format parquet")
        self.assert_refused(self.copy("e", query + " LIMIT 0"), [PARQUET], "--allow-empty")


if __name__ == "__main__":
    unittest.main()

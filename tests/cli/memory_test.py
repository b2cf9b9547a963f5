"""The command under a limit on its memory."""

import json
import unittest

from tests.cli.harness import CommandTest


class MemoryTest(CommandTest):
    def limit(self, kilobytes):
        self.runner = ("sh", "-c", f'ulimit -v {kilobytes}; exec "$0" "$@"')

    def can_start_in(self, kilobytes):
        self.limit(kilobytes)
        return self.run_command("--version")[0] == 0

    def test_a_wide_table_ends_well_under_any_limit(self):
        row = ",".join(f"c{i}" for i in range(10_000)) + "\n"
        self.write("wide", row * 40)
        arguments = ("digest", "--format=csv", "--per-column", "--json", "wide")
        expected = self.output(*arguments)
        statuses = set()
        least = next(filter(self.can_start_in, range(20_000, 40_000, 1000)))
        for kilobytes in (*range(least + 1000, 60_000, 3000), 100_000):
            self.limit(kilobytes)
            status, out, err = self.run_command(*arguments)
            statuses.add(status)
            self.assertEqual(out, "" if status else expected)
            self.assertEqual("out of memory" in err, status != 0, err)
        self.assertEqual(statuses, {0, 2})

    def test_a_line_that_does_not_fit(self):
        self.write("long", b"x" * (100 << 20))
        self.limit(100_000)
        self.assert_refused("", ["long"], "out of memory")

    def test_a_huge_manifest_line_takes_little_more_than_its_length(self):
        entry = json.dumps(json.loads(self.output("digest", "--json", stdin="1")) | {"more": []})
        self.write("m.json", entry.replace("[]", "[" + "{}," * (20 << 20) + "{}]"))
        self.limit(130_000)
        status, _, err = self.run_command("check", "m.json")
        self.assertEqual(status, 2)
        self.assertIn("values", err)


if __name__ == "__main__":
    unittest.main()

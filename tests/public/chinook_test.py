"""The Chinook sample database, loaded by its own scripts into MySQL and into PostgreSQL."""

import json
import os
import unittest
from pathlib import Path

from tests.cli.harness import CommandTest
from tests.support import servers

FOLDER = Path(os.environ["CURVESUM_PUBLIC_VECTORS"], "chinook")


class ChinookTest(CommandTest):
    def test_only_what_the_scripts_load_differently_is_listed(self):
        mysql = self.enterContext(servers.mysql())
        postgres = self.enterContext(servers.postgres())
        mysql.run((FOLDER / "Chinook_MySql.sql").read_text("utf-8-sig"))
        postgres.run((FOLDER / "Chinook_PostgreSql.sql").read_text("utf-8-sig"))
        sides = mysql.url("Chinook"), postgres.url("chinook")

        found = self.summaries(*sides)
        self.assertEqual(len(found), 11)
        for summary in found.values():
            self.assertTrue(summary["complete"])
            self.assertEqual(summary["columns_only_left"] + summary["notes"], [])
        changed = {name: each["changed"] for name, each in found.items() if not each["same"]}
        self.assertEqual(changed, {"Customer": 1, "Invoice": 7, "Track": 4})

        lines = map(json.loads, self.run_command("diff", "--json", *sides)[1].splitlines())
        rows = [line["row"] for line in lines if line["kind"] == "row"]
        self.assertEqual(len(rows), 24)
        for left, right in zip(rows[::2], rows[1::2], strict=True):
            (column,) = (name for name in left if left[name] != right[name])
            # MySQL takes a backslash as an escape, and PostgreSQL's N'...' loses trailing spaces.
            self.assertEqual(left[column].rstrip(" "), right[column].replace("\\", ""))


if __name__ == "__main__":
    unittest.main()

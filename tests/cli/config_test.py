"""The config file of `diff`."""

import unittest

from tests.cli.harness import CommandTest

CONFIG = """# A migration.
exclude-columns = ["updated"]
rename-table = { people = "customers" }
max_memory = "64M"

[left]
source = "old.db"

[right]
source = "new.db"
type.orders.code = "number"

[table.orders]
key = "id"
round = { price = 1 }

[table.orders.left]
type = ["code=number"]

[table.customers.right]
rename = "café=name"
"""


class ConfigTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.sqlite(
            "old.db",
            """CREATE TABLE orders AS SELECT 1 id, 1.21 price, '1.0' code, 'a' updated;
               CREATE TABLE people AS SELECT 'x' name, 1.21 price;""",
        )
        self.sqlite(
            "new.db",
            """CREATE TABLE orders AS SELECT 1 id, 1.24 price, '1.00' code, 'b' updated;
               CREATE TABLE customers AS SELECT 'x' café, 1.21 price;""",
        )
        self.write("c.toml", CONFIG)

    def verdicts(self, *flags):
        found = self.summaries("--config=c.toml", *flags)
        return {name: summary["same"] for name, summary in found.items()}

    def test_each_section_is_for_its_table_alone(self):
        self.assertEqual(self.verdicts(), {"orders": True, "people": True})
        self.sqlite("new.db", "UPDATE customers SET price = 1.24")
        self.assertEqual(self.verdicts(), {"orders": True, "people": False})

    def test_the_command_line_wins(self):
        for flag in ("--round=price=2", "--round=orders.price=2", "--type=code=char"):
            self.assertEqual(self.verdicts(flag), {"orders": False, "people": True}, flag)
        self.assertEqual(self.verdicts("--tables=people"), {"people": True})
        self.sqlite("other.db", "CREATE TABLE t (x)")
        self.write("c.toml", 'quiet = true\n[left]\nsource = "old.db"\n[right]\nsource = "new.db"')
        sides = ["diff", "--config=c.toml", "other.db", "other.db"]
        self.assertEqual(self.output(*sides), "The table is the same.\n")
        self.assertIn("0 rows  same", self.output(*sides, "--quiet=false"))

    def test_the_file_cannot_exclude_what_the_command_line_names(self):
        self.assertEqual(self.verdicts("--columns=updated,id"), {"orders": False, "people": True})
        self.write("c.toml", 'exclude-tables = ["ord*"]\n' + CONFIG)
        self.assertEqual(list(self.verdicts("--tables=*")), ["people"])
        self.assertEqual(list(self.verdicts("--tables=orders,people")), ["orders", "people"])

    def test_as_windows_saves_it(self):
        clean = self.output("diff", "--config=c.toml")
        text = CONFIG.replace("\n", "\r\n")
        for data in (text, text.encode("utf-8-sig"), text.encode("utf-16"), text.rstrip()):
            self.write("c.toml", data)
            self.assertEqual(self.output("diff", "--config=c.toml"), clean)
        self.write("c.toml", text.encode("cp1252"))
        self.assert_error("c.toml: line 21: it is not UTF-8", "diff", "--config=c.toml")

    def test_two_files(self):
        self.write("a.csv", "id;v\n1;NA\n")
        self.write("b.csv", "id,v\n1,\n")
        self.write("c.toml", 'left-null = "NA"\njson = true')
        self.assertIn('"same":true', self.output("diff", "--config=c.toml", "a.csv", "b.csv"))

    def test_a_fault_is_named_with_its_place(self):
        for text, message in (
            ("\nlimt = 3", "line 2: 'limt': there is no such flag"),
            ("narrow = true", "'narrow': there is no such flag"),
            ("limit = -1", "line 1: 'limit': expected a number from 0 up"),
            ("limit = [1]", "expected one string or number"),
            ('quiet = "yes"', "expected true or false"),
            ("limit = 1\nlimit = 2", "line 2: this is not TOML"),
            ("\n\n[left", "line 3: this is not TOML"),
            ('[left]\nsource = "mysql://u:hunter2@h\\d"', "line 2: this is not TOML"),
            ("columns = []", "the list is empty"),
            ('type = { a = "numbr" }', "line 1: 'a': "),
            ('time-zone = "Mars/Olympus"', "Mars/Olympus"),
            ('tolerance = { price = "much" }', "line 1: 'price': "),
            ('source = "x"', "it belongs under [left] or [right]"),
            ('[left]\nkey = "id"', "line 2: 'key': it is for both sides"),
            ("[table.orders]\nthreads = 1", "it is for the whole run"),
            ("[table.orders.left]\nmax-rate = 1", "it is for the whole run"),
            ('[table.main.orders]\nkey = "id"', '[table."a.b"]'),
            (
                "[table.ordrs]\nlimit = 1",
                "c.toml: line 1: the section for 'ordrs' is about no table",
            ),
            ('[table.orders]\nkey = "name"', "section for 'orders': --key names 'name'"),
            ('key = "nope"', "c.toml: --key names 'nope'"),
            ("a = " + "[" * 100_000, "nested more than 100 deep"),
            ("#" * 2**21, "1 MiB"),
        ):
            self.write("c.toml", text)
            status, out, err = self.run_command("diff", "--config=c.toml", "old.db", "new.db")
            self.assertEqual((status, out), (2, ""), text[:99])
            self.assertIn(message, err)
            self.assertNotIn("hunter2", err)
        self.write("c.toml", "")
        self.assert_error("it has no source under [left]", "diff", "--config=c.toml")
        self.assert_error("is empty", "diff", "--config=c.toml", "", "new.db")
        self.assert_error("gone.toml: ", "diff", "--config=gone.toml")


if __name__ == "__main__":
    unittest.main()

"""How the tables and columns of two sides find each other."""

import json
import unittest

from tests.cli.harness import CommandTest

CAMEL = """
    CREATE TABLE OrderLine (LineId INTEGER PRIMARY KEY, UnitPrice TEXT, LastUpdate TEXT);
    INSERT INTO OrderLine VALUES (1, '2.5', 'a'), (2, '3', 'a');
    CREATE TABLE Orders AS SELECT 1 AS OrderId;
"""
SNAKE = """
    CREATE TABLE order_line (unit_price TEXT, line_id INTEGER PRIMARY KEY, last_update TEXT);
    INSERT INTO order_line VALUES ('2.5', 1, 'a'), ('3', 2, 'a');
    CREATE TABLE orders AS SELECT 1 AS "order-id";
"""


class NamesTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.sqlite("camel.db", CAMEL)
        self.sqlite("snake.db", SNAKE)

    def test_names_pair_and_the_report_says_so(self):
        self.assertEqual(
            self.output("diff", "camel.db", "snake.db").splitlines(),
            [
                "OrderLine          2 rows  same",
                "  names paired: table OrderLine = order_line, LineId = line_id, "
                "UnitPrice = unit_price, LastUpdate = last_update",
                "Orders             1 row   same",
                "  names paired: OrderId = order-id",
                "All 2 tables are the same.",
            ],
        )
        summary = self.summaries("snake.db", "camel.db")["order_line"]
        self.assertEqual(summary["table_right"], "OrderLine")
        self.assertIn({"left": "line_id", "right": "LineId"}, summary["columns_paired"])

    def test_a_change_under_paired_names_is_found(self):
        self.sqlite("snake.db", "UPDATE order_line SET last_update = 'b' WHERE line_id = 2")
        self.assertIn("  ~ lineid=2  lastupdate: 'a' -> 'b'", self.report("camel.db", "snake.db"))
        for name in ("last_update", "LastUpdate", "order_line.LastUpdate", "orderline.last_update"):
            self.assert_same("camel.db", "snake.db", "--exclude-columns", name, "--key=line_id")
            self.assert_same("snake.db", "camel.db", "--exclude-columns", name, "--key=LineId")

    def test_a_table_with_an_empty_name_is_compared(self):
        self.sqlite("camel.db", 'CREATE TABLE "" AS SELECT 1 AS i')
        self.assertEqual(self.run_command("diff", "camel.db", "snake.db")[0], 1)
        self.sqlite("snake.db", 'CREATE TABLE "" AS SELECT 2 AS i')
        self.assertFalse(self.summaries("camel.db", "snake.db")[""]["same"])
        self.sqlite("snake.db", 'UPDATE "" SET i = 1')
        self.assertTrue(self.summaries("camel.db", "snake.db")[""]["same"])

    def test_columns_of_files_pair_in_every_format(self):
        self.write("a.csv", "UserId,First Name\n1,x\n")
        self.write("b.jsonl", '{"first_name":"x","user_id":1}\n')
        self.write("parts/user_id=1/part-0.csv", "first-name\nx\n")
        for other in ("b.jsonl", "parts"):
            self.assert_same("a.csv", other, "--key=user_id")
            self.assert_same(other, "a.csv")
        self.assert_same("-", "a.csv", stdin="first_name,user_id\nx,1\n")
        self.report("-", "a.csv", stdin="first_name,user_id\n1,x\n")

    def test_columns_that_could_pair_in_two_ways_do_not(self):
        self.write("a.csv", "id,a_b,a-b\n1,2,2\n")
        self.write("b.csv", "id,ab\n1,2\n")
        for sides in (["a.csv", "b.csv"], ["b.csv", "a.csv"]):
            status, out, err = self.run_command("diff", *sides)
            self.assertEqual((status, "names paired" in out), (1, False))
            self.assertIn("'a-b', 'a_b', 'ab' could pair in more than one way", err)
        self.assert_same("a.csv", "b.csv", "--left-exclude-columns=a-b")

    def test_tables_that_could_pair_in_two_ways_do_not(self):
        self.sqlite("snake.db", 'CREATE TABLE "order line" AS SELECT * FROM order_line')
        status, out, err = self.run_command("diff", "camel.db", "snake.db")
        self.assertEqual((status, out.count("has this table")), (1, 3))
        self.assertIn("could pair in more than one way", err)
        found = self.summaries("camel.db", "snake.db", "--rename-table=OrderLine=order_line")
        self.assertEqual([name for name in found if not found[name]["same"]], ["order line"])

    def test_a_loose_name_hides_no_other_table_s_column(self):
        for name, value in (("camel.db", 1), ("snake.db", 2)):
            self.sqlite(name, f"CREATE TABLE log AS SELECT 1 id, {value} unit__price")
        found = self.summaries("camel.db", "snake.db", "--exclude-columns=unit_price")
        self.assertFalse(found["log"]["same"])

    def test_rename_table(self):
        self.sqlite("snake.db", "ALTER TABLE orders RENAME TO purchases")
        for rename in ("Orders=purchases", "purchases=orders"):
            both = ["camel.db", "snake.db", "--rename-table", rename]
            self.assertEqual(self.summaries(*both)["Orders"]["table_right"], "purchases")
            self.assert_same(*both)
            for name in ("orders", "purchases", "pur*"):
                self.assertEqual(list(self.summaries(*both, "--tables", name)), ["Orders"])
                self.assertEqual(len(self.summaries(*both, "--exclude-tables", name)), 1)
        for message, *renames in (
            ("names 'nope', but the left has no such table", "nope=purchases"),
            ("names 'nope', but the right has no such table", "Orders=nope"),
            ("gives two partners to 'purchases'", "Orders=purchases", "OrderLine=purchases"),
            ("expected OLD=NEW", "Orders"),
        ):
            flags = [f"--rename-table={rename}" for rename in renames]
            self.assert_error(message, "diff", "camel.db", "snake.db", *flags)
        one = ["camel.db#Orders", "snake.db#purchases", "--rename-table=Orders=purchases"]
        self.assert_error("needs whole databases", "diff", *one)

    def test_a_renamed_table_leaves_its_namesake_on_one_side(self):
        self.sqlite("snake.db", 'CREATE TABLE "Orders2" AS SELECT * FROM orders')
        self.sqlite("snake.db", "ALTER TABLE orders RENAME TO x; ALTER TABLE x RENAME TO Orders")
        found = self.summaries("camel.db", "snake.db", "--rename-table=Orders=Orders2")
        self.assertTrue(found["Orders"]["same"])
        self.assertEqual(found["Orders (right)"]["table_only"], "right")

    def test_a_flag_that_suits_no_table_is_refused_at_once(self):
        self.assert_error(
            "--skip-rows does not apply", "diff", "camel.db", "snake.db", "--skip-rows=1"
        )

    def test_patterns(self):
        for name in ("camel.db", "snake.db"):
            self.sqlite(name, 'CREATE TABLE "é1" (x); CREATE VIEW order_view AS SELECT 1')
        for flags, tables in (
            (["--tables=order_*"], ["OrderLine"]),
            (["--tables=OrderL*"], ["OrderLine"]),
            (["--tables=order_line"], ["OrderLine"]),
            (["--tables=?1,*s"], ["Orders", "é1"]),
            (["--exclude-tables=order_*"], ["Orders", "é1"]),
            (["--tables=main.o*", "--exclude-tables=*line"], ["Orders"]),
        ):
            self.assertEqual(list(self.summaries("camel.db", "snake.db", *flags)), tables, flags)
        out = self.output("diff", "camel.db", "snake.db", "--tables=order*")
        self.assertIn("Not compared: view order_view.", out)
        self.assert_error("no such table", "diff", "camel.db", "snake.db", "--tables=x*")
        self.assert_error("only * and ?", "diff", "camel.db", "snake.db", "--tables=order%")

    def test_a_name_with_a_star_is_that_table_alone(self):
        self.sqlite("camel.db", 'CREATE TABLE "O*" (x)')
        self.assertEqual(self.output("digest", "sqlite:camel.db", "--tables=O*").count("\n"), 1)

    def test_manifests(self):
        self.write("camel.json", self.output("digest", "--json", "sqlite:camel.db"))
        check = ["check", "camel.json", "--against=sqlite:snake.db"]
        self.assertEqual(self.output(*check).count(": OK"), 2)
        self.sqlite("snake.db", "ALTER TABLE orders RENAME TO purchases")
        self.assertEqual(self.run_command(*check)[0], 1)
        check.append("--rename-table=Orders=purchases")
        self.assertEqual(self.output(*check).count(": OK"), 2)
        self.assertEqual(self.output(*check, "--tables=Orders").count(": OK"), 1)
        self.sqlite("snake.db", "UPDATE order_line SET unit_price = '4'")
        self.assertEqual(self.run_command(*check)[0], 1)
        self.assert_error("leave no table", *check, "--exclude-tables=*")
        self.assert_error("leave no table", "diff", "camel.db", "snake.db", "--exclude-tables=*")
        self.assert_error("needs --against", "check", "camel.json", "--rename-table=a=b")

    def test_sketches(self):
        for name in ("camel", "snake"):
            self.output("sketch", f"--output={name}.sketch", f"{name}.db")
        self.assert_same("camel.sketch", "snake.db")
        self.assert_same("snake.db", "camel.sketch", "--tables=order_*")
        status, _, err = self.run_command("diff", "camel.sketch", "snake.sketch")
        self.assertEqual(status, 1)
        self.assertIn("'lineid' and 'line_id' cannot pair, since a sketch keeps its names", err)
        self.sqlite("snake.db", "ALTER TABLE order_line RENAME unit_price TO cost")
        self.sqlite("snake.db", "ALTER TABLE orders RENAME TO purchases")
        for rename in ("--rename=UnitPrice=cost", "--left-rename=UnitPrice=cost"):
            self.assert_same("camel.sketch", "snake.db", rename, "--rename-table=Orders=purchases")

    def test_a_folder_of_exports_takes_the_database_s_names(self):
        self.write("out/order_line.csv", "line_id,unit_price\n1,2.5\n2,3\n")
        self.write("out/orders.csv", "order_id\n1\n")
        for sides in (["camel.db", "out"], ["out", "camel.db"]):
            self.assert_same(*sides, "--exclude-columns=LastUpdate", "--key=LineId")

    def test_quiet(self):
        self.assertEqual(
            self.output("diff", "--quiet", "camel.db", "snake.db"), "All 2 tables are the same.\n"
        )
        out = self.output("diff", "--quiet", "--json", "camel.db", "snake.db")
        self.assertEqual(json.loads(out)["table"], "Orders")
        self.sqlite("snake.db", "DELETE FROM orders")
        lines = self.report("--quiet", "camel.db", "snake.db")
        self.assertEqual((lines[0].split()[0], lines[-1][:21]), ("Orders", "1 of 2 tables differs"))


if __name__ == "__main__":
    unittest.main()

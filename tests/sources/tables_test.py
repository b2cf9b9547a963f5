"""What all databases share, on SQLite: many tables, their flags, manifests, sketches and ssh."""

import json
import sqlite3
import unittest
from contextlib import closing

from tests.cli.harness import CURVESUM, CommandTest

SHOP = """
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, seen TEXT);
    CREATE TABLE orders (total REAL, note TEXT, seen TEXT, id INTEGER PRIMARY KEY);
    CREATE TABLE "odd ""#; name" ("a""b" INT);
    CREATE VIEW totals AS SELECT total FROM orders;
    INSERT INTO customers VALUES (1, 'Zoë', 'today');
    INSERT INTO orders VALUES (234.66, NULL, 'a', 10), (9.5, 'gift', 'b', 777), (1, NULL, 'c', 9);
"""
DAMAGE = """
    UPDATE orders SET total = 234.67 WHERE id = 10;
    UPDATE orders SET note = '' WHERE id = 9;
    DELETE FROM orders WHERE id = 777"""
REPORT = [
    "customers             1 row   same",
    """'odd "#; name'          0 rows  same""",
    "orders                3 rows  2 changed, 1 only left",
    "  ~ id=9  note: NULL -> ''",
    "  ~ id=10  total: 234.66 -> 234.67",
    "  - id=777  total=9.5  note='gift'  seen='b'",
    "  Changed rows by column: total 1; note 1",
    "Not compared: view totals.",
    "1 of 3 tables differs. These are all the differences: the digests confirm it.",
]
A, B = "sqlite:a.db", "sqlite:b.db"


class TablesTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.change(SHOP, "a.db")
        self.change(SHOP)

    def change(self, sql, name="b.db"):
        with closing(sqlite3.connect(self.folder / name)) as database:
            database.executescript(sql)

    def differing(self, *arguments):
        status, out, err = self.run_command("diff", "--json", *arguments)
        lines = map(json.loads, out.splitlines())
        names = [each["table"] for each in lines if each.get("same") is False]
        self.assertEqual((status, err), (bool(names), ""))
        return names

    def test_the_report_here_and_over_a_link(self):
        self.assertEqual(self.output("diff", A, B).splitlines()[-1], "All 3 tables are the same.")
        self.change(DAMAGE)
        self.assertEqual(self.report(A, B), REPORT)
        relay = [f"--remote-program={CURVESUM}", """--rsh=sh -c '"$1" "$2"'"""]
        self.assertEqual(self.report(*relay, A, f"ssh://unused/{B}"), REPORT)
        rows, _ = self.diff("--tables=orders", A, B)
        self.assertEqual(
            rows[-1],
            {"kind": "row", "table": "orders", "side": "left", "count": 1}
            | {"row": {"id": "777", "note": "gift", "seen": "b", "total": "9.5"}},
        )

    def test_a_table_on_one_side_is_a_difference(self):
        self.change("CREATE TABLE extra (a); ALTER TABLE orders RENAME TO t")
        self.change("ALTER TABLE t RENAME TO ORDERS")
        self.assertEqual(self.differing(A, B), ["extra"])
        self.assertIn("only the right has this table", self.report(A, B)[1])
        self.assertEqual(self.differing("--exclude-tables=extra", A, B), [])
        self.assert_error("no such table", "diff", "--tables=typo", A, B)

    def test_flags_name_a_column_of_one_table_or_of_all(self):
        self.change("UPDATE orders SET seen = 'x'; UPDATE customers SET seen = 'x'")
        self.assertEqual(self.differing("--exclude-columns=seen", A, B), [])
        self.assertEqual(self.differing("--exclude-columns=orders.seen", A, B), ["customers"])
        self.assertEqual(self.differing("--columns=customers.name", A, B), ["orders"])
        self.change("ALTER TABLE customers RENAME name TO label")
        flags = ["--exclude-columns=seen", "--rename=customers.label=name", "--key=name"]
        self.assertEqual(self.differing(*flags, A, B), [])
        self.assert_error("no table has such", "diff", "--type=orders.name=number", A, B)

    def test_one_table_or_a_query(self):
        rows = [{"total": total} for total in ("234.66", "9.5", "1")]
        self.assert_rows(rows, f"{A}#TOTALS")
        self.assert_rows(rows, A, "--query=SELECT total FROM orders; ")
        self.assert_same(f"{A}#totals", "-", stdin="total\n1.0\n9.50\n234.66\n")
        self.assert_error("add #TABLE", "diff", A, f"{B}#orders")
        self.assert_error("there is no table 'typo'", "digest", f"{A}#typo")
        for query in ("DELETE FROM orders RETURNING id", "SELECT 1; SELECT 2", "VACUUM INTO 'x'"):
            self.assert_error("only reads", "digest", A, f"--query={query}")
        self.assert_error("No such file", "digest", "sqlite:none.db")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.db", "b.db"])

    def test_values_that_are_not_of_their_declared_type_stay_as_they_are(self):
        self.change("""CREATE TABLE t (d DATE, b BOOLEAN, x); INSERT INTO t VALUES
            ('2026/01/31', 1, x'00ff'), ('soon', 2, 'a' || char(0) || 'b'), (NULL, 'f', 0.1)""")
        rows = [("2026-01-31", "true", b"\0\xff"), ("soon", "2", "a\0b"), (None, "false", "0.1")]
        self.assert_rows([dict(zip("dbx", row, strict=True)) for row in rows], f"{B}#t")

    def test_manifests(self):
        for flags in ([], ["--json"]):
            self.write("m", self.output("digest", *flags, A))
            self.assertEqual(self.output("check", "--against", B, "m").count(": OK\n"), 3)
            status, _, err = self.run_command("check", "m")
            self.assertEqual((status, err.count("name the database with --against")), (2, 3))
        self.assert_error("which table a row is in", "digest", "--total", A)
        self.write("total", self.output("merge", stdin=self.output("digest", A)))
        status, out, err = self.run_command("check", "--against", B, "total")
        self.assertEqual((status, out), (0, f"{B}: OK\n"))
        self.assertIn("Not compared: the table that each row is in", err)
        self.assertEqual(self.output("check", "--against", "b.db", "m").count(": OK\n"), 3)
        self.change(DAMAGE + "; DROP TABLE customers; CREATE TABLE extra (a)")
        status, out, _ = self.run_command("check", "--quiet", "--against", B, "m")
        failed = [f"{B}#{name}: FAILED" for name in ("customers", "extra", "orders")]
        self.assertEqual((status, out.splitlines()), (1, failed))

    def test_one_digest_is_checked_against_one_table(self):
        query = "--query=SELECT * FROM orders"
        self.write("m", self.output("digest", "--json", "--total", query, A))
        self.assertEqual(self.output("check", query, "--against", B, "m"), f"{B}: OK\n")
        self.assertEqual(self.run_command("check", "--against", B + "#customers", "m")[0], 1)
        self.assertEqual(json.loads((self.folder / "m").read_text())["flags"]["format"], "database")
        status, out, err = self.run_command("check", "--against", B, "m")
        self.assertEqual((status, out), (2, f"{B}: FAILED open or read\n"))
        self.assertIn("it has several tables, and the digest does not say which", err)

    def test_choices_of_tables_that_mean_nothing(self):
        self.change("CREATE TABLE t (a); DROP TABLE t", "none.db")
        self.output("sketch", "--output=all", A)
        for message, *arguments in (
            ("no tables that this user can see", "digest", "sqlite:none.db"),
            ("neither side has a table", "diff", "sqlite:none.db", "sqlite:none.db"),
            ("--query goes with neither", "digest", "--query=SELECT 1", "--tables=orders", A),
            ("--tables goes with a URL that has no", "digest", "--tables=orders", A + "#orders"),
            ("so --query does not apply", "diff", "--query=SELECT 1", "all", A),
            ("this needs one table", "point", "--dst=x", A),
        ):
            self.assert_error(message, *arguments)

    def test_a_manifest_runs_no_query(self):
        query = "--query=SELECT 'hidden' AS a"
        entry = json.loads(self.output("digest", "--json", A, query))
        self.assertNotIn("hidden", json.dumps(entry))
        self.write("m", json.dumps(entry))
        self.assertEqual(self.output("check", "--against", B, query, "m"), f"{B}: OK\n")
        entry["flags"]["query"] = "SELECT 'hidden' AS a"
        self.write("m", json.dumps(entry))
        self.assert_error("only ever taken from the command line", "check", "--against", B, "m")

    def test_a_key_keeps_the_order_of_its_columns(self):
        for name in ("a.db", "b.db"):
            self.change("CREATE TABLE t (a, b, v, PRIMARY KEY (b, a))", name)
            self.change(f"INSERT INTO t VALUES (1, 2, '{name}')", name)
        self.assertIn("~ b=2  a=1", self.report(A + "#t", B + "#t")[1])

    def test_sketches(self):
        self.output("sketch", "--output=all", A)
        self.assertEqual(self.differing("all", B), [])
        self.change(DAMAGE)
        self.assertEqual(self.differing("all", B), ["orders"])
        self.assertEqual(self.differing("--tables=customers", B, "all"), [])
        data = (self.folder / "all").read_bytes()
        self.write("cut", data[: data.rindex(data[:8])])
        self.assert_error("after 2 of its 3 tables", "diff", "cut", B)

    def test_no_password_is_shown_from_a_url_in_the_wrong_form_or_place(self):
        url = "postgresql://u:SECRET@/db?host=/nowhere"
        for arguments in (
            ["digest", "host=/nowhere user=u password=SECRET"],
            ["digest", "u:SECRET@unix(/nowhere)/db"],
            ["merge", url],
            ["diff", "--key", url, A, B],
            ["sketch", "--output", url, A],
            ["digest", "host=/nowhere user=u password = SECRET"],
            ["digest", "postgresql:///db?host=/nowhere&password", "=", "SECRET"],
            ["diff", A, "password=", "SECRET"],
            ["digest", "--password=SECRET", A],
            ["diff", "--password", "SECRET", A, B],
            ["digest", "-pSECRET", A],
            ["info", "-p", "SECRET"],
            ["--pwd=SECRET", "digest", A],
        ):
            status, _, err = self.run_command(*arguments)
            self.assertEqual((status, "SECRET" in err), (2, False), err)

    def test_no_password_is_shown(self):
        for url in (
            "postgres://u:SECRET@/db?host=/nowhere",
            "postgresql://u:a/SECRET@/db",
            "postgresql://u:SECRET%zz@/db?host=/nowhere",
            "postgresql:///db?host=/nowhere&password=a&SECRET",
            "postgresql:///db?host=/nowhere&pass%77ord=SECRET",
            "mysql://u:1#SECRET@/db?socket=/nowhere",
            "mariadb://u:a@SECRET@/db?socket=/nowhere",
            "postgresql:///db?host=/nowhere&password=a#SECRET",
            "postgresql:///db?host=/nowhere&password=a&SECRET=b",
            "postgresql:///db?host=/nowhere&pwd=SECRET",
            "postgresql:///db?host=/nowhere&pw=SECRET",
            "postgresql:///db?host=/nowhere&sslmode=require?password=SECRET",
            "postgresql:///db?host=/nowhere;pw=SECRET",
            "postgresql:///db&password=SECRET?host=/nowhere",
            "postgresql://u:SECRET/db?host=/nowhere",
            "mysql:///db?socket=/nowhere&ssl-mode=REQUIRED?password=SECRET",
            "mysql:///db?socket=/nowhere&pass=a#SECRET",
            "postgresql://u;SECRET@/db?host=/nowhere",
            "postgresql:///db?host=/nowhere&user=u:SECRET",
            "mysql://u@/db?socket=/nowhere -pSECRET",
            "sqlite:none.db?key=SECRET",
            "sqlite:none.db?password=SECRET",
            "jdbc:sqlserver://host;user=u;pw=SECRET",
            "oracle://u:SECRET@host/db",
            "adbc:/nowhere.so?uri=u:SECRET@host&token=SECRET",
        ):
            for arguments in (
                ["digest", url],
                ["sketch", "--output=s", url],
                ["diff", A, url],
                ["diff", "--rsh=false", A, f"ssh://unused/{url}"],
                ["check", "--json", "--against", url, "-"],
                ["info", url],
            ):
                done = self.run_command(*arguments, stdin=self.digest("x"))
                self.assertEqual(done[0], 2)
                self.assertNotIn("SECRET", done[1] + done[2], arguments)


if __name__ == "__main__":
    unittest.main()

"""`curvesum diff --tolerance`."""

import itertools
import json
import random
import sqlite3
import unittest
from collections import Counter
from contextlib import closing
from fractions import Fraction

from tests.cli.harness import REMOTE, CommandTest


def csv(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def most_pairs(left, right, close):
    """The size of a largest matching, by trying every way."""
    if not left:
        return 0
    paired = (
        1 + most_pairs(left[1:], right[:i] + right[i + 1 :], close)
        for i, row in enumerate(right)
        if close(left[0], row)
    )
    return max([most_pairs(left[1:], right, close), *paired])


class ToleranceTest(CommandTest):
    def pair(self, header, left, right):
        self.write("a.csv", csv(header, left))
        self.write("b.csv", csv(header, right))
        return "--key=id", "a.csv", "b.csv"

    def beyond(self, tolerance, pairs, *flags):
        """The pairs of cells that are listed."""
        sides = (enumerate([f'"{p[i]}"' if p[i] else "" for p in pairs]) for i in (0, 1))
        files = self.pair("id,v", *sides)
        rows, summary = self.diff(f"--tolerance=v={tolerance}", *flags, *files)
        listed = [pairs[int(row["row"]["id"])] for row in rows if row["side"] == "left"]
        self.assertEqual(summary["within_tolerance"], len(pairs) - len(listed))
        return listed

    def test_boundaries_are_exact(self):
        long = "1" * 400
        for tolerance, within, beyond in (
            (
                "0.3",
                [("0.1", "0.4"), ("-0.1", "0.2"), ("1e0", "1.30"), (long, long + ".3")],
                [("0.1", "0.4" + "0" * 50 + "1"), ("-0.2", "0.2"), (long, long[:-1] + "2")],
            ),
            ("0", [("1.0", "1")], [("1", "1.0000000000000000000001")]),
            ("1%", [("100", "99"), ("-99", "-100")], [("100", "98.999"), ("0", "1e-900")]),
            ("1e1000", [("1e999", "0")], [("", "0"), ("NaN", "1"), ("1", "Infinity"), ("a", "b")]),
            ("100%", [("0", "5")], [("-1", "1"), ("inf", "-inf"), ("2026-01-01", "2026-01-02")]),
            (
                "1.5",
                [
                    ("2025-12-31 23:59:59.5", "2026-01-01T01:00:01+01"),
                    ("1969-12-31 23:59:59.25", "1970-01-01 00:00:00.75"),
                    ("-00:00:01", "00:00:00.5"),
                    ("1 mon 1 day", "P1MT23H59M58.5S"),
                ],
                [
                    ("2026-01-01 00:00:00", "2026-01-01 00:00:01.5000000001"),
                    ("23:59:59.9", "00:00:00"),
                    ("1 mon", "30 days"),
                    ("1", "00:00:01"),
                    ("infinity", "9999-12-31"),
                ],
            ),
        ):
            self.assertEqual(self.beyond(tolerance, within + beyond), beyond)

    def test_random_numbers(self):
        pick = random.Random(1)

        def number():
            digits = "".join(pick.choices("0919", k=pick.randrange(1, 30)))
            return int(digits) * pick.choice((1, -1)), pick.randrange(-30, 0)

        for _ in range(5):
            size, exponent = number()
            pairs = []
            for _ in range(300):
                value, scale = number()
                # In units of 1e-40, it is at the limit or just beside it.
                start = value * 10 ** (40 + scale)
                gap = abs(size) * 10 ** (40 + exponent) + pick.choice((-1, 0, 1))
                pairs.append((f"{value}e{scale}", f"{start + gap * pick.choice((1, -1))}e-40"))
            limit = f"{abs(size)}e{exponent}"
            beyond = [(a, b) for a, b in pairs if abs(Fraction(a) - Fraction(b)) > Fraction(limit)]
            self.assertEqual(self.beyond(limit, pairs), beyond)

    def test_a_decimal_comma(self):
        pairs = [("1,5", "1.51"), ("1.500", "1.5")]
        self.assertEqual(self.beyond("0.01", pairs, "--left-decimal-comma"), pairs[1:])

    def test_a_time_zone(self):
        pairs = [("2026-01-01 12:00", f"2026-01-01 {hour}:00:01Z") for hour in (11, 12)]
        for zone in ("Europe/Berlin", "v=Europe/Berlin"):
            self.assertEqual(self.beyond("1", pairs, f"--left-time-zone={zone}"), pairs[1:])

    def test_the_report(self):
        left = [(1, 1.0, "a"), (2, 2.0, "b"), (3, 3.0, "c")]
        files = self.pair("id,v,w", left, [(1, 1.01, "a"), *left[1:]])
        self.assertEqual(
            self.output("diff", "--tolerance=V=0.01", *files),
            "3 rows: same, with 1 within tolerance\n",
        )
        self.pair("id,v,w", left, [(1, 1.01, "a"), (2, 2.01, "B"), (4, 3.0, "c")])
        self.assertEqual(
            self.report("--tolerance=v=0.01", *files),
            [
                "3 rows: 1 changed, 1 only left, 1 only right, 1 within tolerance",
                "  ~ id=2  v: 2.0 -> 2.01  w: 'b' -> 'B'  (line 3 -> line 3)",
                "  - id=3  v=3.0  w='c'  (line 4)",
                "  + id=4  v=3.0  w='c'  (line 4)",
                "Changed rows by column: w 1",
                "These are all the differences beyond the tolerance: the digests confirm it.",
            ],
        )

    def test_repeated_keys_make_as_many_pairs_as_can_be(self):
        pick = random.Random(2)
        for columns in (1, 2):
            sides, expected = ([], []), 0
            for key in range(300):
                left, right = (
                    Counter(
                        (key, pick.randrange(5), pick.randrange(4) * (columns - 1))
                        for _ in range(pick.randrange(7))
                    )
                    for _ in sides
                )
                sides[0].extend(left.elements())
                sides[1].extend(right.elements())
                expected += most_pairs(
                    list((left - right).elements()),
                    list((right - left).elements()),
                    lambda a, b: abs(a[1] - b[1]) <= 1 and abs(a[2] - b[2]) <= 1,
                )
            files = self.pair("id,x,y", *sides)
            rows, summary = self.diff(*["--tolerance=x=1", "--tolerance=y=1"][:columns], *files)
            self.assertEqual(summary["within_tolerance"], expected)
            only = (Counter(sides[0]) - Counter(sides[1])).total() - expected
            self.assertEqual(summary["only_left"], only)
            self.assertEqual(sum(row["count"] for row in rows if row["side"] == "left"), only)

    def test_one_row_beyond_is_found_among_many_within(self):
        """With the least memory, 2,000 rows are fetched, and for 40,000 all rows are read."""
        left = [(i, i) for i in range(40_000)] + [(7, 7)] * 20_000
        for moved, where in itertools.product((2000, 40_000), ("b.csv", "ssh://host/b.csv")):
            right = [(i, i + 0.5 * (i < moved) + (i == 1234)) for i in range(40_000)]
            right = [(i, f"{v:g}") for i, v in right] + left[40_000:]
            self.pair("id,v", left, right)
            for limit in (0, 1):
                flags = "--key=id", "--max-memory=1M", f"--limit={limit}", *REMOTE
                rows, summary = self.diff("--tolerance=v=0.5", *flags, "a.csv", where)
                self.assertEqual([row["row"]["id"] for row in rows], ["1234"] * 2 * limit)
                self.assertEqual(
                    (summary["within_tolerance"], summary["only_left"]), (moved - 1, 1)
                )
            self.assertTrue(self.diff("--tolerance=v=1.5", *flags, "a.csv", where)[1]["same"])

    def test_a_key_of_too_many_rows_is_an_error(self):
        files = self.pair(
            "id,v", ((1, i) for i in range(5000)), ((1, i + 0.5) for i in range(5000))
        )
        self.assert_same("--tolerance=v=0.5", *files)
        self.assert_error("share one key", "diff", "--max-memory=1M", "--tolerance=v=1", *files)

    def test_many_tables(self):
        for name, price in (("a.db", 1.5), ("b.db", 1.51)):
            with closing(sqlite3.connect(self.folder / name)) as database:
                for table in "st":
                    database.executescript(
                        f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, price REAL);"
                        f"INSERT INTO {table} VALUES (1, {price})"
                    )
        self.assertEqual(
            self.output("diff", "--tolerance=price=1%", "a.db", "b.db").splitlines()[-1],
            "All 2 tables are the same. 2 rows differ only within tolerance.",
        )
        out = self.run_command("diff", "--json", "--tolerance=t.price=1%", "a.db", "b.db")[1]
        summaries = [each for each in map(json.loads, out.splitlines()) if "same" in each]
        self.assertEqual([(s["same"], s["within_tolerance"]) for s in summaries], [(0, 0), (1, 1)])

    def test_what_cannot_be_done_is_refused_before_a_row_is_read(self):
        self.write("a.csv", "id,v,w\n1,1,1\n")
        self.write("bad.csv", "id,v,w\n" + "1,1,1\n" * 100_000 + "1\n")
        self.output("sketch", "--format=csv", "--output=s", "a.csv")
        for message, *flags in (
            ("needs a key", "--tolerance=v=1"),
            ("'id', which is part of the key", "--key=id", "--tolerance=id=1"),
            ("'w', which is not among", "--key=id", "--exclude-columns=w", "--tolerance=w=1"),
            ("has the type bool", "--key=id", "--type=v=bool", "--tolerance=v=1"),
            ("give seconds", "--key=id", "--type=v=timestamp", "--tolerance=v=1%"),
            *(
                ("is neither", f"--tolerance=v={x}")
                for x in ("-1", "nan", "inf", "1,5", "101%", "%")
            ),
        ):
            self.assert_error(message, "diff", *flags, "a.csv", "bad.csv")
        self.assert_error("with a sketch", "diff", "--key=id", "--tolerance=v=1", "s", "a.csv")


if __name__ == "__main__":
    unittest.main()

"""What `diff --live` cannot read again by key, it refuses."""

import unittest

from tests.cli.harness import REMOTE
from tests.live.harness import LiveTest, numbered

TABLE = "sqlite:t.db#t"


class RefusalsTest(LiveTest):
    def setUp(self):
        super().setUp()
        self.sqlite("t.db", numbered("t", 1))

    def test_two_databases_are_accepted(self):
        report = self.live("--settle=1", TABLE, TABLE)
        self.assert_healthy(report)
        found = [report.summary[name] for name in ("settled", "undecided", "undecided_cause")]
        self.assertEqual(found, [0, 0, None])

    def test_a_side_that_is_no_database_even_if_it_is_the_same(self):
        rows = "id,v\n0,0\n"
        self.write("t.csv", rows)
        self.write("folder/t.csv", rows)
        self.output("sketch", "--output=sketch", TABLE)
        for other in ("t.csv", "folder", "sketch", "-", "ssh://host/t.csv"):
            for sides in ((TABLE, other), (other, TABLE)):
                with self.subTest(sides):
                    self.assert_same(*REMOTE, *sides, stdin=rows)
                    self.assert_error("--live", "diff", "--live", *REMOTE, *sides, stdin=rows)

    def test_a_query(self):
        whole = "sqlite:t.db"
        for flag, *sides in (
            ("--query", whole, whole),
            ("--left-query", whole, TABLE),
            ("--right-query", TABLE, whole),
            ("--right-query", TABLE, "ssh://host/" + whole),
        ):
            arguments = f"{flag}=SELECT * FROM t", *REMOTE, *sides
            self.assert_same(*arguments)
            self.assert_error("--live", "diff", "--live", *arguments)

    def test_settle_without_live(self):
        self.assert_error("--live", "diff", "--settle=5", TABLE, TABLE)

    def test_settle_takes_whole_seconds(self):
        for seconds in ("-1", "1.5", "soon", "9" * 30):
            self.assert_error("--settle", "diff", "--live", f"--settle={seconds}", TABLE, TABLE)


if __name__ == "__main__":
    unittest.main()

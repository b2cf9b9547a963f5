"""`diff --live` of a PostgreSQL primary and its logical subscriber."""

import unittest
from contextlib import contextmanager

from tests.live.any_copy import PostgresCopyTests
from tests.live.damaged_copy import DamagedCopyTests
from tests.live.harness import LiveTest, at_once, numbered
from tests.support import replicas


class SubscriberTest(DamagedCopyTests, PostgresCopyTests, LiveTest):
    @classmethod
    def setUpClass(cls):
        settings = "autovacuum = off", "timezone = 'Europe/Berlin'"
        cls.pair = cls.enterClassContext(replicas.subscriber(*settings))

    def test_the_position_says_nothing_of_a_table_outside_the_subscription(self):
        self.make(numbered("t", 10))
        self.on_source(numbered("late", 10))
        self.on_copy(numbered("late", 10))

        @contextmanager
        def held_back(n):
            self.lose(write := f"UPDATE late SET v = {n} WHERE id = 1")
            yield
            self.on_copy(write)

        self.assert_healthy(*self.in_flight(held_back, self.table("late")))
        self.lose("UPDATE late SET v = 1 WHERE id = 2")
        report = self.live("--settle=1", *self.table("late"))
        self.assert_different(report, {2})
        self.assertIs(report.summary["waited_out"], True)

    def test_a_subscriber_follows_only_its_own_source(self):
        """Neither another database of that server, nor with the sides exchanged."""
        self.make(numbered("t", 10))
        self.lose("UPDATE t SET v = 1 WHERE id = 1")
        replicas.add_database(self.pair.source, "other", numbered("t", 11))
        source, copy = self.urls
        other, exchanged = at_once(
            lambda: self.live("--settle=1", self.pair.urls("other")[0], copy),
            lambda: self.live("--settle=1", copy, source),
        )
        for report, ids in ((other, {10}), (exchanged, {1})):
            self.assert_different(report, ids)
            self.assertIs(report.summary["waited_out"], True)


if __name__ == "__main__":
    unittest.main()

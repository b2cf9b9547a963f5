"""`diff --live` of a MySQL source and its GTID replica, or with ENGINE=mariadb of MariaDB's."""

import itertools
import os
import unittest

from tests.live.damaged_copy import DamagedCopyTests
from tests.live.harness import LiveTest, at_once, numbered
from tests.support import replicas


class ReplicaTest(DamagedCopyTests, LiveTest):
    @classmethod
    def setUpClass(cls):
        mariadb = os.environ.get("ENGINE") == "mariadb"
        pair = replicas.replica("--default-time-zone=+05:30", mariadb=mariadb)
        cls.pair = cls.enterClassContext(pair)

    def test_a_counter_that_is_off_never_settles_where_statements_are_logged(self):
        """The copy then takes the source's values, though always too late."""
        self.make(numbered("t", 10))
        self.lose("UPDATE t SET v = 20 WHERE id = 1")
        self.on_source("SET GLOBAL binlog_format = STATEMENT")
        self.addCleanup(self.on_source, "SET GLOBAL binlog_format = ROW")
        with self.writing(itertools.repeat("UPDATE t SET v = v + 1 WHERE id = 1"), rate=20):
            self.assertEqual(self.live("--settle=3", *self.urls).ids(), {1})

    def test_a_replica_s_own_writes_do_not_count_as_progress(self):
        self.make(numbered("t", 10) + numbered("own", 1))
        with self.pair.stopped():
            self.on_source("UPDATE t SET v = 1 WHERE id = 1")
            self.on_copy("UPDATE own SET v = v + 1;" * 20)
            report = self.live("--settle=2", *self.table("t"))
        self.assertEqual((report.status, report.ids("undecided")), (2, {1}))
        self.assertIn("not advancing", report.summary["undecided_cause"])

    def test_a_source_does_not_follow_its_replica(self):
        self.make(numbered("t", 10))
        self.lose("UPDATE t SET v = 1 WHERE id = 1")
        source, copy = self.urls
        forward, exchanged = at_once(
            lambda: self.live(source, copy), lambda: self.live("--settle=1", copy, source)
        )
        for report in (forward, exchanged):
            self.assert_different(report, {1})
        self.assertEqual([r.summary["waited_out"] for r in (forward, exchanged)], [False, True])


if __name__ == "__main__":
    unittest.main()

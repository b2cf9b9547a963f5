"""`diff --live` of a PostgreSQL primary and its hot standby."""

import itertools
import unittest
from concurrent.futures import ThreadPoolExecutor

from tests.live import shop
from tests.live.any_copy import LAG, PostgresCopyTests
from tests.live.harness import LiveTest, at_once, numbered
from tests.support import replicas, servers

# As a filter, `passes()` logs its call, and sleeps if its snapshot has the gate closed.
GATE = """CREATE TABLE gate AS SELECT true AS open;
    CREATE FUNCTION passes() RETURNS bool STABLE LANGUAGE plpgsql AS $$ BEGIN
        RAISE LOG 'at the gate of %', current_database();
        PERFORM pg_sleep(240) FROM gate WHERE NOT open;
        RETURN true;
    END $$;"""
# The standby cannot replay this while a snapshot from before it is in use.
CONFLICT = "UPDATE gate SET open = {}; VACUUM (TRUNCATE false) gate"
ASLEEP = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


class StandbyTest(PostgresCopyTests, LiveTest):
    @classmethod
    def setUpClass(cls):
        damage = "ignore_checksum_failure = on", "client_min_messages = error"
        cls.pair = cls.enterClassContext(replicas.standby("autovacuum = off", *damage))

    def rot(self, table, old, new):
        """Changes bytes in the standby's file, which is the only way to damage it."""
        # The commit flushes the vacuum's log, whose later replay would heal the page.
        self.on_source(f"VACUUM FREEZE {table}; CREATE EXTENSION pg_buffercache")
        self.pair.catch_up()
        evict = f"SELECT pg_buffercache_evict_relation('{table}')"
        self.pair.copy.run(evict, self.name)
        name = self.on_source(f"SELECT pg_relation_filepath('{table}')").strip()
        path = self.pair.copy.folder / "data" / name
        with path.open("r+b") as file:
            file.seek(file.read().index(old))
            file.write(new)

    def cancel_at_once(self):
        setting = "max_standby_streaming_delay"
        self.pair.copy.run(f"ALTER SYSTEM SET {setting} = 0; SELECT pg_reload_conf()")
        reset = f"ALTER SYSTEM RESET {setting}; SELECT pg_reload_conf()"
        self.addCleanup(self.pair.copy.run, reset)

    def cancellations(self):
        log = (self.pair.copy.folder / "log").read_text()
        return log.count("due to conflict with recovery")

    def test_a_row_that_rotted_on_the_disk(self):
        """Nothing else on its page is written to, since that would heal it."""
        self.make(f"""{shop.SCRIPT} ALTER TABLE accounts ADD note text;
            INSERT INTO accounts SELECT -i, 0, 'note ' || i FROM generate_series(1, 1000) AS i""")
        self.rot("accounts", b"note 500", b"nose 500")
        for lag in (0, LAG):
            with self.pair.lagging(lag), self.writing(shop.transactions(first=lag * 10**6 + 1)):
                report = self.live(*self.table("accounts"))
            self.assert_different(report, {-500})
            self.assertEqual(report.cells("note"), [("left", "note 500"), ("right", "nose 500")])
            self.assertIs(report.summary["waited_out"], False)

    def test_a_cancelled_read_of_a_table_is_tried_again(self):
        self.make(numbered("t", 10) + GATE + "UPDATE gate SET open = false")
        self.cancel_at_once()
        before = self.cancellations()
        with ThreadPoolExecutor(1) as pool, self.pair.stopped():
            self.on_source(CONFLICT.format("true"))
            running = pool.submit(self.live, "--right-where=passes()", *self.table("t"))
            replicas.wait_until(lambda: running.done() or self.pair.copy.run(ASLEEP))
        self.assert_healthy(running.result())
        self.assertGreater(self.cancellations(), before)
        self.assertIn("again", running.result().err)

    def test_a_cancelled_read_of_the_candidates_is_tried_again(self):
        self.make(numbered("t", 10) + GATE)
        self.cancel_at_once()
        before, log = self.cancellations(), self.pair.copy.folder / "log"
        with ThreadPoolExecutor(1) as pool:
            with self.pair.stopped():
                self.on_source("UPDATE gate SET open = false; UPDATE t SET v = 1 WHERE id = 1")
                running = pool.submit(self.live, "--right-where=passes()", *self.table("t"))
                replicas.wait_until(
                    lambda: running.done() or f"gate of {self.name}\n" in log.read_text()
                )
            replicas.wait_until(lambda: running.done() or self.pair.copy.run(ASLEEP))
            with self.writing(itertools.repeat(CONFLICT.format("true")), rate=5):
                report = running.result()
        self.assert_healthy(report)
        self.assertEqual(report.summary["settled"], 1)
        self.assertGreater(self.cancellations(), before)

    def test_a_read_that_is_always_cancelled_fails_alone(self):
        """The source is another database, since its snapshot would hold back the vacuum."""
        script = numbered("a", 1) + numbered("b", 2) + numbered("c", 1) + GATE
        self.make(script)
        source = self.urls[0]
        self.make(script + "UPDATE gate SET open = false")
        self.cancel_at_once()
        before = self.cancellations()
        where = "--right-where=CASE WHEN id = 1 THEN passes() OR v > 0 ELSE true END"
        with self.writing(itertools.repeat(CONFLICT.format("false")), rate=10):
            report = self.live("--tables=a,b,c", where, source, self.urls[1])
        a, b, c = report.summaries
        self.assertEqual([report.status, a["same"], c["same"]], [2, True, True])
        self.assertIn("hot_standby_feedback", b["error"])
        self.assertIn(self.cancellations() - before, range(2, 20))

    def test_a_promoted_standby_no_longer_follows(self):
        """It has the same system identifier, and its log has grown past the primary's."""
        self.make(numbered("t", 10))
        with servers.standby(self.pair.source) as former:
            former.run("SELECT pg_promote()")
            former.run("UPDATE t SET v = 1 WHERE id = 1;" + numbered("more", 5000), self.name)
            self.on_source("UPDATE t SET v = 1 WHERE id = 2")
            self.pair.catch_up()
            source, standby = self.table("t")
            promoted = former.url(self.name, replicas.READER) + "#t"
            reports = at_once(
                lambda: self.live("--settle=1", source, promoted),
                lambda: self.live("--settle=1", promoted, standby),
            )
        for report in reports:
            self.assert_different(report, {1, 2})
            self.assertIs(report.summary["waited_out"], True)


if __name__ == "__main__":
    unittest.main()

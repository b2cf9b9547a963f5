"""What must hold for every copy that follows a log, whether or not it can be written to."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.cli.harness import REMOTE
from tests.live import shop
from tests.live.harness import at_once, numbered
from tests.support import replicas
from tests.support.servers import Postgres

LAG = 2


class AnyCopyTests:
    """For a `LiveTest` whose `pair` is a `replicas.Replication`."""

    @property
    def on_postgres(self):
        return isinstance(self.pair.source, Postgres)

    def make(self, script):
        self.name = self.enterContext(self.pair.database(script))
        self.urls = self.pair.urls(self.name)

    def table(self, name):
        return [f"{url}#{name}" for url in self.urls]

    def on_source(self, sql):
        return self.pair.source.run(sql, self.name)

    def writing(self, scripts, rate=shop.RATE):
        return replicas.writing(self.pair.source, self.name, scripts, rate)

    def holding_back(self, sql):
        """For `in_flight`, whose number takes the place of {n}."""

        @contextmanager
        def held_back(n):
            with self.pair.stopped():
                self.on_source(sql.format(n=n))
                yield

        return held_back

    def twenty_healthy_runs(self, together):
        with self.writing(shop.transactions()), ThreadPoolExecutor(together) as pool:
            reports = list(pool.map(lambda _: self.live(*self.urls), range(20)))
        for report in reports:
            self.assert_healthy(report)
            found = [(s["table"], s["waited_out"], s["undecided_cause"]) for s in report.summaries]
            self.assertEqual(found, [(table, False, None) for table in shop.TABLES])
        return reports

    def test_a_healthy_copy_with_no_lag(self):
        self.make(shop.SCRIPT)
        self.twenty_healthy_runs(together=5)

    def test_a_healthy_copy_with_lag(self):
        self.make(shop.SCRIPT)
        with self.pair.lagging(LAG):
            reports = self.twenty_healthy_runs(together=20)
        for tables in zip(*(report.summaries for report in reports), strict=True):
            self.assertGreater(sum(summary["settled"] for summary in tables), 20, tables[0])

    def test_each_key_in_flight_is_counted_once_from_any_host(self):
        self.make(numbered("t", 100))
        writes = """UPDATE t SET v = {n} WHERE id BETWEEN 50 AND 56;
            DELETE FROM t WHERE id = {n}; INSERT INTO t VALUES (-{n}, 0)"""
        places = [(url, "ssh://host/" + url) for url in self.table("t")]
        runs = [(*REMOTE, *sides) for sides in itertools.product(*places)]
        reports = self.in_flight(self.holding_back(f"BEGIN; {writes}; COMMIT"), *runs)
        for report in reports:
            self.assert_healthy(report)
            self.assertEqual((report.summary["settled"], report.summary["waited_out"]), (9, False))

    def test_a_stopped_copy(self):
        self.make(numbered("t", 10) + numbered("hot", 10) + numbered("idle", 10))
        source, copy = self.table("t")
        with self.pair.stopped():
            self.on_source("UPDATE t SET v = 1 WHERE id = 1; DELETE FROM t WHERE id = 2")
            with self.writing(itertools.repeat("UPDATE hot SET v = v + 1 WHERE id = 3")):
                still, far, hot, idle, (status, out, err) = at_once(
                    lambda: self.live("--settle=2", source, copy),
                    lambda: self.live("--settle=2", *REMOTE, source, "ssh://host/" + copy),
                    lambda: self.live("--settle=2", *self.table("hot")),
                    lambda: self.live(*self.table("idle")),
                    lambda: self.run_command("diff", "--live", "--settle=2", source, copy),
                )
        for report, ids in ((still, {1, 2}), (far, {1, 2}), (hot, {3})):
            self.assertEqual((report.status, report.ids("undecided")), (2, ids), report.summary)
            self.assertEqual([report.total("settled"), report.total("undecided")], [0, len(ids)])
            self.assertIn("not advancing", report.summary["undecided_cause"])
        self.assert_healthy(idle)
        self.assertEqual(status, 2)
        self.assertIn("undecided", out)
        self.assertIn("not advancing", out + err)

    def test_lag_beyond_the_time_to_settle_is_no_difference(self):
        self.make(numbered("t", 10))
        with self.pair.lagging(600):
            self.on_source("UPDATE t SET v = 1 WHERE id = 1")
            report = self.live("--settle=1", *self.urls)
        self.assertEqual((report.status, report.ids("undecided")), (2, {1}))

    def test_a_plain_diff_names_live_only_while_there_are_writes(self):
        self.make(numbered("t", 2) + numbered("other", 3))
        sleep = "pg_sleep(0.2) IS NOT NULL" if self.on_postgres else "sleep(0.2) = 0"
        slowly = f"--where=v >= 0 AND {sleep}"
        source, copy = self.table("t")
        unequal = slowly, source, self.table("other")[1]
        (_, summary), lines = at_once(lambda: self.diff(*unequal), lambda: self.report(*unequal))
        self.assertIs(summary["being_written"], False)
        self.assertNotIn("--live", "\n".join(lines))

        with self.writing(itertools.repeat("UPDATE other SET v = v + 1 WHERE id = 1")):
            (rows, summary), lines, same = at_once(
                lambda: self.diff(*unequal),
                lambda: self.report(*unequal),
                lambda: self.output("diff", slowly, source, copy),
            )
        self.assertIs(summary["being_written"], True)
        self.assertEqual({"state" in row for row in rows}, {False})
        self.assertEqual(sum("--live" in line for line in lines), 1, lines)
        self.assertNotIn("--live", same)


class PostgresCopyTests(AnyCopyTests):
    def test_a_commit_that_is_not_yet_in_the_log_is_no_difference(self):
        self.make(numbered("t", 10))
        self.on_source("ALTER SYSTEM SET wal_writer_delay = '10s'; SELECT pg_reload_conf()")
        reset = "ALTER SYSTEM RESET wal_writer_delay; SELECT pg_reload_conf()"
        self.addCleanup(self.on_source, reset)
        # The server may still write the first commit out at once.
        commit = "UPDATE t SET v = 1 WHERE id = {}; SELECT pg_sleep(0.2);"
        self.on_source("SET synchronous_commit = off;" + commit.format(1) + commit.format(2))
        report = self.live("--settle=2", *self.urls)
        self.assertEqual(report.ids("different"), set())

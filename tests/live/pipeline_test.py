"""`diff --live` of two databases that no log links, and between which the test carries writes."""

import itertools
import queue
import time
import unittest
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from tests.cli.harness import REMOTE
from tests.live.harness import LiveTest, at_once, insert, numbered
from tests.support import replicas, servers

_numbers = itertools.count()
KEYS = [uuid.UUID(f"{i}bcdef00-00ff-4a00-8000-00000000cafe") for i in range(6)]


class Database:
    def __init__(self, server, name):
        self.server, self.name = server, name
        login = () if isinstance(server, servers.Sqlite) else (replicas.READER,)
        self.url = server.url(name, *login)

    def run(self, sql):
        wait = ".timeout 60000\n" if isinstance(self.server, servers.Sqlite) else ""
        self.server.run(wait + sql, self.name)


class PipelineTest(LiveTest):
    @classmethod
    def setUpClass(cls):
        cls.postgres = cls.enterClassContext(servers.postgres("timezone = 'Asia/Kolkata'"))
        flags = "--log-bin=binlog", "--gtid-mode=ON", "--enforce-gtid-consistency=ON"
        cls.mysql = cls.enterClassContext(servers.mysql(*flags, "--sync-binlog=0"))
        cls.lite = servers.Sqlite()
        replicas.add_reader(cls.postgres)
        replicas.add_reader(cls.mysql)

    def database(self, server, script):
        name = f"d{next(_numbers)}"
        if server is self.lite:
            server.run("PRAGMA journal_mode = WAL;" + script, name := self.folder / name)
        else:
            replicas.add_database(server, name, script)
        return Database(server, name)

    def check(self, pairs, write, damage, *flags):
        """In each pair, one row in flight settles. Gives the reports for after the damage.

        `write(database, n)` and `damage(database)` give the SQL for either database of a pair.
        """

        @contextmanager
        def held_back(n):
            for source, _ in pairs:
                source.run(write(source, n))
            yield
            for _, copy in pairs:
                copy.run(write(copy, n))

        runs = [(*flags, source.url, copy.url) for source, copy in pairs]
        for report in self.in_flight(held_back, *runs):
            self.assert_healthy(report)
            self.assertEqual(report.total("settled"), 1)
        for _, copy in pairs:
            copy.run(damage(copy))
        reports = at_once(*(partial(self.live, "--settle=1", *arguments) for arguments in runs))
        for report in reports:
            self.assertEqual((report.status, report.total("undecided")), (1, 0), report.summaries)
            self.assertEqual((report.total("settled"), report.summary["waited_out"]), (0, True))
        return reports

    def test_each_pair_of_engines_even_on_one_server(self):
        engines = itertools.product((self.postgres, self.mysql, self.lite), repeat=2)
        pairs = [[self.database(server, numbered("t", 9)) for server in each] for each in engines]
        damage = """UPDATE t SET v = NULL WHERE id = 2; DELETE FROM t WHERE id = 3;
            INSERT INTO t VALUES (-1, 0)"""
        write = "UPDATE t SET v = {} WHERE id = 1"
        for report in self.check(pairs, lambda _, n: write.format(n), lambda _: damage):
            self.assert_different(report, {-1, 2, 3})

    def test_a_uuid_key_that_the_other_side_spells_in_its_own_way(self):
        forms = [
            (self.mysql, "char(36) COLLATE utf8mb4_bin", lambda key: f"'{str(key).upper()}'"),
            (self.mysql, "char(32)", lambda key: f"'{key.hex}'"),
            (self.mysql, "binary(16)", lambda key: f"x'{key.hex}'"),
            (self.lite, "text", lambda key: f"'{{{str(key).upper()}}}'"),
        ]
        native = self.postgres, "uuid", lambda key: f"'{key}'"

        def made(server, kind, spell):
            rows = (f"{spell(key)}, {i}, 0" for i, key in enumerate(KEYS))
            script = f"CREATE TABLE t (k {kind} PRIMARY KEY, id int, v int);"
            return self.database(server, script + insert("t", rows))

        both_ways = [pair for form in forms for pair in ((native, form), (form, native))]
        reports = self.check(
            [(made(*source), made(*copy)) for source, copy in both_ways],
            lambda _, n: f"UPDATE t SET v = {n} WHERE id = 1",
            lambda _: "UPDATE t SET v = 9 WHERE id = 2; DELETE FROM t WHERE id = 3",
        )
        two, three = map(str, KEYS[2:4])
        for report in reports:
            self.assertEqual(report.cells("k"), [("left", two), ("left", three), ("right", two)])

    def test_paired_names_and_carried_types_in_a_composite_key(self):
        old = """CREATE TABLE OrderLines (PlacedAt varchar(30), IsPaid tinyint(1), LineNo int,
                UnitPrice decimal(9, 3), PRIMARY KEY (PlacedAt, IsPaid, LineNo));"""
        old += insert("OrderLines", (f"'2024-01-02T03:04:05.50Z', 1, {i}, 1.5" for i in range(5)))
        new = """CREATE TABLE order_lines (unit_price numeric, line_no bigint, is_paid bool,
                placed_at timestamptz, PRIMARY KEY (line_no, placed_at, is_paid));"""
        new += insert(
            "order_lines", (f"1.5, {i}, true, '2024-01-02 03:04:05.5Z'" for i in range(5))
        )

        def update(database, price, line):
            if database.server is self.mysql:
                return f"UPDATE OrderLines SET UnitPrice = {price} WHERE LineNo = {line}"
            return f"UPDATE order_lines SET unit_price = {price} WHERE line_no = {line}"

        pairs = []
        for order, far in itertools.product((1, -1), (None, 0, 1)):
            pairs.append(
                [self.database(self.mysql, old), self.database(self.postgres, new)][::order]
            )
            if far is not None:
                pairs[-1][far].url = "ssh://host/" + pairs[-1][far].url
        reports = self.check(
            pairs, lambda each, n: update(each, n, 1), lambda each: update(each, 7.25, 2), *REMOTE
        )
        for report in reports:
            found = {
                row["side"]: set(row["row"].values()) & {"2", "1.5", "7.25"} for row in report.rows
            }
            self.assertEqual(found, {"left": {"2", "1.5"}, "right": {"2", "7.25"}})
            self.assertEqual(len(report.rows), 2)

    def test_a_key_that_is_named_and_may_be_null(self):
        script = "CREATE TABLE t (k int, id int, v int);"
        script += insert("t", ["1, 1, 0", "NULL, 2, 0", "3, 3, 0"])
        engines = (self.postgres, self.mysql), (self.mysql, self.postgres)
        reports = self.check(
            [[self.database(server, script) for server in each] for each in engines],
            lambda _, n: f"UPDATE t SET v = {n} WHERE id = 2",
            lambda _: "UPDATE t SET v = 9 WHERE id = 2",
            "--key=k",
        )
        for report in reports:
            self.assertEqual(report.cells("k", "id"), [("left", None, "2"), ("right", None, "2")])

    def test_a_key_that_differs_only_where_the_collation_does_not_look(self):
        script = "CREATE TABLE t (k varchar(9) PRIMARY KEY, v int);"
        script += insert("t", ["'a', 0", "'b', 0", "'e', 0"])
        reports = self.check(
            [
                (self.database(server, script), self.database(self.mysql, script))
                for server in (self.postgres, self.mysql)
            ],
            lambda _, n: f"UPDATE t SET v = {n} WHERE k = 'b'",
            lambda _: "UPDATE t SET k = 'A' WHERE k = 'a'; UPDATE t SET k = 'é' WHERE k = 'e'",
        )
        expected = [("left", "a"), ("left", "e"), ("right", "A"), ("right", "é")]
        self.assertEqual([report.cells("k") for report in reports], [expected] * 2)

    def test_steady_writes_through_a_queue(self):
        """The copy gets each write 20 writes later, which is a second."""
        script = numbered("t", 1000) + numbered("damaged", 1000)
        source, copy = self.database(self.postgres, script), self.database(self.mysql, script)
        copy.run("UPDATE damaged SET v = -1 WHERE id = 2")
        written = queue.SimpleQueue()

        def writes():
            for n in itertools.count(1):
                change = f"SET v = {n} WHERE id IN (1, {10 + n % 990})"
                written.put(write := f"UPDATE t {change}; UPDATE damaged {change}")
                yield write

        def delivered():
            while True:
                yield written.get() if written.qsize() > 20 else "DO 0"

        with (
            replicas.writing(self.postgres, source.name, writes(), rate=20),
            replicas.writing(self.mysql, copy.name, delivered(), rate=50),
        ):
            urls = source.url, copy.url
            damaged, (_, text, _), *healthy = at_once(
                partial(self.live, "--settle=6", "--tables=damaged", *urls),
                partial(
                    self.run_command, "diff", "--live", "--settle=6", "--tables=damaged", *urls
                ),
                *[partial(self.live, "--tables=t", *urls)] * 20,
            )
        for report in healthy:
            self.assert_healthy(report)
            self.assertGreater(report.total("settled"), 0)
        self.assertEqual(damaged.ids("different"), {2})
        self.assertLessEqual(damaged.ids("undecided"), {1})
        self.assertIs(damaged.summary["waited_out"], True)
        self.assertIn("--settle", text)

    def test_a_queue_whose_rows_come_and_go(self):
        """Each row is gone from both sides after half a second, whatever the copy does."""
        script = "CREATE TABLE t (id int PRIMARY KEY, v int);"
        source = self.database(self.postgres, script)
        follower, stopped, unrelated = (self.database(self.mysql, script) for _ in range(3))
        written = queue.SimpleQueue()

        def turns(v):
            for n in itertools.count():
                yield f"INSERT INTO t VALUES ({n}, {v}); DELETE FROM t WHERE id = {n - 10}"

        def writes():
            for write in turns(0):
                written.put(write)
                yield write

        def delivered():
            while True:
                yield written.get() if written.qsize() > 20 else "DO 0"

        with (
            replicas.writing(self.postgres, source.name, writes(), rate=20),
            replicas.writing(self.mysql, follower.name, delivered(), rate=50),
            replicas.writing(self.mysql, unrelated.name, turns(1), rate=20),
        ):
            healthy, *others = at_once(
                partial(self.live, source.url, follower.url),
                partial(self.live, "--settle=4", source.url, stopped.url),
                partial(self.live, "--settle=4", source.url, unrelated.url),
            )
        self.assert_healthy(healthy)
        for report in others:
            self.assertEqual(report.status, 2, report.summary)
            self.assertIn("not advancing", report.summary["undecided_cause"])

    def test_a_row_that_is_deleted_before_it_is_delivered(self):
        source, copy = (self.database(each, numbered("t", 3)) for each in (self.mysql, self.lite))
        source.run("INSERT INTO t VALUES (7, 7)")
        with ThreadPoolExecutor() as pool:
            report = pool.submit(self.live, "--settle=16", source.url, copy.url)
            time.sleep(1.5)
            source.run("DELETE FROM t WHERE id = 7")
        self.assert_healthy(report.result())

    def test_an_unrelated_copy_that_is_written_to_as_well(self):
        script = numbered("t", 10)
        source, copy = self.database(self.mysql, script), self.database(self.postgres, script)
        rising, falling = (itertools.repeat(f"UPDATE t SET v = v {s} 1 WHERE id = 1") for s in "+-")
        with (
            replicas.writing(self.mysql, source.name, rising, rate=20),
            replicas.writing(self.postgres, copy.name, falling, rate=20),
        ):
            report = self.live("--settle=2", source.url, copy.url)
        self.assertEqual((report.ids(), report.summary["settled"]), ({1}, 0))


if __name__ == "__main__":
    unittest.main()

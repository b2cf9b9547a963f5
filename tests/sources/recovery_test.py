"""Locks, standbys and lost connections: a table fails, says why, and the next one is read."""

import json
import os
import sqlite3
import subprocess
import time
import unittest
from contextlib import closing, contextmanager

from tests.cli.harness import CURVESUM
from tests.sources.each_engine import ENGINES, MARIADB, EachEngineTest, numbers
from tests.support import servers
from tests.support.proxy import proxy_to

SERVERS = ENGINES[:2]
THREE = "".join(f"CREATE TABLE {name} AS SELECT 1 AS i;" for name in "abc")


class RecoveryTest(EachEngineTest):
    def locking(self, engine, *tables):
        sql = "BEGIN; LOCK " + ", ".join(tables)
        if engine == "mysql":
            sql = "LOCK TABLES " + ", ".join(f"{table} WRITE" for table in tables)
        return self.servers[engine].session(sql, self.name)

    @contextmanager
    def started(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([CURVESUM, *arguments], cwd=self.folder, **pipes) as process:
            yield process

    @contextmanager
    def paused_diff(self, url, *flags):
        """The body runs once the snapshot has begun. The list then gets the tables' outcomes."""
        self.output("sketch", "--output=sketch", url)
        os.mkfifo(pipe := self.folder / "pipe")
        outcomes = []
        with self.started("diff", "--json", *flags, url, pipe) as process:
            with pipe.open("wb") as sketch:
                yield outcomes
                sketch.write((self.folder / "sketch").read_bytes())
            lines = map(json.loads, process.stdout)
            outcomes += [each.get("error", each["same"]) for each in lines if "same" in each]
            outcomes += [] if outcomes else [process.stderr.read()]
        pipe.unlink()

    def test_a_wait_for_a_lock_says_so_and_goes_on(self):
        for engine in SERVERS:
            url = self.database(engine, THREE)
            expected = self.output("digest", url)
            with self.locking(engine, "b") as other, self.started("digest", url) as process:
                line = process.stderr.readline()
                other.close()
                self.assertEqual(process.communicate(), (expected, ""))
            holder = {"postgres": r"process \d+ .user postgres, psql", "mysql": r"connection \d+"}
            who = "another client" if MARIADB else holder[engine]
            self.assertRegex(line, f"waiting up to 29 s more for table 'b', .* locked by {who}")

    def test_many_locked_tables_share_one_wait(self):
        locked = [f"b{i}" for i in range(40)]
        for engine in SERVERS:
            script = THREE + "".join(f"CREATE TABLE {name} (i int);" for name in locked)
            free, url = self.database("sqlite", script), self.database(engine, script)
            with self.locking(engine, *locked):
                start = time.monotonic()
                found = self.outcomes("--lock-timeout=1", "--type=i=number", url, free)
                self.assertLess(time.monotonic() - start, len(locked) / 2)
                self.assert_error("gave up on table 'b0'", "digest", "--lock-timeout=1", url)
            self.assertEqual([found.pop(name) for name in "abc"], [True] * 3)
            self.assertEqual(len(found), len(locked))
            for name, error in found.items():
                self.assertRegex(error, f"after 1 s .* '{name}'.*--lock-timeout.*--exclude-tables")

    def test_a_wait_in_a_query_ends_too(self):
        for engine in SERVERS:
            url = self.database(engine, THREE)
            with self.locking(engine, "b"):
                flags = "--lock-timeout=1", "--query=SELECT * FROM b"
                self.assert_error("gave up on a table of the query", "digest", *flags, url)

    def test_a_lock_on_an_index_is_met_only_when_the_table_is_read(self):
        url = self.database("postgres", THREE + "CREATE INDEX bi ON b (i)")
        with self.postgres.session("BEGIN; REINDEX INDEX bi", self.name):
            found = self.outcomes("--lock-timeout=2", url, self.database("sqlite", THREE))
        self.assertEqual([found["a"], found["c"]], [True, True])
        self.assertRegex(found["b"], "gave up on table 'b', which is locked by process .*bi;")

    def test_a_writer_that_holds_an_sqlite_file(self):
        url = self.database("sqlite", THREE)
        with closing(sqlite3.connect(self.name)) as writer:
            writer.execute("BEGIN EXCLUSIVE")
            self.assert_error("locked by a writer", "digest", "--lock-timeout=1", url)

    def test_a_failure_halfway_keeps_the_snapshot(self):
        script = THREE + f"INSERT INTO b SELECT i FROM {numbers(20000)}; ALTER TABLE b ADD v text;"
        for engine in ENGINES[:3]:
            wal = "PRAGMA journal_mode = WAL;" if engine == "sqlite" else ""
            url = self.database(engine, wal + script + "UPDATE b SET v = 'x' WHERE i = 5000")
            with self.paused_diff(url, "--left-type=b.v=number") as outcomes:
                self.servers[engine].run("UPDATE c SET i = 2", self.name)
            self.assertEqual([outcomes[0], outcomes[2]], [True, True], engine)
            self.assertIn("column 'v'", outcomes[1])

    def test_an_error_of_the_engine_halfway(self):
        script = THREE + f"INSERT INTO b SELECT i FROM {numbers(20000)};"
        fails = {
            "postgres": "1 / (i - 15000) > -5",
            "mysql": "(i = 15000) + 9223372036854775807 > 0",
            "sqlite": "abs(-9223372036854775807 - (i = 15000)) > 0",
            "duckdb": "CASE WHEN i = 15000 THEN error('no') ELSE true END",
        }
        for engine in ENGINES:
            url = self.database(engine, script)
            found = self.outcomes(f"--left-where={fails[engine]}", url, url)
            self.assertEqual([found["a"], type(found["b"]), found["c"]], [True, str, True], engine)
            self.assert_error("#b: ", "digest", f"--where={fails[engine]}", url)

    def test_the_rest_of_a_slow_table_is_not_waited_for(self):
        script = THREE + f"INSERT INTO b SELECT i FROM {numbers(100000)};"
        for engine in SERVERS:
            url = self.database(engine, script)
            with proxy_to(self.servers[engine], rate=200_000) as proxy:
                found = self.outcomes("--left-type=b.i=uuid", proxy.url(self.name), url)
                self.assertGreater(len(proxy.take_counts()[0]), 1)
            self.assertEqual([found["a"], found["c"]], [True, True])
            self.assertIn("column 'i'", found["b"])

    def test_a_lost_connection(self):
        names = [f"t{i:02}" for i in range(30)]
        for engine in SERVERS:
            url = self.database(engine, "".join(f"CREATE TABLE {t} (i int);" for t in names))
            server = self.servers[engine]
            with self.paused_diff(url) as outcomes:
                if engine == "mysql":
                    find = "SELECT id FROM information_schema.processlist WHERE db = '{}'"
                    server.run("KILL " + server.run(find.format(self.name)).split()[-1])
                else:
                    server.run(f"""SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity
                                   WHERE datname = '{self.name}'""")
                server.run("DROP TABLE t20", self.name)
            self.assertIn("dropped or renamed", outcomes.pop(20))
            self.assertIn("the connection was lost", outcomes.pop(0))
            self.assertEqual(outcomes, [True] * 28)

    def test_a_connection_that_is_lost_at_each_table_locks_only_a_few_again(self):
        columns = ", ".join(f"1 AS c{i}" for i in range(30))
        script = "".join(f"CREATE TABLE t{i} AS SELECT {columns};" for i in range(60))
        url = self.database("postgres", script)
        with proxy_to(self.postgres) as proxy:
            where = "--left-where=pg_terminate_backend(pg_backend_pid())"
            errors = self.outcomes(where, proxy.url(self.name), url).values()
            first, *later = proxy.take_counts()[0]
        self.assertEqual(["connection was lost" in error for error in errors], [True] * 60)
        self.assertLess(max(later), first / 2)

    def test_a_table_that_changed_before_its_lock_fails_alone(self):
        free, url = self.database("sqlite", THREE), self.database("postgres", THREE)
        with (
            self.postgres.session(
                "BEGIN; TRUNCATE b; INSERT INTO b VALUES (1)", self.name
            ) as other,
            self.started("diff", "--json", "--where=abs(i) > 0", url, free) as process,
        ):
            self.postgres.wait_for("SELECT 1 FROM pg_locks WHERE NOT granted")
            other.write("COMMIT;\n")
            a, b, c = map(json.loads, process.stdout)
        self.assertEqual([a["same"], c["same"]], [True, True])
        self.assertIn("after the snapshot began", b["error"])

    def test_a_filter_that_reads_a_table_that_changed_is_an_error(self):
        function = """CREATE FUNCTION ok(int) RETURNS bool LANGUAGE plpgsql
            AS 'BEGIN RETURN EXISTS (TABLE b); END';"""
        for where in ("i IN (TABLE b)", "ok(i)"):
            url = self.database("postgres", THREE + function)
            with self.paused_diff(url + "#a", f"--left-where={where}") as outcomes:
                self.postgres.run("TRUNCATE b; INSERT INTO b VALUES (1)", self.name)
            self.assertIn("after the snapshot began", outcomes[0])

    def test_a_hot_standby(self):
        url = self.database("postgres", THREE.replace("TABLE b", "UNLOGGED TABLE b"))
        standby = self.enterContext(servers.standby(self.postgres, "max_standby_streaming_delay=0"))
        standby.catch_up_with(self.postgres)
        copy = standby.url(self.name)
        for flags in ([], ["--connections=3"]):
            found = self.outcomes(*flags, url, copy)
            self.assertEqual([found["a"], found["c"]], [True, True])
            self.assertRegex(found["b"], "unlogged table, so read the primary.*--exclude-tables")

        self.assert_same("--connections=3", "--tables=a,c", url, copy)

        self.postgres.run("ALTER TABLE b SET LOGGED", self.name)
        standby.catch_up_with(self.postgres)
        with self.paused_diff(copy) as outcomes:
            self.postgres.run("UPDATE a SET i = 1; VACUUM FULL a", self.name)
            standby.catch_up_with(self.postgres)
        self.assertIn("hot_standby_feedback", outcomes[0])
        self.assertEqual(outcomes[1:], [True, True])

    def test_the_time_out_of_a_database_for_statements(self):
        url = self.database("postgres", "CREATE TABLE t AS SELECT generate_series(1, 300000) AS i")
        self.postgres.run(f"ALTER DATABASE {self.name} SET statement_timeout = 20")
        self.assert_same(url, url)
        self.assert_same("--connections=3", "--max-rate=8M", url, url)


if __name__ == "__main__":
    unittest.main()

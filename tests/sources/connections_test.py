"""--connections and --max-rate."""

import json
import os
import subprocess
import threading
import time
import unittest

from tests.cli.harness import CURVESUM
from tests.sources.each_engine import ENGINES, EachEngineTest, numbers
from tests.support import servers
from tests.support.proxy import proxy_to

LARGE = """CREATE TABLE {} AS SELECT i, md5(i::text) AS v FROM generate_series(1, 30000) AS i;"""
SMALL = "".join(
    f"CREATE TABLE s{n:02} AS SELECT i, {n} AS n FROM generate_series(1, {n * 50}) AS i;"
    for n in range(60)
)
PARTITIONED = """CREATE TABLE p (i int, v text) PARTITION BY RANGE (i);
    CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (25000);
    CREATE TABLE p2 PARTITION OF p FOR VALUES FROM (25000) TO (30001);
    INSERT INTO p SELECT i, md5(i::text) FROM generate_series(1, 30000) AS i;"""


class ConnectionsTest(EachEngineTest):
    def test_any_number_gives_the_same_digests(self):
        odd = """CREATE TABLE e (); CREATE VIEW v AS TABLE t; SELECT lo_from_bytea(0, 'x');
            CREATE TABLE long AS SELECT repeat(i::text, 300000) FROM generate_series(1, 9) AS i;
            DELETE FROM t WHERE i BETWEEN 5000 AND 15000; VACUUM t;"""
        url = self.database("postgres", LARGE.format("t") + SMALL + PARTITIONED + odd)
        for flags in (
            [],
            ["--tables=v,t,s01,p1"],
            ["--exclude-tables=e,long,pg_largeobject", "--where=i % 3 = 0", "--exclude-columns=n"],
            ["--tables=s*,t,p", "--expr=i=abs(i - 9)", "--where=i > (SELECT min(i) FROM s07)"],
        ):
            expected = self.output("digest", url, *flags)
            for count, threads in ((2, 1), (3, 2), (16, 4)):
                more = f"--connections={count}", f"--threads={threads}"
                self.assertEqual(self.output("digest", url, *flags, *more), expected, flags)
        self.assert_same("--connections=3", "--rsh=./rsh", f"ssh://host/{url}", url)

    def test_the_connections_share_the_work(self):
        for script in (LARGE.format("t"), PARTITIONED, SMALL):
            self.database("postgres", script)
            with proxy_to(self.postgres, rate=500_000 if script == SMALL else 1e6) as proxy:
                self.output("digest", "--connections=4", "--threads=1", proxy.url(self.name))
                shares = proxy.take_counts()[0]
            self.assertEqual(len(shares), 4)
            self.assertGreater(min(shares[1:]), sum(shares) / 10, shares)

    def test_other_clients_write_truncate_and_alter(self):
        tables = LARGE.format("t") + PARTITIONED + SMALL + "CREATE TABLE x (LIKE p);"
        os.mkfifo(pipe := self.folder / "pipe")
        for change in (
            "UPDATE t SET v = 'x'; DELETE FROM p; INSERT INTO s05 TABLE s06; VACUUM (TRUNCATE off)",
            "TRUNCATE t",
            "TRUNCATE s05",
            "ALTER TABLE p ALTER i SET NOT NULL, ALTER v TYPE varchar(40)",
            "VACUUM FULL p2",
            "ALTER TABLE p ATTACH PARTITION x DEFAULT",
        ):
            url = self.database("postgres", tables + "INSERT INTO x VALUES (-1)")
            self.output("sketch", "--output=s", url)
            command = [CURVESUM, "diff", "--connections=4", "--max-rate=30M", url, pipe]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
                with pipe.open("wb") as sketch:  # The left side has its snapshot and its locks.
                    other = threading.Thread(target=self.postgres.run, args=(change, self.name))
                    other.start()
                    waits = "SELECT 1 FROM pg_locks WHERE NOT granted"
                    while other.is_alive() and not self.postgres.run(waits):
                        pass
                    sketch.write((self.folder / "s").read_bytes())
                self.assertIn("All 63 tables are the same", process.communicate()[0], change)
            other.join()

    def test_sql_that_asks_for_the_time_stays_on_one_connection(self):
        url = self.database("postgres", LARGE.format("t"))
        self.write("t.csv", "v\nx\n")
        flags = "--connections=4", "--max-rate=3M", "--left-expr=v=now()::text", "--columns=v"
        rows, _ = self.diff(*flags, url + "#t", "t.csv")
        self.assertEqual(len(rows), 2)

    def test_over_tls(self):
        servers.make_certificates(self.folder)
        port = servers.free_port()
        files = (
            f"ssl_{name}_file = '{self.folder}/server.{end}'"
            for name, end in (("cert", "pem"), ("key", "key"))
        )
        server = self.enterContext(
            servers.postgres("ssl = on", *files, "listen_addresses = '127.0.0.1'", f"port = {port}")
        )
        server.client += ["-p", str(port)]
        long = (
            "CREATE TABLE long AS SELECT repeat(md5(i::text), 999) FROM generate_series(1, 99) i;"
        )
        server.run(LARGE.format("t") + SMALL + long + "ALTER USER postgres PASSWORD 'x'")
        url = f"postgresql://postgres:x@127.0.0.1:{port}/postgres?sslmode="
        self.assert_same("--left-connections=4", url + "require", url + "disable")

    def test_a_failure_on_any_connection_is_that_tables(self):
        url = self.database("postgres", LARGE.format("a") + SMALL + LARGE.format("z"))
        where = "--left-where=1 / (i - 2900) > -5"
        failed = [
            k for k, v in self.outcomes("--connections=4", where, url, url).items() if v is not True
        ]
        self.assertEqual(failed, ["a", "s58", "s59", "z"])

    def test_a_helper_that_is_lost_halfway_gives_no_digest(self):
        self.database("postgres", LARGE.format("t"))
        with proxy_to(self.postgres, rate=3e5) as proxy:
            url = proxy.url(self.name)
            expected = self.output("digest", self.postgres.url(self.name)).split()[0]
            command = [CURVESUM, "digest", "--connections=3", url]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            with subprocess.Popen(command, **pipes) as process:
                ours = f"FROM pg_stat_activity WHERE datname = '{self.name}'"
                self.postgres.wait_for(f"""SELECT pg_terminate_backend(pid) {ours}
                    AND query ~ 'COPY'
                    AND backend_start > (SELECT min(backend_start) {ours})""")
                out, err = process.communicate()
        self.assertIn("the connection was lost", err)
        self.assertIn((process.returncode, out.split()[:1]), [(2, []), (0, [expected])])

    def test_helpers_do_not_go_on_without_the_locks_of_the_first(self):
        url = self.database("postgres", SMALL)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [CURVESUM, "digest", "--connections=4", "--max-rate=400K", url]
        with subprocess.Popen(command, **pipes) as process:
            ours = f"FROM pg_stat_activity WHERE datname = '{self.name}' AND usename IS NOT NULL"
            self.postgres.wait_for(f"SELECT 1 {ours} AND query ~ 'COPY' HAVING count(*) > 1")
            first = f"SELECT pid {ours} ORDER BY backend_start LIMIT 1"
            self.postgres.run(f"SELECT pg_terminate_backend(({first})); TRUNCATE s59", self.name)
            out, err = process.communicate()
        self.assertEqual((process.returncode, out), (2, ""))
        self.assertIn("the connection was lost", err)

    def test_a_server_that_allows_fewer(self):
        grant = "CREATE USER one PASSWORD 'x' CONNECTION LIMIT 1; GRANT SELECT ON t TO one;"
        url = self.database("postgres", LARGE.format("t") + grant)
        limited = self.postgres.url(self.name, "one:x")
        status, _, err = self.run_command("diff", "--connections=4", "--max-rate=3M", limited, url)
        self.assertEqual((status, err.count("fewer connections")), (0, 1), err)

    def test_a_snapshot_that_may_not_be_exported(self):
        script = """CREATE USER two PASSWORD 'x'; GRANT SELECT ON t TO two;
            REVOKE EXECUTE ON FUNCTION pg_export_snapshot FROM PUBLIC"""
        url = self.database("postgres", LARGE.format("t") + script)
        limited = self.postgres.url(self.name, "two:x")
        status, _, err = self.run_command("diff", "--connections=4", limited, url)
        self.assertEqual((status, err.count("using one connection")), (0, 1), err)

    def test_the_rate_is_bounded_over_all_connections(self):
        script = f"CREATE TABLE t AS SELECT repeat('x', 100) AS v FROM {numbers(10000)}"
        for engine in ENGINES:
            sql = script.replace("repeat('x', 100)", f"'{'x' * 100}'")
            url = self.database(engine, sql)
            start = time.monotonic()
            line = self.output("digest", "--json", "--connections=4", "--max-rate=2M", url)
            self.assertGreater(time.monotonic() - start, 0.4, engine)
            self.assertEqual(json.loads(line)["elements"], 10000)

    def test_bad_values(self):
        for flag in ("--connections=0", "--connections=65", "--max-rate=0", "--max-rate=1X"):
            self.assert_error(flag.partition("=")[0] + ": expected", "digest", flag, "sqlite:none")


if __name__ == "__main__":
    unittest.main()

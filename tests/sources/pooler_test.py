"""PostgreSQL behind PgBouncer."""

import unittest

from tests.cli.harness import CommandTest
from tests.support import servers


class PoolerTest(CommandTest):
    def test_one_connection_is_used(self):
        server = self.enterContext(servers.postgres())
        table = "CREATE TABLE t AS SELECT i, md5(i::text) FROM generate_series(1, 100000) AS i;"
        server.run(table + "CREATE DATABASE other")
        server.run(table + "DELETE FROM t WHERE i = 777", "other")
        for mode in ("session", "transaction"):
            with servers.pgbouncer(server, f"pool_mode = {mode}", "default_pool_size = 1") as pool:
                sides = pool.url("postgres"), server.url("other")
                status, out, err = self.run_command("diff", "--connections=4", *sides)
            self.assertEqual((status, "777" in out), (1, True), err)
            self.assertRegex(err, "using one connection, .* behind a pooler")


if __name__ == "__main__":
    unittest.main()

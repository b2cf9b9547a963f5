"""What MySQL could hide from a reader. With ENGINE=mariadb, the same for MariaDB."""

import os
import subprocess
import time
import unittest

from tests.cli.harness import CURVESUM, CommandTest
from tests.cli.link import columns_of
from tests.support import servers

MARIADB = os.environ.get("ENGINE") == "mariadb"
START = servers.mariadb if MARIADB else servers.mysql
MY = None


def setUpModule():
    global MY  # noqa: PLW0603
    MY = unittest.enterModuleContext(START("--max-allowed-packet=16M"))


class MysqlTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.name = self.id().rpartition(".")[2][:40]
        MY.run(f"CREATE DATABASE {self.name} CHARACTER SET utf8mb4")
        self.url = MY.url(self.name)

    def sql(self, text):
        return MY.run("SET sql_mode = '';" + text, self.name)

    def test_a_column_keeps_its_own_name_and_native_type(self):
        self.sql("CREATE TABLE t (UnitPrice decimal(9, 2), Kind enum('a', 'b'))")
        self.assertEqual(
            columns_of(self.url + "#t"),
            {"unitprice": ("UnitPrice", "decimal(9,2)"), "kind": ("Kind", "enum('a','b')")},
        )

    def test_all_tables_need_a_grant_on_all(self):
        self.sql(f"""CREATE TABLE t SELECT 1 a; CREATE TABLE unseen SELECT 2 a;
            CREATE USER few, every, by_role; GRANT SELECT ON t TO few;
            GRANT SELECT ON `{self.name[:20]}%`.* TO every;
            CREATE ROLE readers; GRANT SELECT ON {self.name}.* TO readers; GRANT readers TO by_role;
            SET DEFAULT ROLE readers {"FOR" if MARIADB else "TO"} by_role""")
        few = MY.url(self.name, "few")
        for arguments in (
            ["diff", few, few],
            ["digest", "--exclude-tables=x", few],
            ["sketch", "--output=s", few],
        ):
            self.assert_error("--tables", *arguments)
        self.assert_same("--tables=t", few, few)
        self.assert_same(MY.url(self.name, "every"), MY.url(self.name, "by_role"))

    def test_a_key_that_may_only_be_written_is_not_read(self):
        self.sql("""CREATE TABLE t (id int PRIMARY KEY, a int); INSERT INTO t VALUES (1, 2);
            CREATE USER writer; GRANT SELECT (a), INSERT (id) ON t TO writer""")
        self.assert_rows([{"a": "2"}], "--columns=a", MY.url(self.name, "writer") + "#t")

    def test_a_warning_of_the_server_is_an_error(self):
        self.sql("CREATE TABLE t (a text); INSERT INTO t VALUES (repeat('x', 2000)), ('y')")
        query = "--query=SELECT GROUP_CONCAT(a ORDER BY a) AS a FROM t"
        self.assert_rows([{"a": "x" * 2000 + ",y"}], self.url, query)
        self.assert_error(
            "max_allowed_packet", "digest", self.url, "--query=SELECT repeat(a, 9000) AS a FROM t"
        )
        self.assert_rows([{"a": None}], self.url, "--query=SELECT 1 / 0 AS a")

    def test_long_text_in_another_character_set_is_never_null(self):
        self.sql("""CREATE TABLE t (a longtext CHARSET cp1251);
            INSERT INTO t VALUES (CONVERT(repeat(x'C8', 9000000) USING cp1251))""")
        self.assert_rows([{"a": "И" * 9_000_000}], self.url)

    def test_bytes_that_are_no_text_stay_apart(self):
        pairs = {
            "cp1251": ("C8", "D098"),
            "cp932": ("81E0", "8790"),
            "cp1250": ("81", "83"),
            "eucjpms": ("A2E2", "ADF0"),
        }
        for charset, values in pairs.items():
            for i, value in enumerate(values):
                self.sql(
                    f"""CREATE TABLE {charset}_{i} (a text CHARSET {charset});
                    INSERT INTO {charset}_{i} VALUES (x'{value}'), (NULL), ('')"""
                )
            tables = [f"{self.url}#{charset}_{i}" for i in (0, 1)]
            self.assertEqual(self.diff(*tables)[1]["only_left"], 1)
            for i, table in enumerate(tables):
                self.assert_same(
                    f"--left-query=SELECT * FROM {charset}_{i} -- end", self.url, table
                )

    def test_partitions_cannot_be_dropped_during_a_run(self):
        self.sql("""CREATE TABLE a SELECT 1 x;
            CREATE TABLE t (x int) PARTITION BY LIST (x)
              (PARTITION p VALUES IN (1), PARTITION q VALUES IN (2));
            INSERT INTO t VALUES (1), (2)""")
        self.output("sketch", "--output=before", self.url)
        os.mkfifo(self.folder / "pipe")
        command = [CURVESUM, "diff", self.url, self.folder / "pipe"]
        with (
            subprocess.Popen(command, stdout=subprocess.DEVNULL) as process,
            (self.folder / "pipe").open("wb") as pipe,  # The left side has connected.
        ):
            with self.assertRaisesRegex(RuntimeError, "Lock wait timeout"):
                self.sql("SET lock_wait_timeout = 1; ALTER TABLE t DROP PARTITION p")
            self.sql("INSERT INTO t VALUES (2)")
            pipe.write((self.folder / "before").read_bytes())
        self.assertEqual(process.returncode, 0)

    def test_the_snapshot_starts_after_a_wait_for_a_lock(self):
        self.sql("""CREATE TABLE a SELECT 1 x; CREATE TABLE t SELECT 1 x""")
        script = "LOCK TABLES a WRITE, t WRITE; DO sleep(1); UPDATE a SET x = 2; UPDATE t SET x = 2"
        with subprocess.Popen([*MY.client, self.name, "-e", script]):
            while not MY.run(
                "SELECT id FROM information_schema.processlist WHERE state = 'User sleep'"
            ):
                time.sleep(0.02)
            during = self.output("digest", self.url)
        self.assertEqual(during, self.output("digest", self.url))

    def test_time_outs_do_not_apply(self):
        self.sql("CREATE TABLE t SELECT 1 a")
        name, limit = ("max_statement_time", 0.2) if MARIADB else ("max_execution_time", 200)
        MY.run(f"SET GLOBAL {name} = {limit}, GLOBAL max_join_size = 1000")
        self.addCleanup(MY.run, f"SET GLOBAL {name} = 0, GLOBAL max_join_size = DEFAULT")
        self.assert_rows([{"a": "0"}], self.url, "--query=SELECT sleep(0.5) AS a FROM t")

    def test_views_and_history_are_named(self):
        versioned = "WITH SYSTEM VERSIONING" if MARIADB else ""
        self.sql(
            f"""CREATE TABLE t (a int) {versioned}; CREATE TABLE u (a int);
                CREATE VIEW v AS SELECT 1 a"""
        )
        self.assertEqual(
            self.diff(self.url, self.url)[1]["not_compared"], ["history of t"] * MARIADB + ["v"]
        )

    def test_an_option_file_cannot_change_how_values_are_read(self):
        self.sql(
            """CREATE TABLE t SELECT repeat('x', 5000) a; CREATE USER u IDENTIFIED BY 'a #b';
                GRANT SELECT ON t TO u"""
        )
        self.write(
            "more.cnf",
            f'[mysqld]\nuser=x\n[client]\nsocket = {MY.socket}  # here\npassword = "a #b"\n',
        )
        options = [
            "\ufeff[client]",
            "user=u",
            f"database={self.name}",
            f"!include {self.folder}/more.cnf",
        ]
        options += [
            "report-data-truncation=0",
            "plugin-dir=/nowhere",
            "default-character-set=latin1",
            "init-command=DO nonsense",
        ]
        self.write(".my.cnf", "\r\n".join(options))
        self.runner = ["env", f"HOME={self.folder}"]
        self.assert_rows([{"a": "x" * 5000}], "mysql:///#t")

    if MARIADB:  # It can pass for another version.

        def test_an_old_server_is_named_as_the_cause(self):
            with START("--version=10.1.48-MariaDB") as old:
                self.assert_error("MariaDB from 10.3", "digest", old.url("mysql"))


if __name__ == "__main__":
    unittest.main()

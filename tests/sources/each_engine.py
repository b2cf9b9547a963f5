"""Gives each test an empty database in each engine. With ENGINE=mariadb, that stands for MySQL."""

import itertools
import os
import unittest

from tests.cli.harness import CURVESUM, CommandTest
from tests.support import servers

MARIADB = os.environ.get("ENGINE") == "mariadb"
ENGINES = ("mysql",) if MARIADB else ("postgres", "mysql", "sqlite", "duckdb")
_numbers = itertools.count()


def numbers(count):
    """What follows FROM for a column `i` from 0 up, on any engine. It gives 160,000 at most."""
    digits = " UNION ALL ".join(f"SELECT {digit} AS d" for digit in range(20))
    places = ", ".join(f"({digits}) AS p{place}" for place in range(4))
    number = "p0.d * 8000 + p1.d * 400 + p2.d * 20 + p3.d"
    return f"(SELECT {number} AS i FROM {places} WHERE {number} < {count}) AS numbers"


class EachEngineTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.postgres = unittest.enterModuleContext(servers.postgres("timezone='Asia/Kolkata'"))
        flags = "--secure-file-priv=", "--performance-schema=ON"
        start = servers.mariadb() if MARIADB else servers.mysql(*flags)
        cls.mysql = unittest.enterModuleContext(start)
        cls.servers = {"postgres": cls.postgres, "mysql": cls.mysql}
        cls.servers |= {"sqlite": servers.Sqlite(), "duckdb": servers.DuckDb()}

    def setUp(self):
        super().setUp()
        # DuckDB 1.5.1 compares the text of an error after freeing it: duckdb/duckdb#21584.
        self.write("asan.txt", "interceptor_via_fun:duckdb_adbc::StatementExecuteQuery\n")
        options = f"suppressions={self.folder}/asan.txt:print_suppressions=0"
        self.runner = ["env", f"ASAN_OPTIONS={os.environ.get('ASAN_OPTIONS', '')}:{options}"]
        self.name = f"test{next(_numbers)}"
        self.postgres.run(f"CREATE DATABASE {self.name}")
        self.mysql.run(f"CREATE DATABASE {self.name} CHARACTER SET utf8mb4")
        self.places = {
            "postgres": (self.postgres, self.name),
            "mysql": (self.mysql, self.name),
            "sqlite": (servers.Sqlite(), self.folder / "t.sqlite"),
            "duckdb": (servers.DuckDb(), self.folder / "t.duckdb"),
        }
        self.write("rsh", f"#!/bin/sh\nexec {CURVESUM} remote\n")
        (self.folder / "rsh").chmod(0o755)

    def sql(self, engine, text):
        server, database = self.places[engine]
        return server.run(text, database)

    def url(self, engine, *login):
        server, database = self.places[engine]
        return server.url(database, *login)

    def table(self, engine, kind, values):
        """The URL of a new table, whose column `v` has these values of SQL, numbered by `id`."""
        name = f"t{next(_numbers)}"
        rows = ", ".join(f"({i}, {value})" for i, value in enumerate(values))
        start = "SET sql_mode = 'NO_BACKSLASH_ESCAPES';" if engine == "mysql" else ""
        made = f"CREATE TABLE {name} (id int PRIMARY KEY, v {kind});"
        self.sql(engine, f"{start} {made} INSERT INTO {name} VALUES {rows};")
        return f"{self.url(engine)}#{name}"

    def changed(self, *arguments):
        """The ids of the rows that differ."""
        rows, _ = self.diff("--rsh=./rsh", *arguments)
        return sorted({int(row["row"]["id"]) for row in rows if row.get("row")})

    def assert_changed_in_every_way(self, ids, first, second):
        """In either order, over the link, and with a sketch for either side."""
        for left, right in ((first, second), (second, first)):
            self.output("sketch", "--output=sketch", left)
            far = "ssh://host/" + left
            for pair in ((left, right), (far, right), ("sketch", right), (right, "sketch")):
                self.assertEqual(self.changed(*pair), list(ids), pair)

    def database(self, engine, sql):
        """The URL of one more. `self.name` is what its server calls it."""
        server = self.servers[engine]
        self.name = f"d{next(_numbers)}"
        if engine in ("sqlite", "duckdb"):
            self.name = self.folder / self.name
        else:
            server.run(f"CREATE DATABASE {self.name}")
        server.run(sql, self.name)
        return server.url(self.name)

    def outcomes(self, *arguments):
        """For each table of a diff, whether it is the same, or else its error."""
        found = self.summaries(*arguments)
        return {name: each.get("error", each["same"]) for name, each in found.items()}

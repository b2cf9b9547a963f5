"""A base for tests that do the same on each engine. With ENGINE=mariadb, that stands for MySQL."""

import itertools
import os

from tests.cli.harness import CURVESUM, CommandTest
from tests.support import servers

MARIADB = os.environ.get("ENGINE") == "mariadb"
ENGINES = ("mysql",) if MARIADB else ("postgres", "mysql", "sqlite", "duckdb")
_NUMBERS = itertools.count()


def numbers(count):
    """What follows FROM for a column `i` from 0 up, on any engine. It gives 160,000 at most."""
    digits = " UNION ALL ".join(f"SELECT {digit} AS d" for digit in range(20))
    places = ", ".join(f"({digits}) AS p{place}" for place in range(4))
    number = "p0.d * 8000 + p1.d * 400 + p2.d * 20 + p3.d"
    return f"(SELECT {number} AS i FROM {places} WHERE {number} < {count}) AS numbers"


class DatabasesTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.postgres = cls.enterClassContext(servers.postgres())
        start = servers.mariadb() if MARIADB else servers.mysql("--performance-schema=ON")
        cls.mysql = cls.enterClassContext(start)
        cls.servers = {"postgres": cls.postgres, "mysql": cls.mysql}
        cls.servers |= {"sqlite": servers.Sqlite(), "duckdb": servers.DuckDb()}

    def database(self, engine, sql):
        """Its URL. `self.name` is what its server calls it."""
        server = self.servers[engine]
        self.name = f"d{next(_NUMBERS)}"
        if engine in ("sqlite", "duckdb"):
            self.name = self.folder / self.name
        else:
            server.run(f"CREATE DATABASE {self.name}")
        server.run(sql, self.name)
        return server.url(self.name)

    def over_ssh(self, url):
        self.write("rsh", f'#!/bin/sh\nexec "{CURVESUM}" remote')
        (self.folder / "rsh").chmod(0o755)
        return ["--rsh=./rsh", f"ssh://host/{url}"]

    def outcomes(self, *arguments):
        """For each table of a diff, whether it is the same, or else its error."""
        found = self.summaries(*arguments)
        return {name: each.get("error", each["same"]) for name, each in found.items()}

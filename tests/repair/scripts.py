"""Writes scripts of repair, and runs them with each engine's own client in odd settings."""

import functools
import itertools
import json
import os
import re
import struct
import subprocess
import unittest
from pathlib import Path
from typing import NamedTuple

from tests.cli.harness import CommandTest
from tests.sources.each_engine import MARIADB, EachEngineTest
from tests.support import servers

TARGETS = ("mysql",) if MARIADB else ("postgres", "mysql", "sqlite")
SCRIPT = "repair.sql"
_numbers = itertools.count()

# In Shift JIS and GBK, the second byte of a character may be a backslash or a backtick.
_POSTGRES_SETTINGS = [
    {
        "PGCLIENTENCODING": "SJIS",
        "PGTZ": "Pacific/Chatham",
        "PGOPTIONS": "-c standard_conforming_strings=off -c backslash_quote=off -c array_nulls=off"
        " -c datestyle=SQL,DMY -c intervalstyle=sql_standard -c extra_float_digits=-3"
        " -c bytea_output=escape -c xmloption=document -c search_path=nowhere",
    },
    {
        "PGCLIENTENCODING": "LATIN1",
        "PGTZ": "America/St_Johns",
        "PGOPTIONS": "-c datestyle=German,YMD -c intervalstyle=iso_8601 -c extra_float_digits=0"
        " -c transform_null_equals=on -c quote_all_identifiers=on",
    },
    {"PGCLIENTENCODING": "UTF8", "PGTZ": "Asia/Kathmandu", "PGOPTIONS": "-c datestyle=Postgres"},
]
_MYSQL_SETTINGS = [
    (
        "gbk",
        "time_zone = '+12:45', sql_auto_is_null = 1, sql_select_limit = 1, sql_mode ="
        " 'ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH,HIGH_NOT_PRECEDENCE"
        + (",EMPTY_STRING_IS_NULL'" if MARIADB else ",TIME_TRUNCATE_FRACTIONAL'"),
    ),
    ("latin1", "time_zone = '-03:30', sql_mode = 'TRADITIONAL', sql_safe_updates = 1"),
    ("sjis", "time_zone = '+01:00', sql_mode = '', autocommit = 0"),
]
_SQLITE_SETTINGS = [
    "PRAGMA foreign_keys = ON; PRAGMA reverse_unordered_selects = ON",
    "PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = ON; PRAGMA count_changes = ON",
    "PRAGMA foreign_keys = OFF",
]


class Sql(str):
    """An expression, where a plain string stands for its own text."""

    __slots__ = ()


def literal(engine, value):
    """In a form that no client can misread."""
    if isinstance(value, dict):
        return literal(engine, value[engine])
    if value is None or isinstance(value, Sql | int):
        return "NULL" if value is None else str(value)
    if isinstance(value, float):
        bits = struct.pack(">d", value).hex()
        return f"ieee754_from_blob(x'{bits}')" if engine == "sqlite" else f"'{value!r}'"
    if isinstance(value, bytes):
        forms = {"postgres": "'\\x{}'", "duckdb": "unhex('{}')"}
        return forms.get(engine, "x'{}'").format(value.hex())
    if isinstance(value, list):
        items = ",".join("null" if item is None else str(item) for item in value)
        return f"'{{{items}}}'" if engine == "postgres" else f"'[{items}]'"
    return _text(engine, value)


def _text(engine, text):
    if re.fullmatch(r"[ -&(-\[\]-~]*", text):
        return f"'{text}'"
    forms = {
        "postgres": "E'" + "".join(f"\\x{byte:02x}" for byte in text.encode()) + "'",
        "mysql": f"CONVERT(x'{text.encode().hex()}' USING utf8mb4)",
        "sqlite": f"CAST(x'{text.encode().hex()}' AS text)",
        "duckdb": f"decode(unhex('{text.encode().hex()}'))",
    }
    return forms[engine]


def inserts(engine, table, rows):
    """One statement for each row, since DuckDB would give a list of them common types."""
    tuples = ["(" + ", ".join(literal(engine, value) for value in row) + ")" for row in rows]
    groups = tuples if engine == "duckdb" or not tuples else [", ".join(tuples)]
    return "".join(f"INSERT INTO {table} VALUES {group};\n" for group in groups)


class Database(NamedTuple):
    engine: str
    server: object
    name: str | Path

    @property
    def url(self):
        return self.server.url(self.name)

    def sql(self, text):
        """In UTC, and in MySQL with dates of zeros allowed."""
        starts = {"mysql": "SET time_zone = '+00:00', sql_mode = 'NO_AUTO_VALUE_ON_ZERO';"}
        starts["postgres"] = starts["duckdb"] = "SET TimeZone = 'UTC';"
        return self.server.run(starts.get(self.engine, "") + text, self.name)

    def rows(self, query):
        """Sorted, with `|` between the cells."""
        return sorted(self.sql(query).replace("\t", "|").splitlines())

    def client(self, variant, *flags):
        """The command and its environment, with none of the flags that stop at an error."""
        environment = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "Pacific/Chatham"}
        if self.engine == "postgres":
            command = [servers.PROGRAMS / "psql", "-X", "-Upostgres", "-h", self.server.folder]
            command += ["-vvar=expanded", "-f", SCRIPT]
            environment |= _POSTGRES_SETTINGS[variant]
        elif self.engine == "mysql":
            charset, settings = _MYSQL_SETTINGS[variant]
            command = [*self.server.client, f"--default-character-set={charset}"]
            command += [f"--init-command=SET {settings}"]
        else:
            pragmas = _SQLITE_SETTINGS[variant]
            command = [servers.PROGRAMS / "sqlite3", "-init", os.devnull, "-cmd", pragmas]
        return [*command, *flags, self.name], environment


class ScriptTest(CommandTest):
    """Has SQLite alone, and so starts no server."""

    variant = 0  # Which of their three odd settings the clients have.

    def create(self, engine, sql):
        """A new database."""
        self.assertEqual(engine, "sqlite")
        database = Database(engine, servers.Sqlite(), self.folder / f"s{next(_numbers)}.sqlite")
        database.sql(f"VACUUM; {sql}")
        return database

    def pair(self, engine, both, left="", right=""):
        """Two databases, each made by `both` and then by its own SQL."""
        return tuple(self.create(engine, f"{both}\n{own}") for own in (left, right))

    def state(self, database):
        return self.output("digest", database.url)

    def write_script(self, *arguments):
        """The numbers of inserts, updates and deletes."""
        (self.folder / SCRIPT).unlink(missing_ok=True)
        _, summary = self.diff("--limit=0", f"--sql={SCRIPT}", *arguments)
        self.assertEqual(summary["sql"]["file"], SCRIPT)
        return tuple(summary["sql"][kind] for kind in ("inserts", "updates", "deletes"))

    def diff(self, *arguments):
        """The rows and the last summary, of any number of tables."""
        status, out, err = self.run_command("diff", "--json", *arguments)
        self.assertEqual(err, "")
        lines = [json.loads(line) for line in out.split("\n")[:-1]]
        summaries = [line for line in lines if line["kind"] == "summary"]
        self.assertEqual(status, 0 if all(each["same"] for each in summaries) else 1)
        return [line for line in lines if line["kind"] == "row"], lines[-1]

    def start_script(self, database, *flags):
        command, environment = database.client(self.variant, *flags)
        with (self.folder / SCRIPT).open("rb") as script:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL if database.engine == "postgres" else script,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=self.folder,
                env=environment,
                errors="replace",
            )

    def run_script(self, database, *flags):
        """The client's exit status and its errors."""
        with self.start_script(database, *flags) as client:
            errors = client.communicate()[1]
        return client.returncode, errors[-2000:]

    def apply(self, database):
        status, errors = self.run_script(database)
        self.assertEqual(status, 0, errors)
        self.assertNotRegex(errors, "(?i)error")

    def assert_script_fails(self, database):
        """It must say so and alter nothing, even if MySQL's client goes on after an error."""
        before = self.state(database)
        status, errors = self.run_script(database)
        self.assertEqual(self.state(database), before, errors)
        self.assertNotEqual(status, 0, errors)
        self.assertRegex(errors, "(?i)error")
        if database.engine == "mysql":
            _, errors = self.run_script(database, "--force")
            self.assertEqual(self.state(database), before, errors)
            self.assertIn("ERROR", errors)

    def repair(self, left, right, *flags, table=""):
        """Makes the sides the same, and only once. Gives the counts. `left` may be any source."""
        sides = [side.url + table if isinstance(side, Database) else side for side in (left, right)]
        counts = self.write_script(*flags, *sides)
        self.assertNotEqual(counts, (0, 0, 0))
        self.apply(right)
        self.assert_same(*flags, *sides)
        self.assert_script_fails(right)
        return counts

    def assert_no_script(self, patterns, *arguments):
        """The message must match each pattern, and no file may be left."""
        (self.folder / SCRIPT).unlink(missing_ok=True)
        before = sorted(self.folder.iterdir())
        status, _, err = self.run_command("diff", f"--sql={SCRIPT}", *arguments)
        self.assertEqual((status, sorted(self.folder.iterdir())), (2, before), err)
        for pattern in patterns:
            self.assertRegex(err, pattern)

    def assert_no_repair(self, left, right, *flags):
        """For what only running a script can show: either there is none, or it fails."""
        (self.folder / SCRIPT).unlink(missing_ok=True)
        status, _, err = self.run_command("diff", f"--sql={SCRIPT}", *flags, left.url, right.url)
        self.assertEqual(status, 1 if (self.folder / SCRIPT).exists() else 2, err)
        if status == 1:
            self.assert_script_fails(right)


class EachTargetTest(ScriptTest, EachEngineTest):
    def create(self, engine, sql):
        if engine == "sqlite":
            return super().create(engine, sql)
        server, name = self.servers[engine], f"r{next(_numbers)}"
        if engine == "duckdb":
            name = self.folder / name
        else:
            server.run(f"CREATE DATABASE {name}" + " CHARSET utf8mb4" * (engine == "mysql"))
        database = Database(engine, server, name)
        database.sql(sql)
        return database


def on(*engines):
    """Runs a test with each of these engines that is a target. By default, with all."""
    chosen = [engine for engine in engines or TARGETS if engine in TARGETS]

    def decorate(test):
        @functools.wraps(test)
        def with_each(self):
            for engine in chosen:
                with self.subTest(engine):
                    test(self, engine)

        return unittest.skipUnless(chosen, "it is about other engines")(with_each)

    return decorate

"""Runs the real command in a folder of its own, and says what its digests should be."""

import json
import os
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

CURVESUM = Path("cli/curvesum").resolve()
# With these, an ssh:// side is served by a process on this machine.
REMOTE = """--rsh=sh -c '"$1" "$2"'""", f"--remote-program={CURVESUM}"


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def varint(value):
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + varint(value // 128)


def record(row):
    """Section 6 of the specification, for a dict whose names are in their normal form."""
    fields = sorted((as_bytes(name), as_bytes(value)) for name, value in row.items())
    return b"".join(
        varint(len(name)) + name + (b"\0" if value is None else varint(len(value) + 1) + value)
        for name, value in fields
    )


class CommandTest(unittest.TestCase):
    maxDiff = None
    runner = ()  # What starts the command, such as an emulator.

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, data):
        path = self.folder / os.fsdecode(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(data))

    def sqlite(self, name, script):
        with closing(sqlite3.connect(self.folder / name)) as database:
            database.executescript(script)

    def run_command(self, *arguments, stdin=b""):
        """The exit status, standard output and standard error."""
        done = subprocess.run(
            [*self.runner, CURVESUM, *arguments],
            cwd=self.folder,
            input=as_bytes(stdin),
            capture_output=True,
            check=False,
        )
        return done.returncode, os.fsdecode(done.stdout), os.fsdecode(done.stderr)

    def output(self, *arguments, stdin=b""):
        """Of a run that must succeed with no message."""
        status, out, err = self.run_command(*arguments, stdin=stdin)
        self.assertEqual((status, err), (0, ""), arguments)
        return out

    def digest(self, data, *flags):
        return self.output("digest", "--total", *flags, stdin=data).strip()

    def digest_of_rows(self, rows):
        return self.digest("".join(record(row).hex() + "\n" for row in rows), "--format=hex")

    def assert_refused(self, data, flags, *phrases):
        status, out, err = self.run_command("digest", *flags, stdin=data)
        self.assertEqual((status, out), (2, ""), (data[:99], flags, err))
        for phrase in phrases:
            self.assertIn(phrase, err)

    def diff(self, *arguments, stdin=b""):
        """The rows and the summary of `diff --json`, which must agree with its exit status."""
        status, out, err = self.run_command("diff", "--json", *arguments, stdin=stdin)
        self.assertEqual(err, "")
        *rows, summary = map(json.loads, out.splitlines())
        self.assertEqual(status, 0 if summary["same"] else 1)
        return rows, summary

    def summaries(self, *arguments):
        """Those of `diff --json` by their tables, which must agree with its exit status."""
        status, out, err = self.run_command("diff", "--json", *arguments)
        lines = map(json.loads, out.splitlines())
        found = {line["table"]: line for line in lines if line["kind"] == "summary"}
        worst = [2 if "error" in each else 0 if each["same"] else 1 for each in found.values()]
        self.assertEqual(status, max(worst, default=None), err)
        return found

    def assert_same(self, *arguments, stdin=b""):
        status, out, err = self.run_command("diff", *arguments, stdin=stdin)
        self.assertEqual((status, err), (0, ""), out)

    def assert_rows(self, rows, *arguments, stdin=b""):
        """The digest of a source must be that of these dicts of spellings."""
        found = self.output("digest", "--total", *arguments, stdin=stdin).strip()
        self.assertEqual(found, self.digest_of_rows(rows), arguments)

    def report(self, *arguments, stdin=b""):
        """The lines of a diff that finds a difference."""
        status, out, err = self.run_command("diff", *arguments, stdin=stdin)
        self.assertEqual((status, err), (1, ""), out)
        return out.splitlines()

    def assert_error(self, message, *arguments, stdin=b""):
        status, out, err = self.run_command(*arguments, stdin=stdin)
        self.assertEqual((status, out), (2, ""), err)
        self.assertIn(message, err)


def orders(count, changed=(), price="{}.5"):
    """A CSV whose rows `changed` have another note."""
    rows = (
        f"{i},{price.format(i % 977)},{'new' if i in changed else 'old'}\n" for i in range(count)
    )
    return "id,price,note\n" + "".join(rows)

"""Runs pages of the manual on real databases, and compares what they print with what they show."""

import os
import shlex
import signal
import subprocess
import tempfile
import unittest
from contextlib import suppress
from pathlib import Path

from tests.support.leave_root import way_to_leave_root
from tests.walkthrough import code_blocks

DATABASES = Path(Path("../databases/prefix.txt").read_text(), "bin")


class WalkthroughTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        # Not Bazel's temporary folder, whose path is too long for a socket.
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
        self.programs = self.home / "bin"
        self.programs.mkdir()
        (self.programs / "curvesum").symlink_to(Path("cli/curvesum").resolve())
        start = way_to_leave_root() if os.geteuid() == 0 else ""
        for name in ("initdb", "pg_ctl"):
            script = self.programs / name
            script.write_text(
                f'#!/bin/sh\nexec {start} {shlex.quote(str(DATABASES / name))} "$@"\n'
            )
            script.chmod(0o755)
        self.addCleanup(self.stop_any_server)

    def stop_any_server(self):
        for lock in self.home.rglob("postmaster.pid"):
            subprocess.call([self.programs / "pg_ctl", "stop", "-mimmediate", "-D", lock.parent])
        for lock in self.home.rglob("my/*.pid"):
            with suppress(ProcessLookupError, FileNotFoundError):
                os.kill(int(lock.read_text()), signal.SIGKILL)

    def test_the_walkthrough(self):
        self.check_page("docs/walkthrough.md")

    def test_the_page_on_exports(self):
        self.check_page("docs/exports.md")

    def check_page(self, page):
        environment = {
            "PATH": f"{self.programs}:{DATABASES}:{os.defpath}",
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
            "PGHOST": str(self.home),  # Never the machine's own server, whatever the page does.
            "PGCTLTIMEOUT": "240",
            "LC_ALL": "C",
        }
        for result in code_blocks.run(page, self.home, environment):
            with self.subTest(result.place):
                self.assertEqual(result.printed, result.shown)


if __name__ == "__main__":
    unittest.main()

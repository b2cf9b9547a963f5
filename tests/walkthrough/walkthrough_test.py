"""Runs docs/walkthrough.md on real databases, and compares what it prints with what it shows."""

import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.walkthrough import code_blocks

DATABASES = Path(Path("../databases/prefix.txt").read_text(), "bin")

# PostgreSQL does not run as root. These start a program as `nobody`, still able to read the
# databases' folder, which may be in root's home. Bazel's sandbox has no second user to change to,
# and a container may forbid user namespaces, so it takes both.
WAYS_TO_LEAVE_ROOT = [
    "unshare --user",
    "setpriv --reuid=65534 --regid=65534 --clear-groups --securebits=+no_setuid_fixup"
    " --inh-caps=+dac_override --ambient-caps=+dac_override",
]


def way_to_leave_root():
    for way in WAYS_TO_LEAVE_ROOT:
        if subprocess.call(f"{way} true", shell=True, stderr=subprocess.DEVNULL) == 0:
            return way
    raise AssertionError("neither unshare nor setpriv works here: run this test as another user")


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

    def test_each_block_prints_what_the_page_shows(self):
        environment = {
            "PATH": f"{self.programs}:{DATABASES}:{os.defpath}",
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
            "PGHOST": str(self.home),  # Never the machine's own server, whatever the page does.
            "PGCTLTIMEOUT": "240",
            "LC_ALL": "C",
        }
        for result in code_blocks.run("docs/walkthrough.md", self.home, environment):
            with self.subTest(result.place):
                self.assertEqual(result.printed, result.shown)


if __name__ == "__main__":
    unittest.main()

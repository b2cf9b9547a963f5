"""The two ways to `pip install`, each in a clean virtual environment.

pip runs Bazel, so these are no Bazel tests. `.ci/full pip pip-git` starts them.
"""

import os
import sys
import tempfile
import unittest
from pathlib import Path

from tests.install.checkout import ROOT, commit_working_tree, output_of

APPLE = "gls254-blake3:b48c50423b36b49ecad906fe8760230eae7bdbfa3db567203a38eb55af8c7d5e"


class PipTest(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.programs = self.home / "venv/bin"
        output_of(sys.executable, "-m", "venv", self.programs.parent)

    def check_install(self, requirement):
        install = [self.programs / "pip", "install", "--quiet", "--no-compile", requirement]
        output_of(*install, cwd=ROOT)
        clean = {"cwd": self.home, "env": {}}
        script = "import curvesum.spark; print(curvesum.Multiset(['apple']).digest())"
        self.assertEqual(output_of(self.programs / "python", "-c", script, **clean).strip(), APPLE)
        printed = output_of(self.programs / "curvesum", "digest", input="apple", **clean)
        self.assertEqual(printed, f"{APPLE}  -\n")


class CloneTest(PipTest):
    def test_install(self):
        self.check_install(".[spark]")


class GitUrlTest(PipTest):
    def test_install(self):
        commit_working_tree(self.home / "origin", os.environ)
        url = (self.home / "origin").as_uri()
        self.check_install(f"curvesum[spark] @ git+{url}")

"""Sets up examples/consumer in a temporary folder, by the commands in docs/install.md.

This runs Bazel, so it is no Bazel test. `.ci/full consumer` starts it.
"""

import os
import re
import tempfile
import unittest
from pathlib import Path

from tests.install.checkout import ROOT, commit_working_tree, output_of
from tests.install.unpacked import loaded_by
from tests.walkthrough import code_blocks

PAGE = ROOT / "docs/install.md"


# No compiled file can be shared with the main workspace, and speed is not what this checks.
CHEAP_BUILD = """
build --define=fields=few --copt=-DCURVESUM_QUICK_BUILD
build --per_file_copt=.*@-O0,-w --host_per_file_copt=.*@-O0,-w
build --show_progress_rate_limit=60
"""


class ConsumerTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (home / ".bazelrc").write_text(CHEAP_BUILD)
        prefix = Path(output_of(ROOT / "bazel/environment.sh").strip())
        cls.workspace = home / "myapp"
        cls.environment = {
            "HOME": str(home),
            "PATH": os.defpath,
            "TOOLCHAIN_HOME": str(prefix.parent),
            "url": (home / "origin").as_uri(),
        }
        commit_working_tree(home / "origin", cls.environment)
        cls.addClassCleanup(lambda: cls.workspace.exists() and cls.bazel("clean", "--expunge"))
        cls.results = code_blocks.run(PAGE, home, cls.environment, with_errors=False)

    @classmethod
    def bazel(cls, *arguments):
        return output_of("./bazelw", *arguments, cwd=cls.workspace, env=cls.environment)

    def repositories_used(self):
        # Without implicit ones, which are Bazel's own tools, but with those of our own rules.
        query = "deps(//:digest_lines + @curvesum//invert/plans:embed_plans)"
        labels = self.bazel("cquery", "--noimplicit_deps", query)
        return set(re.findall(r"^@+([\w-]+)//", labels, re.MULTILINE)) - {"curvesum"}

    def test_the_commands_print_what_the_page_shows(self):
        self.assertTrue(any(result.shown for result in self.results))
        for result in self.results:
            self.assertEqual(result.printed, result.shown, result.place)

    def test_the_page_quotes_the_example(self):
        for name in ("WORKSPACE", ".bazelrc", "BUILD"):
            self.assertIn((ROOT / "examples/consumer" / name).read_text(), PAGE.read_text())

    def test_grpc_is_neither_fetched_nor_linked(self):
        fetched = os.listdir(Path(self.bazel("info", "output_base").strip(), "external"))
        self.assertIn("abseil-cpp", fetched)
        self.assertFalse({"grpc", "protobuf"}.intersection(fetched))
        loaded = output_of("ldd", self.workspace / "bazel-bin/digest_lines")
        self.assertIn("libabsl", loaded)
        self.assertNotRegex(loaded, "libgrpc|libprotobuf")

    def test_the_portable_program_needs_nothing_from_the_builder(self):
        root = self.workspace.parent / "elsewhere/digest_lines"
        self.assertEqual(loaded_by(root / "bin/digest_lines"), set(root.glob("lib/*/*")))
        cache = self.environment["TOOLCHAIN_HOME"].encode()
        for file in filter(Path.is_file, root.rglob("*")):
            self.assertFalse(cache in file.read_bytes(), file)
        self.assertTrue((root / "share/doc/digest_lines/third-party/libabseil").is_dir())

    def test_the_module_file_names_what_the_library_uses(self):
        module = (ROOT / "MODULE.bazel").read_text()
        named = re.findall(r'bazel_dep\(name = "([^"]*)", version = "[^"]*"\)', module)
        self.assertNotIn("grpc", named)
        used = self.repositories_used()
        self.assertIn("openssl", used)
        self.assertLessEqual(used, set(named))


if __name__ == "__main__":
    unittest.main()

"""Sets up examples/consumer with its WORKSPACE, by the commands in docs/install.md.

This runs Bazel, so it is no Bazel test. `.ci/full consumer` starts it.
"""

import os
import tempfile
import unittest
from pathlib import Path

from tests.install.checkout import CHEAP_BUILD, ROOT, commit_working_tree, output_of
from tests.install.unpacked import loaded_by
from tests.walkthrough import code_blocks

PAGE = ROOT / "docs/install.md"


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
        cls.results = code_blocks.run(
            PAGE, home, cls.environment, with_errors=False, section="In a WORKSPACE"
        )

    @classmethod
    def bazel(cls, *arguments):
        return output_of("./bazelw", *arguments, cwd=cls.workspace, env=cls.environment)

    def test_the_commands_print_what_the_page_shows(self):
        self.assertTrue(any(result.shown for result in self.results))
        for result in self.results:
            self.assertEqual(result.printed, result.shown, result.place)

    def test_grpc_is_neither_fetched_nor_linked(self):
        fetched = os.listdir(Path(self.bazel("info", "output_base").strip(), "external"))
        self.assertIn("abseil-cpp", fetched)
        self.assertFalse({"grpc", "protobuf"}.intersection(fetched))
        loaded = output_of("ldd", self.workspace / "bazel-bin/digest_lines")
        self.assertIn("libabsl", loaded)
        self.assertNotRegex(loaded, "libgrpc|libprotobuf")

    def test_the_portable_program_needs_nothing_from_the_builder(self):
        root = self.workspace.parent / "digest_lines"
        self.assertEqual(loaded_by(root / "bin/digest_lines"), set(root.glob("lib/*/*")))
        cache = self.environment["TOOLCHAIN_HOME"].encode()
        for file in filter(Path.is_file, root.rglob("*")):
            self.assertFalse(cache in file.read_bytes(), file)
        self.assertTrue((root / "share/doc/digest_lines/third-party/libabseil").is_dir())


if __name__ == "__main__":
    unittest.main()

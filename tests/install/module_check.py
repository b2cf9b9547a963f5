"""Uses curvesum as a module, with no registry: small local modules stand in for the registry's.

This runs Bazel, so it is no Bazel test. `.ci/full module` starts it.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.install.checkout import CHEAP_BUILD, ROOT, commit_working_tree, output_of
from tests.walkthrough import code_blocks

PAGE = ROOT / "docs/install.md"
BAZELW = ROOT / "bazelw"

# These are the repositories that WORKSPACE makes of the conda libraries.
LIBRARIES = [
    "abseil-cpp",
    "cli11",
    "nlohmann_json",
    "openssl",
    "protobuf",
    "toml11",
    "zlib",
    "zstd",
]
RULES = ["rules_cc", "rules_python"]
OF_THE_SERVER = ["grpc", "libevent", "nghttp2", "prometheus-cpp"]
# Bazel's own tools ask for these, and nothing here uses them.
EMPTY = ["apple_support", "buildozer", "rules_java", "rules_license"]

PLATFORMS = """module(name = "platforms")
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
"""

# Bazel 9 has no rules of these languages built in. A load is all that these must get through.
STUB = "def {0}(name, **_):\n    native.filegroup(name = name)\n"
STUBS = {
    "rules_cc/cc": "CcInfo, cc_common = provider(), struct()\n"
    + "".join(map(STUB.format, ["cc_binary", "cc_library", "cc_test"])),
    "rules_python/python": "".join(map(STUB.format, ["py_binary", "py_library", "py_test"])),
}


def prefix_of(*packages):
    return Path(output_of(ROOT / "bazel/environment.sh", *packages).strip())


def repositories_of_workspace(names):
    output_of(BAZELW, "cquery", "deps(//cli:curvesum + //service:curvesum-server)", cwd=ROOT)
    base = Path(output_of(BAZELW, "info", "output_base", cwd=ROOT).strip())
    return {name: base / "external" / name for name in names}


class ModuleTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.modules = cls.home / "modules"
        cls.workspace = cls.home / "mymodule"
        prefix = prefix_of()
        copied = repositories_of_workspace([*LIBRARIES, *RULES, *OF_THE_SERVER])
        copied["platforms"] = next(prefix.glob("share/bazel/install/*/platforms"))
        for name in [*copied, *EMPTY, "rules_go", "rules_proto", "rules_shell"]:
            if name in copied:
                shutil.copytree(copied[name], cls.modules / name, symlinks=True)
            cls.write(f"modules/{name}/MODULE.bazel", f'module(name = "{name}")\n')
        cls.write("modules/platforms/MODULE.bazel", PLATFORMS)
        cls.write("registry/bazel_registry.json", "{}")
        resolved = [*LIBRARIES, *RULES, *EMPTY, "platforms", "rules_proto"]
        cls.write(".bazelrc", CHEAP_BUILD + cls.offline(resolved))
        bazel = f'#!/bin/sh\ncommand=$1; shift\nexec {BAZELW} "$command" --enable_bzlmod '
        cls.write("bin/bazel", bazel + '--noenable_workspace "$@"\n').chmod(0o755)
        cls.environment = {
            "HOME": str(cls.home),
            "PATH": f"{cls.home}/bin:{os.defpath}",
            "TOOLCHAIN_HOME": str(prefix.parent),
            "url": (cls.home / "origin").as_uri(),
        }
        commit_working_tree(cls.home / "origin", cls.environment)
        cls.addClassCleanup(lambda: cls.workspace.exists() and cls.bazel("clean", "--expunge"))
        cls.results = code_blocks.run(
            PAGE, cls.home, cls.environment, with_errors=False, section="As a Bazel module"
        )

    @classmethod
    def write(cls, name, text):
        path = cls.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    @classmethod
    def overrides(cls, names):
        return [f"--override_module={name}={cls.modules / name}" for name in names]

    @classmethod
    def offline(cls, names):
        """With the registry empty, any other module that is asked for is an error."""
        flags = [f"--registry={(cls.home / 'registry').as_uri()}", *cls.overrides(names)]
        return "".join(f"common {flag}\n" for flag in [*flags, "--lockfile_mode=off"])

    @classmethod
    def bazel(cls, *arguments):
        return subprocess.run(
            ["bazel", *arguments],
            cwd=cls.workspace,
            env=cls.environment,
            capture_output=True,
            text=True,
            check=False,
        )

    def assert_builds(self, *arguments):
        done = self.bazel("build", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_commands_print_what_the_page_shows(self):
        self.assertTrue(any(result.shown for result in self.results))
        for result in self.results:
            self.assertEqual(result.printed, result.shown, result.place)

    def test_the_page_quotes_the_example(self):
        module, rule, _ = re.findall(r"```starlark\n([^`]*)```", PAGE.read_text())
        self.assertEqual(module, (ROOT / "examples/consumer/MODULE.bazel").read_text())
        self.assertIn(rule, (ROOT / "examples/consumer/BUILD").read_text())

    def test_the_whole_example_builds_and_what_a_module_lacks_is_named(self):
        self.assert_builds("//...")
        self.assertIn("links its own statically", self.bazel("build", "//:portable").stderr)
        # bazelw alone asks for ISA-L.
        command = "--define=gzip=zlib", "--nobuild", "@curvesum//cli:curvesum"
        self.assertIn("pass --define=readers=none", self.bazel("build", *command).stderr)
        self.assert_builds("--define=readers=none", *command)

    def test_the_servers_modules_are_supplied_as_the_page_shows(self):
        targets = "@curvesum//service:client", "@curvesum//service:curvesum-server"
        self.assertIn("name it in override_repo", self.bazel("build", *targets).stderr)
        (lines,) = re.findall(r"```starlark\n([^`]*override_repo[^`]*)```", PAGE.read_text())
        module = self.workspace / "MODULE.bazel"
        self.addCleanup(module.write_text, module.read_text())
        module.write_text(module.read_text() + lines)
        self.assert_builds("--nobuild", *self.overrides([*OF_THE_SERVER, "rules_go"]), *targets)
        own = (ROOT / "MODULE.bazel").read_text()
        for name_and_version in re.findall(r"bazel_dep\((.*)\)", lines):
            self.assertIn(name_and_version, own)

    def test_bazel_9_loads_every_package(self):
        prefix = prefix_of(ROOT / "tests/install/bazel9.yml")
        for package, text in STUBS.items():
            name = package.partition("/")[0]
            self.write(f"stubs/{name}/MODULE.bazel", f'module(name = "{name}")\n')
            self.write(f"stubs/{package}/BUILD", "")
            self.write(f"stubs/{package}/defs.bzl", text)
        names = [*LIBRARIES, *OF_THE_SERVER, *EMPTY, "platforms", "rules_go", "rules_shell"]
        stubs = [f"--override_module={name}={self.home}/stubs/{name}" for name in RULES]
        startup = ["--batch", f"--output_user_root={prefix}/share/bazel", "--nohome_rc"]
        startup += [f"--output_base={self.home}/base9"]
        startup += [f"--bazelrc={self.write('bazelrc9', self.offline(names))}"]
        query = [prefix / "bin/bazel-real", *startup, "query", *stubs, "--output=package", "//..."]
        environment = self.environment | {"JAVA_HOME": f"{prefix}/lib/jvm"}
        loaded = output_of(*query, cwd=self.home / "origin", env=environment).splitlines()
        builds = (self.home / "origin").rglob("BUILD")
        with_rules = {path.parent for path in builds if "name = " in path.read_text()}
        self.assertLessEqual(with_rules, {self.home / "origin" / package for package in loaded})


if __name__ == "__main__":
    unittest.main()

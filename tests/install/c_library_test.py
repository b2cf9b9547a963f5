"""libcurvesum.so, as a program that has only the unpacked tarball sees it."""

import os
import re
import shutil
import sys
import unittest
from pathlib import Path

from tests.install.unpacked import APPLE, UnpackedTest, loaded_by
from tests.walkthrough import code_blocks

TOOLS = Path(sys.prefix, "bin")
RELEASED = Path("tests/compatibility/v0.2").absolute()
COMPILER = Path("../system_compiler/path.txt").read_text()
STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]


def functions_in(header):
    return set(re.findall(r"^\w.*? \**(curvesum_\w+)\(", header.read_text(), re.MULTILINE))


class CLibraryTest(UnpackedTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.library = cls.root / "lib/libcurvesum.so"
        cls.private = set((cls.root / "lib/curvesum/private").iterdir())

    def symbols(self, binary, kind):
        listing = self.output_of(TOOLS / "nm", "--dynamic", "--format=posix", kind, binary)
        return [line.split()[:2] for line in listing.splitlines()]

    def compile(self, source, *flags):
        program = self.folder / source.stem
        folder = self.library.parent
        link = [f"-L{folder}", f"-Wl,-rpath,{folder}", "-lcurvesum"]
        self.output_of(COMPILER, *STRICT, *flags, source, *link, "-o", program)
        return program

    def test_the_commands_of_the_manual_build_c_by_cmake_and_go_by_cgo(self):
        for name in ("c", "cgo"):
            shutil.copytree(f"examples/{name}", self.folder / "examples" / name)
        tools = [Path(f"../{name}/prefix.txt").read_text() + "/bin" for name in ("builders", "go")]
        environment = {
            "PATH": ":".join([*tools, os.defpath]),
            "HOME": str(self.folder),
            "CC": COMPILER,
            "CGO_ENABLED": "1",
            "prefix": str(self.root),
        }
        results = code_blocks.run("docs/c.md", self.folder, environment)
        self.assertEqual([result.printed for result in results], [f"{APPLE}\n"] * 3)
        self.assertEqual([result.shown for result in results], [f"{APPLE}\n"] * 3)
        self.assertEqual(self.output_of("gofmt", "-d", "examples/cgo", PATH=tools[1]), "")

    def test_it_exports_the_functions_of_its_header_and_nothing_else(self):
        exported = [name for name, kind in self.symbols(self.library, "-U") if kind != "A"]
        for name in exported:
            self.assertRegex(name, r"^curvesum_\w+@@CURVESUM_[\d.]+$")
        declared = functions_in(self.root / "include/curvesum.h")
        self.assertEqual({name.partition("@")[0] for name in exported}, declared)
        released = {f"{name}@@CURVESUM_0.2" for name in functions_in(RELEASED / "curvesum.h")}
        self.assertGreater(len(released), 30)
        self.assertLessEqual(released, set(exported))

    def test_a_program_written_for_the_release_runs_with_either_header(self):
        # The stored header lies beside the source, so a copy elsewhere gets today's.
        copy = Path(shutil.copy(RELEASED / "program.c", self.folder))
        for source in (RELEASED / "program.c", copy):
            program = self.compile(source, f"-I{self.root}/include")
            printed = self.output_of(program, RELEASED / "orders.sketch", RELEASED / "secret.key")
            self.assertEqual(printed, (RELEASED / "program.txt").read_text())

    def test_only_glibc_comes_from_the_host(self):
        self.assertEqual(loaded_by(self.library), self.private)

    def test_it_shares_no_name_with_another_copy_of_its_libraries(self):
        allowed = r"libcurvesum_|.*@(GLIBC|GCC)_"
        for binary in {self.library, *self.private}:
            if binary.name == "libgcc_s.so.1":
                continue
            self.assertRegex(binary.name, "^libcurvesum")
            for name, kind in self.symbols(binary, "--undefined-only"):
                self.assertTrue(kind == "w" or re.match(allowed, name), f"{binary.name}: {name}")
            for name, kind in self.symbols(binary, "-U") if binary in self.private else ():
                self.assertTrue(kind == "A" or name.startswith("libcurvesum_"), name)

    def test_beside_a_programs_own_libraries_it_survives_each_failed_allocation(self):
        host = Path("tests/capi/host").absolute()
        own = " ".join(path.name for path in loaded_by(host))
        for name in ("libabsl_status", "libcrypto", "libstdc++"):
            self.assertIn(name, own)
        self.assertRegex(self.output_of(host, self.library), r"^gls254-sha256:\w{64}\n$")

    def test_on_the_oldest_glibc_that_the_manual_promises(self):
        (glibc,) = TOOLS.parent.glob("*/sysroot/lib64/ld-2.28.so")
        start = [glibc, "--inhibit-cache", "--library-path", glibc.parent]
        printed = self.output_of(*start, Path("tests/capi/host").absolute(), self.library)
        self.assertRegex(printed, "^gls254-sha256:")


if __name__ == "__main__":
    unittest.main()

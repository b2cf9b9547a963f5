"""The programs of the tarball."""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

from tests.install.readers import check_readers
from tests.install.unpacked import APPLE, UnpackedTest, loaded_by

PREFIX = Path(sys.prefix)
PROGRAMS = ["curvesum", "curvesum-optimize", "curvesum-server"]
OPENSSL = Path("../tools/openssl").absolute()
GRPCURL = Path("../grpcurl/bin/grpcurl").absolute()


class TarballTest(UnpackedTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.bin = cls.root / "bin"
        cls.libraries = cls.root / "lib/curvesum"

    def check_command(self, *start, **variables):
        printed = self.output_of(*start, "digest", stdin="apple\n", **variables)
        self.assertEqual(printed, f"{APPLE}  -\n")

    def check_server(self, *start):
        self.output_of(
            *[OPENSSL, "req", "-x509", "-quiet", "-nodes", "-newkey", "rsa:2048"],
            *["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"],
            *["-out", "tls.pem", "-keyout", "tls.key"],
        )
        flags = ["--listen=127.0.0.1:0", "--tls-cert=tls.pem", "--tls-key=tls.key"]
        options = {"cwd": self.folder, "env": {}, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*start, *flags], **options) as server:
            try:
                log = ""
                while not (listening := re.search(r"listening on (\S+)", log)):
                    line = server.stderr.readline()
                    self.assertTrue(line, f"the server ended: {log}")
                    log += line
                reply = self.output_of(
                    *[GRPCURL, "-cacert", "tls.pem", "-d", '{"add": {"items": ["YXBwbGU="]}}'],
                    *["-import-path", self.root / "share/curvesum", "-proto", "curvesum.proto"],
                    *[listening[1], "curvesum.v1.CurveHashService/HashMultiset"],
                )
            finally:
                server.terminate()
        self.assertEqual(json.loads(reply), {"digest": APPLE, "requests": "1", "elements": "1"})
        self.assertEqual(server.returncode, 0)

    def check_optimizer(self, *start):
        costs = ["--multiply=45", "--square=26", "--table-costs=170,173"]
        found = json.loads(self.output_of(*start, "search", "--field=233", *costs, "--json"))
        self.assertEqual(found["steps"][-1]["a"], 232)

    def test_the_command(self):
        self.check_command(self.bin / "curvesum")

    def test_the_readers(self):
        check_readers(self.bin / "curvesum", self.folder)

    def test_the_server_with_tls(self):
        self.check_server(self.bin / "curvesum-server")

    def test_the_optimizer(self):
        self.check_optimizer(self.bin / "curvesum-optimize")

    def test_a_link_to_a_program(self):
        (self.folder / "link").symlink_to(self.bin / "curvesum")
        self.check_command(self.folder / "link")

    def test_other_versions_on_the_library_path_are_not_used(self):
        (self.folder / "others").mkdir()
        for library in self.libraries.iterdir():
            (self.folder / "others" / library.name).write_text("no library")
        self.check_command(self.bin / "curvesum", LD_LIBRARY_PATH=str(self.folder / "others"))

    def test_only_glibc_comes_from_the_host(self):
        plugins = {*self.libraries.glob("libcurvesum_*"), *self.libraries.glob("logins/*")}
        used = set().union(*map(loaded_by, (*self.bin.iterdir(), *plugins)))
        self.assertEqual(used, set(self.libraries.glob("*.so*")) - plugins)

    def test_on_the_oldest_glibc_that_the_manual_promises(self):
        (glibc,) = PREFIX.glob("*/sysroot/lib64/ld-2.28.so")
        start = [glibc, "--inhibit-cache", "--library-path", glibc.parent]
        self.check_command(*start, self.bin / "curvesum")
        self.check_server(*start, self.bin / "curvesum-server")
        self.check_optimizer(*start, self.bin / "curvesum-optimize")

    def test_no_file_names_the_environment(self):
        for file in self.root.rglob("*"):
            if file.is_file():
                self.assertFalse(bytes(PREFIX.parent) in file.read_bytes(), file)

    def test_openssl_looks_only_where_root_can_write(self):
        (crypto,) = self.libraries.glob("libcrypto.so*")
        # 1001 to 1003 ask OPENSSL_info for the folders of configuration, engines and modules.
        ask = "import ctypes, sys; f = ctypes.CDLL(sys.argv[1]).OPENSSL_info; "
        ask += "f.restype = ctypes.c_char_p; print(*(f(i).decode() for i in (1001, 1002, 1003)))"
        self.assertEqual(
            self.output_of(sys.executable, "-c", ask, crypto).split(),
            [f"/etc/curvesum/{name}" for name in ("ssl", "lib/engines-3", "lib/ossl-modules")],
        )

    def test_the_manual_page_and_the_completions(self):
        for name in (
            "man/man1/curvesum.1",
            "bash-completion/completions/curvesum",
            "zsh/site-functions/_curvesum",
            "fish/vendor_completions.d/curvesum.fish",
        ):
            self.assertIn("delimiter", (self.root / "share" / name).read_text())

    def test_licences(self):
        documents = self.root / "share/doc/curvesum"
        self.assertIn("Apache License", (documents / "LICENSE").read_text())
        index = (documents / "third-party/README").read_text()
        for package, phrase in {
            "cli11": "Redistribution and use",
            "libabseil": "Apache License",
            "libparquet": "Apache License",
            "libpq": "PostgreSQL",
            "libnghttp2": "MIT License",
            "libstdcxx": "Version 3, 29 June 2007",
            "libgcc": "GCC RUNTIME LIBRARY EXCEPTION",
            "nlohmann_json": "MIT License",
            "toml11": "MIT License",
            "openssl": "Apache License",
        }.items():
            self.assertIn(f"\n{package} ", index)
            texts = (documents / "third-party" / package).iterdir()
            self.assertTrue(any(phrase in text.read_text() for text in texts), package)

    def test_one_version_everywhere(self):
        version = re.search(r'^    version = "(.*)"', Path("MODULE.bazel").read_text(), re.M)[1]
        self.assertEqual(self.root.name, f"curvesum-{version}")
        for program in PROGRAMS:
            self.assertIn(version, self.output_of(self.bin / program, "--version").split())


if __name__ == "__main__":
    unittest.main()

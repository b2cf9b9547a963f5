"""What the tests of the tarball share."""

import os
import re
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

GLIBC = re.compile(r"ld-linux.*|linux-vdso.*|lib(c|dl|m|pthread|resolv|rt|util)\.so\.\d+")
APPLE = "gls254-blake3:b48c50423b36b49ecad906fe8760230eae7bdbfa3db567203a38eb55af8c7d5e"


def loaded_by(binary):
    """The files of its libraries, other than glibc's."""
    listing = subprocess.check_output(["ldd", binary], env={"PATH": os.defpath}, text=True)
    pairs = (line.rsplit(" (", 1)[0].strip().partition(" => ") for line in listing.splitlines())
    return {Path(path).resolve() for name, _, path in pairs if not GLIBC.fullmatch(Path(name).name)}


class UnpackedTest(unittest.TestCase):
    """Unpacks the tarball in a temporary folder, and uses it with none of the build's variables."""

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        with tarfile.open("release/curvesum.tar.gz") as tarball:
            tarball.extractall(cls.folder / "some where", filter="data")
        (cls.root,) = (cls.folder / "some where").iterdir()

    def output_of(self, *command, stdin="", **variables):
        options = {"cwd": self.folder, "env": {"PATH": os.defpath, **variables}}
        return subprocess.check_output(command, input=stdin, text=True, **options)

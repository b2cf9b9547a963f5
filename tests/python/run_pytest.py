"""Starts pytest on the files named, with the package and the PyPI packages on its path."""

import os
import sys
from pathlib import Path

paths = [Path("python").absolute(), Path("../pypi/folder.txt").read_text(), Path.cwd()]
if (lakes := Path("../pypi_lakes/folder.txt")).exists():
    paths.append(lakes.read_text())
environment = os.environ | {
    "PYTHONPATH": os.pathsep.join(map(str, paths)),
    "PYTHONDONTWRITEBYTECODE": "1",
    # Before it is packed as a wheel, the module needs the toolchain's copy and not the system's.
    "LD_PRELOAD": f"{sys.prefix}/lib/libstdc++.so.6",
    "HOME": os.environ["TEST_TMPDIR"],
}
flags = ["-q", "--tb=short", "--import-mode=importlib", "--rootdir=.", "-pno:cacheprovider"]
report = "--junitxml=" + os.environ["XML_OUTPUT_FILE"]
command = [sys.executable, "-sP", "-m", "pytest", *flags, report, *sys.argv[1:]]
os.execve(sys.executable, command, environment)

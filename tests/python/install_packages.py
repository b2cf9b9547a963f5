"""Prints the folder that holds the PyPI packages of a requirements file, installing them once.

It lies beside the toolchain, and like the toolchain it is named after its list and never updated.
"""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path


def install(requirements, folder, modules):
    shutil.rmtree(folder, ignore_errors=True)  # What an interrupted install left.
    flags = ["--quiet", "--no-deps", "--no-compile", "--no-user", "--root-user-action=ignore"]
    pip = [sys.executable, "-I", "-m", "pip", "install", *flags]
    subprocess.run([*pip, "--target", folder, "-r", requirements], stdout=sys.stderr, check=True)
    # Tests cannot write bytecode there, and compiling every file would take longer than the tests.
    script = f"import sys; sys.path.insert(0, sys.argv[1]); import {', '.join(modules)}"
    subprocess.run([sys.executable, "-I", "-c", script, folder], check=True)


def main():
    requirements = Path(sys.argv[1])
    key = hashlib.sha256(sys.implementation.cache_tag.encode() + requirements.read_bytes())
    folder = Path(sys.prefix).parent / f"pypi-{key.hexdigest()[:12]}"
    with folder.with_name("pypi-lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            install(requirements, folder, sys.argv[2:])
            (folder / ".complete").touch()
    print(folder)


if __name__ == "__main__":
    main()

"""Packs the wheel as pip's backend does, and uses it from a clean virtual environment."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from tests.install.readers import check_readers

PACKAGES = Path("../pypi/folder.txt").read_text()
APPLE = "gls254-blake3:b48c50423b36b49ecad906fe8760230eae7bdbfa3db567203a38eb55af8c7d5e"


def output_of(*command, stdin="", **variables):
    environment = {"PATH": os.defpath, **variables}
    return subprocess.check_output(command, input=stdin, text=True, env=environment, cwd="/")


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    sys.path.insert(0, str(Path("python/backend").absolute()))
    import curvesum_wheel

    folder = tmp_path_factory.mktemp("venv")
    built = [*Path("python/curvesum").rglob("*"), *Path("input/plugins").rglob("*.so")]
    files = {curvesum_wheel.path_in_wheel(str(path)): path for path in built if path.is_file()}
    toml = Path(Path("../toml11/prefix.txt").read_text())
    wheel = curvesum_wheel.pack(files, Path(sys.prefix, "bin"), toml, folder)
    assert "manylinux" in wheel.name
    output_of(sys.executable, "-m", "venv", "--without-pip", folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    output_of(*pip, "install", "--no-index", "--no-deps", wheel)
    return folder


def test_the_command(venv):
    assert output_of(venv / "bin/curvesum", "digest", "--total", stdin="apple") == APPLE + "\n"


def test_it_requires_what_a_diff_imports(venv):
    (metadata,) = venv.glob("lib/*/site-packages/curvesum-*/METADATA")
    assert "Requires-Dist: pyarrow" in metadata.read_text().splitlines()


def test_it_has_every_reader(venv):
    check_readers(venv / "bin/curvesum", venv)


def test_it_has_types_and_loads_nothing_from_the_toolchain(venv):
    (package,) = venv.glob("lib/*/site-packages/curvesum")
    assert (package / "py.typed").exists()
    assert (package / "_native.pyi").exists()
    for binary in (*package.glob("_native*.so"), package / "bin/curvesum"):
        loaded = output_of("ldd", binary)
        assert "curvesum.libs/libabsl" in loaded
        assert "libstdc++" not in loaded
        assert sys.prefix not in loaded
        assert "not found" not in loaded


@pytest.mark.parametrize("scope", ["RTLD_LOCAL", "RTLD_GLOBAL"])
@pytest.mark.parametrize("order", ["curvesum, grpc, pyarrow", "pyarrow, grpc, curvesum"])
def test_it_works_beside_pyarrow_and_grpc(venv, order, scope):
    """Both sides use iostreams and exceptions, which two C++ runtimes can upset."""
    script = f"""import os, sys
sys.setdlopenflags(os.RTLD_NOW | os.{scope})
import {order}
import pytest
grpc.server(None).stop(None)
times = pyarrow.array([0], pyarrow.timestamp("s", "UTC"))
assert times.cast("string")[0].as_py() == "1970-01-01 00:00:00Z"
curvesum.digest_table(pyarrow.table([times], ["t"]))
curvesum.hash_to_curve("m", "tag", suite="K-233-sha256")
pytest.raises(ValueError, curvesum.Multiset, suite="none")
import pyarrow.parquet
pyarrow.parquet.write_table(pyarrow.table([times], ["t"]), "{venv}/t.parquet")
assert curvesum.diff("{venv}/t.parquet", pyarrow.parquet.read_table("{venv}/t.parquet")).same
print(curvesum.Multiset(pyarrow.array(["apple"])).digest())"""
    assert output_of(venv / "bin/python", "-c", script, PYTHONPATH=PACKAGES) == APPLE + "\n"


def test_it_shares_no_unique_symbol(venv):
    bundled = venv.glob("lib/*/site-packages/curvesum.libs/*")
    listing = output_of(Path(sys.prefix, "bin/nm"), "--dynamic", "--format=posix", *bundled)
    unique = re.findall(r"^(\S+) u ", listing, re.MULTILINE)
    assert unique
    assert [name for name in unique if not name.startswith("curvesum")] == []

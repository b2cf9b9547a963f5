"""Ctrl-C, lack of memory and long names."""

import signal
import subprocess
import sys

import pyarrow as pa
import pytest

from curvesum import Multiset, digest_table, hash_to_curve


def one_cell_repeated(megabytes, rows):
    indices = pa.repeat(pa.scalar(0, pa.int8()), rows)
    return pa.DictionaryArray.from_arrays(indices, pa.array([bytes(megabytes << 20)]))


@pytest.mark.parametrize(
    "call",
    [
        lambda cells: digest_table(pa.table({"v": cells}), threads=1),
        lambda cells: digest_table(pa.table({"v": cells}), threads=3),
        Multiset,
        lambda cells: hash_to_curve(cells, "tag"),
    ],
)
def test_ctrl_c_stops_work_on_large_cells(call):
    """Each 8,192 rows are a terabyte, so the test ends only if the signal is seen among them."""
    cells = one_cell_repeated(128, 100_000)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            call(cells)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_ctrl_c_in_a_producer_stays_ctrl_c():
    def batches():
        yield pa.record_batch({"v": [1]})
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        digest_table(pa.RecordBatchReader.from_batches(pa.schema({"v": pa.int64()}), batches()))


OUT_OF_MEMORY = """
import resource, pyarrow, pytest
from curvesum import digest_table

cell = pyarrow.array([bytes(64 << 20)])
table = pyarrow.table({f"c{i}": cell for i in range(100)})
before = digest_table(table, ["c0"])
with open("/proc/self/statm") as sizes:
    used = int(sizes.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (300 << 20), resource.RLIM_INFINITY))
with pytest.raises(MemoryError):
    digest_table(table)
assert digest_table(table, ["c0"]) == before
"""


def test_running_out_of_memory_raises_memory_error():
    subprocess.run([sys.executable, "-c", OUT_OF_MEMORY], check=True)


def test_errors_cut_long_names_short():
    name = "n" * (5 << 20)
    table = pa.table({name: pa.array([1], pa.opaque(pa.int8(), "a", "b")), "v": ["x"]})
    for options in ({}, {"columns": ["z"]}, {"columns": [name + "z"]}, {"rename": {"v": name}}):
        with pytest.raises((TypeError, ValueError), match="nnn") as raised:
            digest_table(table, **options)
        assert len(str(raised.value)) < 500

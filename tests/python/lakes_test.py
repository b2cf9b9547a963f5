"""Datasets, Delta and Iceberg as sides, buckets, and the recipes of docs/lakes.md."""

import datetime as dt
import doctest
import json
import os
import signal
import struct
import subprocess
import sys
import threading
import zlib
from pathlib import Path

import deltalake
import openpyxl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.manifest import DataFile, DataFileContent, FileFormat, ManifestContent
from pyiceberg.manifest import ManifestWriterV2 as ManifestWriter
from pyiceberg.typedef import Record
from pyroaring import BitMap
from tests.support import buckets

import curvesum

PAGE = Path("docs/lakes.md").absolute()
COMMAND = Path("python/curvesum/bin/curvesum").absolute()
ROWS = pa.table({"id": range(9), "Na.me": list("abcdefghi"), "k": [0, 1, 2] * 3})
WITHOUT_4 = ROWS.filter(ds.field("id") != 4)


def ids(rows):
    return sorted(map(int, rows["id"].to_pylist()))


def assert_lacks_4(table):
    assert curvesum.digest_table(table) == curvesum.digest_table(WITHOUT_4)
    assert curvesum.Sketch(table) == curvesum.Sketch(WITHOUT_4)
    for columns in (None, ["k", "id"], ["na.me", "id"]):
        found = curvesum.diff(table, ROWS.slice(1), columns=columns)
        assert (ids(found.left), ids(found.right), found.complete) == ([0], [4], True)


def between_passes(monkeypatch, owner, method, action):
    """Runs the action once the first scan has begun."""
    scan, calls = getattr(owner, method), []

    def counted(*arguments, **keywords):
        calls.append(None)
        if len(calls) == 2:
            action()
        return scan(*arguments, **keywords)

    monkeypatch.setattr(owner, method, counted)
    return calls


def test_a_dataset_with_partitions_and_a_filter(tmp_path):
    ds.write_dataset(
        ROWS, tmp_path, format="parquet", partitioning=["k"], partitioning_flavor="hive"
    )
    dataset = ds.dataset(tmp_path, partitioning="hive")
    assert curvesum.diff(dataset, tmp_path).same
    assert_lacks_4(dataset.filter(ds.field("id") != 4))
    assert_lacks_4(ds.dataset(WITHOUT_4))
    with pytest.raises(ValueError, match="no rows"):
        curvesum.digest_table(dataset.filter(ds.field("id") < 0))


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ({}, {"v": [1]}),
        ({"v": pa.array([0.5], pa.float32())}, {"v": [0.1]}),
        ({"v": [{"a": 1}]}, {"v": [{"a": 1, "b": 2}]}),
        ({"v": [dt.date(2026, 1, 1)]}, {"v": [dt.datetime(2026, 1, 1, 9)]}),
        ({"v": [True]}, {"v": [7]}),
    ],
)
def test_what_a_dataset_would_drop_is_an_error(tmp_path, first, later):
    for i, more in enumerate((first, later)):
        pq.write_table(pa.table({"id": [i], **more}), tmp_path / f"{i}.parquet")
    with pytest.raises(ValueError, match=r"^column 'v' of \S*1\.parquet[^\n]*$"):
        curvesum.digest_table(ds.dataset(tmp_path))
    assert curvesum.diff(ds.dataset(tmp_path), pa.table({"id": [0, 1]}), columns=["id"]).same


def test_a_dataset_of_text_is_refused(tmp_path):
    for kind, text in ("csv", "id\n007\n"), ("json", '{"id": 1}\n'):
        (tmp_path / kind).write_text(text)
        with pytest.raises(ValueError, match="pass the path"):
            curvesum.diff(ds.dataset(tmp_path / kind, format=kind), ROWS)


def test_a_files_column_must_agree_with_its_folder(tmp_path):
    (tmp_path / "k=1").mkdir()
    pq.write_table(pa.table({"k": pa.array([1], pa.int32())}), tmp_path / "k=1/0.parquet")
    assert curvesum.diff(ds.dataset(tmp_path, partitioning="hive"), pa.table({"k": [1]})).same
    pq.write_table(pa.table({"k": pa.array([2], pa.int32())}), tmp_path / "k=1/1.parquet")
    with pytest.raises(ValueError, match="disagrees with its folder"):
        curvesum.digest_table(ds.dataset(tmp_path, partitioning="hive"))


def test_structs(tmp_path, iceberg):
    rows = pa.table({"id": [1, 2], "s": [{"a": "x", "b": "y"}] * 2})
    deltalake.write_deltalake(tmp_path / "delta", rows)
    (delta := deltalake.DeltaTable(tmp_path / "delta")).delete("id = 2")
    assert curvesum.diff(delta.to_pyarrow_dataset(), rows[:1]).same
    (table := iceberg.catalog.create_table("shop.nested", rows.schema)).append(rows)
    scan = table.scan(selected_fields=("id", "s.a"))
    assert curvesum.diff(scan, pa.table({"s": [{"a": "x"}] * 2}), columns=["s"]).same


def test_a_dataset_may_widen_its_files(tmp_path):
    pq.write_table(pa.table({"id": [0], "v": ["a"], "w": [1]}), tmp_path / "0.parquet")
    narrow = {"id": pa.array([1], pa.int8()), "v": pa.array(["b"], pa.large_string())}
    pq.write_table(pa.table(narrow), tmp_path / "1.parquet")
    whole = pa.table({"id": [0, 1], "v": ["a", "b"], "w": [1, None]})
    assert curvesum.diff(ds.dataset(tmp_path), whole).same


def test_delta_at_one_version(tmp_path, monkeypatch):
    deltalake.write_deltalake(tmp_path, ROWS, partition_by=["k"])
    table = deltalake.DeltaTable(tmp_path)
    table.delete("id = 4")
    assert_lacks_4(table)
    assert curvesum.diff(deltalake.DeltaTable(tmp_path, version=0), ROWS).same
    writer = deltalake.DeltaTable(tmp_path)
    calls = between_passes(monkeypatch, table, "scan", lambda: writer.delete("id = 0"))
    assert (ids(curvesum.diff(table, WITHOUT_4.slice(1)).left), len(calls)) == ([0], 2)
    between_passes(monkeypatch, table, "scan", table.update_incremental)
    with pytest.raises(ValueError, match="moved from version 1 to 2"):
        curvesum.diff(table, WITHOUT_4.slice(1))


def commit(folder, version, *actions):
    (folder / f"_delta_log/{version:020}.json").write_text("\n".join(map(json.dumps, actions)))


def test_deltas_deletion_vectors(tmp_path):
    """deltalake writes none, so this one follows the format's protocol."""
    deltalake.write_deltalake(tmp_path, ROWS, configuration={"delta.enableDeletionVectors": "true"})
    log = map(json.loads, next(tmp_path.glob("_delta_log/*.json")).read_text().splitlines())
    (add,) = (action["add"] for action in log if "add" in action)
    vector = struct.pack("<IQI", 1681511377, 1, 0) + BitMap([4]).serialize()
    framed = struct.pack(">BI", 1, len(vector)) + vector + struct.pack(">I", zlib.crc32(vector))
    (tmp_path / "vector.bin").write_bytes(framed)
    place = {"storageType": "p", "pathOrInlineDv": (tmp_path / "vector.bin").as_uri(), "offset": 1}
    place |= {"sizeInBytes": len(vector), "cardinality": 1}
    remove = {"path": add["path"], "dataChange": True}
    commit(tmp_path, 1, {"remove": remove}, {"add": add | {"deletionVector": place}})
    assert_lacks_4(deltalake.DeltaTable(tmp_path))


def test_a_delta_file_that_is_gone_is_an_error(tmp_path):
    deltalake.write_deltalake(tmp_path, ROWS, partition_by=["k"])
    next(tmp_path.glob("k=2/*")).unlink()
    with pytest.raises((OSError, ValueError), match=r"not found|No such file"):
        curvesum.digest_table(deltalake.DeltaTable(tmp_path))


def test_a_feature_that_deltalake_lacks_is_an_error(tmp_path):
    deltalake.write_deltalake(tmp_path, ROWS)
    features = {"readerFeatures": ["future"], "writerFeatures": ["future"]}
    commit(tmp_path, 1, {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, **features}})
    with pytest.raises(deltalake.exceptions.DeltaError, match="future"):
        curvesum.diff(deltalake.DeltaTable(tmp_path), ROWS)


@pytest.fixture
def iceberg(tmp_path):
    with SqlCatalog("c", uri=f"sqlite:///{tmp_path}/c.db", warehouse=tmp_path.as_uri()) as catalog:
        catalog.create_namespace("shop")
        table = catalog.create_table("shop.t", ROWS.schema)
        table.append(ROWS)
        yield table


def test_iceberg_at_one_version(iceberg, monkeypatch):
    first = iceberg.current_snapshot().snapshot_id
    assert_lacks_4(iceberg.scan("id != 4"))
    iceberg.delete("id == 4")
    assert_lacks_4(iceberg)
    assert curvesum.diff(iceberg.scan(snapshot_id=first), ROWS).same
    assert curvesum.diff(iceberg.scan(selected_fields=("id",)), WITHOUT_4.select(["id"])).same
    writer = iceberg.catalog.load_table("shop.t")

    def write():
        writer.delete("id == 0")
        iceberg.refresh()

    calls = between_passes(monkeypatch, type(iceberg.scan()), "to_arrow_batch_reader", write)
    assert (ids(curvesum.diff(iceberg, WITHOUT_4.slice(1)).left), len(calls)) == ([0], 2)


def add_deletes(table, path, content, rows, **more):
    """pyiceberg writes no file of deletes, so its manifest is made to say that it has one."""
    pq.write_table(rows, path)
    file = DataFile.from_args(
        content=content,
        file_path=path.as_uri(),
        file_format=FileFormat.PARQUET,
        partition=Record(),
        record_count=1,
        file_size_in_bytes=path.stat().st_size,
        **more,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ManifestWriter, "content", lambda _: ManifestContent.DELETES)
        with table.transaction() as change, change.update_snapshot().fast_append() as append:
            append.append_data_file(file)


def test_icebergs_files_of_deletes(iceberg, tmp_path):
    (task,) = iceberg.scan().plan_files()
    places = pa.table({"file_path": [task.file.file_path], "pos": [4]})
    add_deletes(iceberg, tmp_path / "places.parquet", DataFileContent.POSITION_DELETES, places)
    assert_lacks_4(iceberg)
    equal = DataFileContent.EQUALITY_DELETES, pa.table({"id": [5]})
    add_deletes(iceberg, tmp_path / "values.parquet", *equal, equality_ids=[1])
    with pytest.raises(ValueError, match="equality deletes"):
        curvesum.diff(iceberg, ROWS)


@pytest.fixture
def store(monkeypatch):
    with buckets.minio() as server:
        for name, value in server.variables().items():
            monkeypatch.setenv(name, value)
        yield server


def test_a_bucket_and_ctrl_c(store, monkeypatch, tmp_path):
    pq.write_table(ROWS, tmp_path / "part-0.parquet")
    store.upload(tmp_path, "lake/t")
    assert curvesum.digest_source("s3://lake/t") == curvesum.digest_table(ROWS)
    assert curvesum.Sketch("s3://lake/t/part-0.parquet").digest() == curvesum.digest_table(ROWS)
    assert ids(curvesum.diff("s3://lake/t", WITHOUT_4).left) == [4]
    with pytest.raises(FileNotFoundError, match="no object or folder"):
        curvesum.digest_source("s3://lake/u")
    once, over = threading.Lock(), threading.Event()

    def interrupt_and_stall(_):
        if once.acquire(blocking=False):
            os.kill(os.getpid(), signal.SIGINT)
        over.wait(15)

    with buckets.in_front_of(store, buckets.Faults(interrupt_and_stall)) as faults:
        monkeypatch.setenv("AWS_ENDPOINT_URL", store.variables(faults.port)["AWS_ENDPOINT_URL"])
        with pytest.raises(KeyboardInterrupt):
            curvesum.digest_source("s3://lake/t")
        assert faults.in_flight == 1
        over.set()


def test_python_exits_cleanly_after_a_fork_and_beside_a_reader(store):
    store.put("lake/t", "x\n" * 3_000_000)
    script = """import curvesum, os, sys, threading
read = lambda: curvesum.digest_source("s3://lake/t")
first = read()
if os.fork() == 0:
    sys.exit(read() != first)
threading.Thread(target=lambda: list(iter(read, None)), daemon=True).start()
sys.exit(os.wait()[1] != 0)"""
    for _ in range(3):
        subprocess.run([sys.executable, "-c", script], check=True)


def test_the_refusals_point_to_recipes_that_work(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    orders = pa.table({"id": [1, 2, 3], "placed": [dt.datetime(2026, 1, 31, 9, 5, 0, 120000)] * 3})
    Path("orders").mkdir()
    for name in ("orders.parquet", "orders/part-0.parquet"):
        pq.write_table(orders, name)
    store.upload(Path("orders"), "lake/orders")
    deltalake.write_deltalake("delta/orders", orders)
    deltalake.DeltaTable("delta/orders").delete("id = 2")
    with SqlCatalog("c", uri="sqlite:///catalog.db", warehouse=tmp_path.as_uri()) as catalog:
        catalog.create_namespace("shop")
        catalog.create_table("shop.orders", orders.schema).append(orders)
    book = openpyxl.Workbook()
    for row in (orders.column_names, *(list(row.values()) for row in orders.to_pylist())):
        book.active.append(row)
    book.active.title = "Orders"
    book.active.insert_rows(3)
    book.save("orders.xlsx")

    text = PAGE.read_text()
    for source in ("delta/orders", "shop/orders", "orders.xlsx"):
        said = subprocess.run(
            [COMMAND, "diff", source, "orders.parquet"], capture_output=True, check=False
        )
        anchor = said.stderr.decode().partition("docs/lakes.md#")[2].split(",")[0].strip()
        assert f"## {anchor.replace('-', ' ')}\n" in text.lower()
    with SqlCatalog("c", uri="sqlite:///catalog.db") as catalog:
        page = doctest.DocTestParser().get_doctest(
            text.replace("```", ""), {"catalog": catalog}, PAGE.name, None, 0
        )
        failed, tried = doctest.DocTestRunner().run(page)
    assert (failed, tried > 9) == (0, True)


@pytest.mark.parametrize(
    "cells", [("=A2*2", "=A2*3"), (True, 1), (45000.2, 45000.7), ("007", 7), (0.1, 0.1 + 1e-15)]
)
def test_the_recipe_for_workbooks_keeps_cells_apart(cells, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = doctest.DocTestParser().get_examples(PAGE.read_text().partition("## Workbooks")[2])
    digests = set()
    for cell in cells:
        book = openpyxl.Workbook()
        book.active.title = "Orders"
        for row in ["v"], [dt.datetime(2020, 1, 1)], [cell]:
            book.active.append(row)
        book.active["C2"].number_format = "0.00"
        book.save("orders.xlsx")
        exec("".join(step.source for step in steps[:-1]), {})
        digests.add(curvesum.digest_source("sheet.csv", exclude_columns=[""]))
    assert len(digests) == 2

"""Pseudonyms in Python and in the command, which must agree, and the command on Parquet."""

import datetime as dt
import json
import pickle
import re
import subprocess
import uuid
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

import duckdb
import grpc
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from curvesum import oprf

CASES = json.loads(Path("tests/vectors/pseudonyms.json").read_text())["cases"]
CURVESUM = Path("python/curvesum/bin/curvesum").absolute()
KEY, NEXT = oprf.Key.generate(), oprf.Key.generate(verifiable=True)


@pytest.fixture
def folder(tmp_path):
    KEY.save(tmp_path / "key")
    oprf.Token.between(KEY, NEXT).save(tmp_path / "token")
    return tmp_path


def command(folder, *arguments, stdin=""):
    """The output, or else the message."""
    done = subprocess.run(
        [CURVESUM, *arguments], cwd=folder, input=stdin, capture_output=True, text=True, check=False
    )
    return done.stdout if done.returncode == 0 else done.stderr


@contextmanager
def serving(folder, *names):
    flags = [f"--oprf-key={name}={folder / name}" for name in names]
    arguments = ["service/curvesum-server", "--listen=127.0.0.1:0", "--max-messages=999", *flags]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        address = re.search(r"listening on (\S+)", server.stderr.readline())[1]
        try:
            with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
                yield address, channel
        finally:
            server.terminate()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["suite"])
def test_known_answers(case, tmp_path):
    values = list(map(bytes.fromhex, case["values"]))
    known = dict(zip(("old", "new"), case["keys"], strict=True))
    for name, each in known.items():
        seed, info = bytes.fromhex(each["seed"]), bytes.fromhex(each["info"])
        key = oprf.Key.derive(seed, info, suite=case["suite"], verifiable=each["mode"] == 1)
        assert key.pseudonymise(values) == each["pseudonyms"]
        key.save(tmp_path / name)
        assert command(tmp_path, "key", "public", name).strip() == each["public_key"]

    def printed(lines, *flags):
        text = "".join(line + "\n" for line in lines)
        return command(tmp_path, "pseudonymise", "--output=-", *flags, stdin=text).split()

    texts = [value.decode() for value in values]
    with serving(tmp_path, *known) as (address, channel):
        for name, each in known.items():
            public = each["public_key"]
            remote = (
                f"--server={address}",
                "--plaintext",
                f"--key-id={name}",
                f"--public-key={public}",
            )
            assert printed(texts, f"--key-file={name}") == each["pseudonyms"]
            assert printed(texts, *remote) == each["pseudonyms"]
            client = oprf.ServiceClient(
                channel, name, suite=case["suite"], public_key=bytes.fromhex(public)
            )
            assert client.pseudonymise(texts) == each["pseudonyms"]
    command(tmp_path, "key", "token", "--output=token", "old", "new")
    old, new = (each["pseudonyms"] for each in case["keys"])
    assert printed(old, "--token=token") == new
    assert oprf.Token.load(tmp_path / "token").move(old) == new


def test_a_value_of_any_type_has_the_pseudonym_of_its_spelling():
    noon = dt.datetime(2026, 1, 2, 12, tzinfo=dt.UTC)
    for spelling, columns in {
        "42": [
            [42],
            [42.0],
            [b"42"],
            [Decimal("42.00")],
            np.array([42], "uint8"),
            pd.Series([42.0]),
            pd.Index([42]),
            pl.Series([42]),
            pa.array([42], "int16").dictionary_encode(),
            pa.array(["x", "42"], pa.string_view())[1:],
            pd.Series(["42"], dtype="category"),
        ],
        "true": [[True], pl.Series([True])],
        "2026-01-02": [[noon.date()]],
        "18446744073709551616": [[2**64], pd.Series([2**64])],
    }.items():
        (expected,) = KEY.pseudonymise([spelling])
        for column in columns:
            assert [str(each) for each in KEY.pseudonymise(column)] == [expected], column
    assert KEY.pseudonymise(
        pd.Series([noon]).dt.tz_convert("Asia/Tokyo")
    ).to_pylist() == KEY.pseudonymise([noon])


def test_long_columns_with_nulls_and_repeats(folder):
    values = [None if i % 7 == 0 else f"user{i % 50021}" for i in range(120000)]
    expected = KEY.pseudonymise(values, threads=1)
    assert [each is None for each in expected] == [each is None for each in values]
    assert len(set(expected)) == len(set(values)) == len(set(zip(values, expected, strict=True)))
    chunked = pa.chunked_array([values[:9], [], values[9:]], pa.string())
    assert KEY.pseudonymise(chunked, threads=3).to_pylist() == expected
    assert KEY.pseudonymise(pa.array(values)).equals(pa.array(expected))
    assert oprf.Token.between(KEY, NEXT).move(expected) == NEXT.pseudonymise(iter(values))
    with serving(folder, "key") as (_, channel):
        assert oprf.ServiceClient(channel, "key").pseudonymise(chunked).to_pylist() == expected
    assert KEY.pseudonymise([]) == []
    assert KEY.pseudonymise([None]) == [None]


def test_tables_keep_their_other_columns():
    frame = pd.DataFrame({"n": [1, 2], "Id": pd.array([7, None], "Int64")})
    expected = KEY.pseudonymise([7, None])
    for table in pa.table(frame), pa.record_batch(frame):
        found = KEY.pseudonymise(table, columns=["id"])
        assert (type(found), found.to_pydict()) == (type(table), {"n": [1, 2], "Id": expected})
        assert found.to_pandas()["Id"][0] == expected[0]
    frame["Id"] = KEY.pseudonymise(frame["Id"])
    assert frame["Id"][0] == expected[0]


def test_what_python_refuses():
    token = oprf.Token.between(KEY, NEXT)
    (old,) = KEY.pseudonymise(["a"])
    for call, error, phrase in [
        (lambda: KEY.pseudonymise("secret"), TypeError, "not one"),
        (lambda: KEY.pseudonymise([1.5, "secret"]), TypeError, "no one exact type"),
        (lambda: KEY.pseudonymise(pa.array([["secret"]])), TypeError, "one plain value"),
        (lambda: KEY.pseudonymise(pl.Series([object()])), TypeError, "Python objects"),
        (lambda: KEY.pseudonymise(pa.table({"a": [1]})), TypeError, "columns="),
        (lambda: KEY.pseudonymise(pd.DataFrame({"a": [1]})), TypeError, "one column at a time"),
        (lambda: KEY.pseudonymise(pa.table({"a": [1]}), columns=["b"]), ValueError, "not among"),
        (
            lambda: KEY.pseudonymise([*range(70000), old]),
            ValueError,
            "index 70000: it is a pseudonym",
        ),
        (lambda: token.move([old, None, "secret"]), ValueError, "index 2: it is no pseudonym"),
        (lambda: oprf.Token.between(KEY, KEY), ValueError, "the same"),
        (lambda: pickle.dumps(token), TypeError, "not pickled"),
    ]:
        with pytest.raises(error, match=phrase) as caught:
            call()
        assert "secret" not in str(caught.value)


def copy_parquet(folder, *columns, flags=("--key-file=key",), names=("in.parquet", "out.parquet")):
    chosen = [f"--column={column}" for column in columns]
    return command(folder, "pseudonymise", *flags, *chosen, f"--output={names[1]}", names[0])


@pytest.mark.parametrize(
    "settings",
    [
        {"row_group_size": 40},
        {"compression": "zstd", "data_page_version": "2.0", "write_page_index": True},
        {"compression": None, "use_deprecated_int96_timestamps": True, "store_schema": False},
    ],
)
def test_each_column_of_parquet(orders, folder, settings):
    nested = pa.array([[{"k": i}] * (i % 3) for i in range(len(orders))])
    pq.write_table(orders.add_column(1, "nested", nested), folder / "in.parquet", **settings)
    source = pq.read_table(folder / "in.parquet")
    for columns in [*([name] for name in orders.column_names), orders.column_names[::-1]]:
        assert copy_parquet(folder, *columns) == ""
        assert pq.read_table(folder / "out.parquet") == KEY.pseudonymise(source, columns=columns)
    assert (
        copy_parquet(
            folder, *columns, flags=["--token=token"], names=("out.parquet", "next.parquet")
        )
        == ""
    )
    assert pq.read_table(folder / "next.parquet") == NEXT.pseudonymise(source, columns=columns)
    assert "one plain value" in copy_parquet(folder, "nested")


def test_parquet_keeps_what_arrow_cannot_hold_and_nothing_of_the_old_values(folder):
    database = duckdb.connect()
    database.sql(
        "COPY (SELECT i, 'secret' || i % 50000 mail, INTERVAL (i) MONTH span, uuid() u,"
        " MAP {'a': i} m, ('{\"a\": ' || i || '}')::JSON j FROM range(200000) t(i))"
        f" TO '{folder}/in.parquet' (COMPRESSION uncompressed)"
    )
    assert copy_parquet(folder, "mail") == ""
    assert b"secret" not in (folder / "out.parquet").read_bytes()
    before, after = (
        database.sql(f"SELECT * EXCLUDE (mail) FROM '{folder}/{name}.parquet' WHERE i > 199000")
        for name in ("in", "out")
    )
    assert (after.types, after.fetchall()) == (before.types, before.fetchall())
    expected = KEY.pseudonymise([f"secret{i % 50000}" for i in range(200000)])
    assert pq.read_table(folder / "out.parquet", columns=["mail"])["mail"].to_pylist() == expected


def test_pandas_reads_the_copy(folder):
    frame = pd.DataFrame(
        {"id": pd.array([1, None], "Int64"), "kind": pd.Categorical(["a", "b"]), "n": [1, 2]},
        pd.Index(pd.to_datetime(["2026-01-01", "2026-01-02"], utc=True), name="at"),
    )
    frame.to_parquet(folder / "in.parquet")
    assert copy_parquet(folder, "id", "kind", "at") == ""
    found = pd.read_parquet(folder / "out.parquet")
    assert found.index.tolist() == KEY.pseudonymise(frame.index).to_pylist()
    assert (found["id"].iloc[0], found["kind"].iloc[1]) == tuple(KEY.pseudonymise([1, "b"]))
    assert found["n"].tolist() == pl.read_parquet(folder / "out.parquet")["n"].to_list() == [1, 2]
    pd.DataFrame({"n": [1]}, pd.RangeIndex(1, name="at")).to_parquet(folder / "in.parquet")
    assert "only as a range" in copy_parquet(folder, "at")


@pytest.mark.parametrize("ids", [["secret", "b"], range(1001, 1003)])
def test_no_value_stays_in_the_index(folder, ids):
    pd.DataFrame({"id": ids}, pd.Index(ids, name="id")).to_parquet(folder / "in.parquet")
    assert "index 'id' would keep the values" in copy_parquet(folder, "id")
    with pytest.raises(ValueError, match="index 'id' would keep the values"):
        KEY.pseudonymise(pq.read_table(folder / "in.parquet"), columns=["id"])


def test_half_a_rotation_of_parquet(folder):
    table = KEY.pseudonymise(pa.table({"a": [1], "b": [2]}), columns=["a", "b"])
    pq.write_table(table, folder / "in.parquet")
    moving = [CURVESUM, "pseudonymise", "--token=token", "--column=a", "--output=o", "in.parquet"]
    assert b"other columns" in subprocess.check_output(moving, cwd=folder, stderr=subprocess.STDOUT)


def test_a_list_of_uuids():
    value = uuid.UUID(int=2**100 + 10)
    assert (
        KEY.pseudonymise([value])
        == KEY.pseudonymise(pa.array([value.bytes], pa.uuid())).to_pylist()
    )


def test_nulls_and_faults_in_parquet(folder):
    schema = pa.schema([pa.field("mail", pa.string(), nullable=False)])
    for rows in [], ["", "a"]:
        pq.write_table(pa.table([rows], schema=schema), folder / "in.parquet")
        assert copy_parquet(folder, "mail") == ""
        assert pq.read_table(folder / "out.parquet") == pa.table(
            [KEY.pseudonymise(rows)], schema=schema
        )
    assert copy_parquet(folder, "mail", flags=["--key-file=key", "--empty-as-null"]) == ""
    assert pq.read_table(folder / "out.parquet")["mail"].to_pylist() == KEY.pseudonymise(
        [None, "a"]
    )
    (folder / "out.parquet").unlink()
    mails = [*map(str, range(30000)), *KEY.pseudonymise(["a"]), "secret"]
    pq.write_table(pa.table({"mail": mails}), folder / "in.parquet", row_group_size=20000)
    assert "row 30001: column 'mail': it is a pseudonym" in copy_parquet(folder, "mail")
    assert "row 30001: column 'mail': the value is not" in copy_parquet(
        folder, "mail", flags=["--key-file=key", "--type=mail=number"]
    )
    assert not (folder / "out.parquet").exists()

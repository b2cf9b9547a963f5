"""curvesum.oprf, alone and through the real server."""

import json
import pickle
import re
import subprocess
from pathlib import Path

import grpc
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from curvesum import oprf

CASES = json.loads(Path("tests/vectors/oprf.json").read_text())["cases"]
INPUTS = [f"user{i}@example.com" for i in range(20000)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['suite']}-{case['mode']}")
def test_known_answers(case):
    seed, info = bytes.fromhex(case["seed"]), bytes.fromhex(case["info"])
    key = oprf.Key.derive(seed, info, suite=case["suite"], verifiable=case["mode"] == 1)
    inputs = list(map(bytes.fromhex, case["inputs"]))
    client = oprf.Client(suite=key.suite, public_key=key.public_key if key.verifiable else None)
    blinded = client.blind(inputs)
    for outputs in key.evaluate(inputs), blinded.finalize(*key.blind_evaluate(blinded.points)):
        assert [output.hex() for output in outputs] == case["outputs"]


def test_every_kind_of_list_gives_the_same():
    key = oprf.Key.generate()
    expected = key.evaluate(INPUTS, threads=1)
    assert len(set(expected)) == len(INPUTS)
    chunked = pa.chunked_array([INPUTS[:7], INPUTS[7:]])
    for inputs in iter(INPUTS), chunked, pl.Series(INPUTS), pd.Series(INPUTS):
        assert key.evaluate(inputs) == expected
    blinded = oprf.Client().blind(chunked)
    assert blinded.finalize(key.blind_evaluate(blinded.points).evaluated) == expected


def test_bad_inputs():
    key = oprf.Key.generate()
    for inputs, error, phrase in [
        ("one", TypeError, "not str"),
        ([*INPUTS, None], TypeError, "input 20000 must be bytes or str"),
        ([*INPUTS, bytes(65535)], ValueError, "input 20000 has 65535 bytes"),
        (pa.array(["a", None]), ValueError, "null"),
        (pa.table({"a": ["b"]}), TypeError, "not Table"),
    ]:
        for call in key.evaluate, oprf.Client().blind:
            with pytest.raises(error, match=phrase):
                call(inputs)


def test_key_files(tmp_path):
    path = tmp_path / "key"
    command = ["python/curvesum/bin/curvesum", "keygen", "--verifiable", f"--output={path}"]
    printed = subprocess.check_output(command, text=True)
    key = oprf.Key.load(path)
    assert (key.public_key.hex(), key.verifiable) == (printed.strip(), True)
    key.save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == path.read_bytes()
    with pytest.raises(FileExistsError):
        key.save(path)
    with pytest.raises(TypeError):
        pickle.dumps(key)
    path.chmod(0o644)
    with pytest.raises(PermissionError, match="chmod 600"):
        oprf.Key.load(path)


@pytest.fixture
def service(tmp_path):
    """Its address, and its keys by their IDs."""
    keys = {"plain": oprf.Key.generate(suite="K-283"), "proven": oprf.Key.generate(verifiable=True)}
    command = ["service/curvesum-server", "--listen=127.0.0.1:0", "--max-messages=30000"]
    command.append("--max-evaluations-per-minute=20000")
    for name, key in keys.items():
        key.save(tmp_path / name)
        command.append(f"--oprf-key={name}={tmp_path / name}")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        yield re.search(r"listening on (\S+)", server.stderr.readline())[1], keys
        server.terminate()


def test_the_service_client(service):
    address, keys = service
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        public = keys["proven"].public_key
        for name, settings, phrase in [
            ("proven", {"public_key": oprf.Key.generate().public_key}, "the proof is wrong"),
            ("proven", {}, "needs its public key"),
            ("proven", {"suite": "gls254-sha256"}, "pass suite='gls254-blake3'"),
            ("other", {}, "no key 'other'"),
        ]:
            with pytest.raises(ValueError, match=phrase):
                oprf.ServiceClient(channel, name, **settings).evaluate(["a"])
        client = oprf.ServiceClient(channel, "proven", public_key=public)
        assert client.evaluate([]) == []
        assert client.evaluate(pa.array(INPUTS[:19900]), batch_size=10**6) == keys[
            "proven"
        ].evaluate(INPUTS[:19900])
        # That has used up the allowance, so these have to be tried again.
        plain = oprf.ServiceClient(channel, "plain", suite="K-283")
        assert plain.evaluate(INPUTS[:600], batch_size=200) == keys["plain"].evaluate(INPUTS[:600])
        hurried = oprf.ServiceClient(channel, "proven", public_key=public, timeout=1)
        with pytest.raises(grpc.RpcError, match="retry later"):
            hurried.evaluate(INPUTS[:3000])

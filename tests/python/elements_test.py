"""Multiset, Digest and hashing to a curve."""

import copy
import itertools
import json
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pytest

from curvesum import Digest, Multiset, _native, encode_to_curve, hash_to_curve

NUMBERS = [str(i) for i in range(1, 40_001)]


def cases_of(name):
    return json.loads(Path("tests/vectors", name).read_text())["cases"]


def test_known_digests():
    cases = [case for case in cases_of("counting.json") if case["count"] <= 100_000]
    assert cases
    for case in cases:
        found = Multiset(map(str, range(1, case["count"] + 1)), suite=case["suite"])
        assert str(found.digest()) == case["digest"]


def test_known_points():
    cases = cases_of("hash_to_curve.json")
    assert cases
    for case in cases:
        message = bytes(i % 251 for i in range(case["length"]))
        for function in (hash_to_curve, encode_to_curve):
            point = bytes.fromhex(case[function.__name__])
            assert function(message, case["dst"], suite=case["suite"]) == point
            assert function([message] * 3, case["dst"], suite=case["suite"]) == [point] * 3


def test_every_way_to_add_agrees():
    one_by_one = Multiset()
    for text in reversed(NUMBERS):
        one_by_one.add(text.encode())
    array = pa.array(NUMBERS)
    chunks = pa.chunked_array([array[:7], array[7:7], array[7:]])
    for elements in (NUMBERS, iter(NUMBERS), array, chunks, array.cast(pa.binary_view())):
        assert Multiset(elements) == one_by_one
    assert Multiset(NUMBERS, constant_time=True) == one_by_one
    assert Multiset(["é"]) == Multiset([b"\xc3\xa9"]) != Multiset(["é"], domain="d")


def test_arithmetic():
    a, b = Multiset(["a", "a", "b"]), Multiset(["b"])
    twice = Multiset()
    twice.add("a", 3)
    twice.remove("a")
    assert a - b == twice == a.digest() - b.digest()
    assert twice + b.digest() == a != twice
    twice += twice
    assert twice == Multiset(["a"] * 4)
    with pytest.raises(ValueError, match="cannot combine"):
        a += Multiset(suite="K-233")
    with pytest.raises(ValueError, match="domains"):
        a -= Multiset(domain="d")
    assert a == Multiset(["b", "a", "a"])


def test_values_survive_text_bytes_and_pickles():
    original = Multiset(["a"], suite="K-233", domain="d")
    digest = original.digest()
    assert Digest(str(digest)) == Digest.from_bytes(bytes(digest), "K-233") == digest
    assert {digest: 1}[pickle.loads(pickle.dumps(digest))] == 1
    for restored in (pickle.loads(pickle.dumps(original)), copy.copy(original)):
        restored.add("b")
        assert restored == Multiset(["a", "b"], suite="K-233", domain="d") != original


def broken_source():
    yield from NUMBERS
    raise OSError("disk")


@pytest.mark.parametrize(
    ("elements", "error", "message"),
    [
        ("abc", TypeError, "not one str"),
        (b"abc", TypeError, "not one bytes"),
        ({"a": 2}, TypeError, "mapping"),
        (["a", 1], TypeError, "index 1 must be bytes or str, not int"),
        ([*NUMBERS, None], TypeError, "index 40000"),
        (["a", "\udc80"], ValueError, "surrogate"),
        (broken_source(), OSError, "disk"),
        (pa.array([*NUMBERS, None]), ValueError, "index 40000: a null"),
        (pa.array([1]), TypeError, "int64"),
        (pa.table({"a": ["x"]}), TypeError, "digest_table"),
    ],
)
def test_a_failed_update_changes_nothing(elements, error, message):
    multiset = Multiset(["kept"])
    with pytest.raises(error, match=message):
        multiset.update(elements)
    assert multiset == Multiset(["kept"])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Multiset(suite="sect233k2"), ValueError, "sect233k1"),
        (lambda: Multiset(domain="x" * 201), ValueError, "limit of 200"),
        (lambda: Multiset().add("a", 2**63), ValueError, "64-bit"),
        (lambda: Multiset().add("a", 1.0), TypeError, "multiplicity"),
        (lambda: Digest("gls254-blake3:" + "f" * 64), ValueError, None),
        (lambda: hash_to_curve("m", ""), ValueError, "0 bytes"),
        (lambda: hash_to_curve(7, "tag"), TypeError, "int"),
        (lambda: hash_to_curve(pa.table({"a": ["x"]}), "tag"), TypeError, "Table"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_threads_share_one_multiset():
    shared = Multiset()

    def work(_):
        shared.update(NUMBERS)
        for text in NUMBERS[:999]:
            shared.remove(text)
        return shared.digest()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))
    assert shared == Multiset(NUMBERS[999:] * 8)


@pytest.mark.parametrize("elements", [NUMBERS, pa.array(NUMBERS)], ids=["list", "arrow"])
def test_update_releases_the_gil(elements):
    """With no timed switches, the other thread can run only if a call lets it."""
    gate, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(gate.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.set()
        for _ in itertools.takewhile(lambda _: not ran, range(2000)):
            Multiset(elements)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_points_of_arrow_arrays():
    messages = NUMBERS[:3000]
    for function in (hash_to_curve, encode_to_curve):
        expected = function(messages, "tag")
        assert function(pa.array(messages), "tag") == expected
        assert function(pa.chunked_array([messages[:5], messages[5:]]), "tag") == expected
    with pytest.raises(ValueError, match="at index 1: a null"):
        hash_to_curve(pa.array(["a", None]), "tag")


def test_secret_sums_merge_without_their_digests(monkeypatch):
    expected = Multiset(NUMBERS[:900]).digest()
    with monkeypatch.context() as patch:
        patch.delattr(_native.Sum, "digest")
        patch.delattr(_native.Sum, "merge_digest")
        secret = Multiset(NUMBERS[:500], constant_time=True)
        secret.update(pa.array(NUMBERS[500:1000]))
        result = secret - Multiset(NUMBERS[900:1000], constant_time=True)
    assert result == expected

"""One table with every kind of value, and its digest as the command reads it from CSV."""

import datetime as dt
import random
import subprocess
from decimal import Decimal

import pyarrow as pa
import pytest

import curvesum

ROWS = 150


def as_csv(value):
    if value is None:
        return ""
    if isinstance(value, bytes):
        value = "\\x" + value.hex()
    return '"' + str(value).replace('"', '""') + '"'


@pytest.fixture(scope="session")
def orders():
    pick = random.Random(1)
    start = dt.datetime(1969, 12, 30, tzinfo=dt.UTC)
    makers = {
        "id": (pa.int64(), lambda: pick.choice([-(2**63), 2**63 - 1, pick.randrange(99)])),
        "Name": (pa.string(), lambda: pick.choice(["", 'a,"b"\n', "Zoë", "long " * 40, "NULL"])),
        "price": (pa.decimal128(30, 2), lambda: Decimal(pick.randrange(-(9**20), 9**20)) / 10),
        "weight": (pa.float64(), lambda: pick.choice([pick.random(), 1e23, -0.0, 1e-7, 3.0])),
        "paid": (pa.bool_(), lambda: pick.random() < 0.5),
        "day": (pa.date32(), lambda: start.date() + dt.timedelta(pick.randrange(4))),
        "placed": (pa.timestamp("us", "UTC"), lambda: start + dt.timedelta(pick.random() * 9)),
        "label": (pa.binary(), lambda: pick.randbytes(pick.randrange(20))),
    }
    table = pa.table(
        {
            name: pa.array([make() if pick.random() < 0.9 else None for _ in range(ROWS)], kind)
            for name, (kind, make) in makers.items()
        }
    )
    return pa.concat_tables([table, table.slice(0, 5)])


@pytest.fixture(scope="session")
def orders_digest(orders):
    rows = [orders.column_names, *(row.values() for row in orders.to_pylist())]
    text = "".join(",".join(map(as_csv, row)) + "\n" for row in rows)
    types = "id=number price=number weight=number paid=bool day=date placed=timestamp label=hex"
    command = ["python/curvesum/bin/curvesum", "digest", "--total", "--format=csv"]
    command += [f"--type={each}" for each in types.split()]
    return curvesum.Digest(subprocess.check_output(command, input=text, encoding="utf-8"))

"""A program that was written against the Python names of release 0.2 that need no pyarrow."""

import pickle
from pathlib import Path

import curvesum
from curvesum import oprf

sketch = pickle.loads(Path("sketch.pickle").read_bytes())
print(sketch.capacity, sketch.digest(), sketch == curvesum.Sketch("orders.csv", capacity=1))
stored = curvesum.Sketch.from_bytes(Path("orders.sketch").read_bytes())
print((stored + stored).digest(), curvesum.Sketch.from_bytes(bytes(stored)) == stored)
print(curvesum.digest_source("sqlite:shop.db#orders", columns=["id", "total"], round={"total": 0}))

for key in (oprf.Key.load("secret.key"), oprf.Key.derive(b"s" * 32, b"info")):
    client = oprf.Client(public_key=key.public_key if key.verifiable else None)
    blinded = client.blind(["apple"])
    answer = key.blind_evaluate(blinded.points)
    (output,) = blinded.finalize(answer.evaluated, answer.proof)
    print(key.suite, key.public_key.hex(), output.hex(), key.evaluate(["apple"]) == [output])

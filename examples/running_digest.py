r"""Keeps a running digest of a change log on standard input: "+row" adds, and "-row" removes.

    printf '+a\n+b\n-a\n' | ./bazelw run //examples:running_digest -- 127.0.0.1:50051

The client holds the digest, and each call maps the old one to the new one. So a call can be sent
again, to any server, and no change counts twice.
"""

import itertools
import random
import sys
import time

import curvesum_pb2
import curvesum_pb2_grpc
import grpc

CHANGES_PER_CALL = 10_000
ATTEMPTS = 8
# RESOURCE_EXHAUSTED can also mean a request that is too large, which the last attempt reports.
PASSING = (
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.CANCELLED,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.RESOURCE_EXHAUSTED,
)


def apply(stub: curvesum_pb2_grpc.CurveHashServiceStub, digest: str, changes: list[bytes]) -> str:
    request = curvesum_pb2.HashMultisetRequest(base_digest=digest, expected_requests=1)
    for change in changes:
        side = request.add if change.startswith(b"+") else request.remove
        side.items.append(change[1:])
    attempt = 1
    while True:
        try:
            response = stub.HashMultiset(request, timeout=30)
            if response.elements != len(changes):
                sys.exit(
                    f"running_digest: the server got {response.elements} changes of {len(changes)}"
                )
            return str(response.digest)
        except grpc.RpcError as error:
            if error.code() not in PASSING or attempt == ATTEMPTS:
                sys.exit(f"running_digest: {error.code().name}: {error.details()}")
            print(f"running_digest: {error.code().name}; retrying", file=sys.stderr)
        time.sleep(0.1 * 2**attempt * random.uniform(0.5, 1))
        attempt += 1


def read_change(number: int, line: bytes) -> bytes:
    if not line.startswith((b"+", b"-")):
        sys.exit(f"running_digest: line {number} starts with neither + nor -")
    return line.removesuffix(b"\n").removesuffix(b"\r")


def main() -> None:
    with grpc.insecure_channel(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051") as channel:
        stub = curvesum_pb2_grpc.CurveHashServiceStub(channel)
        changes = itertools.starmap(read_change, enumerate(sys.stdin.buffer, 1))
        digest = ""
        while batch := list(itertools.islice(changes, CHANGES_PER_CALL)):
            digest = apply(stub, digest, batch)
            print(digest, flush=True)


if __name__ == "__main__":
    main()

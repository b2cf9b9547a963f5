"""Talks to `curvesum remote` through protobuf's own Python runtime."""

import struct
import subprocess

from tests.cli import link_pb2
from tests.cli.harness import CURVESUM

VERSION = 5


def flags(**words):
    return {"flags": [{"name": name.encode(), "words": each} for name, each in words.items()]}


def find(name, version=VERSION):
    return {"find": {"version": version, "name": name.encode(), "memory": 1 << 20}}


def replies_to(*requests, folder=None):
    """Each request is a dict with the one member of a Request. The last must end the exchange."""
    messages = [link_pb2.Request(**request).SerializeToString() for request in requests]
    sent = b"".join(struct.pack("<I", len(message)) + message for message in messages)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([CURVESUM, "remote"], bufsize=0, cwd=folder, **pipes) as remote:
        remote.stdin.write(sent)  # It stays open, since no scan goes on for a caller that has left.
        greeting, _, rest = remote.stdout.read().partition(b"\n")
    assert greeting == b"\x89curvesum diff %d" % VERSION
    replies = []
    while rest:
        end = 4 + struct.unpack("<I", rest[:4])[0]
        replies.append(link_pb2.Reply.FromString(rest[4:end]))
        rest = rest[end:]
    return replies


def columns_of(url, **words):
    """The own name and the native type of each column of a database's table, by its folded name."""
    reply = replies_to(find(url), {"open": {"flags": flags(format=[b"database"], **words)}}, {})[1]
    return {
        column.name.decode(): (column.own_name.decode(), column.native_type.decode())
        for column in reply.schema.columns
    }

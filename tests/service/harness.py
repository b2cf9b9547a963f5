"""Runs the real server on loopback."""

import json
import os
import re
import signal
import subprocess
import time
import unittest
import urllib.request
from pathlib import Path

import curvesum_pb2 as api
import curvesum_pb2_grpc
import grpc
import health_pb2
import health_pb2_grpc

SERVER = "service/curvesum-server"
# The server is on loopback, whatever proxy the environment names.
CHANNEL_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
# Most of a second of work, and many seconds on the portable back end.
SLOW = api.HashMultisetRequest(
    suite="sect571r1",
    add=api.Elements(lengths=[0] * 60000),
    multiplicities=[2**63 - 1] * 60000,
)


def vectors(name):
    cases = json.loads(Path("tests/vectors", name).read_text())["cases"]
    assert cases
    return cases


def items(*elements):
    return api.Elements(items=elements)


def packed(*elements):
    return api.Elements(packed=b"".join(elements), lengths=map(len, elements))


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)


class Server:
    def __init__(self, *flags, backend=""):
        command = [SERVER, "--metrics-listen=127.0.0.1:0", *flags]
        if not any(flag.startswith("--listen") for flag in flags):
            command.append("--listen=127.0.0.1:0")
        environment = os.environ | {"CURVESUM_BACKEND": backend}
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment)
        self.metrics_url = self.logged(r"metrics on (\S+)")
        self.address = self.logged(r"listening on (\S+)")
        self.channel = grpc.insecure_channel(self.address, CHANNEL_OPTIONS)
        self.stub = curvesum_pb2_grpc.CurveHashServiceStub(self.channel)

    def logged(self, pattern):
        for line in self.process.stderr:
            if match := re.search(pattern, line):
                return match[1]
        raise AssertionError(f"the server ended with status {self.process.wait()}")

    def health(self, service=""):
        request = health_pb2.HealthCheckRequest(service=service)
        response = health_pb2_grpc.HealthStub(self.channel).Check(request)
        return health_pb2.HealthCheckResponse.ServingStatus.Name(response.status)

    def metrics(self):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.metrics_url) as page:
            rows = [line.rsplit(" ", 1) for line in page.read().decode().splitlines()]
        return {name: float(value) for name, value in rows if not name.startswith("#")}

    def calls(self, method, code):
        return self.metrics().get(f'curvesum_calls_total{{code="{code}",method="{method}"}}', 0)

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / 100

    def wait_until_busy(self):
        start = self.cpu_seconds()
        wait_until(lambda: self.cpu_seconds() >= start + 0.05)

    def stop(self):
        """Returns the exit status and the rest of the log."""
        self.channel.close()
        self.process.send_signal(signal.SIGTERM)
        with self.process as process:
            log = process.stderr.read() if not process.stderr.closed else ""
        return self.process.returncode, log


class ServerTest(unittest.TestCase):
    def start(self, *flags, **settings):
        server = Server(*flags, **settings)
        self.addCleanup(lambda: self.assertEqual(server.stop()[0], 0))
        return server

    def assert_fails(self, call, code, phrase=""):
        with self.assertRaises(grpc.RpcError) as caught:
            call()
        self.assertEqual(caught.exception.code().name, code, caught.exception.details())
        self.assertIn(phrase, caught.exception.details())

    def assert_does_not_start(self, flags, phrase):
        result = subprocess.run(
            [SERVER, *flags], capture_output=True, text=True, timeout=30, check=False
        )
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertIn(phrase, result.stderr)

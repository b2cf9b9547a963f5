"""Addresses, TLS and mutual TLS."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import curvesum_pb2 as api
import curvesum_pb2_grpc
import grpc
from tests.service.harness import CHANNEL_OPTIONS, ServerTest


class ListeningTest(ServerTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.issue("ca")
        self.issue("server", "-CA", self.folder / "ca.pem", "-CAkey", self.folder / "ca.key")

    def issue(self, name, *flags, key=("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256")):
        subject = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
        files = ["-out", self.folder / f"{name}.pem", "-keyout", self.folder / f"{name}.key"]
        command = ["../tools/openssl", "req", "-x509", "-nodes", *key, *subject, *files, *flags]
        subprocess.run(command, check=True, capture_output=True)

    def tls(self, certificate="server.pem", key="server.key"):
        return [f"--tls-cert={self.folder / certificate}", f"--tls-key={self.folder / key}"]

    def call(self, server, trusted="ca", client=None):
        names = [f"{trusted}.pem", *([f"{client}.key", f"{client}.pem"] if client else [])]
        credentials = grpc.ssl_channel_credentials(*((self.folder / n).read_bytes() for n in names))
        with grpc.secure_channel(server.address, credentials, CHANNEL_OPTIONS) as channel:
            stub = curvesum_pb2_grpc.CurveHashServiceStub(channel)
            return stub.GetServerInfo(api.GetServerInfoRequest(), timeout=20)

    def test_tls(self):
        self.issue("stranger")
        server = self.start(*self.tls())
        self.assertTrue(self.call(server).version)
        self.assert_fails(lambda: self.call(server, trusted="stranger"), "UNAVAILABLE")
        self.assert_fails(server.health, "UNAVAILABLE")

    def test_mutual_tls(self):
        self.issue("client", "-CA", self.folder / "ca.pem", "-CAkey", self.folder / "ca.key")
        self.issue("stranger")
        server = self.start(*self.tls(), f"--tls-client-ca={self.folder / 'ca.pem'}")
        self.assertTrue(self.call(server, client="client").version)
        self.assert_fails(lambda: self.call(server), "UNAVAILABLE")
        self.assert_fails(lambda: self.call(server, client="stranger"), "UNAVAILABLE")

    def test_bad_certificates(self):
        self.issue("weak", key=["-newkey", "rsa:512"])
        self.issue("old", "-not_before", "20200101000000Z", "-not_after", "20200102000000Z")
        for flags, phrase in [
            (self.tls("weak.pem", "weak.key"), "weak.key: a key of 512 bits is too weak"),
            (self.tls("missing"), "missing: No such file"),
            (self.tls("server.key"), "server.key: it holds no certificate"),
            (self.tls(key="server.pem"), "no unencrypted private key"),
            (self.tls(key="ca.key"), "ca.key: this is not the key of"),
            (self.tls("old.pem", "old.key"), "has expired"),
            (
                [*self.tls(), f"--tls-client-ca={self.folder / 'ca.key'}"],
                "ca.key: it holds no certificate",
            ),
            ([*self.tls(), "--tls-client-ca", ""], "the path is empty"),
            (self.tls()[:1], "--tls-key"),
            (["--tls-client-ca=ca.pem"], "--tls-cert"),
        ]:
            self.assert_does_not_start(["--listen=127.0.0.1:0", *flags], phrase)

    def test_two_servers_never_share_a_port(self):
        port = self.start().address.split(":")[1]
        self.assert_does_not_start([f"--listen=localhost:{port}"], "Address already in use")
        flags = ["--listen=127.0.0.1:0", f"--metrics-listen=127.0.0.1:{port}"]
        self.assert_does_not_start(flags, "Address already in use")

    def test_bad_flags(self):
        for flag, phrase in [
            ("--listen=0.0.0.0:0", "--allow-plaintext"),
            ("--listen=[::]:0", "--allow-plaintext"),
            ("--metrics-listen=0.0.0.0:0", "--allow-plaintext"),
            ("--listen=50051", "not an IP address and a port"),
            ("--listen=127.0.0.1:65536", "not an IP address and a port"),
            ("--threads=0", "--threads"),
            ("--shutdown-grace=nan", "plain number"),
            ("--max-request-bytes=16M", "plain number"),
            ("--max-messages=-1", "--max-messages"),
        ]:
            self.assert_does_not_start([flag], phrase)


if __name__ == "__main__":
    unittest.main()

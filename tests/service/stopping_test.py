"""Cancellation and shutdown."""

import signal
import socket
import time
import unittest

import curvesum_pb2 as api
import health_pb2
import health_pb2_grpc
from tests.service.harness import (
    SLOW,
    OpenStream,
    ServerTest,
    items,
    vectors,
    wait_until,
)
from tests.service.raw_client import SERVICE, H2Connection, framed

APPLE = vectors("multiset.json")[2]["digest"]
SMALL = api.HashMultisetRequest(add=items(b"apple"))


class StoppingTest(ServerTest):
    def test_cancellation_and_deadlines_stop_the_work(self):
        server = self.start("--threads=1", backend="portable")
        stream = server.stub.StreamHashMultiset.future(iter(OpenStream(self, SLOW)))
        server.wait_until_busy()
        stream.cancel()
        self.assert_fails(lambda: server.stub.HashMultiset(SLOW, timeout=0.5), "DEADLINE_EXCEEDED")
        wait_until(lambda: server.calls("StreamHashMultiset", "CANCELLED") == 1)
        wait_until(
            lambda: server.metrics()['curvesum_call_seconds_count{method="HashMultiset"}'] == 1
        )
        # Only requests that ran to their end are counted.
        self.assertEqual({v for k, v in server.metrics().items() if "elements_total" in k}, {0})

    def test_shutdown_lets_calls_finish(self):
        server = self.start("--shutdown-delay=1", "--shutdown-grace=120")
        stream = OpenStream(self, SMALL)
        call = server.stub.StreamHashMultiset.future(iter(stream))
        server.wait_for("streams", 1)
        server.process.send_signal(signal.SIGTERM)
        server.logged("(shutting down)")
        self.assertEqual(server.health(), "NOT_SERVING")
        wait_until(lambda: server.stub.HashMultiset.future(SMALL).code().name == "UNAVAILABLE")
        stream.close()
        self.assertEqual(call.result().digest, APPLE)
        self.assertEqual(server.process.wait(timeout=60), 0)

    def test_shutdown_does_not_wait_for_ever_and_gives_no_partial_digest(self):
        server = self.start("--shutdown-grace=0.1", "--threads=1", backend="portable")
        calls = [
            server.stub.StreamHashMultiset.future(iter(OpenStream(self, r))) for r in (SMALL, SLOW)
        ]
        server.wait_until_busy()
        server.process.send_signal(signal.SIGTERM)
        self.assertEqual(server.process.wait(timeout=60), 0)
        for call in calls:
            self.assertIn(call.code().name, ("UNAVAILABLE", "CANCELLED"))

    def test_shutdown_lets_a_client_read_its_last_response(self):
        server = self.start("--shutdown-grace=120")
        with socket.create_connection(server.address.split(":")) as link:
            wire = H2Connection()
            wire.initiate_connection()
            headers = [(":method", "POST"), (":scheme", "http"), (":authority", "test")]
            headers += [(":path", SERVICE + "HashMultiset"), ("content-type", "application/grpc")]
            wire.send_headers(1, headers)
            wire.send_data(1, framed(SMALL.SerializeToString()), end_stream=True)
            link.sendall(wire.data_to_send())
            wait_until(lambda: server.calls("HashMultiset", "OK") == 1)
            server.process.send_signal(signal.SIGTERM)
            # A closed socket would answer the first of these with a reset, and the next would fail.
            for _ in range(4):
                time.sleep(0.4)
                wire.increment_flow_control_window(1)
                link.sendall(wire.data_to_send())
            self.assertIn(APPLE.encode(), link.makefile("rb").read())
        self.assertEqual(server.process.wait(timeout=20), 0)

    def test_watchers_and_silent_connections_do_not_hold_up_shutdown(self):
        server = self.start("--shutdown-grace=3600")
        health = health_pb2_grpc.HealthStub(server.channel)
        other = health_pb2.HealthCheckRequest(service="other")
        self.assert_fails(lambda: health.Check(other), "NOT_FOUND")
        known, unknown = health.Watch(health_pb2.HealthCheckRequest()), health.Watch(other)
        name = health_pb2.HealthCheckResponse.ServingStatus.Name
        self.assertEqual(name(next(known).status), "SERVING")
        self.assertEqual(name(next(unknown).status), "SERVICE_UNKNOWN")
        self.enterContext(socket.create_connection(server.address.split(":")))
        self.raw(server).call("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo")
        server.wait_for("connections", 3)
        server.process.send_signal(signal.SIGTERM)
        self.assertEqual(name(next(known).status), "NOT_SERVING")
        self.assert_fails(lambda: next(known), "UNAVAILABLE", "shutting down")
        self.assertEqual(server.process.wait(timeout=20), 0)


if __name__ == "__main__":
    unittest.main()

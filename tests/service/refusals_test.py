"""Bad requests, limits, cancellation and shutdown."""

import queue
import signal
import time
import unittest

import curvesum_pb2 as api
import grpc
from tests.service.harness import SLOW, ServerTest, items, packed, vectors, wait_until

APPLE = vectors("multiset.json")[2]["digest"]
OTHER_SUITE = "sect283k1-blake3:00"


class OpenStream:
    """Requests that a test hands to a streaming call one by one."""

    def __init__(self, test, *first):
        self.requests = queue.Queue()
        for request in first:
            self.requests.put(request)
        test.addCleanup(self.close)

    def __iter__(self):
        return iter(self.requests.get, None)

    def close(self):
        self.requests.put(None)


class BadRequestsTest(ServerTest):
    def setUp(self):
        self.server = self.start()
        self.stub = self.server.stub

    def assert_invalid(self, method, request, phrase):
        self.assert_fails(lambda: method(request), "INVALID_ARGUMENT", phrase)

    def test_hash_to_curve(self):
        for fields, phrase in [
            ({}, "dst: the domain separation tag has 0 bytes"),
            ({"dst": b"t" * 256}, "dst: the domain separation tag has 256 bytes"),
            ({"dst": b"CURVESUM-1"}, "reserved"),
            ({"dst": b"t", "suite": "gls255\n"}, 'suite: unknown suite "gls255\\n"'),
            (
                {"dst": b"t", "messages": api.Elements(packed=b"ab")},
                "messages.lengths: they add up to 0",
            ),
        ]:
            request = api.HashToCurveRequest(**fields)
            self.assert_invalid(self.stub.HashToCurve, request, phrase)
            responses = self.stub.StreamHashToCurve(
                iter([api.HashToCurveRequest(dst=b"t"), request])
            )
            next(responses)
            self.assert_invalid(next, responses, "request 1: ")

    def test_multisets(self):
        for fields, phrase in [
            ({"suite": "md5"}, "suite: unknown suite"),
            ({"domain": b"d" * 201}, "domain: "),
            ({"base_digest": APPLE[:-2]}, "base_digest: not a gls254 point"),
            ({"base_digest": OTHER_SUITE}, "base_digest: cannot combine"),
            ({"add": api.Elements(items=[b"a"], packed=b"b", lengths=[1])}, "add: it has both"),
            ({"add": api.Elements(items=[b"a"], lengths=[0])}, "add: it has both"),
            (
                {"remove": api.Elements(packed=b"abc", lengths=[1, 1])},
                "remove.lengths: they add up to 2",
            ),
            ({"add": api.Elements(packed=b"a", lengths=[1, 2**32 - 1, 1])}, "add.lengths[1]: "),
            (
                {"add": items(b"a", b"b"), "multiplicities": [1]},
                "multiplicities: there are 1 for the 2",
            ),
            ({"remove": items(b"a"), "multiplicities": [1]}, "multiplicities: "),
        ]:
            request = api.HashMultisetRequest(**fields)
            self.assert_invalid(self.stub.HashMultiset, request, phrase)
            self.assert_invalid(
                self.stub.StreamHashMultiset, iter([request]), f"request 0: {phrase}"
            )

    def test_a_stream_keeps_its_first_settings(self):
        for field, value in [("suite", "K-283"), ("domain", b"other"), ("base_digest", APPLE)]:
            stream = [
                api.HashMultisetRequest(add=items(b"a")),
                api.HashMultisetRequest(**{field: value}),
            ]
            self.assert_invalid(
                self.stub.StreamHashMultiset, iter(stream), f"request 1: {field}: it contradicts"
            )

    def test_merges(self):
        for fields, phrase in [
            ({}, "no digest"),
            ({"subtract": ["apple"]}, "subtract[0]: "),
            ({"add": [APPLE] * 70 + ["", "x"] * 70}, "add[70]: "),
            ({"add": [APPLE], "subtract": [APPLE, OTHER_SUITE]}, "subtract[1]: cannot combine"),
        ]:
            self.assert_invalid(self.stub.MergeDigests, api.MergeDigestsRequest(**fields), phrase)

    def test_bytes_that_are_no_request(self):
        method = self.server.channel.unary_unary("/curvesum.v1.CurveHashService/HashMultiset")
        for wire in [
            b"\xff",
            b"\x00",
            b"\x22\x05\x0a",
            b"\x0a\x01\xff",
            b"\x22\x02\x0a\x05",
            b"\x7b" * 999,
        ]:
            self.assert_invalid(method, wire, "not a valid curvesum.v1.HashMultisetRequest")
        # A field from a later version is ignored.
        self.assertIn(b"gls254-blake3:00", method(b"\xa2\x06\x01x\xa8\x06\x01"))

    def test_the_default_limits(self):
        huge = api.HashMultisetRequest(add=items(bytes(16 << 20)))
        for method, request, phrase in [
            (self.stub.HashMultiset, huge, "16777216"),
            (
                self.stub.StreamHashMultiset,
                iter([api.HashMultisetRequest(add=items(b"a")), huge]),
                "16777216",
            ),
            (
                self.stub.HashToCurve,
                api.HashToCurveRequest(dst=b"t", messages=items(*[b""] * 50001)),
                "--max-messages",
            ),
            (
                self.stub.HashMultiset,
                api.HashMultisetRequest(
                    add=packed(*[b""] * 500001), remove=packed(*[b""] * 500000)
                ),
                "elements: 1000001",
            ),
            (
                self.stub.HashMultiset,
                api.HashMultisetRequest(add=items(*[b""] * 3000000)),
                "values in the request: 3000001",
            ),
            (
                self.stub.HashMultiset,
                api.HashMultisetRequest(
                    add=packed(*[b""] * 70000), multiplicities=[-(2**63)] * 70000
                ),
                "--max-multiplicity-bits",
            ),
            (self.stub.MergeDigests, api.MergeDigestsRequest(add=[APPLE] * 10001), "--max-digests"),
        ]:
            self.assert_fails(lambda m=method, r=request: m(r), "RESOURCE_EXHAUSTED", phrase)

    def test_compression_is_refused(self):
        request = api.HashMultisetRequest(add=items(bytes(1 << 20)))
        gzip = grpc.Compression.Gzip
        self.assert_fails(
            lambda: self.stub.HashMultiset(request, compression=gzip), "UNIMPLEMENTED"
        )


class LoadTest(ServerTest):
    SMALL = api.HashMultisetRequest(add=items(b"apple"))

    def assert_answers_soon(self, server):
        """A call gives up its place just after its client has heard from it."""
        wait_until(lambda: server.stub.HashMultiset.future(self.SMALL).code() == grpc.StatusCode.OK)

    def test_a_full_queue_refuses_at_once_and_recovers(self):
        server = self.start("--max-queued-requests=1", "--threads=1", backend="portable")
        slow = server.stub.HashMultiset.future(SLOW)
        server.wait_until_busy()
        self.assert_fails(
            lambda: server.stub.HashMultiset(self.SMALL),
            "RESOURCE_EXHAUSTED",
            "--max-queued-requests",
        )
        self.assertFalse(slow.done())
        slow.cancel()
        wait_until(lambda: server.calls("HashMultiset", "CANCELLED") == 1)
        self.assert_answers_soon(server)

    def test_a_large_request_shuts_out_only_large_ones(self):
        server = self.start("--max-queued-bytes=3000000", "--threads=1", backend="portable")
        slow = server.stub.HashMultiset.future(SLOW)
        server.wait_until_busy()
        self.assert_fails(
            lambda: server.stub.HashMultiset(SLOW), "RESOURCE_EXHAUSTED", "--max-queued-bytes"
        )
        self.assertEqual(server.stub.HashMultiset(self.SMALL).digest, APPLE)
        self.assertFalse(slow.done())
        slow.cancel()

    def test_idle_streams_are_counted_and_block_no_other_call(self):
        server = self.start("--max-streams=1", "--max-queued-requests=1")
        idle = OpenStream(self, api.HashToCurveRequest(dst=b"t"))
        responses = server.stub.StreamHashToCurve(iter(idle))
        next(responses)
        self.assert_fails(
            lambda: server.stub.StreamHashMultiset(iter([])), "RESOURCE_EXHAUSTED", "--max-streams"
        )
        self.assert_answers_soon(server)

    def test_a_slow_reader_is_not_run_ahead_of(self):
        server = self.start()
        request = api.HashToCurveRequest(dst=b"t", messages=packed(*[b""] * 50000))
        responses = server.stub.StreamHashToCurve(iter([request] * 200))
        next(responses)
        seen = [-1]

        def stalled():
            time.sleep(0.3)
            seen.append(server.metrics()['curvesum_elements_total{method="StreamHashToCurve"}'])
            return seen[-1] == seen[-2]

        wait_until(stalled)
        self.assertLess(seen[-1], 50 * 50000)
        responses.cancel()

    def test_cancellation_and_deadlines_stop_the_work(self):
        server = self.start("--threads=1", backend="portable")
        stream = server.stub.StreamHashMultiset.future(iter(OpenStream(self, SLOW)))
        server.wait_until_busy()
        stream.cancel()
        self.assert_fails(lambda: server.stub.HashMultiset(SLOW, timeout=1.5), "DEADLINE_EXCEEDED")
        wait_until(lambda: server.calls("StreamHashMultiset", "CANCELLED") == 1)
        wait_until(
            lambda: server.metrics()['curvesum_call_seconds_count{method="HashMultiset"}'] == 1
        )
        # Only requests that ran to their end are counted.
        self.assertEqual({v for k, v in server.metrics().items() if "elements_total" in k}, {0})

    def test_shutdown_lets_calls_finish(self):
        server = self.start("--shutdown-delay=3", "--shutdown-grace=120")
        expected = server.stub.HashMultiset(SLOW).digest
        calls = [server.stub.HashMultiset.future(SLOW) for _ in range(3)]
        server.wait_until_busy()
        server.process.send_signal(signal.SIGTERM)
        server.logged("(shutting down)")
        self.assertEqual(server.health(), "NOT_SERVING")
        self.assertEqual([call.result().digest for call in calls], [expected] * 3)
        self.assertEqual(server.process.wait(timeout=60), 0)

    def test_shutdown_does_not_wait_for_ever_and_gives_no_partial_digest(self):
        server = self.start("--shutdown-grace=0.1", "--threads=1", backend="portable")
        calls = [
            server.stub.StreamHashMultiset.future(iter(OpenStream(self, r)))
            for r in (self.SMALL, SLOW)
        ]
        server.wait_until_busy()
        server.process.send_signal(signal.SIGTERM)
        self.assertEqual(server.process.wait(timeout=60), 0)
        for call in calls:
            self.assertIn(call.code().name, ("UNAVAILABLE", "CANCELLED"))


if __name__ == "__main__":
    unittest.main()

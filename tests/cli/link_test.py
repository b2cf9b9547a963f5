"""The link carries the messages of link.proto, and its serving end checks each request."""

import sqlite3
import unittest
from contextlib import closing

from tests.cli.harness import CommandTest, record
from tests.cli.link import VERSION, columns_of, find, flags, replies_to

CSV = {"format": [b"csv"]}
OPEN = {"open": {"flags": flags(**CSV)}}
SCAN = {"scan": {"suite": b"gls254-blake3", "domain": b"d"}}


class LinkTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("t.csv", "Id,Note\n1,a\n2,b\n2,b\n")

    def replies(self, *requests):
        return replies_to(*requests, folder=self.folder)

    def test_a_whole_exchange(self):
        self.write("empty.csv", "id,note\n")
        self.output("sketch", "--domain=d", "--output=all", "t.csv")
        rows, _ = self.diff("--allow-empty", "all", "empty.csv")
        twice = next(bytes.fromhex(row["fingerprint"]) for row in rows if row["count"] == 2)
        typed = {"open": {"flags": flags(**CSV, type=[b"id", b"number"])}}
        side, schema, scan, element, end, _ = self.replies(
            find("t.csv"), typed, SCAN, {"fetch": {"fingerprints": twice}}, {}
        )
        self.assertEqual(side.side.info.extension, b"csv")
        self.assertEqual(
            [(c.name, c.own_name, c.given_type, c.position) for c in schema.schema.columns],
            [(b"id", b"Id", b"number", 0), (b"note", b"Note", b"", 1)],
        )
        digest = self.output("digest", "--total", "--format=csv", "--domain=d", "t.csv").strip()
        self.assertEqual((scan.scan.digest.decode(), scan.scan.elements), (digest, 3))
        self.assertEqual(element.element.element, record({"id": "2", "note": "b"}))
        (places,) = end.fetch_end.occurrences
        self.assertEqual((places.copies, places.first, places.second, places.third), (2, 3, 4, 0))

    def test_a_column_keeps_its_own_name_and_native_type(self):
        with closing(sqlite3.connect(self.folder / "t.db")) as database:
            database.execute('CREATE TABLE t ("Unit Price" NUMERIC(9, 2), Other, Gone TEXT)')
        self.assertEqual(
            columns_of(
                f"sqlite:{self.folder}/t.db#t", rename=[b"other", b"new"], exclude_columns=[b"gone"]
            ),
            {"unit price": ("Unit Price", "NUMERIC(9, 2)"), "new": ("Other", "")},
        )

    def test_another_version_or_an_unknown_flag_is_named(self):
        _, reply = self.replies(find("t.csv"), {"open": {"flags": flags(new=[b"true"])}})
        self.assertIn(b"has no flag 'new'", reply.failure.message)
        (reply,) = self.replies(find("t.csv", version=VERSION + 1), OPEN)
        self.assertIn(b"the calling curvesum is newer", reply.failure.message)

    def test_a_bad_request_is_the_last(self):
        start = find("t.csv")
        for requests in (
            [{}],
            [OPEN],
            [{"tables": {}}],
            [{"table": {"name": b"t"}}],
            [{"find": start["find"] | {"memory": 1}}],
            [start, start],
            [start, SCAN],
            [start, {"open": {"flags": flags(rename=[b"a"])}}],
            [start, {"open": {"flags": flags(raw=[b"yes"])}}],
            [start, {"open": {"threads": 1 << 31}}],
            [start, OPEN, {"cells": {"cells": 128}}],
            [start, OPEN, {"fetch": {}}],
            [start, OPEN, {"scan": {"suite": b"none"}}],
            [start, OPEN, SCAN, {"cells": {"cells": 100}}],
            [start, OPEN, SCAN, {"cells": {"cells": 128, "known": 128}}],
            [start, OPEN, SCAN, {"cells": {"cells": 128, "bits": 1, "index": 2}}],
            [start, OPEN, SCAN, {"find_similar": {"columns": 2, "key": [2]}}],
            [start, OPEN, SCAN, {"fetch": {"fingerprints": b"short"}}],
        ):
            with self.subTest(requests):
                failures = [each.failure.message for each in self.replies(*requests, start)]
                malformed = b"the other end sent a malformed message"
                self.assertEqual(failures, [b""] * (len(requests) - 1) + [malformed])


if __name__ == "__main__":
    unittest.main()

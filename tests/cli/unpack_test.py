"""gzip, zstd and UTF-16."""

import bz2
import gzip
import lzma
import random
import subprocess
import sys
import unittest
from pathlib import Path

from tests.cli.harness import CommandTest

TEXT = "".join(f"x{random.Random(i).random()},é😀\n" for i in range(30_000)).encode()


def zstd(data):
    return subprocess.check_output([Path(sys.prefix, "bin/zstd"), "-c"], input=data)


class UnpackTest(CommandTest):
    def test_every_member_and_frame_counts(self):
        expected = self.digest(TEXT)
        skippable = b"\x50\x2a\x4d\x18\x01\x00\x00\x00x"
        for pack in (gzip.compress, zstd, lambda part: skippable + zstd(part)):
            parts = [TEXT[:1001], b"", TEXT[1001:]]
            self.assertEqual(self.digest(b"".join(map(pack, parts))), expected)

    def test_gzip_may_be_padded_with_zeros(self):
        packed = gzip.compress(TEXT)
        for size in (1, 512, 1 << 20):
            self.assertEqual(self.digest(packed + bytes(size)), self.digest(TEXT))
            self.assert_refused(packed + bytes(size) + b"x", [], "corrupt")

    def test_utf16_and_layers(self):
        for flags in ([], ["--format=csv"]):
            expected = self.digest(TEXT, *flags)
            for encoding in ("utf-16-le", "utf-16-be", "utf-8"):
                data = ("\ufeff" + TEXT.decode()).encode(encoding)
                self.assertEqual(self.digest(data, *flags), expected)
                self.assertEqual(self.digest(zstd(gzip.compress(data)), *flags), expected)

    def test_a_cut_stream_is_an_error(self):
        for pack in (gzip.compress, zstd):
            packed = pack(TEXT)
            for size in (4, 12, len(packed) // 2, len(packed) - 1):
                self.assert_refused(packed[:size], [], "cut short")
            self.assert_refused(packed + packed[:20], [], "cut short")

    def test_a_corrupt_stream_is_an_error(self):
        for pack in (gzip.compress, zstd):
            packed = pack(TEXT)
            for place in (len(packed) // 2, len(packed) - 2):
                damaged = bytearray(packed)
                damaged[place] ^= 1
                self.assert_refused(bytes(damaged), [], "corrupt")
            self.assert_refused(packed + b"more lines\n", [], "corrupt")

    def test_bad_utf16_is_an_error(self):
        self.assert_refused(b"\xff\xfea\0b", [], "UTF-16", "cut short")
        self.assert_refused(b"\xff\xfe\x00\xd8", [], "UTF-16", "cut short")
        self.assert_refused(b"\xff\xfe\x00\xdca\0", [], "not valid in UTF-16")

    def test_other_formats_are_no_table(self):
        for data, name in (
            (lzma.compress(b"a\n1\n"), "xz"),
            (bz2.compress(b"a\n1\n"), "bzip2"),
            (b"PK\3\4\n1\n", "a zip file"),
            (b"PAR1\x15\n1\n", "Parquet"),
            ("id\n1\n".encode("utf-16-le"), "UTF-16"),
            ("id\n1\n".encode("utf-16-be"), "UTF-16"),
        ):
            self.assert_refused(data, ["--format=csv"], f"this is {name}")

    def test_layers_are_limited(self):
        data = b"a\n"
        for _ in range(4):
            data = gzip.compress(data)
        self.assertEqual(self.digest(data), self.digest("a"))
        self.assert_refused(gzip.compress(data), [], "more than 4 layers", "--raw")


if __name__ == "__main__":
    unittest.main()

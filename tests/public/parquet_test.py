"""The files of parquet-testing must have the digests of tests/vectors/parquet.json."""

import json
import os
import unittest
from pathlib import Path

from tests.cli.harness import CommandTest

FOLDER = Path(os.environ["CURVESUM_PUBLIC_VECTORS"], "parquet")


class ParquetTest(CommandTest):
    def test_every_file(self):
        cases = json.loads(Path("tests/vectors/parquet.json").read_bytes())["cases"]
        self.assertGreater(len(cases), 15)
        for case in cases:
            with self.subTest(case["file"]):
                line = self.output("digest", "--json", "--format=parquet", FOLDER / case["file"])
                found = json.loads(line)
                self.assertEqual(found["elements"], case["rows"])
                self.assertEqual(found["digest"], case["digest"])


if __name__ == "__main__":
    unittest.main()

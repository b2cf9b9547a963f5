"""Each CSV file of csv-spectrum must hold the rows of its JSON file."""

import json
import os
import unittest
from pathlib import Path

from tests.cli.harness import CommandTest

FOLDER = Path(os.environ["CURVESUM_PUBLIC_VECTORS"], "csv-spectrum")


class SpectrumTest(CommandTest):
    def test_every_file(self):
        files = sorted(FOLDER.glob("csvs/*.csv"))
        self.assertGreater(len(files), 10)
        for file in files:
            rows = json.loads((FOLDER / "json" / f"{file.stem}.json").read_bytes())
            status, out, _ = self.run_command("digest", "--total", "--format=csv", file)
            self.assertEqual((status, out.strip()), (0, self.digest_of_rows(rows)), file.name)


if __name__ == "__main__":
    unittest.main()

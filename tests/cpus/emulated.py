"""What the command must do on any CPU. A CommandTest supplies `runner` and `backend`."""

import gzip
import json
import os
import re
from collections import defaultdict
from pathlib import Path

FEW_FIELDS = re.compile("gls254|sect163|sect233")
# Curves over one field share their code, and so do the suites of one hash.
SUITES = re.compile(r"gls254-.*|sect(163r1|193r1|\d+k1)-blake3")


def cases_of(name):
    cases = json.loads(Path("tests/vectors", name).read_text())["cases"]
    if os.getenv("FEW_FIELDS"):
        cases = [case for case in cases if FEW_FIELDS.match(case.get("suite") or case["curve"])]
    assert cases, name
    return cases


class KnownAnswers:
    def printed(self, *arguments, stdin=b""):
        """The emulator warns of the features that it lacks, and the command of weak curves."""
        status, out, err = self.run_command(*arguments, stdin=stdin)
        self.assertEqual(status, 0, err)
        return out

    def test_it_picks_the_back_end(self):
        self.assertEqual(json.loads(self.printed("info", "--json"))["backend"], self.backend)

    def test_points(self):
        groups = defaultdict(list)
        for case in cases_of("hash_to_curve.json"):
            if SUITES.fullmatch(case["suite"]):
                groups[case["suite"], case["dst"]].append(case)
        self.assertGreater(len(groups), 4)
        for (suite, dst), cases in groups.items():
            # Three times, so that they fill the lanes.
            messages = [bytes(i % 251 for i in range(case["length"])) for case in cases] * 3
            text = "".join(message.hex() + "\n" for message in messages)
            command = ["point", "--format=hex", "--suite", suite, "--dst", dst]
            for flags, key in (([], "hash_to_curve"), (["--nonuniform"], "encode_to_curve")):
                expected = [case[key] for case in cases] * 3
                self.assertEqual(self.printed(*command, *flags, stdin=text).split(), expected)

    def test_digests_and_merges(self):
        for case in cases_of("counting.json"):
            if case["count"] > 1000:
                continue
            lines = [f"{i}\n".encode() for i in range(1, case["count"] + 1)]
            self.write("all.gz", gzip.compress(b"".join(lines)))
            self.write("twice", b"".join(lines[:600] * 2))
            manifest = self.printed("digest", "--suite", case["suite"], "all.gz", "twice")
            self.assertEqual(manifest.split()[0], case["digest"])
            merged = self.printed("merge", "--subtract", manifest.split()[2], stdin=manifest)
            self.assertEqual(merged.strip(), case["digest"])

    def test_records(self):
        case = json.loads(Path("tests/vectors/records.json").read_text())["cases"][0]
        table = '\ufeffname,ID\nZoë,01\r\n"a,b\n""c""",2e0\n'.encode("utf-16-be")
        flags = ["--total", "--format=csv", "--type=id=number"]
        self.assertEqual(self.printed("digest", *flags, stdin=table).strip(), case["digest"])

    def test_a_point_outside_the_subgroup_is_refused(self):
        cases = [case for case in cases_of("invalid_points.json") if case["why"] == "order 2n"]
        self.assertTrue(cases)
        for case in cases[:3]:
            status, out, _ = self.run_command("merge", f"{case['curve']}-blake3:{case['point']}")
            self.assertEqual((status, out), (2, ""))

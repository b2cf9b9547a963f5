"""Files, messages and names from a release still mean what they did."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import curvesum_pb2 as api
from tests.service.harness import SERVER, ServerTest

PROGRAMS = {
    "curvesum": Path("cli/curvesum").absolute(),
    "curvesum-optimize": Path("invert/optimizer/curvesum-optimize").absolute(),
    "curvesum-server": Path(SERVER).absolute(),
}
PACKAGE = Path("python").absolute()


def wire_form():
    """A line for each method and field, with all that a client depends on."""
    for method in api.DESCRIPTOR.services_by_name["CurveHashService"].methods:
        request = "stream " * method.client_streaming + method.input_type.full_name
        response = "stream " * method.server_streaming + method.output_type.full_name
        yield f"{method.full_name}({request}) returns ({response})"
    messages = list(api.DESCRIPTOR.message_types_by_name.values())
    for message in messages:
        messages += message.nested_types
        for field in message.fields:
            kind = field.message_type.full_name if field.message_type else f"type {field.type}"
            yield f"{field.full_name} = {field.number}: {'repeated ' * field.is_repeated}{kind}"


def cut_to(stored, found):
    """`found` without the keys that `stored` lacks, since a later release may add some."""
    if isinstance(stored, dict) and isinstance(found, dict):
        return {key: cut_to(stored[key], value) for key, value in found.items() if key in stored}
    if isinstance(stored, list) and isinstance(found, list) and len(stored) == len(found):
        return list(map(cut_to, stored, found))
    return found


class EveryRelease:
    """The tests work on a copy of the release's folder, in which secrets are private."""

    def setUp(self):
        super().setUp()
        self.stored = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for file in Path("tests/compatibility", self.RELEASE).iterdir():
            Path(shutil.copy(file, self.stored)).chmod(0o600)

    def run_program(self, program, *arguments, stdin=b"", status=0):
        command = [PROGRAMS[program], *arguments]
        result = subprocess.run(
            command, cwd=self.stored, input=stdin, capture_output=True, check=False
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout

    def output_of(self, *command, **options):
        return self.run_program(*command, **options).decode()

    def python(self, *arguments):
        environment = os.environ | {"PYTHONPATH": str(PACKAGE)}
        command = [sys.executable, "-BP", *arguments]
        return subprocess.check_output(command, cwd=self.stored, env=environment, text=True)

    def lines_of(self, name):
        lines = (self.stored / name).read_text().splitlines()
        self.assertTrue(lines)
        return lines

    def test_flags(self):
        for line in self.lines_of("flags.txt"):
            command, flags = line.split(": ")
            words = self.output_of(*command.split(), "--help").replace(",", " ").split()
            self.assertEqual([flag for flag in flags.split() if flag not in words], [], command)

    def test_the_cost_file(self):
        found = self.output_of(
            "curvesum-optimize", "search", "--field=127", "--costs=costs.json", "--json"
        )
        self.assertEqual(json.loads(found)["steps"][-1]["a"], 126)

    def test_the_wire_form(self):
        self.assertEqual(set(self.lines_of("wire_form.txt")) - set(wire_form()), set())

    def answers_to_calls(self, *server_flags):
        channel = self.start(*server_flags).channel
        for line in self.lines_of("calls.txt"):
            method, request, response = line.split()
            call = channel.unary_unary(f"/curvesum.v1.CurveHashService/{method}")
            yield method, call(bytes.fromhex(request)), response


class FirstReleaseTest(EveryRelease, ServerTest):
    RELEASE = "v0.1"

    def test_manifests(self):
        for name in ("manifest.txt", "manifest.json"):
            verdicts = self.output_of("curvesum", "check", name).splitlines()
            self.assertEqual([line[-4:] for line in verdicts], [": OK"] * len(self.lines_of(name)))

    def test_json_keeps_its_keys_and_values(self):
        stored = json.loads(self.lines_of("manifest.json")[0])
        flags = ["--format=csv", "--json", "--per-column"]
        found = json.loads(self.output_of("curvesum", "digest", *flags, "orders.csv"))
        self.assertEqual({key: found[key] for key in stored}, stored)

    def test_calls(self):
        for method, answer, response in self.answers_to_calls():
            seen = answer
            if method.endswith("HashMultiset"):  # A client of the release skips the newer fields.
                digest = api.HashMultisetResponse.FromString(answer).digest
                seen = api.HashMultisetResponse(digest=digest).SerializeToString()
            self.assertEqual(seen.hex(), response, method)

    def test_pickles(self):
        script = """import curvesum, pickle
multiset, digest = pickle.load(open("objects.pickle", "rb"))
multiset.add("b")
print(multiset == curvesum.Multiset(["a", "b"], domain="d"), digest == curvesum.Multiset(["a"]))"""
        self.assertEqual(self.python("-c", script), "True True\n")


class ReleaseWithDiffs(EveryRelease):
    def test_reports_on_stored_sketches_manifests_and_intersections(self):
        for line in self.lines_of("reports.jsonl"):
            stored = json.loads(line)
            with self.subTest(stored["command"]):
                printed = self.output_of(*stored["command"].split(), status=stored["status"])
                found = list(map(json.loads, printed.splitlines()))
                self.assertEqual(cut_to(stored["lines"], found), stored["lines"])


class SecondReleaseTest(ReleaseWithDiffs, ServerTest):
    RELEASE = "v0.2"

    def test_a_stored_request_is_answered(self):
        answer = ["intersect", "answer", "--column=name", "--request=request", "changed.csv"]
        (self.stored / "new").write_bytes(self.run_program("curvesum", *answer))
        finish = ["intersect", "finish", "--state=state", "--reply=new"]
        self.assertEqual(self.output_of("curvesum", *finish), "Zoë\n")

    def test_calls(self):
        for method, answer, response in self.answers_to_calls(
            f"--oprf-key=plain={self.stored}/plain.key"
        ):
            self.assertEqual(answer.hex(), response, method)

    def test_the_python_program(self):
        self.assertEqual(self.python("program.py"), (self.stored / "python.txt").read_text())


class ThirdReleaseTest(ReleaseWithDiffs, ServerTest):
    RELEASE = "v0.3"

    def test_stored_keys_and_tokens_give_the_stored_pseudonyms(self):
        for kind in ("csv", "jsonl", "parquet"):
            for how, source, stored in (
                ("--key-file=old.key", "orders", "old"),
                ("--key-file=new.key", "orders", "new"),
                ("--token=old-new.token", "old", "new"),
            ):
                flags = how, "--column=name", f"--output=out.{kind}"
                self.output_of("curvesum", "pseudonymise", *flags, f"{source}.{kind}")
                self.output_of("curvesum", "diff", f"out.{kind}", f"{stored}.{kind}")
        public = self.output_of("curvesum", "key", "public", "new.key")
        self.assertEqual(public, (self.stored / "new.pub").read_text())


if __name__ == "__main__":
    unittest.main()

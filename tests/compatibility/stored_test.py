"""Files, messages and names from a release still mean what they did."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

import curvesum_pb2 as api
from tests.service.harness import SERVER, ServerTest

STORED = Path("tests/compatibility/v0.1").absolute()
PROGRAMS = {
    "curvesum": Path("cli/curvesum").absolute(),
    "curvesum-optimize": Path("invert/optimizer/curvesum-optimize").absolute(),
    "curvesum-server": Path(SERVER).absolute(),
}


def output_of(program, *arguments, stdin=""):
    command = [PROGRAMS[program], *arguments]
    return subprocess.check_output(command, cwd=STORED, input=stdin, text=True)


def lines_of(name):
    lines = (STORED / name).read_text().splitlines()
    assert lines
    return lines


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


class StoredTest(ServerTest):
    def test_manifests(self):
        for name in ("manifest.txt", "manifest.json"):
            verdicts = output_of("curvesum", "check", name).splitlines()
            self.assertEqual([line[-4:] for line in verdicts], [": OK"] * len(lines_of(name)))

    def test_json_keeps_its_keys_and_values(self):
        stored = json.loads(lines_of("manifest.json")[0])
        flags = ["--format=csv", "--json", "--per-column"]
        found = json.loads(output_of("curvesum", "digest", *flags, "orders.csv"))
        self.assertEqual({key: found[key] for key in stored}, stored)

    def test_flags(self):
        for line in lines_of("flags.txt"):
            command, flags = line.split(": ")
            words = output_of(*command.split(), "--help").replace(",", " ").split()
            self.assertEqual([flag for flag in flags.split() if flag not in words], [], command)

    def test_the_cost_file(self):
        found = output_of(
            "curvesum-optimize", "search", "--field=127", "--costs=costs.json", "--json"
        )
        self.assertEqual(json.loads(found)["steps"][-1]["a"], 126)

    def test_the_wire_form(self):
        self.assertEqual(set(lines_of("wire_form.txt")) - set(wire_form()), set())

    def test_calls(self):
        channel = self.start().channel
        for line in lines_of("calls.txt"):
            method, request, response = line.split()
            call = channel.unary_unary(f"/curvesum.v1.CurveHashService/{method}")
            self.assertEqual(call(bytes.fromhex(request)).hex(), response, method)

    def test_pickles(self):
        script = """import curvesum, pickle, sys
multiset, digest = pickle.load(sys.stdin.buffer)
multiset.add("b")
print(multiset == curvesum.Multiset(["a", "b"], domain="d"), digest == curvesum.Multiset(["a"]))"""
        printed = subprocess.check_output(
            [sys.executable, "-BPc", script],
            input=(STORED / "objects.pickle").read_bytes(),
            env=os.environ | {"PYTHONPATH": "python"},
        )
        self.assertEqual(printed, b"True True\n")


if __name__ == "__main__":
    unittest.main()

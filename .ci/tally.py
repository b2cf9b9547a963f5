"""Counts the test cases of one `bazel test` from its build events and the XML files they name."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

_EXIT_TESTS_FAILED = 3
_UNITTEST_PASSED = re.compile(r"^Ran (\d+) tests? in .*\n\nOK(?: \(skipped=(\d+))?", re.MULTILINE)


@dataclass(frozen=True)
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.passed + other.passed, self.failed + other.failed, self.skipped + other.skipped
        )

    def __str__(self) -> str:
        skipped = f", {self.skipped} skipped" if self.skipped else ""
        return f"{self.passed} passed, {self.failed} failed{skipped}"


def failure(reason: str) -> Tally:
    """One failure that belongs to no test case, with its reason printed."""
    print(f"FAILED: {reason}")
    return Tally(failed=1)


def count_unittest(log: str) -> Tally:
    """Counts a run of Python's unittest that did not fail, from its closing lines."""
    closing = _UNITTEST_PASSED.search(log)
    if not closing:
        return failure("no test case ran")
    ran, skipped = int(closing[1]), int(closing[2] or 0)
    return Tally(passed=max(ran - skipped, 0), skipped=skipped)


def _count_case(case: ElementTree.Element) -> Tally:
    if case.find("failure") is not None or case.find("error") is not None:
        return Tally(failed=1)
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return Tally(skipped=1)
    return Tally(passed=1)


def _count_report(path: Path) -> Tally:
    try:
        report = ElementTree.parse(path)
    except (OSError, ElementTree.ParseError) as error:
        return failure(f"cannot read {path}: {error}")
    tally = sum(map(_count_case, report.iter("testcase")), Tally())

    # For a program that writes no XML, Bazel reports one case and quotes the log. With Python's
    # unittest, only that log tells the cases that passed from those that were skipped.
    log = report.findtext("testsuite/system-out", "")
    return count_unittest(log) if _UNITTEST_PASSED.search(log) and tally == Tally(1) else tally


def count_run(events: Path, exit_status: int) -> Tally:
    """Counts a run from its --build_event_json_file, so that stale XML files never count."""
    targets: dict[str, Tally] = defaultdict(Tally)
    failed_targets = set()
    for line in events.read_text().splitlines() if events.exists() else []:
        event = json.loads(line)
        if (result := event.get("testResult")) is None:
            continue
        label = event["id"]["testResult"]["label"]
        if result.get("status") != "PASSED":
            failed_targets.add(label)
        reports = [
            Path(unquote(urlparse(output["uri"]).path))
            for output in result.get("testActionOutput", [])
            if output["name"] == "test.xml"
        ]
        targets[label] += sum(map(_count_report, reports), Tally())

    total = sum(targets.values(), Tally())
    for label, tally in targets.items():
        if label in failed_targets and not tally.failed:
            total += failure(f"{label} failed outside its test cases")  # A leak, for example.
        elif tally == Tally():
            total += failure(f"{label} has no test case")
    if exit_status and not (exit_status == _EXIT_TESTS_FAILED and total.failed):
        total += failure(f"Bazel exited with status {exit_status}")
    if not total.passed and not total.failed:
        total += failure("no test case ran")
    return total

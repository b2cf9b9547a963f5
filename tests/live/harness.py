"""Runs `diff --live`, and checks that its rows, its summaries and its exit status agree."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count

from tests.cli.harness import CommandTest


def insert(table, rows):
    """A statement for rows that are given as SQL."""
    return f"INSERT INTO {table} VALUES {', '.join(f'({row})' for row in rows)};"


def numbered(table, rows):
    """A table whose column `id` counts from 0, and whose column `v` is 0."""
    made = f"CREATE TABLE {table} (id int PRIMARY KEY, v int);"
    return made + insert(table, (f"{i}, 0" for i in range(rows)))


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda call: call(), calls))


@dataclass
class Report:
    status: int
    rows: list
    summaries: list
    err: str

    @property
    def summary(self):
        (only,) = self.summaries
        return only

    def total(self, name):
        return sum(summary.get(name, 0) for summary in self.summaries)

    def cells(self, *columns, state=None, table=None):
        """The side and these cells of each row, in order."""
        return sorted(
            (row["side"], *(row["row"][column] for column in columns))
            for row in self.rows
            if state in (None, row["state"]) and table in (None, row.get("table"))
        )

    def ids(self, state=None, table=None):
        return {int(cell) for _, cell in self.cells("id", state=state, table=table)}


class LiveTest(CommandTest):
    def live(self, *arguments):
        status, out, err = self.run_command("diff", "--live", "--json", *arguments)
        lines = [json.loads(line) for line in out.splitlines()]
        rows, summaries = ([x for x in lines if x["kind"] == kind] for kind in ("row", "summary"))
        self.assertTrue(summaries, err)
        report = Report(status, rows, summaries, err)
        states = {row["state"] for row in rows}
        self.assertLessEqual(states, {"different", "undecided"})
        self.assertEqual("undecided" in states, report.total("undecided") > 0, summaries)
        failed = any("error" in summary for summary in summaries)
        expected = 2 if failed else 1 if "different" in states else 2 if states else 0
        self.assertEqual(status, expected, (rows[:9], summaries, err))
        self.assertEqual(all(summary["same"] for summary in summaries), status == 0, summaries)
        return report

    def assert_healthy(self, report):
        self.assertEqual((report.status, report.rows), (0, []), (report.summaries, report.err))

    def assert_different(self, report, ids):
        """These rows, and no other in any state."""
        found = report.ids("different"), report.ids("undecided"), report.status
        self.assertEqual(found, (set(ids), set(), 1), (report.summaries, report.err))

    def in_flight(self, held_back, *runs):
        """The reports of runs which began before some writes had reached the copy.

        `held_back(n)` is a context that makes the nth writes, and delivers them when it ends.
        If a run was so slow to start that it saw them delivered, all run again with more time.
        """
        for attempt in count(1):
            with ThreadPoolExecutor(len(runs)) as pool, held_back(attempt):
                running = [pool.submit(self.live, *arguments) for arguments in runs]
                time.sleep(0.4 * 2**attempt)
            reports = [each.result() for each in running]
            if all(report.total("settled") for report in reports):
                return reports
            self.assertLess(attempt, 5, f"nothing settled: {[r.summaries for r in reports]}")
        raise AssertionError

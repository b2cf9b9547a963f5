"""--time-zone, and the types that count from 1970."""

import json
import random
import unittest
from datetime import datetime, timedelta
from decimal import Decimal

from tests.sources.each_engine import EachEngineTest

BERLIN = "Europe/Berlin"
# As a clock in Berlin showed them, and in UTC.
TIMES = {
    "2026-01-31 10:05:00.123456": "2026-01-31 09:05:00.123456",
    "2026-07-01 00:00:00": "2026-06-30 22:00:00",
    "2026-03-29 01:59:59.999999": "2026-03-29 00:59:59.999999",
    "2026-03-29 02:00:00": "2026-03-29 02:00:00",  # Never.
    "2026-03-29 03:00:00": "2026-03-29 01:00:00",
    "2026-10-25 01:59:59": "2026-10-24 23:59:59",
    "2026-10-25 02:59:59": "2026-10-25 02:59:59",  # Twice.
    "2026-10-25 03:00:00": "2026-10-25 02:00:00",
    "1800-01-01 00:53:28": "1800-01-01 00:00:00",
    "9000-07-01 12:00:00": "9000-07-01 10:00:00",
}


def csv_of(values):
    return "id,v\n" + "".join(f'{i},"{value}"\n' for i, value in enumerate(values))


def rows_of(spellings):
    return [{"id": str(i), "v": each} for i, each in enumerate(spellings)]


class TimesTest(EachEngineTest):
    def test_epochs_are_exact(self):
        generator = random.Random(24)
        counts = [0, 1, -1, -(10**12), *(generator.randrange(-(10**22), 10**23) for _ in range(99))]
        spellings = []
        for picoseconds in counts:
            seconds, fraction = divmod(picoseconds, 10**12)
            time = datetime(1970, 1, 1) + timedelta(seconds=seconds)
            spellings.append(f"{time}" + f".{fraction:012}".rstrip("0").rstrip("."))
        for unit, digits in {"s": 12, "ms": 9, "us": 6, "ns": 3}.items():
            numbers = [Decimal(count).scaleb(-digits) for count in counts]
            flags = f"--type=v=epoch-{unit}", f"--time-zone={BERLIN}"
            self.assert_rows(rows_of(spellings), "--format=csv", *flags, stdin=csv_of(numbers))
            lines = "".join(f'{{"id": {i}, "v": {each}}}\n' for i, each in enumerate(numbers))
            self.assert_rows(rows_of(spellings), "--format=jsonl", *flags, stdin=lines)
        flags = ["--format=csv", "--type=v=epoch-s"]
        for text in ("NaN", "inf", "1e15", "1e999", "2026-01-31", "0x10"):
            self.assert_refused(csv_of([text]), flags, "line 2", "since 1970")
        flags += ["--decimal-comma", "--round=v=1"]
        self.assert_rows(rows_of(["1970-01-01 00:00:01.3"]), *flags, stdin=csv_of(["1,25"]))

    def test_epochs_in_typed_columns(self):
        exact = rows_of(["2026-01-31 09:05:00.12", "1969-12-31 23:59:59.999"])
        for engine in self.places:
            for kind in ("bigint", "double precision", "decimal(20, 2)", "varchar(20)"):
                table = self.table(engine, kind, ["1769850300120", "-1"])
                self.assert_rows(exact, "--type=v=epoch-ms", table)
        # Its shortest digits are 1700000100.
        single = self.table("duckdb", "float", ["1700000128"])
        self.assert_rows(rows_of(["2023-11-14 22:15:28"]), "--type=v=epoch-s", single)

        counted = self.table("sqlite", "DATETIME", ["1769850300120", "1769850301000", "1"])
        times = "'2026-01-31 09:05:00.12Z'", "'2026-01-31 09:05:01Z'", "'1970-01-01 00:00Z'"
        written = self.table("postgres", "timestamptz", times)
        self.assertEqual(self.changed(counted, written), [0, 1, 2])
        for flag in ("--left-type", "--type"):
            self.assertEqual(self.changed(f"{flag}=v=epoch-ms", counted, written), [2])

    def test_a_hint_names_the_epoch_or_the_zone(self):
        instants = self.table("postgres", "timestamptz", [f"'{each}Z'" for each in TIMES.values()])
        local = self.table("mysql", "datetime(6)", [f"'{each}'" for each in TIMES])
        counted = self.table("sqlite", "DATETIME", ["1769850300120"])
        written = self.table("postgres", "timestamptz", ["'2026-01-31 09:05:00.12Z'"])
        for flags, *sides in (
            (["--left-time-zone", f"v={BERLIN}"], local, instants),
            (["--right-time-zone", f"v={BERLIN}"], "ssh://h/" + instants, local),
            (["--left-type", "v=epoch-ms"], counted, written),
        ):
            (finding,) = self.diff("--rsh=./rsh", *sides)[1]["differing_columns"]
            self.assertEqual(finding["flags"], flags)
            self.assertEqual(self.changed(*flags, *sides), [])

    def test_local_times_are_shifted_and_instants_are_not(self):
        local = [f"'{each}'" for each in TIMES]
        instants = self.table("postgres", "timestamptz", [f"'{each}Z'" for each in TIMES.values()])
        self.write("t.csv", csv_of(TIMES))
        sources = ["t.csv", self.table("mysql", "datetime(6)", local)]
        sources += [self.table(engine, "text", local) for engine in ("sqlite", "postgres")]
        for engine in ("postgres", "sqlite", "duckdb"):
            sources.append(self.table(engine, "timestamp", local))
        for source in sources:
            for flag in (f"--time-zone={BERLIN}", f"--left-time-zone=V={BERLIN}"):
                self.assertEqual(self.changed(flag, source, instants), [], source)
            self.assertEqual(
                self.changed(f"--time-zone={BERLIN}", instants, "ssh://h/" + source), []
            )
            flags = ["--format=csv"] * (source == "t.csv")
            self.assert_rows(rows_of(TIMES.values()), f"--time-zone=v={BERLIN}", *flags, source)
            self.assertEqual(
                self.changed("--time-zone=+01:00", source, instants), [1, 3, 4, 5, 6, 8, 9]
            )

        query = "SELECT 0 id, '2026-01-31 09:05:00Z'::timestamptz v"
        self.sql("duckdb", f"COPY ({query}) TO '{self.folder}/t.parquet'")
        for flags in (
            ["--format=parquet", "t.parquet"],
            [self.table("mysql", "timestamp", ["'2026-01-31 09:05:00+00:00'"])],
            [self.table("sqlite", "datetime", ["'2026-01-31T09:05Z'"])],
            [self.table("sqlite", "text", ["'2026-01-31 11:05+02:00'"])],
        ):
            self.assert_rows(rows_of(["2026-01-31 09:05:00"]), f"--time-zone=v={BERLIN}", *flags)

    def test_one_zone_for_two_databases_hides_no_hour_that_comes_twice(self):
        times = ["'2026-10-25 02:30:00'", "'2026-03-29 02:30:00'", "'2026-10-25 02:30:00'"]
        moved = ["'2026-10-25 03:30:00'", "'2026-03-29 04:30:00'", times[2]]
        left = self.table("mysql", "datetime", times)
        for engine in ("postgres", "sqlite", "duckdb"):
            right = self.table(engine, "timestamp", moved)
            for flag in (f"--time-zone={BERLIN}", f"--time-zone=V={BERLIN}"):
                self.assertEqual(self.changed(flag, left, right), [0, 1], engine)
                self.assertEqual(self.changed(flag, right, "ssh://h/" + left), [0, 1], engine)

    def test_a_time_is_shifted_once_and_keeps_its_digits(self):
        instants = self.table("duckdb", "timestamptz", ["'2026-01-31 09:05:00Z'"] * 4)
        times = "10:05:00", "09:05:00Z", "10:05:00.000000001", "11:05:00"
        self.write("t.csv", csv_of(f"2026-01-31 {each}" for each in times))
        for more, changed in (
            ([], [2, 3]),
            (["--type=v=timestamp"], [2, 3]),
            (["--round=v=3"], [3]),
            (["--time-zone=v=UTC"], [0, 2, 3]),
        ):
            self.assertEqual(
                self.changed(f"--time-zone={BERLIN}", *more, "t.csv", instants), changed
            )

    def test_a_date_is_shifted_only_where_it_is_read_as_a_timestamp(self):
        dates = self.table("postgres", "date", ["'2026-01-31'"])
        self.assert_rows(rows_of(["2026-01-31"]), f"--time-zone={BERLIN}", dates)
        self.assert_rows(rows_of(["2026-01-30 23:00:00"]), f"--time-zone=v={BERLIN}", dates)
        for kind, time in (("timestamp", "2026-01-31"), ("timestamptz", "2026-01-30 23:00Z")):
            times = self.table("postgres", kind, [f"'{time}'"])
            self.assert_same(f"--time-zone={BERLIN}", dates, times)

    def test_times_inside_nested_values(self):
        self.sql("postgres", "CREATE TYPE times AS (a timestamp[], b timestamptz, c text)")
        time = "2026-01-31 10:05:00"
        value = {"a": ["2026-01-31 09:05:00", None], "b": time, "c": time}
        expected = rows_of([json.dumps(value, separators=(",", ":"))])
        parts = f"ARRAY['{time}'::timestamp, NULL], '{time}Z'::timestamptz, '{time}'"
        kinds = {"postgres": "times", "duckdb": "struct(a timestamp[], b timestamptz, c text)"}
        for engine, kind in kinds.items():
            table = self.table(engine, kind, [f"ROW({parts})"])
            self.assert_rows(expected, f"--time-zone={BERLIN}", table)
        self.write("t.csv", csv_of([f'{{""{time}""}}']))
        instants = self.table("postgres", "timestamptz[]", ["'{2026-01-31 09:05Z}'"])
        self.assert_same(f"--time-zone={BERLIN}", "t.csv", instants)

    def test_a_zone_is_stored_and_may_name_a_table(self):
        made = "CREATE TABLE {} (id int, v timestamp); INSERT INTO {} VALUES (0, '2026-01-31 {}');"
        self.sql("sqlite", made.format("a", "a", "10:00") + made.format("b", "b", "18:00"))
        self.sql("sqlite", "CREATE TABLE c (n int)")
        self.sql("postgres", made.format("a", "a", "09:00") + made.format("b", "b", "09:00"))
        self.sql("postgres", "CREATE TABLE c (n int)")
        zones = f"time-zone={BERLIN}", "time-zone=b.v=Asia/Tokyo"
        local, utc = self.url("sqlite"), self.url("postgres")
        self.assert_same(*(f"--left-{each}" for each in zones), local, utc)
        self.assertIn("1 of 3 tables", self.report(f"--left-{zones[0]}", local, utc)[-1])
        manifest = self.output("digest", "--json", *(f"--{each}" for each in zones), local)
        self.output("check", "--against", local, "-", stdin=manifest)
        self.output("sketch", "--output=sketch", f"--{zones[0]}", local + "#a")
        self.assert_same("sketch", local + "#a")
        self.assert_same("--right-time-zone=UTC", "sketch", utc + "#a")

    def test_bad_zones(self):
        flags = ["--format=csv", "--type=v=number"]
        for name in (
            "Mars/Base",
            "",
            "localtime",
            "/etc/localtime",
            "Europe",
            "Europe/../UTC",
            "+1",
        ):
            self.assert_refused("", [*flags, f"--time-zone=v={name}"], "is not a time zone")
        for more, message in (
            (["--time-zone=v=UTC"], "no timestamps"),
            (["--time-zone=w=UTC"], "not among the columns"),
            (["--time-zone=UTC", f"--time-zone={BERLIN}"], "given twice"),
        ):
            self.assert_refused(csv_of([1]), flags + more, message)
        self.runner = ["env", f"TZDIR={self.folder}"]
        self.assert_refused("", ["--format=csv", f"--time-zone={BERLIN}"], "install", "tzdata")


if __name__ == "__main__":
    unittest.main()

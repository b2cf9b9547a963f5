"""What must hold for a copy that follows a log row by row, and so can lose or gain rows."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.cli.harness import REMOTE
from tests.live import shop
from tests.live.any_copy import LAG, AnyCopyTests
from tests.live.harness import at_once, insert, numbered
from tests.support import replicas

_FROZEN = ("hot", "toggling", "vanishing")
# For each type, three keys that a careless condition would mix up or miss.
_POSTGRES_KEYS = {
    "text": ["'it''s \\'", "'IT''S \\'", "'é\n\"{,}%'"],
    "char(5)": ["''", "' a'", "'a'"],
    "bytea": ["'\\x00ff'", "'\\x00ff00'", "''"],
    "numeric": ["1.10", "'NaN'", "1.100000000000000000000001"],
    "real": ["0.1", "'-Infinity'", "1e-40"],
    "timestamptz": ["'2024-10-27 02:30+02'", "'2024-10-27 02:30+01'", "'infinity'"],
    "date": ["'0044-03-15 BC'", "'0044-03-15'", "'12345-01-01'"],
    "interval": ["'1 day'", "'-1 month 2 seconds'", "'25 hours'"],
    "int[]": ["'{1,2}'", "'{}'", "'{1,NULL}'"],
    "jsonb": ["""'{"a": 1.0}'""", """'"a"'""", "'null'"],
}
_MYSQL_KEYS = {
    "varchar(9) COLLATE utf8mb4_bin": ["'it''s \\\\'", "'IT''S \\\\'", "'é\n\"😀%'"],
    "varchar(9) CHARACTER SET latin1": ["'é'", "'€'", "''"],
    "binary(4)": ["x'00ff'", "x'ff'", "''"],
    "bigint unsigned": ["18446744073709551615", "18446744073709551614", "0"],
    "decimal(30, 24)": ["1.1", "-0.5", "1.100000000000000000000001"],
    "float": ["0.1", "16777215", "1e-30"],
    "timestamp(6)": ["'2024-10-27 02:30:00.000001'", "'2024-10-27 02:30:00'", "'2001-01-01'"],
    "time(1)": ["'-800:00:00.5'", "'00:00:00'", "'25:00:00'"],
    "enum('2', '1', 'x')": ["'1'", "'2'", "'x'"],
    "bit(9)": ["b'100000001'", "b'0'", "b'110001'"],
}


class DamagedCopyTests(AnyCopyTests):
    def lose(self, sql):
        """These writes to the source never reach the copy."""
        self.on_source(f"{self.pair.unlogged()}; {sql}")

    def on_copy(self, sql):
        return self.pair.copy.run(sql, self.name)

    def assert_lists_the_damage(self, lag):
        self.make(shop.SCRIPT)
        self.lose("""INSERT INTO accounts VALUES (-1, 5); UPDATE accounts SET v = 6 WHERE id = 10;
            DELETE FROM accounts WHERE id = 11;
            INSERT INTO items VALUES (-1, 'c', 7); UPDATE items SET v = NULL
                WHERE basket = -2 AND code = 'b';
            INSERT INTO events VALUES (-1, 'a'), (-2, NULL);
            DELETE FROM events WHERE n = -3 AND note = 'a'""")
        self.on_copy("""INSERT INTO accounts VALUES (-2, 8); INSERT INTO items VALUES (-3, 'c', 9);
            INSERT INTO events VALUES (-4, 'b')""")
        source, copy = self.urls
        with self.pair.lagging(lag), self.writing(shop.transactions()):
            *reports, (status, out, _) = at_once(
                lambda: self.live(source, copy),
                lambda: self.live(*REMOTE, "ssh://host/" + source, copy),
                lambda: self.live(*REMOTE, source, "ssh://host/" + copy),
                lambda: self.run_command("diff", "--live", *self.table("accounts")),
            )
        for report in reports:
            self.assertEqual((report.status, report.total("undecided")), (1, 0), report.summaries)
            found = [
                (
                    row["table"],
                    row["side"],
                    row["count"],
                    *(row["row"][c] for c in sorted(row["row"])),
                )
                for row in report.rows
            ]
            expected = [
                ("accounts", "left", 1, "-1", "5"),
                ("accounts", "left", 1, "10", "6"),
                ("accounts", "right", 1, "10", "0"),
                ("accounts", "right", 1, "11", "0"),
                ("accounts", "right", 1, "-2", "8"),
                ("events", "left", 1, "-1", "a"),
                ("events", "left", 1, "-2", None),
                ("events", "right", 2, "-3", "a"),
                ("events", "right", 1, "-4", "b"),
                ("items", "left", 1, "-1", "c", "7"),
                ("items", "left", 1, "-2", "b", None),
                ("items", "right", 1, "-2", "b", "0"),
                ("items", "right", 1, "-3", "c", "9"),
            ]
            self.assertCountEqual(found, expected)
            counts = [(s["only_left"], s["only_right"], s["waited_out"]) for s in report.summaries]
            self.assertEqual(counts, [(2, 3, False), (2, 3, False), (2, 2, False)])
        self.assertEqual(status, 1)
        self.assertEqual(
            sum(line.lstrip()[:2] in ("~ ", "< ", "> ", "- ", "+ ") for line in out.splitlines()),
            4,
            out,
        )
        self.assertRegex(out, "id=10 +v: 6 -> 0")
        return reports

    def test_damage_with_no_lag(self):
        self.assert_lists_the_damage(0)

    def test_damage_with_lag(self):
        reports = self.assert_lists_the_damage(LAG)
        self.assertGreater(sum(report.total("settled") for report in reports), 20)

    def beside_frozen_rows(self, lag):
        """The reports, or None if the writer stalled, since a row at rest may rightly settle."""
        now = "extract(epoch FROM now())" if self.on_postgres else "unix_timestamp(now(6))"
        frozen = f"""UPDATE hot SET v = v + 1 WHERE id = 1;
            UPDATE toggling SET v = 1 - v WHERE id IN (1, 2);
            UPDATE vanishing SET id = -3 - id WHERE id < 0; INSERT INTO beats VALUES ({now})"""
        first = f"{self.pair.unlogged()}; DELETE FROM beats; {frozen}"
        healthy = "".join(f"UPDATE {name} SET v = v + 1 WHERE id = 9;" for name in _FROZEN)
        with (
            self.pair.lagging(lag),
            self.writing(itertools.chain([first], itertools.repeat(frozen)), rate=17),
            self.writing(itertools.repeat(healthy + "INSERT INTO tally VALUES (1)"), rate=20),
        ):
            runs = [(f"--settle={lag + 3}", *self.table(name)) for name in (*_FROZEN, "tally")]
            reports = at_once(*(partial(self.live, *arguments) for arguments in runs))
        beats = map(float, self.on_source("SELECT at FROM beats ORDER BY at").split())
        return reports if all(b - a < 0.3 for a, b in itertools.pairwise(beats)) else None

    def assert_frozen_rows_never_settle(self, lag):
        """Of two rows that alternate, one differs in any snapshot. Row 9 is hot and healthy."""
        script = "CREATE TABLE tally (id int); CREATE TABLE beats (at double precision);"
        self.make("".join(numbered(name, 10) for name in _FROZEN) + script)
        self.lose(f"""UPDATE toggling SET v = 1 WHERE id = 1; INSERT INTO vanishing VALUES (-1, 0);
            {insert("tally", ["1"] * 30)}""")
        reports = next(filter(None, (self.beside_frozen_rows(lag) for _ in range(20))))
        for report, damaged in zip(reports, ({1}, {1, 2}, {-1, -2}, {1}), strict=True):
            self.assertEqual(len(report.ids() & damaged), 1, (report.rows, report.summary))
            self.assertLessEqual(report.ids("different"), damaged)
            self.assertLessEqual(report.ids("undecided"), damaged | {9})
            self.assertNotIn("not advancing", report.summary["undecided_cause"] or "")

    def test_frozen_rows_with_no_lag(self):
        self.assert_frozen_rows_never_settle(0)

    def test_frozen_rows_with_lag(self):
        self.assert_frozen_rows_never_settle(LAG)

    def test_filters_and_tolerances_apply_when_a_row_is_read_again(self):
        self.make(numbered("t", 20) + "ALTER TABLE t ADD w int; UPDATE t SET w = id * 100;")
        self.lose("UPDATE t SET w = w + 1 WHERE id = 1; UPDATE t SET w = w + 9 WHERE id IN (2, 12)")
        # Row 3 keeps leaving the filter on v, and coming back.
        writes = """UPDATE t SET v = {n} % 2 WHERE id = 3;
            UPDATE t SET w = -{n}00 WHERE id IN (4, 14)"""
        expected = {
            "--where=id < 10 OR id = 14": {1, 2},
            "--where=v = 0": {1, 2, 12},
            "--tolerance=w=1": {2, 12},
            "--tolerance=w=9": set(),
            "--exclude-columns=w": set(),
            "--expr=w=abs(w - 101) * sign(id - 1)": {2, 12},
        }
        runs = [(flag, *self.table("t")) for flag in expected]
        reports = self.in_flight(self.holding_back(writes), *runs)
        for report, ids in zip(reports, expected.values(), strict=True):
            self.assert_different(report, ids) if ids else self.assert_healthy(report)
        self.assertEqual([r.summary["within_tolerance"] for r in reports[2:4]], [1, 3])

    def test_keys_of_many_types_are_found_again(self):
        """Each key is damaged beside the number 1, in flight beside 2, and right beside 3."""
        keys = _POSTGRES_KEYS if self.on_postgres else _MYSQL_KEYS
        tables = {f"t{i}": each for i, each in enumerate(keys.items())}
        self.make(
            "".join(
                f"CREATE TABLE {name} (k {kind}, id int, v int, PRIMARY KEY (k, id));"
                + insert(name, (f"{key}, {i}, 0" for key in values for i in (1, 2, 3)))
                for name, (kind, values) in tables.items()
            )
        )
        self.lose("".join(f"UPDATE {name} SET v = -1 WHERE id = 1;" for name in tables))
        writes = "".join(f"UPDATE {name} SET v = {{n}} WHERE id = 2;" for name in tables)
        reports = self.in_flight(self.holding_back(writes), *map(self.table, tables))
        for kind, report in zip(keys, reports, strict=True):
            with self.subTest(kind):
                expected = [("left", "1", "-1")] * 3 + [("right", "1", "0")] * 3
                self.assertEqual(report.cells("id", "v", state="different"), expected)
                self.assertEqual([report.total("settled"), report.total("undecided")], [3, 0])

    def test_rows_with_no_key_are_found_again_though_their_types_have_no_equality(self):
        blob = "bytea" if self.on_postgres else "blob"
        self.make(f"CREATE TABLE t (id int, a json, b point, c float4, d {blob}, e text)")
        values = "json_array(1.0, 'é'), point(0.1, 2), 0.1, 'a', repeat('''é', 9000)"

        def rows(number):
            return insert("t", [f"{number}, {values}", f"{number}, NULL, NULL, NULL, NULL, NULL"])

        self.on_source(rows(-1) + rows(-2))
        self.lose(rows(-1))
        (report,) = self.in_flight(self.holding_back(rows("{n}")), self.urls)
        self.assertEqual(report.cells("id", state="different"), [("left", "-1")] * 2)
        self.assertEqual([report.total("settled"), report.total("undecided")], [2, 0])

    def test_many_candidates_in_little_memory(self):
        self.make(numbered("t", 30_000) + "CREATE TABLE bag (id int, v int);")
        self.lose("UPDATE t SET v = -1 WHERE id % 3 = 0; INSERT INTO bag VALUES (7, -1)")
        writes = """UPDATE t SET v = {n} WHERE id % 3 > 0;
            INSERT INTO bag SELECT id, {n} FROM t WHERE id < 20000"""
        runs = [("--max-memory=1M", *self.table(name)) for name in ("t", "bag")]
        keyed, bag = self.in_flight(self.holding_back(f"BEGIN; {writes}; COMMIT"), *runs)
        self.assert_different(keyed, range(0, 30_000, 3))
        self.assertEqual([len(keyed.rows), keyed.summary["settled"]], [20_000, 20_000])
        self.assert_different(bag, {7})
        self.assertEqual([len(bag.rows), bag.summary["settled"]], [1, 20_000])

    def test_rows_that_others_have_locked_are_read_as_committed(self):
        self.make(numbered("t", 10))
        self.lose("UPDATE t SET v = 1 WHERE id = 1")
        uncommitted = "BEGIN; UPDATE t SET v = 2 WHERE id = 1"
        with (
            self.pair.source.session(uncommitted, self.name),
            self.pair.copy.session(uncommitted, self.name),
        ):
            report = self.live(*self.urls)
        self.assert_different(report, {1})
        self.assertEqual(report.cells("v"), [("left", "1"), ("right", "0")])

    def test_nothing_is_held_on_a_table_while_another_is_read(self):
        """The filter keeps the reader of table m waiting at a gate, on either server."""
        others = ("a", "b", "y", "z")
        self.make("".join(numbered(name, 3) for name in (*others, "m")) + "UPDATE m SET v = 7;")
        self.lose("UPDATE a SET v = 1 WHERE id = 1")
        if self.on_postgres:
            close = "SELECT pg_advisory_lock(7)"
            gate = "CASE WHEN v = 7 THEN pg_advisory_xact_lock_shared(v) IS NOT NULL ELSE true END"
            waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
            lock_others = f"BEGIN; LOCK {', '.join(others)} NOWAIT; COMMIT"
        else:
            close = "SELECT get_lock('gate', 0)"
            gate = "IF(v = 7, get_lock('gate', 240) + release_lock('gate') > 0, true)"
            waiting = "SELECT 1 FROM information_schema.processlist WHERE state = 'User lock'"
            lock_others = "SET lock_wait_timeout = 20; LOCK TABLES "
            lock_others += ", ".join(f"{name} WRITE" for name in others)
        servers = self.pair.source, self.pair.copy
        for rows, (side, server) in enumerate(zip(("left", "right"), servers, strict=True), 4):
            with ThreadPoolExecutor(1) as pool, server.session(close, self.name):
                running = pool.submit(self.live, f"--{side}-where={gate}", *self.urls)
                replicas.wait_until(lambda s=server, r=running: r.done() or s.run(waiting))
                for each in servers:
                    each.run(lock_others, self.name)
                self.on_source(f"INSERT INTO z VALUES ({rows}, 0)")
                self.pair.catch_up()
            report = running.result()
            self.assert_different(report, {1})
            last = report.summaries[-1]
            self.assertEqual([last["left"]["elements"], last["right"]["elements"]], [rows, rows])

    def test_many_tables(self):
        names = [f"t{i:02}" for i in range(40)]
        self.make("".join(numbered(name, 5) for name in names))
        self.lose("UPDATE t07 SET v = 1 WHERE id = 2; DELETE FROM t39 WHERE id = 3")
        writes = (f"UPDATE {names[n % 40]} SET v = {n} WHERE id = 0" for n in itertools.count())
        with self.writing(writes):
            report = self.live(*self.urls)
        self.assert_different(report, {2, 3})
        same = {summary["table"]: summary["same"] for summary in report.summaries}
        self.assertEqual(same, {name: name not in ("t07", "t39") for name in names})

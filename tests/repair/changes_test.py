"""Which rows and columns a script touches, in what order, and what stops it."""

import time
import unittest

from tests.cli.harness import REMOTE
from tests.repair.scripts import MARIADB, SCRIPT, EachTargetTest, on
from tests.sources.each_engine import numbers

PARCELS = """CREATE TABLE parcels (id int PRIMARY KEY, weight int, note varchar(9));
    INSERT INTO parcels VALUES (1, 10, 'a'), (2, 20, 'b'), (3, 30, NULL);"""
DAMAGE = """DELETE FROM parcels WHERE id = 1; UPDATE parcels SET weight = 99 WHERE id = 2;
    INSERT INTO parcels VALUES (4, 40, 'd');"""
ACTIONS = ("NO ACTION", "RESTRICT", "CASCADE", "SET NULL")


def fill(**tables):
    return "".join(f"INSERT INTO {name} VALUES {rows};" for name, rows in tables.items())


def references(column, target, action="CASCADE"):
    return f"FOREIGN KEY ({column}) REFERENCES {target} ON DELETE {action} ON UPDATE {action}"


def text_in_any_case(engine):
    """What must come first, and the type."""
    return {
        "postgres": (
            """CREATE COLLATION nocase
                 (provider = icu, locale = 'und-u-ks-level1', deterministic = false);""",
            "text COLLATE nocase",
        ),
        "mysql": ("", "varchar(9)"),
        "sqlite": ("", "text COLLATE nocase"),
    }[engine]


class ChangesTest(EachTargetTest):
    def assert_each_write_stops(self, engine, made, rows, writes):
        """Each write comes with the one that undoes it."""
        left, right = self.pair(engine, made, *rows)
        self.write_script(left.url, right.url)
        for write, undo in writes:
            with self.subTest(engine, write=write):
                right.sql(write)
                try:
                    self.assert_script_fails(right)
                finally:
                    right.sql(undo)
        self.apply(right)
        self.assert_same(left.url, right.url)

    # Guards.

    @on()
    def test_a_newer_write_to_any_of_its_rows_stops_the_script(self, engine):
        def update(column, old, new, key):
            return [f"UPDATE parcels SET {column} = {v} WHERE id = {key}" for v in (new, old)]

        writes = [
            update("weight", 99, 98, key=2),
            update("weight", 99, 20, key=2),
            update("note", "'b'", "'B'", key=2),
            update("note", "'b'", "'b '", key=2),
            update("note", "'d'", "NULL", key=4),
            ("DELETE FROM parcels WHERE id = 2", fill(parcels="(2, 99, 'b')")),
            ("DELETE FROM parcels WHERE id = 4", fill(parcels="(4, 40, 'd')")),
            (fill(parcels="(1, 11, 'a')"), "DELETE FROM parcels WHERE id = 1"),
            (fill(parcels="(1, 10, 'a')"), "DELETE FROM parcels WHERE id = 1"),
        ]
        self.assert_each_write_stops(engine, PARCELS, ("", DAMAGE), writes)

    @on()
    def test_writes_to_other_rows_do_not_stop_it(self, engine):
        left, right = self.pair(engine, PARCELS, right=DAMAGE)
        self.write_script(left.url, right.url)
        right.sql("UPDATE parcels SET weight = 31 WHERE id = 3;" + fill(parcels="(5, 50, 'e')"))
        self.apply(right)
        found = right.rows("SELECT id, weight FROM parcels")
        self.assertEqual(found, ["1|10", "2|20", "3|31", "5|50"])

    @on("postgres", "mysql")
    def test_a_write_that_is_committed_while_the_script_waits_stops_it(self, engine):
        waiting = {
            "postgres": "SELECT 1 FROM pg_locks WHERE NOT granted",
            "mysql": """SELECT 1 FROM information_schema.innodb_trx WHERE trx_state = 'LOCK WAIT'
                UNION SELECT 1 FROM information_schema.processlist WHERE state LIKE 'Wait%lock'""",
        }[engine]
        for made in (PARCELS, PARCELS.replace("PRIMARY KEY", "")):
            left, right = self.pair(engine, made, right=DAMAGE)
            self.write_script(left.url, right.url)
            write = "BEGIN; UPDATE parcels SET weight = 77 WHERE id = 2"
            with right.server.session(write, right.name) as writer:
                client = self.enterContext(self.start_script(right))
                while client.poll() is None and not right.sql(waiting):
                    time.sleep(0.15)  # InnoDB's list is renewed only after 0.1 s without a reader.
                writer.write("COMMIT;\n")
            self.assertRegex(client.communicate()[1], "ERROR")
            self.assertNotEqual(client.returncode, 0)
            self.assertEqual(right.rows("SELECT id, weight FROM parcels"), ["2|77", "3|30", "4|40"])

    @on()
    def test_a_script_that_is_cut_short_changes_all_or_nothing(self, engine):
        left, right = self.pair(engine, PARCELS, right=DAMAGE)
        self.write_script(left.url, right.url)
        whole = (self.folder / SCRIPT).read_text()
        query = "SELECT * FROM parcels"
        before = right.rows(query)
        for end in (i + 1 for i, character in enumerate(whole) if character == "\n"):
            self.write(SCRIPT, whole[:end])
            self.run_script(right)
            if right.rows(query) != before:
                break
        self.assertEqual(right.rows(query), left.rows(query), whole[:end])

    @on()
    def test_an_error_of_the_server_undoes_every_table(self, engine):
        made = "".join(f"CREATE TABLE {name} (id int PRIMARY KEY, v int);" for name in "az")
        left = self.create(engine, made + PARCELS + fill(a="(1, 1)", z="(1, 1)"))
        checked = PARCELS.replace("weight int", "weight int CHECK (weight <> 21)")
        left.sql("UPDATE parcels SET weight = 21 WHERE id = 2")
        self.assert_no_repair(left, self.create(engine, made + checked + DAMAGE))

    @on()
    def test_it_leaves_no_objects_behind(self, engine):
        query = {
            "postgres": """SELECT relname FROM pg_class WHERE relpersistence <> 't' UNION ALL SELECT
                proname FROM pg_proc WHERE pronamespace::regnamespace::text !~ '^pg_'""",
            "mysql": """SELECT routine_name FROM information_schema.routines UNION ALL SELECT
                table_name FROM information_schema.tables WHERE table_schema = DATABASE()""",
            "sqlite": "SELECT name FROM sqlite_schema",
        }[engine]
        left, right = self.pair(engine, PARCELS, right=DAMAGE)
        before = right.rows(query)
        self.write_script(left.url, right.url)
        for fails in (False, True):
            self.assertEqual(self.run_script(right)[0] != 0, fails)
            self.assertEqual(right.rows(query), before)

    # Columns.

    @on()
    def test_columns_that_are_not_compared_survive(self, engine):
        for key, flags in (("PRIMARY KEY", []), ("", []), ("", ["--key=id"])):
            left, right = self.pair(
                engine,
                f"CREATE TABLE t (id int {key}, v int, secret int);",
                fill(t="(1, 1, 0), (2, 2, 0)"),
                fill(t="(1, 7, 11), (2, 2, 12), (3, 3, 13)")
                + "ALTER TABLE t ADD own int; UPDATE t SET own = secret + 10",
            )
            counts = self.write_script("--exclude-columns=secret", *flags, left.url, right.url)
            self.assertEqual(counts, (0, 1, 1))
            right.sql("UPDATE t SET secret = 31 WHERE id = 1")
            self.apply(right)
            self.assertEqual(right.rows("SELECT * FROM t"), ["1|1|31|21", "2|2|12|22"])

    @on()
    def test_an_insert_leaves_the_other_columns_to_their_defaults(self, engine):
        left = self.create(engine, "CREATE TABLE t (id int, v int);" + fill(t="(1, NULL)"))
        made = "CREATE TABLE t (id int, v int DEFAULT 5, a int NOT NULL DEFAULT 6, b int)"
        right = self.create(engine, made)
        self.assertEqual(self.write_script(left.url, right.url), (1, 0, 0))
        self.apply(right)
        self.assertEqual(right.rows("SELECT id, a FROM t WHERE v IS NULL AND b IS NULL"), ["1|6"])

    @on()
    def test_a_column_that_matches_is_not_written(self, engine):
        left, right = self.pair(
            engine,
            "CREATE TABLE t (id int PRIMARY KEY, near decimal(5, 2), doc text, v int);",
            fill(t="(1, 1.01, '[1, 2]', 1)"),
            fill(t="(1, 1.04, '[1,2.0]', 2)"),
        )
        self.repair(left, right, "--round=near=1", "--type=doc=json")
        self.assertEqual(right.rows("SELECT * FROM t"), ["1|1.04|[1,2.0]|1"])

    @on("postgres")
    def test_only_the_columns_that_differ_are_assigned(self, engine):
        watch = """CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
              AS 'BEGIN RAISE ''assigned''; END';
            CREATE TRIGGER watch BEFORE UPDATE OF id, note ON parcels EXECUTE FUNCTION refuse();
            ALTER TABLE parcels ENABLE ALWAYS TRIGGER watch"""
        self.assertEqual(self.repair(*self.pair(engine, PARCELS, "", DAMAGE + watch)), (1, 1, 1))

    @on("mysql")
    def test_a_column_that_stamps_each_update_is_kept(self, engine):
        made = """CREATE TABLE t (id int PRIMARY KEY, v int,
            seen timestamp(3) NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3));"""
        for flags in ([], ["--exclude-columns=seen"]):
            rows = (fill(t=f"(1, {v}, '2020-01-02 03:04:05.678')") for v in (1, 2))
            left, right = self.pair(engine, made, *rows)
            self.repair(left, right, *flags)
            self.assertEqual(right.rows("SELECT * FROM t"), ["1|1|2020-01-02 03:04:05.678"])

    @on()
    def test_identity_columns_take_the_values_given_even_zero(self, engine):
        column = {
            "postgres": "int GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
            "mysql": "int AUTO_INCREMENT PRIMARY KEY",
            "sqlite": "integer PRIMARY KEY AUTOINCREMENT",
        }[engine]
        rows = fill(t="(0, 5), (1, 6), (-3, 7), (70, 8)")
        left = self.create(engine, "CREATE TABLE t (id int PRIMARY KEY, v int);" + rows)
        right = self.create(
            engine, f"CREATE TABLE t (id {column}, v int); INSERT INTO t (v) VALUES (9)"
        )
        self.assertEqual(self.repair(left, right), (3, 1, 0))

    @on()
    def test_generated_columns_follow_by_themselves(self, engine):
        for key in ("PRIMARY KEY", ""):
            left, right = self.pair(
                engine,
                f"""CREATE TABLE t (id int {key}, a int GENERATED ALWAYS AS (v * 2) STORED,
                    v int, b int GENERATED ALWAYS AS (v + 1) VIRTUAL);""",
                "INSERT INTO t (id, v) VALUES (1, 1), (2, 2)",
                "INSERT INTO t (id, v) VALUES (2, 5), (3, 3)",
            )
            self.assertEqual(self.repair(left, right), (1, 1, 1))

    @on()
    def test_a_generated_column_that_would_still_differ(self, engine):
        left = self.create(engine, "CREATE TABLE parcels (id int PRIMARY KEY, v int, weight int)")
        right = self.create(
            engine,
            """CREATE TABLE parcels (id int PRIMARY KEY, v int,
                 weight int GENERATED ALWAYS AS (v * 2) STORED);
               INSERT INTO parcels (id, v) VALUES (1, 1)""",
        )
        left.sql(fill(parcels="(1, 1, 3)"))
        self.assert_no_script(["parcels", "weight", "generated"], left.url, right.url)
        for rows in ("(1, 2, 5)", "(1, 1, 2), (2, 2, 5)"):
            with self.subTest(engine, rows=rows):
                left.sql("DELETE FROM parcels;" + fill(parcels=rows))
                self.assert_no_repair(left, right)

    @on("mysql")
    def test_invisible_columns(self, engine):
        made = "CREATE TABLE t (id int PRIMARY KEY, v int INVISIBLE); INSERT INTO t (id, v) VALUES"
        sides = self.pair(engine, made, "(1, 1), (2, 2)", "(2, 5), (3, 3)")
        self.assertEqual(self.repair(*sides), (1, 1, 1))

    # Rows with no key.

    @on()
    def test_repeated_rows_are_counted(self, engine):
        left, right = self.pair(engine, "CREATE TABLE t (a int, b varchar(3));")
        for wanted, found in ((1, 0), (2, 1), (5, 2), (0, 1), (1, 2), (2, 5), (0, 3)):
            with self.subTest(engine, wanted=wanted, found=found):
                for side, copies in ((left, wanted), (right, found)):
                    side.sql("DELETE FROM t;" + fill(t="(1, 'x')" + ", (1, NULL)" * copies))
                counts = max(wanted - found, 0), 0, max(found - wanted, 0)
                self.assertEqual(self.repair(left, right), counts)

    @on()
    def test_some_copies_of_a_row_are_changed(self, engine):
        left, right = self.pair(
            engine,
            "CREATE TABLE t (id int, v int, secret int);",
            fill(t="(1, 1, 0), (1, 2, 0), (1, 2, 0), (1, 3, 0)"),
            fill(t="(1, 1, 5), (1, 1, 6), (1, 1, 7), (1, 1, 8)"),
        )
        counts = self.repair(left, right, "--key=id", "--exclude-columns=secret")
        self.assertEqual((counts, right.rows("SELECT secret FROM t")), ((0, 3, 0), [*"5678"]))

    @on()
    def test_another_copy_of_one_of_its_rows_stops_the_script(self, engine):
        rows = "(1), (1), (2)", "(1), (2), (2)"
        undo = "DELETE FROM t;" + fill(t=rows[1])
        writes = [fill(t="(1)"), fill(t="(2)"), *(f"DELETE FROM t WHERE v = {v}" for v in (1, 2))]
        sides = [fill(t=each) for each in rows]
        undone = [(write, undo) for write in writes]
        self.assert_each_write_stops(engine, "CREATE TABLE t (v int);", sides, undone)

    @on()
    def test_a_collation_does_not_widen_a_match(self, engine):
        start, text = text_in_any_case(engine)
        twins = "('abc'), ('Abc'), ('ABC'), ('abc '), ('ábc')"
        left, right = self.pair(engine, f"{start} CREATE TABLE t (v {text});")
        for wanted, found in ((twins, "('ABC')"), ("('Abc')", twins), ("('abc ')", twins)):
            for side, rows in ((left, wanted), (right, found)):
                side.sql("DELETE FROM t;" + fill(t=rows))
            self.repair(left, right)

    @on("postgres")
    def test_the_equality_of_a_type_does_not_widen_a_match(self, engine):
        left, right = self.pair(
            engine,
            "CREATE EXTENSION citext; CREATE TABLE t (v citext, span interval, area box);",
            fill(t="('a', '1 mon', '2,2,0,0')"),
            fill(t="('a', '1 mon', '2,2,0,0'), ('A', '1 mon', '2,2,0,0')")
            + fill(t="('a', '30 days', '2,2,0,0'), ('a', '1 mon', '4,1,0,0')"),
        )
        self.assertEqual(self.repair(left, right), (0, 0, 3))

    # Unique keys.

    @on()
    def test_a_unique_value_is_given_up_before_it_is_taken(self, engine):
        left, right = self.pair(
            engine,
            "CREATE TABLE t (id int PRIMARY KEY, u int NOT NULL UNIQUE);",
            fill(t="(1, 10), (2, 20), (3, 30), (4, 41)"),
            fill(t="(8, 10), (9, 20), (2, 21), (4, 30)"),
        )
        self.assertEqual(self.repair(left, right), (2, 2, 2))

    @on()
    def test_chains_of_unique_values(self, engine):
        made = "CREATE TABLE t (id int PRIMARY KEY, u int NOT NULL UNIQUE, w int NOT NULL UNIQUE);"
        for up, down in ((1, 0), (-1, 0), (1, 1), (1, -1)):
            with self.subTest(engine, up=up, down=down):
                rows = f"INSERT INTO t SELECT i, i + {{}}, i + {{}} FROM {numbers(30)}"
                sides = self.pair(engine, made, rows.format(up, down), rows.format(0, 0))
                self.assertEqual(self.repair(*sides), (0, 30, 0))

    @on()
    def test_unique_values_that_go_round(self, engine):
        kinds = {
            "int": "123",
            "int NOT NULL": "123",
            "smallint NOT NULL": ("-32768", "0", "32767"),
            "varchar(1) NOT NULL": ("'a'", "'b'", "'c'"),
            "date NOT NULL": ("'2026-01-01'", "'2026-01-02'", "'2026-01-03'"),
        }
        for kind, values in kinds.items():
            made = f"CREATE TABLE t (id int PRIMARY KEY, u {kind} UNIQUE, secret int);"
            left, right = self.pair(engine, made)
            for turn in (
                "(1, {1}, 0), (2, {0}, 0), (3, {2}, 0)",
                "(1, {1}, 0), (2, {2}, 0), (3, {0}, 0)",
            ):
                with self.subTest(engine, kind=kind, turn=turn):
                    for side, rows in ((left, turn), (right, "(1, {}, 5), (2, {}, 6), (3, {}, 7)")):
                        side.sql("DELETE FROM t;" + fill(t=rows.format(*values)))
                    self.repair(left, right, "--exclude-columns=secret")
                    self.assertEqual(right.rows("SELECT id, secret FROM t"), ["1|5", "2|6", "3|7"])

    @on()
    def test_a_swap_in_an_index_of_two_columns(self, engine):
        left, right = self.pair(
            engine,
            """CREATE TABLE t (id int PRIMARY KEY, list int NOT NULL, place int NOT NULL);
               CREATE UNIQUE INDEX places ON t (list, place);""",
            fill(t="(1, 1, 1), (2, 1, 2), (3, 2, 1), (4, 2, 2), (5, 3, 1)"),
            fill(t="(1, 1, 2), (2, 1, 1), (3, 3, 1), (4, 2, 2), (5, 2, 1)"),
        )
        self.assertEqual(self.repair(left, right), (0, 4, 0))

    @on()
    def test_a_chain_of_values_that_only_a_collation_makes_equal(self, engine):
        start, text = text_in_any_case(engine)
        made = f"{start} CREATE TABLE t (id int PRIMARY KEY, u {text} NOT NULL UNIQUE);"
        rows = fill(t="(1, 'B'), (2, 'C'), (3, 'D')"), fill(t="(1, 'a'), (2, 'b'), (3, 'c')")
        for order in (rows, rows[::-1]):
            self.assertEqual(self.repair(*self.pair(engine, made, *order)), (0, 3, 0))

    # Foreign keys.

    @on()
    def test_parents_come_first_and_go_last(self, engine):
        for action in ACTIONS:
            with self.subTest(engine, action=action):
                left, right = self.pair(
                    engine,
                    f"""CREATE TABLE m (id int PRIMARY KEY, v int);
                      CREATE TABLE z (id int PRIMARY KEY, m int,
                        {references("m", "m (id)", action)});
                      CREATE TABLE a (id int PRIMARY KEY, z int,
                        {references("z", "z (id)", action)});""",
                    fill(
                        m="(1, 1), (2, 2)", z="(1, 1), (2, 2), (4, 2)", a="(1, 1), (2, 2), (4, 4)"
                    ),
                    fill(
                        m="(1, 9), (3, 3)", z="(1, 1), (3, 3), (4, 3)", a="(1, 1), (3, 3), (4, 4)"
                    ),
                )
                self.assertEqual(self.repair(left, right), (3, 2, 3))

    @on()
    def test_a_parent_is_replaced_by_one_with_its_unique_value(self, engine):
        left, right = self.pair(
            engine,
            f"""CREATE TABLE p (id int PRIMARY KEY, u int NOT NULL UNIQUE);
                CREATE TABLE c (id int PRIMARY KEY, p int NOT NULL,
                  {references("p", "p (id)")});""",
            fill(p="(1, 7)", c="(1, 1)"),
            fill(p="(2, 7)", c="(1, 2)"),
        )
        self.repair(left, right)

    @on()
    def test_a_value_that_children_refer_to_is_changed(self, engine):
        for action in ACTIONS:
            with self.subTest(engine, action=action):
                left, right = self.pair(
                    engine,
                    f"""CREATE TABLE p (id int PRIMARY KEY, u int NOT NULL UNIQUE);
                      CREATE TABLE c (id int PRIMARY KEY, u int,
                        {references("u", "p (u)", action)});""",
                    fill(p="(1, 7)", c="(1, 7), (2, 7)"),
                    fill(p="(1, 8)", c="(1, 8), (2, 8)"),
                )
                self.repair(left, right)

    @on()
    def test_rows_that_refer_to_their_own_table(self, engine):
        chain = "(5, NULL), (9, 5), (1, 9), (7, 1), (3, 7), (6, 6)"
        other = "(15, NULL), (19, 15), (11, 19), (17, 11), (13, 17)"
        for action in ("NO ACTION", "CASCADE"):
            with self.subTest(engine, action=action):
                key = references("up", "t (id)", action)
                made = f"CREATE TABLE t (id int PRIMARY KEY, up int, {key});"
                rows = fill(t=chain + ", (20, 3)"), fill(t=other + ", (20, 13)")
                self.assertEqual(self.repair(*self.pair(engine, made, *rows)), (6, 1, 5))

    @on()
    def test_rows_that_refer_to_each_other(self, engine):
        def ring(first, second):
            rows = fill(t=f"({first}, NULL), ({second}, {first})")
            return f"{rows} UPDATE t SET up = {second} WHERE id = {first}"

        for action in ("NO ACTION", "CASCADE"):
            with self.subTest(engine, action=action):
                key = references("up", "t (id)", action)
                made = f"CREATE TABLE t (id int PRIMARY KEY, up int, {key});"
                self.repair(*self.pair(engine, made, ring(1, 2), ring(3, 4)))

    @on()
    def test_tables_that_refer_to_each_other(self, engine):
        back = references("b", "b (id)", "NO ACTION")
        early, late = (
            (f", {back}", "") if engine == "sqlite" else ("", f"ALTER TABLE a ADD {back};")
        )
        made = f"""CREATE TABLE a (id int PRIMARY KEY, b int {early});
            CREATE TABLE b (id int PRIMARY KEY, a int NOT NULL, {references("a", "a (id)")});
            {late}"""
        rings = (fill(a=f"({i}, NULL)", b=f"({i}, {i})") + f"UPDATE a SET b = {i}" for i in (1, 2))
        self.repair(*self.pair(engine, made, *rings))

    @on()
    def test_nothing_cascades_from_a_parent_that_is_changed(self, engine):
        left, right = self.pair(
            engine,
            f"""{PARCELS} CREATE TABLE scans (parcel int, {references("parcel", "parcels (id)")});
                {fill(scans="(2), (2), (3)")}""",
            right=DAMAGE,
        )
        self.assertEqual(self.repair(left, right, table="#parcels"), (1, 1, 1))
        self.assertEqual(right.rows("SELECT * FROM scans"), ["2", "2", "3"])

    @on()
    def test_nothing_cascades_to_rows_that_the_script_does_not_name(self, engine):
        for action in ACTIONS:
            key = references("parcel", "parcels (id)", action)
            made = f"{PARCELS} CREATE TABLE scans (parcel int, {key});"
            left, right = self.pair(engine, made, right=DAMAGE)
            self.write_script(left.url, right.url)
            right.sql(fill(scans="(4)"))
            for self.variant in (0, 2):  # SQLite's client checks foreign keys in only the first.
                with self.subTest(engine, action=action, variant=self.variant):
                    self.assert_script_fails(right)
            with self.subTest(engine, action=action):
                self.assert_no_repair(left, right, "--exclude-tables=scans")

    @on()
    def test_no_orphan_is_inserted(self, engine):
        key = references("parcel", "parcels (id)")
        made = f"{PARCELS} CREATE TABLE scans (parcel int, {key});"
        left, right = self.pair(engine, made, fill(scans="(1)"), DAMAGE)
        self.variant = 2
        self.assert_no_repair(left, right, "--tables=scans")

    @on()
    def test_a_key_that_differs_only_in_case_keeps_its_children(self, engine):
        start, text = text_in_any_case(engine)
        left, right = self.pair(
            engine,
            f"""{start} CREATE TABLE p (k {text} PRIMARY KEY);
                CREATE TABLE c (k {text}, FOREIGN KEY (k) REFERENCES p (k) ON DELETE CASCADE);""",
            fill(p="('abc')", c="('abc')"),
            fill(p="('ABC')", c="('abc')"),
        )
        self.repair(left, right)

    @on()
    def test_another_letter_case_never_reaches_a_child_that_is_not_compared(self, engine):
        start, text = text_in_any_case(engine)
        left, right = self.pair(
            engine,
            f"""{start} CREATE TABLE p (k {text} PRIMARY KEY);
                CREATE TABLE c (k {text}, {references("k", "p (k)", "SET NULL")});""",
            fill(p="('abc')"),
            fill(p="('ABC')", c="('ABC')"),
        )
        self.write_script("--tables=p", left.url, right.url)
        self.run_script(right)
        self.assertEqual(right.rows("SELECT k FROM c"), ["ABC"])

    # Which table and which rows.

    @on()
    def test_rows_outside_a_condition_are_left_alone(self, engine):
        left, right = self.pair(
            engine,
            "CREATE TABLE t (shop int, v int);",
            fill(t="(1, 5), (2, 9)"),
            fill(t="(2, 5), (2, 6), (1, 6), (3, 6)"),
        )
        flags = "--where=shop = 1 OR shop = 4 -- ours", "--key=shop"
        self.assertEqual(self.repair(left, right, *flags), (0, 1, 0))
        self.assertEqual(right.rows("SELECT * FROM t"), ["1|5", "2|5", "2|6", "3|6"])
        left.sql("DELETE FROM t")
        self.assert_no_script(["shop", "--where"], flags[0], "--columns=v", left.url, right.url)
        self.assertEqual(self.repair(left, right, flags[0]), (0, 0, 1))
        self.assertEqual(right.rows("SELECT * FROM t"), ["2|5", "2|6", "3|6"])

    @on()
    def test_a_row_that_has_crossed_the_condition_is_updated(self, engine):
        made = "CREATE TABLE t (id int PRIMARY KEY, state int, v int);"
        rows = (
            fill(t="(1, 0, 1), (2, 1, 2), (3, NULL, 3), (4, 1, 4), (6, 0, 6)"),
            fill(t="(1, 1, 1), (2, 0, 2), (3, 1, 3), (5, 1, 5), (6, 0, 7)"),
        )
        where = "--where=state = 1 -- open"
        for far, flags in (("", ()), ("ssh://host/", REMOTE), ("", ("--live", "--settle=1"))):
            left, right = self.pair(engine, made, *rows)
            self.assertEqual(self.write_script(where, *flags, far + left.url, right.url), (1, 3, 1))
            self.apply(right)
            self.assert_same("--where=id < 6", left.url, right.url)
            self.assertEqual(right.rows("SELECT v FROM t WHERE id > 4"), ["7"])
        left, right = self.pair(engine, made, *rows)
        self.assert_no_script(["--where"], where, "--exclude-columns=state", left.url, right.url)
        self.assertEqual(self.repair(left, right, "--left-where=state = 1"), (1, 1, 4))

    @on("mysql")
    def test_the_client_chooses_the_database(self, engine):
        left, right = self.pair(engine, PARCELS, right=DAMAGE)
        trial, before = self.create(engine, PARCELS + DAMAGE), self.state(right)
        self.write_script(left.url, right.url)
        self.apply(trial)
        self.assert_same(left.url, trial.url)
        self.assertEqual(self.state(right), before)

    @on()
    def test_rows_within_a_tolerance_are_left_alone(self, engine):
        rows = "UPDATE parcels SET weight = weight + id * id"
        left, right = self.pair(engine, PARCELS, right=rows)
        self.assertEqual(self.repair(left, right, "--tolerance=weight=4"), (0, 1, 0))
        self.assertEqual(right.rows("SELECT weight FROM parcels"), ["11", "24", "30"])

    @on()
    def test_the_script_has_the_names_of_the_copy(self, engine):
        made = """CREATE TABLE "OrderLine" ("Id" int PRIMARY KEY, "UnitPrice" int, cost int);
            CREATE TABLE people (id int); INSERT INTO people VALUES (1);
            INSERT INTO "OrderLine" VALUES (1, 1, 1), (2, 2, 2)"""
        left = self.create("sqlite", made)
        made = """CREATE TABLE order_line (fee int, unit_price int, "ID" int PRIMARY KEY);
            CREATE TABLE "Users" (id int); INSERT INTO order_line VALUES (5, 6, 1), (3, 3, 3)"""
        right = self.create(engine, made.replace('"', "`") if engine == "mysql" else made)
        flags = "--rename-table=people=Users", "--right-rename=order_line.fee=cost"
        self.assertEqual(self.repair(left, right, *flags), (2, 1, 1))

    @on("postgres")
    def test_tables_in_other_schemas(self, engine):
        made = f"""{PARCELS} CREATE SCHEMA "Old.One"; SET search_path = "Old.One"; {PARCELS}
            CREATE TYPE size AS ENUM ('s', 'l'); ALTER TABLE parcels ADD size size DEFAULT 's';"""
        self.assertEqual(self.repair(*self.pair(engine, made, right=DAMAGE)), (1, 1, 1))

    @on("postgres")
    def test_partitions_whose_rows_have_the_same_places(self, engine):
        left, right = self.pair(
            engine,
            """CREATE TABLE t (id int, part int) PARTITION BY LIST (part);
               CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1);
               CREATE TABLE t2 PARTITION OF t DEFAULT;""",
            fill(t="(1, 1), (2, 2), (3, 2), (4, 2)"),
            fill(t="(1, 1), (1, 1), (2, 2), (4, 2), (3, 1)"),
        )
        self.assertEqual(self.repair(left, right), (0, 1, 1))

    @on("postgres")
    def test_the_rows_of_an_heir_are_not_taken_for_its_parents(self, engine):
        left, right = self.pair(
            engine,
            "CREATE TABLE p (id int PRIMARY KEY, v int); CREATE TABLE heir () INHERITS (p);",
            fill(p="(1, 1), (3, 3)", heir="(1, 5), (2, 2), (3, 3)"),
            fill(p="(1, 5), (2, 2)", heir="(1, 5), (2, 2), (3, 3)"),
        )
        self.assertEqual(self.repair(left, right), (1, 1, 1))
        right.sql("UPDATE heir SET v = 6 WHERE id = 2")
        self.assertEqual(self.repair(left, right, table="#p"), (0, 1, 0))

    @unittest.skipUnless(MARIADB, "only MariaDB has them")
    def test_a_table_with_versions(self):
        made = PARCELS.replace("(9))", "(9)) WITH SYSTEM VERSIONING")
        self.assertEqual(self.repair(*self.pair("mysql", made, right=DAMAGE)), (1, 1, 1))

    # Size.

    @on()
    def test_more_changes_than_the_memory_holds(self, engine):
        rows = f"INSERT INTO t SELECT i + {{}}, i + {{}}, {{}} FROM {numbers(12_000)}"
        left, right = self.pair(
            engine,
            "CREATE TABLE t (id int PRIMARY KEY, v int, secret int);",
            rows.format(0, 0, 0),
            rows.format(1000, 7, 1),
        )
        counts = self.repair(left, right, "--max-memory=1M", "--exclude-columns=secret")
        self.assertEqual(counts, (1000, 11_000, 1000))
        self.assertEqual(right.rows("SELECT sum(secret) FROM t"), ["11000"])

    @on()
    def test_changes_that_need_an_order_must_fit_in_memory(self, engine):
        made = f"""CREATE TABLE p (id int PRIMARY KEY, u int NOT NULL UNIQUE);
            CREATE TABLE c (id int PRIMARY KEY, p int, {references("p", "p (id)", "NO ACTION")});"""
        rows = f"""INSERT INTO p SELECT i + {{}}, i FROM {numbers(3000)};
            INSERT INTO c SELECT id, id FROM p"""
        left, right = self.pair(engine, made, rows.format(0), rows.format(1000))
        self.assert_no_script(["order", "--max-memory"], "--max-memory=1M", left.url, right.url)
        self.assertEqual(self.repair(left, right, "--max-memory=4M"), (2000, 2000, 2000))


if __name__ == "__main__":
    unittest.main()

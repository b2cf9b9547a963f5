"""Types that hold the same values under other spellings in two engines."""

import shutil
import subprocess
import unittest
from pathlib import Path

from tests.sources.each_engine import EachEngineTest


class CounterpartsTest(EachEngineTest):
    def assert_pairs(self, first, second, same, different):
        """Each side is an engine and a type, and the lists have pairs of values."""
        values = list(zip(*same, *different, strict=True))
        tables = self.table(*first, values[0]), self.table(*second, values[1])
        self.assert_changed_in_every_way(range(len(same), len(values[0])), *tables)
        return tables

    def test_bits(self):
        same = [("b'00000101'", "'00000101'"), ("128", "'10000000'"), ("0", "'00000000'")]
        different = [("5", "'00000100'"), ("5", "'101'"), ("101", "'101'"), ("0", "''")]
        different += [("5", "'000000101'"), ("0", "NULL"), ("0", "'0'")]
        self.assert_pairs(("mysql", "bit(8)"), ("postgres", "varbit"), same, different)
        ones = "1" * 63
        widest = [("~0", f"'1{ones}'"), ("NULL", "NULL")], [("~0", f"'0{ones}'")]
        tables = self.assert_pairs(("mysql", "bit(64)"), ("postgres", "bit(64)"), *widest)
        self.assertEqual(self.changed("--as-is", *tables), [0, 2])
        self.assert_rows(
            [{"v": str(2**64 - 1)}, {"v": None}, {"v": str(2**64 - 1)}], "--columns=v", tables[0]
        )
        self.assert_pairs(("mysql", "bit(9)"), ("postgres", "int"), [("5", "5")], [("5", "101")])

    def test_sets(self):
        self.sql("postgres", "CREATE TYPE top AS ENUM ('ham', 'egg', 'fig')")
        same = [("'ham,fig'", "'{ham,fig}'"), ("''", "'{}'"), ("NULL", "NULL")]
        different = [("'ham,fig'", "'{fig,ham}'"), ("'ham'", "'{ham,ham}'"), ("''", "NULL")]
        different += [("''", "'{NULL}'"), ("'ham'", "'{{ham}}'"), ("'ham'", "'[0:0]={ham}'")]
        kind = "mysql", "set('ham', 'egg', 'fig')"
        self.assert_pairs(kind, ("postgres", "top[]"), same, different)

        kind = "mysql", """set('a', 'b', 'NULL', '1', 'é "\\', '["a', 'b"]')"""
        same = [("""'NULL,é "\\'""", """ARRAY['NULL', 'é "\\']"""), ("'1'", "ARRAY['1']")]
        different = [("'a,b'", "ARRAY['a,b']"), ("''", "ARRAY['']"), ("'NULL'", "ARRAY[NULL]")]
        different += [("""'["a,b"]'""", "ARRAY['a,b']"), ("'a'", "ARRAY['a', '']")]
        for engine in ("postgres", "duckdb"):
            self.assert_pairs(kind, (engine, "text[]"), same, different)

    def test_points(self):
        coordinates = "3.5, -8", "1e-5, 0.0001", "1e15, 123456789012345", "0.1, 5e-324"
        same = [(f"POINT({each})", f"'({each})'") for each in coordinates]
        different = [
            ("POINT(1, 2)", "'(1,2.0000000000000004)'"),
            ("POINT(1, 2)", "'(2,1)'"),
            ("ST_SRID(POINT(1, 2), 3857)", "'(1,2)'"),
            ("MULTIPOINT(POINT(1, 2))", "'(1,2)'"),
        ]
        tables = self.assert_pairs(("mysql", "geometry"), ("postgres", "point"), same, different)
        self.assertIn("(1,2)' -> '(2,1)", "".join(self.report(*tables)))
        # PostgreSQL prints 9.999999999999999e+22.
        far = self.table("mysql", "point", ["POINT(1e23, 0)"])
        self.assert_same(far, self.table("postgres", "point", ["'(1e23,0)'"]))

    def test_money(self):
        amounts = "1234.50", "-0.75", "0", "92233720368547758.07", "-92233720368547758.08"
        same = [(f"'{each}'", each) for each in amounts]
        different = [("1234.50", "1234.51"), ("0.75", "-0.75"), ("1.00", "1.001"), ("1", "100")]
        for other in (("postgres", "numeric"), ("mysql", "decimal(30, 4)")):
            self.assert_pairs(("postgres", "money"), other, same, different)

    @unittest.skipUnless(
        shutil.which("localedef") and Path("/usr/share/i18n/locales/ja_JP").exists(),
        "the system has no sources of locales",
    )
    def test_money_in_other_currencies(self):
        self.postgres.run(f"CREATE DATABASE {self.name}_dollars")
        made = "CREATE TABLE t AS SELECT 0 AS id, (-12.00)::money AS v UNION SELECT 1, 0.01::money"
        self.postgres.run(made, f"{self.name}_dollars")
        dollars = self.postgres.url(f"{self.name}_dollars") + "#t"
        for name, unit in (("ja_JP", "1"), ("ar_KW", "0.001"), ("de_DE", "0.01")):
            locale = self.postgres.folder / f"{name}.UTF-8"
            subprocess.run(["localedef", "-i", name, "-f", "UTF-8", locale], check=True)
            self.sql("postgres", f"ALTER DATABASE {self.name} SET lc_monetary = '{locale.name}'")
            same = [(each, each) for each in ("-12", unit, "1234567", "0")]
            different = [("5", f"5 + {unit}"), ("500", "5"), ("5", "500"), ("5", "50"), ("5", "-5")]
            money, _ = self.assert_pairs(
                ("postgres", "money"), ("postgres", "numeric"), same, different
            )
            two = self.table("postgres", "money", ["-12", unit])
            self.assert_changed_in_every_way([] if unit == "0.01" else [1], two, dollars)

            table = money.partition("#")[2]
            self.write("own.csv", self.sql("postgres", f"COPY {table} TO STDOUT CSV HEADER"))
            self.write("own.jsonl", self.sql("postgres", f"SELECT to_jsonb(t) FROM {table} t"))
            self.sql("postgres", f"UPDATE {table} SET v = v + {unit}::money WHERE id = 2")
            self.sql("postgres", f"UPDATE {table} SET v = v * -1 WHERE id = 4")
            for export in ("own.csv", "own.jsonl"):
                self.assertEqual(self.changed(money, export), [2, 4])

    def test_two_sketches_cannot_be_converted(self):
        self.output("sketch", "--output=a", self.table("mysql", "bit(2)", ["2"]))
        self.output("sketch", "--output=b", self.table("postgres", "bit(2)", ["'10'"]))
        self.assert_error("give one side's data", "diff", "a", "b")

    def test_an_old_sketch_says_that_it_cannot_tell(self):
        self.sql("mysql", "CREATE TABLE notes (note bit(2)); INSERT INTO notes VALUES (2)")
        old = Path("tests/compatibility/v0.2/shop.sketch").resolve()
        status, _, err = self.run_command("diff", "--tables=notes", old, self.url("mysql"))
        self.assertEqual(status, 1)
        self.assertIn("too old to tell the exact type of 'note'", err)

    def test_sakila_as_pgloader_moves_it(self):
        features = "'Trailers', 'Commentaries', 'Deleted Scenes', 'Behind the Scenes'"
        self.sql(
            "mysql",
            f"""CREATE TABLE film (film_id smallint unsigned PRIMARY KEY, release_year year,
                  rate decimal(4, 2), rating enum('G', 'PG-13'), special_features set({features}),
                  active tinyint(1), flag bit(1), picture blob, location geometry NOT NULL SRID 0,
                  name char(20), last_update timestamp) CHARSET utf8mb3;
                SET time_zone = '+00:00';
                INSERT INTO film VALUES
                  (1, 2006, 0.99, 'PG-13', 'Trailers,Deleted Scenes', 1, 1, x'89504e47',
                   POINT(-112.8185647, 49.6999986), 'English', '2006-02-15 05:03:42'),
                  (2, NULL, 5, 'G', '', 0, 0, '41', POINT(0, 0), '', NULL)""",
        )
        self.sql(
            "postgres",
            f"""CREATE TYPE rating AS ENUM ('G', 'PG-13'); CREATE TYPE feature AS ENUM ({features});
                CREATE TABLE film (film_id int PRIMARY KEY, release_year int, rate numeric(4, 2),
                  rating rating, special_features feature[], active bool, flag bool, picture bytea,
                  location point NOT NULL, name char(20), last_update timestamptz);
                INSERT INTO film VALUES
                  (1, 2006, 0.99, 'PG-13', '{{Trailers,"Deleted Scenes"}}', true, true,
                   '\\x89504e47', '(-112.8185647,49.6999986)', 'English', '2006-02-15 05:03:42Z'),
                  (2, NULL, 5, 'G', '{{}}', false, false, '41', '(0,0)', '', NULL)""",
        )
        self.assert_same(self.url("mysql"), self.url("postgres"))
        self.assert_same(self.url("postgres"), self.url("mysql"))


if __name__ == "__main__":
    unittest.main()

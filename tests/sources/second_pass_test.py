"""A diff reads again only the ranges that hold its rows, and finds them however those lie."""

import unittest

from tests.cli.harness import CURVESUM
from tests.sources.each_engine import ENGINES, EachEngineTest, numbers
from tests.support import servers
from tests.support.proxy import proxy_to
from tests.support.traffic import bytes_read_by

ROWS = 100_000
CHANGED = (0, 41_234, ROWS - 1)
FILL = f"""INSERT INTO t (id, k, v) SELECT i, concat('k''', i * 7 % 50), concat('value of row ', i)
    FROM {numbers(ROWS)} ORDER BY i;"""
COLUMNS = "id int NOT NULL, k varchar(9) NOT NULL, v varchar(30)"


class SecondPassTest(EachEngineTest):
    def setUp(self):
        super().setUp()
        rows = (
            f"{i},k'{i * 7 % 50},{'new' if i in CHANGED else f'value of row {i}'}\n"
            for i in range(ROWS)
        )
        self.write("t.csv", "id,k,v\n" + "".join(rows))

    def assert_found(self, *arguments):
        rows, summary = self.diff("--key=id", *arguments, "t.csv")
        found = sorted(int(row["row"]["id"]) for row in rows)
        self.assertEqual((found, summary["complete"]), (sorted(CHANGED * 2), True), arguments)

    def cost(self, engine, script, *flags):
        """The bytes that a diff reads from the database, over those that a digest does."""
        url = self.database(engine, script + FILL) + "#t"
        own = [flag.replace("--", "--left-") for flag in flags]
        self.assert_found(*own, url)
        if engine == "sqlite":
            self.output("sketch", "--output=s", "t.csv")
            work = [CURVESUM, "diff", *flags, url, "s"], [CURVESUM, "digest", *flags, url]
            return bytes_read_by(work[0], self.folder) / bytes_read_by(work[1])
        with proxy_to(self.servers[engine]) as proxy:
            self.output("digest", *flags, proxy.url(self.name) + "#t")
            once = sum(proxy.take_counts()[0])
            self.assert_found(*own, proxy.url(self.name) + "#t")
            return sum(proxy.take_counts()[0]) / once

    def cost_of(self, engine, key, after="", *flags):
        return self.cost(engine, f"CREATE TABLE t ({COLUMNS}{key}) {after};", *flags)

    def test_postgresql_by_pages(self):
        parts = "".join(
            f"CREATE TABLE t{i} PARTITION OF t FOR VALUES WITH (MODULUS 3, REMAINDER {i});"
            for i in range(3)
        )
        heirs = """; CREATE TABLE h (more int) INHERITS (t); CREATE RULE r AS ON INSERT TO t
            WHERE NEW.id % 2 = 0 DO INSTEAD INSERT INTO h VALUES (NEW.id, NEW.k, NEW.v)"""
        for after in ("", f"PARTITION BY HASH (id); {parts}", heirs):
            self.assertLess(self.cost_of("postgres", "", after), 1.3)
        for after in ("", f"PARTITION BY HASH (id); {parts}"):
            self.assertLess(self.cost_of("postgres", "", after, "--where=id >= 0"), 1.5)

    def test_mysql_by_key(self):
        for key in (", PRIMARY KEY (id)", ", PRIMARY KEY (k, id), KEY (v)", ", UNIQUE (k, id)"):
            self.assertLess(self.cost_of("mysql", key), 1.3)

    def test_sqlite_by_rowid_or_key(self):
        self.assertLess(self.cost_of("sqlite", "", "; CREATE INDEX every ON t (v, k, id)"), 1.3)
        self.assertLess(self.cost_of("sqlite", ", PRIMARY KEY (k, id)", "WITHOUT ROWID"), 1.3)

    def test_rows_in_another_order_or_without_a_key_are_found_too(self):
        for engine, key, after in (
            ("mysql", "", ""),
            ("mysql", ", PRIMARY KEY (id DESC)", ""),
            ("mysql", ", PRIMARY KEY (k(3), id)", ""),
            ("mysql", ", PRIMARY KEY (id)", "PARTITION BY HASH (id) PARTITIONS 3"),
            ("sqlite", ", PRIMARY KEY (k DESC, id)", "WITHOUT ROWID"),
            ("duckdb", "", ""),
        ):
            if engine in ENGINES:
                script = f"CREATE TABLE t ({COLUMNS}{key}) {after};" + FILL
                self.assert_found(self.database(engine, script) + "#t")

    def test_a_key_in_a_collation_of_the_application(self):
        script = f"""CREATE TABLE t ({COLUMNS}, PRIMARY KEY (k COLLATE NOCASE, id)) WITHOUT ROWID;
            {FILL}
.dbconfig defensive off
            PRAGMA writable_schema = ON;
            UPDATE sqlite_master SET sql = replace(replace(sql, 'k COLLATE NOCASE', 'k'),
              'varchar(9)', 'varchar(9) COLLATE appcase')"""
        url = self.database("sqlite", script)
        self.assert_same(url, url)
        self.assert_found(url + "#t")

    def test_a_column_that_is_called_rowid(self):
        url = self.database("sqlite", f"CREATE TABLE t ({COLUMNS}, rowid, oid);" + FILL)
        self.assert_found("--left-exclude-columns=rowid,oid", url + "#t")

    def test_postgresql_with_grants_on_only_the_parent_or_on_columns(self):
        self.postgres.run("CREATE USER u PASSWORD 'x'")
        for grant in ("SELECT", "SELECT (id, k, v)"):
            script = f"""CREATE TABLE t ({COLUMNS}) PARTITION BY LIST (id);
                CREATE TABLE p PARTITION OF t DEFAULT; GRANT {grant} ON t TO u;"""
            self.database("postgres", script + FILL)
            self.assert_found("--connections=2", self.postgres.url(self.name, "u:x") + "#t")

    def test_a_small_table_takes_no_more_requests_than_it_needs(self):
        self.write("t.csv", "id\n1\n")
        self.write("other.csv", "id\n2\n")
        for engine in ENGINES[:2]:
            self.database(engine, "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)")
            with proxy_to(self.servers[engine]) as proxy:
                for other in ("t.csv", "other.csv"):
                    self.diff(proxy.url(self.name) + "#t", other)
                same, different = proxy.take_counts()[1]
            self.assertLessEqual(different - same, 2 if engine == "mysql" else 1)

    def test_parquet_with_nested_columns_and_any_row_groups(self):
        select = """SELECT i AS id, CASE WHEN i % 3 > 0 THEN md5(i::text) END AS a, [i, NULL] AS b,
            {{'x': i}} AS c, i IN ({}) AS d FROM range(100000) AS r(i)"""
        for size in (2048, 30_000, 1_000_000):
            for name, ids in (("a", "-1"), ("b", "0, 8191, 8192, 50000, 99999")):
                target = f"'{self.folder / name}.parquet' (ROW_GROUP_SIZE {size})"
                servers.DuckDb().run(f"COPY ({select.format(ids)}) TO {target}")
            rows, _ = self.diff("--key=id", "a.parquet", "b.parquet")
            found = sorted((int(row["row"]["id"]), row["line"]) for row in rows)
            self.assertEqual(found[::2], [(i, i + 1) for i in (0, 8191, 8192, 50000, 99999)])


if __name__ == "__main__":
    unittest.main()

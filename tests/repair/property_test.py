"""A copy that was damaged at random is the same again after its script, whatever the types.

SEED in the environment chooses other values and other damage.
"""

import collections
import json
import os
import random
import unittest
from typing import NamedTuple

from tests.cli.harness import REMOTE
from tests.repair import kinds
from tests.repair.scripts import MARIADB, TARGETS, EachTargetTest, inserts, on

SEED = os.environ.get("SEED", "1")
FAR = "ssh://host/"


class Table(NamedTuple):
    """A row is a tuple of positions in the values of the kinds, or None for NULL."""

    columns: dict
    keyed: bool  # By the first column.
    good: list
    damaged: list

    def create(self, engine, name):
        declared = [f"{column} {kind.types[engine]}" for column, kind in self.columns.items()]
        declared += [f"PRIMARY KEY ({next(iter(self.columns))})"] if self.keyed else []
        return f"CREATE TABLE {name} ({', '.join(declared)});"

    def values(self, rows):
        pools = [kind.values for kind in self.columns.values()]
        return [
            [None if i is None else pool[i] for pool, i in zip(pools, row, strict=True)]
            for row in rows
        ]

    def fill(self, engine, name, rows):
        return f"DELETE FROM {name};" + inserts(engine, name, self.values(rows))


def numbered(count):
    return kinds.Kind(collections.defaultdict(lambda: "int"), range(count))


def with_another_value(row, columns, pick, first=0):
    place = pick.randrange(first, len(row))
    choices = [None, *range(len(list(columns.values())[place].values))]
    choices.remove(row[place])
    return (*row[:place], pick.choice(choices), *row[place + 1 :])


def rows_of_every_value(columns, pick):
    sizes = [len(kind.values) for kind in columns.values()]
    count = max(sizes) + 1
    cells = [[None, *(i % size for i in range(count - 1))] for size in sizes]
    return list(zip(*(pick.sample(column, count) for column in cells), strict=True))


def keyed_table(columns, pick):
    """Each value is kept, inserted, deleted, overwritten and written over another."""
    kept, lost, phantom, new, old, nearly = (rows_of_every_value(columns, pick) for _ in range(6))
    pairs = [(row, row) for row in kept] + [(row, None) for row in lost]
    pairs += [(None, row) for row in phantom] + list(zip(new, old, strict=True))
    pairs += [(row, with_another_value(row, columns, pick)) for row in nearly]
    pick.shuffle(pairs)
    sides = ([(i, *pair[side]) for i, pair in enumerate(pairs) if pair[side]] for side in (0, 1))
    return Table({"id": numbered(len(pairs)), **columns}, True, *sides)


def keyless_table(columns, pick):
    """Beside full rows, it has rows that only one value tells apart. Any row may be repeated."""
    rows = [*rows_of_every_value(columns, pick), (None,) * len(columns)]
    for place, kind in enumerate(columns.values()):
        for i in range(min(len(kind.values), 7)):
            rows.append(tuple(i if other == place else None for other in range(len(columns))))
    good = [row for row in rows for _ in range(pick.choice([0, 1, 1, 1, 2, 3]))]
    damaged = [row for row in good if pick.random() < 0.7]
    damaged += pick.choices(rows, k=len(rows) // 3)
    damaged += [with_another_value(row, columns, pick) for row in pick.sample(good, 10)]
    return Table(columns, False, good, pick.sample(damaged, len(damaged)))


def table_keyed_by(kind, pick):
    """The keys are dealt out to be updated, inserted and deleted."""
    keys = pick.sample(range(len(kind.values)), len(kind.values))
    good = [(key, 0) for turn, key in enumerate(keys) if turn % 4 != 2]
    damaged = [(key, 1) for turn, key in enumerate(keys) if turn % 4 != 1]
    return Table({"k": kind, "n": numbered(2)}, True, good, damaged)


def changed_further(table, pick):
    """The damaged rows, after a write to one of those that the script is about."""
    good, damaged = collections.Counter(table.good), collections.Counter(table.damaged)
    row = pick.choice(list((good - damaged) + (damaged - good)))
    if not table.keyed:
        damaged[row] += 1 if good[row] > damaged[row] else -1
        return list(damaged.elements())
    others = [each for each in table.damaged if each[0] != row[0]]
    old = next((each for each in table.damaged if each[0] == row[0]), row)
    return [*others, with_another_value(old, table.columns, pick, first=1)]


def csv_cell(value):
    if isinstance(value, bytes | list):
        value = value.hex() if isinstance(value, bytes) else json.dumps(value)
    return "" if value is None else '"' + str(value).replace('"', '""') + '"'


def stored(database, name, table):
    """The rows as the engine itself shows them, which tells 1.5 from 1.50."""
    cell = {
        "postgres": "md5({0}::text)",
        "mysql": "hex(CAST({0} AS binary))",
        "sqlite": "typeof({0}), hex({0})",
    }[database.engine]
    return database.rows(f"SELECT {', '.join(map(cell.format, table.columns))} FROM {name};")


class PropertyTest(EachTargetTest):
    def choose(self, *case):
        pick = random.Random(f"{SEED} {case}")
        self.variant = pick.randrange(3)
        return pick

    def load(self, engine, tables):
        made = [
            table.create(engine, name) + table.fill(engine, name, table.good)
            for name, table in tables.items()
        ]
        types = kinds.POSTGRES_TYPES if engine == "postgres" else ""
        return self.create(engine, f"{types} BEGIN; {''.join(made)} COMMIT;")

    def tables(self, columns, engines, pick):
        held = {name: kind for name, kind in columns.items() if set(engines) <= set(kind.types)}
        return {"keyed": keyed_table(held, pick), "keyless": keyless_table(held, pick)}

    def check(self, tables, sides, copy, pick):
        def fill(rows):
            fills = (tables[name].fill(copy.engine, name, rows[name]) for name in rows)
            copy.sql(f"BEGIN; {''.join(fills)} COMMIT;")

        self.assert_same(*sides)
        fill({name: table.damaged for name, table in tables.items()})
        added, updated, removed = self.write_script(*sides)
        missing = sum(len(table.good) - len(table.damaged) for table in tables.values())
        self.assertEqual((added - removed, updated > 0), (missing, True))

        for name in pick.sample(sorted(tables), 2):
            fill({name: changed_further(tables[name], pick)})
            self.assert_script_fails(copy)
            fill({name: tables[name].damaged})
        self.apply(copy)
        self.assert_same(*sides)
        self.assert_script_fails(copy)

    def check_within(self, engine, tables, pick, far=("", "")):
        source, copy = self.load(engine, tables), self.load(engine, tables)
        self.check(tables, [*REMOTE, far[0] + source.url, far[1] + copy.url], copy, pick)
        for name in ("keyed", "keyless"):
            if name in tables:
                self.assertEqual(*(stored(side, name, tables[name]) for side in (source, copy)))

    def check_across(self, left, right, pick, far=("", "")):
        columns = kinds.common(pick) | kinds.counterparts()
        tables = self.tables(columns, (left, right), pick)
        source, copy = self.load(left, tables), self.load(right, tables)
        self.check(tables, [*REMOTE, far[0] + source.url, far[1] + copy.url], copy, pick)

    @on()
    def test_within_an_engine(self, engine):
        pick = self.choose("within", engine)
        columns = kinds.common(pick) | kinds.own(engine)
        self.check_within(engine, self.tables(columns, [engine], pick), pick)

    @on()
    def test_keys_of_each_type(self, engine):
        pick = self.choose("keys", engine)
        tables = {
            f"t{i}": table_keyed_by(kinds.Kind({engine: name}, values), pick)
            for i, (name, values) in enumerate(kinds.KEYS[engine].items())
        }
        self.check_within(engine, tables, pick)

    def test_across_engines(self):
        for left in ("postgres", "mysql", "sqlite", "duckdb"):
            for right in ("postgres", "mysql", "sqlite"):
                if left != right and (not MARIADB or "mysql" in (left, right)):
                    with self.subTest(left=left, right=right):
                        self.check_across(left, right, self.choose(left, right))

    @on()
    def test_from_csv(self, engine):
        pick = self.choose("csv", engine)
        tables = self.tables(kinds.common(pick), [engine], pick)
        for name, table in tables.items():
            rows = [table.columns, *table.values(table.good)]
            lines = (",".join(map(csv_cell, row)) + "\n" for row in rows)
            self.write(f"{engine}/{name}.csv", "".join(lines))
        copy = self.load(engine, tables)
        self.check(tables, [engine, copy.url], copy, pick)

    @on()
    def test_from_parquet(self, engine):
        pick = self.choose("parquet", engine)
        tables = self.tables(kinds.common(pick), ["duckdb", engine], pick)
        (folder := self.folder / engine).mkdir()
        # DuckDB's dictionary would take 30 days and a month for one value.
        options = "(DICTIONARY_SIZE_LIMIT 0)"
        exports = (f"COPY {name} TO '{folder}/{name}.parquet' {options};" for name in tables)
        self.load("duckdb", tables).sql("".join(exports))
        copy = self.load(engine, tables)
        self.check(tables, [engine, copy.url], copy, pick)

    @on()
    def test_within_an_engine_over_ssh(self, engine):
        pick = self.choose("ssh", engine)
        self.check_within(engine, self.tables(kinds.own(engine), [engine], pick), pick, (FAR, FAR))

    @on()
    def test_across_engines_with_either_side_over_ssh(self, engine):
        left = "postgres" if MARIADB else TARGETS[TARGETS.index(engine) - 1]
        for far in ((FAR, ""), ("", FAR)):
            with self.subTest(far=far):
                self.check_across(left, engine, self.choose("ssh", engine, far), far)


if __name__ == "__main__":
    unittest.main()

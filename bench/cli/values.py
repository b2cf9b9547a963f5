"""JSON, nested lists, doubles and unusual Parquet on one thread, against the release."""

import csv
import json
import os
import random
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from bench.python.sections import measure
from bench.report import CURVESUM, Run, row
from bench.timing import Probe, command, cpu_of
from tests.support import servers

JSON, LISTS, OTHER = 3, 2, 1.6  # The targets.
COPIES = 3  # Of each row. Python would take too long to make them all.
DOUBLES = [f"x{i}" for i in range(8)]

# The name of a row, its target, and the arguments of `digest`.
Case = tuple[str, float, Sequence[str | Path]]


class Tables:
    """Makes random values, and writes tables of them into a folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pick = random.Random(1)
        self.ascii = self._words("abcdefghijklmnopqrstuvwxyz")
        self.foreign = self._words("éèàüöçñßøå", "αβγδεζηθλμ", "日本語中文字漢東京大")

    def _words(self, *alphabets: str) -> list[str]:
        letters = alphabets * 2000
        return ["".join(self.pick.choices(each, k=self.pick.randint(2, 9))) for each in letters]

    def text(self, count: int, words: Sequence[str] = ()) -> str:
        return " ".join(self.pick.choices(words or self.ascii, k=count))

    def event(self) -> object:
        return {
            "user": self.text(1),
            "id": self.pick.randrange(10**6),
            "tags": self.text(self.pick.randint(0, 4)).split(),
            "active": self.pick.random() < 0.5,
            "place": {axis: round(self.pick.uniform(-90, 90), 4) for axis in ("lon", "lat")},
        }

    def csv(self, name: str, rows: Sequence[Mapping[str, object]]) -> Path:
        with (path := self.folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([rows[0], *[each.values() for each in rows] * COPIES])
        return path

    def jsonl(self, name: str, rows: Sequence[Mapping[str, object]]) -> Path:
        path = self.folder / f"{name}.jsonl"
        path.write_text("".join(json.dumps(each) + "\n" for each in rows) * COPIES)
        return path

    def sqlite(self, name: str, rows: Sequence[Mapping[str, object]], declared: str) -> str:
        path = self.folder / f"{name}.db"
        with closing(sqlite3.connect(path)) as database, database:
            columns = ", ".join(f"{column} {declared}" for column in rows[0])
            database.execute(f"CREATE TABLE t ({columns})")
            places = ", ".join(f":{column}" for column in rows[0])
            database.executemany(f"INSERT INTO t VALUES ({places})", [*rows] * COPIES)
        return f"sqlite:{path}#t"


def _parquet(source: Path) -> list[str | Path]:
    """Asks measure.py for a copy of the file in Parquet."""
    (source.parent / "for_parquet" / source.name).symlink_to(source)
    return ["--format=parquet", source.with_suffix(".parquet")]


def _json_cases(tables: Tables, postgres: servers.Postgres, mysql: servers.Mysql) -> list[Case]:
    def in_csv(name: str, count: int, document: Callable[[], str]) -> Case:
        path = tables.csv(name, [{"document": document()} for _ in range(count)])
        return f"JSON, CSV, {name}", JSON, ["--format=csv", "--type=document=json", path]

    def escapes() -> str:
        return json.dumps({"text": f'"{tables.text(8)}"\n', "name": tables.text(4, tables.foreign)})

    def not_ascii() -> str:
        texts = {"text": tables.text(15, tables.foreign), "name": tables.text(2, tables.foreign)}
        return json.dumps(texts, ensure_ascii=False)

    def floats() -> str:
        return json.dumps([tables.pick.lognormvariate(0, 8) for _ in range(10)])

    events = [tables.event() for _ in range(100_000)]
    texts = [{"document": json.dumps(event)} for event in events]
    small = tables.csv("small", texts)
    postgres.run(f"""CREATE UNLOGGED TABLE t (document json);
\\copy t FROM '{small}' (FORMAT csv, HEADER)
        CREATE UNLOGGED TABLE b AS SELECT document::jsonb FROM t; VACUUM (FREEZE)""")
    mysql.run(f"""CREATE DATABASE shop; USE shop; CREATE TABLE t (document json);
        LOAD DATA INFILE '{small}' INTO TABLE t FIELDS ENCLOSED BY '"' ESCAPED BY ''
            LINES TERMINATED BY '\\r\\n' IGNORE 1 LINES""")
    lines = tables.jsonl("small", [{"document": event} for event in events])
    return [
        ("JSON, CSV, small", JSON, ["--format=csv", "--type=document=json", small]),
        in_csv("large", 2000, lambda: json.dumps(tables.pick.sample(events, 40))),
        in_csv("indented", 60_000, lambda: json.dumps(tables.event(), indent=2)),
        in_csv("escapes", 80_000, escapes),
        in_csv("not ASCII", 60_000, not_ascii),
        in_csv("floats", 80_000, floats),
        ("JSON, JSON Lines", JSON, ["--format=jsonl", "--type=document=json", lines]),
        ("JSON, Parquet", JSON, _parquet(small)),
        ("JSON, SQLite", JSON, [tables.sqlite("small", texts, "JSON")]),
        ("JSON, PostgreSQL's json", JSON, [postgres.url("postgres") + "#t"]),
        ("JSON, PostgreSQL's jsonb", JSON, [postgres.url("postgres") + "#b"]),
        ("JSON, MySQL", JSON, [mysql.url("shop") + "#t"]),
    ]


def _list_cases(tables: Tables) -> list[Case]:
    def some(item: Callable[[], object]) -> list[object]:
        return [item() for _ in range(tables.pick.randint(1, 5))]

    items: dict[str, Callable[[], object]] = {
        "lists": lambda: some(lambda: tables.pick.randrange(1000)),
        "structs": lambda: {"name": tables.text(1), "cost": tables.pick.randrange(9999) / 100},
    }
    cases: list[Case] = []
    for name, item in items.items():
        path = tables.jsonl(name, [{"list": some(item)} for _ in range(150_000)])
        cases.append((f"lists of {name}, JSON Lines", LISTS, ["--format=jsonl", path]))
        cases.append((f"lists of {name}, Parquet", LISTS, _parquet(path)))
    return cases


def _other_cases(tables: Tables) -> list[Case]:
    pick = tables.pick
    rows = [{name: pick.gauss(0, 100) for name in DOUBLES} for _ in range(150_000)]
    doubles = tables.csv("doubles", rows)
    types = [f"--type={name}=float64" for name in DOUBLES]
    kinds: list[Callable[[], object]] = [
        lambda: pick.getrandbits(20),
        lambda: pick.getrandbits(16) / 100,
        lambda: pick.choice(tables.ascii),
    ]
    wide = [{f"c{i}": kinds[i % 3]() for i in range(300)} for _ in range(10_000)]
    long = [{"text": tables.text(315)} for _ in range(25_000)]
    foreign = [{"text": tables.text(8, tables.foreign)} for _ in range(300_000)]
    return [
        ("doubles, CSV", OTHER, ["--format=csv", *types, doubles]),
        ("doubles, JSON Lines", OTHER, ["--format=jsonl", tables.jsonl("doubles", rows)]),
        ("doubles, Parquet", OTHER, _parquet(doubles)),
        ("doubles, SQLite", OTHER, [tables.sqlite("doubles", rows, "REAL")]),
        ("Parquet, 300 columns", OTHER, _parquet(tables.csv("wide", wide))),
        ("Parquet, 2 KB texts", OTHER, _parquet(tables.csv("long", long))),
        ("Parquet, text that is not ASCII", OTHER, _parquet(tables.csv("foreign", foreign))),
    ]


def _digest(name: str, arguments: Sequence[str | Path]) -> Callable[[Path], Probe]:
    def probe(folder: Path) -> Probe:
        timed = command(name, [folder / CURVESUM, "digest", "--threads=1", *arguments])
        return cpu_of(f"{name}, our CPU", timed) if "://" in str(arguments[-1]) else timed

    return probe


def values(run: Run) -> None:
    run.released.stat()  # Without a release, nothing need be written.
    tables = Tables(run.scratch / "values")
    (tables.folder / "for_parquet").mkdir(parents=True)
    flags = f"--secure-file-priv={tables.folder}", "--innodb-buffer-pool-size=512M"
    with servers.postgres("shared_buffers = 512MB") as postgres, servers.mysql(*flags) as mysql:
        cases = [*_json_cases(tables, postgres, mysql), *_list_cases(tables), *_other_cases(tables)]
        measure("write_parquet", 1, tables.folder)()
        os.sync()
        before, after = run.beside_release(
            *(_digest(name, arguments) for name, _, arguments in cases),
            lambda folder: measure("digest_arrow_values", 1, tables.folder, folder / "python"),
        )
    targets = {name: target for name, target, _ in cases}
    for name, time in after.items():
        target = targets.get(
            name.removesuffix(", our CPU"), LISTS if name.startswith("lists") else OTHER
        )
        work = f"{name} ({time / 1e6:.0f} ms against {before[name] / 1e6:.0f})"
        row(work, before[name] / time, "x faster", at_least=target)

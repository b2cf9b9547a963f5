"""The command on Parquet, JSON Lines, databases and trees, against each one's usual tool."""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

from bench.cli.diff import peak_megabytes
from bench.python.sections import measure
from bench.report import CURVESUM, Run, row
from bench.timing import Probe, Times, command
from tests.support import servers

DIGEST = [CURVESUM, "digest", "--threads=2"]
COLUMNS = """(id bigint PRIMARY KEY, customer int, name varchar(12), price decimal(10, 2),
    paid boolean, day date, placed {timestamp}, weight double precision)"""
FEW = "CREATE TABLE few {columns}; INSERT INTO few SELECT * FROM orders WHERE id < 1000000;"


def faster(work: str, times: Times, ours: str, theirs: str, at_least: float) -> None:
    seconds = f"{times[ours] / 1e9:.2f} s against {times[theirs] / 1e9:.2f} s"
    row(f"{work} ({seconds})", times[theirs] / times[ours], "x faster", at_least=at_least)


def slower(work: str, times: Times, ours: str, theirs: str, at_most: float | None) -> None:
    seconds = f"{times[ours] / 1e9:.2f} s against {times[theirs] / 1e9:.2f} s"
    row(f"{work} ({seconds})", times[ours] / times[theirs], "x its time", at_most)


def write_sources(run: Run) -> None:
    if not (run.scratch / "left.jsonl").exists():
        measure("write_sources", 1, run.scratch)()
        os.sync()


def files(run: Run) -> None:
    write_sources(run)
    digests = {
        name: [*DIGEST, f"--format={name}", str(run.scratch / f"left.{name}")]
        for name in ("parquet", "jsonl")
    }
    probes = (command(name, arguments) for name, arguments in digests.items())
    times = run.measure_alone(*probes, measure("md5_of_files", 1, run.scratch))
    for name, arguments in digests.items():
        faster(f"{name}, DuckDB", times, name, f"duckdb {name}", 2)
        row("  peak memory", peak_megabytes(arguments), "MB", 256)
        (folder := run.scratch / f"ten_{name}").mkdir()
        for i in range(10):
            (folder / str(i)).symlink_to(arguments[-1])
        row("  at ten times the rows", peak_megabytes([*arguments[:-1], folder]), "MB", 256)


def load_postgres(postgres: servers.Postgres, table: str, csv: Path) -> None:
    postgres.run(f"""CREATE UNLOGGED TABLE {table} {COLUMNS.format(timestamp="timestamp")};
\\copy {table} FROM '{csv}' (FORMAT csv, HEADER)
        VACUUM (FREEZE, ANALYZE) {table}""")


def load_mysql(mysql: servers.Mysql, table: str, csv: Path) -> None:
    mysql.run(f"""ALTER INSTANCE DISABLE INNODB REDO_LOG;
        CREATE DATABASE IF NOT EXISTS shop; USE shop;
        CREATE TABLE {table} {COLUMNS.format(timestamp="datetime")};
        LOAD DATA INFILE '{csv}' INTO TABLE {table} FIELDS TERMINATED BY ',' IGNORE 1 LINES
            (id, customer, name, price, @paid, day, placed, weight)
            SET paid = NULLIF(@paid, '') = 'true'""")


def _load(postgres: servers.Postgres, mysql: servers.Mysql, csv: Path) -> None:
    load_postgres(postgres, "orders", csv)
    postgres.run(f"""{FEW.format(columns=COLUMNS.format(timestamp="timestamp"))}
        UPDATE few SET price = price + 0.01 WHERE id % 200000 = 7; VACUUM (FREEZE, ANALYZE) few""")
    load_mysql(mysql, "orders", csv)
    mysql.run(FEW.format(columns=COLUMNS.format(timestamp="datetime")), "shop")
    mysql.run("INSTALL COMPONENT 'file://component_classic_hashing'")  # MD5, for reladiff.


def _reladiff(postgres: servers.Postgres, mysql: servers.Mysql) -> Probe:
    environment = os.environ | {"PYTHONPATH": Path("../pypi_reladiff/folder.txt").read_text()}
    script = [sys.executable, "-BP", "bench/cli/run_reladiff.py"]
    script += [str(mysql.socket), str(postgres.folder), "10"]
    return lambda: json.loads(subprocess.check_output(script, env=environment))


def databases(run: Run) -> None:
    write_sources(run)
    flags = f"--secure-file-priv={run.scratch}", "--innodb-buffer-pool-size=2G"
    with servers.postgres("shared_buffers = 2GB") as postgres, servers.mysql(*flags) as mysql:
        _load(postgres, mysql, run.scratch / "left.csv")
        urls = {"MySQL": mysql.url("shop"), "PostgreSQL": postgres.url("postgres")}
        times = run.measure_alone(
            *(command(name, [*DIGEST, url + "#orders"]) for name, url in urls.items()),
            command("COPY", [*postgres.client, "-c", "COPY orders TO STDOUT"]),
            command("mysql", [*mysql.client, "--quick", "--batch", "-e", "TABLE shop.orders"]),
            command("diff", [CURVESUM, "diff", "--tables=few", *urls.values()], statuses=(1,)),
            _reladiff(postgres, mysql),
        )
        slower("PostgreSQL, COPY", times, "PostgreSQL", "COPY", 1.2)
        slower("MySQL, its client", times, "MySQL", "mysql", 1.2)
        faster("5 rows in a million, reladiff", times, "diff", "reladiff", 4)
        ten_times = "--query=" + " UNION ALL ".join(["SELECT * FROM orders"] * 10)
        for name, url in urls.items():
            row(f"peak memory, {name}", peak_megabytes([*DIGEST, url + "#orders"]), "MB", 256)
            row("  at ten times the rows", peak_megabytes([*DIGEST, url, ten_times]), "MB", 256)


def tree(run: Run) -> None:
    if shutil.which("b3sum") is None:
        print("  left out: b3sum is not on the path")
        return
    pick = random.Random(1)
    for i in range(30_000):
        path = run.scratch / f"tree/{i % 30}/{i % 700}/{i}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pick.randbytes(min(int(pick.lognormvariate(8.5, 2.3)), 1 << 27)))
    os.sync()
    root = run.scratch / "tree"
    times = run.measure_alone(
        command("tree", [*DIGEST, "--format=tree", root]),
        command("b3sum", ["find", root, "-type", "f", "-exec", "b3sum", "{}", "+"]),
    )
    slower("30,000 files, find with b3sum", times, "tree", "b3sum", 1.3)

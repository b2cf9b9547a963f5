"""Checks that an installed command can load each of its readers."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

CASES = Path("tests/cases").absolute()


def check_readers(command, folder):
    def run(*arguments):
        options = {"cwd": folder, "env": {"PATH": os.defpath}, "capture_output": True, "text": True}
        return subprocess.run([command, *arguments], check=False, **options)

    with closing(sqlite3.connect(folder / "t.db")) as database:
        database.executescript("CREATE TABLE IF NOT EXISTS t AS SELECT 'é' AS a")
    (folder / "t.jsonl").write_text('{"a": "é"}', encoding="cp1252")
    for sides in (
        ["sqlite:t.db#t", "t.jsonl", "--encoding=cp1252"],
        [CASES / "int96.parquet", CASES / "int96.csv"],
    ):
        done = run("diff", *sides)
        assert (done.returncode, done.stderr) == (0, ""), done
    # Each of these messages comes from the engine's own library.
    for url, message in (
        (f"postgresql:///db?host={folder}", "Is the server running"),
        (f"mysql:///db?socket={folder}/none", "Can't connect to local server"),
        (f"adbc:{folder}/none.so?allow_untested_driver=true", "[Driver Manager]"),
    ):
        assert message in (printed := run("digest", url).stderr), printed

"""Checks that an installed command can load each of its readers."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

CASES = Path("tests/cases").absolute()
# Nothing listens there.
NO_STORE = {"AWS_ENDPOINT_URL": "https://127.0.0.1:1", "AWS_MAX_ATTEMPTS": "1"}
NO_STORE["AWS_EC2_METADATA_DISABLED"] = "true"


def check_readers(command, folder):
    def run(*arguments):
        environment = {"PATH": os.defpath, "HOME": folder, **NO_STORE}
        options = {"cwd": folder, "env": environment, "capture_output": True, "text": True}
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
        ("s3://lake/t", "curlCode: 7"),
        (f"adbc:{folder}/none.so?allow_untested_driver=true", "[Driver Manager]"),
    ):
        assert message in (printed := run("digest", url).stderr), printed

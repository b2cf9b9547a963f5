"""Real database servers, which by default listen only on a socket in a private folder."""

import os
import shlex
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

from tests.support.leave_root import way_to_leave_root

PREFIX = Path(Path("../databases/prefix.txt").read_text())
PROGRAMS = PREFIX / "bin"


_POSTGRES_LOGINS = """
local all postgres trust
local replication postgres trust
local all all scram-sha-256
host all all 127.0.0.1/32 scram-sha-256
"""


def _run(*command: str | Path, stdin: str = "") -> str:
    environment = {"PATH": os.defpath, "LC_ALL": "C.UTF-8"}
    done = subprocess.run(
        command, input=stdin, env=environment, encoding="utf-8", capture_output=True, check=False
    )
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stderr}")
    return done.stdout


@contextmanager
def _session(client: list[str | Path], script: str) -> Iterator[IO[str]]:
    """Another client, which has run the script and takes more on its standard input."""
    pipe = subprocess.PIPE
    with subprocess.Popen(client, bufsize=1, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin is not None
        assert process.stdout is not None
        process.stdin.write(script)
        while process.stdout.readline() not in ("done\n", ""):
            pass
        yield process.stdin


class Postgres:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.socket = folder / ".s.PGSQL.5432"
        self.client: list[str | Path] = [
            PROGRAMS / "psql",
            "-XAtq",
            "-vON_ERROR_STOP=1",
            "-Upostgres",
            "-h",
            folder,
        ]

    def url(self, database: str, login: str = "postgres") -> str:
        return f"postgresql://{login}@/{database}?host={self.folder}"

    def run(self, sql: str, database: str = "postgres") -> str:
        return _run(*self.client, database, stdin="SET client_encoding = 'UTF8';" + sql)

    def session(self, sql: str, database: str) -> AbstractContextManager[IO[str]]:
        return _session([*self.client, database], f"{sql};\n\\echo done\n")

    def wait_for(self, sql: str, database: str = "postgres") -> None:
        """Until it gives a row."""
        while not self.run(sql, database):
            time.sleep(0.02)

    def catch_up_with(self, primary: "Postgres") -> None:
        """For a standby."""
        position = primary.run("SELECT pg_current_wal_flush_lsn()").strip()
        self.wait_for(f"SELECT 1 WHERE pg_last_wal_replay_lsn() >= '{position}'")


class Mysql:
    def __init__(self, folder: Path, *client: str | Path) -> None:
        self.socket = folder / "socket"
        self.client: list[str | Path] = [
            *(client or [PROGRAMS / "mysql"]),
            "--no-defaults",
            "-uroot",
            f"--socket={self.socket}",
        ]

    def url(self, database: str, login: str = "root") -> str:
        return f"mysql://{login}@/{database}?socket={self.socket}"

    def run(self, sql: str, database: str = "mysql") -> str:
        return _run(*self.client, "-BN", "--default-character-set=utf8mb4", database, stdin=sql)

    def session(self, sql: str, database: str) -> AbstractContextManager[IO[str]]:
        return _session([*self.client, "-BN", "--unbuffered", database], f"{sql}; SELECT 'done';\n")


class Sqlite:
    def url(self, path: Path) -> str:
        return f"sqlite:{path}"

    def run(self, sql: str, path: Path) -> str:
        return _run(PROGRAMS / "sqlite3", "-bail", "-init", "/dev/null", path, stdin=sql)


class DuckDb:
    def url(self, path: Path) -> str:
        return f"adbc:{PREFIX}/lib/libduckdb.so?path={path}"

    def run(self, sql: str, path: Path | str = ":memory:") -> str:
        return _run(PROGRAMS / "duckdb", "-bail", "-init", "/dev/null", path, stdin=sql)


@contextmanager
def _private_folder() -> Iterator[Path]:
    # Not Bazel's temporary folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield Path(folder)


@contextmanager
def _running(
    command: list[str | Path], log: Path, ready: str = "ready for connections"
) -> Iterator[None]:
    log.touch()
    log.chmod(0o666)
    with subprocess.Popen(command) as process:
        try:
            while ready not in log.read_text():
                if process.poll() is not None:
                    raise RuntimeError(f"the server ended: {log.read_text()}")
                time.sleep(0.1)
            yield
        finally:
            process.kill()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def make_certificates(folder: Path) -> None:
    """Two authorities, right.pem and wrong.pem, and the first one's server.pem for 127.0.0.1."""
    request: list[str | Path] = [
        PROGRAMS / "openssl",
        "req",
        "-x509",
        "-config",
        os.devnull,
        "-nodes",
        "-newkey",
        "rsa:2048",
    ]
    signed = ["-CA", f"{folder}/right.pem", "-CAkey", f"{folder}/right.key"]
    for name in ("right", "wrong", "server"):
        files = ["-keyout", f"{folder}/{name}.key", "-out", f"{folder}/{name}.pem"]
        role = (
            ["subjectAltName=IP:127.0.0.1", *signed]
            if name == "server"
            else ["basicConstraints=critical,CA:TRUE"]
        )
        _run(*request, f"-subj=/CN={name}", *files, "-addext", *role)


def _as_another_user() -> list[str]:
    return shlex.split(way_to_leave_root()) if os.geteuid() == 0 else []


@contextmanager
def _postgres_made_by(make: list[str | Path], settings: tuple[str, ...]) -> Iterator[Postgres]:
    start = _as_another_user()
    with _private_folder() as folder:
        folder.chmod(0o777)
        data = folder / "data"
        _run(*start, *make, "--no-sync", "-D", data)
        (data / "pg_hba.conf").write_text(_POSTGRES_LOGINS)
        own = [f"unix_socket_directories = '{folder}'", "listen_addresses = ''", "fsync = off"]
        with (data / "postgresql.conf").open("a") as file:
            file.write("\n".join([*own, *settings, ""]))
        control: list[str | Path] = [*start, PROGRAMS / "pg_ctl", "-D", data, "--timeout=240"]
        # A test may compile locales into the folder.
        _run("env", f"LOCPATH={folder}", *control, "-l", folder / "log", "start")
        try:
            yield Postgres(folder)
        finally:
            _run(*control, "-mimmediate", "stop")


def postgres(*settings: str) -> AbstractContextManager[Postgres]:
    """The user `postgres` needs no password, and any other does."""
    return _postgres_made_by([PROGRAMS / "initdb", "-Upostgres", "-EUTF8", "--no-locale"], settings)


def standby(primary: Postgres, *settings: str) -> AbstractContextManager[Postgres]:
    """A hot standby, which follows the primary by streaming."""
    copy: list[str | Path] = [PROGRAMS / "pg_basebackup", "-Upostgres", "-h", primary.folder]
    return _postgres_made_by([*copy, "--write-recovery-conf", "--checkpoint=fast"], settings)


def _unpacked(repository: str) -> tuple[Path, list[str]]:
    """The folder `usr` of Debian's packages, and what starts a program in it."""
    root = Path(Path(f"../{repository}/prefix.txt").read_text()) / "usr"
    return root, ["env", "LD_LIBRARY_PATH=" + ":".join(map(str, root.glob("lib/*-linux-gnu")))]


@contextmanager
def pgbouncer(server: Postgres, *settings: str) -> Iterator[Postgres]:
    """Debian's build, for a target that has `@pgbouncer//:prefix.txt` among its data."""
    root, start = _unpacked("pgbouncer")
    with _private_folder() as folder:
        folder.chmod(0o777)
        lines = ["[databases]", f"* = host={server.folder} user=postgres", "[pgbouncer]"]
        lines += [f"unix_socket_dir = {folder}", "listen_port = 5432", "auth_type = any"]
        (folder / "ini").write_text("\n".join([*lines, f"logfile = {folder}/log", *settings, ""]))
        command: list[str | Path] = [*_as_another_user(), *start, root / "sbin/pgbouncer", "-q"]
        with _running([*command, folder / "ini"], folder / "log", "process up"):
            yield Postgres(folder)


@contextmanager
def mysql(*flags: str) -> Iterator[Mysql]:
    """The user `root` needs no password."""
    with _private_folder() as folder:
        server = Mysql(folder)
        command: list[str | Path] = [
            PROGRAMS / "mysqld",
            "--no-defaults",
            f"--datadir={folder}/data",
        ]
        command += ["--user=root"] if os.geteuid() == 0 else []
        command += ["--skip-log-bin", "--performance-schema=OFF", "--innodb-use-native-aio=OFF"]
        command += ["--innodb-flush-method=nosync", f"--log-error={folder}/log.err"]
        _run(*command, "--initialize-insecure")
        command += ["--skip-networking", "--mysqlx=OFF", f"--socket={server.socket}", *flags]
        with _running(command, folder / "log.err"):
            yield server


@contextmanager
def mariadb(*flags: str) -> Iterator[Mysql]:
    """Debian's build, for a target that has `@mariadb//:prefix.txt` among its data."""
    root, start = _unpacked("mariadb")
    with _private_folder() as folder:
        server = Mysql(folder, *start, root / "bin/mariadb")
        common = [
            "--no-defaults",
            f"--basedir={root}",
            f"--datadir={folder}/data",
            f"--tmpdir={folder}",  # As it starts, it deletes other servers' files there.
            "--innodb-use-native-aio=OFF",
        ]
        _run(
            *start,
            root / "bin/mariadb-install-db",
            *common,
            "--auth-root-authentication-method=normal",
            "--skip-name-resolve",
            "--skip-test-db",
        )
        command: list[str | Path] = [*start, root / "sbin/mariadbd", *common]
        command += ["--user=root"] if os.geteuid() == 0 else []
        command += [
            "--skip-networking",
            f"--socket={server.socket}",
            f"--log-error={folder}/log.err",
            *flags,
        ]
        with _running(command, folder / "log.err"):
            yield server

"""A source and a copy that follows it by the engine's own replication, and steady writes."""

import itertools
import queue
import socket
import socketserver
import subprocess
import tempfile
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from tests.support import servers
from tests.support.servers import Mysql, Postgres

Server = TypeVar("Server", Postgres, Mysql)
READER = "reader:x"  # The login of a user who has only SELECT.
_numbers = itertools.count()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 240
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.02)


def add_reader(server: Postgres | Mysql) -> None:
    if isinstance(server, Postgres):
        server.run("CREATE ROLE reader LOGIN PASSWORD 'x'")
    else:
        server.run("CREATE USER reader@localhost IDENTIFIED BY 'x'")


def add_database(server: Postgres | Mysql, name: str, script: str) -> None:
    """The reader may select from its tables."""
    if isinstance(server, Postgres):
        server.run(f"CREATE DATABASE {name}")
        grant = "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reader"
    else:
        server.run(f"CREATE DATABASE {name} CHARACTER SET utf8mb4")
        grant = f"GRANT SELECT ON {name}.* TO reader@localhost"
    server.run(f"{grant}; {script}", name)


@contextmanager
def writing(
    server: Postgres | Mysql, database: str, scripts: Iterable[str], rate: float
) -> Iterator[None]:
    """One client runs `rate` scripts a second. The first has run before the body starts."""
    remaining, stop = iter(scripts), threading.Event()
    client = [*server.client, database]
    started = "\\echo started" if isinstance(server, Postgres) else "SELECT 'started';"
    if isinstance(server, Mysql):
        client += ["-BN", "--unbuffered", "--default-character-set=utf8mb4"]
    pipe = subprocess.PIPE
    with subprocess.Popen(client, bufsize=1, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin is not None
        assert process.stdout is not None
        send = process.stdin.write

        def feed() -> None:
            due = time.monotonic()
            for script in remaining:
                due = max(due + 1 / rate, time.monotonic() - 0.1)
                if stop.wait(due - time.monotonic()):
                    return
                send(script + ";\n")

        send(f"{next(remaining)};\n{started}\n")
        while process.stdout.readline() not in ("started\n", ""):
            pass
        with ThreadPoolExecutor(1) as pool:
            feeding = pool.submit(feed)
            try:
                yield
            finally:
                stop.set()
        feeding.result()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, client)


class Replication(ABC, Generic[Server]):
    def __init__(self, source: Server, copy: Server) -> None:
        self.source: Server = source
        self.copy: Server = copy

    @contextmanager
    def database(self, script: str) -> Iterator[str]:
        """The name of a new one, in which both servers have what the script makes."""
        name = f"d{next(_numbers)}"
        add_database(self.source, name, script)
        self.catch_up()
        yield name

    def urls(self, database: str) -> tuple[str, str]:
        return self.source.url(database, READER), self.copy.url(database, READER)

    @contextmanager
    def lagging(self, seconds: int) -> Iterator[None]:
        self._set_lag(seconds)
        try:
            yield
        finally:
            self._set_lag(0)

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """The copy applies nothing meanwhile."""
        self._set_applying(False)
        try:
            yield
        finally:
            self._set_applying(True)

    @abstractmethod
    def catch_up(self) -> None:
        """Waits until the copy has all that the source has now."""

    @abstractmethod
    def _set_lag(self, seconds: int) -> None: ...

    @abstractmethod
    def _set_applying(self, applying: bool) -> None: ...


class Standby(Replication[Postgres]):
    def catch_up(self) -> None:
        self.copy.catch_up_with(self.source)

    def _set_lag(self, seconds: int) -> None:
        self.copy.run(f"""ALTER SYSTEM SET recovery_min_apply_delay = '{seconds}s';
            SELECT pg_reload_conf()""")

    def _set_applying(self, applying: bool) -> None:
        self.copy.run(f"SELECT pg_wal_replay_{'resume' if applying else 'pause'}()")
        wait_until(
            lambda: (
                applying or self.copy.run("SELECT pg_get_wal_replay_pause_state()") == "paused\n"
            )
        )


class _Relay(socketserver.ThreadingUnixStreamServer):
    """Stands for a server in another folder, and passes on what it sends `delay` seconds late."""

    daemon_threads = True

    def __init__(self, server: Postgres, folder: Path) -> None:
        super().__init__(str(folder / server.socket.name), _RelayedConnection)
        (folder / server.socket.name).chmod(0o777)
        folder.chmod(0o755)
        self.target, self.folder, self.delay = server.socket, folder, 0


class _RelayedConnection(socketserver.BaseRequestHandler):
    server: _Relay

    def handle(self) -> None:
        self.held: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        with socket.socket(socket.AF_UNIX) as target, suppress(OSError):
            target.connect(str(self.server.target))
            threading.Thread(target=self.hold, args=(target,), daemon=True).start()
            threading.Thread(target=self.release, daemon=True).start()
            while data := self.request.recv(1 << 16):
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)

    def hold(self, target: socket.socket) -> None:
        with suppress(OSError):
            while data := target.recv(1 << 16):
                self.held.put((time.monotonic(), data))
        self.held.put((0, b""))

    def release(self) -> None:
        with suppress(OSError):
            while (piece := self.held.get())[1]:
                while (left := piece[0] + self.server.delay - time.monotonic()) > 0:
                    time.sleep(min(left, 0.05))
                self.request.sendall(piece[1])
            self.request.shutdown(socket.SHUT_RDWR)


class Subscriber(Replication[Postgres]):
    """It has one database at a time, and follows the tables that this had at first."""

    def __init__(self, source: Postgres, copy: Postgres, relay: _Relay) -> None:
        super().__init__(source, copy)
        self._relay, self._name = relay, ""

    @contextmanager
    def database(self, script: str) -> Iterator[str]:
        self._name = name = f"d{next(_numbers)}"
        for server in (self.source, self.copy):
            add_database(server, name, script)
        publish = f"""SELECT format('ALTER TABLE %s REPLICA IDENTITY FULL', relid::regclass)
                FROM pg_stat_user_tables
                WHERE relid NOT IN (SELECT indrelid FROM pg_index WHERE indisprimary) \\gexec
            CREATE PUBLICATION {name} FOR ALL TABLES"""
        self.source.run(publish, name)
        subscribe = f"""CREATE SUBSCRIPTION {name}
            CONNECTION 'host={self._relay.folder} user=postgres dbname={name}'
            PUBLICATION {name} WITH (copy_data = false, origin = none)"""
        self.copy.run(subscribe, name)
        try:
            self.catch_up()
            yield name
        finally:
            self.copy.run(f"DROP SUBSCRIPTION IF EXISTS {name}", name)

    def unlogged(self) -> str:
        """After this statement, the writes of a session on the source never reach the copy."""
        origin = f"'origin{next(_numbers)}'"
        return f"""SELECT pg_replication_origin_create({origin});
            SELECT pg_replication_origin_session_setup({origin})"""

    def catch_up(self) -> None:
        position = self.source.run("SELECT pg_current_wal_flush_lsn()").strip()
        passed = f"""SELECT 1 FROM pg_stat_replication
            WHERE application_name = '{self._name}' AND write_lsn >= '{position}'"""
        wait_until(lambda: self.source.run(passed))

    def _set_lag(self, seconds: int) -> None:
        self._relay.delay = seconds

    def _set_applying(self, applying: bool) -> None:
        action = "ENABLE" if applying else "DISABLE"
        self.copy.run(f"ALTER SUBSCRIPTION {self._name} {action}", self._name)
        worker = "SELECT 1 FROM pg_stat_subscription WHERE pid IS NOT NULL"
        wait_until(lambda: applying or not self.copy.run(worker))


class MysqlReplica(Replication[Mysql]):
    def follow(self, port: int) -> None:
        self.copy.run(f"""CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1',
                SOURCE_PORT = {port}, SOURCE_USER = 'copier', SOURCE_PASSWORD = 'x',
                SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1;
            START REPLICA""")

    def unlogged(self) -> str:
        """After this statement, the writes of a session on the source never reach the copy."""
        return "SET sql_log_bin = 0"

    def catch_up(self) -> None:
        position = self.source.run("SELECT @@gtid_executed").strip()
        if self.copy.run(f"SELECT WAIT_FOR_EXECUTED_GTID_SET('{position}', 240)") != "0\n":
            raise TimeoutError(self.copy.run("SHOW REPLICA STATUS"))

    def _set_lag(self, seconds: int) -> None:
        self.copy.run(f"""STOP REPLICA SQL_THREAD;
            CHANGE REPLICATION SOURCE TO SOURCE_DELAY = {seconds}; START REPLICA SQL_THREAD""")

    def _set_applying(self, applying: bool) -> None:
        self.copy.run(f"{'START' if applying else 'STOP'} REPLICA SQL_THREAD")


class MariadbReplica(MysqlReplica):
    def follow(self, port: int) -> None:
        self.copy.run(f"""CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = {port},
                MASTER_USER = 'copier', MASTER_PASSWORD = 'x', MASTER_USE_GTID = slave_pos,
                MASTER_SSL = 0;
            START REPLICA""")

    def catch_up(self) -> None:
        position = self.source.run("SELECT @@gtid_binlog_pos").strip()
        if self.copy.run(f"SELECT MASTER_GTID_WAIT('{position}', 240)") != "0\n":
            raise TimeoutError(self.copy.run("SHOW REPLICA STATUS"))

    def _set_lag(self, seconds: int) -> None:
        self.copy.run(f"STOP REPLICA; CHANGE MASTER TO MASTER_DELAY = {seconds}; START REPLICA")


@contextmanager
def standby(*settings: str) -> Iterator[Standby]:
    """The settings are for both servers, here and below."""
    with servers.postgres(*settings) as primary:
        add_reader(primary)
        with servers.standby(primary) as copy:
            yield Standby(primary, copy)


@contextmanager
def subscriber(*settings: str) -> Iterator[Subscriber]:
    restart_soon = "wal_retrieve_retry_interval = 50ms"
    logical = "wal_level = logical", "max_active_replication_origins = 100"
    with (
        servers.postgres(*logical, *settings) as source,
        servers.postgres(restart_soon, *settings) as copy,
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        _Relay(source, Path(folder)) as relay,
    ):
        add_reader(source)
        add_reader(copy)
        threading.Thread(target=relay.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Subscriber(source, copy, relay)
        finally:
            relay.shutdown()


@contextmanager
def replica(*flags: str, mariadb: bool = False) -> Iterator[MysqlReplica]:
    """It follows by GTID. That needs TCP, so the source also listens on the loopback interface."""
    port = servers.free_port()
    common = ["--log-bin=binlog", "--relay-log=relay", "--binlog-format=ROW", "--sync-binlog=0"]
    common += ["--innodb-flush-log-at-trx-commit=0", *flags]
    common += [] if mariadb else ["--gtid-mode=ON", "--enforce-gtid-consistency=ON"]
    listening = ["--skip-networking=OFF", "--bind-address=127.0.0.1", f"--port={port}"]
    start = servers.mariadb if mariadb else servers.mysql
    both = start(*common, "--server-id=1", *listening), start(*common, "--server-id=2")
    with ExitStack() as stack:
        with ThreadPoolExecutor() as pool:
            source, copy = pool.map(stack.enter_context, both)
        source.run("""CREATE USER copier@'127.0.0.1' IDENTIFIED BY 'x';
            GRANT REPLICATION SLAVE ON *.* TO copier@'127.0.0.1'""")
        add_reader(source)
        replication = (MariadbReplica if mariadb else MysqlReplica)(source, copy)
        replication.follow(port)
        yield replication

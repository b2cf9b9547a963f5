"""A proxy on the loopback interface, which counts and slows what a database's server sends."""

import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tests.support.servers import Mysql, Postgres


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server: Postgres | Mysql, rate: float | None, delay: float) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.server, self.rate, self.delay = server, rate, delay
        self.counts: list[list[int]] = []  # For each connection, its bytes and its round trips.

    def url(self, database: str) -> str:
        place = f"127.0.0.1:{self.server_address[1]}/{database}"
        if isinstance(self.server, Mysql):
            return f"mysql://root@{place}?ssl-mode=DISABLED"
        return f"postgresql://postgres@{place}?sslmode=disable"

    def take_counts(self) -> tuple[list[int], list[int]]:
        """The bytes that each connection got since the last call, and its round trips."""
        counts, self.counts = self.counts, []
        return [each[0] for each in counts], [each[1] for each in counts]


class _Connection(socketserver.BaseRequestHandler):
    server: Proxy

    def handle(self) -> None:
        proxy, counts = self.server, [0, 0]
        proxy.counts.append(counts)
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with socket.socket(socket.AF_UNIX) as database, suppress(OSError):
            database.connect(str(proxy.server.socket))
            threading.Thread(target=self.ask, args=(database, counts), daemon=True).start()
            due = 0.0
            while data := database.recv(1 << 16):
                counts[0] += len(data)
                if proxy.rate:
                    due = max(due, time.monotonic() - 0.01) + len(data) / proxy.rate
                    time.sleep(max(due - time.monotonic(), 0))
                self.request.sendall(data)

    def ask(self, database: socket.socket, counts: list[int]) -> None:
        asked_at = -1
        with suppress(OSError):
            while data := self.request.recv(1 << 16):
                counts[1] += counts[0] != asked_at
                asked_at = counts[0]
                time.sleep(self.server.delay)
                database.sendall(data)
        with suppress(OSError):
            database.shutdown(socket.SHUT_RDWR)


@contextmanager
def proxy_to(
    server: Postgres | Mysql, rate: float | None = None, delay: float = 0
) -> Iterator[Proxy]:
    """`rate` is in bytes a second for each connection, and `delay` in seconds for each request."""
    with Proxy(server, rate, delay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()

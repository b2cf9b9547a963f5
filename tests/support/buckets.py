"""A real S3 server on the loopback interface, and a proxy that puts faults in front of it."""

import hashlib
import hmac
import http.client
import http.server
import ssl
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from tests.support.servers import free_port

_MINIO = Path(Path("../minio/prefix.txt").read_text()) / "bin/minio"
ACCESS_KEY, SECRET_KEY = "dummy-access-key", "dummy/secret+key"


@dataclass
class Store:
    port: int
    region: str
    trust: ssl.SSLContext | None

    def variables(self, port: int | None = None) -> dict[str, str]:
        """With these, an AWS tool reaches only this server, or the one at `port`."""
        scheme = "https" if self.trust else "http"
        return {
            "AWS_ENDPOINT_URL": f"{scheme}://127.0.0.1:{port or self.port}",
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": "/dev/null",
            "AWS_SHARED_CREDENTIALS_FILE": "/dev/null",
        }

    def connect(self) -> http.client.HTTPConnection:
        if self.trust:
            return http.client.HTTPSConnection("127.0.0.1", self.port, context=self.trust)
        return http.client.HTTPConnection("127.0.0.1", self.port)

    def _signed(self, method: str, path: str, query: str) -> dict[str, str]:
        """The headers of AWS Signature Version 4."""
        now = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
        payload = "UNSIGNED-PAYLOAD"
        headers = {"host": f"127.0.0.1:{self.port}", "x-amz-content-sha256": payload}
        headers["x-amz-date"] = now
        names = ";".join(headers)
        lines = "".join(f"{name}:{value}\n" for name, value in headers.items())
        request = hashlib.sha256(f"{method}\n{path}\n{query}\n{lines}\n{names}\n{payload}".encode())
        scope = f"{now[:8]}/{self.region}/s3/aws4_request"
        key = f"AWS4{SECRET_KEY}".encode()
        for part in (*scope.split("/"), f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{request.hexdigest()}"):
            key = hmac.digest(key, part.encode(), "sha256")
        fields = f"Credential={ACCESS_KEY}/{scope}, SignedHeaders={names}, Signature={key.hex()}"
        return headers | {"authorization": f"AWS4-HMAC-SHA256 {fields}"}

    def request(self, method: str, path: str, body: bytes = b"", query: str = "") -> None:
        """`path` is `bucket` or `bucket/key`."""
        path = quote("/" + path)
        with closing(self.connect()) as connection:
            target = f"{path}?{query}" if query else path
            connection.request(method, target, body, self._signed(method, path, query))
            answer = connection.getresponse()
            if answer.status >= 300:
                raise ConnectionError(answer.read().decode())

    def put(self, path: str, body: bytes | str = b"") -> None:
        self.request("PUT", path, body.encode() if isinstance(body, str) else body)

    def upload(self, source: Path, path: str) -> None:
        """A file, or all the files below a folder."""
        for file in sorted(source.rglob("*")) if source.is_dir() else [source]:
            if file.is_file():
                self.put(str(Path(path, file.relative_to(source))), file.read_bytes())


@contextmanager
def minio(region: str = "us-east-1", certificates: Path | None = None) -> Iterator[Store]:
    """It has an empty bucket, `lake`. `certificates` are those of servers.make_certificates."""
    port = free_port()
    trust = certificates and ssl.create_default_context(cafile=certificates / "right.pem")
    with tempfile.TemporaryDirectory() as folder:
        if certificates:
            Path(folder, "public.crt").symlink_to(certificates / "server.pem")
            Path(folder, "private.key").symlink_to(certificates / "server.key")
        command = [_MINIO, "server", "--quiet", f"--address=127.0.0.1:{port}"]
        command += [f"--certs-dir={folder}", f"{folder}/data"]
        variables = {
            "HOME": folder,
            "MINIO_ROOT_USER": ACCESS_KEY,
            "MINIO_ROOT_PASSWORD": SECRET_KEY,
            "MINIO_SITE_REGION": region,
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
            "MINIO_CI_CD": "on",  # Less memory, and any disk will do.
        }
        store = Store(port, region, trust)
        with subprocess.Popen(command, env=variables) as process:  # type: ignore[arg-type]
            try:
                while process.poll() is None:
                    with suppress(ConnectionError):
                        store.put("lake")
                        break
                    time.sleep(0.05)
                yield store
            finally:
                process.kill()


@dataclass
class Exchange:
    """A request on its way to the store, and what a fault may do to it."""

    method: str
    path: str
    headers: dict[str, str]
    refusal: tuple[int, str] | None = None  # A status and a body, in place of the store's.
    cut: bool = False  # Whether the connection ends halfway through the answer.
    answered: int = 0  # The bytes of the store's answer.

    def refuse(self, refusal: tuple[int, str]) -> None:
        self.refusal = refusal

    @property
    def is_listing(self) -> bool:
        return "list-type=2" in self.path

    @property
    def is_download(self) -> bool:
        return self.method == "GET" and not self.is_listing


@dataclass
class Faults:
    before: Callable[[Exchange], object] = lambda _: None
    delay: float = 0  # In seconds, for each request.
    gate: AbstractContextManager[object] = field(default_factory=nullcontext)  # Each passes it.
    seen: list[Exchange] = field(default_factory=list)
    port: int = 0
    in_flight: int = 0
    most_in_flight: int = 0


class _Proxy(http.server.ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, store: Store, faults: Faults) -> None:
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.store, self.faults, self.lock = store, faults, threading.Lock()

    @contextmanager
    def counting(self, exchange: Exchange) -> Iterator[None]:
        with self.lock:
            self.faults.seen.append(exchange)
            self.faults.in_flight += 1
            self.faults.most_in_flight = max(self.faults.most_in_flight, self.faults.in_flight)
        try:
            yield
        finally:
            with self.lock:
                self.faults.in_flight -= 1


class _Forwarder(http.server.BaseHTTPRequestHandler):
    server: _Proxy
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with closing(self.server.store.connect()) as self.upstream, suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        exchange, faults = Exchange(self.command, self.path, headers), self.server.faults
        with faults.gate, self.server.counting(exchange):
            time.sleep(faults.delay)
            faults.before(exchange)
            status, answered, body = self.answer(exchange)
        self.send_response_only(status)
        for header in answered:
            self.send_header(*header)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[: len(body) // 2] if exchange.cut else body)
        self.close_connection = exchange.cut

    do_HEAD = do_GET

    def answer(self, exchange: Exchange) -> tuple[int, list[tuple[str, str]], bytes]:
        if exchange.refusal:
            status, text = exchange.refusal
            return status, [("Content-Length", str(len(text)))], text.encode()
        self.upstream.request(exchange.method, exchange.path, headers=exchange.headers)
        answer = self.upstream.getresponse()
        body = answer.read()
        exchange.answered = len(body)
        headers = [each for each in answer.getheaders() if each[0] != "Transfer-Encoding"]
        if answer.chunked:
            headers.append(("Content-Length", str(len(body))))
        return answer.status, headers, body


@contextmanager
def in_front_of(store: Store, faults: Faults) -> Iterator[Faults]:
    with _Proxy(store, faults) as proxy:
        faults.port = proxy.server_address[1]
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield faults
        finally:
            proxy.shutdown()

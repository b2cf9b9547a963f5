"""Keyed hashing: outputs under a key whose holder never sees the inputs. See docs/keyed.md."""

from __future__ import annotations

import importlib
import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from curvesum import _arrow, _native
from curvesum._messages import Messages, arrow_or_iterable

if TYPE_CHECKING:
    import grpc

__all__ = ["Blinded", "Client", "Evaluation", "Key", "ServiceClient"]

_Batch = tuple[bytes | str, ...]
_BATCH_SIZE = 8192


def _iterable(inputs: Messages) -> Iterable[bytes | str]:
    many = arrow_or_iterable(inputs, "an iterable or an Arrow array of bytes or str")
    return _native.values_of_input(many) if isinstance(many, _arrow.Input) else many


def _in_batches(
    work: Callable[[_Batch, int], list[bytes]], inputs: Messages, size: int, threads: int | None
) -> list[bytes]:
    """`work` takes a batch and the index of its first input."""
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    rest = iter(_iterable(inputs))
    batch = tuple(itertools.islice(rest, size))
    if len(batch) < size:  # Threads would cost more than a small call does.
        return work(batch, 0) if batch else []
    threads = threads or _native.usable_cpus()
    outputs: list[bytes] = []
    running: deque[Future[list[bytes]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        first = 0
        while batch:
            if len(running) == threads:
                outputs += running.popleft().result()
            running.append(pool.submit(work, batch, first))
            first += size
            batch = tuple(itertools.islice(rest, size))
        for future in running:
            outputs += future.result()
    return outputs


def _bytes(value: bytes, what: str) -> bytes:
    if not isinstance(value, bytes | bytearray | memoryview):
        raise TypeError(f"{what} must be bytes, not {type(value).__name__}")
    return bytes(value)


def _client(suite: str, public_key: bytes | None) -> _native.OprfClient:
    if public_key is None:
        return _native.OprfClient.plain(suite)
    return _native.OprfClient.verifying(suite, _bytes(public_key, "the public key"))


class Evaluation(NamedTuple):
    """The answer to a batch of blinded points. The proof is empty unless the key is verifiable."""

    evaluated: bytes
    proof: bytes


class Key:
    """A secret key. Make one with `generate`, `derive` or `load`."""

    def __init__(self, key: _native.OprfKey, /) -> None:
        if not isinstance(key, _native.OprfKey):
            raise TypeError("make a key with Key.generate, Key.derive or Key.load")
        self._key = key

    @classmethod
    def generate(cls, *, suite: str = _native.DEFAULT_SUITE, verifiable: bool = False) -> Key:
        return cls(_native.OprfKey.generate(suite, verifiable))

    @classmethod
    def derive(
        cls,
        seed: bytes,
        info: bytes | str = b"",
        *,
        suite: str = _native.DEFAULT_SUITE,
        verifiable: bool = False,
    ) -> Key:
        """The same key for the same arguments. `seed` is at least 32 secret random bytes."""
        return cls(_native.OprfKey.derive(suite, verifiable, _bytes(seed, "the seed"), info))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Key:
        """Reads a file of `curvesum keygen` or `save`, unless others have access to it."""
        return cls(_native.OprfKey.load(os.fsencode(path)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a new file that only its owner can read."""
        self._key.save(os.fsencode(path))

    @property
    def suite(self) -> str:
        return self._key.suite()

    @property
    def verifiable(self) -> bool:
        return self._key.verifiable()

    @property
    def public_key(self) -> bytes:
        return self._key.public_key()

    def evaluate(self, inputs: Messages, *, threads: int | None = None) -> list[bytes]:
        """The outputs that a client would get, for a holder of the key who has the inputs too."""
        return _in_batches(self._key.evaluate, inputs, _BATCH_SIZE, threads)

    def blind_evaluate(self, points: bytes) -> Evaluation:
        """Answers `Blinded.points`."""
        return Evaluation(*self._key.blind_evaluate(_bytes(points, "the points")))

    def __repr__(self) -> str:
        kind = "verifiable" if self.verifiable else "plain"
        return f"<{kind} {self.suite} key with the public key {self.public_key.hex()}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a key is not pickled, since that would spread it; use save and load")


class Blinded:
    """A batch of inputs that awaits its evaluation. `Client.blind` makes it."""

    def __init__(self, batch: _native.OprfBlinded, /) -> None:
        self._batch = batch

    def __len__(self) -> int:
        return self._batch.size()

    @property
    def points(self) -> bytes:
        """What to send to the key's holder."""
        return self._batch.points()

    def finalize(self, evaluated: bytes, proof: bytes = b"") -> list[bytes]:
        """One output for each input. Raises ValueError for a bad point or a wrong proof."""
        return self._batch.finalize(_bytes(evaluated, "the points"), _bytes(proof, "the proof"))


class Client:
    """The side that has the inputs. A verifiable key needs its `public_key`, and no other does."""

    def __init__(
        self, *, suite: str = _native.DEFAULT_SUITE, public_key: bytes | None = None
    ) -> None:
        self._client = _client(suite, public_key)

    def blind(self, inputs: Messages) -> Blinded:
        """With a public key, a batch has 1 to 65,535 inputs."""
        return Blinded(self._client.blind(tuple(_iterable(inputs)), 0))


class ServiceClient:
    """Gets outputs from a curvesum server. It needs the extra `curvesum[oprf]`.

    A verifiable key needs its `public_key`, from somewhere else than that server. A call that finds
    the server busy is tried again for up to `timeout` seconds. Other failures raise grpc.RpcError.
    """

    def __init__(
        self,
        channel: grpc.Channel,
        key_id: str,
        *,
        suite: str = _native.DEFAULT_SUITE,
        public_key: bytes | None = None,
        timeout: float = 120,
    ) -> None:
        try:
            service = importlib.import_module("curvesum._oprf_service")
        except ModuleNotFoundError as error:
            raise ImportError("ServiceClient needs `pip install 'curvesum[oprf]'`") from error
        if not hasattr(channel, "unary_unary"):
            raise TypeError(
                f"expected a channel, as from grpc.secure_channel, not {type(channel).__name__}"
            )
        self._client = _client(suite, public_key)
        self._connection = service.Connection(channel, timeout)
        self._key_id = key_id
        self._suite = _native.full_suite_name(suite)

    def evaluate(
        self, inputs: Messages, *, threads: int | None = None, batch_size: int = _BATCH_SIZE
    ) -> list[bytes]:
        """One output for each of any number of inputs. A call has at most `batch_size` of them."""
        if batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}")
        suites, most = self._connection.describe()
        # Two suites of one curve have the same points, so the evaluation would not notice.
        if self._key_id not in suites:
            raise ValueError(f"the server has no key {self._key_id!r}")
        if (suite := suites[self._key_id]) != self._suite:
            raise ValueError(f"the server has that key in another suite; pass suite={suite!r}")
        return _in_batches(self._evaluate_batch, inputs, min(batch_size, most, 65_535), threads)

    def _evaluate_batch(self, inputs: _Batch, first: int) -> list[bytes]:
        blinded = self._client.blind(inputs, first)
        return blinded.finalize(*self._connection.evaluate(self._key_id, blinded.points()))

"""Hashes slices of a table on several threads."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from curvesum import _native
from curvesum._arrow import Slice

# Handing a shorter slice to another thread costs about as much as hashing it.
_MIN_SHARED_ROWS = 1000


def digest_slices(
    work: Iterable[tuple[_native.RowHasher, Slice]],
    make_empty: Callable[[], _native.Sum],
    threads: int,
) -> tuple[str, int]:
    """The digest of the rows, and their number.

    Only the calling thread reads `work`, and at most two slices for each thread ahead. No thread
    outlives the call, so there is no pool for a fork to break.
    """

    def digest_one(hasher: _native.RowHasher, piece: Slice) -> str:
        part = make_empty()
        hasher.add(part, *piece)
        return part.digest()

    total = make_empty()
    rows = 0
    pending: deque[Future[str]] = deque()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="curvesum")
    try:
        for hasher, piece in work:
            rows += piece.stop - piece.start
            if threads == 1 or piece.stop - piece.start < _MIN_SHARED_ROWS:
                hasher.add(total, *piece)
                continue
            pending.append(pool.submit(digest_one, hasher, piece))
            if len(pending) == 2 * threads:
                total.merge(pending.popleft().result(), False)
        for future in pending:
            total.merge(future.result(), False)
    finally:
        pool.shutdown(cancel_futures=True)
    return total.digest(), rows

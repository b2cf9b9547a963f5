"""The digest of data that lies in a file, a folder or a database."""

from __future__ import annotations

import os
import warnings

from curvesum import _native, _options, _sources
from curvesum._digest import Digest
from curvesum._table import thread_count


@_options.lists_options()
def digest_source(
    source: str | os.PathLike[str],
    *,
    suite: str = _native.DEFAULT_SUITE,
    domain: bytes | str = b"",
    threads: int | None = None,
    **options: object,
) -> Digest:
    """The digest of a path, or of one table or query of a database's URL.

    The format comes from the name, as for `diff`. Each option does what the command's flag does.
    """
    if not _sources.is_path(source):
        raise TypeError(f"expected a path or a URL, not {type(source).__name__}: use digest_table")
    side = _sources.Side(os.fsencode(source), _options.words_of(options, domain))
    text, doubts = _native.digest_named(side, suite, thread_count(threads))
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return Digest(text)

"""The digest of data that lies in a file, a folder or a database."""

from __future__ import annotations

import os
import warnings
from typing import TYPE_CHECKING

from curvesum import _native, _sources
from curvesum._digest import Digest
from curvesum._table import thread_count

if TYPE_CHECKING:
    from typing_extensions import Unpack


def digest_source(
    source: str | os.PathLike[str],
    *,
    suite: str = _native.DEFAULT_SUITE,
    domain: bytes | str = b"",
    threads: int | None = None,
    **options: Unpack[_sources.Options],
) -> Digest:
    """The digest of a path, or of one table or query of a database's URL.

    The format comes from the name, as for `diff`. Each option does what the command's flag does.
    """
    if not _sources.is_path(source):
        raise TypeError(f"expected a path or a URL, not {type(source).__name__}: use digest_table")
    with _sources.open_side(source, "the source", _sources.merged(options, None)) as side:
        given = _sources.with_domain(side, domain)
        text, doubts = _native.digest_named(given, suite, thread_count(threads))
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return Digest(text)

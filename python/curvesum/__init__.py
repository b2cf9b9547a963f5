"""Finds the rows that differ and makes pseudonyms, with digests that ignore order and merge."""

from curvesum import _native
from curvesum._diff import Diff, Note, diff, diff_tables
from curvesum._digest import Digest
from curvesum._digest_source import digest_source
from curvesum._multiset import Multiset
from curvesum._points import encode_to_curve, hash_to_curve
from curvesum._sketch import Sketch
from curvesum._table import digest_table

__all__ = [
    "Diff",
    "Digest",
    "Multiset",
    "Note",
    "Sketch",
    "diff",
    "diff_tables",
    "digest_source",
    "digest_table",
    "encode_to_curve",
    "hash_to_curve",
]
__version__: str = _native.VERSION

# Pickles name a class by its module, and must outlive any change to the private ones.
Diff.__module__ = Note.__module__ = __name__
Digest.__module__ = Multiset.__module__ = Sketch.__module__ = __name__

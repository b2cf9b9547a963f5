"""Digests of multisets and tables that ignore order, update a row at a time and merge."""

from curvesum import _native
from curvesum._digest import Digest
from curvesum._multiset import Multiset
from curvesum._points import encode_to_curve, hash_to_curve
from curvesum._table import digest_table

__all__ = ["Digest", "Multiset", "digest_table", "encode_to_curve", "hash_to_curve"]
__version__: str = _native.VERSION

# Pickles name a class by its module, and must outlive any change to the private ones.
Digest.__module__ = Multiset.__module__ = __name__

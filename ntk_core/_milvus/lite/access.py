"""Permissions as integer columns, which Lite filters a hundred times faster than an array.

Each permission term (one name in one list) is hashed. A row holds its first four in slot columns,
so a subject's filter is `slot in [their own hashes]` however many different ACLs exist. Any more
become one hash of that set, and a catalogue in memory, rebuilt from the rows, says which sets hold
a term.

Lite pays for each literal in each segment. So a bitmap for each key and column records the hashes
that may be in it, and a filter leaves out the rest.

If any of this is stale or wrong, a chunk is hidden or is dropped by the re-check. None leaks.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ntk_core._data.metadata import SEPARATOR
from ntk_core._filters import In
from ntk_core._milvus.expression import Clause
from ntk_core._milvus.layout import Fit

Bitmap: TypeAlias = NDArray[np.bool_]

SLOTS = ("ntk_acl_0", "ntk_acl_1", "ntk_acl_2", "ntk_acl_3")
WIDE = "ntk_acl_set"
PROPERTY = "ntk.access"
_BITS = 2**14
_UNUSED = dict.fromkeys((*SLOTS, WIDE), 0)


class AccessIndex:
    fit = Fit.EXACT

    def __init__(self, saved: str) -> None:
        self._bitmaps = {
            key: {column: _unpacked(bitmap) for column, bitmap in columns.items()}
            for key, columns in json.loads(saved).items()
        }
        self._wide_sets: set[int] = set()
        self._sets_with: defaultdict[int, list[int]] = defaultdict(list)
        self._clause = lru_cache(maxsize=128)(self._find_clause)
        self.is_saved = True
        self.is_complete = not any(WIDE in columns for columns in self._bitmaps.values())

    @staticmethod
    def new(keys: Iterable[str]) -> str:
        return json.dumps({key: {} for key in sorted(keys)})

    def to_property(self) -> str:
        return json.dumps(self._bitmaps, default=_packed)

    def covers(self, key: str) -> bool:
        return key in self._bitmaps

    def is_in_use(self, key: str) -> bool:
        return bool(self._bitmaps[key])

    def register(self, terms: Iterable[str]) -> dict[str, int]:
        """Note that a row has these permission terms, and return its column values."""
        terms, row = sorted(terms), _UNUSED.copy()
        for slot, term in zip(SLOTS, terms, strict=False):
            row[slot] = self._note(term, slot)
        if rest := terms[len(SLOTS) :]:
            row[WIDE] = wide = _hash(json.dumps(rest))
            if wide not in self._wide_sets:
                self._add_set(wide, [self._note(term, WIDE) for term in rest])
        return row

    def learn_set(self, wide: int, saved: str) -> None:
        """Take in a set that an earlier process made, from its `overflow`."""
        if wide not in self._wide_sets:
            self._add_set(wide, np.frombuffer(bytes.fromhex(saved), "<i8").tolist())

    def _add_set(self, wide: int, hashes: list[int]) -> None:
        self._wide_sets.add(wide)
        for hashed in hashes:
            self._sets_with[hashed].append(wide)
        self._clause.cache_clear()

    def clause(self, leaf: In) -> Clause:
        return self._clause(leaf) if self._bitmaps[leaf.key] else False

    def _note(self, term: str, column: str) -> int:
        hashed, bitmaps = _term_hash(term), self._bitmaps[term.partition(SEPARATOR)[0]]
        if column not in bitmaps:
            bitmaps[column] = np.zeros(_BITS, np.bool_)
        if not bitmaps[column][hashed % _BITS]:
            bitmaps[column][hashed % _BITS], self.is_saved = True, False
            self._clause.cache_clear()
        return hashed

    def _find_clause(self, leaf: In) -> Clause:
        hashes, parts = _hashes(leaf), []
        for column, bitmap in sorted(self._bitmaps[leaf.key].items()):
            if present := hashes[bitmap[hashes % _BITS]].tolist():
                parts += self._in_sets(present) if column == WIDE else [f"{column} in {present}"]
        return f"({' or '.join(parts)})" if parts else False

    def _in_sets(self, hashes: list[int]) -> list[str]:
        sets = set().union(*(self._sets_with.get(one, ()) for one in hashes))
        if 2 * len(sets) > len(self._wide_sets):  # the shorter list is sent
            return [f"{WIDE} not in {[0, *sorted(self._wide_sets - sets)]}"]
        return [f"{WIDE} in {sorted(sets)}"] if sets else []


class SharedAccessIndex(AccessIndex):
    """For `milvus-lite server`, where other processes may put any term in any column."""

    fit = Fit.LOOSE

    def __init__(self, saved: str) -> None:
        super().__init__(saved)
        for bitmaps in self._bitmaps.values():
            bitmaps.update(dict.fromkeys(_UNUSED, np.ones(_BITS, np.bool_)))
        self.is_saved, self.is_complete = False, True

    def _in_sets(self, hashes: list[int]) -> list[str]:
        return [f"{WIDE} > 0"]


def overflow(terms: list[str]) -> str:
    """The hashes of the terms that get no slot, as text for the row to keep.

    The metadata could not give them back, since it does not hold changes by hand.
    """
    if len(terms) <= len(SLOTS):
        return ""
    hashes = [_term_hash(term) for term in sorted(terms)[len(SLOTS) :]]
    return np.array(hashes, "<i8").tobytes().hex()


def _hash(text: str) -> int:
    """Above 0, which marks an unused column."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big") >> 1 or 1


_term_hash = lru_cache(maxsize=2**16)(_hash)


@lru_cache(maxsize=1024)
def _hashes(leaf: In) -> NDArray[np.int64]:
    return np.array(sorted(_term_hash(leaf.key + SEPARATOR + tag) for tag in leaf.tags), np.int64)


def _packed(bitmap: Bitmap) -> str:
    return b64encode(zlib.compress(np.packbits(bitmap).tobytes(), 1)).decode()


def _unpacked(text: str) -> Bitmap:
    return np.unpackbits(np.frombuffer(zlib.decompress(b64decode(text)), np.uint8)).astype(np.bool_)

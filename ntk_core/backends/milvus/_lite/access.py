"""Permissions as integer columns, which Lite filters a hundred times faster than an array.

Each permission term (one name in one list) is hashed. A row with up to four of them holds them in
four slot columns, so a subject's filter is `slot in [their own hashes]` however many different
ACLs exist. A row with more holds one hash of the whole set, and a catalogue in memory, rebuilt from
the rows, says which sets hold a term.

If any of this is stale or wrong, a chunk is hidden or is dropped by the re-check. None leaks.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from ntk_core._data.metadata import SEPARATOR
from ntk_core._filters import In
from ntk_core.backends.milvus._layout import Clause

SLOTS = ("ntk_acl_0", "ntk_acl_1", "ntk_acl_2", "ntk_acl_3")
WIDE = "ntk_acl_set"
PROPERTY = "ntk.access"
_UNUSED = dict.fromkeys((*SLOTS, WIDE), 0)


@lru_cache(maxsize=2**16)
def term_hash(term: str) -> int:
    """Above 0, which marks an unused column."""
    return _hash(term)


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big") >> 1 or 1


class AccessIndex:
    def __init__(self, saved: str) -> None:
        # For each permission key, the columns that it has ever been in. Others need no clause.
        self._used = {key: set(columns) for key, columns in json.loads(saved).items()}
        self.saved = saved
        self._wide_sets: set[int] = set()
        self._sets_with: defaultdict[int, list[int]] = defaultdict(list)
        # Sets are only ever added, so their number tells whether a remembered clause is current.
        self._wide_clause = lru_cache(maxsize=64)(self._find_wide_clause)
        self.is_complete = not any(WIDE in columns for columns in self._used.values())

    @staticmethod
    def new(keys: Iterable[str]) -> str:
        return json.dumps({key: [] for key in sorted(keys)})

    def to_property(self) -> str:
        return json.dumps({key: sorted(columns) for key, columns in self._used.items()})

    def covers(self, key: str) -> bool:
        return key in self._used

    def columns(self, terms: Iterable[str]) -> Mapping[str, Any]:
        """The column values for a row with these permission terms, which are noted as in use."""
        terms = sorted(terms)
        if len(terms) <= len(SLOTS):
            for slot, term in zip(SLOTS, terms, strict=False):
                self._used[term.partition(SEPARATOR)[0]].add(slot)
            return {**_UNUSED, **dict(zip(SLOTS, map(term_hash, terms), strict=False))}
        wide = _hash(json.dumps(terms))
        self.learn(wide, terms)
        return {**_UNUSED, WIDE: wide}

    def learn(self, wide: int, terms: Iterable[str]) -> None:
        if wide not in self._wide_sets:
            self._wide_sets.add(wide)
            for term in terms:
                self._used[term.partition(SEPARATOR)[0]].add(WIDE)
                self._sets_with[term_hash(term)].append(wide)

    def clause(self, leaf: In) -> Clause:
        used = self._used[leaf.key]
        if not used:
            return False
        parts = [f"{slot} in {_hashes(leaf)[1]}" for slot in SLOTS if slot in used]
        if WIDE in used:
            parts += self._wide_clause(leaf, len(self._wide_sets))
        return f"({' or '.join(parts)})" if parts else False

    def _find_wide_clause(self, leaf: In, known_sets: int) -> list[str]:
        sets = set().union(*(self._sets_with.get(one, ()) for one in _hashes(leaf)[0]))
        if 2 * len(sets) > known_sets:  # Lite pays for each literal, so the shorter list is sent
            return [f"{WIDE} not in {[0, *sorted(self._wide_sets - sets)]}"]
        return [f"{WIDE} in {sorted(sets)}"] if sets else []


@lru_cache(maxsize=1024)
def _hashes(leaf: In) -> tuple[list[int], str]:
    hashes = sorted(term_hash(leaf.key + SEPARATOR + tag) for tag in leaf.tags)
    return hashes, str(hashes)

"""For an administrator: who reaches a document, and through what."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ntk_core._access.folders import Tree
from ntk_core._access.in_force import in_force
from ntk_core._access.lists import among, list_in
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Changes
from ntk_core._data.folders import Folders, expiry
from ntk_core._data.names import ACL_KEYS, DENIALS, FOLDER_KEYS, GRANTS, INHERITS, REQUIRES
from ntk_core._data.rows import CLOSED, Row
from ntk_core._data.times import moment_at
from ntk_core._errors import FilterError
from ntk_core._tables import as_html, as_text

Through = dict[str, tuple[str, ...]]
_OWN = "its own list"


@dataclass(frozen=True, repr=False)
class Readers:
    """Who reaches one document. It draws itself in a notebook.

    The store does not know who is in a group, so a denial may keep out some members of one that is
    listed here. For one person, ask `why`.

    Attributes:
        source: The document's name.
        users: For each user on an allow list and on no deny list, the ways in.
        groups: The same for groups. "*" is everyone.
        denied_users: For each user who is denied, where.
        denied_groups: The same for groups.
        conditions: What else a reader must pass, in words.
    """

    source: str
    users: Through
    groups: Through
    denied_users: Through
    denied_groups: Through
    conditions: tuple[str, ...]

    def __repr__(self) -> str:
        return as_text(*self._table())

    def _repr_html_(self) -> str:
        return as_html(*self._table())

    def _table(self) -> tuple[str, list[tuple[str, str, str]]]:
        rows = [("", "name", "through")]
        for kind in ("users", "groups", "denied_users", "denied_groups"):
            label = kind.replace("_", " ").removesuffix("s")
            rows += [(label, name, "; ".join(ways)) for name, ways in getattr(self, kind).items()]
        rows += [("condition", "", condition) for condition in self.conditions]
        return f"Who can read {self.source!r}", rows


def readers_of(
    source: str, rows: Sequence[Row], changes: Changes, folders: Folders, policy: Policy
) -> Readers:
    alike: dict[str, list[tuple[Row, Sequence[Mapping[str, Any]]]]] = {}
    for row in rows:
        sets = [policy.permissions_in(one) for one in in_force(row, changes.on(row)).sets(row)]
        alike.setdefault(repr([sets, row.origin.interim == CLOSED]), []).append((row, sets))
    tenants = {policy.tenant_of(chunks[0][1][0]) for chunks in alike.values()}
    if len(tenants) > 1:
        raise FilterError("Several tenants have a document of this name. Say whose with where=.")
    tree = folders.of(tenants.pop())

    found: dict[str, dict[str, Counter[str]]] = {key: {} for key in (*GRANTS, *DENIALS)}
    conditions: Counter[str] = Counter()
    for chunks in alike.values():
        row, (permissions, *second) = chunks[0]
        if row.origin.interim == CLOSED:
            conditions["a sync that has not finished has closed it"] += len(chunks)
            continue
        for key, name, way in _entries(permissions, tree):
            is_by_hand = way == _OWN and not among(key, [name], list_in(row.metadata, key))
            way = "a change by hand" if is_by_hand else way
            found[key].setdefault(name, Counter())[way] += len(chunks)
        conditions.update(dict.fromkeys(_conditions(permissions, second, policy), len(chunks)))

    def with_shares(counts: Counter[str]) -> tuple[str, ...]:
        total = len(rows)
        return tuple(w if n >= total else f"{w} ({n} of {total} chunks)" for w, n in counts.items())

    users, groups, denied_users, denied_groups = (
        {name: with_shares(ways[name]) for name in sorted(ways)} for ways in found.values()
    )
    return Readers(source, users, groups, denied_users, denied_groups, with_shares(conditions))


def _entries(permissions: Mapping[str, Any], tree: Tree) -> Iterator[tuple[str, str, str]]:
    """The list, the name and the way, for each name that the chunk or a folder above it has."""
    entries = list(_above(permissions, tree))
    denied = {key: [name for own, name, _ in entries if own == key] for key in DENIALS}
    for key, name, way in entries:
        denial = key.replace("allowed", "denied")
        if key in DENIALS or not among(denial, [name], denied[denial]):
            yield key, name, way


def _above(permissions: Mapping[str, Any], tree: Tree) -> Iterator[tuple[str, str, str]]:
    queue: list[tuple[Mapping[str, Any], list[str], list[str], bool]] = [
        (permissions, [], [], True)
    ]
    seen: set[tuple[str, bool]] = set()
    for own, path, terms, is_open in queue:
        is_open &= time.time() < expiry(own) and all(n in tree for n in list_in(own, REQUIRES))
        terms = [*terms, *_terms(own)] if path else terms
        way = f"folder {' > '.join(map(repr, path))}" if path else _OWN
        for key in (*GRANTS, *DENIALS) if is_open else DENIALS:  # a closed folder still denies
            full = ", ".join([way, *terms]) if key in GRANTS else way
            yield from ((key, name, full) for name in list_in(own, key))
        for name in list_in(own, INHERITS):
            if name in tree and (name, is_open) not in seen:
                seen.add((name, is_open))
                queue.append((tree[name].permissions, [*path, name], terms, is_open))


def _terms(permissions: Mapping[str, Any]) -> Iterator[str]:
    yield from (f"only with access to folder {name!r}" for name in list_in(permissions, REQUIRES))
    if (until := expiry(permissions)) != math.inf:
        yield f"until {moment_at(until):%Y-%m-%d %H:%M} UTC"


def _conditions(
    permissions: Mapping[str, Any], second: Sequence[Mapping[str, Any]], policy: Policy
) -> Iterator[str]:
    yield from _terms(permissions)
    for key in sorted(permissions.keys() - ACL_KEYS.union(FOLDER_KEYS)):
        yield f"{key} is {permissions[key]!r}"
    for lists in second:
        yield f"a reader must also pass what ingest says: {dict(lists)}"
    if not policy.traits.is_exact or "any(" in policy.traits.kind:
        yield f"the authorizer decides, and the lists may not tell all: {policy.traits.kind}"

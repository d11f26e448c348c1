"""Documents that a sync deletes under one name and adds under another."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from ntk_core._access.follow import inherited, narrows
from ntk_core._access.lists import narrowest
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Change, Changes, Target
from ntk_core._data.names import ALLOW_LISTS
from ntk_core._data.rows import Origin, Row, digest
from ntk_core._write.older_copies import Document
from ntk_core._write.sync.survey import Stub

Stubs = Mapping[Document, Sequence[Stub]]
_COMMON = 20


@dataclass(frozen=True)
class Rename:
    old: Document
    new: Document
    is_certain: bool
    """Both have the same text, and neither could be paired with another."""


def find_renames(deleted: Stubs, added: Stubs) -> list[Rename]:
    """A document that shares half its text with a deleted one may be that one, edited."""
    holders: dict[tuple[object, ...], list[Document]] = {}
    for document, stubs in deleted.items():
        for mark in _marks(stubs):
            holders.setdefault((*document[1:], mark), []).append(document)
    renames = []
    for new, stubs in added.items():
        lists = [holders.get((*new[1:], mark), []) for mark in _marks(stubs)]
        # A footer that every document has tells nothing, and would take quadratic time.
        near = {old for olds in lists if len(olds) <= _COMMON for old in olds}
        if not near and any(lists):
            fewest = min((olds for olds in lists if olds), key=len)
            near = set(fewest)
        same = [old for old in near if _have_one_text(deleted[old], stubs)]
        # Twins are told apart by their other metadata, such as a path.
        same = [old for old in same if _rests(deleted[old]) == _rests(stubs)] or same
        alike = same or [old for old in near if _share_half(deleted[old], stubs)]
        renames += [Rename(old, new, len(same) == 1) for old in sorted(alike, key=repr)]
    heirs = Counter(rename.old for rename in renames)
    return [replace(one, is_certain=one.is_certain and heirs[one.old] == 1) for one in renames]


def kept_permissions(rename: Rename, old: Sequence[Stub], new: Stub) -> dict[str, Any]:
    """For a chunk that names none. A new name is no reason to take the defaults."""
    each = [stub.permissions for stub in old if stub.text == new.text] or [
        stub.permissions for stub in old
    ]
    had = dict(reduce(narrowest, each))
    unsaid = {key: value for key, value in new.permissions.items() if key not in ALLOW_LISTS}
    lists = {key: value for key, value in had.items() if key in ALLOW_LISTS}
    return narrowest(unsaid | lists if rename.is_certain else new.permissions, had)


def passed_on(
    rename: Rename, old: Sequence[Row], new: Sequence[Stub], changes: Changes, policy: Policy
) -> Iterator[Change]:
    """The old document's changes by hand, for the new. In doubt, only those that narrow."""
    source = str(rename.new[0])
    rows = [as_row(stub, rename.new) for stub in new]
    old_texts = {row.origin.text for row in old}
    covering = {change.id: (change, row) for row in old for change in changes.on(row)}
    for change, was in covering.values():
        may_widen = change.may_widen and rename.is_certain
        if not (may_widen or narrows(change)):
            continue
        if not change.target.chunk:
            target = Target(source, None, change.target.tenants)
            yield replace(change, id=digest(change.id + source), target=target, may_widen=may_widen)
            continue
        same = [row for row in rows if row.origin.text == was.origin.text]
        if not same and narrows(change):
            yield from (
                inherited(change, r, policy) for r in rows if r.origin.text not in old_texts
            )
        for row in same:
            copy = inherited(change, row, policy)
            if may_widen and len(same) == 1:
                yield replace(copy, may_widen=True, is_inherited=change.is_inherited)
            elif narrows(change):
                yield copy


def as_row(stub: Stub, document: Document) -> Row:
    return Row(stub.id, "", stub.permissions, origin=Origin(str(document[0]), stub.text))


def _marks(stubs: Sequence[Stub]) -> set[str]:
    return _texts(stubs) | _wholes(stubs)


def _texts(stubs: Sequence[Stub]) -> set[str]:
    return {stub.text for stub in stubs}


def _wholes(stubs: Sequence[Stub]) -> set[str]:
    """A splitter that counts the path towards a chunk's size cuts a renamed file elsewhere."""
    return {stub.provenance.content for stub in stubs} - {""}


def _rests(stubs: Sequence[Stub]) -> set[object]:
    return {stub.provenance.version or stub.rest for stub in stubs}


def _have_one_text(old: Sequence[Stub], new: Sequence[Stub]) -> bool:
    return _texts(old) == _texts(new) or (bool(_wholes(old)) and _wholes(old) == _wholes(new))


def _share_half(old: Sequence[Stub], new: Sequence[Stub]) -> bool:
    return 2 * len(_texts(old) & _texts(new)) >= len(_texts(old))

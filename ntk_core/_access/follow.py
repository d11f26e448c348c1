"""How changes by hand follow a document as its chunks are deleted, edited and written again.

What narrows is passed on to whatever may be the same content. What widens ends with a delete.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ntk_core._access.in_force import repeats_the_old
from ntk_core._access.lists import among, is_public, list_in
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Change, Changes, Edits, Target
from ntk_core._data.names import GRANTS
from ntk_core._data.rows import Row, digest

_ALIKE = 0.5  # the share of words that two texts have in common, if one is an edit of the other


@dataclass(frozen=True)
class Write:
    """One step of adding, deleting or both."""

    before: Sequence[Row]
    """Stored rows: at least those that it overwrites, removes, or repeats the text of."""
    whole: frozenset[str]
    """The sources of which `before` has every row."""
    written: Sequence[Row] = ()
    removed: Sequence[Row] = ()
    is_replacement: bool = False
    """`written` is all that takes the place of `removed`, even if their sources differ."""
    is_by_document: bool = False
    """It replaces many documents at once, each by its own new chunks."""


def follow(write: Write, changes: Changes, policy: Policy) -> Edits:
    """What a write does to the changes by hand. Saving that first makes a kill harmless."""
    if not changes:
        return Edits()
    follower = _Follower(write, changes, policy)
    follower.outdate()
    follower.close_settled_orphans()
    follower.pass_on_to_other_documents()
    follower.end_or_orphan()
    follower.keep_up_with_successors()
    follower.stop_widening_shifted_ids()
    follower.pass_on_to_new_texts()
    follower.remember_old_texts()
    return follower.edits()


def narrows(change: Change) -> bool:
    if change.verb != "set" or change.key not in GRANTS:
        return change.verb in ("deny", "set")
    return bool(change.taken_out) and not is_public({change.key: change.value})


def inherited(change: Change, row: Row, policy: Policy) -> Change:
    """A copy of a change for another chunk, which it may only narrow."""
    target = replace(document_of(row, policy), chunk=row.id, text=row.origin.text)
    id = digest(f"{change.id} {row.origin.source} {row.origin.text} {row.id}")
    return replace(
        change, id=id, target=target, may_widen=False, is_orphaned=False, is_inherited=True
    )


def document_of(row: Row, policy: Policy) -> Target:
    return Target(row.origin.source, row.owner, policy.tenants_in(row.metadata))


def distinct_permissions(rows: Iterable[Row], policy: Policy) -> tuple[Mapping[str, Any], ...]:
    each = (policy.permissions_in(row.metadata) for row in rows)
    return tuple({repr(permissions): permissions for permissions in each}.values())


class _Follower:
    def __init__(self, write: Write, changes: Changes, policy: Policy) -> None:
        self._write, self._changes, self._policy = write, changes, policy
        self._written = {row.id: row for row in write.written}
        self._leaving = {row.id for row in write.removed} | self._written.keys()
        self._kept = [row for row in write.before if row.id not in self._leaving]
        self._before, self._after = self._covered(write.before), self._covered(self._kept)
        self._successors = self._covered(write.written)
        self._old_rows, self._new_rows = _by_source(write.before), _by_source(write.written)
        self._known = {
            one.id: one for row in (*write.before, *write.written) for one in changes.on(row)
        }
        for rows in (*self._old_rows.values(), *self._new_rows.values()):
            for row in {repr(policy.tenants_in(row.metadata)): row for row in rows}.values():
                self._known |= {one.id: one for one in changes.of_document(row)}
        self._now: dict[str, Change] = dict(self._known)
        self._inheritances: defaultdict[str, list[Change]] = defaultdict(list)  # by chunk id

    def edits(self) -> Edits:
        saved = [one for id, one in self._now.items() if one != self._known.get(id)]
        return Edits(saved, [one for id, one in self._known.items() if id not in self._now])

    def outdate(self) -> None:
        """A name stays out only for as long as ingest keeps naming it.

        That is judged on what is being replaced, since what is arriving may be only a part.
        """
        new_texts = {(row.origin.source, row.origin.text) for row in self._write.written}
        for id, rows in self._before.items():
            change = self._now[id]
            if change.verb != "set" or not self._sees_all_of(change):
                continue
            if any(row.origin.interim for row in rows):  # which is not what ingest said
                continue
            is_replaced = [
                row.id in self._leaving
                or (bool(row.origin.source) and (row.origin.source, row.origin.text) in new_texts)
                for row in rows
            ]
            is_settled = any(is_replaced) if self._written else all(is_replaced)
            if is_settled and not any(repeats_the_old(change, row) for row in rows):
                named = [name for row in rows for name in list_in(row.metadata, change.key)]
                self._now[id] = replace(
                    change,
                    is_outdated=True,
                    taken_out=tuple(among(change.key, change.taken_out, named)),
                    before=distinct_permissions(rows, self._policy),
                )

    def close_settled_orphans(self) -> None:
        """Once the next edit of a document begins, the last one's heirs are all known."""
        heirs = {_family(self._now[id]) for id in self._before if self._now[id].is_inherited}
        for change in self._all(lambda one: one.is_orphaned and _family(one) in heirs):
            old_rows = self._rows_in(change, self._old_rows)
            if self._sees_document(change) and all(row.id in self._leaving for row in old_rows):
                self._now[change.id] = replace(change, is_orphaned=False)

    def pass_on_to_other_documents(self) -> None:
        """A chunk may get another source, or replace chunks that had none."""
        old_texts = {row.text for row in self._write.before}
        for id, rows in self._before.items():
            change, leaving = self._now[id], [row for row in rows if row.id in self._leaving]
            if (
                not narrows(change)
                or not leaving
                or (change.target.chunk and id in self._successors)
            ):
                continue
            heirs = [self._written[row.id] for row in leaving if row.id in self._written]
            if self._write.is_replacement and not self._write.is_by_document:
                heirs = list(self._write.written)
                if change.target.chunk:
                    same = [row for row in heirs if row.text == leaving[0].text]
                    heirs = same or [row for row in heirs if row.text not in old_texts]
            for row in heirs:
                if not (row.origin.source and change.target.is_in_document(row)):
                    self._pass_on(change, row)

    def end_or_orphan(self) -> None:
        for id, rows in self._before.items():
            change = self._now[id]
            at_home = change.target.is_in_document
            left = (*self._after.get(id, ()), *self._successors.get(id, ()))
            if not any(map(at_home, rows)) or any(map(at_home, left)):
                continue
            if not self._sees_all_of(change):
                continue
            if change.verb not in ("set", "deny"):
                del self._now[id]
                continue
            is_orphaned = bool(change.target.chunk and change.target.source) and narrows(change)
            change = self._now[id] = replace(change, may_widen=False, is_orphaned=is_orphaned)
            if is_orphaned:  # `index()` adds the edited text first, and deletes the old after
                listed = self._listed_texts(change)
                for row in self._rows_in(change, self._old_rows):
                    is_new = (
                        row.origin.first_written >= change.order and row.origin.text not in listed
                    )
                    if is_new and row.id not in self._leaving:
                        self._pass_on(change, row)

    def keep_up_with_successors(self) -> None:
        """Ids that count positions shift when a paragraph is inserted, so both are followed."""
        for id, rows in self._successors.items():
            change = self._now.get(id)
            if change is None or not change.target.chunk or not narrows(change):
                continue
            target = change.target
            if any(map(target.is_in_document, rows)):
                self._now[id] = replace(change, is_orphaned=False)
            for row in rows:
                is_same = (row.id, row.origin.text) == (target.chunk, target.text)
                # In another document it needs a copy, since a reset of this one drops the change.
                is_elsewhere = not target.is_in_document(row)
                is_edited = bool(row.origin.source) and not is_same
                if (is_edited or is_elsewhere) and target.chunk in self._written:
                    copy = inherited(change, row, self._policy)
                    others = self._changes.on(row)
                    if not any(o.target == copy.target and _says_the_same(o, copy) for o in others):
                        self._now[copy.id] = copy

    def stop_widening_shifted_ids(self) -> None:
        """What widens stays with its text when its id comes to hold another paragraph."""
        by_id = {row.id: row for row in self._write.before}
        old_texts = {(row.origin.source, row.origin.text) for row in self._write.before}
        new_texts = {(row.origin.source, row.origin.text) for row in self._write.written}
        for change in self._all(lambda one: one.may_widen and one.verb != "deny"):
            old, new = by_id.get(change.target.chunk), self._written.get(change.target.chunk)
            if not (old and new and change.target.source) or old.origin.text == new.origin.text:
                continue
            has_moved = (old.origin.source, old.origin.text) in new_texts
            if has_moved:  # not to its new id, which holds another text until this write lands
                id = digest(f"moved {change.id}")
                target = replace(change.target, chunk=id, text=old.origin.text)
                self._now[id] = replace(change, id=id, target=target)
            if has_moved or (new.origin.source, new.origin.text) in old_texts:
                if change.verb == "set":
                    self._now[change.id] = replace(change, may_widen=False)
                else:
                    del self._now[change.id]

    def pass_on_to_new_texts(self) -> None:
        new_texts: dict[str, list[Row]] = {}
        for change in self._all(lambda one: bool(one.target.chunk) and narrows(one)):
            if not change.target.source:
                continue
            document = repr(replace(change.target, chunk="", text=""))
            if document not in new_texts:
                old = {row.origin.text for row in self._rows_in(change, self._old_rows)}
                old |= self._listed_texts(change)
                rows = self._rows_in(change, self._new_rows)
                new_texts[document] = [row for row in rows if row.origin.text not in old]
            heirs = new_texts[document]
            for row in heirs if change.is_orphaned else self._edits_of(change, heirs):
                self._pass_on(change, row)
            if heirs and change.is_orphaned and self._write.is_replacement:
                self._now[change.id] = replace(change, is_orphaned=False)

    def remember_old_texts(self) -> None:
        """So that when they come back after a delete, they are not taken for new ones."""
        if self._write.is_replacement:
            return
        removed, done = _by_source(self._write.removed), set()
        for change in self._all(lambda one: bool(one.target.chunk) and narrows(one)):
            target = replace(change.target, chunk="", text="")
            id = _texts_id(target)
            if id not in done and (rows := self._rows_in(change, removed)):
                texts = self._listed_texts(change) | {row.origin.text for row in rows}
                self._now[id] = Change(id, 0, target, "texts", value=sorted(texts))
            done.add(id)

    def _edits_of(self, change: Change, rows: list[Row]) -> Iterator[Row]:
        """New texts that look like an edit of a narrowed chunk which is still stored.

        Its delete may be about to follow, or with no cleanup may never come.
        """
        originals = self._before.get(change.id)
        is_repeated = any(
            row.origin.text == change.target.text for row in self._successors.get(change.id, ())
        )
        if not originals or is_repeated:
            return
        for row in rows:
            likeness = _likeness(row, originals[0])
            if likeness >= _ALIKE and not any(
                old.text != originals[0].text and _likeness(row, old) >= likeness
                for old in self._rows_in(change, self._old_rows)
            ):
                yield row

    def _pass_on(self, change: Change, row: Row) -> None:
        has_already = (*self._changes.on(row), *self._inheritances[row.id])
        if not any(_says_the_same(other, change) for other in has_already):
            copy = inherited(change, row, self._policy)
            self._now[copy.id] = copy
            self._inheritances[row.id].append(copy)

    def _listed_texts(self, change: Change) -> set[str]:
        listed = self._known.get(_texts_id(replace(change.target, chunk="", text="")))
        return set(listed.value) if listed else set()

    def _all(self, test: Any) -> list[Change]:
        return [one for one in self._now.values() if test(one)]

    def _covered(self, rows: Iterable[Row]) -> dict[str, list[Row]]:
        covered: dict[str, list[Row]] = {}
        for row in rows:
            for change in self._changes.on(row):
                covered.setdefault(change.id, []).append(row)
        return covered

    def _rows_in(self, change: Change, by_source: Mapping[str, list[Row]]) -> list[Row]:
        return list(filter(change.target.is_in_document, by_source.get(change.target.source, ())))

    def _sees_all_of(self, change: Change) -> bool:
        return bool(change.target.chunk) or self._sees_document(change)

    def _sees_document(self, change: Change) -> bool:
        return change.target.source in self._write.whole


def _by_source(rows: Iterable[Row]) -> dict[str, list[Row]]:
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        if row.origin.source:
            grouped.setdefault(row.origin.source, []).append(row)
    return grouped


def _family(change: Change) -> tuple[object, ...]:
    return change.target.source, change.order, change.verb, change.key


def _says_the_same(first: Change, second: Change) -> bool:
    return all(
        getattr(first, name) == getattr(second, name)
        for name in ("verb", "key", "value", "before", "taken_out", "is_outdated")
    )


def _texts_id(document: Target) -> str:
    return digest(f"texts {document.source} {sorted(document.tenants.items())}")


def _likeness(first: Row, second: Row) -> float:
    words, others = set(first.text.split()), set(second.text.split())
    return len(words & others) / max(len(words | others), 1)

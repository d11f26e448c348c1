"""A collection as the manual describes it: chunks, and the changes by hand that follow them."""

import itertools
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from tests.proofs.permissions import (
    ALLOW_LISTS,
    DENY_LISTS,
    Change,
    Chunk,
    Document,
    History,
    Permissions,
    outcomes,
)
from tests.proofs.setups import GROUPS, SUBJECTS, USERS


class Draft(NamedTuple):
    """A chunk as it is handed to a store. `named` is None if it names no permissions."""

    id: str | None
    text: str
    document: Document
    named: dict | None


class Model:
    def __init__(self, setup, rule):
        self.setup, self.rule = setup, rule
        self.defaults = Permissions.of(setup.defaults or {})
        self.chunks, self.changes, self._had_chunks = {}, [], set()
        self._clock, self._known_texts, self._new_texts = itertools.count(1), set(), set()

    # Reading

    def readers(self):
        """For each chunk's id: who must be able to read it, and who may."""
        known, found = {}, {}
        for chunk in self.chunks.values():
            changes = self.changes_on(chunk)
            times = chunk.said_at, chunk.written_at, chunk.text_since
            alike = chunk.document, chunk.said, times, *((c, c.id == chunk.id) for c in changes)
            if alike not in known:
                each = [self._readers(chunk, one) for one in outcomes(chunk, changes)]
                known[alike] = set.intersection(*each), set.union(*each)
            found[chunk.id] = known[alike]
        return found

    def _readers(self, chunk, outcome):
        sets = list(outcome.both_sets())
        return {s.id for s in SUBJECTS if all(self._passes(s, chunk, one) for one in sets)}

    def _passes(self, subject, chunk, permissions):
        _, tenant, owner = chunk.document
        if owner == subject.id:
            return not permissions.denies(subject)
        if owner and not (permissions.allowed_users or permissions.allowed_groups):
            return False
        if owner:  # no ingest has added the default denials to an upload, but they always stand
            permissions = self._with_default_denials(permissions)
        is_theirs = tenant in (None, subject.attributes["tenant"])
        return is_theirs and self.rule.allows(subject, permissions)

    def changes_on(self, chunk):
        return [change for change in self.changes if change.covers(chunk)]

    def chunks_of(self, document):
        return [chunk for chunk in self.chunks.values() if chunk.document == document]

    # Ingest and deletes

    def write(self, drafts=(), removed=(), *, as_nodes=False, is_replacement=False):
        """One call, which stores the drafts and deletes the ids that are not among them."""
        now, gone = next(self._clock), [self.chunks[id] for id in removed if id in self.chunks]
        by_text = defaultdict(list)
        for chunk in self.chunks.values():
            if chunk.document.source:
                by_text[chunk.document, chunk.text].append(chunk)
        written = {}
        for draft in drafts:
            twins = by_text[draft.document, draft.text]
            since = min((twin.text_since for twin in twins), default=now)
            chunk = Chunk(*draft[:3], frozenset(), now, now, since, as_nodes)
            self._give_permissions(chunk, draft.named, twins, gone)
            self._follow(chunk)
            written[chunk.id] = chunk
            if chunk.text not in self._known_texts:
                self._new_texts.add(chunk.text)
        self._notice_shifted_ids(written, by_text)
        if is_replacement:  # a new chunk may be the heir of any that it displaces
            displaced = [*gone, *(self.chunks[id] for id in written if id in self.chunks)]
            for old in displaced:
                for change in self.changes_on(old):
                    if change.document != drafts[0].document:
                        for chunk in written.values():
                            self._copy(change, chunk, is_sure=False)
        for chunk in gone:
            del self.chunks[chunk.id]
        self.chunks |= written
        for chunk in written.values():
            for older in by_text[chunk.document, chunk.text]:
                if older.id not in written and not chunk.document.owner:
                    _narrow_older_copy(older, chunk)
        self._note_what_became_of_changes()

    def _give_permissions(self, chunk, named, twins, replaced):
        same_id = self.chunks.get(chunk.id)
        if chunk.document.owner:
            chunk.said = frozenset([Permissions()])
        elif named is not None:
            chunk.said = frozenset([self.said_by(named)])
        elif same_id and all(other.said == same_id.said for other in twins or replaced):
            chunk.said, chunk.said_at = same_id.said, same_id.said_at
        else:
            changes = self.changes_on(chunk)
            earlier = [*filter(None, [same_id]), *(twins or replaced)]
            said = {one for other in earlier for one in other.said}
            if not earlier:
                said = {one for change in changes for one in change.history.seen}
                if not any(change.is_sure and change.narrows() for change in changes):
                    said.add(self.defaults)
            chunk.said, chunk.said_at = frozenset([*said, _strictest(said)]), None

    def said_by(self, named):
        return self.defaults if named is None else self._with_default_denials(Permissions.of(named))

    def _with_default_denials(self, permissions):
        for key in DENY_LISTS:
            permissions = permissions.put(key, permissions.get(key) | self.defaults.get(key))
        return permissions

    def _follow(self, chunk):
        """What narrowed a chunk goes with its id to a new text, and with its text to a new id."""
        old = self.chunks.get(chunk.id)
        for change in self.changes_on(chunk):
            if change.id:
                self._copy(change, chunk, is_sure=old is not None and change.id == chunk.id)
        for change in self.changes_on(old) if old else ():
            if not change.covers(chunk):
                self._copy(change, chunk, is_sure=False)

    def _notice_shifted_ids(self, written, stored_texts):
        """What widens does not go with an id to another paragraph, as it does to an edit."""
        for change in [c for c in self.changes if c.id in written and c.id in self.chunks]:
            old, new = self.chunks[change.id], written[change.id]
            if change.has_outlived_its_chunks or change.verb == "deny" or old.text == new.text:
                continue
            has_moved = any(chunk.text == old.text for chunk in written.values())
            if has_moved:
                self._insert(replace(change, id="no id", text=old.text, is_sure=False))
            if has_moved or stored_texts[new.document, new.text]:
                change.has_outlived_its_chunks = True

    def _insert(self, change):
        self.changes.append(change)
        self.changes.sort(key=lambda one: (one.time, not one.has_outlived_its_chunks))

    def _copy(self, change, chunk, *, is_sure):
        if change.verb not in ("set", "deny"):
            return
        place = {"document": chunk.document, "id": chunk.id, "text": chunk.text}
        is_sure = is_sure and change.is_sure and change.narrows()
        for other in self.changes:
            is_there = all(getattr(other, name) == value for name, value in place.items())
            if other.history is change.history and is_there:
                other.is_sure |= is_sure
                return
        flags = {"is_sure": is_sure, "has_outlived_its_chunks": True, "awaits_heirs": False}
        self._insert(replace(change, **place, **flags))

    def _note_what_became_of_changes(self):
        for change in list(self.changes):
            covered = list(filter(change.covers, self.chunks.values()))
            change.history.seen |= {one for chunk in covered for one in chunk.said}
            if change.verb == "set" and covered:
                _note_what_ingest_says(change, covered)
            if any(chunk.document == change.document for chunk in covered):
                change.awaits_heirs = False
            elif not change.has_outlived_its_chunks or change in self._had_chunks:
                change.has_outlived_its_chunks = change.awaits_heirs = True
                change.history.has_lost_a_chunk = True
            if change.id and change.document.source and change.history.has_lost_a_chunk:
                for chunk in self.chunks_of(change.document):
                    if chunk.text_since > change.time:  # it may be an edit of the lost one
                        self._copy(change, chunk, is_sure=False)
        self._had_chunks = {
            change
            for change in self.changes
            if change.id and any(map(change.covers, self.chunks_of(change.document)))
        }

    def finish_edit(self):
        """If a narrowed chunk has no successor, the new texts of its document take the change."""
        for change in [one for one in self.changes if one.awaits_heirs and one.id]:
            for chunk in self.chunks_of(change.document) if change.document.source else ():
                if chunk.text in self._new_texts:
                    self._copy(change, chunk, is_sure=True)
                    change.awaits_heirs = False
        self._known_texts |= self._new_texts
        self._new_texts = set()
        self._note_what_became_of_changes()

    # Changes by hand

    def by_hand(self, verb, ids, named):
        now, chosen = next(self._clock), set(ids)
        for document in dict.fromkeys(self.chunks[id].document for id in ids):
            members = self.chunks_of(document)
            if document.source and all(chunk.id in chosen for chunk in members):
                targets = [((document, None, None), members)]
                if verb == "reset_permissions":
                    self.changes = [one for one in self.changes if one.document != document]
            else:
                targets = [((document, c.id, c.text), [c]) for c in members if c.id in chosen]
            for place, chunks in targets:
                for step in self._steps(verb, named):
                    history = History({one for chunk in chunks for one in chunk.said})
                    self._remember(Change(now, *step, history, *place), chunks, chosen)
                if document.owner and verb in ("grant", "set_permissions"):
                    self._maybe_deny_the_owner(now, place)

    def _maybe_deny_the_owner(self, now, place):
        """The manual does not say whether default denials reach the owner of a shared upload."""
        for key in DENY_LISTS:
            for name in self.defaults.get(key):
                self._insert(Change(now, "deny", key, name, History(set()), *place, is_sure=False))

    def _steps(self, verb, named):
        if verb == "reset_permissions":
            yield "reset", None, None
        for key, value in named.items():
            if verb != "set_permissions":
                key = f"{'allowed' if verb == 'grant' else 'denied'}_{key}"
                yield from ((verb, key, name) for name in value)
            elif key in DENY_LISTS:
                for name in USERS if key == "denied_users" else GROUPS:
                    if name in value or name not in self.defaults.get(key):
                        yield "deny" if name in value else "undeny", key, name
            else:
                yield "set", key, value if key == "level" else frozenset(value)

    def _remember(self, new, chunks, chosen):
        earlier = [old for old in self.changes if any(map(old.covers, chunks))]
        if new.verb == "set":
            _note_what_was_set_aside(new, chunks, earlier)
        for old in earlier:
            covered = (chunk.id for chunk in self.chunks.values() if old.covers(chunk))
            if _undoes(new, old) and chosen.issuperset(covered):
                old.is_sure = False
                if old.document == new.document:
                    self.changes.remove(old)
        self.changes.append(new)


def _undoes(new, old):
    if new.verb == "undeny":
        return (old.verb, old.key, old.value) == ("deny", new.key, new.value)
    if new.verb == "set" and old.key == new.key:
        return old.verb == "set" or old.value not in new.value
    return new.verb == "reset"


def _note_what_was_set_aside(change, chunks, earlier):
    key, history = change.key, change.history
    history.maybe_before = {one.part(key) for one in history.seen}
    history.before = {one.part(key) for c in chunks if len(c.said) == 1 for one in c.said}
    for old in earlier:
        if old.verb == "set" and old.key == key:
            history.maybe_before |= {one.part(key) for one in old.history.seen}
            history.maybe_taken_out |= old.history.maybe_taken_out
        if old.key == key and key in ALLOW_LISTS:
            history.maybe_taken_out |= old.value if old.verb == "set" else {old.value}
    if key in ALLOW_LISTS:
        for chunk in chunks:
            lists = [one.get(key) - change.value for one in chunk.said]
            history.taken_out |= frozenset.intersection(*lists)
            history.maybe_taken_out |= frozenset.union(*lists)
        history.maybe_taken_out -= change.value


def _note_what_ingest_says(change, covered):
    """A name that was taken out stays out for as long as ingest keeps naming it."""
    key, history = change.key, change.history
    if any(all(one.part(key) in history.before for one in chunk.said) for chunk in covered):
        return
    history.is_outdated = True
    if key in ALLOW_LISTS:
        history.taken_out = {
            name
            for name in history.taken_out
            if any(all(name in one.get(key) for one in chunk.said) for chunk in covered)
        }


def _strictest(each):
    """Stands for whatever a store makes of several sets of permissions, if it has to pick one."""
    if len(each) == 1:
        return next(iter(each))
    levels = {one.level for one in each}
    return Permissions(
        *(frozenset.intersection(*(one.get(key) for one in each)) for key in ALLOW_LISTS),
        *(frozenset.union(*(one.get(key) for one in each)) for key in DENY_LISTS),
        levels.pop() if len(levels) == 1 else None,
    )


def _narrow_older_copy(older, new):
    """It keeps no reader whom its repeat lacks. A node and a document differ in metadata."""
    if older.said == new.said and len(new.said) == 1:
        return
    said = set() if older.is_node == new.is_node else set(older.said)
    for first, second in itertools.product(older.said, new.said):
        least = _strictest({first, second})
        on_both = frozenset(s.id for s in SUBJECTS if first.allows(s) and second.allows(s))
        groups = least.allowed_groups
        for one, other in ((first, second), (second, first)):
            groups |= other.allowed_groups if "*" in one.allowed_groups else set()
        most = least._replace(allowed_users=on_both, allowed_groups=groups, level=second.level)
        said |= {least, most}
    older.said, older.said_at = frozenset(said), None

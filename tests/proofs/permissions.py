"""What the manual says is in force on one chunk. It shares no code with the package.

Where the manual leaves a choice ("when in doubt, hide"), every outcome is kept. A subject *must*
read a chunk if all outcomes let them, and *may* read it if any does.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

ALLOW_LISTS, DENY_LISTS = ("allowed_users", "allowed_groups"), ("denied_users", "denied_groups")


class Permissions(NamedTuple):
    allowed_users: frozenset = frozenset()
    allowed_groups: frozenset = frozenset()
    denied_users: frozenset = frozenset()
    denied_groups: frozenset = frozenset()
    level: int | None = None

    @classmethod
    def of(cls, named):
        return cls(**{k: v if k == "level" else frozenset(v) for k, v in named.items()})

    def get(self, key):
        return getattr(self, key)

    def put(self, key, value):
        return self._replace(**{key: value})

    def part(self, key):
        """What ingest has to repeat, to have said the same about this key."""
        return self.level if key == "level" else (self.allowed_users, self.allowed_groups)

    def allows(self, subject):
        groups = {*subject.groups, "*"}
        return subject.id in self.allowed_users or bool(groups & self.allowed_groups)

    def denies(self, subject):
        return subject.id in self.denied_users or bool({*subject.groups} & self.denied_groups)


class Document(NamedTuple):
    source: str | None
    tenant: str | None = None
    owner: str | None = None


@dataclass
class Chunk:
    id: str
    text: str
    document: Document
    said: frozenset  # each `Permissions` that ingest may have left it with
    said_at: int | None  # None if they were not named, and came from other chunks
    written_at: int
    text_since: int  # since when its document has had this text without a break
    is_node: bool = False


@dataclass(eq=False)
class History:
    """What ingest said before a change by hand, and since. Its copies share this."""

    seen: set  # the permissions of all chunks that it has covered
    before: set = field(default_factory=set)
    maybe_before: set = field(default_factory=set)
    taken_out: set = field(default_factory=set)  # and named by ingest ever since
    maybe_taken_out: set = field(default_factory=set)
    is_outdated: bool = False  # ingest has said something new
    has_lost_a_chunk: bool = False


@dataclass(eq=False)
class Change:
    """A change by hand: to one name, or for "set" to one key. With no id, to a whole document."""

    time: int
    verb: str
    key: str | None
    value: object
    history: History
    document: Document
    id: str | None = None
    text: str | None = None
    is_sure: bool = True
    has_outlived_its_chunks: bool = False
    awaits_heirs: bool = False

    def covers(self, chunk):
        if self.id == chunk.id:
            return True
        if self.document != chunk.document or not chunk.document.source:
            return False
        return self.id is None or (self.text == chunk.text and chunk.written_at > self.time)

    def narrows(self):
        if self.verb == "set" and self.key in ALLOW_LISTS:
            return bool(self.history.taken_out) and "*" not in self.value
        return self.verb in ("set", "deny")

    def widens(self, chunk):
        """Whether it can still let anyone in: {True}, {False} or, in doubt, both."""
        is_new_upload = chunk.document.owner and chunk.written_at > self.time
        if self.has_outlived_its_chunks or is_new_upload or chunk.document != self.document:
            return {False}
        return {True} if self.id in (None, chunk.id) else {True, False}


class Outcome(NamedTuple):
    """A reader must pass both sets. `granted` and `denied` are (key, name), and apply to both."""

    first: Permissions
    second: Permissions
    granted: frozenset = frozenset()
    denied: frozenset = frozenset()

    def put(self, key, first, second):
        return self._replace(first=self.first.put(key, first), second=self.second.put(key, second))

    def without(self, key, names):
        return self.put(key, self.first.get(key) - names, self.second.get(key) - names)

    def both_sets(self):
        for permissions in (self.first, self.second):
            for key, name in self.granted | self.denied:
                permissions = permissions.put(key, permissions.get(key) | {name})
            yield permissions


def outcomes(chunk, changes):
    """All that may be in force, given the changes that cover the chunk, oldest first."""
    found = set()
    for said in chunk.said:
        so_far = {Outcome(said, said)}
        for change in changes:
            apply = _VERBS[change.verb]
            after = {new for old in so_far for new in apply(old, change, chunk, said)}
            so_far = after if change.is_sure else after | so_far
        for one in so_far:  # the second set is what ingest says, and whatever widens that
            for key in ALLOW_LISTS:
                one = one.put(key, one.first.get(key), one.second.get(key) | said.get(key))
            found.add(one)
    return found


def _grant(old, change, chunk, said):
    for widens in change.widens(chunk):
        yield old._replace(granted=old.granted | {(change.key, change.value)}) if widens else old


def _deny(old, change, chunk, said):
    yield old._replace(denied=old.denied | {(change.key, change.value)})


def _undeny(old, change, chunk, said):
    lifted = old._replace(denied=old.denied - {(change.key, change.value)})
    if chunk.written_at > change.time:
        yield from (old, lifted)
    if True in change.widens(chunk) and (chunk.said_at or 0) < change.time:
        yield lifted.without(change.key, {change.value})


def _reset(old, change, chunk, said):
    yield Outcome(said, said)
    if chunk.written_at > change.time:
        yield old


def _set(old, change, chunk, said):
    key, history = change.key, change.history
    old = old._replace(
        granted=frozenset(g for g in old.granted if g[0] != key or g[1] in change.value)
    )
    if chunk.said_at is not None and chunk.said_at < change.time:
        yield from _with_the_old_lists(old, change, chunk, said)
        if chunk.written_at < change.time and chunk.text_since < change.time:
            return
    is_unnamed, part = chunk.said_at is None or chunk.said_at < change.time, said.part(key)
    if is_unnamed or part in history.before | history.maybe_before or part == change.value:
        yield from _with_the_old_lists(old, change, chunk, said)
    if history.is_outdated or part not in history.before:
        if key == "level":
            yield old
        else:
            yield old.without(key, history.taken_out)
            yield old.without(key, history.maybe_taken_out)


def _with_the_old_lists(old, change, chunk, said):
    key, value = change.key, change.value
    for widens in change.widens(chunk):
        if not widens:
            yield old.put(key, value, old.second.get(key))
            if key != "level" and old.first.get(key) != old.second.get(key):
                yield old.put(key, value & old.first.get(key), old.second.get(key))
            continue
        if key == "level" or (chunk.said_at or 0) < change.time:
            yield old.put(key, value, value)
        if key != "level" and (chunk.said_at is None or chunk.said_at > change.time):
            yield old.put(key, value, said.get(key))


_VERBS = {"grant": _grant, "deny": _deny, "undeny": _undeny, "reset": _reset, "set": _set}

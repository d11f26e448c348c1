"""Changes by hand: what `set_permissions`, `grant`, `deny` and their kin leave behind.

They are kept apart from the chunks, which frameworks delete and remake all the time.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal, TypeAlias

from ntk_core._data.metadata import from_json, to_json
from ntk_core._data.rows import Row

Verb: TypeAlias = Literal["set", "grant", "deny", "undeny", "reset", "texts"]
"""The verb "texts" changes nothing. It lists the texts that a document has had."""


@dataclass(frozen=True)
class Target:
    """A whole document, or one chunk: its id, and its text within its document."""

    source: str
    owner: str | None = None
    tenants: Mapping[str, Any] = field(default_factory=dict)
    chunk: str = ""
    text: str = ""

    def is_in_document(self, row: Row) -> bool:
        return (
            row.origin.source == self.source
            and row.owner == self.owner
            and all(row.metadata.get(key) == name for key, name in self.tenants.items())
        )


@dataclass(frozen=True)
class Change:
    """One verb on one permission key. No two writers make the same id, so none is overwritten."""

    id: str
    order: int
    """Microseconds since 1970, or later if need be to follow every change that its maker saw."""
    target: Target
    verb: Verb
    key: str = ""
    value: Any = None
    before: tuple[Mapping[str, Any], ...] = ()
    """The permissions that ingest had given the chunks, each distinct set of them once."""
    taken_out: tuple[str, ...] = ()
    """The names that a "set" removed from an allow list."""
    may_widen: bool = True
    """False once its chunks have been deleted: what narrows outlives them, and no more."""
    has_twins: bool = False
    """Other chunks of the document had the same text, and were not meant."""
    is_outdated: bool = False
    """Ingest has since said something new, so only `taken_out` still counts."""
    is_orphaned: bool = False
    """Its chunk is gone, and may come back edited. Until it does, new texts take the change."""
    is_inherited: bool = False
    """A copy, made for a chunk that took the place of the one that was changed."""

    def covers(self, row: Row) -> bool:
        target = self.target
        if target.chunk == row.id:
            return True
        if not target.source or not target.is_in_document(row):
            return False
        is_successor = target.text == row.origin.text and row.origin.written >= self.order
        return not target.chunk or is_successor

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "target": {**vars(self.target), "tenants": dict(self.target.tenants)},
            "value": to_json({"value": self.value})
            if self.verb == "set"
            else {"value": self.value},
            "before": [to_json(one) for one in self.before],
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Change":
        saved["target"] = Target(**saved["target"])
        saved["value"] = from_json(saved["value"])["value"]
        saved["before"] = tuple(map(from_json, saved["before"]))
        saved["taken_out"] = tuple(saved["taken_out"])
        return cls(**saved)


@dataclass(frozen=True)
class Edits:
    """What a write does to the changes that are remembered."""

    saved: Sequence[Change] = ()
    dropped: Sequence[Change] = ()


class Changes:
    """Some changes by hand, indexed by what they cover. Reading is safe while one thread writes."""

    def __init__(self, changes: Iterable[Change] = ()) -> None:
        self._by_id: dict[str, Change] = {}
        self._by_source: dict[str, dict[str, Change]] = {}
        self._by_place: dict[str | tuple[str, str], tuple[Change, ...]] = {}
        self._latest: dict[str, int] = {}  # by source
        self.update(changes)

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[Change]:
        return iter(list(self._by_id.values()))

    def on(self, row: Row) -> list[Change]:
        """Those that cover the row, oldest first."""
        if not self._by_id:
            return []
        found = {one.id: one for one in self._near(row) if one.verb != "texts" and one.covers(row)}
        return sorted(found.values(), key=lambda one: (one.order, one.may_widen, one.id))

    def latest_order(self, id: str, source: str) -> int:
        """The time of the last change that a chunk with this id and source could be under."""
        on_id = (one.order for one in self._by_place.get(id, ()))
        return max([self._latest.get(source, 0), *on_id])

    def edited(self, edits: "Edits", rows: Iterable[Row]) -> "Changes":
        """A copy with the edits made, which is enough to judge these rows."""
        near = {one.id: one for row in rows for one in self._near(row)}
        changes = Changes(near.values())
        changes.update(edits.saved, edits.dropped)
        return changes

    def of_document(self, row: Row) -> list[Change]:
        """All in the row's document, also those whose chunks are gone."""
        found = list(self._by_source.get(row.origin.source, {}).values())
        return [one for one in found if one.target.is_in_document(row)]

    def has_source(self, source: str) -> bool:
        return bool(self._by_source.get(source))

    def update(self, saved: Iterable[Change], dropped: Iterable[Change] = ()) -> None:
        for change in saved:
            self._by_id[change.id] = change
            if source := change.target.source:
                self._by_source.setdefault(source, {})[change.id] = change
                self._latest[source] = max(self._latest.get(source, 0), change.order)
            for place in _places(change.target):
                self._by_place[place] = (*self._others(place, change), change)
        for change in dropped:
            self._by_id.pop(change.id, None)
            self._by_source.get(change.target.source, {}).pop(change.id, None)
            for place in _places(change.target):
                self._by_place[place] = self._others(place, change)

    def _near(self, row: Row) -> Iterable[Change]:
        source, places = row.origin.source, self._by_place
        return chain(
            places.get(row.id, ()),
            places.get((source, ""), ()),
            places.get((source, row.origin.text), ()),
        )

    def _others(self, place: str | tuple[str, str], change: Change) -> tuple[Change, ...]:
        return tuple(one for one in self._by_place.get(place, ()) if one.id != change.id)


def _places(target: Target) -> Iterator[str | tuple[str, str]]:
    if target.chunk:
        yield target.chunk
    if target.source:
        yield target.source, target.text

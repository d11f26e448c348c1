"""Noticing what a subject is handed, whichever retriever, tool or engine fetched it."""

import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple
from weakref import WeakSet

from ntk_core._access.subject import Subject
from ntk_core._data.chunks import Hit
from ntk_core._data.rows import digest


class Quoted(NamedTuple):
    """One chunk, as it was when it was read."""

    collection: str
    id: str
    text: str
    """A digest."""


class Witness:
    """Hears of every read of these collections by this subject in this process, while it lives.

    So it may hear of more than one conversation's reads. That can only withhold too much.
    """

    def __init__(self, subject: Subject, collections: Collection[str]) -> None:
        self._subject_id, self._collections = subject.id, collections
        self._heard: set[Quoted] = set()
        with _lock:
            _witnesses.add(self)

    def heard(self) -> frozenset[Quoted]:
        with _lock:
            return frozenset(self._heard)

    def take(self) -> frozenset[Quoted]:
        """What it has heard, which it then forgets."""
        with _lock:
            heard, self._heard = self._heard, set()
        return frozenset(heard)

    @contextmanager
    def of_this_call(self) -> Iterator["Witness"]:
        """It also hears what the call reads as anybody else, and ends with the call."""
        token = _of_this_call.set((*_of_this_call.get(), self))
        try:
            yield self
        finally:
            _of_this_call.reset(token)
            with _lock:
                _witnesses.discard(self)


_witnesses: WeakSet[Witness] = WeakSet()
_of_this_call: ContextVar[tuple[Witness, ...]] = ContextVar("witnesses", default=())
_lock = threading.Lock()


def quoted(collection: str, hits: Iterable[Hit]) -> Iterator[Quoted]:
    """Neighbours count as read."""
    parts = (part for hit in hits for part in hit.parts or (hit,))
    return (Quoted(collection, part.id, digest(part.text)) for part in parts)


def listening(collection: str, subject: Subject | None) -> list[Witness]:
    if not _witnesses:
        return []
    with _lock:
        return [
            one
            for one in _witnesses
            if collection in one._collections
            and (one in _of_this_call.get() or (subject and one._subject_id == subject.id))
        ]


def tell(collection: str, subject: Subject | None, hits: Iterable[Hit]) -> None:
    """With no subject, only the witnesses of the call that is under way hear of it."""
    if witnesses := listening(collection, subject):
        read = set(quoted(collection, hits))
        with _lock:
            for witness in witnesses:
                witness._heard |= read

"""Re-checking a conversation, so that a revocation reaches what was retrieved before it.

Each message gets a *receipt*: whose conversation it is in, and which chunks it may draw on. A
receipt holds ids and digests, and no text or group. A framework keeps it with the message.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from ntk_core._access.subject import Subject, members_of
from ntk_core._access.witness import Quoted, Witness, quoted
from ntk_core._data.chunks import Hit
from ntk_core._data.rows import digest
from ntk_core._errors import ForbiddenError, HistoryError, OptionError
from ntk_core._flow import Flow, at_once
from ntk_core._store import reads
from ntk_core._store.store import Store

Role: TypeAlias = Literal["user", "model", "tool", "summary"]
"""A system message counts as the user's. A summary stands for messages that are no longer there."""

NOTHING_FOUND = "No documents were found."
_SOURCES, _PAGES = ("source", "file_name"), ("page_label", "page_number", "page")
WITHHELD = "[Withheld: this drew on a document that the user can no longer read.]"


class Passage(NamedTuple):
    """One document in a search's result."""

    length: int
    chunks: frozenset[Quoted]


@dataclass(frozen=True)
class Receipt:
    owner: str
    """A digest of the subject. Empty until the message has first been checked."""
    chunks: frozenset[Quoted] = frozenset()
    is_whole: bool = True
    """Otherwise the message may also draw on all that came before it."""
    passages: tuple[Passage, ...] | None = None
    """For a search's result, which is these with `separator` between them."""
    separator: str = ""

    def to_json(self) -> str:
        chunks = sorted(self.chunks)
        passages = self.passages and [
            [one.length, sorted(map(chunks.index, one.chunks))] for one in self.passages
        ]
        return json.dumps([self.owner, chunks, self.is_whole, passages, self.separator])

    @classmethod
    def from_json(cls, text: Any) -> "Receipt":
        try:
            owner, listed, is_whole, passages, separator = json.loads(text)
            chunks = [Quoted(*one) for one in listed]
            if passages is not None:
                passages = tuple(
                    Passage(int(length), frozenset(chunks[i] for i in positions))
                    for length, positions in passages
                )
            return cls(owner, frozenset(chunks), is_whole is True, passages, str(separator))
        except (TypeError, ValueError, LookupError):
            raise HistoryError(
                "A message's record of what it retrieved is malformed, so it cannot be checked. "
                "Start a new conversation."
            ) from None


@dataclass(frozen=True)
class Message:
    role: Role
    text: str
    receipt: Receipt | None
    is_withheld: bool = False
    """All of it has to go, the arguments of its tool calls too."""


def search_result(
    store: Store[Any, Any], found: Sequence[tuple[Hit, str]], separator: str
) -> Message:
    """A tool's answer, from each hit and the text that stands for it."""
    name = store._setup.collection.name
    passages = [Passage(len(text), frozenset(quoted(name, [hit]))) for hit, text in found]
    return _joined("", passages, [text for _, text in found], separator)


class Conversation:
    """One subject's standing towards conversations that draw on these stores."""

    def __init__(self, stores: Sequence[Store[Any, Any]], subject: Subject) -> None:
        self._views = [store.for_subject(subject) for store in stores]
        self.subject, self._owner = subject, _owner(subject, stores)

    def witness(self) -> Witness:
        return Witness(self.subject, {view._setup.collection.name for view in self._views})

    def receipt(self, chunks: Iterable[Quoted], *, is_whole: bool = True) -> Receipt:
        return Receipt(self._owner, frozenset(chunks), is_whole)

    def receipt_after(self, prompt: Iterable[Message]) -> Receipt:
        """For what a model says in answer to this prompt."""
        return self.receipt(_all_chunks(prompt))

    def rechecked(self, messages: Sequence[Message]) -> Flow[list[Message]]:
        """One for each, with a receipt, and with nothing that the subject may no longer read."""
        yield from self._views[0]._audited(
            "history", None, lambda: at_once(self.require_own(messages))
        )
        self._require_named_stores(messages)
        everything = _all_chunks(messages)
        lost = everything - (yield from self._readable(everything))
        earlier: frozenset[Quoted] = frozenset()
        checked = []
        for message in messages:
            receipt = message.receipt or self.receipt((), is_whole=False)
            if not receipt.is_whole:
                before = everything if message.role == "summary" else earlier
                receipt = self.receipt(receipt.chunks | before)
            earlier |= receipt.chunks
            checked.append(_without(lost, message, replace(receipt, owner=self._owner)))
        return checked

    def require_own(self, messages: Sequence[Message]) -> Sequence[Message]:
        if {one.receipt.owner for one in messages if one.receipt} - {self._owner, ""}:
            raise ForbiddenError("This conversation belongs to another subject. Start a new one.")
        return messages

    def _require_named_stores(self, messages: Sequence[Message]) -> None:
        """Only of new results. An old one may be of a store that is no longer in use."""
        new = (one for one in messages if one.receipt and not one.receipt.owner)
        named = {view._setup.collection.name for view in self._views}
        if missing := {chunk.collection for chunk in _all_chunks(new)} - named:
            raise OptionError(
                f"A tool has searched the collection {min(missing)!r}, which this guard cannot "
                "check. Give it every store that the tools search."
            )

    def _readable(self, chunks: frozenset[Quoted]) -> Flow[set[Quoted]]:
        """A chunk that has been edited or deleted cannot be checked, and counts as lost."""
        readable: set[Quoted] = set()
        for view in self._views:
            setup = view._setup
            if ids := sorted({one.id for one in chunks if one.collection == setup.collection.name}):
                hits = yield from reads.get(setup, view._gate(None), ids, None, "history")
                readable.update(quoted(setup.collection.name, hits))
        return readable


def checked_stores(*given: Any) -> list[Store[Any, Any]]:
    """Each argument is a store, or a list of them."""
    stores = [one for each in given for one in (each if isinstance(each, list | tuple) else [each])]
    if not stores or not all(isinstance(store, Store) for store in stores):
        raise OptionError("Name the store, or the stores, that the conversation retrieves from.")
    return stores


def citation(metadata: Mapping[str, Any], source_key: str) -> str:
    """Such as "[source: pay.md, page 3]" and a line break. Empty if there is neither."""
    source = next((metadata[k] for k in (*_SOURCES, source_key) if metadata.get(k)), None)
    page = next((metadata[k] for k in _PAGES if metadata.get(k) is not None), None)
    parts = [f"source: {source}"] if source else []
    parts += [] if page is None else [f"page {page}"]
    return f"[{' '.join(', '.join(parts).split())}]\n" if parts else ""


def _owner(subject: Subject, stores: Sequence[Store[Any, Any]]) -> str:
    """Two tenants may each have an "admin", even if each also has a collection of its own."""
    keys = sorted({"tenant"}.union(*(store._setup.policy.traits.tenant_keys for store in stores)))
    members = ([one.id, *(str(one.attributes.get(k)) for k in keys)] for one in members_of(subject))
    return digest(json.dumps(list(members)))


def _all_chunks(messages: Iterable[Message]) -> frozenset[Quoted]:
    return frozenset[Quoted]().union(*(one.receipt.chunks for one in messages if one.receipt))


def _without(lost: frozenset[Quoted], message: Message, receipt: Receipt) -> Message:
    # What the user wrote stays. Its receipt only carries the record past a later trimming.
    if lost.isdisjoint(receipt.chunks) or message.role == "user":
        return replace(message, receipt=replace(receipt, chunks=receipt.chunks - lost))
    passages, texts, start = [], [], 0
    for passage in receipt.passages or ():
        if lost.isdisjoint(passage.chunks):
            passages.append(passage)
            texts.append(message.text[start : start + passage.length])
        start += passage.length + len(receipt.separator)
    is_as_written = start == len(message.text) + len(receipt.separator)
    if passages and is_as_written:
        return _joined(receipt.owner, passages, texts, receipt.separator)
    return Message(message.role, WITHHELD, Receipt(receipt.owner), is_withheld=True)


def _joined(owner: str, passages: list[Passage], texts: list[str], separator: str) -> Message:
    chunks = frozenset[Quoted]().union(*(passage.chunks for passage in passages))
    receipt = Receipt(owner, chunks, True, tuple(passages), separator)
    return Message("tool", separator.join(texts) if texts else NOTHING_FOUND, receipt)

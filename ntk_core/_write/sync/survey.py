"""One pass over the store and one over the input, to set aside the documents that are unchanged."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from ntk_core._access.decide import Stored, decide
from ntk_core._data.changes import Changes
from ntk_core._data.chunks import Chunk, Provenance
from ntk_core._data.metadata import lookup, splits
from ntk_core._data.names import ACL_KEYS
from ntk_core._data.records import INEXACT
from ntk_core._data.rows import Row, source_digest, source_name
from ntk_core._errors import ChunkError, InputError, show, wrap_errors
from ntk_core._filters import EVERYTHING, Filter, In, Or
from ntk_core._milvus.cursor import Cursor
from ntk_core._write.drafts import Draft, to_draft
from ntk_core._write.older_copies import Document, document_key
from ntk_core._write.sync.spool import Spool
from ntk_core._write.writer import Writer


@dataclass(frozen=True)
class Unsplit:
    """A whole document for `sync`, which is split only if need be.

    Attributes:
        document: Its metadata. If it has a version, and the store holds all chunks of that version,
            then `split` is not called.
        split: Gives its chunks.
    """

    document: Chunk
    split: Callable[[], Iterable[Chunk]]


@dataclass(frozen=True)
class AlreadySplit:
    """Stands for the stored chunks of a version, with the metadata that their document has now."""

    ids: list[str]
    metadata: Mapping[str, Any]


class Stub(NamedTuple):
    """Enough of a stored row to tell whether a chunk is the same."""

    id: str
    text: str
    embedded: str
    rest: int
    """A hash of its other metadata, and its attachment."""
    permissions: dict[str, Any]
    provenance: Provenance
    place: int


@dataclass
class Entry:
    """One document, in the store or the input or both."""

    name: str
    stubs: list[Stub] = field(default_factory=list)
    is_in_input: bool = False
    needs_a_look: bool = False
    matched: set[str] = field(default_factory=set)
    last_place: int = 0
    """Of the stored chunk that the input matched last."""

    @property
    def is_plainly_unchanged(self) -> bool:
        return not self.needs_a_look and len(self.matched) == len(self.stubs)


class Survey:
    """Its methods block."""

    def __init__(self, writer: Writer, where: Filter, spool: Spool) -> None:
        self._writer, self._where, self._spool = writer, where, spool
        self._source_key = writer.source_key
        self._ids: set[str] = set()
        self._unmatched: tuple[Document, dict[str, list[Stub]]] = ((), {})
        self._no_changes = Changes()
        self.entries: dict[Document, Entry] = {}
        self.changes = Changes()

    def is_in_scope(self, row: Row) -> bool:
        """Uploads, and chunks with no source under this store's key, are left alone."""
        source = lookup(row.metadata, self._source_key)
        return (
            row.owner is None
            and bool(row.origin.source)
            and source_digest(source, None) == row.origin.source
            and (
                self._where.matches(row.metadata, row.id)
                or self._where.matches({**row.metadata, **(row.origin.overwritten or {})}, row.id)
            )
        )

    def read_store(self) -> None:
        collection, policy = self._writer.collection, self._writer.policy
        layout = collection.reopen()
        collection.require_layout_2("sync")
        if layout is None:
            return
        if collection.companion is not None:
            self.changes = collection.companion.everything(collection.connection)
        shared: dict[str, dict[str, Any]] = {}  # most rows have the permissions of some other
        rows = Cursor(collection, layout, self._as_indexed(), latest=True).rows(text=False)
        for row in filter(self.is_in_scope, rows):
            entry = self._entry(document_key(row, policy), row)
            permissions = policy.permissions_in(row.metadata)
            permissions = shared.setdefault(repr(permissions), permissions)
            entry.stubs.append(stub_of(row, permissions, self._writer))
            entry.needs_a_look |= row.origin.interim > 0 or bool(self.changes.on(row))
        for entry in self.entries.values():
            entry.stubs.sort(key=attrgetter("place"))

    def _as_indexed(self) -> Filter:
        """`where` goes by what ingest said, and the index by what is in force."""
        keys = {leaf.key for leaf in self._where.leaves()}
        if self.changes and not keys.isdisjoint(ACL_KEYS):
            return EVERYTHING
        heads = {head for key in keys for head, _ in splits(key)}
        return Or(self._where, In(INEXACT, keys | heads))

    def read_input(self, items: Iterable[Chunk | Unsplit], bar: Any) -> None:
        with wrap_errors(ChunkError, "Reading the documents"):
            for item in items:
                if isinstance(item, Unsplit):
                    self._read_unsplit(item)
                else:  # set aside at once, in case the input goes on to reuse its lists
                    self._spool.add(self._read_chunk(item), [item])
                bar.update()

    def _read_chunk(self, chunk: Chunk) -> Document:
        draft, document, entry = self._placed(chunk)
        row = draft.row
        if chunk.id is not None:
            if row.id in self._ids:
                raise ChunkError(f"The id {show(row.id)} appears twice. Give each chunk its own.")
            self._ids.add(row.id)
        if not entry.needs_a_look:
            same = (row.origin.embedded, _rest_of(row, self._writer), row.origin.provenance)
            stubs = self._unmatched_stubs(document, entry).get(row.origin.text, [])
            for stub in stubs:
                is_same = (stub.embedded, stub.rest, stub.provenance) == same
                if is_same and (chunk.id is None or stub.id == row.id) and self._keeps(draft, stub):
                    stubs.remove(stub)
                    entry.matched.add(stub.id)
                    entry.needs_a_look |= stub.place <= entry.last_place
                    entry.last_place = stub.place
                    break
            else:
                entry.needs_a_look = True
        return document

    def _read_unsplit(self, item: Unsplit) -> None:
        draft, document, entry = self._placed(item.document)
        version = item.document.provenance.version
        stubs = [s for s in entry.stubs if version and s.provenance.version == version]
        is_whole = stubs and all(stub.provenance.size == len(stubs) for stub in stubs)
        if is_whole and stubs[0].id not in entry.matched:
            entry.matched.update(stub.id for stub in stubs)
            entry.needs_a_look |= not all(self._keeps(draft, stub) for stub in stubs)
            self._spool.add(document, AlreadySplit([s.id for s in stubs], item.document.metadata))
            return
        with wrap_errors(ChunkError, f"Splitting {show(entry.name)}"):
            chunks = list(item.split())
        for chunk in chunks:
            if self._read_chunk(chunk) != document:
                raise ChunkError(f"Splitting {show(entry.name)} gave a chunk of another document.")
        self._spool.add(document, chunks)

    def _placed(self, chunk: Chunk) -> tuple[Draft, Document, Entry]:
        policy = self._writer.policy
        draft = to_draft(chunk, self._writer, self._source_key, id_if_none="new")
        if not draft.row.origin.source or draft.row.owner is not None:
            raise ChunkError(
                f"The chunk that begins {show(draft.row.text[:40])} has no {self._source_key!r}, "
                "or is an upload. sync goes by documents, so each chunk must name its own."
            )
        tenants = policy.tenants_in({**(policy.defaults or {}), **draft.given.permissions})
        document = (draft.row.origin.source, *tenants.items())
        entry = self._entry(document, draft.row)
        entry.is_in_input = True
        return draft, document, entry

    def _entry(self, document: Document, row: Row) -> Entry:
        if (entry := self.entries.get(document)) is None:
            name = source_name(lookup(row.metadata, self._source_key))
            entry = self.entries[document] = Entry(str(name))
        return entry

    def _unmatched_stubs(self, document: Document, entry: Entry) -> dict[str, list[Stub]]:
        if self._unmatched[0] != document:
            by_text: dict[str, list[Stub]] = {}
            for stub in (stub for stub in entry.stubs if stub.id not in entry.matched):
                by_text.setdefault(stub.text, []).append(stub)
            self._unmatched = document, by_text
        return self._unmatched[1]

    def _keeps(self, draft: Draft, stub: Stub) -> bool:
        """Whether storing the chunk would leave these permissions as they are."""
        policy = self._writer.policy
        if draft.given.permissions == stub.permissions and not policy.defaults:
            return True
        stored = Stored(self._no_changes, Row(stub.id, "", stub.permissions))
        try:
            row = decide(draft.row, draft.given, stored, policy, by_subject=False)
        except InputError:
            return False  # the plan will say what is wrong, with all that is stored in view
        return policy.permissions_in(row.metadata) == stub.permissions


def stub_of(row: Row, permissions: dict[str, Any], writer: Writer) -> Stub:
    origin, rest = row.origin, _rest_of(row, writer)
    return Stub(
        row.id, origin.text, origin.embedded, rest, permissions, origin.provenance, origin.place
    )


def _rest_of(row: Row, writer: Writer) -> int:
    """Equal hashes mean equal values. Unequal ones may yet be two spellings of the same."""
    keys = writer.policy.keys
    others = sorted((str(k), repr(v)) for k, v in row.metadata.items() if k not in keys)
    return hash((*others, repr(row.attachment)))

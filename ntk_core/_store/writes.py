"""A store's writes."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from ntk_core._access.authorizers import as_authorizer
from ntk_core._access.labels import clean_permissions
from ntk_core._checks import chunk_ids
from ntk_core._data.chunks import Chunk
from ntk_core._errors import ChunkError, FilterError, NTKError, OptionError, show
from ntk_core._filters import EVERYTHING, And, Filter, In
from ntk_core._flow import Flow, twins, wait_to_the_end
from ntk_core._query.retriever import audit_event
from ntk_core._query.stopwatch import Stopwatch
from ntk_core._store.reads import Reads
from ntk_core._write import changes
from ntk_core._write.ingest import Ingest, in_step, listed, with_metadata


class Writes(Reads):
    """The store writes as nobody in particular. A view touches only its subject's uploads."""

    _SOURCE_KEY: ClassVar[str]

    def _to_chunk(self, item: Any) -> Chunk:
        """From the framework's own type."""
        raise NotImplementedError

    def _add(self, chunks: Iterable[Chunk]) -> Flow[list[str]]:
        return self._ingest().add(chunks)

    def _ingest(self) -> Ingest:
        return Ingest(self._scope.collection, self._scope.embedder, self._scope.labeller)

    def _remove(self, ids: Any, filter: Any) -> Flow[None]:
        scope = self._scope
        if ids is None and filter is None:
            raise OptionError("Say what to delete, by ids or by a filter.")
        if filter is None and scope.subject is None:
            return changes.delete_ids(scope.collection, chunk_ids(ids))
        chosen = None if ids is None else chunk_ids(ids)
        narrowed = EVERYTHING if filter is None else self._selecting(filter, "deleted")
        return changes.delete_matching(scope.collection, chosen, narrowed, scope.owner)

    def _remove_all(self) -> Flow[None]:
        return changes.delete_matching(self._scope.collection, None, EVERYTHING, self._scope.owner)

    def _selecting(self, filter: Any, fate: str) -> Filter:
        bound = self._scope.filter(self._to_filter(filter), self._scope.writers_gate())
        if bound == EVERYTHING:
            raise FilterError(f"This filter is empty, so every chunk would be {fate}. Narrow it.")
        return bound

    def _set_permissions(
        self,
        ids: str | Iterable[str] | None = None,
        *,
        where: Any = None,
        missing_ok: bool = False,
        **permissions: Any,
    ) -> Flow[int]:
        """Replace the given lists, keep the others, and return how many chunks changed.

        Nothing is embedded. The change holds for every read that starts after this returns.
        `where` skips subjects' uploads; naming one by id shares it.
        """
        scope, clock = self._scope, Stopwatch()
        scope.refuse_on_view("set permissions")
        if (ids is None) == (where is None):
            raise OptionError("set_permissions takes either ids or where.")
        cleaned = clean_permissions(scope.authorizer, permissions)
        chosen = None if ids is None else chunk_ids(ids)
        filter = EVERYTHING if where is None else self._selecting(where, "changed")
        change = changes.set_permissions(
            scope.collection, scope.authorizer, chosen, filter, cleaned, missing_ok
        )
        return len((yield from self._audited("set_permissions", change, clock)))

    def _replace_source(
        self, source: Any, documents: Iterable[Any], *, key: str | None = None, where: Any = None
    ) -> Flow[list[str]]:
        """Store these as the whole of one document, and delete every older chunk of it.

        `key` is the metadata key that names the document. `where` narrows which are its chunks.
        """
        scope, clock, key = self._scope, Stopwatch(), key or self._SOURCE_KEY
        same_source = In(key, [source], whole=True)
        old = scope.filter(same_source, scope.writers_gate())
        if where is not None:
            old = And(old, self._selecting(where, "replaced"))

        def of_this_source(item: Any) -> Chunk:
            chunk = self._to_chunk(item)
            if key in chunk.metadata and not same_source.matches(chunk.metadata):
                raise ChunkError(f"Chunk {show(chunk.id)} has another {key} than {show(source)}.")
            return chunk if key in chunk.metadata else with_metadata(chunk, {key: source})

        chunks = listed(in_step(of_this_source, documents))
        change = changes.replace_source(scope.collection, self._ingest(), old, chunks, scope.owner)
        return (yield from self._audited("replace_source", change, clock))

    def _change_authorizer(
        self, authorizer: Any, *, default_permissions: Mapping[str, Any] | None = None
    ) -> Flow[None]:
        """Make the collection remember another kind of authorizer. No chunk is rewritten."""
        self._scope.refuse_on_view("change the authorizer")
        clock, switch = Stopwatch(), self._scope.with_authorizer
        self._scope = yield from wait_to_the_end(
            switch, as_authorizer(authorizer), default_permissions
        )
        yield from self._audit("change_authorizer", (), clock)

    set_permissions, aset_permissions = twins(_set_permissions)
    replace_source, areplace_source = twins(_replace_source)
    change_authorizer, achange_authorizer = twins(_change_authorizer)

    def _audited(self, kind: str, change: Flow[list[str]], clock: Stopwatch) -> Flow[list[str]]:
        try:
            ids = yield from change
        except NTKError as error:
            if error.stored or error.unconfirmed:  # half a change is still a change
                yield from self._audit(kind, error.stored + error.unconfirmed, clock)
            raise
        yield from self._audit(kind, ids, clock)
        return ids

    def _audit(self, kind: str, ids: Iterable[str], clock: Stopwatch) -> Flow[None]:
        clock.lap("write")
        return audit_event(self._scope.audit, kind, self._scope.writers_gate(), ids, clock)

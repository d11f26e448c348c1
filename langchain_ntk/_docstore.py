"""Parent documents, checked like chunks."""

from collections.abc import Iterator, Sequence

from langchain_core.documents import Document
from langchain_core.stores import BaseStore

from langchain_ntk._store import NTKVectorStore
from ntk_core import Hit
from ntk_core.adapter import Flow, twins, wait


class CheckedDocStore(BaseStore[str, Document]):
    """Wraps the docstore of a `ParentDocumentRetriever` or `MultiVectorRetriever`.

    With a subject's view, a parent is returned only if its own metadata lets that subject read it.
    With the store itself, parents can be written, and each must carry permissions.
    """

    def __init__(self, docstore: BaseStore[str, Document], store: NTKVectorStore) -> None:
        self._docstore, self._store = docstore, store

    def _mget(self, keys: Sequence[str]) -> Flow[list[Document | None]]:
        found = yield from wait(self._docstore.mget, keys, native=self._docstore.amget)
        pairs = zip(keys, found, strict=True)
        hits = [
            Hit(key, d.page_content, 1.0, dict(d.metadata)) for key, d in pairs if d is not None
        ]
        readable = {hit.id: hit for hit in (yield from self._store._screen(hits))}
        return [self._store._from_hit(readable[key]) if key in readable else None for key in keys]

    mget, amget = twins(_mget)

    def mset(self, key_value_pairs: Sequence[tuple[str, Document]]) -> None:
        scope = self._store._scope
        scope.refuse_on_view("write parent documents")
        earlier = self._docstore.mget([key for key, _ in key_value_pairs])
        labelled = []
        for (key, new), old in zip(key_value_pairs, earlier, strict=True):
            stored = None if old is None else Hit(key, "", 1.0, old.metadata)
            metadata, _ = scope.labeller.label(new.metadata, stored)
            labelled.append((key, new.model_copy(update={"metadata": metadata})))
        self._docstore.mset(labelled)

    def mdelete(self, keys: Sequence[str]) -> None:
        self._store._scope.refuse_on_view("delete parent documents")
        self._docstore.mdelete(keys)

    def yield_keys(self, *, prefix: str | None = None) -> Iterator[str]:
        self._store._scope.refuse_on_view("list parent documents")
        return self._docstore.yield_keys(prefix=prefix)

"""Parent documents, checked like chunks."""

from collections.abc import Iterator, Sequence

from langchain_core.documents import Document
from langchain_core.stores import BaseStore

from langchain_ntk._documents import to_document
from langchain_ntk._store import NTKVectorStore
from ntk_core import Chunk
from ntk_core.adapter import Flow, arun, labelled, refuse_on_view, run, screened, wait


class CheckedDocStore(BaseStore[str, Document]):
    """Wraps the docstore of a `ParentDocumentRetriever` or `MultiVectorRetriever`.

    With a subject's view, a parent is returned only if its own metadata lets that subject read it,
    and no change by hand in its document keeps them out. With the store itself, parents can be
    written, and each must carry permissions.

    Args:
        docstore: Where the parents are kept.
        store: The store that holds their children, or a view of it.
    """

    def __init__(self, docstore: BaseStore[str, Document], store: NTKVectorStore) -> None:
        self._docstore, self._store = docstore, store

    def mget(self, keys: Sequence[str]) -> list[Document | None]:
        """Fetch parents. One that the view's subject may not read is None, like an unknown one."""
        return run(self._readable(keys))

    async def amget(self, keys: Sequence[str]) -> list[Document | None]:
        """The async form of `mget`."""
        return await arun(self._readable(keys))

    def mset(self, key_value_pairs: Sequence[tuple[str, Document]]) -> None:
        """Store parents, with the permissions that the store would give them. Not on a view."""
        refuse_on_view(self._store, "write parent documents")
        earlier = self._docstore.mget([key for key, _ in key_value_pairs])
        pairs = []
        for (key, new), old in zip(key_value_pairs, earlier, strict=True):
            chunk = labelled(self._store, _chunk(key, new), _chunk(key, old) if old else None)
            pairs.append((key, new.model_copy(update={"metadata": chunk.metadata})))
        self._docstore.mset(pairs)

    def mdelete(self, keys: Sequence[str]) -> None:
        """Delete parents. Not on a subject's view."""
        refuse_on_view(self._store, "delete parent documents")
        self._docstore.mdelete(keys)

    def yield_keys(self, *, prefix: str | None = None) -> Iterator[str]:
        """List the parents' keys. Not on a subject's view."""
        refuse_on_view(self._store, "list parent documents")
        return self._docstore.yield_keys(prefix=prefix)

    def _readable(self, keys: Sequence[str]) -> Flow[list[Document | None]]:
        found = yield from wait(self._docstore.mget, keys, native=self._docstore.amget)
        chunks = [_chunk(key, one) for key, one in zip(keys, found, strict=True) if one is not None]
        readable = {hit.id: hit for hit in (yield from screened(self._store, chunks))}
        return [to_document(readable[key]) if key in readable else None for key in keys]


def _chunk(key: str, document: Document) -> Chunk:
    return Chunk(key, document.page_content, document.metadata)

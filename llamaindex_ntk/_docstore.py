"""A docstore whose parents and neighbours are checked like search results."""

from collections.abc import Callable
from typing import Any

from llama_index.core.schema import BaseNode, NodeRelationship, RelatedNodeInfo, TextNode
from llama_index.core.storage.docstore import BaseDocumentStore
from typing_extensions import Self

from llamaindex_ntk._nodes import as_written, to_node
from llamaindex_ntk._store import NTKVectorStore
from ntk_core import Hit, OptionError, Subject
from ntk_core.adapter import (
    Flow,
    arun,
    holds_permissions,
    refuse_on_view,
    run,
    screened,
    show,
    wait,
)

_PASSED_ON = "use a docstore for more than reading nodes"


def _passed_on(name: str) -> Callable[..., Any]:
    """A method that writes, or lists documents. It is for the store itself, and not for a view."""

    def method(self: "CheckedDocStore", *args: Any, **kwargs: Any) -> Any:
        refuse_on_view(self._store, _PASSED_ON)
        return getattr(self._docstore, name)(*args, **kwargs)

    method.__name__, method.__doc__ = name, f"The docstore's own `{name}`. Not on a subject's view."
    return method


class CheckedDocStore(BaseDocumentStore):
    """Wraps the docstore of an `AutoMergingRetriever` or a `PrevNextNodePostprocessor`.

    A node that the store has is given as the store has it now, if the subject may read it. A parent
    is given if they may read every leaf under it. In place of any other node comes an empty one,
    into which nothing merges and past which nothing is fetched.

    Args:
        docstore: Where the nodes are kept.
        store: The store that holds the leaves. Write through that, and read through a view of it.

    Examples:
        >>> PrevNextNodePostprocessor(docstore=CheckedDocStore(docstore, store.for_subject(bob)))
    """

    def __init__(self, docstore: BaseDocumentStore, store: NTKVectorStore) -> None:
        if not (isinstance(docstore, BaseDocumentStore) and isinstance(store, NTKVectorStore)):
            raise OptionError(f"Expected a docstore and then an NTKVectorStore; got {show(store)}.")
        self._docstore, self._store = docstore, store

    def for_subject(self, subject: Subject) -> Self:
        """Make one that reads as this subject."""
        return type(self)(self._docstore, self._store.for_subject(subject))

    @property
    def docs(self) -> dict[str, BaseNode]:
        """Every node that the subject may read, by id."""
        nodes = (run(self._readable(id)) for id in self._docstore.docs)
        return {node.node_id: node for node in nodes if node is not None}

    def get_document(self, doc_id: str, raise_error: bool = True) -> BaseNode | None:
        """Fetch a node. A hidden or unknown one is empty, or with `raise_error=False` None."""
        return run(self._fetched(doc_id, raise_error))

    async def aget_document(self, doc_id: str, raise_error: bool = True) -> BaseNode | None:
        """The async form of `get_document`."""
        return await arun(self._fetched(doc_id, raise_error))

    def document_exists(self, doc_id: str) -> bool:
        """Whether there is such a node that the subject may read."""
        return self.get_document(doc_id, raise_error=False) is not None

    async def adocument_exists(self, doc_id: str) -> bool:
        """The async form of `document_exists`."""
        return await self.aget_document(doc_id, raise_error=False) is not None

    persist = _passed_on("persist")
    add_documents = _passed_on("add_documents")
    async_add_documents = _passed_on("async_add_documents")
    delete_document = _passed_on("delete_document")
    adelete_document = _passed_on("adelete_document")
    delete_ref_doc = _passed_on("delete_ref_doc")
    adelete_ref_doc = _passed_on("adelete_ref_doc")
    get_document_hash = _passed_on("get_document_hash")
    aget_document_hash = _passed_on("aget_document_hash")
    set_document_hash = _passed_on("set_document_hash")
    aset_document_hash = _passed_on("aset_document_hash")
    set_document_hashes = _passed_on("set_document_hashes")
    aset_document_hashes = _passed_on("aset_document_hashes")
    get_all_document_hashes = _passed_on("get_all_document_hashes")
    aget_all_document_hashes = _passed_on("aget_all_document_hashes")
    get_ref_doc_info = _passed_on("get_ref_doc_info")
    aget_ref_doc_info = _passed_on("aget_ref_doc_info")
    get_all_ref_doc_info = _passed_on("get_all_ref_doc_info")
    aget_all_ref_doc_info = _passed_on("aget_all_ref_doc_info")

    def _fetched(self, id: str, must_be_a_node: bool) -> Flow[BaseNode | None]:
        node = yield from self._readable(id)
        return node if node or not must_be_a_node else (yield from wait(self._empty, id))

    def _readable(self, id: str) -> Flow[BaseNode | None]:
        store = self._store
        kept = yield from wait(self._docstore.get_document, id, False)
        leaves = (yield from wait(self._leaves, kept)) if kept and kept.child_nodes else {}
        found = yield from wait(store.get_nodes, [id, *leaves])
        stored = {node.node_id: node for node in found}
        if any(leaf not in stored or stored[leaf].get_content() != t for leaf, t in leaves.items()):
            return None
        if id in stored or kept is None or not leaves:
            return stored.get(id)
        parent = as_written(kept)
        if not any(holds_permissions(store, key) for key in parent.metadata):  # it took defaults
            return to_node(
                Hit(id, parent.text, 1, dict(parent.metadata), attachment=parent.attachment), store
            )
        return next((to_node(hit, store) for hit in (yield from screened(store, [parent]))), None)

    def _leaves(self, parent: BaseNode) -> dict[str, str | None]:
        """By id, their texts. None for one that the docstore lacks, which hides its parent."""
        leaves: dict[str, str | None] = {}
        queue, seen = [child.node_id for child in parent.child_nodes or ()], {parent.node_id}
        for id in queue:
            node = None if id in seen else self._docstore.get_document(id, False)
            seen.add(id)
            if node and node.child_nodes:
                queue += (child.node_id for child in node.child_nodes)
            else:
                leaves[id] = node.get_content() if node else None
        return leaves

    def _empty(self, id: str) -> BaseNode:
        """Children are merged when enough of a parent's are found. This one has too many."""
        kept, empty = self._docstore.get_document(id, False), TextNode(id_=id, text="")
        if kept and kept.child_nodes:
            empty.relationships[NodeRelationship.CHILD] = [RelatedNodeInfo(node_id="")] * 2**16
        return empty

"""Guards for the two places where LlamaIndex works around the store: ingestion, and docstores."""

from collections.abc import Iterable, Sequence
from typing import Any

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import BaseNode, NodeWithScore, QueryBundle, TransformComponent
from pydantic import Field, PrivateAttr

from llamaindex_ntk._nodes import hide
from llamaindex_ntk._store import NTKVectorStore
from ntk_core import Subject
from ntk_core.adapter import ACL_KEYS, FOLDER_KEYS, LOADER_KEYS, key_names, looks_like_permissions

_SELDOM_THERE = LOADER_KEYS.union(FOLDER_KEYS)


class HidePermissions(TransformComponent):
    """Keeps permissions out of splitting and embedding. Put it before the splitter.

    A metadata extractor ignores this unless it is given `metadata_mode=MetadataMode.LLM`.

    Args:
        keys: With another authorizer than the default, `store.permission_keys`. The access lists,
            and any key that looks like one, are always hidden.
    """

    keys: list[str] = Field(default_factory=list)

    def __init__(self, keys: Iterable[str] = ()) -> None:
        super().__init__()
        self.keys = sorted(ACL_KEYS.union(_SELDOM_THERE, key_names(keys)))

    @classmethod
    def class_name(cls) -> str:
        return "HidePermissions"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        for node in nodes:
            # Those that it has, and the lists in any case, since a later step may add one.
            present = [k for k in node.metadata if k in self.keys or looks_like_permissions(k)]
            hide(node, [key for key in self.keys if key not in _SELDOM_THERE] + present)
        return nodes


class RecheckPermissions(BaseNodePostprocessor):
    """Swaps each node for its stored copy, and drops those that are unknown or now forbidden.

    Put it after anything that fetches from a docstore, and before anything that edits text.

    Args:
        store: The store that holds the nodes, or a view of it.
        subject: Who is asking, unless the view says.
    """

    _store: NTKVectorStore = PrivateAttr()

    def __init__(self, store: NTKVectorStore, subject: Subject | None = None) -> None:
        super().__init__()
        self._store = store if subject is None else store.for_subject(subject)

    @classmethod
    def class_name(cls) -> str:
        return "RecheckPermissions"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        return _swapped(nodes, self._store.get_nodes([node.node_id for node in nodes]))

    async def _apostprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        return _swapped(nodes, await self._store.aget_nodes([node.node_id for node in nodes]))


def _swapped(nodes: list[NodeWithScore], readable: list[BaseNode]) -> list[NodeWithScore]:
    stored = {node.node_id: node for node in readable}
    return [
        NodeWithScore(node=stored[n.node_id], score=n.score) for n in nodes if n.node_id in stored
    ]

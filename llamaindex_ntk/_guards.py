"""Guards for the two places where LlamaIndex works around the store: ingestion, and docstores."""

from collections.abc import Iterable, Sequence
from typing import Any

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import BaseNode, NodeWithScore, QueryBundle, TransformComponent
from pydantic import Field, PrivateAttr

from llamaindex_ntk._nodes import hide
from llamaindex_ntk._store import NTKVectorStore
from ntk_core import Subject
from ntk_core.adapter import ACL_KEYS, Flow, key_names, twins


class HidePermissions(TransformComponent):
    """Keeps permissions out of splitting and embedding. Put it before the splitter.

    A metadata extractor ignores this unless it is given `metadata_mode=MetadataMode.LLM`.

    With another authorizer than the default, pass `store.permission_keys`.
    """

    keys: list[str] = Field(default_factory=list)

    def __init__(self, keys: Iterable[str] = ()) -> None:
        super().__init__()
        self.keys = sorted(ACL_KEYS.union(key_names(keys)))

    @classmethod
    def class_name(cls) -> str:
        return "HidePermissions"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        for node in nodes:
            hide(node, self.keys)
        return nodes


class RecheckPermissions(BaseNodePostprocessor):
    """Swaps each node for its stored copy, and drops those that are unknown or now forbidden.

    Put it after anything that fetches from a docstore, and before anything that edits text.
    """

    _store: NTKVectorStore = PrivateAttr()

    def __init__(self, store: NTKVectorStore, subject: Subject | None = None) -> None:
        super().__init__()
        self._store = store if subject is None else store.for_subject(subject)

    @classmethod
    def class_name(cls) -> str:
        return "RecheckPermissions"

    def _recheck(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> Flow[list[NodeWithScore]]:
        found = yield from self._store._get_nodes([node.node_id for node in nodes])
        stored = {node.node_id: node for node in found}
        return [
            NodeWithScore(node=stored[n.node_id], score=n.score)
            for n in nodes
            if n.node_id in stored
        ]

    _postprocess_nodes, _apostprocess_nodes = twins(_recheck)

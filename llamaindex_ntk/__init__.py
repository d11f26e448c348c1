"""Permission-aware retrieval on Milvus, for LlamaIndex."""

from ntk_core.adapter import needs_extra

with needs_extra("llamaindex"):
    from llamaindex_ntk._docstore import CheckedDocStore
    from llamaindex_ntk._embedding import LocalEmbedding
    from llamaindex_ntk._guards import HidePermissions, RecheckPermissions
    from llamaindex_ntk._memory import CheckedMemory
    from llamaindex_ntk._retriever import NTKRetriever
    from llamaindex_ntk._store import NTKVectorStore
    from llamaindex_ntk._tool import create_retriever_tool

__all__ = [
    "CheckedDocStore",
    "CheckedMemory",
    "HidePermissions",
    "LocalEmbedding",
    "NTKRetriever",
    "NTKVectorStore",
    "RecheckPermissions",
    "create_retriever_tool",
]

"""Permission-aware retrieval on Milvus, for LangChain."""

from ntk_core.adapter import needs_extra

with needs_extra("langchain"):
    from langchain_ntk._docstore import CheckedDocStore
    from langchain_ntk._embeddings import LocalEmbeddings
    from langchain_ntk._retriever import NTKRetriever
    from langchain_ntk._self_query import NTKTranslator
    from langchain_ntk._store import NTKVectorStore
    from langchain_ntk._tool import create_retriever_tool

__all__ = [
    "CheckedDocStore",
    "LocalEmbeddings",
    "NTKRetriever",
    "NTKTranslator",
    "NTKVectorStore",
    "create_retriever_tool",
]

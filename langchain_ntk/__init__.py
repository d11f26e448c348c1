"""Permission-aware retrieval on Milvus, for LangChain."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ntk_core.adapter import needs_extra

with needs_extra("langchain"):
    from langchain_ntk._docstore import CheckedDocStore
    from langchain_ntk._embeddings import LocalEmbeddings
    from langchain_ntk._messages import arecheck_messages, recheck_messages
    from langchain_ntk._retriever import NTKRetriever
    from langchain_ntk._self_query import NTKTranslator
    from langchain_ntk._store import NTKVectorStore
    from langchain_ntk._tool import create_retriever_tool

if TYPE_CHECKING:
    from langchain_ntk._middleware import RecheckHistory
    from langchain_ntk._saver import CheckedSaver

__all__ = [
    "CheckedDocStore",
    "CheckedSaver",
    "LocalEmbeddings",
    "NTKRetriever",
    "NTKTranslator",
    "NTKVectorStore",
    "RecheckHistory",
    "arecheck_messages",
    "create_retriever_tool",
    "recheck_messages",
]

_FOR_AGENTS = {"CheckedSaver": "_saver", "RecheckHistory": "_middleware"}


def __getattr__(name: str) -> Any:
    """These need the `langchain` and `langgraph` packages, so they are imported on demand."""
    if name not in _FOR_AGENTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with needs_extra("agents"):
        return getattr(import_module(f"{__name__}.{_FOR_AGENTS[name]}"), name)

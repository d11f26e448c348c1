"""A retriever as an agent's tool. The model chooses the query, and never the subject."""

from collections.abc import Mapping
from typing import Any, Literal

from langchain_core.documents import Document
from langchain_core.prompts import BasePromptTemplate, PromptTemplate, format_document
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool
from langchain_core.tools.retriever import RetrieverInput

from langchain_ntk._retriever import NTKRetriever
from ntk_core import OptionError, Subject

_RUNTIME = "__pregel_runtime"  # where LangGraph keeps a run's context


def create_retriever_tool(
    retriever: NTKRetriever,
    name: str,
    description: str,
    *,
    document_prompt: BasePromptTemplate[str] | None = None,
    document_separator: str = "\n\n",
    response_format: Literal["content", "content_and_artifact"] = "content",
) -> StructuredTool:
    """Make a search tool whose subject comes from the config, or from LangGraph's `context=`.

    Args:
        retriever: As `store.as_retriever()` gives.
        name: What the model calls the tool.
        description: Tells the model when to use it.
        document_prompt: Formats each document. By default it gives the text alone.
        document_separator: Goes between two documents.
        response_format: With "content_and_artifact", the documents are the message's artifact.

    Returns:
        A tool whose schema holds the query and nothing else.
    """
    if not isinstance(retriever, NTKRetriever):
        raise OptionError("This tool needs an NTKRetriever, as store.as_retriever() gives.")
    prompt = document_prompt or PromptTemplate.from_template("{page_content}")

    def output(documents: list[Document]) -> Any:
        content = document_separator.join(format_document(one, prompt) for one in documents)
        return content if response_format == "content" else (content, documents)

    def search(query: str, config: RunnableConfig, callbacks: Any = None) -> Any:
        handed: RunnableConfig = {**config, "callbacks": callbacks}
        return output(retriever.invoke(query, handed, subject=_context_subject(config)))

    async def asearch(query: str, config: RunnableConfig, callbacks: Any = None) -> Any:
        handed: RunnableConfig = {**config, "callbacks": callbacks}
        return output(await retriever.ainvoke(query, handed, subject=_context_subject(config)))

    return StructuredTool(
        name=name,
        description=description,
        func=search,
        coroutine=asearch,
        args_schema=RetrieverInput,
        response_format=response_format,
    )


def _context_subject(config: RunnableConfig) -> Any:
    context = getattr(config.get("configurable", {}).get(_RUNTIME), "context", None)
    if isinstance(context, Mapping):
        return context.get("subject")
    return context if isinstance(context, Subject) else getattr(context, "subject", None)

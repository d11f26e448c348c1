"""A retriever as an agent's tool. The model chooses the query, and never the subject."""

from collections.abc import Mapping
from typing import Any, Literal

from langchain_core.prompts import BasePromptTemplate, PromptTemplate, format_document
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool
from langchain_core.tools.retriever import RetrieverInput

from langchain_ntk._retriever import NTKRetriever
from ntk_core import OptionError, Subject
from ntk_core.adapter import Flow, twins, wait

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
    """Like LangChain's, but the subject comes from the config or from LangGraph's `context=`."""
    if not isinstance(retriever, NTKRetriever):
        raise OptionError("This tool needs an NTKRetriever, as store.as_retriever() gives.")
    prompt = document_prompt or PromptTemplate.from_template("{page_content}")

    def search(query: str, config: RunnableConfig, callbacks: Any = None) -> Flow[Any]:
        handed: RunnableConfig = {**config, "callbacks": callbacks}
        subject = _context_subject(config)
        documents = yield from wait(
            lambda: retriever.invoke(query, handed, subject=subject),
            native=lambda: retriever.ainvoke(query, handed, subject=subject),
        )
        content = document_separator.join(format_document(one, prompt) for one in documents)
        return content if response_format == "content" else (content, documents)

    blocking, awaitable = twins(search)
    return StructuredTool(
        name=name,
        description=description,
        func=blocking,
        coroutine=awaitable,
        args_schema=RetrieverInput,
        response_format=response_format,
    )


def _context_subject(config: RunnableConfig) -> Any:
    context = getattr(config.get("configurable", {}).get(_RUNTIME), "context", None)
    if isinstance(context, Mapping):
        return context.get("subject")
    return context if isinstance(context, Subject) else getattr(context, "subject", None)

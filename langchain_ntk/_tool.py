"""A retriever as an agent's tool. The model chooses the query, and never the subject."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from langchain_core import prompts
from langchain_core.documents import Document
from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool
from langchain_core.tools.retriever import RetrieverInput

from langchain_ntk._context import context_subject
from langchain_ntk._messages import RECEIPT, SEARCH_TOOLS
from langchain_ntk._retriever import NTKRetriever
from ntk_core import Hit, OptionError
from ntk_core.adapter import citation, one_of, search_result


class _Artifact(NamedTuple):
    documents: list[Document] | None
    receipt: str


class _SearchTool(StructuredTool):
    """A tool's function can only give an artifact, so the receipt is moved out of that."""

    def run(self, *args: Any, **kwargs: Any) -> Any:
        return _unpacked(super().run(*args, **kwargs))

    async def arun(self, *args: Any, **kwargs: Any) -> Any:
        return _unpacked(await super().arun(*args, **kwargs))


def create_retriever_tool(
    retriever: NTKRetriever,
    name: str,
    description: str,
    *,
    format_document: Callable[[Document], str] | None = None,
    document_prompt: prompts.BasePromptTemplate[str] | None = None,
    document_separator: str = "\n\n",
    response_format: Literal["content", "content_and_artifact"] = "content",
) -> StructuredTool:
    """Make a search tool whose subject comes from the config, or from LangGraph's `context=`.

    Its messages record what they quote, for `RecheckHistory` and `recheck_messages`.

    Args:
        retriever: As `store.as_retriever()` gives.
        name: What the model calls the tool.
        description: Tells the model when to use it.
        format_document: Gives the text for one document. By default that is its source and page,
            where it has them, and its content.
        document_prompt: The same, as a template.
        document_separator: Goes between two documents.
        response_format: With "content_and_artifact", the documents are the message's artifact.

    Returns:
        A tool whose schema holds the query and nothing else. It says so if it finds nothing.
    """
    if not isinstance(retriever, NTKRetriever):
        raise OptionError("This tool needs an NTKRetriever, as store.as_retriever() gives.")
    if format_document and document_prompt:
        raise OptionError("Pass format_document= or document_prompt=, not both.")
    one_of(response_format, "response_format", ("content", "content_and_artifact"))
    store = retriever.vectorstore
    SEARCH_TOOLS.add(name)

    def text_of(document: Document) -> str:
        if document_prompt:
            return prompts.format_document(document, document_prompt)
        if format_document:
            return format_document(document)
        return citation(document.metadata, store.source_key) + document.page_content

    def output(documents: list[Document], hits: list[Hit]) -> tuple[str, _Artifact]:
        found = list(zip(hits, map(text_of, documents), strict=True))
        result = search_result(store, found, document_separator)
        assert result.receipt is not None
        shown = None if response_format == "content" else documents
        return result.text, _Artifact(shown, result.receipt.to_json())

    def call(config: RunnableConfig, callbacks: Any) -> dict[str, Any]:
        handed = {**config, "callbacks": callbacks}
        return {"config": handed, "subject": context_subject(config), "_hits": []}

    def search(query: str, config: RunnableConfig, callbacks: Any = None) -> Any:
        options = call(config, callbacks)
        return output(retriever.invoke(query, **options), options["_hits"])

    async def asearch(query: str, config: RunnableConfig, callbacks: Any = None) -> Any:
        options = call(config, callbacks)
        return output(await retriever.ainvoke(query, **options), options["_hits"])

    return _SearchTool(
        name=name,
        description=description,
        func=search,
        coroutine=asearch,
        args_schema=RetrieverInput,
        response_format="content_and_artifact",
    )


def _unpacked(result: Any) -> Any:
    if isinstance(result, ToolMessage) and isinstance(result.artifact, _Artifact):
        result.artifact, result.response_metadata[RECEIPT] = result.artifact
    return result

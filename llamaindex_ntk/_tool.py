"""A retriever as an agent's tool. The model chooses the query, and never the subject."""

from collections.abc import Callable
from typing import Any

from llama_index.core.schema import NodeWithScore
from llama_index.core.tools import FunctionTool, ToolMetadata, ToolOutput
from llama_index.core.workflow import Context
from pydantic import BaseModel, Field

from llamaindex_ntk._memory import CheckedMemory
from llamaindex_ntk._retriever import NTKRetriever, noting
from ntk_core import Hit, OptionError
from ntk_core.adapter import SOURCE_KEY, citation, search_result


class _Input(BaseModel):
    query: str = Field(description="What to search for.")


def create_retriever_tool(
    retriever: NTKRetriever,
    name: str,
    description: str,
    *,
    format_document: Callable[[NodeWithScore], str] | None = None,
    document_separator: str = "\n\n",
) -> FunctionTool:
    """Make a search tool for a `FunctionAgent` or a workflow.

    Its subject is the retriever's, or that of the run's `CheckedMemory`. Two must agree. So one
    tool on a retriever with no subject can serve everybody.

    Args:
        retriever: An `NTKRetriever`.
        name: What the model calls the tool.
        description: Tells the model when to use it.
        format_document: Gives the text for one node. By default that is its source and page,
            where it has them, and its content.
        document_separator: Goes between two nodes.

    Returns:
        A tool whose schema holds the query and nothing else. It says so if it finds nothing, and
        its `raw_output` is the nodes.
    """
    if not isinstance(retriever, NTKRetriever):
        raise OptionError("This tool needs an NTKRetriever.")
    metadata = ToolMetadata(description, name, _Input)
    return _SearchTool(retriever, metadata, format_document, document_separator)


class _SearchTool(FunctionTool):
    """An agent hands its context to a `FunctionTool` alone. Here that context is optional."""

    def __init__(
        self,
        retriever: NTKRetriever,
        metadata: ToolMetadata,
        format_node: Callable[[NodeWithScore], str] | None,
        separator: str,
    ) -> None:
        def search(query: str, ctx: Context) -> ToolOutput:
            return self.call(query, ctx)

        super().__init__(search, metadata)
        self._retriever, self._separator = retriever, separator
        self._format_node = format_node or self._cited

    def call(self, query: str, ctx: Context | None = None, **unused: Any) -> ToolOutput:
        hits: list[Hit] = []
        return self._output(query, self._retriever.retrieve(noting(query, hits)), hits)

    async def acall(self, query: str, ctx: Context | None = None, **unused: Any) -> ToolOutput:
        memory = await ctx.store.get("memory", default=None) if ctx else None
        memory = memory if isinstance(memory, CheckedMemory) else None
        hits: list[Hit] = []
        bundle, subject = noting(query, hits), memory.subject if memory else None
        nodes = await self._retriever.aretrieve(bundle, subject=subject)
        return self._output(query, nodes, hits, memory, ctx)

    def _output(
        self,
        query: str,
        nodes: list[NodeWithScore],
        hits: list[Hit],
        memory: CheckedMemory | None = None,
        ctx: Context | None = None,
    ) -> ToolOutput:
        # `retrieve` may have swapped a node for what it stands for, and then all count for each.
        whole = Hit("", "", 0, {}, parts=tuple(part for h in hits for part in h.parts or (h,)))
        by_id = {hit.id: hit for hit in hits}
        found = [(by_id.get(node.node_id, whole), self._format_node(node)) for node in nodes]
        result = search_result(self._retriever._store, found, self._separator)
        if memory is not None:
            memory.note_search(result, ctx)
        name = self.metadata.get_name()
        return ToolOutput(name, result.text, raw_input={"query": query}, raw_output=nodes)

    def _cited(self, node: NodeWithScore) -> str:
        metadata = {SOURCE_KEY: node.node.ref_doc_id, **node.metadata}
        return citation(metadata, self._retriever._store.source_key) + node.get_content()

"""What the examples share: an indexed handbook, and stand-ins for a language model."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from handbook import FIELDS, PAGES, pages
from langchain_core.documents import Document
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import RunnableLambda
from llama_index.core.base.llms.types import ToolCallBlock
from llama_index.core.llms import ChatMessage, CompletionResponse, MockLLM
from llama_index.core.llms.mock import MockFunctionCallingLLM

from langchain_ntk import LocalEmbeddings, NTKVectorStore


@contextmanager
def indexed_handbook() -> Iterator[str]:
    """The URI of a temporary Milvus Lite database that holds the handbook."""
    with tempfile.TemporaryDirectory() as folder:
        uri = f"{folder}/handbook.db"
        with NTKVectorStore(LocalEmbeddings(), uri=uri, fields=FIELDS) as store:
            store.add_documents([Document(text, id=id, metadata=m) for id, text, m in pages()])
            yield uri


def quote_first_passage(prompt: str) -> str:
    passages = "|".join(re.escape(text) for _, _, text in PAGES.values())
    return found[0] if (found := re.search(passages, prompt)) else "I found nothing on that."


quoting_model = RunnableLambda(lambda prompt: quote_first_passage(prompt.to_string()))


class QuotingLLM(MockLLM):
    def complete(self, prompt: str, formatted: bool = False, **kwargs) -> CompletionResponse:
        return CompletionResponse(text=quote_first_passage(prompt))


def _quote_search_result(result: str) -> str:
    return " ".join(result.split("\n\n")[0].split())


class QuotingChatModel(BaseChatModel):
    """For a LangChain agent. It searches for each question, and quotes the first passage found."""

    tool: str = ""

    @property
    def _llm_type(self) -> str:
        return "quoting"

    def bind_tools(self, tools, **options) -> "QuotingChatModel":
        return QuotingChatModel(tool=tools[0].name)

    def _generate(self, messages, *args, **options) -> ChatResult:
        last = messages[-1]
        if isinstance(last, ToolMessage):
            reply = AIMessage(_quote_search_result(last.text))
        else:
            call = {"name": self.tool, "args": {"query": last.text}, "id": f"call{len(messages)}"}
            reply = AIMessage("", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=reply)])


def quoting_agent_llm(tool: str) -> MockFunctionCallingLLM:
    """The same for a LlamaIndex agent, whose search tool has this name."""

    def reply(messages, **options) -> ChatMessage:
        last = messages[-1]
        if last.role == "tool":
            return ChatMessage(_quote_search_result(last.content), role="assistant")
        named = {"tool_name": tool, "tool_call_id": f"call{len(messages)}"}
        call = ToolCallBlock(tool_kwargs={"query": last.content}, **named)
        return ChatMessage(role="assistant", blocks=[call])

    return MockFunctionCallingLLM(response_generator=reply, is_chat_model=True)

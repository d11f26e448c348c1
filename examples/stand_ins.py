"""What the examples share: an indexed handbook, and stand-ins for a language model."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from handbook import FIELDS, PAGES, pages
from langchain_core.documents import Document
from langchain_core.runnables import RunnableLambda
from llama_index.core.llms import CompletionResponse, MockLLM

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

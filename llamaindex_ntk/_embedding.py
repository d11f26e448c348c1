"""An embedding model that needs no API key, and any of LlamaIndex's as an `Embedder`."""

import asyncio
from typing import Any

from llama_index.core import Settings
from llama_index.core.base.embeddings.base import BaseEmbedding

from ntk_core import Embedder, OptionError
from ntk_core.adapter import MODEL, as_embedder, embed_locally


class LocalEmbedding(BaseEmbedding):
    """An embedding model on the CPU. It needs the `local` extra, and its first use downloads it.

    Args:
        model_name: Any model that fastembed lists. The default, all-MiniLM-L6-v2, knows only
            English, and ignores what comes after a text's first 256 tokens (about 200 words).
    """

    model_name: str = MODEL
    embed_batch_size: int = 256

    def __init__(self, model_name: str = MODEL, **options: Any) -> None:
        super().__init__(model_name=model_name, **options)

    @classmethod
    def class_name(cls) -> str:
        return "LocalEmbedding"

    def _get_text_embeddings(self, texts: list[str]) -> list[list[float]]:
        return embed_locally(texts, self.model_name)

    async def _aget_text_embeddings(self, texts: list[str]) -> list[list[float]]:
        return await asyncio.to_thread(self._get_text_embeddings, texts)

    def _get_text_embedding(self, text: str) -> list[float]:
        return embed_locally([text], self.model_name)[0]

    async def _aget_text_embedding(self, text: str) -> list[float]:
        return await asyncio.to_thread(self._get_text_embedding, text)

    def _get_query_embedding(self, query: str) -> list[float]:
        return self._get_text_embedding(query)

    async def _aget_query_embedding(self, query: str) -> list[float]:
        return await self._aget_text_embedding(query)


def embedder_for(given: BaseEmbedding | None) -> Embedder:
    """With None, whatever `Settings.embed_model` is when there is something to embed."""
    if given is not None and not isinstance(given, BaseEmbedding):
        raise OptionError("embed_model must be a LlamaIndex embedding model.")

    def model() -> Any:
        return as_embedder(Settings.embed_model)

    return as_embedder(given) or Embedder(
        lambda text: model().query(text),
        lambda texts: model().texts(texts),
        lambda text: model().aquery(text),
        lambda texts: model().atexts(texts),
        lambda: model().name,
    )

"""An embedding model that needs no API key, and any of LlamaIndex's as an `Embedder`."""

import asyncio

from llama_index.core import Settings
from llama_index.core.base.embeddings.base import BaseEmbedding

from ntk_core import Embedder, OptionError
from ntk_core.adapter import MODEL, embed_locally


class LocalEmbedding(BaseEmbedding):
    """all-MiniLM-L6-v2 on the CPU. Needs the `local` extra; the first use downloads the model."""

    model_name: str = MODEL
    embed_batch_size: int = 256

    @classmethod
    def class_name(cls) -> str:
        return "LocalEmbedding"

    def _get_text_embeddings(self, texts: list[str]) -> list[list[float]]:
        return embed_locally(texts)

    async def _aget_text_embeddings(self, texts: list[str]) -> list[list[float]]:
        return await asyncio.to_thread(embed_locally, texts)

    def _get_text_embedding(self, text: str) -> list[float]:
        return embed_locally([text])[0]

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

    def model() -> BaseEmbedding:
        return Settings.embed_model if given is None else given

    def name() -> str | None:
        return None if model().model_name == "unknown" else model().model_name

    return Embedder(
        lambda text: model().get_query_embedding(text),
        lambda texts: model().get_text_embedding_batch(texts),
        lambda text: model().aget_query_embedding(text),
        lambda texts: model().aget_text_embedding_batch(texts),
        name if given is None else name(),
    )

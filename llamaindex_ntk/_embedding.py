"""An embedding model that needs no API key."""

import asyncio

from llama_index.core.base.embeddings.base import BaseEmbedding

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

"""An embedding model that needs no API key."""

from langchain_core.embeddings import Embeddings

from ntk_core.adapter import MODEL, embed_locally


class LocalEmbeddings(Embeddings):
    """all-MiniLM-L6-v2 on the CPU. Needs the `local` extra; the first use downloads the model."""

    model_name = MODEL

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        """384 numbers for each text."""
        return embed_locally(texts)

    def embed_query(self, text: str) -> list[float]:
        """384 numbers for the text."""
        return embed_locally([text])[0]

"""An embedding model that needs no API key."""

from langchain_core.embeddings import Embeddings

from ntk_core.adapter import MODEL, embed_locally


class LocalEmbeddings(Embeddings):
    """An embedding model on the CPU. It needs the `local` extra, and its first use downloads it.

    Args:
        model_name: Any model that fastembed lists. The default, all-MiniLM-L6-v2, knows only
            English, and ignores what comes after a text's first 256 tokens (about 200 words).
    """

    model_name = MODEL

    def __init__(self, model_name: str = MODEL) -> None:
        self.model_name = model_name

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        """A vector for each text."""
        return embed_locally(texts, self.model_name)

    def embed_query(self, text: str) -> list[float]:
        """A vector for the query."""
        return embed_locally([text], self.model_name)[0]

"""A scorer that calls a rerank server."""

from collections.abc import Sequence
from typing import Any, Literal

from ntk_core._checks import one_of, whole_number
from ntk_core._errors import ModelError
from ntk_core._http import JSONService


class HTTPReranker:
    """Scores texts through a rerank endpoint, `batch_size` at a time.

    `api` is the request shape: "tei", or the one that "cohere", "jina" and "vllm" share.
    Timeouts, 429s and passing 5xx answers are tried `retries` more times.
    """

    def __init__(
        self,
        url: str,
        *,
        api: Literal["cohere", "jina", "vllm", "tei"] = "cohere",
        model: str | None = None,
        api_key: str | None = None,
        batch_size: int = 32,
        timeout: float = 30.0,
        retries: int = 2,
    ) -> None:
        self._api = one_of(api, "api", ("cohere", "jina", "vllm", "tei"))
        self._model = {"model": model} if model else {}
        self._batch_size = whole_number(batch_size, "batch_size", 1)
        headers = {"Authorization": f"Bearer {api_key.strip()}"} if api_key else {}
        self._service = JSONService(url, headers, timeout, retries, ModelError)

    def __call__(self, query: str, texts: Sequence[str]) -> list[float]:
        scores = []
        for start in range(0, len(texts), self._batch_size):
            scores += self._score(query, list(texts[start : start + self._batch_size]))
        return scores

    def __repr__(self) -> str:
        return f"HTTPReranker({self._service.host!r}, api={self._api!r})"

    def _score(self, query: str, texts: list[str]) -> list[float]:
        is_tei = self._api == "tei"
        body: dict[str, Any] = {"texts": texts, "truncate": True}
        if not is_tei:
            body = {"documents": texts, "top_n": len(texts), **self._model}
        answer = self._service.post({"query": query, **body})
        try:
            rows, key = (answer, "score") if is_tei else (answer["results"], "relevance_score")
            by_index = {row["index"]: float(row[key]) for row in rows}
            return [by_index[index] for index in range(len(texts))]
        except (KeyError, TypeError, ValueError):
            raise ModelError(
                f"The server at {self._service.host} did not score every text in the "
                f"{self._api!r} shape. Check api= against the server's kind."
            ) from None

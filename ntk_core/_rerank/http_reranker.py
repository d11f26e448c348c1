"""A scorer that calls a rerank server."""

from collections.abc import Sequence
from typing import Any, Literal

from ntk_core._checks import one_of, whole_number
from ntk_core._errors import ModelError, OptionError
from ntk_core._http import JSONService
from ntk_core._pages import pages


class HTTPReranker:
    """Scores texts through a rerank endpoint. Pass it as `rerank=`, or name it in `models=`.

    Args:
        url: The endpoint's address.
        api: Whose request shape it has. Under "vllm" and "tei", long texts are cut to fit.
        model: The model's name, which Cohere's own service insists on.
        api_key: Sent as a bearer token.
        batch_size: Texts in each request. By default 32, and for Cohere the 100 that it bills.
        timeout: Seconds for each request, and the longest `Retry-After` that is waited for.
        retries: How often a timeout, a 429 or a passing 5xx answer is tried again.
    """

    def __init__(
        self,
        url: str,
        *,
        api: Literal["cohere", "jina", "vllm", "tei"] = "cohere",
        model: str | None = None,
        api_key: str | None = None,
        batch_size: int | None = None,
        timeout: float = 30.0,
        retries: int = 2,
    ) -> None:
        self._api = one_of(api, "api", ("cohere", "jina", "vllm", "tei"))
        self._model = {"model": model} if model else {}
        headers = {"Authorization": f"Bearer {api_key.strip()}"} if api_key else {}
        self._service = JSONService(url, headers, timeout, retries, ModelError)
        is_cohere = self._service.host in ("api.cohere.com", "api.cohere.ai")
        if is_cohere and not model:
            raise OptionError('Cohere needs model=, such as "rerank-v3.5".')
        usual = 100 if is_cohere else 32
        self._batch_size = whole_number(
            usual if batch_size is None else batch_size, "batch_size", 1
        )

    def __call__(self, query: str, texts: Sequence[str]) -> list[float]:
        scores = []
        for page in pages(texts, self._batch_size):
            scores += self._score(query, page)
        return scores

    def __repr__(self) -> str:
        return f"HTTPReranker({self._service.host!r}, api={self._api!r})"

    def _score(self, query: str, texts: list[str]) -> list[float]:
        is_tei = self._api == "tei"
        body: dict[str, Any] = {"texts": texts, "truncate": True}
        if not is_tei:
            body = {"documents": texts, "top_n": len(texts), **self._model}
        if self._api == "vllm":
            body["truncate_prompt_tokens"] = -1  # to the model's own limit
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

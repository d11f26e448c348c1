"""JSON over HTTP to a policy or rerank server."""

import time
from collections.abc import Mapping
from typing import Any

from ntk_core._checks import number, whole_number
from ntk_core._errors import NTKError, OptionError

_WORTH_RETRYING = {429, 500, 502, 503, 504}


class JSONService:
    """Errors name the host alone: a URL, a header or an echoed body may hold a key or a chunk."""

    def __init__(
        self,
        url: str,
        headers: Mapping[str, str],
        timeout: float,
        retries: int,
        error: type[NTKError],
    ) -> None:
        import httpx  # slow to load, and most programs never need it

        try:
            self.url = httpx.URL(url)
        except (httpx.InvalidURL, TypeError):
            self.url = httpx.URL()
        if self.url.scheme not in ("http", "https") or not self.url.host:
            raise OptionError("The url must start with http:// or https:// and name a host.")
        if not all(value.isascii() and value.isprintable() for value in headers.values()):
            raise OptionError("A key or header holds a line break or a character outside ASCII.")
        self.host = self.url.netloc.decode()
        self._retries, self._error = whole_number(retries, "retries", 0), error
        self._timeout = number(timeout, "timeout", 1e-3)
        self._client = httpx.Client(headers=headers, timeout=self._timeout)

    def post(self, body: Any, path: str | None = None) -> Any:
        import httpx

        url, asked_for = self.url if path is None else self.url.copy_with(path=path), 0.0
        for attempt in range(self._retries + 1):
            if attempt:
                time.sleep(max(min(0.1 * 2**attempt, 2), asked_for))
            try:
                response = self._client.post(url, json=body)
            except httpx.HTTPError as error:
                problem = f"did not answer ({type(error).__name__})"
                continue
            problem = f"answered with status {response.status_code}"
            if response.status_code == 200:
                try:
                    return response.json()
                except ValueError:
                    problem = "answered with something other than JSON"
            seconds = response.headers.get("Retry-After", "")
            asked_for = float(seconds) if seconds.isdecimal() else 0.0
            if response.status_code not in _WORTH_RETRYING or asked_for > self._timeout:
                break
        raise self._error(f"The server at {self.host} {problem}. Check its URL and its logs.")

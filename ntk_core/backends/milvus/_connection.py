"""Calls to pymilvus: each has a deadline, and fails as a MilvusError with no secret in it."""

import asyncio
import os
import re
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import grpc
from pymilvus import AsyncMilvusClient, MilvusClient, MilvusException
from pymilvus.client.cache import GlobalCache

from ntk_core._checks import number
from ntk_core._errors import MilvusError, OptionError, show
from ntk_core._flow import in_background
from ntk_core.backends.milvus import _embedded
from ntk_core.backends.milvus._quiet import quiet

_SERVER_TIMEOUT = 30.0
_LITE_TIMEOUT = 600.0  # Lite's first keyword search indexes the whole collection.
_TERM = re.compile(r"(\x1f|\\x1f|\\u001f)[si]:[^\"'\]]*")


class RefusedError(MilvusError):
    """Milvus understood the request, and would not or could not carry it out."""


class TooLargeError(MilvusError):
    """The answer would not fit in one message."""


class Connection:
    def __init__(self, client: Any, timeout: float | None = None, async_client: Any = None) -> None:
        if not hasattr(client, "describe_collection") or isinstance(client, AsyncMilvusClient):
            raise OptionError(f"client must be a pymilvus MilvusClient; got {show(client)}.")
        self.client = client
        self._timeout = None if timeout is None else number(timeout, "timeout", 1e-3)
        self._async_client = async_client
        self._config = client._config  # pymilvus has no public way to ask where a client points
        self._path: str | None = None
        self._owned = self._closed = False

    @classmethod
    def open(
        cls, uri: Any, token: str | None, db_name: str | None, timeout: float | None
    ) -> "Connection":
        if not isinstance(uri, str | os.PathLike) or not isinstance(token, str | None):
            raise OptionError("uri must be a path or a URL, and token a string.")
        uri, token = os.fspath(uri), token or ""
        timeout = None if timeout is None else number(timeout, "timeout", 1e-3)
        settings = {"token": token, "db_name": db_name or "", "dedicated": True, "timeout": timeout}
        path = None if re.match(r"\w+://|unix:", uri) else _embedded.database_path(uri)
        with _translated("connect", token, uri):
            client = _embedded.start(path, settings) if path else MilvusClient(uri, **settings)
        connection = cls(client, timeout)
        connection._path, connection._owned = path, True
        weakref.finalize(connection, client.close).atexit = False
        return connection

    @cached_property
    def version(self) -> str:
        with self._guard("get_server_version"):
            return str(self.client.get_server_version(timeout=self._timeout or _SERVER_TIMEOUT))

    @property
    def is_lite(self) -> bool:
        return self.version.startswith("milvus_lite")  # a URI cannot tell: Lite also serves TCP

    @property
    def is_embedded(self) -> bool:
        return _embedded.runs_here(self.database[0])

    @property
    def database(self) -> tuple[str, str]:
        """The same for every connection to one database."""
        address = self._config.address.replace("localhost:", "127.0.0.1:")
        return address, self.client._config.db_name or "default"

    @property
    def has_async(self) -> bool:
        return self._owned or self._async_client is not None

    @cached_property
    def timeout(self) -> float:
        return self._timeout or (_LITE_TIMEOUT if self.is_lite else _SERVER_TIMEOUT)

    def call(self, method: str, *args: Any, **kwargs: Any) -> Any:
        with self._guard(method):
            return getattr(self.client, method)(*args, timeout=self.timeout, **kwargs)

    async def acall(self, method: str, *args: Any, **kwargs: Any) -> Any:
        async def call() -> Any:
            with self._guard(method):
                if self._async_client is None:
                    config = self._config
                    self._async_client = AsyncMilvusClient(
                        config.uri, token=config.token, db_name=config.db_name, dedicated=True
                    )
                    weakref.finalize(self, _close_async, self._async_client).atexit = False
                # The outer deadline also covers connecting, which happens on first use.
                pending = getattr(self._async_client, method)(*args, timeout=self.timeout, **kwargs)
                return await asyncio.wait_for(pending, self.timeout)

        # An async client is tied to its first event loop, so ours lives on a loop of its own.
        return await (asyncio.wrap_future(in_background(call())) if self._owned else call())

    def forget_schema(self, collection: str) -> None:
        """pymilvus remembers schemas by address, and a new Lite may get an earlier one's port."""
        GlobalCache.schema.invalidate(self._config.address, self.database[1], collection)

    def close(self) -> None:
        """A client that the caller passed in stays open."""
        was_open, self._closed = not self._closed, True
        if was_open and self._owned:
            self.client.close()
            if self._async_client is not None:
                _close_async(self._async_client)
            if self._path:
                _embedded.stop_if_unused(self._path, self._config.address)

    def _guard(self, action: str) -> Any:
        if self._closed:
            raise MilvusError("This store has been closed; open a new one.")
        return _translated(action, self._config.token, self._config.uri)


def _close_async(client: Any) -> None:
    in_background(client.close())


@contextmanager
def _translated(action: str, token: str, uri: str) -> Iterator[None]:
    try:
        with quiet():
            yield
    except (MilvusException, grpc.RpcError, asyncio.TimeoutError) as error:
        raise _explained(action, error, token, uri) from None


def _explained(action: str, error: Any, token: str, uri: str) -> MilvusError:
    detail = str(getattr(error, "message", None) or getattr(error, "details", str)() or "")
    signs = f"{error!r} {error} {error.__cause__}"
    for secret in filter(None, (token, token.partition(":")[2], urlsplit(uri).password)):
        detail = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", detail)
    detail = _TERM.sub("…", detail)[:500]  # Milvus may quote the filter, groups and all
    if re.search("UNAUTHENTICATED|PERMISSION_DENIED", signs):
        return MilvusError(f"Milvus refused the token for {action}. Check token= and its rights.")
    if action == "connect" or re.search("UNAVAILABLE|Fail connecting", signs):
        return MilvusError(f"Cannot reach Milvus. Check uri=, token= and that it is up: {detail}")
    if re.search("DEADLINE_EXCEEDED|TimeoutError|Retry timeout", signs):
        return MilvusError(f"Milvus did not answer {action} in time. Check it, or raise timeout=.")
    too_large = re.search("RESOURCE_EXHAUSTED|exceed the (limit size|maxOutputSize)", signs)
    return (TooLargeError if too_large else RefusedError)(f"Milvus failed to {action}: {detail}")

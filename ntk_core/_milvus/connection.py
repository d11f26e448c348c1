"""Calls to pymilvus: each has a deadline, and fails as a MilvusError with no secret in it."""

import asyncio
import os
import re
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any

from pymilvus import AsyncMilvusClient, MilvusClient
from pymilvus.client.cache import GlobalCache

from ntk_core._checks import number
from ntk_core._errors import ConfigMismatchError, MilvusError, OptionError, show
from ntk_core._flow import in_background, in_thread
from ntk_core._milvus.errors import (
    BusyError,
    NotAllowedError,
    NotLoadedError,
    RefusedError,
    UnreachableError,
    translated,
)
from ntk_core._milvus.lite import embedded
from ntk_core._milvus.server_options import TLS

_SERVER_TIMEOUT = 30.0
_LITE_TIMEOUT = 600.0  # Lite's first keyword search indexes the whole collection.
_LISTING_ATTEMPTS = 20
_LOADING_SECONDS = 1800.0  # at the least: a large collection takes minutes
_OLDEST_SERVER = (2, 6, 2)  # the first that can update part of a row
# Otherwise gRPC makes a new client wait out the backoff of an old one that had the same address.
_OWN_SOCKET = {"grpc.use_local_subchannel_pool": 1}
_connections: "weakref.WeakSet[Connection]" = weakref.WeakSet()


class Connection:
    def __init__(self, client: Any, timeout: float | None = None, async_client: Any = None) -> None:
        if not hasattr(client, "describe_collection") or isinstance(client, AsyncMilvusClient):
            raise OptionError(f"client must be a pymilvus MilvusClient; got {show(client)}.")
        self.client = client
        self._timeout = None if timeout is None else number(timeout, "timeout", 1e-3)
        self._async_client = async_client
        self._config = client._config  # pymilvus has no public way to ask where a client points
        self._path: str | None = None
        self._tls: dict[str, Any] = {}
        self.outages = 0
        self._owned, self._why_closed, self._process = False, "", os.getpid()
        _connections.add(self)

    @classmethod
    def open(
        cls,
        uri: Any,
        token: str | None,
        db_name: str | None,
        timeout: float | None,
        tls: Any = None,
    ) -> "Connection":
        if not isinstance(uri, str | os.PathLike) or not isinstance(token, str | None):
            raise OptionError("uri must be a path or a URL, and token a string.")
        if not isinstance(tls, TLS | None):
            raise OptionError(f"tls must be a TLS(ca=...); got {show(tls)}.")
        uri, token, trust = os.fspath(uri), token or "", tls.for_pymilvus() if tls else {}
        timeout = None if timeout is None else number(timeout, "timeout", 1e-3)
        settings: dict[str, Any] = {
            "token": token,
            "db_name": db_name or "",
            "dedicated": True,
            "timeout": timeout,
        }
        settings["grpc_options"] = _OWN_SOCKET
        path = None if re.match(r"\w+://|unix:", uri) else embedded.database_path(uri)
        with translated("connect", token, uri):
            client = _start_lite(path, settings) if path else MilvusClient(uri, **settings, **trust)
        connection = cls(client, timeout)
        connection._path, connection._owned, connection._tls = path, True, trust
        connection._when_collected(client.close)
        return connection

    @cached_property
    def version(self) -> str:
        with self._guard("get_server_version"):
            return str(self.client.get_server_version(timeout=self._timeout or _SERVER_TIMEOUT))

    @property
    def is_lite(self) -> bool:
        return self.version.startswith("milvus_lite")  # a URI cannot tell: Lite also serves TCP

    @cached_property
    def is_embedded(self) -> bool:
        return embedded.runs_here(self.database[0])

    @property
    def is_served_lite(self) -> bool:
        return self.is_lite and not self.is_embedded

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

    def require_supported(self) -> None:
        """Zilliz Cloud's version is no release number, and passes."""
        release = re.match(r"(?:pkg/)?v?(\d+)\.(\d+)\.(\d+)", self.version)
        if release and tuple(map(int, release.groups())) < _OLDEST_SERVER:
            raise ConfigMismatchError(
                f"This server is Milvus {self.version}, and ntk needs "
                f"{'.'.join(map(str, _OLDEST_SERVER))} or later. Upgrade it."
            )

    def call(self, method: str, *args: Any, **kwargs: Any) -> Any:
        """A busy server is asked again until the deadline. All that ntk sends can be repeated."""
        pauses = _pauses(time.monotonic() + self.timeout)
        while True:
            try:
                with self._guard(method):
                    return getattr(self.client, method)(*args, timeout=self.timeout, **kwargs)
            except BusyError as error:
                if self.is_lite or not next(pauses, False):
                    raise
                if isinstance(error, NotLoadedError) and method != "get_load_state":
                    self.load(args[0])

    async def acall(self, method: str, *args: Any, **kwargs: Any) -> Any:
        async def call() -> Any:
            with self._guard(method):
                if self._async_client is None:
                    config = self._config
                    self._async_client = AsyncMilvusClient(
                        config.uri,
                        token=config.token,
                        db_name=config.db_name,
                        dedicated=True,
                        grpc_options=_OWN_SOCKET,
                        **self._tls,
                    )
                    self._when_collected(partial(_close_async, self._async_client))
                # The outer deadline also covers connecting, which happens on first use.
                options = {"timeout": self.timeout, "retry_on_rate_limit": False, **kwargs}
                pending = getattr(self._async_client, method)(*args, **options)
                return await asyncio.wait_for(pending, self.timeout)

        self.check_usable()
        try:
            # An async client is tied to its first event loop, so ours lives on a loop of its own.
            return await (asyncio.wrap_future(in_background(call())) if self._owned else call())
        except BusyError:
            return await in_thread(partial(self.call, method, *args, **kwargs))

    def collection_names(self) -> list[str]:
        """Lite fails to list them if one is made or dropped meanwhile, so it is asked again."""
        for _ in range(_LISTING_ATTEMPTS - 1):
            with suppress(RefusedError):
                return list(self.call("list_collections"))
        return list(self.call("list_collections"))

    def load(self, name: str) -> None:
        """A server reads only what is loaded.

        One that is already loading is just waited for: loading it again would reset its replicas.
        """
        pauses = _pauses(time.monotonic() + max(self.timeout, _LOADING_SECONDS))
        while (state := self._load_state(name)) in ("NotLoad", "Loading"):
            if not next(pauses, False):
                raise MilvusError(f"Milvus is still loading {name!r}. Check its query nodes.")
            if state == "NotLoad":
                self.call("load_collection", name, _async=True)

    def _load_state(self, name: str) -> str | None:
        """None if there is no telling. An account that only reads need not be allowed to ask."""
        try:
            return None if self.is_lite else str(self.call("get_load_state", name)["state"].name)
        except NotAllowedError:
            return None

    def forget_schema(self, collection: str) -> None:
        """pymilvus remembers schemas by address, and a new Lite may get an earlier one's port."""
        GlobalCache.schema.invalidate(self._config.address, self.database[1], collection)

    def close(self) -> None:
        """A client that the caller passed in stays open."""
        was_open, self._why_closed = not self._why_closed, "This store has been closed"
        if was_open and self._owned and self._process == os.getpid():
            self.client.close()
            if self._async_client is not None:
                _close_async(self._async_client)
            if self._path:
                embedded.stop_if_unused(self._path, self._config.address)

    def check_usable(self) -> None:
        if self._process != os.getpid():
            raise MilvusError(
                "This store was opened before the process forked, and a connection cannot be "
                "shared. Open it in each worker, after the fork. Embedded Milvus Lite serves one "
                "process, so several need a Milvus server or `milvus-lite server --host 127.0.0.1`."
            )
        if self._why_closed:
            raise MilvusError(f"{self._why_closed}; open a new one.")

    @contextmanager
    def _guard(self, action: str) -> Iterator[None]:
        self.check_usable()
        try:
            with translated(action, self._config.token, self._config.uri):
                yield
        except UnreachableError:
            self.outages += 1
            raise

    def _when_collected(self, close: Callable[[], object]) -> None:
        process = self._process
        weakref.finalize(self, lambda: process == os.getpid() and close()).atexit = False


def _pauses(deadline: float) -> Iterator[bool]:
    """Each is longer than the last, and the first is none. They end at the deadline."""
    pause = 0.02
    while time.monotonic() < deadline:
        yield True
        time.sleep(pause)
        pause = min(1.5 * pause, 1)


def _close_async(client: Any) -> None:
    in_background(client.close())


def _start_lite(path: str, settings: dict[str, Any]) -> Any:
    if address := embedded.stop_if_deleted(path):
        for connection in list(_connections):
            if connection.database[0] == address:
                connection._why_closed = f"This store's folder, {path}, has been deleted"
                connection.client.close()
    return embedded.start(path, settings)

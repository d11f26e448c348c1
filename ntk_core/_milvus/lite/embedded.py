"""Starting and stopping the Milvus Lite that pymilvus runs in this process."""

import os
import sys
import threading
from pathlib import Path
from typing import Any

from pymilvus import MilvusClient, MilvusException
from pymilvus.client.connection_manager import ConnectionManager

from ntk_core._errors import OptionError
from ntk_core._milvus.errors import cannot_open
from ntk_core._milvus.quiet import quiet

# Lite takes pymilvus's usual pings during a long call for abuse, and says so on stderr.
_NO_PINGS = {"grpc.keepalive_time_ms": 2**31 - 1}
_lifecycle = threading.Lock()
_inherited: list[Any] = []


def database_path(uri: str) -> str:
    if not uri.endswith(".db") or "\0" in uri:
        raise OptionError("uri must be a path that ends in .db, or a URL like http://host:19530.")
    path = Path(uri).expanduser()
    return str(path.parent.resolve() / path.name)


def start(path: str, settings: dict[str, Any]) -> Any:
    with _lifecycle, quiet() as logged:
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            options = {**settings["grpc_options"], **_NO_PINGS}
            return MilvusClient(path, **{**settings, "grpc_options": options})
        except (OSError, MilvusException) as error:
            # pymilvus says only that opening failed. The reason is in Lite's log.
            cause = next((record.exc_info[1] for record in logged if record.exc_info), error)
    raise cannot_open(path, cause)


def runs_here(address: str) -> bool:
    """Whether this process started that Lite from a path, and so is its only user."""
    return any(address == _address(port) for *_, port in list(_servers().values()))


def stop_if_unused(path: str, address: str) -> None:
    """Free the folder for other processes, unless a client in this one still uses it."""
    with _lifecycle:
        connections = ConnectionManager.get_instance().get_stats()["connections"]
        if not any(c["address"] == address and c["client_count"] for c in connections):
            _manager().release_server(path)


def stop_if_deleted(path: str) -> str | None:
    """Stop a Lite whose folder has been deleted or replaced, and return the address that it had.

    It would go on serving the old rows from memory.
    """
    with _lifecycle:
        if path not in _servers():
            return None
        _, database, port = _servers()[path]
        lock = Path(path, "LOCK")
        if lock.exists() and os.path.samestat(lock.stat(), os.fstat(database._lock_fd)):
            return None
        _manager().release_server(path)
        return _address(port)


def _address(port: int) -> str:
    return f"127.0.0.1:{port}"


def _manager() -> Any:
    """None unless something has started a Lite, so that users of a server never load it."""
    module = sys.modules.get("milvus_lite.server_manager")
    return getattr(module, "server_manager_instance", None)


def _servers() -> dict[str, Any]:
    """By path: the gRPC server, the database and the port. Lite has no public way to ask."""
    return _manager()._servers if _manager() else {}


def _disown_in_child() -> None:
    """At exit Lite closes its databases, which in a forked child would unlock the parent's."""
    global _lifecycle
    _lifecycle = threading.Lock()
    _inherited.extend(_servers().values())  # kept alive, so that no destructor runs either
    _servers().clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_in_child)

"""Starting and stopping the Milvus Lite that pymilvus runs in this process."""

import threading
from pathlib import Path
from typing import Any

from pymilvus import MilvusClient, MilvusException
from pymilvus.client.connection_manager import ConnectionManager

from ntk_core._errors import MilvusError, OptionError
from ntk_core.backends.milvus._quiet import quiet

# Lite takes pymilvus's usual pings during a long call for abuse, and says so on stderr.
_NO_PINGS = {"grpc.keepalive_time_ms": 2**31 - 1}
_lifecycle = threading.Lock()


def database_path(uri: str) -> str:
    if not uri.endswith(".db") or "\0" in uri:
        raise OptionError("uri must be a path that ends in .db, or a URL like http://host:19530.")
    path = Path(uri).expanduser()
    return str(path.parent.resolve() / path.name)


def start(path: str, settings: dict[str, Any]) -> Any:
    with _lifecycle, quiet() as logged:
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            return MilvusClient(path, grpc_options=_NO_PINGS, **settings)
        except (OSError, MilvusException) as error:
            # pymilvus says only that opening failed. The reason is in Lite's log.
            cause = next((record.exc_info[1] for record in logged if record.exc_info), error)
    if type(cause).__name__ == "DataDirLockedError":
        raise MilvusError(
            f"Another process has {path} open, and Milvus Lite allows only one. Close the store "
            "there, or move to a Milvus server."
        )
    raise MilvusError(f"Cannot open {path}, which must be a writable folder: {cause}")


def runs_here(address: str) -> bool:
    """Whether this process started that Lite from a path, and so is its only user."""
    from milvus_lite.server_manager import server_manager_instance

    servers = list(server_manager_instance._servers.values())  # Lite has no public way to ask
    return any(address == f"127.0.0.1:{port}" for *_, port in servers)


def stop_if_unused(path: str, address: str) -> None:
    """Free the folder for other processes, unless a client in this one still uses it."""
    from milvus_lite.server_manager import server_manager_instance

    with _lifecycle:
        connections = ConnectionManager.get_instance().get_stats()["connections"]
        if not any(c["address"] == address and c["client_count"] for c in connections):
            server_manager_instance.release_server(path)

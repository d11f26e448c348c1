"""The options that only a Milvus server has. Lite ignores them, so one program suits both."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ntk_core._checks import flag, is_text, whole_number
from ntk_core._errors import OptionError, show

Path: TypeAlias = str | os.PathLike[str]
# A wide search for neighbours links each topic to others, and a filter may close off the nearest.
_HNSW = {"M": 16, "efConstruction": 640}


@dataclass(frozen=True)
class ServerOptions:
    """How a server lays a collection out. They count only when the collection is made.

    Attributes:
        index_type: Of the vector index, such as "HNSW_SQ", "DISKANN" or "AUTOINDEX".
        index_params: Its build parameters. For HNSW, `M` is 16 and `efConstruction` 640.
        shards: How many streams of writes it has.
        mmap: Whether query nodes map its data from disk, in place of holding it in memory.
        tenant_partitions: Makes the tenant a partition key, with this many partitions. A search
            then reads the subject's partition and that of uploads, and skips the rest.

    Examples:
        >>> Store(embed, uri=uri, server=ServerOptions(shards=2, mmap=True))
    """

    index_type: str = "HNSW"
    index_params: Mapping[str, Any] = field(default_factory=dict)
    shards: int = 1
    mmap: bool = False
    tenant_partitions: int | None = None

    def __post_init__(self) -> None:
        if not is_text(self.index_type) or not isinstance(self.index_params, Mapping):
            raise OptionError('index_type is a name such as "HNSW", and index_params a dict.')
        whole_number(self.shards, "shards", 1)
        flag(self.mmap, "mmap")
        if self.tenant_partitions is not None:
            whole_number(self.tenant_partitions, "tenant_partitions", 2)

    def vector_index(self) -> dict[str, Any]:
        defaults = _HNSW if self.index_type.startswith("HNSW") else {}
        return {"index_type": self.index_type, "params": {**defaults, **self.index_params}}


@dataclass(frozen=True)
class TLS:
    """For a server whose certificate no public authority has signed. Each path is of a PEM file.

    Attributes:
        ca: The certificate of the authority that signed the server's.
        server_name: The name in the server's certificate, if that is not the host in the URI.
        certificate: The client's own, for a server that asks for one.
        key: The key to that.
    """

    ca: Path
    server_name: str | None = None
    certificate: Path | None = None
    key: Path | None = None

    def __post_init__(self) -> None:
        if (self.certificate is None) != (self.key is None):
            raise OptionError("A client's certificate and its key go together.")
        for path in (self.ca, *filter(None, (self.certificate, self.key))):
            if not (isinstance(path, str | os.PathLike) and os.path.isfile(path)):
                raise OptionError(f"TLS needs the paths of PEM files; {show(str(path))} is none.")

    def for_pymilvus(self) -> dict[str, Any]:
        paths = {"server_pem_path": self.ca}
        if self.certificate and self.key:
            paths = {"ca_pem_path": self.ca, "client_pem_path": self.certificate}
            paths["client_key_path"] = self.key
        named = {"secure": True, "server_name": self.server_name or ""}
        return named | {name: os.fspath(path) for name, path in paths.items()}


def server_options(given: Any) -> ServerOptions:
    if not isinstance(given, ServerOptions | None):
        raise OptionError(f"server must be a ServerOptions; got {show(given)}.")
    return given or ServerOptions()

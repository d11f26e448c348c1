"""The options that both frameworks' stores take."""

import os
from collections.abc import Mapping
from typing import Any, TypedDict

from ntk_core._access.audit import AuditHook


class StoreOptions(TypedDict, total=False):
    uri: str | os.PathLike[str] | None
    """A path that ends in .db for Milvus Lite ("./ntk.db"), or a server's URL."""
    token: str | None
    db_name: str | None
    client: Any
    """A MilvusClient of your own, in place of the three above."""
    collection_name: str
    """"documents" by default. The first write creates it."""
    timeout: float | None
    """Seconds for each call to Milvus: 30 on a server, 600 on Lite."""

    authorizer: Any
    """MetadataACLAuthorizer() by default."""
    default_permissions: Mapping[str, Any] | None
    """For new chunks that name none."""
    audit: AuditHook | None

    fields: Mapping[str, Any] | None
    """The metadata that chains and sorts may read: {"views": int, "rating": float | None}."""
    analyzer: str | Mapping[str, Any] | None
    """A language to stem ("english"), "standard" for none, or a server's analyzer parameters."""
    models: Mapping[str, Any] | None
    """What the model names in a chain refer to."""
    rerank: Any
    """The chain for searches that name none."""

    consistency_level: str
    """On a server: "Strong" by default, so that a revocation holds at once."""
    ef: int
    search_params: Mapping[str, Any] | None

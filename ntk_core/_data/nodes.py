"""How a LlamaIndex node's structure is stored, for the adapter and for `copy_collection` alike."""

from collections.abc import Mapping
from typing import Any

from ntk_core._errors import ChunkError

SOURCE_KEY = "ref_doc_id"
_STORED_APART = {"id_", "embedding", "metadata", "text", "relationships"}


def node_outline(node: Mapping[str, Any]) -> dict[str, Any]:
    """A dumped node without its text and metadata, or anything of its neighbours' but their ids.

    Relationships carry copies of metadata, ACLs included, that no revocation would ever reach.
    """
    if node.get("obj") is not None:
        raise ChunkError(
            "An IndexNode with an embedded obj would store a second copy of it that permissions "
            "do not cover. Store the object as a node of its own, and refer to it by index_id."
        )

    def link(related: Any) -> Any:
        if isinstance(related, list):
            return [link(one) for one in related]
        return {"node_id": related["node_id"], "node_type": related.get("node_type")}

    outline = {key: value for key, value in node.items() if key not in _STORED_APART}
    if outline.get("text_resource"):
        outline["text_resource"] = {**outline["text_resource"], "text": None, "embeddings": None}
    links = {kind: link(related) for kind, related in node.get("relationships", {}).items()}
    return {**outline, "relationships": links} if links else outline

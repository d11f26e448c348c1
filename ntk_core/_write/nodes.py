"""The little of LlamaIndex's node format that adopting or upgrading a collection must know."""

from collections.abc import Mapping
from typing import Any

SOURCE_KEY = "ref_doc_id"
_STORED_APART = {"id_", "embedding", "metadata", "text", "relationships", "obj"}
_QUOTING_KEYS = frozenset({"window", "prev_section_summary", "next_section_summary"})


def quotes_neighbours(metadata: Mapping[str, Any]) -> bool:
    """Whether a splitter or an extractor has put text of other nodes in this one's metadata."""
    return not _QUOTING_KEYS.isdisjoint(metadata)


def node_outline(node: Mapping[str, Any]) -> dict[str, Any]:
    """A dumped node without its text and metadata, or anything of its neighbours' but their ids.

    Relationships carry copies of metadata, ACLs included, that no revocation would ever reach.
    """

    def link(related: Any) -> Any:
        if isinstance(related, list):
            return [link(one) for one in related]
        return {"node_id": related["node_id"], "node_type": related.get("node_type")}

    outline = {key: value for key, value in node.items() if key not in _STORED_APART}
    if outline.get("text_resource"):
        outline["text_resource"] = {**outline["text_resource"], "text": None, "embeddings": None}
    links = {kind: link(related) for kind, related in node.get("relationships", {}).items()}
    return {**outline, "relationships": links} if links else outline

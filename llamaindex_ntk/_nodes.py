"""Nodes to chunks, and hits to nodes."""

import math
from collections.abc import Collection
from itertools import chain
from typing import Any

from llama_index.core.schema import (
    BaseNode,
    Document,
    ImageDocument,
    ImageNode,
    IndexNode,
    MediaResource,
    MetadataMode,
    Node,
    NodeRelationship,
    TextNode,
)

from ntk_core import Chunk, ChunkError, Hit, MissingPermissionsError
from ntk_core.adapter import SOURCE_KEY, node_outline, show

# Subclasses first. A node of any other class comes back as the nearest of these.
_CLASSES: dict[str, Any] = {
    kind.class_name(): kind
    for kind in (IndexNode, ImageNode, TextNode, ImageDocument, Document, Node)
}
_APART = {"id_", "embedding", "metadata", "text", "obj", "relationships"}
_SOURCE = NodeRelationship.SOURCE.value


def to_chunk(node: Any, permission_keys: frozenset[str]) -> Chunk:
    name = next((name for name, kind in _CLASSES.items() if isinstance(node, kind)), None)
    if name is None:
        raise ChunkError(f"Expected a LlamaIndex node; got {show(node)}.")
    parent = node.source_node
    if (
        parent
        and permission_keys.isdisjoint(node.metadata)
        and not permission_keys.isdisjoint(parent.metadata)
    ):
        raise MissingPermissionsError(
            f"Node {show(node.node_id)} has lost its document's permissions, so any defaults would "
            "replace them. Split with include_metadata=True."
        )
    outline = node_outline({**_dumped(node), "class_name": name})
    # A document that is stored unsplit is its own source.
    source_id = node.ref_doc_id or (node.node_id if isinstance(node, Document) else None)
    source = {} if source_id is None else {SOURCE_KEY: source_id}
    text = node.get_content(MetadataMode.NONE) if not isinstance(node, TextNode) else node.text
    # The source wins over any metadata of that name, or delete(ref_doc_id) would miss the node.
    return Chunk(node.node_id, text, {**node.metadata, **source}, node.embedding, outline)


def _dumped(node: BaseNode) -> dict[str, Any]:
    dumped = node.model_dump(mode="json", exclude=_APART, exclude_defaults=True)
    # Not as JSON, which fails on a neighbour's metadata if that holds NumPy values.
    dumped["relationships"] = node.model_dump(include={"relationships"})["relationships"]
    if isinstance(node, IndexNode):
        dumped["obj"] = node.obj
    for name, resource in vars(node).items() if isinstance(node, Node) else ():
        if isinstance(resource, MediaResource):
            if resource.data is not None:  # which no dump includes
                dumped.setdefault(name, {})["data"] = resource.data.decode()
            if not all(map(math.isfinite, chain(*(resource.embeddings or {}).values()))):
                raise ChunkError(f"The {name} of {show(node.node_id)} has NaN in an embedding.")
    return dumped


def to_node(hit: Hit, permission_keys: Collection[str]) -> BaseNode:
    fields, metadata = dict(hit.attachment or {}), dict(hit.metadata)
    kind = _CLASSES.get(fields.pop("class_name", ""), TextNode)
    # Only text names a source: delete(ref_doc_id) would not find a number written by another tool.
    if isinstance(metadata.get(SOURCE_KEY), str) and (source := metadata.pop(SOURCE_KEY)) != hit.id:
        links = fields.get("relationships", {})
        fields["relationships"] = {_SOURCE: {"node_id": source}, **links}
    if issubclass(kind, TextNode):
        fields["text"] = hit.text
    else:
        fields["text_resource"] = {**(fields.get("text_resource") or {}), "text": hit.text}
    node: BaseNode = kind(id_=hit.id, metadata=metadata, **fields)
    # The unrestricted view shows permissions, but even there they stay out of prompts.
    hide(node, [key for key in metadata if key in permission_keys])
    return node


def hide(node: BaseNode, keys: Collection[str]) -> None:
    if keys:
        node.excluded_embed_metadata_keys = [
            *dict.fromkeys([*node.excluded_embed_metadata_keys, *keys])
        ]
        node.excluded_llm_metadata_keys = [
            *dict.fromkeys([*node.excluded_llm_metadata_keys, *keys])
        ]

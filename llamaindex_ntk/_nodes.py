"""Nodes to chunks, and hits to nodes."""

import math
from collections.abc import Collection
from enum import Enum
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

from ntk_core import Chunk, ChunkError, Hit, InvalidPermissionsError, MissingPermissionsError
from ntk_core.adapter import (
    SOURCE_KEY,
    Provenance,
    holds_permissions,
    names_permissions,
    node_outline,
    plain,
    quotes_neighbours,
    show,
)

# Subclasses first. A node of any other class comes back as the nearest of these.
_CLASSES: dict[str, Any] = {
    kind.class_name(): kind
    for kind in (IndexNode, ImageNode, TextNode, ImageDocument, Document, Node)
}
_APART = {"id_", "embedding", "metadata", "text", "obj", "relationships"}
_SOURCE = NodeRelationship.SOURCE.value
_SUMMARIES = {
    "prev_section_summary": NodeRelationship.PREVIOUS,
    "next_section_summary": NodeRelationship.NEXT,
}
_PAGE_KEYS = ("page_label", "page_number", "page")


def to_chunk(node: Any, store: Any, *, embeds_metadata: bool = False) -> Chunk:
    """With `embeds_metadata`, a node with no embedding gets the one that an index would make."""
    outline = _outline(node)
    _refuse_lost_or_embedded_permissions(node, store)
    if isinstance(node, IndexNode) and node.obj is not None:
        outline["obj"] = _inner_node(node, store)
    metadata, vector = dict(node.metadata), node.embedding
    # SummaryExtractor takes the next node in its list, even one of another document.
    if foreign := [
        k for k, link in _SUMMARIES.items() if k in metadata and link not in node.relationships
    ]:
        metadata = {key: value for key, value in metadata.items() if key not in foreign}
        if vector is not None and not set(foreign) <= set(node.excluded_embed_metadata_keys):
            _require_a_model(node, store)
            vector = None
    # The source wins over any metadata of that name, or delete(ref_doc_id) would miss the node.
    # A document that is stored unsplit is its own source.
    if source := node.ref_doc_id or (node.node_id if isinstance(node, Document) else None):
        metadata[SOURCE_KEY] = source
    provenance = _provenance(node, metadata, store)
    is_with_metadata = vector is not None or (embeds_metadata and not foreign)
    embed_as = node.get_content(MetadataMode.EMBED) if is_with_metadata else None
    return Chunk(node.node_id, _text(node), metadata, vector, outline, provenance, embed_as)


def as_written(node: BaseNode) -> Chunk:
    """A node that is kept elsewhere, to be checked and not stored."""
    source = {SOURCE_KEY: node.ref_doc_id} if node.ref_doc_id else {}
    return Chunk(node.node_id, _text(node), {**node.metadata, **source}, None, _outline(node))


def _outline(node: Any) -> dict[str, Any]:
    name = next((name for name, kind in _CLASSES.items() if isinstance(node, kind)), None)
    if name is None:
        raise ChunkError(f"Expected a LlamaIndex node; got {show(node)}.")
    return node_outline({**_dumped(node), "class_name": name})


def _text(node: BaseNode) -> str:
    return node.text if isinstance(node, TextNode) else node.get_content(MetadataMode.NONE)


def _refuse_lost_or_embedded_permissions(node: BaseNode, store: Any) -> None:
    parent = node.source_node
    inherited = [key for key in parent.metadata if holds_permissions(store, key)] if parent else []
    if not inherited and (parent is None or parent.metadata.keys() <= node.metadata.keys()):
        return
    is_lost = inherited or (
        parent
        and names_permissions(store, parent.metadata)
        and not names_permissions(store, node.metadata)
    )
    if is_lost and not any(holds_permissions(store, key) for key in node.metadata):
        raise MissingPermissionsError(
            f"Node {show(node.node_id)} has lost its document's permissions, so any defaults would "
            "replace them. Split with include_metadata=True."
        )
    is_split = getattr(node, "start_char_idx", None) is not None or node.prev_node or node.next_node
    shown = set(inherited).intersection(node.metadata).difference(node.excluded_embed_metadata_keys)
    if is_split and shown and node.embedding is not None:
        raise InvalidPermissionsError(
            f"Node {show(node.node_id)} was split and embedded with {min(shown)} in its text. Put "
            "HidePermissions(store.permission_keys) first in transformations=."
        )


def _require_a_model(node: BaseNode, store: Any) -> None:
    if not store._has_own_model:
        raise InvalidPermissionsError(
            f"Node {show(node.node_id)} was embedded with a summary of another document. Give the "
            "store embed_model=, so that it can embed the node again without that."
        )


def _provenance(node: BaseNode, metadata: dict[str, Any], store: Any) -> Provenance:
    link, carries_a_table = node.source_node, isinstance(node, IndexNode) and node.obj is not None
    quotes = carries_a_table or quotes_neighbours(metadata)
    pages = [str(metadata[key]) for key in _PAGE_KEYS if key in metadata]
    page = pages[0] if pages and store.source_key != SOURCE_KEY else ""
    if link is None and isinstance(node, Document):
        return Provenance(node.hash[:32], page, is_whole=True, quotes_neighbours=quotes)
    if link is None or not link.hash:
        return Provenance(quotes_neighbours=quotes)
    start = getattr(node, "start_char_idx", None) or 0
    position = -1 - start if node.child_nodes else start  # a parent may equal its only child
    return Provenance(link.hash[:32], page, position, quotes_neighbours=quotes)


def _inner_node(node: IndexNode, store: Any) -> dict[str, Any]:
    """A table that its summary carries. It is read under the summary's permissions."""

    def permissions(one: BaseNode) -> dict[str, Any]:
        return {k: plain(v) for k, v in one.metadata.items() if holds_permissions(store, k)}

    inner = node.obj
    is_sibling = (
        isinstance(inner, TextNode)
        and getattr(inner, "obj", None) is None
        and node.ref_doc_id is not None
        and inner.ref_doc_id == node.ref_doc_id
    )
    if not is_sibling or permissions(inner) not in ({}, permissions(node)):
        raise ChunkError(
            "An IndexNode's obj must be a node of the same document with the same permissions, or "
            "nothing would guard it. Store the object by itself, and refer to it by index_id."
        )
    metadata = {k: plain(v) for k, v in inner.metadata.items() if not holds_permissions(store, k)}
    return {**_outline(inner), "id_": inner.node_id, "text": inner.text, "metadata": metadata}


def _dumped(node: BaseNode) -> dict[str, Any]:
    dumped = node.model_dump(mode="json", exclude=_APART, exclude_defaults=True)
    dumped["relationships"] = {_value(kind): _link(to) for kind, to in node.relationships.items()}
    for name, resource in vars(node).items() if isinstance(node, Node) else ():
        if isinstance(resource, MediaResource):
            if resource.data is not None:  # which no dump includes
                dumped.setdefault(name, {})["data"] = resource.data.decode()
            if not all(map(math.isfinite, chain(*(resource.embeddings or {}).values()))):
                raise ChunkError(f"The {name} of {show(node.node_id)} has NaN in an embedding.")
    return dumped


def _link(related: Any) -> Any:
    if isinstance(related, list):
        return list(map(_link, related))
    return {"node_id": related.node_id, "node_type": _value(related.node_type)}


def _value(kind: Any) -> Any:
    return kind.value if isinstance(kind, Enum) else kind


def to_node(hit: Hit, store: Any) -> BaseNode:
    fields, metadata = dict(hit.attachment or {}), dict(hit.metadata)
    kind = _CLASSES.get(fields.pop("class_name", ""), TextNode)
    # Only text names a source: delete(ref_doc_id) would not find a number written by another tool.
    if isinstance(metadata.get(SOURCE_KEY), str) and (source := metadata.pop(SOURCE_KEY)) != hit.id:
        links = fields.get("relationships", {})
        fields["relationships"] = {_SOURCE: {"node_id": source}, **links}
    if inner := dict(fields.get("obj") or {}):
        fields["obj"] = _CLASSES[inner.pop("class_name")](**inner)
    if issubclass(kind, TextNode):
        fields["text"] = hit.text
    else:
        fields["text_resource"] = {**(fields.get("text_resource") or {}), "text": hit.text}
    node: BaseNode = kind(id_=hit.id, metadata=metadata, **fields)
    # The unrestricted view shows permissions, but even there they stay out of prompts.
    hide(node, [key for key in metadata if holds_permissions(store, key)])
    return node


def hide(node: BaseNode, keys: Collection[str]) -> None:
    for name, excluded in hiding(node, keys).items():
        setattr(node, name, excluded)


def hiding(node: BaseNode, keys: Collection[str]) -> dict[str, list[str]]:
    """The fields that keep these keys out of a node's embedding and its prompts."""
    names = ("excluded_embed_metadata_keys", "excluded_llm_metadata_keys") if keys else ()
    return {name: [*dict.fromkeys([*getattr(node, name), *keys])] for name in names}

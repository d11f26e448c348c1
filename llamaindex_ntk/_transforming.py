"""Whole documents and transformations, as input for `sync`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from llama_index.core import Settings
from llama_index.core.base.embeddings.base import BaseEmbedding
from llama_index.core.ingestion.pipeline import remove_unstable_values
from llama_index.core.schema import BaseNode, Document, MetadataMode, TransformComponent

from llamaindex_ntk._embedding import embedder_for
from llamaindex_ntk._nodes import hiding, to_chunk
from ntk_core import Chunk, ChunkError, InvalidPermissionsError, OptionError
from ntk_core.adapter import (
    ALLOW_LISTS,
    SOURCE_KEY,
    OneByOne,
    Provenance,
    Unsplit,
    digest,
    holds_permissions,
    is_many,
    show,
    with_embedder,
)


def to_be_transformed(
    store: Any, documents: Any, transformations: Any
) -> tuple[Any, Iterable[Any]]:
    """The store to sync with, and its input."""
    given = Settings.transformations if transformations is None else transformations
    given = list(given) if is_many(given) and not callable(given) else [given]
    if not all(callable(one) and not isinstance(one, type) for one in given):
        raise OptionError("transformations must be a list of LlamaIndex transformations.")
    for model in (one for one in given if isinstance(one, BaseEmbedding)):
        store = with_embedder(store, embedder_for(model))
    steps = _Steps(store, [one for one in given if not isinstance(one, BaseEmbedding)])
    return store, OneByOne(steps.item, documents)


class _Steps:
    def __init__(self, store: Any, steps: Sequence[TransformComponent]) -> None:
        self._store, self._steps = store, steps
        # A plain function may have been edited since the last sync, so it is always run.
        self._are_known = all(isinstance(one, TransformComponent) for one in steps)
        settings = [(type(one), one.to_dict()) for one in steps] if self._are_known else []
        self._settings = remove_unstable_values(repr(settings))

    def item(self, node: Any) -> Chunk | Unsplit:
        if not isinstance(node, BaseNode):
            raise ChunkError(f"Expected a LlamaIndex document or node; got {show(node)}.")
        if not isinstance(node, Document):
            return self._chunk(node, {})
        permissions = self._permissions_of(node)
        others = {key: value for key, value in node.metadata.items() if key not in permissions}
        text = node.get_content(MetadataMode.NONE)
        shape = (node.text_template, node.metadata_template, node.metadata_separator)
        hidden = (node.excluded_embed_metadata_keys, node.excluded_llm_metadata_keys)
        shown = [sorted(others.keys() - set(keys), key=str) for keys in hidden]
        content = digest(text)
        version = digest(
            repr((content, sorted(map(repr, others.items())), shape, shown, self._settings))
        )

        def split() -> list[Chunk]:
            nodes: Sequence[BaseNode] = [
                node.model_copy(update={"metadata": others}).model_copy(deep=True)
            ]
            for step in self._steps:
                nodes = step(nodes)
            is_repeatable = self._are_known and not any(map(self._permissions_of, nodes))
            marks: dict[str, Any] = {"version": version, "content": content}
            marks["size"] = len(nodes) if is_repeatable else 0
            source = {key: others[key] for key in [self._store.source_key] if key in others}
            chunks = (self._chunk(one, permissions | source) for one in nodes)
            return [replace(one, provenance=one.provenance._replace(**marks)) for one in chunks]

        metadata = {**node.metadata, SOURCE_KEY: node.node_id}
        return Unsplit(Chunk(None, "", metadata, provenance=Provenance(version)), split)

    def _chunk(self, node: BaseNode, of_document: Mapping[str, Any]) -> Chunk:
        own = self._permissions_of(node)
        have_two_lists = all(not one.keys().isdisjoint(ALLOW_LISTS) for one in (own, of_document))
        if have_two_lists or not own.keys().isdisjoint(of_document):
            raise InvalidPermissionsError(
                f"A transformation gave a node {min(own)}, and its document has permissions of "
                "that kind too. Set them in one place."
            )
        if own and node.embedding is None:
            node = node.model_copy(update=hiding(node, own))
        chunk = to_chunk(node, self._store, embeds_metadata=True)
        return replace(chunk, metadata={**chunk.metadata, **of_document}) if of_document else chunk

    def _permissions_of(self, node: BaseNode) -> dict[str, Any]:
        return {k: v for k, v in node.metadata.items() if holds_permissions(self._store, k)}

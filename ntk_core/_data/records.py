"""A chunk in the form in which it is stored, checked against every limit."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ntk_core import _limits
from ntk_core._checks import is_text
from ntk_core._data import metadata as codec
from ntk_core._data.chunks import Hit
from ntk_core._data.vectors import Vector
from ntk_core._errors import ChunkError, show

_compact_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class Capacity:
    """What one row of a collection can hold, in UTF-8 bytes."""

    id: int = _limits.ID_BYTES
    text: int = _limits.TEXT_BYTES
    terms: int = _limits.TERMS


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    text: str
    stored: dict[str, Any]
    json: str  # of `stored`; pymilvus takes it as it is
    terms: tuple[str, ...]
    size: int


def to_record(
    id: str,
    text: str,
    metadata: Mapping[str, Any],
    attachment: Mapping[str, Any] | None,
    owner: str | None,
    capacity: Capacity,
) -> Record:
    if not is_text(text):
        raise ChunkError(f"The text must be a string of valid Unicode; got {show(text)}.")
    stored = codec.to_json(metadata)
    if owner is not None:
        stored[codec.OWNER] = owner
    if attachment is not None:
        stored[codec.ATTACHMENT] = attachment
    try:
        dumped = _compact_json(stored)
        metadata_bytes = len(dumped.encode())
    except (ValueError, TypeError):
        raise ChunkError("The metadata holds text that is not valid Unicode.") from None
    text_bytes, terms = len(text.encode()), codec.terms(stored)
    _limits.at_most(capacity.id, len(id.encode()), "Bytes in the id")
    _limits.at_most(capacity.text, text_bytes, "Bytes of text", "Split it into smaller chunks.")
    _limits.at_most(_limits.METADATA_BYTES, metadata_bytes, "Bytes of metadata")
    if len(terms) > capacity.terms:
        count = sum(map(codec.is_portable, terms))
        fix = "Grant access to groups, not to long lists of users."
        _limits.at_most(capacity.terms, count, "Strings and integers in the metadata", fix)
    size = text_bytes + 2 * metadata_bytes + 4 * sum(map(len, terms))
    return Record(id, str.__str__(text), stored, dumped, terms, size)


def record_of(hit: Hit, capacity: Capacity) -> Record:
    return to_record(hit.id, hit.text, hit.metadata, hit.attachment, hit.owner, capacity)


def to_hit(id: str, text: str, score: float, stored: Any, vector: Vector | None) -> Hit:
    # Other tools write these rows too. Metadata that is no object grants nothing.
    stored = stored if isinstance(stored, dict) else {}
    attachment, owner = stored.pop(codec.ATTACHMENT, None), stored.pop(codec.OWNER, None)
    return Hit(id, text, score, codec.from_json(stored), None, vector, attachment, owner)

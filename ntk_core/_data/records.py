"""A row in the form in which it is sent to Milvus: its JSON, and the terms that index it."""

import base64
import json
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ntk_core import _limits
from ntk_core._checks import is_text, repaired
from ntk_core._data import metadata as codec
from ntk_core._data.folders import expiry
from ntk_core._data.metadata import SEPARATOR
from ntk_core._data.names import ACL_KEYS, GRANTS, INHERITS, UNTIL, comparable, names_in
from ntk_core._data.rows import CLOSED, UNKNOWN_STRING, Origin, Row, digest
from ntk_core._data.vectors import Vector

# Keys that exist only in the index.
SOURCE, TEXT, EMBEDDED, EXPIRY = "_ntk_source", "_ntk_text", "_ntk_embedded", "_ntk_expiry"
INEXACT = "_ntk_inexact"  # lists the row's keys that hold dicts, or that have changed since ingest
BOTH = ("_ntk_both_0", "_ntk_both_1")
ANY_FOLDER = ""  # inherited by a row with two sets of folders, which only the gate can tell apart
NEVER = 2**62

_compact_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_HOME_BYTES = 48  # with the stamp, added as the row is sent
_LARGE_ATTACHMENT = 8_192


@dataclass(frozen=True)
class Capacity:
    """What one row of a collection can hold, in UTF-8 bytes."""

    id: int = _limits.ID_BYTES
    text: int = _limits.TEXT_BYTES
    terms: int = _limits.TERMS


@dataclass(frozen=True)
class InForce:
    """What changes by hand make of a row's permissions."""

    changed: Mapping[str, Any] = field(default_factory=dict)
    """The keys that differ from what ingest said."""
    both: tuple[Mapping[str, Any], ...] = ()
    """If no one set of values says it: two sets, each of which a reader must pass."""

    def sets(self, row: Row) -> tuple[Mapping[str, Any], ...]:
        """The row's metadata under each set of permissions that a reader must pass."""
        return self.both or ({**row.metadata, **self.changed},)


UNCHANGED = InForce()


@dataclass(frozen=True, slots=True)
class Record:
    row: Row
    stored: dict[str, Any]
    json: str  # of `stored`; pymilvus takes it as it is
    terms: tuple[str, ...]
    """Of the metadata, with the permissions that are in force."""
    own_terms: tuple[str, ...]
    """Those by which ntk finds a text, and a document's rows."""
    size: int
    expiry: int
    """In epoch seconds, as it is in force."""


def to_record(row: Row, in_force: InForce = UNCHANGED, *, layout: int = 2) -> Record:
    """Layout 1 is shared with other tools, so it gets none of layout 2's marks."""
    stored = codec.to_json(row.metadata)
    if row.owner is not None:
        stored[codec.OWNER] = row.owner
    if not is_text(dumped := _compact_json(stored)):
        stored = json.loads(dumped := repaired(dumped))

    own: dict[str, Any] = {}
    if row.attachment is not None:
        own[codec.ATTACHMENT] = row.attachment if layout == 1 else _packed(row.attachment)
    if layout == 1:
        terms, own_terms = codec.terms(stored), ()
    else:
        terms, own_terms = _terms(stored, in_force, row), _own_terms(row)  # type: ignore[assignment]
        if origin := row.origin.to_json():
            own[codec.ORIGIN] = origin
    if own:
        more = _compact_json(own)
        dumped = joined_json(dumped, more if more.isascii() else repaired(more))
    size = 4 * len(row.text) + 4 * len(dumped) + 4 * sum(map(len, terms))
    return Record(row, stored, dumped, terms, own_terms, size, _expiry(row, in_force))


def joined_json(first: str, second: str) -> str:
    """Two JSON objects as one, without reading either again."""
    return second if first == "{}" else f"{first[:-1]},{second[1:]}"


def check_size(record: Record, capacity: Capacity) -> None:
    row, split = record.row, "Split it into smaller chunks."
    _limits.at_most(capacity.id, len(row.id.encode()), "Bytes in the id")
    _limits.at_most(capacity.text, len(row.text.encode()), "Bytes of text", split)
    metadata_bytes = len(record.json.encode()) + _HOME_BYTES
    what = "Bytes of metadata" + (", and of links to other nodes" if row.attachment else "")
    _limits.at_most(_limits.METADATA_BYTES, metadata_bytes, what, codec.USE_A_FOLDER)
    if len(record.terms) > capacity.terms - len(record.own_terms):
        count = sum(map(codec.is_portable, record.terms))
        most = min(capacity.terms, _limits.TERMS - len(record.own_terms))
        _limits.at_most(most, count, "Strings and integers in the metadata", codec.USE_A_FOLDER)


def to_row(id: str, text: str, score: float, stored: Any, vector: Vector | None) -> Row:
    # Other tools write these rows too. Metadata that is no object grants nothing.
    # It is copied, since the searches of a batch may share one answer.
    stored = stored.copy() if isinstance(stored, dict) else {}
    owner, home = stored.pop(codec.OWNER, None), stored.pop(codec.HOME, None)
    origin = Origin.from_json(stored.pop(codec.ORIGIN, []))
    attachment = stored.pop(codec.ATTACHMENT, None)
    if isinstance(attachment, str):
        attachment = json.loads(zlib.decompress(base64.b85decode(attachment)))
    stamp, metadata = stored.pop(codec.STAMP, 0), codec.from_json(stored)
    return Row(id, text, metadata, owner, origin, attachment, vector, score, home, stamp)


def term(key: str, text: str) -> str:
    return f"{key}{SEPARATOR}s:{text}"


def marked(key: str, name: str) -> str:
    """A name under one of BOTH's keys, which each stand for two lists."""
    return f"{key}:{comparable(key, name)}"


def _terms(stored: dict[str, Any], in_force: InForce, row: Row) -> tuple[str, ...]:
    shown = {**stored, **codec.to_json(in_force.changed)} if in_force.changed else stored.copy()
    for key in ACL_KEYS.intersection(shown):
        shown[key] = [comparable(key, name) for name in names_in(shown[key]) or ()]
    shown[INEXACT] = [key for key, value in stored.items() if _holds_dicts(key, value)]
    shown[INEXACT] += row.origin.overwritten or ()
    if in_force is not UNCHANGED:
        shown |= _terms_of_changes(shown, in_force)
    return codec.terms(shown)


def _terms_of_changes(shown: Mapping[str, Any], in_force: InForce) -> dict[str, list[str]]:
    more = {
        index_key: [marked(key, name) for key in GRANTS for name in names_in(lists.get(key)) or ()]
        for index_key, lists in zip(BOTH, in_force.both, strict=False)
    }
    if any(lists.get(INHERITS) for lists in in_force.both):
        more[INHERITS] = [*(names_in(shown.get(INHERITS)) or ()), ANY_FOLDER]
    more[INEXACT] = [*shown[INEXACT], *(key for key in in_force.changed if key not in ACL_KEYS)]
    more[INEXACT] += [BOTH[0]] if in_force.both else []
    return more


def _holds_dicts(key: str, value: Any) -> bool:
    if type(value) is list:
        return key not in ACL_KEYS and dict in map(type, value)
    return type(value) is dict and key != codec.TYPES


def _own_terms(row: Row) -> tuple[str, ...]:
    text, source = term(TEXT, row.origin.text or digest(row.text)), term(SOURCE, row.origin.source)
    if embedded := row.origin.embedded if row.owner is None else UNKNOWN_STRING:
        return text, source, term(EMBEDDED, embedded)
    return (text, source) if row.origin.source else (text,)


def _expiry(row: Row, in_force: InForce) -> int:
    if row.origin.interim == CLOSED:
        return 0
    if UNTIL not in row.metadata and UNTIL not in in_force.changed:
        return NEVER
    seconds = min(map(expiry, in_force.sets(row)))
    return math.ceil(min(max(seconds, 0), NEVER))


def _packed(attachment: Mapping[str, Any]) -> Any:
    """A node with thousands of children, or a table inside it, fits only when compressed."""
    dumped = _compact_json(attachment)
    if len(dumped) < _LARGE_ATTACHMENT:
        return attachment
    return base64.b85encode(zlib.compress(repaired(dumped).encode(), 9)).decode()

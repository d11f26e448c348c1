"""A chunk as Milvus holds it, before any permission check."""

import unicodedata
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, NamedTuple

from ntk_core._data.chunks import Provenance
from ntk_core._data.metadata import plain
from ntk_core._data.vectors import Vector

NEVER_SAID = -1
UNKNOWN_STRING = "-"
NARROWED, CLOSED = 1, 2  # no subject reads a closed row, whatever its permissions say


class Origin(NamedTuple):
    """Which document a row belongs to, and when it was written.

    Times are those of changes by hand (`Change.order`): a write takes the latest that it knew of.
    So "written after that change" needs no clock that processes agree on.
    """

    source: str = ""
    """A digest of the source and the owner. Empty for a chunk with no source."""
    text: str = ""
    """A digest of the text, for reads that do not fetch it."""
    place: int = 0
    """Orders the chunks of a document. 0 if that is not known."""
    written: int = 0
    said: int = 0
    """When ingest last stated the permissions, or NEVER_SAID if they were filled in."""
    first_written: int = 0
    """When this text first appeared in the document."""
    embedded: str = ""
    """A digest of the string that its vector was made from, if that is not the text."""
    interim: int = 0
    """NARROWED or CLOSED, if a sync is about to replace it."""
    overwritten: Mapping[str, Any] | None = None
    """What ingest gave for the keys that `update_metadata` has changed since."""
    provenance: Provenance = Provenance()

    @property
    def embedded_digest(self) -> str:
        return self.embedded or self.text

    def to_json(self) -> list[Any]:
        values = [*self[:-1], *self.provenance]
        while values and not values[-1]:
            values.pop()
        return values

    @classmethod
    def from_json(cls, values: list[Any]) -> "Origin":
        own = len(cls._fields) - 1
        if len(values) <= own:
            return cls(*values)
        return cls._make([*values[:own], Provenance(*values[own:])])


_NO_ORIGIN = Origin()


@dataclass(frozen=True, slots=True)
class Row:
    """Only `Gate.admit` turns a row into a `Hit` that a reader may see."""

    id: str
    text: str
    metadata: dict[str, Any]
    """With the permissions that ingest gave it. Changes by hand are kept apart."""
    owner: str | None = None
    origin: Origin = _NO_ORIGIN
    attachment: Mapping[str, Any] | None = None
    vector: Vector | None = None
    score: float = 1.0
    home: str | None = None
    """Marks the collection that it was written to, so that a reader notices a swap."""
    stamp: int = 0
    """On a server, marks the write that last set its permissions."""


def source_name(value: Any) -> str | None:
    """The form in which two sources are compared. None if the value cannot name a document."""
    if type(value) is not str:
        try:
            value = plain(value)
        except TypeError:
            return None
        if type(value) not in (str, int, float):
            return None
    return unicodedata.normalize("NFC", str(value)) or None


def source_digest(value: Any, owner: str | None) -> str:
    name = source_name(value)
    return "" if name is None else digest(f"{owner or ''}\n{name}")


def digest(text: str) -> str:
    hashed = blake2b(text.encode(errors="surrogatepass"), digest_size=12)
    return urlsafe_b64encode(hashed.digest()).decode()

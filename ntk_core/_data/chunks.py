"""A chunk goes in; a hit comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ntk_core._data.vectors import Vector


class Provenance(NamedTuple):
    """What a framework knows about how a chunk was cut from its document."""

    version: str = ""
    """Names the state of the document. Chunks of a new version replace those of the old."""
    page: str = ""
    """Pages that have versions of their own, and share a source, do not replace one another."""
    position: int = 0
    """Tells apart equal texts within one version."""
    is_whole: bool = False
    """The document itself, unsplit. A new version replaces it, but it replaces nothing."""
    quotes_neighbours: bool = False
    """Its metadata repeats text of other chunks, so the document cannot be narrowed in part."""
    size: int = 0
    """How many chunks the version has, if `sync` may take them as they are stored."""
    content: str = ""
    """Names the document's text alone, by which `sync` knows it after a rename."""


class StoredString(NamedTuple):
    """A string that the collection has embedded, of which only the digest is at hand."""

    digest: str


@dataclass(frozen=True, slots=True)
class Chunk:
    """A piece of text to store.

    Attributes:
        id: Unique in the collection. With None, the chunk gets a new one.
        text: What is embedded and searched.
        metadata: Its permissions, its source, and anything else to filter on.
        vector: Its embedding, if you have one already.
        attachment: JSON that an adapter keeps beside the metadata, out of the reach of filters.
        provenance: For adapters whose framework has versions of documents.
        embed_as: What is embedded, where that is more than the text.
    """

    id: str | None
    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    vector: Any = field(default=None, repr=False, compare=False)
    attachment: Mapping[str, Any] | None = field(default=None, repr=False)
    provenance: Provenance = field(default=Provenance(), repr=False)
    embed_as: str | StoredString | None = field(default=None, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """`sync` pickles every chunk, and a dataclass's own way takes twice as long."""
        kept = self.vector, self.attachment, self.provenance, self.embed_as
        return Chunk, (self.id, self.text, self.metadata, *kept)


@dataclass(frozen=True, slots=True)
class Hit:
    """A stored chunk that has passed the permission check.

    Attributes:
        id: The chunk's id.
        text: Its text.
        score: The raw final score, where higher is better. NaN where a chain made it null.
        metadata: Its metadata. For a subject, the permissions are left out.
        scores: From `explain` and `includeScores`: its rank and score in each leg of the search,
            and the columns that a chain computed.
        parts: With `neighbors`, the chunks that its text is made of: itself, and then the others.
    """

    id: str
    text: str
    score: float
    metadata: dict[str, Any]
    scores: Mapping[str, float | None] | None = field(default=None, repr=False, compare=False)
    vector: Vector | None = field(default=None, repr=False, compare=False)
    attachment: Mapping[str, Any] | None = field(default=None, repr=False, compare=False)
    owner: str | None = field(default=None, repr=False, compare=False)
    document: str = field(default="", repr=False, compare=False)
    place: int = field(default=0, repr=False, compare=False)
    parts: tuple["Hit", ...] = field(default=(), repr=False, compare=False)

"""A chunk goes in; a hit comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ntk_core._data.vectors import Vector


@dataclass(frozen=True, slots=True)
class Chunk:
    """A piece of text to store. With `id=None` it gets a new id; with no vector it is embedded."""

    id: str | None
    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    vector: Any = field(default=None, repr=False, compare=False)
    attachment: Mapping[str, Any] | None = field(default=None, repr=False)
    """JSON that an adapter keeps beside the metadata, out of the reach of filters."""


@dataclass(frozen=True, slots=True)
class Hit:
    """A stored chunk and its raw final score, which is NaN where a chain made it null."""

    id: str
    text: str
    score: float
    metadata: dict[str, Any]
    scores: Mapping[str, float | None] | None = field(default=None, repr=False, compare=False)
    """From `explain` and `includeScores`: rank and score in each leg, and computed columns."""
    vector: Vector | None = field(default=None, repr=False, compare=False)
    attachment: Mapping[str, Any] | None = field(default=None, repr=False, compare=False)
    owner: str | None = field(default=None, repr=False, compare=False)

"""The one interface behind which Milvus Lite and a Milvus server differ."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypeAlias

from ntk_core._data.records import Capacity, Record
from ntk_core._filters import Contains, In, Range
from ntk_core.backends.milvus._connection import Connection
from ntk_core.backends.milvus._schema import Blueprint, Description, Names
from ntk_core.backends.milvus._settings import COPY, Settings

Clause: TypeAlias = str | bool
"""Part of an expression, or its value where that is known without asking Milvus."""

MetadataLeaf: TypeAlias = In | Range | Contains


class Fit(Enum):
    """How well an engine can evaluate a condition."""

    EXACT = auto()
    LOOSE = auto()  # it passes every match, and perhaps more
    NONE = auto()


@dataclass(frozen=True)
class Abilities:
    max_hits: int
    page_rows: int
    exhaustive: bool = False
    """Searches and pages leave nothing out, so ties can be settled and a short page is the last."""
    remote: bool = False
    """Calls wait on a network, where async is worth having."""
    negation: bool = False
    chain_levels: frozenset[str] = frozenset()
    server_formulas: bool = False
    hybrid_search: bool = False
    hybrid_chains: bool = False


@dataclass(frozen=True)
class ReadOptions:
    ef: int = 100
    search_params: Mapping[str, Any] = field(default_factory=dict)
    consistency_level: str = "Strong"


class Layout(ABC):
    """One collection's columns and dialect. Every store on it in this process shares one."""

    abilities: Abilities
    metric: str
    keyword_column: str | None
    losses = 0
    """Failed writes so far, each of which may have taken unsettled rows with it."""

    def __init__(self, description: Description, names: Names, max_terms: int) -> None:
        self.name, self.identity, self.names = description.name, description.identity, names
        self.dim = description.size(names.vector, "dim")
        id_bytes, text_bytes = (
            description.size(n, "max_length") for n in (names.id, names.content)
        )
        self.capacity = Capacity(id_bytes, text_bytes, max_terms)
        self.refresh(description)
        typed = description.columns.keys() - vars(names).values()
        self.columns = {
            name: declared
            for name, declared in self.settings.fields.items()
            if name in typed and not name.startswith("ntk_")
        }

    def refresh(self, description: Description) -> None:
        self.settings = Settings.from_properties(description.properties)
        self.is_strong = description.is_strong
        self.copy_note = description.properties.get(COPY)

    @classmethod
    @abstractmethod
    def create(cls, connection: Connection, name: str, blueprint: Blueprint) -> None: ...

    # Reading

    def turn(self, connection: Connection, *, scans: bool) -> AbstractContextManager[Any]:
        """Held while a read is built and sent."""
        return nullcontext()

    @abstractmethod
    def fit(self, leaf: MetadataLeaf) -> Fit: ...

    @abstractmethod
    def clause(self, leaf: MetadataLeaf, params: dict[str, Any]) -> Clause: ...

    @classmethod
    @abstractmethod
    def value(cls, value: Any, params: dict[str, Any]) -> str:
        """A scalar or a list, as it stands in an expression."""

    @abstractmethod
    def keyword_queries(self, connection: Connection, texts: Sequence[str]) -> list[Any]: ...

    @abstractmethod
    def search_params(self, mode: str, limit: int, options: ReadOptions) -> dict[str, Any]: ...

    # Writing

    @abstractmethod
    def write(
        self, connection: Connection, records: Sequence[Record], rows: list[dict[str, Any]]
    ) -> None:
        """Add this layout's own columns to the rows, and upsert them."""

    def erase(self, connection: Connection, ids: list[str]) -> None:
        params: dict[str, Any] = {}
        expression = f"{self.names.id} in {self.value(ids, params)}"
        connection.call("delete", self.name, filter=expression, filter_params=params)

    def settle(self, connection: Connection) -> None:  # noqa: B027
        """Make what was written durable and fast to search, if writing alone does not."""

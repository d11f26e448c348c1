"""The one interface behind which Milvus Lite and a Milvus server differ."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal, TypeAlias, get_args

from ntk_core._checks import one_of, whole_number
from ntk_core._data.chain import LEG_COLUMNS, SCORE, Merge, RecipeStep, Stage, Step
from ntk_core._data.fields import CONTENT
from ntk_core._data.records import Capacity, Record
from ntk_core._errors import OptionError
from ntk_core._filters import ID, Contains, Filter, In, Range
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.expression import Clause
from ntk_core._milvus.keywords import Keywords
from ntk_core._milvus.schema import WORDS_COLUMN, Blueprint, Description, Names
from ntk_core._milvus.settings import COPY, IDENTITY, MAX_TERMS, Settings, analyzer_name
from ntk_core._milvus.turns import Turns

Consistency: TypeAlias = Literal["Strong", "Session", "Bounded", "Eventually"]
MetadataLeaf: TypeAlias = In | Range | Contains
# A subject's readable chunks may lie far from the query, behind many that the filter skips.
DEFAULT_EF = 1200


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
    hybrid_chains: bool = False


@dataclass(frozen=True)
class ReadOptions:
    ef: int = DEFAULT_EF
    search_params: Mapping[str, Any] = field(default_factory=dict)
    consistency_level: str = "Strong"


def read_options(
    ef: int, search_params: Mapping[str, Any] | None, consistency_level: str
) -> ReadOptions:
    level = one_of(consistency_level, "consistency_level", get_args(Consistency))
    if not isinstance(search_params, Mapping | None):
        raise OptionError("search_params must be a dict.")
    return ReadOptions(whole_number(ef, "ef", 1), dict(search_params or {}), level)


class Layout(ABC):
    """One collection's columns and dialect. Every store on it in this process shares one."""

    abilities: Abilities
    metric: str
    keyword_column: str | None
    keywords: Keywords | None = None
    """Ours. None if there is no keyword search, or it is the server's own."""
    has_stamps = False
    """Whether a column tells if a row's metadata is of the write that last set its permissions."""
    losses = 0
    """Failed writes so far, each of which may have taken unflushed rows with it."""

    @abstractmethod
    def __init__(
        self, connection: Connection, description: Description, terms: str | None, turns: Turns
    ) -> None:
        """`terms` names the column of terms, if it is another tool's. `turns` are the handle's."""

    def _read_schema(self, description: Description, names: Names, max_terms: int) -> None:
        self.name, self.real_name = description.name, description.real_name
        self.identity, self.version, self.names = description.identity, description.version, names
        self.id = description.properties.get(IDENTITY, "")
        self.home = self.id[:8] if self.version > 1 else None
        """What each row is marked with."""
        self.dim = description.size(names.vector, "dim")
        id_bytes, text_bytes = (
            description.size(n, "max_length") for n in (names.id, names.content)
        )
        max_terms = int(description.properties.get(MAX_TERMS, max_terms))
        self.capacity = Capacity(id_bytes, text_bytes, max_terms)
        self.refresh(description)
        if WORDS_COLUMN in description.columns:
            analyzer = analyzer_name(self.settings.analyzer)
            self.keywords = Keywords(analyzer, self.settings.searchable or {})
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

    def reading(
        self, connection: Connection, *, scans: bool, may_flush: bool
    ) -> AbstractContextManager[Any]:
        """Held while a read is built and sent."""
        return nullcontext()

    def may_have_changed(self, connection: Connection) -> bool:
        """Whether `abilities` should be found out again, by `probe`."""
        return False

    def probe(self, connection: Connection) -> None:  # noqa: B027
        """Find out the engine's `abilities`."""

    def prepared(self, connection: Connection, filter: Filter) -> Filter:
        """An equal filter that the engine evaluates sooner."""
        return filter

    @abstractmethod
    def fit(self, leaf: MetadataLeaf) -> Fit: ...

    @abstractmethod
    def clause(self, leaf: MetadataLeaf, params: dict[str, Any]) -> Clause: ...

    @classmethod
    @abstractmethod
    def value(cls, value: Any, params: dict[str, Any]) -> str:
        """A scalar or a list, as it stands in an expression."""

    @abstractmethod
    def search_params(self, mode: str, limit: int, options: ReadOptions) -> dict[str, Any]: ...

    def known_ids(
        self, connection: Connection, sources: Collection[str], texts: Collection[str] | None
    ) -> list[str] | None:
        """The ids of those documents' rows with those texts, if that is known without a query."""
        return None

    def known_places(
        self, connection: Connection, sources: Collection[str]
    ) -> dict[str, dict[str, int]] | None:
        """For each of those documents, its rows' places by id, if known without a query."""
        return None

    def known_lenders(self, connection: Connection, strings: Collection[str]) -> list[str] | None:
        """For each digest of a string, a row that has its vector, if known without a query."""
        return None

    def known_matches(self, connection: Connection, filter: Filter) -> list[str] | None:
        """The ids of the rows that a narrowed filter passes, or more, if known without a query."""
        return None

    # What may run inside Milvus. Each gives the reason why not, or None.

    def stage_objection(self, stage: Stage, mode: str) -> str | None:
        if any(isinstance(step, RecipeStep) for step in stage.steps):
            return "a recipe compares each hit with the other candidates"
        if stage.level not in self.abilities.chain_levels:
            return f"this engine does not run {stage.level} chains"
        columns = {ID, SCORE, *self.columns}
        if self.names.content == CONTENT:
            columns.add(CONTENT)
        if missing := stage.inputs() - columns:
            name = min(missing)
            why = "is known only here" if name in LEG_COLUMNS else "is not a column"
            return f"{name} {why}"
        if clash := set(stage.writes()) & {*vars(self.names).values(), *self.columns}:
            return f"it writes {min(clash)}, which is a column"
        return self._formula_objection(stage, mode)

    @abstractmethod
    def _formula_objection(self, stage: Stage, mode: str) -> str | None: ...

    @abstractmethod
    def fusion_objection(self, merge: Merge, *, has_chains: bool) -> str | None: ...

    def first_steps(self) -> tuple[Step, ...]:
        """What an L2 chain must begin with, for its ties to come out in order of id."""
        return ()

    # Writing

    @abstractmethod
    def write(
        self, connection: Connection, records: Sequence[Record], rows: list[dict[str, Any]]
    ) -> None:
        """Add this layout's own columns to the rows, and upsert them."""

    @abstractmethod
    def update(
        self, connection: Connection, records: Sequence[Record], rows: list[dict[str, Any]]
    ) -> None:
        """Like `write`, for rows that lack their text and vector. Fails if one is not stored."""

    def erase(self, connection: Connection, ids: list[str]) -> None:
        params: dict[str, Any] = {}
        expression = f"{self.names.id} in {self.value(ids, params)}"
        connection.call("delete", self.name, filter=expression, filter_params=params)

    def flush(self, connection: Connection) -> None:  # noqa: B027
        """Make what was written fast to search, if writing alone does not."""

    def has_many_stale_rows(self) -> bool:
        """Whether copying all rows to a new collection would now pay."""
        return False

    def take_updated_ids(self) -> list[str]:
        """The ids updated since the last call, which compaction must copy again."""
        return []

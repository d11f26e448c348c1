"""A FunctionChain after parsing: frozen, checked, with every default filled in."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeAlias

SCORE = "$score"
UNBOOSTED = "$unboosted"  # the score before the latest recipes
LEG_COLUMNS = ("$vector_score", "$vector_rank", "$keyword_score", "$keyword_rank")

Level: TypeAlias = Literal["L0", "L1", "L2"]
LEVELS: tuple[Level, ...] = ("L0", "L1", "L2")


@dataclass(frozen=True)
class Decay:
    name: ClassVar = "decay"
    columns: tuple[str, ...]
    function: str
    origin: float
    scale: float
    offset: float
    decay: float


@dataclass(frozen=True)
class NumCombine:
    name: ClassVar = "num_combine"
    columns: tuple[str, ...]
    mode: str
    weights: tuple[float, ...] | None = None
    null_policy: str = "propagate"


@dataclass(frozen=True)
class RoundDecimal:
    name: ClassVar = "round_decimal"
    columns: tuple[str, ...]
    decimal: int


@dataclass(frozen=True)
class XGBoost:
    name: ClassVar = "xgboost"
    columns: tuple[str, ...]
    model_resource: str
    output: str


@dataclass(frozen=True)
class RerankModel:
    name: ClassVar = "rerank_model"
    columns: tuple[str, ...]
    provider: str
    query: str
    settings: tuple[tuple[str, Any], ...] = ()
    scorer: Callable[[str, list[str]], Any] | None = None
    """The model itself, where `rerank=` was given that and not its name."""


Expression: TypeAlias = Decay | NumCombine | RoundDecimal | XGBoost | RerankModel


@dataclass(frozen=True)
class Map:
    output: str
    expression: Expression

    @property
    def reads(self) -> tuple[str, ...]:
        return self.expression.columns

    def __str__(self) -> str:
        return f"{self.output} = {self.expression.name}({', '.join(self.reads)})"


@dataclass(frozen=True)
class Sort:
    column: str
    desc: bool = True
    tie_break: str = "$id"

    @property
    def reads(self) -> tuple[str, ...]:
        return self.column, self.tie_break

    def __str__(self) -> str:
        return f"sort by {self.column}, {'descending' if self.desc else 'ascending'}"


@dataclass(frozen=True)
class Limit:
    reads: ClassVar[tuple[str, ...]] = ()
    limit: int
    offset: int = 0

    def __str__(self) -> str:
        return f"limit {self.limit}" + (f" from {self.offset}" if self.offset else "")


@dataclass(frozen=True)
class Merge:
    """How legs become one list. All strategies but "minmax" and "scaled" are the server's."""

    reads: ClassVar[tuple[str, ...]] = ()
    strategy: str
    weights: tuple[float, ...] | None = None
    k: float = 60
    norm_score: bool = False

    def __str__(self) -> str:
        return f"merge by {'score' if self.strategy == 'scaled' else self.strategy}"


@dataclass(frozen=True)
class Freshness:
    name: ClassVar = "freshness"
    field: str
    half_life_seconds: float
    weight: float

    @property
    def reads(self) -> tuple[str, ...]:
        return self.field, SCORE

    def __str__(self) -> str:
        return f"freshness({self.field!r})"


@dataclass(frozen=True)
class Boost:
    name: ClassVar = "boost"
    field: str
    weight: float
    full_at: float | None = None
    values: tuple[tuple[Any, float], ...] | None = None

    @property
    def reads(self) -> tuple[str, ...]:
        return self.field, SCORE

    def __str__(self) -> str:
        return f"boost({self.field!r})"


@dataclass(frozen=True)
class Feedback:
    name: ClassVar = "feedback"
    reads: ClassVar[tuple[str, ...]] = (SCORE,)
    top: int
    weight: float

    def __str__(self) -> str:
        return "feedback()"


RecipeStep: TypeAlias = Freshness | Boost | Feedback
"""Each adds a bonus to the score, and then sorts by it."""
Step: TypeAlias = Map | Sort | Limit | Merge | RecipeStep


@dataclass(frozen=True)
class Stage:
    level: Level
    steps: tuple[Step, ...]

    def expressions(self) -> Iterator[Expression]:
        return (step.expression for step in self.steps if isinstance(step, Map))

    def writes(self) -> list[str]:
        return [step.output for step in self.steps if isinstance(step, Map)]

    def inputs(self) -> set[str]:
        """The columns that it reads before writing them."""
        inputs: set[str] = set()
        written: set[str] = set()
        for step in self.steps:
            inputs |= set(step.reads) - written
            if isinstance(step, Map):
                written.add(step.output)
        return inputs


Chain: TypeAlias = tuple[Stage, ...]
"""At most one stage of each level, in the order in which they run."""


def steps_of(chain: Chain) -> list[Step]:
    return [step for stage in chain for step in stage.steps]


def place(level: str, position: int) -> str:
    """How a message points at a step."""
    return f"Step {position + 1} of the {level} chain"

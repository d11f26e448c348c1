"""Every form of `rerank=`, into stages of checked steps."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from pymilvus.function_chain import ColumnRef, FunctionChain, FunctionChainOp

from ntk_core import _limits
from ntk_core._checks import flag, is_text, known_keys, number, one_of, whole_number
from ntk_core._data.chain import (
    LEVELS,
    SCORE,
    Chain,
    Level,
    Limit,
    Map,
    Merge,
    RecipeStep,
    RerankModel,
    Sort,
    Stage,
    Step,
    place,
)
from ntk_core._data.fields import CONTENT
from ntk_core._errors import ChainError, show, wrap_errors
from ntk_core._milvus.chains import stage_to_dict, stage_to_milvus
from ntk_core._rerank.parse_expression import column_name, parse_expression, parse_weights
from ntk_core._rerank.parse_recipe import RECIPE_KEYS, parse_recipe_step
from ntk_core._rerank.recipe import Recipe
from ntk_core._rerank.scorers import ToScorer, as_it_is, as_scorer

Rerank: TypeAlias = Recipe | FunctionChain | Mapping[str, Any] | Callable[..., Any] | object
"""A recipe such as `freshness(...)`. A function `(query, texts) -> scores`, a cross-encoder or one
of the framework's rerankers. A `FunctionChain`, its dict form, a list with one for each stage, or a
function from the query to any of those."""

_KEYS = {
    "map": ("op", "output", "expr"),
    "sort": ("op", "column", "desc", "tie_break_col"),
    "limit": ("op", "limit", "offset"),
    "merge": ("op", "strategy", "weights", "norm_score", "k"),
    **RECIPE_KEYS,
}


def parse_chain(given: Any, query: str, to_scorer: ToScorer = as_it_is) -> Chain:
    if given is None:
        return ()

    def called(one: Any) -> Any:
        if scorer := as_scorer(to_scorer(one)):
            name = getattr(one, "__name__", type(one).__name__)
            model = RerankModel((CONTENT,), name, query, scorer=scorer)
            return Recipe(name, (Map(SCORE, model), Sort(SCORE)))
        with wrap_errors(ChainError, "The rerank function"):
            return one(query) if callable(one) else one

    def stage(one: Any) -> Stage:
        return _joined(one, query, to_scorer) if isinstance(one, Recipe) else _stage(one)

    made = called(given)
    parts = made if isinstance(made, list | tuple) else [made]
    too_many = len(parts) > len(LEVELS)
    stages = [stage(part) for part in map(called, [] if too_many else parts) if part is not None]
    if too_many or len({stage.level for stage in stages}) < len(stages):
        raise ChainError("A list holds one chain for each stage. Join two L2 chains with `a | b`.")
    return tuple(sorted(stages, key=lambda stage: stage.level))


def chain_to_dict(rerank: Rerank, query: str = "") -> Any:
    """Turn a chain or a recipe into JSON-ready data, which `rerank=` takes as it is.

    Args:
        rerank: Anything that `rerank=` takes, but for a model itself.
        query: What a function from the query to a chain is called with.

    Returns:
        A dict, or a list with one for each stage.

    Raises:
        ChainError: The chain is malformed, or holds a model.
    """
    chain = parse_chain(rerank, query)
    if any(getattr(one, "scorer", None) for stage in chain for one in stage.expressions()):
        raise ChainError("A model cannot be saved in a chain. Name it in the store's models=.")
    stages = list(map(stage_to_dict, chain))
    return stages[0] if len(stages) == 1 else stages


def chain_from_dict(data: Any) -> Any:
    """Turn what `chain_to_dict` wrote back into a pymilvus chain or a recipe, or a list of them.

    Raises:
        ChainError: The data is malformed.
    """
    stages = [
        Recipe(" | ".join(map(str, stage.steps)), stage.steps)
        if any(isinstance(step, RecipeStep) for step in stage.steps)
        else stage_to_milvus(stage)
        for stage in parse_chain(data, "")
    ]
    return stages[0] if len(stages) == 1 else stages


def _joined(recipe: Recipe, query: str, to_scorer: ToScorer) -> Stage:
    steps: list[Step] = []
    for part in recipe.parts:
        if isinstance(part, Step):
            steps.append(part)
            continue
        chain = parse_chain(part, query, to_scorer)
        if [stage.level for stage in chain] != ["L2"]:
            raise ChainError("`|` joins L2 chains. Pass chains of other stages in a list.")
        steps += chain[0].steps
    _limits.at_most(_limits.CHAIN_STEPS, len(steps), "Steps in a chain")
    return Stage("L2", tuple(_allowed_at("L2", *numbered) for numbered in enumerate(steps)))


def _stage(given: Any) -> Stage:
    if isinstance(given, FunctionChain):
        given = {"stage": given.stage.name, "ops": [_op_to_dict(op) for op in given.ops]}
    if not isinstance(given, Mapping):
        raise ChainError(
            "rerank takes a recipe, a function (query, texts) -> scores, a reranker of the store's "
            f"framework, or a FunctionChain or its dict form; got {show(given)}."
        )
    known_keys(given, "chain key", ("stage", "name", "ops"), ChainError)
    name, ops = given.get("stage", "L2"), given.get("ops")
    name = name.removesuffix("_RERANK") if isinstance(name, str) else name
    level = one_of(name, "stage", LEVELS, ChainError)
    if not isinstance(ops, list | tuple) or not ops:
        raise ChainError(f"The {level} chain needs a list of one or more ops.")
    _limits.at_most(_limits.CHAIN_STEPS, len(ops), "Steps in a chain")
    steps = []
    for position, op in enumerate(ops):
        try:
            steps.append(_allowed_at(level, position, _step(op)))
        except ChainError as error:
            raise ChainError(f"{place(level, position)}: {error}") from None
    return Stage(level, tuple(steps))


def _op_to_dict(op: FunctionChainOp) -> dict[str, Any]:
    if op.expr is None:
        return {**op.params, "op": op.op}
    columns = [arg.name if isinstance(arg, ColumnRef) else None for arg in op.expr.args]
    expr = {"name": op.expr.name, "columns": columns, "params": op.expr.params}
    return {"op": op.op, "output": op.outputs[0], "expr": expr}


def _step(op: Any) -> Step:
    kind = one_of(op.get("op") if isinstance(op, Mapping) else op, "op", _KEYS, ChainError)
    known_keys(op, f"{kind} parameter", _KEYS[kind], ChainError)
    if kind == "map":
        output = op.get("output")
        if not is_text(output) or output in ("", CONTENT) or (output[0] == "$" and output != SCORE):
            raise ChainError(f"cannot write {show(output)}. Write $score or a name of your own.")
        return Map(output, parse_expression(op.get("expr")))
    if kind == "sort":
        tie_break = column_name(op.get("tie_break_col", "$id"))
        return Sort(
            column_name(op.get("column")), flag(op.get("desc", True), "desc", ChainError), tie_break
        )
    if kind == "limit":
        limit = whole_number(op.get("limit"), "limit", 1, ChainError)
        return Limit(limit, whole_number(op.get("offset", 0), "offset", 0, ChainError))
    return _merge(op) if kind == "merge" else parse_recipe_step(kind, op)


def _merge(op: Mapping[str, Any]) -> Merge:
    strategies = ("rrf", "weighted", "max", "sum", "avg")
    strategy = one_of(op.get("strategy"), "merge strategy", strategies, ChainError)
    takes: Sequence[str] = {"rrf": ("k", "weights"), "weighted": ("weights", "norm_score")}.get(
        strategy, ("norm_score",)
    )
    if surplus := op.keys() - {"op", "strategy", *takes}:
        raise ChainError(f"a merge by {strategy} takes no {min(surplus)}; leave it out.")
    weighted = "weights" in op or strategy == "weighted"
    weights = (
        parse_weights(op.get("weights"), 2, "leg (vector, keyword)", 0, 1) if weighted else None
    )
    if strategy != "rrf":
        return Merge(
            strategy, weights, norm_score=flag(op.get("norm_score", True), "norm_score", ChainError)
        )
    k = number(op.get("k", 60), "k", error=ChainError)
    if not 0 < k < 16_384:
        raise ChainError(f"k must be above 0 and below 16384; got {k:g}.")
    return Merge(strategy, weights, k)


def _allowed_at(level: Level, position: int, step: Step) -> Step:
    if isinstance(step, Merge) and (level, position) != ("L2", 0):
        raise ChainError("merge can only be the first step of the L2 chain.")
    if level != "L2" and isinstance(step, RecipeStep):
        raise ChainError(f"{step.name} runs at L2 alone. Move this step there.")
    if level == "L0" and not isinstance(step, Map):
        raise ChainError("L0 can only map. Move this step to an L1 or L2 chain.")
    if level != "L2" and isinstance(step, Map) and isinstance(step.expression, RerankModel):
        raise ChainError("rerank_model runs at L2 alone. Move this step there.")
    return step

"""A chain in its outward forms: pymilvus objects and JSON-ready dicts."""

from dataclasses import asdict
from typing import Any

from pymilvus.function_chain import FunctionChain, FunctionChainExpr, FunctionChainStage, col

from ntk_core._data.chain import (
    Expression,
    Limit,
    Map,
    Merge,
    RerankModel,
    Sort,
    Stage,
    Step,
)


def stage_to_dict(stage: Stage) -> dict[str, Any]:
    return {"stage": stage.level, "ops": [_step_to_dict(step) for step in stage.steps]}


def stage_to_milvus(stage: Stage) -> FunctionChain:
    """Every parameter is spelt out, since the wire's defaults differ from pymilvus's."""
    chain = FunctionChain(FunctionChainStage[f"{stage.level}_RERANK"])
    for step in stage.steps:
        match step:
            case Map(output, expression):
                columns = tuple(map(col, expression.columns))
                chain.map(output, FunctionChainExpr(expression.name, columns, _params(expression)))
            case Sort(column, desc, tie_break):
                chain.sort(column, desc, tie_break)
            case Limit(limit, offset):
                chain.limit(limit, offset)
            case Merge():
                chain.merge(**_merge_params(step))
    return chain


def _step_to_dict(step: Step) -> dict[str, Any]:
    match step:
        case Map(output, expression):
            call = {"name": expression.name, "columns": list(expression.columns)}
            return {"op": "map", "output": output, "expr": {**call, "params": _params(expression)}}
        case Sort(column, desc, tie_break):
            return {"op": "sort", "column": column, "desc": desc, "tie_break_col": tie_break}
        case Limit():
            return {"op": "limit", **asdict(step)}
        case Merge():
            return {"op": "merge", **_merge_params(step)}
        case _:
            given = {name: value for name, value in vars(step).items() if value is not None}
            if "values" in given:  # as pairs, since the keys of JSON can only be text
                given["values"] = list(map(list, given["values"]))
            return {"op": step.name, **given}


def _params(expression: Expression) -> dict[str, Any]:
    if isinstance(expression, RerankModel):
        call = {"provider": expression.provider, "queries": [expression.query]}
        return {**call, **dict(expression.settings)}
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in vars(expression).items()
        if name != "columns" and value is not None and value != "propagate"
    }


def _merge_params(merge: Merge) -> dict[str, Any]:
    tuning = {"k": merge.k} if merge.strategy == "rrf" else {"norm_score": merge.norm_score}
    weights = {"weights": list(merge.weights)} if merge.weights else {}
    return {"strategy": merge.strategy, **tuning, **weights}

"""Running a chain here."""

import numpy as np

from ntk_core._data.chain import (
    SCORE,
    UNBOOSTED,
    Boost,
    Expression,
    Feedback,
    Freshness,
    Limit,
    Map,
    RerankModel,
    Sort,
    Stage,
    XGBoost,
)
from ntk_core._filters import ID
from ntk_core._flow import Flow, wait
from ntk_core._rerank.bonuses import with_bonus
from ntk_core._rerank.formulas import Column, compute
from ntk_core._rerank.models import Models
from ntk_core._rerank.table import Table


def run_stage(stage: Stage, table: Table, models: Models) -> Flow[Table]:
    # A temporary column of an earlier stage must not stand in for the field of that name.
    shadows = stage.inputs() & table.fields.keys()
    kept = {name: column for name, column in table.computed.items() if name not in shadows}
    table = Table(table.hits, kept, table.fields)
    for step in stage.steps:
        match step:
            case Map(output, expression) if len(table):
                column = yield from _evaluate(expression, table, models)
                table = table.with_columns({output: column})
                if isinstance(expression, RerankModel):  # a framework's reranker may leave hits out
                    table = table.take(~np.isnan(column))
                if output == SCORE:
                    table.computed.pop(UNBOOSTED, None)
            case Freshness() | Boost() | Feedback() if len(table):
                table = with_bonus(step, table)
            case Sort(by, desc, tie_break) if len(table):
                table = table.sorted((by, desc), (tie_break, False))
            case Limit(limit, offset):
                table = table.take(slice(offset, offset + limit))
    # Milvus follows L0 and L1 with a sort of its own.
    return table if stage.level == "L2" else table.sorted((SCORE, True), (ID, False))


def _evaluate(expression: Expression, table: Table, models: Models) -> Flow[Column]:
    if isinstance(expression, RerankModel):
        texts = [text or "" for text in table.values(expression.columns[0])]
        return (yield from models.score_texts(expression, texts))
    inputs = [table.numbers(name) for name in expression.columns]
    if isinstance(expression, XGBoost):
        return (yield from wait(models.predict, expression, inputs))
    return compute(expression, inputs)

"""Why Lite would compute a stage of a chain otherwise than a server does, if it would."""

from ntk_core._data.chain import Decay, Map, NumCombine, Stage
from ntk_core._data.fields import Fields


def objection(stage: Stage, columns: Fields, mode: str) -> str | None:
    if mode == "keyword":
        return "Lite would break ties between keyword scores by the order of writing"
    written: set[str] = set()
    for step in stage.steps:
        if not written.isdisjoint(step.reads):
            return "Lite rounds differently between steps"
        if any(name in columns and columns[name].optional for name in step.reads):
            return "Lite treats a missing value otherwise"
        if isinstance(step, Map):
            expression = step.expression
            curved = isinstance(expression, Decay) and expression.function != "linear"
            combined = isinstance(expression, NumCombine) and expression.null_policy == "propagate"
            if not (curved or combined):
                return f"Lite lacks this {expression.name}, or computes it otherwise"
            written.add(step.output)
    return None

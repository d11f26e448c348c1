"""Whether Milvus would compute for a stage just what is computed here."""

from ntk_core._data.fields import CONTENT
from ntk_core._filters import ID
from ntk_core._query.bind.binder import Leg
from ntk_core._rerank.chain import (
    LEG_COLUMNS,
    SCORE,
    Decay,
    Map,
    NumCombine,
    RerankModel,
    RoundDecimal,
    Stage,
    XGBoost,
)
from ntk_core._rerank.models import Models
from ntk_core.backends.milvus._layout import Layout


def objection(stage: Stage, leg: Leg, models: Models) -> str | None:
    """Why the stage must run here, or None if Milvus may run it."""
    layout = leg.layout
    if stage.level not in layout.abilities.chain_levels:
        return f"this engine does not run {stage.level} chains"
    columns = {ID, SCORE, *layout.columns, *[CONTENT] * (layout.names.content == CONTENT)}
    if missing := stage.inputs() - columns:
        name = min(missing)
        return f"{name} is known only here" if name in LEG_COLUMNS else f"{name} is not a column"
    if clash := set(stage.writes()) & {*vars(layout.names).values(), *layout.columns}:
        return f"it writes {min(clash)}, which is a column"
    if any(map(models.is_local, stage.expressions())):
        return "its model is in models=, here"
    if layout.abilities.server_formulas:
        return _on_a_server(stage, layout)
    if leg.mode == "keyword":
        return "Lite would break ties between keyword scores by the order of writing"
    return _on_lite(stage, layout)


def _on_a_server(stage: Stage, layout: Layout) -> str | None:
    nullable = {name for name, field in layout.columns.items() if field.optional}
    float32 = {SCORE}
    for step in stage.steps:
        if not isinstance(step, Map):
            continue
        expression, takes_null = step.expression, not nullable.isdisjoint(step.reads)
        if isinstance(expression, XGBoost) and stage.level != "L0":
            return "a server runs xgboost only at L0"
        if isinstance(expression, RoundDecimal) and not float32.issuperset(step.reads):
            return "a server rounds only scores and computed columns"
        if (
            takes_null
            and isinstance(expression, NumCombine)
            and expression.null_policy != "propagate"
        ):
            return "a field may be missing, and not every server knows null_policy"
        float32.add(step.output)
        nullable.discard(step.output)
        if takes_null and not isinstance(expression, XGBoost | RerankModel):
            nullable.add(step.output)
    return "the score may be null, which a server refuses" if SCORE in nullable else None


def _on_lite(stage: Stage, layout: Layout) -> str | None:
    written: set[str] = set()
    for step in stage.steps:
        if not written.isdisjoint(step.reads):
            return "Lite rounds differently between steps"
        if any(name in layout.columns and layout.columns[name].optional for name in step.reads):
            return "Lite treats a missing value otherwise"
        if isinstance(step, Map):
            expression = step.expression
            curved = isinstance(expression, Decay) and expression.function != "linear"
            combined = isinstance(expression, NumCombine) and expression.null_policy == "propagate"
            if not (curved or combined):
                return f"Lite lacks this {expression.name}, or computes it otherwise"
            written.add(step.output)
    return None

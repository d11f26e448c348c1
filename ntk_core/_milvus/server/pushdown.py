"""Why a server would compute a stage of a chain otherwise than we do, if it would."""

from ntk_core._data.chain import SCORE, Map, NumCombine, RerankModel, RoundDecimal, Stage, XGBoost
from ntk_core._data.fields import Fields


def objection(stage: Stage, columns: Fields) -> str | None:
    nullable = {name for name, field in columns.items() if field.optional}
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

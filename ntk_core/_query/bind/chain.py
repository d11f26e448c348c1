"""A chain, against the columns and models that exist."""

from collections.abc import Collection, Container, Mapping

from ntk_core._data.chain import (
    LEG_COLUMNS,
    SCORE,
    Boost,
    Chain,
    Freshness,
    Map,
    RerankModel,
    XGBoost,
    place,
)
from ntk_core._data.fields import CONTENT, Field, Fields
from ntk_core._errors import ChainError, UnknownColumnError, choices, show
from ntk_core._filters import ID
from ntk_core._flow import Flow
from ntk_core._rerank.models import Models


def check_chain(chain: Chain, fields: Fields, hidden: Container[str], models: Models) -> Flow[None]:
    for stage in chain:
        # A stage sees the score of the one before it, but none of its temporary columns.
        kinds = {**readable_columns(fields, hidden), SCORE: "float"}
        kinds.update(dict.fromkeys(LEG_COLUMNS if stage.level == "L2" else (), "float"))
        for position, step in enumerate(stage.steps):
            where = place(stage.level, position)
            if isinstance(step, Freshness | Boost):
                _check_field(step, readable_columns(fields, hidden))
            for column in step.reads:
                check_column(column, kinds, where)
            if not isinstance(step, Map):
                continue
            expression = step.expression
            needed = "text" if isinstance(expression, RerankModel) else "a number"
            for column in step.reads:
                if kinds[column] == "bool" or (kinds[column] == "str") != (needed == "text"):
                    raise ChainError(
                        f"{where}: {expression.name} needs {needed}, and {column!r} is a "
                        f"{kinds[column]}. Use another column, or store it as {needed}."
                    )
            if isinstance(expression, XGBoost) and models.is_local(expression):
                yield from models.check_features(expression, where)
            kinds[step.output] = "float"


def _check_field(step: Freshness | Boost, kinds: Mapping[str, str]) -> None:
    check_column(step.field, kinds.keys() - {ID, CONTENT}, str(step))
    kind = kinds[step.field]
    if isinstance(step, Boost) and step.values is not None:
        for value, _ in step.values:
            if Field(kind).read(value) is None:  # type: ignore[arg-type]
                raise ChainError(f"{step}: the field is a {kind}, so it is never {show(value)}.")
    elif kind == "str" or (kind == "bool" and isinstance(step, Freshness)):
        fix = 'Say what each value earns: values={"official": 1}'
        fix = fix if isinstance(step, Boost) else "Declare it as a datetime"
        raise ChainError(f"{step}: the field is a {kind}. {fix}.")


def readable_columns(fields: Fields, hidden: Container[str]) -> dict[str, str]:
    declared = {name: field.kind for name, field in fields.items() if name not in hidden}
    return {**declared, ID: "str", CONTENT: "str"}


def check_column(column: str, known: Collection[str], where: str) -> None:
    if column not in known:
        raise UnknownColumnError(
            f"{where} reads {show(column)}, which is neither a readable field nor an earlier "
            f"output. Metadata must be declared in the store's fields=. {choices(column, known)}"
        )

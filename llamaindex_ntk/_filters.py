"""MetadataFilters as ntk's filters."""

from collections.abc import Callable
from typing import Any

from llama_index.core.vector_stores.types import FilterCondition, MetadataFilter, MetadataFilters
from llama_index.core.vector_stores.types import FilterOperator as Op

from ntk_core import And, Contains, Exists, Filter, In, Not, Or, Range, Where
from ntk_core.adapter import NESTING, SOURCE_KEY, AnySpelling, at_most, is_many

Filters = MetadataFilters | MetadataFilter | Where

_CONDITIONS = {FilterCondition.AND: And, FilterCondition.OR: Or, FilterCondition.NOT: Not}
_TESTS: dict[Op, Callable[[str, Any], Filter]] = {
    Op.EQ: lambda key, value: In(key, [value], whole=True),
    Op.IN: lambda key, values: In(key, values, whole=True),
    Op.GT: lambda key, value: Range(key, ">", value),
    Op.GTE: lambda key, value: Range(key, ">=", value),
    Op.LT: lambda key, value: Range(key, "<", value),
    Op.LTE: lambda key, value: Range(key, "<=", value),
    Op.ANY: In,
    Op.ALL: lambda key, values: And(
        Exists(key), *(In(key, [value]) for value in (values if is_many(values) else [values]))
    ),
    Op.CONTAINS: Contains,
    Op.TEXT_MATCH: Contains,
    Op.TEXT_MATCH_INSENSITIVE: lambda key, value: Contains(key, value, ignore_case=True),
}
_NEGATIONS = {Op.NE: Op.EQ, Op.NIN: Op.IN}
_SOURCE_ALIASES = ("doc_id", "document_id")  # other stores write the source under these too


def to_filter(given: Any, depth: int = 0) -> Any:
    """Anything that is not LlamaIndex's own is passed on as it is."""
    at_most(NESTING, depth, "Levels of nesting in the filter")
    if isinstance(given, MetadataFilters):
        parts = [to_filter(one, depth + 1) for one in given.filters]
        return _CONDITIONS[given.condition or FilterCondition.AND](*parts) if parts else And()
    return (
        _leaf(given.key, given.operator, given.value)
        if isinstance(given, MetadataFilter)
        else given
    )


def _leaf(key: str, operator: Op, value: Any) -> Filter:
    if operator in _NEGATIONS:
        return Not(_leaf(key, _NEGATIONS[operator], value))
    keys = (key, SOURCE_KEY) if key in _SOURCE_ALIASES else (key,)
    if operator == Op.IS_EMPTY:
        return Not(AnySpelling(*(Exists(one, filled=True) for one in keys)))
    return AnySpelling(*(_TESTS[operator](one, value) for one in keys))

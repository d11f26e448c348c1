"""Self-query: a filter that a model wrote, as one of ours. Like any caller's, it only narrows."""

from typing import Any

from langchain_core.structured_query import (
    Comparator,
    Comparison,
    Operation,
    Operator,
    StructuredQuery,
    Visitor,
)

from ntk_core import And, Contains, Filter, Not, Or
from ntk_core.adapter import parse_filter, whole_number

_OPERATORS = {Operator.AND: And, Operator.OR: Or, Operator.NOT: Not}


class NTKTranslator(Visitor):
    """Pass it to `SelfQueryRetriever` as `structured_query_translator`, with a subject's view.

    `max_k` caps the number of documents that the model may ask for.
    """

    allowed_comparators = tuple(Comparator)
    allowed_operators = tuple(Operator)

    def __init__(self, max_k: int = 50) -> None:
        self._max_k = whole_number(max_k, "max_k", 1)

    def visit_operation(self, operation: Operation) -> Filter:
        return _OPERATORS[operation.operator](*(part.accept(self) for part in operation.arguments))

    def visit_comparison(self, comparison: Comparison) -> Filter:
        key, value = comparison.attribute, _plain(comparison.value)
        if comparison.comparator == Comparator.LIKE:
            return Contains(key, str(value).strip("%"), ignore_case=True)
        if comparison.comparator == Comparator.CONTAIN:
            return Contains(key, value)
        return parse_filter({key: {f"${comparison.comparator.value}": value}})

    def visit_structured_query(
        self, structured_query: StructuredQuery
    ) -> tuple[str, dict[str, Any]]:
        # The retriever reads the limit from this object once we return, so it is capped in place.
        if structured_query.limit is not None:
            structured_query.limit = max(1, min(structured_query.limit, self._max_k))
        filter = structured_query.filter
        return structured_query.query, {"filter": filter.accept(self)} if filter else {}


def _plain(value: Any) -> Any:
    """LangChain's parser gives a date as {"date": "2026-01-31", "type": "date"}."""
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.get(value.get("type"), value) if isinstance(value, dict) else value

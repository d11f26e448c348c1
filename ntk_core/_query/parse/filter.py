"""The dict form of a filter."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

from ntk_core import _limits
from ntk_core._checks import flag, is_many, one_of
from ntk_core._errors import FilterError, show
from ntk_core._filters import (
    EVERYTHING,
    ID,
    And,
    Branch,
    Contains,
    Exists,
    Filter,
    In,
    Not,
    Or,
    Range,
)

RAW_EXPRESSION = (
    "Raw Milvus expressions cannot be re-checked, so they are refused. Write the filter as a dict: "
    'filter={"year": {"$gte": 2020}, "team": {"$in": ["hr", "eng"]}}'
)


def parse_filter(given: Any) -> Filter:
    return EVERYTHING if given is None else _Parser().filter(given, 0)


class _Parser:
    def __init__(self) -> None:
        self._clauses = self._values = 0

    def filter(self, given: Any, depth: int) -> Filter:
        self._count(depth)
        if isinstance(given, Branch):
            return type(given)(*(self.filter(one, depth + 1) for one in given.filters))
        if isinstance(given, Filter):
            self._count_values(len(given.tags) if isinstance(given, In) else 1)
            return given
        if isinstance(given, str):
            raise FilterError(RAW_EXPRESSION)
        if not isinstance(given, Mapping):
            raise FilterError(f'A filter is a dict such as {{"year": 2020}}; got {show(given)}.')
        return _all_of([self._entry(key, value, depth) for key, value in given.items()])

    def _entry(self, key: Any, value: Any, depth: int) -> Filter:
        if not isinstance(key, str) or not key.startswith("$") or key == ID:
            return self._condition(key, value, depth)
        if one_of(key, "filter operator", ("$and", "$or", "$not"), FilterError) == "$not":
            return Not(self.filter(value, depth + 1))
        parts = [self.filter(one, depth + 1) for one in value] if is_many(value) else []
        if not parts:
            raise FilterError(f"{key} takes a list of one or more filters.")
        return And(*parts) if key == "$and" else Or(*parts)

    def _condition(self, key: str, given: Any, depth: int) -> Filter:
        if not isinstance(given, Mapping):
            given = {"$eq": given}
        if not given:
            raise FilterError(f'The condition on {show(key)} is empty; write {{"$eq": ...}}.')
        return _all_of([self._operator(key, op, value, depth) for op, value in given.items()])

    def _operator(self, key: str, op: Any, value: Any, depth: int) -> Filter:
        self._count(depth)
        operators: dict[str, Callable[[], Filter]] = {
            "$eq": lambda: Not(Exists(key)) if value is None else In(key, [value]),
            "$ne": lambda: Exists(key) if value is None else Not(In(key, [value])),
            "$gt": lambda: Range(key, ">", value),
            "$gte": lambda: Range(key, ">=", value),
            "$lt": lambda: Range(key, "<", value),
            "$lte": lambda: Range(key, "<=", value),
            "$in": lambda: In(key, self._list(value)),
            "$nin": lambda: Not(In(key, self._list(value))),
            "$all": lambda: And(
                *(self._operator(key, "$eq", item, depth) for item in self._list(value))
            ),
            "$exists": lambda: (
                Exists(key) if flag(value, "$exists", FilterError) else Not(Exists(key))
            ),
            "$contains": lambda: Contains(key, value),
            "$not": lambda: Not(self._condition(key, value, depth + 1)),
        }
        return operators[one_of(op, "filter operator", operators, FilterError)]()

    def _list(self, value: Any) -> list[Any]:
        items = list(islice(value, _limits.FILTER_VALUES + 1)) if is_many(value) else [value]
        self._count_values(len(items))
        return items

    def _count(self, depth: int) -> None:
        self._clauses += 1
        _limits.at_most(_limits.NESTING, depth, "Levels of nesting in the filter")
        fix = "For many values of one key, use $in."
        _limits.at_most(_limits.FILTER_CLAUSES, self._clauses, "Clauses in the filter", fix)

    def _count_values(self, count: int) -> None:
        self._values += count
        _limits.at_most(_limits.FILTER_VALUES, self._values, "Values in the filter")


def _all_of(parts: list[Filter]) -> Filter:
    return parts[0] if len(parts) == 1 else And(*parts)

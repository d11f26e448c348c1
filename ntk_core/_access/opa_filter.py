"""A filter from what OPA's partial evaluation leaves of a policy.

OPA answers with alternatives, each a list of conditions on the unknown chunk. A condition that
cannot be translated is left out. That only widens the filter, and the check decides.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ntk_core._filters import ID, And, Exists, Filter, In, Not, Or, Range

Term: TypeAlias = Mapping[str, Any]
CHUNK_ID = "chunk_id"  # the variable in the query
_ID_PATH = ["input", "chunks", "id"]
_MEMBER = "internal.member_2"
_ORDERS: dict[str, Any] = {"lt": "<", "lte": "<=", "gt": ">", "gte": ">="}
_MIRRORED = {"lt": "gt", "lte": "gte", "gt": "lt", "gte": "lte"}
_OPPOSITE = {"lt": "gte", "lte": "gt", "gt": "lte", "gte": "lt"}


class _Field(NamedTuple):
    key: str
    is_an_item: bool
    """It stands for some item of the list under that key."""


def to_filter(queries: Sequence[Sequence[Term]], keys: Collection[str]) -> Filter:
    """OPA gives an alternative for each of a subject's groups. Those become one list again."""
    lists: dict[tuple[str, bool, tuple[Filter, ...]], list[Any]] = {}
    others: list[Filter] = []
    for query in queries:
        conditions = list(_Alternative(query, keys).conditions())
        if conditions and isinstance(first := conditions[0], In):
            lists.setdefault((first.key, first.whole, (*conditions[1:],)), []).extend(first.values)
        else:
            others.append(And(*conditions))
    merged = (And(In(key, v, whole=whole), *rest) for (key, whole, rest), v in lists.items())
    return Or(*merged, *others)


class _Alternative:
    def __init__(self, query: Sequence[Term], keys: Collection[str]) -> None:
        plain = [one["terms"] for one in query if not (one.get("negated") or one.get("with"))]
        self._calls = [(_name(one[0]), one[1:]) for one in plain if isinstance(one, list)]
        self._truths = [one for one in plain if not isinstance(one, list)]
        self._keys = keys
        self._aliases = {
            first["value"]: second["value"]
            for name, terms in self._calls
            if name == "eq"
            for first, second in (terms, terms[::-1])
            if (first["type"], second["type"]) == ("var", "ref")
        }
        # A policy may look at other chunks of the page too. Only the one that it yields counts.
        yielded = self._path({"type": "var", "value": CHUNK_ID})
        is_an_id = len(yielded) == 4 and [yielded[i]["value"] for i in (0, 1, 3)] == _ID_PATH
        self._chunk = yielded[:3] if is_an_id else None

    def conditions(self) -> Iterator[Filter]:
        for name, terms in self._calls:
            if len(terms) == 2 and (condition := self._comparison(name, *terms)):
                yield condition
        for term in self._truths:
            if (field := self._field(term)) and not field.is_an_item and field.key != ID:
                yield And(Exists(field.key), Not(In(field.key, [False], whole=True)))

    def _comparison(self, name: str, left: Term, right: Term) -> Filter | None:
        if name == _MEMBER and (field := self._field(right)):
            is_a_list = not field.is_an_item and _is_scalar(left)
            return In(field.key, [left["value"]]) if is_a_list else None
        if name != _MEMBER and self._field(right):
            name, left, right = _MIRRORED.get(name, name), right, left
        if (field := self._field(left)) is None:
            return None
        if name in ("eq", "equal", _MEMBER):
            is_a_list = name == _MEMBER and right["type"] in ("array", "set")
            values = right["value"] if is_a_list else [right]
            if (is_a_list or name != _MEMBER) and all(map(_is_scalar, values)):
                return In(field.key, [one["value"] for one in values])
        elif name in _ORDERS and right["type"] == "number" and not field.is_an_item:
            if any(n == "is_number" and [*map(self._field, t)] == [field] for n, t in self._calls):
                return Range(field.key, _ORDERS[name], right["value"])
            # Rego orders values of any two types: null is below all numbers, and text above.
            return Not(Range(field.key, _ORDERS[_OPPOSITE[name]], right["value"]))
        return None

    def _field(self, term: Term) -> _Field | None:
        path = self._path(term)
        if self._chunk is None or [_spelt(one) for one in path[:3]] != [*map(_spelt, self._chunk)]:
            return None
        is_an_item = path[-1]["type"] == "var"
        rest = path[3 : len(path) - is_an_item]
        if any(one["type"] != "string" for one in rest):
            return None
        match [one["value"] for one in rest]:
            case ["id"]:
                return _Field(ID, is_an_item)
            case ["metadata", key, *inner] if key in self._keys:
                return _Field(".".join([key, *inner]), is_an_item)
        return None

    def _path(self, term: Term) -> list[Term]:
        path = list(term["value"]) if term["type"] == "ref" else [term]
        for _ in self._aliases:
            if path[0]["type"] == "var" and path[0]["value"] in self._aliases:
                path = [*self._aliases[path[0]["value"]], *path[1:]]
        return path


def _name(operator: Term) -> str:
    return ".".join(str(part["value"]) for part in operator["value"])


def _spelt(term: Term) -> tuple[str, Any]:
    return term["type"], term.get("value")


def _is_scalar(term: Term) -> bool:
    return term["type"] in ("string", "number", "boolean")

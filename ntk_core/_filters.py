"""The filter tree. `matches` defines what a filter means; Milvus only narrows the search."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, ClassVar, Literal, TypeAlias

from ntk_core import _limits
from ntk_core._checks import is_many, is_text, one_of
from ntk_core._data.chunks import Hit
from ntk_core._data.fields import CONTENT
from ntk_core._data.metadata import Scalar, lookup, plain, tag
from ntk_core._data.names import comparable
from ntk_core._data.rows import Row, source_name
from ntk_core._data.times import epoch_seconds
from ntk_core._errors import FilterError, show

ID = "$id"


class Filter:
    """A condition on a chunk's metadata.

    The key "$id" stands for the chunk's id, "content" for its text, and "a.b" for `b` inside the
    dict `a`.
    """

    __slots__ = ()

    def matches(self, metadata: Mapping[str, Any], id: str | None = None) -> bool:
        raise NotImplementedError

    def leaves(self) -> Iterator["Leaf"]:
        raise NotImplementedError


@dataclass(frozen=True)
class Leaf(Filter):
    key: str

    def __post_init__(self) -> None:
        if not is_text(self.key):
            raise FilterError(f"A filter's key must be a string; got {show(self.key)}.")
        _limits.at_most(_limits.KEY_CHARACTERS, len(self.key), "Characters in a filter's key")

    def matches(self, metadata: Mapping[str, Any], id: str | None = None) -> bool:
        return self.accepts(id if self.key == ID else plain(lookup(metadata, self.key)))

    def leaves(self) -> Iterator["Leaf"]:
        yield self

    def accepts(self, value: Any) -> bool:
        raise NotImplementedError


@dataclass(frozen=True, init=False)
class In(Leaf):
    """The value is one of `values`, or (unless `whole`) is a list that holds one of them."""

    # These may be a subject's groups, which belong in no repr.
    values: tuple[Scalar, ...] = field(repr=False, compare=False)
    tags: frozenset[str] = field(repr=False)
    moments: frozenset[float] = field(repr=False)  # dates match a time however it is spelt
    whole: bool = field(repr=False)

    def __init__(self, key: str, values: Any, *, whole: bool = False) -> None:
        operands = [_operand(value) for value in (values if is_many(values) else [values])]
        scalars = {tag(value): value for value in operands if not isinstance(value, date)}
        moments = (epoch_seconds(value) for value in operands if isinstance(value, date))
        super().__init__(key)
        vars(self).update(
            values=tuple(scalars.values()),
            tags=frozenset(scalars),
            moments=frozenset(moments),
            whole=whole,
        )

    def accepts(self, value: Any) -> bool:
        items = value if isinstance(value, list) and not self.whole else (value,)
        return any(
            tag(item) in self.tags or (bool(self.moments) and epoch_seconds(item) in self.moments)
            for item in items
        )


class Names(In):
    """An access list holds one of these names, compared as that kind of list compares them."""

    def accepts(self, value: Any) -> bool:
        own = {comparable(self.key, str(name)) for name in self.values}
        items = value if isinstance(value, list) else (value,)
        return any(isinstance(item, str) and comparable(self.key, item) in own for item in items)


class SameSource(In):
    """The value names one of these documents, in any Unicode form, as a number or as digits."""

    def __init__(self, key: str, values: Any, *, whole: bool = False) -> None:
        given = values if is_many(values) else [values]
        super().__init__(key, [plain(_operand(value)) for value in given], whole=whole)
        vars(self).update(sources=frozenset(map(source_name, self.values)) - {None})

    def accepts(self, value: Any) -> bool:
        return source_name(value) in vars(self)["sources"] or super().accepts(value)


@dataclass(frozen=True)
class Range(Leaf):
    """A comparison of like with like: numbers, text, or times if `bound` is one."""

    op: Literal["<", "<=", ">", ">="]
    bound: Any
    moment: float | None = field(init=False, repr=False)

    _COMPARE: ClassVar = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of(self.op, "comparison", self._COMPARE, FilterError)
        bound = _operand(self.bound)
        if isinstance(bound, bool):
            raise FilterError(f"{self.op} on {show(self.key)} needs a number, text or a time.")
        moment = epoch_seconds(bound) if isinstance(bound, date | str) else None
        vars(self).update(bound=bound, moment=moment)

    def accepts(self, value: Any) -> bool:
        if self.moment is not None:
            value, bound = epoch_seconds(value), self.moment
        else:
            bound = self.bound
        alike = type(value) is str if isinstance(bound, str) else type(value) in (int, float)
        return alike and bool(self._COMPARE[self.op](value, bound))


@dataclass(frozen=True)
class Contains(Leaf):
    """The value is text with `part` in it, or a list with `part` as an item."""

    part: Any
    ignore_case: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(part=plain(_operand(self.part)))

    def accepts(self, value: Any) -> bool:
        part = self._fold(self.part)
        if isinstance(value, list):
            return tag(part) in (tag(self._fold(item)) for item in value)
        return isinstance(value, str) and isinstance(part, str) and part in self._fold(value)

    def _fold(self, value: Any) -> Any:
        return value.lower() if self.ignore_case and isinstance(value, str) else value


@dataclass(frozen=True)
class Exists(Leaf):
    """The key has a value other than None; with `filled`, other than "" and [] too."""

    filled: bool = False

    def accepts(self, value: Any) -> bool:
        return value is not None and not (self.filled and value in ("", []))


@dataclass(frozen=True, init=False)
class Branch(Filter):
    filters: tuple[Filter, ...]

    def __init__(self, *filters: Filter) -> None:
        for one in filters:
            if not isinstance(one, Filter):
                raise FilterError(f"{type(self).__name__} joins filters; got {show(one)}.")
        vars(self).update(filters=filters)

    def leaves(self) -> Iterator[Leaf]:
        for one in self.filters:
            yield from one.leaves()


class And(Branch):
    """All of the filters match."""

    def matches(self, metadata: Mapping[str, Any], id: str | None = None) -> bool:
        return all(one.matches(metadata, id) for one in self.filters)


class Or(Branch):
    """At least one of the filters matches."""

    def matches(self, metadata: Mapping[str, Any], id: str | None = None) -> bool:
        return any(one.matches(metadata, id) for one in self.filters)


class AnySpelling(Or):
    """One condition under each of several names for the same key."""


class Not(Branch):
    """None of the filters matches. A chunk that lacks the key therefore passes."""

    def matches(self, metadata: Mapping[str, Any], id: str | None = None) -> bool:
        return not any(one.matches(metadata, id) for one in self.filters)


EVERYTHING, NOTHING = And(), Or()

Where: TypeAlias = Filter | Mapping[str, Any]
"""A filter as users give it: a dict such as `{"year": {"$gte": 2020}}`, or a `Filter`."""


def reads_text(tree: Filter) -> bool:
    return any(leaf.key == CONTENT for leaf in tree.leaves())


def passes(tree: Filter, metadata: Mapping[str, Any], chunk: Row | Hit) -> bool:
    """The key "content" stands for the chunk's text, unless its metadata has such a key."""
    return tree.matches({CONTENT: chunk.text, **metadata}, chunk.id)


def simplify(tree: Filter) -> Filter:
    """Fold constants away, leaving EVERYTHING, NOTHING or a tree with neither in it."""
    if not isinstance(tree, Branch):
        return NOTHING if isinstance(tree, In) and not (tree.tags or tree.moments) else tree
    if not tree.filters:
        return NOTHING if isinstance(tree, Or) else EVERYTHING
    neutral, decisive = (EVERYTHING, NOTHING) if isinstance(tree, And) else (NOTHING, EVERYTHING)
    parts = [part for part in map(simplify, tree.filters) if part != neutral]
    if isinstance(tree, Not):
        return NOTHING if decisive in parts else Not(*parts) if parts else EVERYTHING
    return decisive if decisive in parts else parts[0] if len(parts) == 1 else type(tree)(*parts)


def map_leaves(tree: Filter, change: Callable[[Leaf], Filter]) -> Filter:
    if isinstance(tree, Branch):
        return type(tree)(*(map_leaves(one, change) for one in tree.filters))
    assert isinstance(tree, Leaf)
    return change(tree)


def _operand(value: Any) -> Any:
    """A JSON scalar or a date."""
    try:
        scalar = plain(value)
    except TypeError:
        scalar = None
    if tag(scalar) is None or (isinstance(scalar, str) and not is_text(scalar)):
        raise FilterError(
            f"A filter compares with text, a finite number, a bool or a time; got {show(value)}. "
            'For a list use {"$in": [...]} or {"$all": [...]}; for None, {"$exists": False}.'
        )
    if type(value).__name__ == "datetime64":
        return value.astype("datetime64[us]").item()
    return value if isinstance(value, date) else scalar

"""A filter in a form that passes the same rows, and costs a server less."""

from dataclasses import dataclass
from functools import lru_cache

from ntk_core._data.metadata import OWNER
from ntk_core._filters import ID, And, Branch, Filter, In, Leaf, Not, Or
from ntk_core._milvus.server.terms import has_terms


@dataclass(frozen=True)
class AnyTerm(Leaf):
    """One pass over the column of terms, in place of one for each of these."""

    parts: tuple[In, ...]


@lru_cache(maxsize=1024)
def with_fewer_passes(tree: Filter) -> Filter:
    if not isinstance(tree, Branch):
        return tree
    kind = And if isinstance(tree, And) else Or  # `Not` negates an "or" of its parts
    parts = _flattened(list(map(with_fewer_passes, tree.filters)), kind)
    if kind is Or:
        parts = _merged(_factored(parts))
    return parts[0] if len(parts) == 1 and not isinstance(tree, Not) else type(tree)(*parts)


def tenants_reached(tree: Filter, key: str) -> frozenset[str] | None:
    """The tags of all tenants whose rows can pass, uploads apart. None if that may be any."""
    if isinstance(tree, In) and tree.key in (key, OWNER) and has_terms(tree):
        return tree.tags if tree.key == key else frozenset()
    if not isinstance(tree, And | Or):
        return None
    each = [tenants_reached(one, key) for one in tree.filters]
    known = [tags for tags in each if tags is not None]
    if isinstance(tree, And):
        return min(known, key=len, default=None)
    return frozenset[str]().union(*known) if len(known) == len(each) else None


def _flattened(parts: list[Filter], kind: type[Branch]) -> list[Filter]:
    return [one for part in parts for one in (part.filters if isinstance(part, kind) else [part])]


def _factored(alternatives: list[Filter]) -> list[Filter]:
    """`(a and c) or (b and c)` is `(a or b) and c`. A subject's deny lists are such a `c`."""
    each = [_flattened([one], And) for one in alternatives]
    shared = [part for part in each[0] if all(part in parts for parts in each)] if each[1:] else []
    rests = [[part for part in parts if part not in shared] for parts in each]
    if not shared or not all(rests):
        return alternatives
    return [And(with_fewer_passes(Or(*(And(*rest) for rest in rests))), *shared)]


def _merged(alternatives: list[Filter]) -> list[Filter]:
    on_terms: list[In] = []
    others = []
    for one in alternatives:
        if isinstance(one, AnyTerm):
            on_terms += one.parts
        elif isinstance(one, In) and one.key != ID and has_terms(one):
            on_terms.append(one)
        else:
            others.append(one)
    return [AnyTerm("", tuple(on_terms)), *others] if len(on_terms) > 1 else alternatives

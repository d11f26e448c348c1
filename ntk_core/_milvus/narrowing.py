"""The part of a filter that Milvus applies."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from ntk_core._data.fields import CONTENT
from ntk_core._data.metadata import splits
from ntk_core._data.names import ACL_KEYS, FOLDER_KEYS, comparable
from ntk_core._data.records import EXPIRY, INEXACT, SOURCE
from ntk_core._data.rows import source_digest, source_name
from ntk_core._filters import (
    EVERYTHING,
    ID,
    Branch,
    Contains,
    Filter,
    In,
    Leaf,
    Names,
    Not,
    Or,
    Range,
    SameSource,
    simplify,
)
from ntk_core._milvus.layout import Fit, Layout


@dataclass(frozen=True)
class Narrowing:
    """`filter` passes every match. Unless `exact`, it passes more, and the rest is done here."""

    filter: Filter
    exact: bool


def narrow(filter: Filter, layout: Layout) -> Narrowing:
    pushed, exact = _narrow(filter, layout, negated=False)
    return Narrowing(simplify(pushed), exact)


def _narrow(tree: Filter, layout: Layout, negated: bool) -> tuple[Filter, bool]:
    if not isinstance(tree, Branch):
        assert isinstance(tree, Leaf)
        return _narrow_leaf(tree, layout, negated)
    negates = isinstance(tree, Not)
    parts = [_narrow(one, layout, negated or negates) for one in tree.filters]
    if negates:  # the negation of a loose condition would pass too little
        kept = [part for part, exact in parts if exact and layout.abilities.negation]
        return Not(*kept), len(kept) == len(parts)
    return type(tree)(*(part for part, _ in parts)), all(exact for _, exact in parts)


def _narrow_leaf(leaf: Leaf, layout: Layout, negated: bool) -> tuple[Filter, bool]:
    if leaf.key == EXPIRY:
        return leaf if layout.version > 1 else EVERYTHING, True
    if leaf.key == CONTENT:
        return EVERYTHING, False
    either, is_exact = _as_in_the_index(leaf, layout)
    fits = [_fit(one, layout, negated) for one in either]
    if not either or Fit.NONE in fits:
        return EVERYTHING, False
    return Or(*either), is_exact and Fit.LOOSE not in fits


def _as_in_the_index(leaf: Leaf, layout: Layout) -> tuple[list[Leaf], bool]:
    """Conditions of which every match meets one, and whether nothing else does."""
    has_marks, key = layout.version > 1, leaf.key
    either: list[Leaf] = [leaf]
    inexact_keys = [head for head, _ in splits(key)]  # a dict there may hold the rest of the path
    if not has_marks and inexact_keys:
        return [], False
    if isinstance(leaf, SameSource):
        either = _spellings(leaf, has_marks)
    elif has_marks and key in ACL_KEYS:
        return [_as_compared(leaf)] if isinstance(leaf, In) else [], isinstance(leaf, Names)
    elif (
        has_marks and key in (*layout.settings.access_keys, *FOLDER_KEYS) and not _is_on_terms(leaf)
    ):
        inexact_keys.append(key)  # only terms follow a change by hand
    if inexact_keys:
        either.append(In(INEXACT, inexact_keys))
    return either, either == [leaf]


@lru_cache(maxsize=1024)  # asked in each search, of all a subject's folders
def _is_on_terms(leaf: Leaf) -> bool:
    return isinstance(leaf, In) and not leaf.moments and {*map(type, leaf.values)} <= {str, int}


@lru_cache(maxsize=1024)
def _as_compared(leaf: In) -> In:
    return In(leaf.key, [comparable(leaf.key, v) for v in leaf.values if isinstance(v, str)])


def _spellings(leaf: SameSource, has_marks: bool) -> list[Leaf]:
    names = [name for name in map(source_name, leaf.values) if name]
    values = [*leaf.values, *names, *(unicodedata.normalize("NFD", name) for name in names)]
    values += [int(name) for name in names if re.fullmatch(r"-?[0-9]{1,18}", name)]
    by_digest = [In(SOURCE, [source_digest(name, None) for name in names])] if has_marks else []
    return [In(leaf.key, values), *by_digest]


def _fit(leaf: Filter, layout: Layout, negated: bool) -> Fit:
    if not isinstance(leaf, In | Range | Contains):
        return Fit.NONE
    if leaf.key == ID:
        if isinstance(leaf, Range):
            return Fit.EXACT if isinstance(leaf.bound, str) and leaf.moment is None else Fit.NONE
        return Fit.EXACT if isinstance(leaf, In) and not leaf.moments else Fit.NONE
    if not isinstance(leaf, Range) or (column := layout.columns.get(leaf.key)) is None:
        return layout.fit(leaf)
    if column.optional and negated:  # in Milvus a null fails a comparison and its negation too
        return Fit.NONE
    if leaf.moment is not None:
        on_the_second = leaf.moment.is_integer() and leaf.op in (">=", "<")
        return Fit.NONE if column.kind != "datetime" else Fit.EXACT if on_the_second else Fit.LOOSE
    if column.kind == "str" or isinstance(leaf.bound, str):
        return Fit.EXACT if column.kind == "str" and isinstance(leaf.bound, str) else Fit.NONE
    return Fit.EXACT if column.kind in ("int", "float") and abs(leaf.bound) < 2**63 else Fit.NONE


class IdRange(Range):
    """A range of ids in order of text. Unlike a caller's range, it reads no id as a date."""

    def __post_init__(self) -> None:
        vars(self).update(moment=None)

"""The part of a filter that Milvus applies."""

from dataclasses import dataclass

from ntk_core._filters import (
    EVERYTHING,
    ID,
    Branch,
    Contains,
    Filter,
    In,
    Not,
    Range,
    simplify,
)
from ntk_core.backends.milvus._layout import Fit, Layout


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
        fit = _fit(tree, layout, negated)
        return EVERYTHING if fit is Fit.NONE else tree, fit is Fit.EXACT
    negates = isinstance(tree, Not)
    parts = [_narrow(one, layout, negated or negates) for one in tree.filters]
    if negates:  # the negation of a loose condition would pass too little
        kept = [part for part, exact in parts if exact and layout.abilities.negation]
        return Not(*kept), len(kept) == len(parts)
    return type(tree)(*(part for part, _ in parts)), all(exact for _, exact in parts)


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

"""A filter as the text of a Milvus expression. Each engine writes its own conditions."""

from collections.abc import Callable
from typing import TypeAlias

from ntk_core._filters import And, Branch, Filter, Leaf, Not

Clause: TypeAlias = str | bool
"""Part of an expression, or its value where that is known without asking Milvus."""


def render(tree: Filter, clause: Callable[[Leaf], Clause]) -> Clause:
    """The operators are in lower case, which every Milvus reads."""
    if not isinstance(tree, Branch):
        assert isinstance(tree, Leaf)
        return clause(tree)
    neutral = isinstance(tree, And)
    parts = [part for one in tree.filters if (part := render(one, clause)) is not neutral]
    texts = [part for part in parts if isinstance(part, str)]
    joined: Clause
    if len(texts) < len(parts) or not texts:
        joined = bool(parts) != neutral
    else:
        joined = (
            texts[0] if len(texts) == 1 else f"({(' and ' if neutral else ' or ').join(texts)})"
        )
    if isinstance(tree, Not):
        return not joined if isinstance(joined, bool) else f"not ({joined})"
    return joined

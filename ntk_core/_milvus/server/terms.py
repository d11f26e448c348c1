"""The terms array, and templated conditions on it. No value ever enters an expression."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from ntk_core import _limits
from ntk_core._data.metadata import SEPARATOR, is_portable, terms, to_json
from ntk_core._errors import FilterError
from ntk_core._filters import NOTHING, Filter, In, Leaf, simplify
from ntk_core._milvus.expression import render
from ntk_core._milvus.schema import Names


def permission_terms(
    metadata: Mapping[str, Any], max_term_length: int = _limits.TERM_BYTES
) -> list[str]:
    """The terms that a row with this metadata needs, for rows that other tools write."""
    return fitted(terms(to_json(metadata)), max_term_length)


def filter_to_expression(filter: Filter) -> tuple[str, dict[str, Any]]:
    """A filter on strings and integers, as a Milvus expression and its `filter_params`."""
    params: dict[str, Any] = {}

    def clause(leaf: Leaf) -> str:
        if not isinstance(leaf, In) or not has_terms(leaf):
            raise FilterError("Only In, with strings and integers, can be written as terms.")
        return terms_clause([leaf], Names.terms, _limits.TERM_BYTES, params)

    if simplify(filter) == NOTHING:
        raise FilterError("This filter matches nothing, so there is no call to make.")
    expression = render(simplify(filter), clause)
    return expression if isinstance(expression, str) else "", params


@lru_cache(maxsize=1024)  # asked several times in each search, of all a subject's groups
def has_terms(leaf: In) -> bool:
    return not leaf.moments and all(tag[0] in "si" for tag in leaf.tags)


def terms_clause(leaves: Iterable[In], column: str, term_bytes: int, params: dict[str, Any]) -> str:
    wanted = [term for leaf in leaves for term in _terms_of(leaf, term_bytes)]
    return f"ARRAY_CONTAINS_ANY({column}, {placeholder(wanted, params)})"


def placeholder(value: Any, params: dict[str, Any]) -> str:
    name = f"p{len(params)}"
    params[name] = value
    return f"{{{name}}}"


def fitted(all_terms: Iterable[str], term_bytes: int) -> list[str]:
    return [_fit(term, term_bytes) for term in all_terms if is_portable(term)]


@lru_cache(maxsize=1024)
def _terms_of(leaf: In, term_bytes: int) -> tuple[str, ...]:
    return tuple(fitted((leaf.key + SEPARATOR + tag for tag in sorted(leaf.tags)), term_bytes))


def _fit(term: str, term_bytes: int) -> str:
    encoded = term.encode()
    if len(encoded) <= term_bytes:
        return term
    return ("#" + hashlib.sha256(encoded).hexdigest())[:term_bytes]

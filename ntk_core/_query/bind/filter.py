"""A caller's filter, against the declared fields and the keys that a subject may not see."""

from collections.abc import Container
from typing import Any

from ntk_core._data.fields import Field, Fields
from ntk_core._data.metadata import RESERVED_PREFIX, SEPARATOR, splits
from ntk_core._data.times import epoch_seconds, moment_at
from ntk_core._errors import FilterError, show
from ntk_core._filters import ID, And, Filter, In, Leaf, Or, Range, SameSource, map_leaves, simplify


def bind_filter(filter: Filter, fields: Fields, hidden: Container[str]) -> Filter:
    for leaf in filter.leaves():
        is_hidden = leaf.key in hidden or any(head in hidden for head, _ in splits(leaf.key))
        if is_hidden or leaf.key.startswith(RESERVED_PREFIX) or SEPARATOR in leaf.key:
            raise FilterError(
                f"{show(leaf.key)} holds permissions or ntk's own data, and cannot be filtered on "
                "here. The subject's permissions are applied without it."
            )
    return simplify(map_leaves(filter, lambda leaf: _typed(leaf, fields)))


def _typed(tree: Leaf, fields: Fields) -> Filter:
    if tree.key == ID and isinstance(tree, In):  # an integer id is stored as its digits
        return In(ID, [str(value) for value in tree.values])
    if (field := fields.get(tree.key)) is None or isinstance(tree, SameSource):
        return tree
    if isinstance(tree, Range):
        bound = tree.bound if tree.moment is None or field.kind == "str" else moment_at(tree.moment)
        return Range(tree.key, tree.op, _operand(tree.key, field, bound))
    if not isinstance(tree, In):
        return tree
    values = [_operand(tree.key, field, v) for v in (*tree.values, *map(moment_at, tree.moments))]
    if field.kind == "datetime" and len(values) <= 64:  # as ranges, the column can be used
        return Or(*(And(Range(tree.key, ">=", v), Range(tree.key, "<=", v)) for v in values))
    return In(tree.key, values)


def _operand(key: str, field: Field, value: Any) -> Any:
    if field.kind == "datetime":
        if (seconds := epoch_seconds(value)) is not None:
            return moment_at(seconds)
    elif Field("float" if field.kind == "int" else field.kind).read(value) is not None:
        return value
    raise FilterError(f"Field {key!r} is declared as {field}, and cannot match {show(value)}.")

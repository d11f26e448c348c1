"""Declared fields: the metadata that chains and sorts may read."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from types import NoneType, UnionType
from typing import Any, Literal, TypeAlias, Union, get_args, get_origin

from ntk_core import _limits
from ntk_core._checks import is_text
from ntk_core._data.metadata import RESERVED_PREFIX, Scalar, lookup, plain
from ntk_core._data.times import epoch_seconds, looks_like_a_date
from ntk_core._errors import ChunkError, OptionError, show

Kind: TypeAlias = Literal["int", "float", "bool", "str", "datetime"]
CONTENT = "content"

_KINDS: dict[type, Kind] = {
    int: "int",
    float: "float",
    bool: "bool",
    str: "str",
    datetime: "datetime",
    date: "datetime",
}


@dataclass(frozen=True)
class Field:
    kind: Kind
    optional: bool = False

    def __str__(self) -> str:
        return self.kind + (" | None" if self.optional else "")

    def read(self, value: Any) -> Scalar | None:
        """What a chain sees: None if the value is missing or not of this kind."""
        if self.kind == "datetime":
            seconds = epoch_seconds(value)
            if seconds is None:
                seconds = epoch_seconds(plain(value))
            return None if seconds is None else math.floor(seconds)
        kind = type(value)
        if kind is float and self.kind == "float":
            return value if math.isfinite(value) else None
        value = plain(value)
        if self.kind == "float":
            return float(value) if type(value) in (int, float) else None
        return value if type(value).__name__ == self.kind else None


Fields: TypeAlias = Mapping[str, Field]


def parse_fields(declared: Mapping[str, Any] | None) -> dict[str, Field]:
    if declared is None:
        return {}
    if not isinstance(declared, Mapping):
        raise OptionError('fields must be a dict such as {"views": int, "rating": float | None}.')
    _limits.at_most(_limits.FIELDS, len(declared), "Declared fields")
    return {name: _parse_field(name, hint) for name, hint in declared.items()}


def _parse_field(name: str, hint: Any) -> Field:
    if not is_text(name) or name in ("", CONTENT) or name.startswith(("$", RESERVED_PREFIX)):
        raise OptionError(f"{show(name)} cannot name a field; rename that metadata key.")
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    kinds = {_KINDS.get(m) if isinstance(m, type) else None for m in members if m is not NoneType}
    if len(kinds) != 1 or (kind := kinds.pop()) is None:
        raise OptionError(
            f"Field {name!r} must be int, float, bool, str or datetime, with or without `| None`."
        )
    return Field(kind, optional=NoneType in members)


def check_values(fields: Fields, stored: Mapping[str, Any]) -> None:
    for name, field in fields.items():
        value = lookup(stored, name)
        if value is None and not field.optional:
            raise ChunkError(
                f"Field {name!r} has no value. Give one, or declare it as `{field} | None`."
            )
        is_ambiguous = field.kind == "datetime" and looks_like_a_date(value)
        if is_ambiguous or (value is not None and field.read(value) is None):
            forms = " Use a datetime, a date, ISO 8601 text or epoch seconds."
            raise ChunkError(
                f"Field {name!r} is declared as {field} but holds {show(value)}."
                + (forms if field.kind == "datetime" else "")
            )

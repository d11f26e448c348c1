"""Metadata as users write it, to JSON and back.

Each value is stored in a plain JSON form, which is what filters compare. Where that form loses
the Python type (a date, a tuple, 2020.0), a tagged copy under TYPES brings it back.
"""

import base64
import math
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import Path, PurePath
from typing import Any, TypeAlias
from uuid import UUID

import numpy as np

from ntk_core import _limits
from ntk_core._checks import is_pandas
from ntk_core._errors import ChunkError, LimitError, show

Scalar: TypeAlias = str | int | float | bool

RESERVED_PREFIX = "_ntk_"
TYPES = "_ntk_types"
OWNER = "_ntk_owner"
ATTACHMENT = "_ntk_attachment"
ORIGIN = "_ntk_origin"
HOME = "_ntk_home"
STAMP = "_ntk_stamp"
SEPARATOR = "\x1f"
USE_A_FOLDER = "A long list of names belongs in a folder (set_folder), or in a group."

_MICROSECOND = timedelta(microseconds=1)
# The tag is stored, so entries may be added but never renamed. A datetime is a date: order counts.
_SPELLINGS: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "float": (float, repr, float),
    "int": (int, hex, lambda text: int(text, 16)),
    "datetime": (datetime, datetime.isoformat, datetime.fromisoformat),
    "date": (date, date.isoformat, date.fromisoformat),
    "time": (time, time.isoformat, time.fromisoformat),
    "timedelta": (timedelta, lambda d: str(d // _MICROSECOND), lambda n: int(n) * _MICROSECOND),
    "decimal": (Decimal, str, Decimal),
    "uuid": (UUID, str, UUID),
    "path": (PurePath, str, Path),
    "bytes": (bytes, lambda raw: base64.b64encode(raw).decode(), base64.b64decode),
}
_CONTAINERS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_INT64 = range(-(2**63), 2**63)


def to_json(metadata: Mapping[str, Any], *, is_limited: bool = True) -> dict[str, Any]:
    stored, types, encoder = {}, {}, _Encoder(_limits.METADATA_BYTES if is_limited else math.inf)
    for key, value in metadata.items():
        if not isinstance(key, str) or SEPARATOR in key or key.startswith(RESERVED_PREFIX):
            raise ChunkError(
                f"Metadata key {show(key)} cannot be used: a key is a string that does not start "
                f"with {RESERVED_PREFIX!r} or hold U+001F."
            )
        try:
            stored[str.__str__(key)], tagged = encoder.encode(value)
            if tagged:
                _restore(tagged)  # what cannot be read back would fail every search that finds it
                types[key] = tagged
        except TypeError as error:
            kind = type(error) if isinstance(error, LimitError) else ChunkError
            raise kind(f"Metadata key {show(key)}: {error}") from None
    return {**stored, TYPES: types} if types else stored


def from_json(stored: dict[str, Any]) -> dict[str, Any]:
    """Restore the types, in place."""
    for key, tagged in stored.pop(TYPES, {}).items():
        if key in stored:
            stored[key] = _restore(tagged)
    return stored


def plain(value: Any) -> Any:
    """The JSON form of one value. Raises TypeError if it has none."""
    kind = type(value)
    is_plain = kind is str or value is None or (kind is int and value in _INT64)
    return value if is_plain else _Encoder().encode(value)[0]


def tag(value: Any) -> str | None:
    """A JSON scalar as text that is equal only for equal values: 1, "1" and True all differ."""
    if isinstance(value, str):
        return "s:" + value
    if isinstance(value, bool):
        return f"b:{value}"
    if isinstance(value, int):
        return f"i:{value}"
    return f"f:{value!r}" if isinstance(value, float) else None


def lookup(metadata: Mapping[str, Any], key: str) -> Any:
    """The value under a key or, if there is no such key, at that dotted path. None if neither.

    A path through a list of dicts gives a list of what each of them has.
    """
    if key in metadata or "." not in key:
        return metadata.get(key)
    for head, rest in splits(key):
        inner = metadata.get(head)
        if isinstance(inner, Mapping):
            found = lookup(inner, rest)
        elif isinstance(inner, list | tuple):
            each = (lookup(item, rest) for item in inner if isinstance(item, Mapping))
            lists = (one if isinstance(one, list) else [one] for one in each if one is not None)
            found = [value for values in lists for value in values] or None
        else:
            continue
        if found is not None:
            return found
    return None


def splits(path: str) -> list[tuple[str, str]]:
    """Each way to read "a.b.c" as a key and the rest of a path."""
    return [(path[:i], path[i + 1 :]) for i, mark in enumerate(path) if mark == "."]


def terms(stored: Mapping[str, Any]) -> tuple[str, ...]:
    """One term for each scalar in the metadata or in one of its lists."""
    found = {
        key + SEPARATOR + tagged: None
        for key, value in stored.items()
        for item in (value if isinstance(value, list) else (value,))
        if (tagged := tag(item))
    }
    return tuple(found)


def is_portable(term: str) -> bool:
    """Whether the server layout has this term: it keeps those of strings and integers."""
    return term.partition(SEPARATOR)[2][0] in "si"


class _Encoder:
    def __init__(self, room: float = _limits.METADATA_BYTES) -> None:
        self._room = room  # no more than this is walked, whatever is given

    def encode(self, value: Any, depth: int = 0) -> tuple[Any, list[Any] | None]:
        """The JSON form, and the tagged copy if one is needed."""
        self._room -= 1 + (len(value) if isinstance(value, (str, bytes)) else 0)
        if self._room < 0:
            raise LimitError(
                f"metadata is over the limit of {_limits.METADATA_BYTES:,} bytes. {USE_A_FOLDER}"
            )
        kind = type(value)
        if kind is str or kind is bool or value is None or (kind is int and value in _INT64):
            return value, None
        if kind is float and math.isfinite(value) and not value.is_integer():
            return value, None
        if kind is list and {*map(type, value)} <= {str}:  # every ACL is one of these
            self._room -= len(value) + sum(map(len, value))
            if self._room >= 0:
                return value.copy(), None
        _limits.at_most(_limits.NESTING, depth, "levels of nesting")
        if (native := _native(value)) is not value:
            return self.encode(native, depth + 1)
        if isinstance(value, Mapping):
            return self._mapping(value, depth + 1)
        for name, container in _CONTAINERS.items():
            if isinstance(value, container):
                items = [self.encode(item, depth + 1) for item in value]  # type: ignore[attr-defined]
                exact = name == "list" and not any(tagged for _, tagged in items)
                return [item for item, _ in items], None if exact else [name, [*map(_copy, items)]]
        for name, (spelled, write, _) in _SPELLINGS.items():
            if isinstance(value, spelled):
                return _comparable(value, write(value)), [name, write(value)]
        raise TypeError(f"{show(value)} cannot be stored; convert it to a string, list or dict.")

    def _mapping(self, value: Mapping[Any, Any], depth: int) -> tuple[Any, list[Any] | None]:
        pairs = [(self.encode(k, depth), self.encode(v, depth)) for k, v in value.items()]
        exact = all(type(k[0]) is str and not k[1] and not v[1] for k, v in pairs)
        tagged = None if exact else ["dict", [[_copy(k), _copy(v)] for k, v in pairs]]
        return {str(k[0]): v[0] for k, v in pairs}, tagged


def _native(value: Any) -> Any:
    """NumPy, pandas and enum values as the Python values that they stand for."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, np.datetime64 | np.timedelta64):
        return value.astype(value.dtype.name.partition("[")[0] + "[us]").item()
    if isinstance(value, np.ndarray) or is_pandas(value, "Series", "Index"):
        _limits.at_most(_limits.METADATA_BYTES, value.size, "items in an array")
        return list(value) if value.ndim else value[()]
    if isinstance(value, np.floating):
        return float(str(value))  # float32(0.1) means 0.1, not 0.10000000149
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Enum):
        return value.value
    return str.__str__(value) if isinstance(value, str) else value


def _comparable(value: Any, text: str) -> Scalar | None:
    """Numbers stay numbers, and whole ones become integers so that 2020.0 equals 2020."""
    if not isinstance(value, float | Decimal):
        return text
    if isinstance(value, Decimal) and not value.is_finite():
        return None
    if not math.isfinite(value):
        return None
    return int(value) if -(2**63) < value < 2**63 and value == int(value) else float(value)


def _copy(encoded: tuple[Any, list[Any] | None]) -> list[Any]:
    return encoded[1] or ["json", encoded[0]]


def _restore(tagged: list[Any]) -> Any:
    name, payload = tagged
    if name in _SPELLINGS:
        return _SPELLINGS[name][2](payload)
    if name in _CONTAINERS:
        return _CONTAINERS[name](map(_restore, payload))
    return {_restore(k): _restore(v) for k, v in payload} if name == "dict" else payload

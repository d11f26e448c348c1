"""Checks on single arguments, shared by every door so that each mistake has one message."""

import math
import sys
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from typing import Any, TypeVar
from uuid import UUID

import numpy as np

from ntk_core._errors import InputError, OptionError, choices, show
from ntk_core._limits import at_most

Name = TypeVar("Name", bound=str)


def whole_number(value: Any, name: str, least: int, error: type[InputError] = OptionError) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise error(f"{name} must be a whole number, {least} or more; got {show(value)}.")
    return min(int(value), 2**62)


def number(
    value: Any,
    name: str,
    low: float = -math.inf,
    high: float = math.inf,
    error: type[InputError] = OptionError,
) -> float:
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_real and low <= value <= high and abs(value) < 10**300):
        bounds = "" if (low, high) == (-math.inf, math.inf) else f" from {low:g} to {high:g}"
        raise error(f"{name} must be a finite number{bounds}; got {show(value)}.")
    return float(value)


def size(value: Any, name: str, most: int, least: int = 1) -> int:
    checked = whole_number(value, name, least)
    at_most(most, checked, name)
    return checked


def flag(value: Any, name: str, error: type[InputError] = OptionError) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise error(f"{name} must be true or false; got {show(value)}.")
    return bool(value)


def one_of(
    value: Any, name: str, known: Collection[Name], error: type[InputError] = OptionError
) -> Name:
    for candidate in known:
        if isinstance(value, str) and value == candidate:
            return candidate
    raise error(f"Unknown {name} {show(value)}. {choices(value, known)}")


def known_keys(
    given: Any, name: str, known: Collection[str], error: type[InputError] = OptionError
) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        raise error(f"Expected a dict of {name}s; got {show(given)}.")
    for key in given:
        one_of(key, name, known, error)
    return given


def is_text(value: object) -> bool:
    """Whether this is a string that UTF-8 can carry, which one with half a surrogate is not."""
    if not isinstance(value, str):
        return False
    try:
        return value.isascii() or bool(value.encode())
    except UnicodeEncodeError:
        return False


def repaired(text: str) -> str:
    """With U+FFFD for each half of a surrogate pair, which PDF readers sometimes give."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def is_pandas(value: object, *kinds: str) -> bool:
    """Whether this is a pandas `DataFrame`, `Series` or the like, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, k) for k in kinds))


def is_many(value: object) -> bool:
    """Whether this is a list in spirit: a set, a tuple, an array, a generator."""
    return type(value) is list or (
        isinstance(value, Iterable)
        and not isinstance(value, str | bytes | bytearray | Mapping)
        and not is_pandas(value, "DataFrame")
        and not hasattr(type(value), "model_fields")  # a pydantic model yields its fields
        and getattr(value, "ndim", 1) > 0
    )


def chunk_id(value: object, error: type[InputError] = OptionError) -> str:
    if isinstance(value, str) and value and is_text(value):
        return str.__str__(value)
    if isinstance(value, Integral | UUID) and not isinstance(value, bool):
        return str(value)
    raise error(f"An id must be a non-empty string, an integer or a UUID; got {show(value)}.")


def chunk_ids(values: Any) -> list[str]:
    """One id or many, in order, without repeats."""
    return list(dict.fromkeys(map(chunk_id, values if is_many(values) else [values])))

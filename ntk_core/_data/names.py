"""The access lists, and how the names in them are compared."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import regex

EVERYONE = "*"
GRANTS = ("allowed_users", "allowed_groups")
DENIALS = ("denied_users", "denied_groups")
ACL_KEYS = frozenset(GRANTS + DENIALS)
FOLDER_KEYS = INHERITS, REQUIRES, UNTIL = "inherits_access", "requires_access", "readable_until"
ALLOW_LISTS = (*GRANTS, INHERITS)
LISTS = ACL_KEYS | {INHERITS}
RESTRICTIONS = frozenset({*DENIALS, REQUIRES, UNTIL})
"""The keys that can only keep readers out."""

_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}]")
_PADDING = regex.compile(r"^[\s\ufeff]+|(?<![\s\ufeff])[\s\ufeff]+$")
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_SEVERAL = re.compile(r"[,;\t\r\n]|^[\[{(]")
_JSON = re.compile(r"""\[\s*(["'].*)?\]|\{\s*["'].*\}""", re.DOTALL)
_DISTINGUISHED_NAME = re.compile(r"\w+=(\\.|[^,;\\\n])+(, ?\w+=(\\.|[^,;\\\n])+)+")


def comparable(key: str, name: str) -> str:
    """A name in the list under `key`, in the form in which it is compared."""
    return loose(name) if key in DENIALS else strict(name) if key in GRANTS else name


@lru_cache(maxsize=2**16)
def strict(name: str) -> str:
    """For allow lists. People may choose their own names, so only an address has no case."""
    return name.translate(_ASCII_LOWER) if _ADDRESS.fullmatch(name) else name


@lru_cache(maxsize=2**16)
def loose(name: str) -> str:
    """For deny lists, where a near miss would be a leak."""
    visible = unicodedata.normalize("NFKD", _INVISIBLE.sub("", name))
    # Turkish has two i's, and a name that was upper-cased elsewhere may have lost which it had.
    folded = visible.casefold().replace("ı", "i").replace("i\u0307", "i")
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def trimmed(name: str) -> str:
    stripped = name.strip()
    return stripped if stripped.isascii() else _PADDING.sub("", name)


def names_in(value: Any) -> Collection[str] | None:
    """The names in a stored list, or None if it cannot be read as one."""
    if isinstance(value, str):
        return (value,)
    readable = isinstance(value, (list, tuple, set, frozenset)) and {*map(type, value)} <= {str}
    return value if readable else None


def looks_like_several(name: str, *, of_groups: bool) -> bool:
    """Whether a lone string is more likely a list that was never split."""
    # "auth0|42" is one user's id, but "a|b" is more likely two groups than one.
    several = _SEVERAL.search(trimmed(name)) or (of_groups and "|" in name)
    if several and _DISTINGUISHED_NAME.fullmatch(name):
        return len(re.findall(r"(?i)\bdc=\w+, ?(?!dc=)\w+=", name)) > 0  # one ends, another begins
    return bool(several)


def is_json(name: str) -> bool:
    return bool(_JSON.fullmatch(trimmed(name)))

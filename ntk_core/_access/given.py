"""Permissions as a caller wrote them, checked and cleaned."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from ntk_core import _limits
from ntk_core._access.authorizers import tenant_name
from ntk_core._access.lists import narrowest
from ntk_core._access.loaders import LOADER_KEYS, loaders_lists
from ntk_core._access.policy import Policy
from ntk_core._checks import is_many, is_text, known_keys
from ntk_core._data.folders import expiry
from ntk_core._data.metadata import from_json, to_json
from ntk_core._data.names import (
    ACL_KEYS,
    ALLOW_LISTS,
    DENIALS,
    EVERYONE,
    FOLDER_KEYS,
    GRANTS,
    INHERITS,
    LISTS,
    REQUIRES,
    RESTRICTIONS,
    UNTIL,
    is_json,
    looks_like_several,
    loose,
    trimmed,
)
from ntk_core._data.times import looks_like_a_date
from ntk_core._errors import InvalidPermissionsError, MissingPermissionsError, show, wrap_errors

_OUR_KEYS = ACL_KEYS.union(FOLDER_KEYS)


class ListInForce(list[str]):
    """An access list as a read showed it, after changes by hand.

    Written back as it is, it is no news from the document's source, and must not be taken for any.
    """

    def __init__(self, names: Any = ()) -> None:
        super().__init__(names)
        self.as_read = list(self)


@dataclass(frozen=True, slots=True)
class Given:
    permissions: dict[str, Any]
    is_read_back: bool = False
    """Its lists are those that were in force when it was read from a store."""


def given_permissions(policy: Policy, metadata: Mapping[str, Any]) -> Given:
    """What a chunk's metadata says about who may read it: in our keys, or in a loader's."""
    lists = [metadata[key] for key in LISTS if key in metadata]
    is_read_back = bool(lists) and all(type(v) is ListInForce and v == v.as_read for v in lists)
    found = _cleaned(
        policy, {k: v for k, v in metadata.items() if k in policy.keys or k in _OUR_KEYS}
    )
    if policy.permissions_from is None:
        refuse_misspelt_keys(policy, metadata)
    else:
        found = _with_those_of_the_function(policy, metadata, found)
    is_for_authorizer = not LOADER_KEYS.isdisjoint(policy.traits.keys)
    if found.keys().isdisjoint(ALLOW_LISTS) and not is_for_authorizer:
        found |= _cleaned(policy, loaders_lists(metadata))
    return Given(found, is_read_back)


def _with_those_of_the_function(
    policy: Policy, metadata: Mapping[str, Any], own: dict[str, Any]
) -> dict[str, Any]:
    assert policy.permissions_from is not None
    watched = _Watched(metadata)
    with wrap_errors(InvalidPermissionsError, "permissions_from"):
        answer = policy.permissions_from(watched)
    refuse_misspelt_keys(policy, {k: v for k, v in metadata.items() if k not in watched.read})
    if answer is None or answer == {}:
        return own
    made = clean_permissions(policy, answer)
    if own.keys().isdisjoint(ALLOW_LISTS) or made.keys().isdisjoint(ALLOW_LISTS):
        only_lists = {key: names for key, names in (own | made).items() if key in ALLOW_LISTS}
        return narrowest(own | only_lists, made | only_lists)
    return narrowest(own, made)


class _Watched(dict[str, Any]):
    """A key that `permissions_from` reads is no misspelling, however like one of ours it is."""

    def __init__(self, metadata: Mapping[str, Any]) -> None:
        super().__init__(metadata)
        self.read: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        self.read.add(key)
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        self.read.add(key)
        return super().get(key, default)


def clean_permissions(policy: Policy, permissions: Any) -> dict[str, Any]:
    """Permissions that are given on their own, apart from other metadata."""
    known_keys(permissions, "permission key", policy.keys, InvalidPermissionsError)
    if not permissions:
        raise MissingPermissionsError(f"Name one or more of: {', '.join(policy.keys)}.")
    return _cleaned(policy, permissions)


def _cleaned(policy: Policy, permissions: Mapping[str, Any]) -> dict[str, Any]:
    cleaned = {}
    for key, value in permissions.items():
        if key in ACL_KEYS:
            value = _clean_names(key, value)
        elif key in (INHERITS, REQUIRES):
            value = _clean_folders(key, value)
        elif key == UNTIL:
            value = _clean_time(value)
        elif key in policy.traits.tenant_keys and (value := tenant_name(value)) is None:
            raise InvalidPermissionsError(f"{key} must be one non-empty string or integer.")
        else:  # as it will be read back, so that the two can be compared
            value = from_json(to_json({key: value}))[key]
        if key in policy.keys:
            cleaned[key] = value
        elif not _changes_nothing(policy, key, value):
            raise InvalidPermissionsError(
                f"This store's authorizer would not enforce {key}. Leave it out, or use "
                "AllOf(your_authorizer, MetadataACLAuthorizer())."
            )
    return cleaned


def _changes_nothing(policy: Policy, key: str, names: list[str]) -> bool:
    """Whether a list that nothing enforces could keep nobody out."""
    if key in RESTRICTIONS:
        return not names
    has_other_list = any(other in policy.keys for other in GRANTS)
    return (key in GRANTS and EVERYONE in names) or (has_other_list and not names)


def _clean_names(key: str, value: Any) -> list[str]:
    # An iterator would be empty the second time that it is read, and a deny list would be lost.
    is_a_list = type(value) is list or (is_many(value) and isinstance(value, Collection))
    given = list(value) if is_a_list else [value]
    if not all(map(is_text, given)):
        raise InvalidPermissionsError(
            f"{key} must be a name or a list of names, each a string. For nobody, use []."
        )
    if isinstance(value, str) and looks_like_several(value, of_groups=key.endswith("groups")):
        raise InvalidPermissionsError(
            f"{key} is one string that looks like several names, and would match nobody. Pass a "
            "list of names. Inside a list, a comma is part of the name."
        )
    return list({_clean_name(key, str.__str__(name)): None for name in given})


@lru_cache(maxsize=2**16)
def _clean_name(key: str, given: str) -> str:
    name = trimmed(given)
    if not loose(name):
        raise InvalidPermissionsError(f"{key} holds a blank name. For nobody, use [].")
    if is_json(name):
        raise InvalidPermissionsError(
            f"{key} holds JSON text in place of a name, and would match nobody. Parse it first."
        )
    if loose(name) == EVERYONE and key != "allowed_groups":
        raise InvalidPermissionsError(f"'*' means everyone in allowed_groups alone, not in {key}.")
    return name


def _clean_folders(key: str, value: Any) -> list[str]:
    if isinstance(value, str) and is_json(value):
        raise InvalidPermissionsError(f"{key} holds JSON text in place of names. Parse it first.")
    given = value if is_many(value) and isinstance(value, Collection) else [value]
    return list(dict.fromkeys(map(folder_name, given)))


def folder_name(given: Any) -> str:
    """A file system may spell one name in either Unicode form."""
    if not is_text(given) or not (
        name := unicodedata.normalize("NFC", trimmed(str.__str__(given)))
    ):
        raise InvalidPermissionsError(
            f"A folder's name must be a string that is not blank; got {show(given)}. Convert a "
            "path or a number with str()."
        )
    _limits.at_most(_limits.KEY_CHARACTERS, len(name), "Characters in a folder's name")
    return name


def _clean_time(given: Any) -> Any:
    # A missing value of NumPy or pandas is more likely a date that was not parsed than "never".
    value = from_json(to_json({UNTIL: given}))[UNTIL]
    if given is not None and (
        not math.isfinite(expiry({UNTIL: value})) or looks_like_a_date(value)
    ):
        raise InvalidPermissionsError(
            f"{UNTIL} must be a datetime, a date, ISO 8601 text such as '2027-01-31T17:00Z', epoch "
            f"seconds, or None for no end; got {show(given)}."
        )
    return value


_OTHER_WORDS = {  # for keys that restrict
    "den(y|ied)(list|to)?|(block|black)list": "denied_users",
    "require[sd]?(user|group)s?": REQUIRES,
    "(allowed|visible|access|shared)until": UNTIL,
}


def refuse_misspelt_keys(policy: Policy, metadata: Mapping[str, Any]) -> None:
    """A deny list under a misspelt key would be ignored, and that is a leak."""
    keys = policy.keys
    for key, value in metadata.items():
        if key in policy.hidden_keys or not isinstance(key, str):
            continue
        if type(value) is dict and (nested := value.keys() & DENIALS):
            raise InvalidPermissionsError(
                f"{min(nested)!r} is inside {show(key)}, where it would not be enforced. Move it "
                "to the top level of the metadata."
            )
        if meant := _resembles(key[:80], keys, isinstance(value, str | list)):
            # Beside a real "tenant", "tenant_id" is ordinary metadata.
            if meant in metadata and meant not in DENIALS and _letters(key) != _letters(meant):
                continue
            raise InvalidPermissionsError(
                f"Metadata key {show(key)} looks like the permission key {meant!r}, and would not "
                "be enforced. Correct it, or give it a less similar name."
            )


@lru_cache(maxsize=4096)
def _resembles(key: str, keys: tuple[str, ...], may_hold_names: bool) -> str | None:
    for pattern, meant in _OTHER_WORDS.items():
        if may_hold_names and meant in keys and re.fullmatch(pattern, _letters(key)):
            return meant
    spelt = {_letters(known): known for known in keys}
    letters = re.sub(r"^(users?|groups?)(.+)", r"\2\1", _letters(key))
    letters = re.sub(r"^(deny|blocked|disallowed|excluded|forbidden|notallowed)", "denied", letters)
    for reading in (_letters(key), letters):
        close = get_close_matches(reading, spelt, n=1, cutoff=0.84)
        if close and close[0][:1] == reading[:1]:
            return spelt[close[0]]
    return None


def _letters(key: str) -> str:
    return re.sub(r"[\W_]", "", key.casefold())

"""What the allow lists and deny lists mean."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from ntk_core._access.subject import Identity, Subject, identity_of
from ntk_core._data.folders import expiry
from ntk_core._data.names import (
    ALLOW_LISTS,
    DENIALS,
    EVERYONE,
    GRANTS,
    INHERITS,
    LISTS,
    REQUIRES,
    UNTIL,
    comparable,
    names_in,
)
from ntk_core._data.records import BOTH, marked
from ntk_core._filters import And, Filter, In, Names, Not, Or


def is_granted(subject: Subject, metadata: Mapping[str, Any]) -> bool:
    return any(matches(subject, metadata, key) for key in GRANTS if key in metadata)


def is_denied(subject: Subject, metadata: Mapping[str, Any], keys: Any = DENIALS) -> bool:
    """Whether a deny list names the subject. One that cannot be read names everyone."""
    return any(
        names_in(metadata[key]) is None or matches(subject, metadata, key)
        for key in keys
        if key in metadata
    )


def matches(subject: Subject, metadata: Mapping[str, Any], key: str) -> list[str]:
    """The names in one list that stand for the subject."""
    own = own_names(identity_of(subject))[key]
    return [name for name in names_in(metadata.get(key)) or () if comparable(key, name) in own]


@lru_cache(maxsize=256)
def own_names(who: Identity) -> dict[str, frozenset[str]]:
    """For each list, the names that stand for the subject, as that list compares them."""
    names = {
        "allowed_users": [*who.users],
        "allowed_groups": [*who.groups, EVERYONE],
        "denied_users": [*who.users, *who.unproven, EVERYONE],
        "denied_groups": [*who.groups, EVERYONE],
    }
    return {key: frozenset(comparable(key, name) for name in own) for key, own in names.items()}


@lru_cache(maxsize=256)
def granted_filter(who: Identity) -> Filter:
    own = {"allowed_users": [*who.users], "allowed_groups": [*who.groups, EVERYONE]}
    on_either_list = [marked(key, name) for key, names in own.items() for name in names]
    return Or(
        *(Names(key, names) for key, names in own.items()),
        And(*(In(key, on_either_list) for key in BOTH)),
    )


@lru_cache(maxsize=256)
def not_denied_filter(who: Identity) -> Filter:
    return Not(Names("denied_users", who.users | who.unproven), Names("denied_groups", who.groups))


def common(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, list[str]]:
    """The widest allow lists that name nobody whom either of these leaves out."""
    keys = [key for key in ALLOW_LISTS if key in first or key in second]
    if is_public(second) or is_public(first):
        narrower = first if is_public(second) else second
        return {key: list_in(narrower, key) for key in keys}
    return {key: among(key, list_in(first, key), list_in(second, key)) for key in keys}


def narrowest(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """The allow lists in common and all the restrictions. Of any other key, the second value."""

    def in_either(key: str) -> list[str]:
        return joined(list_in(first, key), list_in(second, key))

    merged = {**first, **second, **common(first, second)}
    merged |= {key: in_either(key) for key in (*DENIALS, REQUIRES) if key in merged}
    # A folder's denials must not end with its grants, and only a requirement can keep them.
    lost = without(INHERITS, in_either(INHERITS), list_in(merged, INHERITS))
    if lost and any(merged.get(key) for key in ALLOW_LISTS):
        merged[REQUIRES] = joined(in_either(REQUIRES), lost)
    if UNTIL in merged:
        merged[UNTIL] = min(first, second, key=expiry).get(UNTIL)
    return merged


def same_grants(
    first: Mapping[str, Any], second: Mapping[str, Any], keys: Iterable[str] = ALLOW_LISTS
) -> bool:
    return all(
        first.get(key) == second.get(key)
        or _as_set(key, list_in(first, key)) == _as_set(key, list_in(second, key))
        for key in keys
    )


def are_alike(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    return (
        same_grants(first, second)
        # Beside a user's authorizer, no list at all keeps nobody out, and an empty one everybody.
        and first.keys().isdisjoint(ALLOW_LISTS) == second.keys().isdisjoint(ALLOW_LISTS)
        and all({*list_in(first, key)} == {*list_in(second, key)} for key in DENIALS)
        and all(first.get(key) == second.get(key) for key in (first.keys() | second) - LISTS)
    )


def is_public(permissions: Mapping[str, Any]) -> bool:
    return EVERYONE in list_in(permissions, "allowed_groups")


def list_in(permissions: Mapping[str, Any], key: str) -> list[str]:
    return list(names_in(permissions.get(key)) or ())


def among(key: str, names: Any, others: Any) -> list[str]:
    wanted = _as_set(key, others)
    return [name for name in names if comparable(key, name) in wanted]


def without(key: str, names: Any, others: Any) -> list[str]:
    unwanted = _as_set(key, others)
    return [name for name in names if comparable(key, name) not in unwanted]


def joined(*lists: Any) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))


def _as_set(key: str, names: Any) -> set[str]:
    return {comparable(key, name) for name in names}

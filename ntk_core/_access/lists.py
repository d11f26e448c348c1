"""What the allow lists and deny lists mean."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ntk_core._access.subject import Subject
from ntk_core._data.names import DENIALS, EVERYONE, GRANTS, comparable, names_in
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
    own = _own_names(subject.id, subject.groups)[key]
    return [name for name in names_in(metadata.get(key)) or () if comparable(key, name) in own]


@lru_cache(maxsize=256)
def _own_names(id: str, groups: frozenset[str]) -> dict[str, frozenset[str]]:
    names = {
        "allowed_users": [id],
        "allowed_groups": [*groups, EVERYONE],
        "denied_users": [id, EVERYONE],
        "denied_groups": [*groups, EVERYONE],
    }
    return {key: frozenset(comparable(key, name) for name in own) for key, own in names.items()}


@lru_cache(maxsize=256)
def granted_filter(id: str, groups: frozenset[str]) -> Filter:
    own = {"allowed_users": [id], "allowed_groups": [*groups, EVERYONE]}
    on_either_list = [marked(key, name) for key, names in own.items() for name in names]
    return Or(
        *(Names(key, names) for key, names in own.items()),
        And(*(In(key, on_either_list) for key in BOTH)),
    )


@lru_cache(maxsize=256)
def not_denied_filter(id: str, groups: frozenset[str]) -> Filter:
    return Not(Names("denied_users", id), Names("denied_groups", groups))


def common(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, list[str]]:
    """The widest allow lists that let in nobody whom either of these would keep out."""
    if is_public(second) or is_public(first):
        narrower = first if is_public(second) else second
        return {key: list_in(narrower, key) for key in GRANTS if key in first or key in second}
    return {
        key: among(key, list_in(first, key), list_in(second, key))
        for key in GRANTS
        if key in first or key in second
    }


def narrowest(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """The allow lists in common and all the denials. Of any other key, the second value."""
    denials = {
        key: joined(list_in(first, key), list_in(second, key))
        for key in DENIALS
        if key in first or key in second
    }
    return {**first, **second, **common(first, second), **denials}


def same_grants(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    return all(
        first.get(key) == second.get(key)
        or _as_set(key, list_in(first, key)) == _as_set(key, list_in(second, key))
        for key in GRANTS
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

"""The permissions that are in force: what ingest said, with the changes by hand laid over it."""

from collections.abc import Mapping, Sequence
from typing import Any

from ntk_core._access.lists import (
    among,
    common,
    joined,
    list_in,
    same_grants,
    without,
)
from ntk_core._access.policy import Policy, owner_id
from ntk_core._data.changes import Change, Changes
from ntk_core._data.names import ALLOW_LISTS, DENIALS, GRANTS, INHERITS, names_in
from ntk_core._data.records import UNCHANGED, InForce
from ntk_core._data.rows import NEVER_SAID, Row


def in_force(row: Row, changes: Sequence[Change]) -> InForce:
    """`changes` are those that cover the row, oldest first."""
    if not changes:
        return UNCHANGED
    by_key: dict[str, list[Change]] = {}
    for change in changes:
        if change.verb != "reset":
            by_key.setdefault(change.key, []).append(change)
        elif may_widen(change, row):
            by_key.clear()

    # A reader must pass both. They differ where a change by hand is allowed only to narrow.
    by_hand: dict[str, Any] = {}
    otherwise: dict[str, Any] = {}
    for key, on_key in by_key.items():
        if key in DENIALS:
            by_hand[key] = otherwise[key] = _deny_list(row, key, on_key)
        elif key in ALLOW_LISTS:
            by_hand[key], otherwise[key] = _allow_lists(row, key, on_key)
        else:
            _set_other_key(row, on_key, by_hand, otherwise)
    if by_hand == otherwise:
        return InForce(by_hand)
    # What was taken away by hand is missing from the first set. Were it missing from the second
    # too, it would return there with the next ingest, and that could let somebody in.
    for key in otherwise.keys() & set(GRANTS):
        otherwise[key] = joined(list_in(row.metadata, key), otherwise[key])
    return _both(row, by_hand, otherwise)


def metadata_in_force(row: Row, changes: Changes) -> dict[str, Any]:
    changed = in_force(row, changes.on(row)).changed
    return {**row.metadata, **changed} if changed else row.metadata


def permissions_in_force(row: Row, changes: Changes, policy: Policy) -> dict[str, Any]:
    """As an administrator is shown them. The lists may be those of changes that are in memory."""
    first, *second = in_force(row, changes.on(row)).sets(row)
    permissions = policy.permissions_in(first)
    if second:
        permissions["and_also"] = policy.permissions_in(second[0])
    if row.owner:
        permissions["owner"] = owner_id(row.owner)
    return permissions


def may_widen(change: Change, row: Row) -> bool:
    """Whether the change holds in full for this row, or only as far as it narrows."""
    is_rewritten = row.origin.written >= change.order
    return (
        change.may_widen
        and change.target.is_in_document(row)
        and not (change.has_twins and change.target.chunk != row.id)
        and not (row.owner is not None and is_rewritten)  # what a subject writes is private
    )


def repeats_the_old(change: Change, row: Row) -> bool:
    """Whether ingest says of the row what it said before a "set", or says nothing."""
    if change.is_outdated:
        return False
    if row.origin.said == NEVER_SAID:
        return True
    if change.key in ALLOW_LISTS:
        return any(same_grants(before, row.metadata) for before in change.before)
    old_values = (before.get(change.key) for before in change.before)
    return row.metadata.get(change.key) in (*old_values, change.value)


def _deny_list(row: Row, key: str, changes: list[Change]) -> Any:
    said = row.metadata.get(key, [])
    if names_in(said) is None:  # it denies everyone, and must go on doing so
        return said
    by_ingest, by_hand = list_in(row.metadata, key), list[str]()
    for change in changes:
        if change.verb == "deny":
            by_hand = joined(by_hand, change.value)
        elif may_widen(change, row):
            by_hand = without(key, by_hand, change.value)
            if row.origin.said < change.order:  # otherwise ingest has denied them again
                by_ingest = without(key, by_ingest, change.value)
    return joined(by_ingest, by_hand)


def _allow_lists(row: Row, key: str, changes: list[Change]) -> tuple[list[str], list[str]]:
    said = by_hand = otherwise = list_in(row.metadata, key)
    granted: list[str] = []
    for change in changes:
        if change.verb == "grant":
            granted = joined(granted, change.value) if may_widen(change, row) else granted
            continue
        granted = among(key, granted, change.value)
        if not repeats_the_old(change, row):
            by_hand = without(key, by_hand, change.taken_out)
            otherwise = without(key, otherwise, change.taken_out)
        elif may_widen(change, row):
            is_said_again = row.origin.said >= change.order
            by_hand, otherwise = change.value, said if is_said_again else change.value
        elif by_hand == otherwise:
            by_hand = change.value
        else:
            by_hand = common({key: by_hand}, {key: change.value})[key]
    return joined(by_hand, granted), joined(otherwise, granted)


def _set_other_key(
    row: Row, changes: list[Change], by_hand: dict[str, Any], otherwise: dict[str, Any]
) -> None:
    """Only the authorizer knows which of two such values is the narrower."""
    for change in changes:
        if repeats_the_old(change, row):
            by_hand[change.key] = change.value
            if may_widen(change, row):
                otherwise[change.key] = change.value
            elif (
                change.key in change.target.tenants and row.metadata.get(change.key) != change.value
            ):
                by_hand[change.key] = otherwise[change.key] = None  # no reader is in both tenants


def _both(row: Row, by_hand: dict[str, Any], otherwise: dict[str, Any]) -> InForce:
    first, second = row.metadata | by_hand, row.metadata | otherwise
    shown = by_hand | (common(first, second) if not by_hand.keys().isdisjoint(ALLOW_LISTS) else {})
    one_says_it = any(same_grants(row.metadata | shown, one) for one in (first, second))
    # Each side's folders bring denials of their own, so neither can stand for the other.
    if (
        one_says_it
        and same_grants(first, second, [INHERITS])
        and _same_but_for_lists(first, second)
    ):
        return InForce(shown)
    return InForce(shown, (first, second))


def _same_but_for_lists(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    return all(
        key in ALLOW_LISTS or (key in second and (value is second[key] or value == second[key]))
        for key, value in first.items()
    )

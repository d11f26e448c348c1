"""The one place that decides which permissions and owner a chunk is stored with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from ntk_core._access.given import Given
from ntk_core._access.in_force import metadata_in_force
from ntk_core._access.lists import among, are_alike, joined, list_in, narrowest, same_grants
from ntk_core._access.loaders import loaders_lists, lookalike_in
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Changes
from ntk_core._data.metadata import to_json
from ntk_core._data.names import (
    ALLOW_LISTS,
    DENIALS,
    FOLDER_KEYS,
    GRANTS,
    LISTS,
    RESTRICTIONS,
)
from ntk_core._data.rows import NEVER_SAID, Row
from ntk_core._errors import (
    ForbiddenError,
    InvalidPermissionsError,
    MissingPermissionsError,
    show,
)


@dataclass(frozen=True)
class Stored:
    """What is already in the collection, as far as it bears on one new chunk."""

    changes: Changes
    same_id: Row | None = None
    same_text: Sequence[Row] = ()
    """With the same source and owner, in any tenant."""
    replaced: Sequence[Row] = ()
    """The old chunks of a document that this write replaces."""


def decide(chunk: Row, given: Given, stored: Stored, policy: Policy, *, by_subject: bool) -> Row:
    """The row to store for a chunk, or an error if storing it could widen access by accident.

    `chunk` has the metadata as it was written, and `given` the permissions that were found in
    that. What is decided is ingest's word. Changes by hand are laid over it on every read.
    """
    if by_subject:
        _refuse_more_than_an_upload(chunk, given, stored.same_id)
        permissions: dict[str, Any] = {}
        said = chunk.origin.said
    else:
        permissions, said = _permissions(chunk, given, stored, policy)
        permissions |= _default_denials(permissions, policy)
        if stored.same_id is not None:
            _refuse_moving_tenant(permissions, stored.same_id, stored.changes, policy)
    metadata = {k: v for k, v in chunk.metadata.items() if k not in policy.keys} | permissions
    origin = chunk.origin if said == chunk.origin.said else chunk.origin._replace(said=said)
    return Row(chunk.id, chunk.text, metadata, chunk.owner, origin, chunk.attachment)


def _permissions(
    chunk: Row, given: Given, stored: Stored, policy: Policy
) -> tuple[dict[str, Any], int]:
    """The permissions, and when they count as having been said."""
    said, old = given.permissions, stored.same_id
    if old is not None and _has_outdated_lists(chunk, said, old):
        said = narrowest(said, loaders_lists(chunk.metadata))
    if given.is_read_back:
        if old is None:
            return dict(said), NEVER_SAID
        lists = {key: old.metadata[key] for key in LISTS if key in old.metadata}
        if not _is_as_in_force(said, old, stored.changes):
            # It may hold a grant that has since been undone, which must not become ingest's word.
            had = policy.permissions_in(old.metadata)
            return narrowest(had, said) if lists else dict(said), NEVER_SAID
        return {key: said[key] for key in said.keys() - LISTS} | lists, old.origin.said
    if chunk.owner is not None:  # an upload that was read from a store: private unless shared
        return dict(said), chunk.origin.said
    is_complete = bool(said) and policy.traits.is_complete(said)
    is_over_an_upload = old is not None and old.owner is not None
    if is_over_an_upload and (not is_complete or said.keys() <= RESTRICTIONS):
        raise MissingPermissionsError(
            "This id is a subject's private upload. If it kept its owner, they could read the new "
            "text. If it took the defaults, their upload would become public. Name its "
            "permissions, or delete it first."
        )
    if is_complete:
        return _unclaimed_lists(said, old, policy) | said, chunk.origin.said

    earlier, when = _earlier_permissions(chunk, said, stored, policy)
    if any(key in said for key in ALLOW_LISTS):
        earlier = {key: value for key, value in earlier.items() if key not in ALLOW_LISTS}
    filled = {**earlier, **said}
    if not policy.traits.is_complete(filled):
        keys = ", ".join(key for key in policy.traits.keys if key not in DENIALS)
        raise MissingPermissionsError(
            f"Its metadata does not say who may read it ({keys}). Add that, where an empty "
            "list means nobody, or give the store default_permissions."
        )
    return filled, when if said.keys().isdisjoint(LISTS) else chunk.origin.said


def _has_outdated_lists(chunk: Row, said: Mapping[str, Any], old: Row) -> bool:
    """Whether it was read with lists that we made from a loader's keys, and those have changed."""
    was, now = loaders_lists(old.metadata), loaders_lists(chunk.metadata)
    is_made_from_them = bool(was and now) and same_grants(was, old.metadata)
    is_carried_over = any(among(key, list_in(said, key), list_in(was, key)) for key in GRANTS)
    return (
        is_made_from_them
        and is_carried_over
        and not (same_grants(was, now) or same_grants(said, now))
    )


def _earlier_permissions(
    chunk: Row, said: Mapping[str, Any], stored: Stored, policy: Policy
) -> tuple[Mapping[str, Any], int]:
    """For a chunk that names none: those of its predecessor, and the defaults only if it is new."""
    tenants = policy.tenants_in({**(policy.defaults or {}), **said})

    def is_same_tenant(row: Row) -> bool:
        return tenants.items() <= policy.tenants_in(row.metadata).items()

    # Ids that count positions shift when a paragraph is added, so the text counts for more.
    same_id = [stored.same_id] if stored.same_id else []
    same_text = list(filter(is_same_tenant, stored.same_text))
    predecessors = [row for row in same_text if row.id == chunk.id] or same_text
    if not predecessors:
        predecessors = [*same_id, *filter(is_same_tenant, stored.replaced)]
        theirs = [policy.permissions_in(row.metadata) for row in predecessors]
        if same_id and all(are_alike(one, theirs[0]) for one in theirs):
            predecessors = same_id
    known_tenants = policy.tenants_in(predecessors[0].metadata) if predecessors else {}
    changes = stored.changes.on(replace(chunk, metadata=known_tenants | tenants))
    is_ever_changed = changes or any(map(stored.changes.on, predecessors))
    if policy.defaults is None and not is_ever_changed and not policy.traits.is_complete({}):
        return {}, NEVER_SAID
    if policy.defaults is not None and said.keys().isdisjoint(ALLOW_LISTS):
        _refuse_new_lookalikes(chunk, predecessors, policy)

    if predecessors:
        each = [policy.permissions_in(row.metadata) for row in predecessors]
        when = max(row.origin.said for row in predecessors)
        if all(are_alike(other, each[0]) for other in each):
            return each[0] | tenants, when
        if not changes:
            raise MissingPermissionsError(
                "Its metadata does not say who may read it, and the chunks that it replaces do "
                "not all have the same permissions. Name its own."
            )
        return _narrowest_of(each) | tenants, NEVER_SAID
    if before := next((change.before for change in reversed(changes) if change.before), None):
        return _narrowest_of(before) | tenants, NEVER_SAID
    return policy.defaults or {}, chunk.origin.said and NEVER_SAID


def _refuse_new_lookalikes(chunk: Row, predecessors: Sequence[Row], policy: Policy) -> None:
    """A value that the predecessors had too is no news: their permissions were given beside it."""
    for key, value in chunk.metadata.items():
        if key in policy.hidden_keys or not (path := lookalike_in({key: value})):
            continue
        olds = [to_json({key: row.metadata.get(key)}) for row in predecessors]
        if not olds or any(old != to_json({key: value}) for old in olds):
            raise InvalidPermissionsError(
                f"Metadata key {show(path)} looks like permissions, which the defaults would "
                "override. Give the store permissions_from= to read it, name the chunk's own "
                "allow list, or rename the key."
            )


def _narrowest_of(each: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """A key on which they differ, and whose meaning only the authorizer knows, is left out."""
    merged = dict(reduce(narrowest, each))
    return {
        key: value
        for key, value in merged.items()
        if key in LISTS or key in RESTRICTIONS or all(one.get(key) == value for one in each)
    }


def _unclaimed_lists(said: Mapping[str, Any], old: Row | None, policy: Policy) -> dict[str, Any]:
    """Lists that are no keys of the authorizer outlast a write that does not mention them."""
    lists = policy.enforced_lists.difference(policy.traits.keys)
    lists = lists.union(FOLDER_KEYS) if lists.issuperset(GRANTS) else lists
    if old is None or not lists.isdisjoint(said):
        return {}
    return {key: names for key, names in old.metadata.items() if key in lists}


def _default_denials(permissions: Mapping[str, Any], policy: Policy) -> dict[str, Any]:
    defaults = policy.defaults or {}
    return {
        key: joined(list_in(permissions, key), defaults[key]) for key in DENIALS if key in defaults
    }


def _is_as_in_force(said: Mapping[str, Any], old: Row, changes: Changes) -> bool:
    shown = metadata_in_force(old, changes)
    same_denials = all(list_in(shown, key) == list_in(said, key) for key in DENIALS)
    return same_denials and same_grants(shown, said)


def _refuse_moving_tenant(
    permissions: Mapping[str, Any], old: Row, changes: Changes, policy: Policy
) -> None:
    moved = metadata_in_force(old, changes)
    for key, tenant in policy.tenants_in(old.metadata).items():
        if permissions.get(key) not in (tenant, moved.get(key) or tenant):
            raise ForbiddenError(
                f"This id belongs to another {key}. Ids are global, so make them unique, or "
                "move the chunk with set_permissions."
            )


def _refuse_more_than_an_upload(chunk: Row, given: Given, old: Row | None) -> None:
    if given.permissions:
        raise ForbiddenError(
            f"What a subject adds is private, so it cannot set {min(given.permissions)}. Leave "
            "that out, or write through the store itself."
        )
    if old is not None and old.owner != chunk.owner:
        raise ForbiddenError("This id is in use and the subject does not own it; use another.")

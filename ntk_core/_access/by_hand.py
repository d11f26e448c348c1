"""A call such as `set_permissions` or `deny`, as changes to remember."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ntk_core._access.follow import distinct_permissions, document_of, narrows
from ntk_core._access.in_force import in_force, metadata_in_force
from ntk_core._access.lists import among, joined, list_in, without
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Change, Changes, Edits, Target
from ntk_core._data.names import ALLOW_LISTS, DENIALS, GRANTS, INHERITS
from ntk_core._data.rows import Row
from ntk_core._errors import InvalidPermissionsError, MissingPermissionsError, show


@dataclass(frozen=True)
class Command:
    verb: Literal["set", "grant", "deny", "undeny", "reset"]
    permissions: Mapping[str, Any]


def check_command(command: Command, policy: Policy) -> None:
    """Refuse what would be accepted and then have no effect."""
    for key, names in command.permissions.items():
        if command.verb == "grant" and key not in policy.traits.keys:
            raise InvalidPermissionsError(
                f"This store's authorizer does not read {key}, so a grant would let nobody in."
            )
        if command.verb == "undeny" and among(key, names, list_in(policy.defaults or {}, key)):
            raise InvalidPermissionsError(
                f"The store's default_permissions has that name in {key}, and default denials "
                "always stand."
            )


def changes_for(
    command: Command,
    selected: Sequence[Row],
    documents: Sequence[Row],
    changes: Changes,
    policy: Policy,
    now: int,
) -> Edits:
    """What to remember, and what that makes obsolete. `documents` are the selected rows' whole."""
    rows = {row.id: row for row in (*documents, *selected)}.values()
    latest = (max(r.origin.written, changes.latest_order(r.id, r.origin.source)) for r in rows)
    order = max(now, max(latest, default=0) + 1)
    chosen = {row.id for row in selected}
    still_needed = {change.id for row in rows if row.id not in chosen for change in changes.on(row)}

    saved: dict[str, Change] = {}
    dropped: dict[str, Change] = {}
    for target, covered, others in _targets(chosen, list(rows), policy):
        on_rows = {one.id: one for row in covered for one in changes.on(row)}
        if command.verb == "reset" and not target.chunk:  # even those whose chunks are gone
            on_rows |= {one.id: one for one in changes.of_document(covered[0])}
        earlier = [
            one
            for one in on_rows.values()
            if one.id not in still_needed and one.target.is_in_document(covered[0])
        ]
        has_twins = any(row.origin.text == target.text for row in others)
        blank = Change("", order, target, "reset", has_twins=has_twins)
        if command.verb == "reset":
            made = [blank] if len(earlier) < len(on_rows) else []
            dropped |= {one.id: one for one in earlier}
        else:
            _refuse_half_a_share(command, covered, changes, policy)
            _refuse_half_a_revocation(command, covered, changes)
            blank = replace(blank, before=distinct_permissions(covered, policy))
            made = list(_made(command, blank, covered, changes, earlier, policy))
            if target.owner is not None and policy.shares(command.permissions):
                made += _default_denials(blank, policy)
            for old in earlier:
                if (left := _what_is_left(old, made)) is None:
                    dropped[old.id] = old
                elif left != old:
                    saved[old.id] = left
        if any(map(narrows, made)) and any(r.origin.provenance.quotes_neighbours for r in others):
            raise InvalidPermissionsError(
                f"Other chunks of its document repeat the text of {show(target.chunk)} in a "
                "window, a summary or a table. Change the whole document."
            )
        for change in made:
            id = uuid.uuid4().hex
            saved[id] = replace(change, id=id)
    return Edits(list(saved.values()), list(dropped.values()))


def _targets(
    chosen: set[str], rows: Sequence[Row], policy: Policy
) -> Iterator[tuple[Target, list[Row], list[Row]]]:
    """Each target, its rows, and the rows of its document that are not being changed."""
    documents: dict[object, list[Row]] = {}
    for row in rows:
        key = (row.origin.source, *policy.tenants_in(row.metadata).items())
        documents.setdefault(key if row.origin.source else row.id, []).append(row)
    for members in documents.values():
        target = document_of(members[0], policy)
        others = [row for row in members if row.id not in chosen]
        if target.source and not others:
            yield target, members, []
            continue
        # Only these can matter, and a long document must not be walked once for each chunk.
        by_text = {row.origin.text: row for row in others}
        quoting = [row for row in others if row.origin.provenance.quotes_neighbours][:1]
        for row in members:
            if row.id in chosen:
                twin = [by_text[row.origin.text]] if row.origin.text in by_text else []
                yield replace(target, chunk=row.id, text=row.origin.text), [row], twin + quoting


def _made(
    command: Command,
    blank: Change,
    rows: Sequence[Row],
    changes: Changes,
    earlier: Sequence[Change],
    policy: Policy,
) -> Iterator[Change]:
    def named_now(key: str) -> list[str]:
        forces = [in_force(row, changes.on(row)) for row in rows]
        sets: list[Mapping[str, Any]] = [row.metadata for row in rows]
        sets += [one for force in forces for one in (force.changed, *force.both)]
        return joined(*(list_in(one, key) for one in sets))

    for key, value in command.permissions.items():
        change = replace(blank, verb=command.verb, key=key, value=value)
        if command.verb != "set":
            yield change
        elif key in DENIALS:
            standing = list_in(policy.defaults or {}, key)
            if lifted := without(key, named_now(key), [*value, *standing]):
                yield replace(change, verb="undeny", value=lifted)
            if value:
                yield replace(change, verb="deny")
        else:
            # An earlier one may know of chunks that are away just now, halfway through re-indexing.
            olds = [old for old in earlier if old.verb == "set" and old.key == key]
            before = [one for old in olds if not old.is_outdated for one in old.before]
            before = [*change.before, *(one for one in before if one not in change.before)]
            names = (
                joined(named_now(key), *(old.taken_out for old in olds))
                if key in ALLOW_LISTS
                else ()
            )
            taken_out = without(key, names, value) if names else ()
            yield replace(change, before=tuple(before), taken_out=tuple(taken_out))


def _default_denials(blank: Change, policy: Policy) -> Iterator[Change]:
    """An upload is stored without them. They stand once it is shared."""
    for key in DENIALS:
        if names := list_in(policy.defaults or {}, key):
            yield replace(blank, verb="deny", key=key, value=names)


def _what_is_left(old: Change, made: Sequence[Change]) -> Change | None:
    """An earlier change on the same chunks, less what the new ones say over it."""
    for new in (one for one in made if one.key == old.key):
        if new.verb == "set":
            # A grant is only ever dropped: rewriting one could revive it after a delete.
            if old.verb == "set" or not among(old.key, old.value, new.value):
                return None
        elif old.verb == "deny" and new.verb == "undeny":
            old = replace(old, value=without(old.key, old.value, new.value))
            if not old.value:
                return None
        elif old.verb != "set" and not without(old.key, old.value, new.value):
            return None
    return old


def _refuse_half_a_revocation(command: Command, rows: Sequence[Row], changes: Changes) -> None:
    named = command.permissions.keys()
    if command.verb != "set" or named.isdisjoint(GRANTS) or INHERITS in named:
        return
    for row in rows:
        force = in_force(row, changes.on(row))
        if any(one.get(INHERITS) for one in force.sets(row)):
            raise InvalidPermissionsError(
                f"{show(row.id)} inherits from a folder, whose readers would keep their access. "
                f"Name {INHERITS} too: [] cuts it off."
            )


def _refuse_half_a_share(
    command: Command, rows: Sequence[Row], changes: Changes, policy: Policy
) -> None:
    if command.verb in ("set", "grant") and policy.shares(command.permissions):
        for row in (row for row in rows if row.owner is not None):
            if not policy.traits.is_complete(
                {**metadata_in_force(row, changes), **command.permissions}
            ):
                raise MissingPermissionsError(
                    f"To share the upload {show(row.id)}, set all that its authorizer needs."
                )

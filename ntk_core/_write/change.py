"""Changing permissions by hand, and changing the authorizer."""

import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from ntk_core._access.by_hand import Command, changes_for, check_command
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Changes
from ntk_core._data.metadata import splits
from ntk_core._data.names import FOLDER_KEYS
from ntk_core._data.records import check_size, to_record
from ntk_core._data.rows import Row
from ntk_core._errors import NotFoundError, OptionError, show
from ntk_core._filters import Filter, SameSource
from ntk_core._flow import Flow
from ntk_core._milvus.collection import NO_CHANGES, Collection
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.settings import Settings, new_generation, parse_searchable
from ntk_core._milvus.turns import Size
from ntk_core._write.journal import Journal
from ntk_core._write.reindex import record_under, reindex, update_surviving
from ntk_core._write.select import distinct, documents, require_all, selected
from ntk_core._write.writer import Writer, in_one_step

_METHODS = {"set": "set_permissions", "reset": "reset_permissions"}


def change(
    writer: Writer, command: Command, ids: list[str] | None, where: Filter, missing_ok: bool
) -> Flow[int]:
    """Returns how many chunks it covered."""
    collection, method = writer.collection, _METHODS.get(command.verb, command.verb)
    check_command(command, writer.policy)

    def step(journal: Journal) -> int:
        layout = collection.current()
        if command.verb != "set":  # it has nowhere to remember one
            collection.require_current_layout(method)
        if not command.permissions.keys().isdisjoint(FOLDER_KEYS):
            collection.require_current_layout("folders and expiry")
        rows = selected(collection, layout, ids, where) if layout else []
        rows = [row for row in rows if row.owner is None or ids is not None]
        if not missing_ok:
            require_all(ids, rows)
        if layout and rows:
            apply = _rewrite if layout.version == 1 else _remember
            apply(journal, layout, command, rows, writer.policy)
        return len(rows)

    def long_step(journal: Journal) -> int:
        is_remembered = collection.layout is not None and collection.layout.version > 1
        with collection.open_to_guests() if is_remembered else nullcontext():
            return step(journal)

    if _is_brief(ids, where):
        return in_one_step(writer, step, method, Size.GUEST)
    return in_one_step(writer, long_step, method)


def _is_brief(ids: list[str] | None, where: Filter) -> bool:
    """Whether it names a few chunks, or one document."""
    names_one_source = any(
        isinstance(one, SameSource) and len(one.values) == 1 for one in where.leaves()
    )
    return Size.of(ids) is Size.BRIEF or names_one_source


def _remember(
    journal: Journal, layout: Layout, command: Command, rows: list[Row], policy: Policy
) -> None:
    collection, sources = journal.collection, {row.origin.source for row in rows} - {""}
    whole = distinct(rows, documents(collection, layout, sources))
    changes = collection.changes_for_writing(whole)
    edits = changes_for(command, rows, whole, changes, policy, time.time_ns() // 1000)
    after = changes.edited(edits, rows)
    records = [record_under(after, row, layout.version) for row in rows]
    if command.verb in ("set", "grant", "deny"):
        for record in records:
            check_size(record, layout.capacity)

    journal.ledger.were(rows, changes)
    journal.in_doubt = [row.id for row in rows]
    journal.remember(edits)  # from here on, every read obeys it
    journal.done, journal.in_doubt = journal.in_doubt, []
    journal.ledger.are(rows, after)
    reindex(journal, layout, records)

    if not collection.has_one_writer and any(one.target.chunk for one in edits.saved):
        _require_no_replacement(rows, whole, documents(collection, layout, sources))


def _rewrite(
    journal: Journal, layout: Layout, command: Command, rows: list[Row], policy: Policy
) -> None:
    """Layout 1 has nowhere to remember a change, and other tools read it from the metadata."""
    changes_for(command, rows, rows, Changes(), policy, 0)  # for its refusals
    changed = (replace(row, metadata={**row.metadata, **command.permissions}) for row in rows)
    records = [to_record(row, layout=1) for row in changed]
    for record in records:
        check_size(record, layout.capacity)
    journal.ledger.were(rows, NO_CHANGES)
    updated = [one.row for one in update_surviving(journal, layout, records, "permissions")]
    journal.done = [row.id for row in updated]
    journal.ledger.are(updated, NO_CHANGES)


def _require_no_replacement(changed: list[Row], before: list[Row], after: list[Row]) -> None:
    """A writer that finished just before the change was saved cannot have passed it on."""
    old_ids, new_ids = {row.id for row in before}, {row.id for row in after}
    grown = {row.origin.source for row in after if row.id not in old_ids}
    for row in changed:
        if row.id not in new_ids and row.origin.source in grown:
            raise NotFoundError(
                f"Another process replaced {show(row.id)} while it was being changed. Find the "
                "chunk that took its place, and change that."
            )


def settings_of(policy: Policy, settings: Settings) -> Settings:
    traits = policy.traits
    return replace(
        settings,
        authorizer=traits.kind,
        access_keys=tuple(sorted(traits.keys)),
        tenant_keys=traits.tenant_keys,
        is_exact=traits.is_exact,
    )


def searchable_under(policy: Policy, given: Any) -> dict[str, float] | None:
    searchable = parse_searchable(given)
    _refuse_searchable_permissions(policy, searchable)
    return searchable


def _refuse_searchable_permissions(policy: Policy, searchable: Mapping[str, float] | None) -> None:
    for key in searchable or ():
        if any(map(policy.hides, (key, *(head for head, _ in splits(key))))):
            raise OptionError(
                f"{show(key)} holds permissions and cannot be searchable: a subject could then "
                "search for who else may read a chunk."
            )


def change_authorizer(
    writer: Writer, policy: Policy, switch: Callable[[Collection], None]
) -> Flow[None]:
    """`switch` gets a handle for the new authorizer. Every older one stops, as CONFIG_MISMATCH."""
    old, generation = writer.collection, new_generation(is_a_change=True)

    def step(journal: Journal) -> None:
        _refuse_searchable_permissions(policy, old.settings().searchable)
        if layout := old.layout:
            old.remember(
                layout, replace(settings_of(policy, layout.settings), generation=generation)
            )
        journal.has_written = True
        switch(old.expecting(replace(settings_of(policy, old.wanted), generation=generation)))
        if old.companion is not None:
            old.companion.announce_authorizer(old.connection, generation)

    return in_one_step(writer, step, "change_authorizer")

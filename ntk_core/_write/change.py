"""Changing permissions by hand."""

import time
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from ntk_core._access.by_hand import Command, changes_for, check_command
from ntk_core._access.in_force import metadata_in_force
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Changes, Edits
from ntk_core._data.names import FOLDER_KEYS
from ntk_core._data.records import check_size, to_record
from ntk_core._data.rows import Row
from ntk_core._errors import NotFoundError, show
from ntk_core._filters import EVERYTHING, And, AnySpelling, Filter, SameSource, passes
from ntk_core._flow import Flow
from ntk_core._milvus.collection import NO_CHANGES
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.turns import WriteKind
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

    is_brief = WriteKind.of(ids) is WriteKind.BRIEF or _names_one_source(where)

    def open_to_guests() -> AbstractContextManager[None]:
        is_remembered = collection.layout is not None and collection.layout.version > 1
        return collection.open_to_guests() if is_remembered and not is_brief else nullcontext()

    def step(journal: Journal) -> int:
        layout = collection.current()
        if command.verb != "set":  # layout 1 has nowhere to remember one
            collection.require_layout_2(method)
        if not command.permissions.keys().isdisjoint(FOLDER_KEYS):
            collection.require_layout_2("folders and expiry")
        with open_to_guests():
            rows = selected(collection, layout, ids, where) if layout else []
            rows = [row for row in rows if row.owner is None or ids is not None]
            whole = distinct(rows, documents(collection, layout, _sources(rows))) if layout else []

        # The change takes its place among all others here. So it is decided on those that there
        # are now, and any that has been made since the rows were selected may take one out.
        now, changes = time.time_ns() // 1000, collection.changes_for_writing(whole)
        changes = changes if is_brief else Changes(changes)  # guests will edit the original
        with open_to_guests():
            if where != EVERYTHING and not (is_brief and collection.has_one_writer):
                rows = [row for row in rows if passes(where, metadata_in_force(row, changes), row)]
            if not missing_ok:
                require_all(ids, rows)
            if layout and rows and layout.version == 1:
                _rewrite(journal, layout, command, rows, writer.policy)
            elif layout and rows:
                edits = changes_for(command, rows, whole, changes, writer.policy, now)
                _remember(journal, layout, command, rows, changes, edits)
                if not collection.has_one_writer and any(c.target.chunk for c in edits.saved):
                    after = documents(collection, layout, _sources(rows))
                    _require_no_replacement(rows, whole, after)
        return len(rows)

    return in_one_step(writer, step, method, WriteKind.GUEST if is_brief else WriteKind.LONG)


def _names_one_source(where: Filter) -> bool:
    if isinstance(where, And):
        return any(map(_names_one_source, where.filters))
    if isinstance(where, AnySpelling):
        return all(map(_names_one_source, where.filters))
    return isinstance(where, SameSource) and len(where.values) == 1


def _sources(rows: list[Row]) -> set[str]:
    return {row.origin.source for row in rows} - {""}


def _remember(
    journal: Journal,
    layout: Layout,
    command: Command,
    rows: list[Row],
    changes: Changes,
    edits: Edits,
) -> None:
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

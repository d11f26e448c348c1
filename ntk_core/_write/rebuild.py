"""Writing all of a collection's rows into a new one: to copy it, upgrade it or compact it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from uuid import uuid4

import numpy as np

from ntk_core._data.changes import Changes, Edits
from ntk_core._data.folders import NO_FOLDERS, Folders
from ntk_core._data.records import Record
from ntk_core._errors import MilvusError
from ntk_core._filters import EVERYTHING
from ntk_core._milvus import fetch
from ntk_core._milvus.collection import NO_CHANGES, Collection
from ntk_core._milvus.companion_rows import create_companion, waiting_for
from ntk_core._milvus.cursor import Cursor
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.lite import swap
from ntk_core._milvus.schema import Blueprint
from ntk_core._milvus.settings import BUILD, COMPANION, COPY, DEFAULT_ANALYZER, IDENTITY, Settings
from ntk_core._pages import pages
from ntk_core._progress import progress
from ntk_core._write.journal import Journal
from ntk_core._write.reindex import record_under
from ntk_core._write.upgrade import Upgrade

ROWS = 1000


class Contents:
    """A collection of ours, in the current layout whichever it is stored in."""

    def __init__(self, collection: Collection, layout: Layout) -> None:
        self._collection, self._layout = collection, layout
        settings = collection.settings()
        self._settings = replace(settings, analyzer=settings.analyzer or DEFAULT_ANALYZER)
        self._upgrade = Upgrade(self._settings) if layout.version == 1 else None
        companion = collection.companion
        self._changes = companion.everything(collection.connection) if companion else NO_CHANGES
        self.folders = collection.latest_folders()

    def blueprint(self, notes: Mapping[str, str], *, same_columns: bool = False) -> Blueprint:
        layout = self._layout
        blueprint = Blueprint(
            layout.dim,
            replace(self._settings, fields=layout.columns),
            metric=layout.metric,
            capacity=layout.capacity,
            notes=notes,
        )
        if same_columns:
            return replace(blueprint, names=layout.names, text_search=bool(layout.keyword_column))
        return blueprint

    def batches(self, *, keeps_vectors: bool = True) -> Iterator[list[Record]]:
        collection, layout = self._collection, self._layout
        rows = Cursor(collection, layout, EVERYTHING, latest=True).rows(text=False)
        return self.batches_of((row.id for row in rows), keeps_vectors=keeps_vectors)

    def batches_of(
        self, ids: Iterable[str], *, keeps_vectors: bool = True
    ) -> Iterator[list[Record]]:
        for page in pages(ids, ROWS):
            rows = fetch.get(
                self._collection, self._layout, page, vectors=keeps_vectors, latest=True
            )
            rows = list(map(self._upgrade.row, rows)) if self._upgrade else rows
            if not keeps_vectors:  # the new ones are of the text alone
                rows = [replace(row, origin=row.origin._replace(embedded="")) for row in rows]
            yield [record_under(self._changes, row, 2) for row in rows]

    # These two are complete only once all batches have been read.

    def changes(self) -> Changes:
        return Changes(self._upgrade.denials()) if self._upgrade else self._changes

    def settings(self) -> Settings:
        return self._upgrade.settings() if self._upgrade else self._settings


def fill(into: Collection, batches: Iterable[list[Record]], title: str, total: int) -> int:
    """Needs exclusive access to `into`. Returns how many rows were written."""
    journal, written = Journal(into), 0
    with progress(title, total, "chunks") as bar:
        for records in filter(None, batches):
            journal.write(records, np.array([record.row.vector for record in records]))
            journal.done.clear()
            written += len(records)
            bar.update(len(records))
    journal.flush()
    return written


def finish(
    into: Collection, layout: Layout, settings: Settings, changes: Changes, folders: Folders
) -> None:
    Journal(into).remember(Edits(list(changes)))
    if folders:
        into.needed_companion().save_folders(into.connection, list(folders), ())
    kept = {
        name: getattr(layout.settings, name) for name in ("analyzer", "searchable", "generation")
    }
    into.remember(layout, replace(settings, **kept))


def rebuild(collection: Collection, layout: Layout) -> None:
    """Put a fresh copy in the place of a Lite collection. Needs exclusive access to it.

    The old one is not touched until the new one is whole, so a kill at any moment loses nothing.
    """
    connection, contents = collection.connection, Contents(collection, layout)
    notes = {IDENTITY: layout.id, BUILD: uuid4().hex}
    if layout.copy_note:
        notes[COPY] = layout.copy_note
    if collection.companion is not None:
        notes[COMPANION] = collection.companion.name
    # An upgrade that was killed may have got as far as making its companion.
    while layout.version == 1 and (stray := waiting_for(connection, layout.real_name)):
        connection.call("drop_collection", stray)
    swap.recover(connection, layout.real_name)  # of an attempt that could not clear up
    total = connection.call("get_collection_stats", layout.real_name)["row_count"]
    new = Collection(connection, swap.spare_name("new", layout.real_name))
    try:
        new_layout = new.create(contents.blueprint(notes, same_columns=True))
        layout.take_updated_ids()
        # A guest must not make the first companion now, which the new collection would not name.
        with collection.open_to_guests() if COMPANION in notes else nullcontext():
            title = "Upgrading" if layout.version == 1 else "Compacting"
            fill(new, contents.batches(), title, total)
        if changed := layout.take_updated_ids():
            fill(new, Contents(collection, layout).batches_of(changed), title, len(changed))
        changes = contents.changes() if collection.companion is None else NO_CHANGES
        if changes:
            new.attach(create_companion(connection, layout.real_name))
        finish(new, new_layout, contents.settings(), changes, NO_FOLDERS)
    except BaseException:
        with suppress(MilvusError):
            swap.recover(connection, layout.real_name)
        raise
    collection.swap_in_rebuilt(layout, new.name)
    if collection.companion is not None:
        collection.companion.mark_adopted(connection)


def compact(collection: Collection) -> None:
    """It only saves time, so the write that came before it stands if it fails."""
    with suppress(MilvusError), collection.exclusive_access():
        if (layout := collection.layout) and layout.has_many_stale_rows():
            rebuild(collection, layout)


def upgrade_if_old(collection: Collection) -> None:
    """On Lite, layout 1 is upgraded as it is opened. On a server, other tools may share it."""

    def old_layout() -> Layout | None:
        layout = collection.layout
        return layout if layout and layout.version == 1 and collection.connection.is_lite else None

    if old_layout():
        with collection.exclusive_access():
            if layout := old_layout():  # another process may have got there first
                rebuild(collection, layout)

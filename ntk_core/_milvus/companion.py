"""A second, small collection that holds the changes by hand and the folders, one row for each."""

import json
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ntk_core._data.changes import Change, Changes, Edits
from ntk_core._data.folders import NO_FOLDERS, Folder, Folders
from ntk_core._data.metadata import SEPARATOR
from ntk_core._data.records import Record
from ntk_core._data.rows import Row, digest
from ntk_core._errors import ConfigMismatchError, MilvusError
from ntk_core._milvus.companion_rows import (
    ADOPTED,
    AUTHORIZER,
    FOLDERS,
    HEADS,
    RARE_KEYS,
    batches,
    change_row,
    read_answer,
    stored_row,
)
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.errors import RefusedError
from ntk_core._pages import pages

Literal = Callable[[Any, dict[str, Any]], str]

_ATTEMPTS = 32
_ROWS_PER_CALL = 1_000


class Companion:
    """Under embedded Lite no other process can write, so all of it is also kept in memory."""

    def __init__(self, connection: Connection, name: str, literal: Literal) -> None:
        self.name, self._literal = name, literal
        self._is_lite, self._is_embedded = connection.is_lite, connection.is_embedded
        self.in_memory: Changes | None = None
        self.folders = NO_FOLDERS
        """As they were last seen."""
        self._keys_in_use: set[str] = set()
        self._knows_its_keys = False
        self._loading = threading.RLock()

    def mark_adopted(self, connection: Connection) -> None:
        """Its collection may be renamed, and a new one of the old name must not take it."""
        self._call(connection, "alter_collection_properties", {ADOPTED: "true"})

    # Reading

    def lookup(self, rows: Sequence[Row], *, whole_documents: bool = False) -> dict[str, Any]:
        """The arguments of the one query that finds all changes that may cover these rows."""
        params: dict[str, Any] = {}

        def among(column: str, values: Iterable[str]) -> str:
            return f"{column} in {self._literal(sorted(set(values)), params)}"

        either = [among("id", HEADS)]
        if rows:  # a server refuses an empty list
            either.append(among("chunk", (digest(row.id) for row in rows)))
        if sourced := [row.origin for row in rows if row.origin.source]:
            both = [among("source", (origin.source for origin in sourced))]
            if not whole_documents:
                both.append(among("text", ["", *(origin.text for origin in sourced)]))
            either.append(f"({' and '.join(both)})")
        return {"filter": " or ".join(either), "filter_params": params, "output_fields": ["body"]}

    @property
    def unused_keys(self) -> frozenset[str]:
        """Keys that no chunk had at the last lookup. Lite's index knows that by itself."""
        is_known = self._knows_its_keys and not self._is_lite
        return RARE_KEYS - self._keys_in_use if is_known else frozenset()

    def note_keys(self, in_use: Iterable[str]) -> None:
        self._keys_in_use.update(in_use)
        self._knows_its_keys = True

    def for_writing(self, connection: Connection, rows: Sequence[Row]) -> Changes:
        """The latest changes on these rows and anywhere in their documents."""
        if self._is_embedded:
            return self.everything(connection)
        found: list[Any] = []
        for page in pages(rows, _ROWS_PER_CALL):
            arguments = self.lookup(page, whole_documents=True)
            found += self._call(connection, "query", consistency_level="Strong", **arguments)
        return read_answer(found).changes

    def everything(self, connection: Connection) -> Changes:
        with self._loading:
            if self.in_memory is not None:
                return self.in_memory
            changes, last, size = Changes(), "", 2**15 if self._is_lite else _ROWS_PER_CALL
            while True:
                params: dict[str, Any] = {}
                after = f"id > {self._literal(last, params)}"
                after += f" and source != {self._literal(FOLDERS, params)}"
                paging = {"filter_params": params, "limit": size, "iterator": "True"}
                if not (page := self._call(connection, "query", after, ["body"], **paging)):
                    break
                read_answer(page, into=changes)
                last = max(row["id"] for row in page)
            if self._is_embedded:
                self._read_folders(connection)
                self.in_memory = changes
            return changes

    def latest_folders(self, connection: Connection) -> Folders:
        with self._loading:
            if self._is_embedded:
                self.everything(connection)
            elif (
                read_answer(self._with_ids(connection, [FOLDERS])).revision != self.folders.revision
            ):
                self._read_folders(connection)
            return self.folders

    def _read_folders(self, connection: Connection) -> None:
        """As they all were at one moment: a mix of two could allow what neither does."""
        known = {folder.id: folder for folder in self.folders}
        for _ in range(_ATTEMPTS):
            params: dict[str, Any] = {}
            are_folders = f"source == {self._literal(FOLDERS, params)}"
            listed = self._call(connection, "query", are_folders, ["text"], filter_params=params)
            revisions = {row["id"]: row["text"] for row in listed}
            revision = revisions.pop(FOLDERS, None)
            for row in self._with_ids(connection, _outdated(known, revisions)):
                known[row["id"]] = Folder.from_json(json.loads("".join(row["body"])))
            if not _outdated(known, revisions):
                self.folders = NO_FOLDERS.edited((known[id] for id in revisions), (), revision)
                return
        raise MilvusError("Other processes kept changing the folders. Try again.")

    def _with_ids(self, connection: Connection, ids: Sequence[str]) -> list[Any]:
        found: list[Any] = []
        for page in pages(ids, _ROWS_PER_CALL):
            params: dict[str, Any] = {}
            chosen = f"id in {self._literal(page, params)}"
            found += self._call(connection, "query", chosen, ["body"], filter_params=params)
        return found

    def require(self, connection: Connection) -> None:
        if not connection.call("has_collection", self.name):
            self.in_memory = None
            raise ConfigMismatchError(
                f"The collection {self.name!r} is missing. It holds this store's revocations, so "
                "nothing can be read without it. Restore it, or drop() the store and start again."
            )

    # Writing

    def save(self, connection: Connection, edits: Edits) -> None:
        """New changes land before those that they replace are taken away."""
        with self._saving(connection):
            # Each call holds the lock, so that two writers reach Milvus and memory in one order.
            for saved in _by_whole_documents(edits.saved):
                with self._loading:
                    for batch in batches(map(change_row, saved)):
                        self._put(connection, batch)
                    self._note(saved, ())
            for dropped in pages(edits.dropped, _ROWS_PER_CALL):
                with self._loading:
                    self._delete(connection, [change.id for change in dropped])
                    self._note((), dropped)

    def _note(self, saved: Sequence[Change], dropped: Sequence[Change]) -> None:
        if self.in_memory is not None:
            self.in_memory.update(saved, dropped)

    def save_folders(
        self, connection: Connection, saved: Sequence[Folder], dropped: Sequence[Folder]
    ) -> None:
        """Each call to Milvus brings a new revision with it, so that no reader can miss one."""
        self.latest_folders(connection)
        rows = (
            stored_row(one.id, one.to_json(), source=FOLDERS, text=one.revision) for one in saved
        )
        with self._saving(connection):
            self._delete(connection, [folder.id for folder in dropped])
            for batch in batches(rows) if saved else iter([[]]):
                revision = uuid.uuid4().hex
                head = stored_row(FOLDERS, {"revision": revision}, source=FOLDERS, text=revision)
                self._put(connection, [*batch, head])
        with self._loading:
            # On a server, another process may have written too. So the next read looks.
            self.folders = self.folders.edited(saved, dropped, revision if self._is_lite else "")

    def announce_authorizer(self, connection: Connection, generation: str) -> None:
        with self._saving(connection):
            self._put(connection, [stored_row(AUTHORIZER, {"generation": generation})])

    def announce_keys(self, connection: Connection, records: Sequence[Record]) -> None:
        """Before these are written."""
        keys = {term.partition(SEPARATOR)[0] for record in records for term in record.terms}
        if new := RARE_KEYS.intersection(keys) - self._keys_in_use:
            self._put(connection, [stored_row(key, {key: True}) for key in sorted(new)])
            self._keys_in_use.update(new)

    @contextmanager
    def _saving(self, connection: Connection) -> Iterator[None]:
        try:
            yield
            # A lookup that overlaps a later flush would miss whatever had been left unflushed.
            if connection.is_served_lite:
                self._call(connection, "flush")
        except BaseException:
            self.in_memory = None  # only Milvus knows how much was written
            raise

    def _put(self, connection: Connection, rows: list[dict[str, Any]]) -> None:
        # To Lite an insert replaces the row with that id. An upsert would first read it back.
        self._call(connection, "insert" if self._is_lite else "upsert", rows)

    def _delete(self, connection: Connection, ids: Sequence[str]) -> None:
        for page in pages(ids, _ROWS_PER_CALL):
            params: dict[str, Any] = {}
            chosen = f"id in {self._literal(page, params)}"
            self._call(connection, "delete", filter=chosen, filter_params=params)

    def _call(self, connection: Connection, method: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return connection.call(method, self.name, *args, **kwargs)
        except RefusedError:
            self.require(connection)
            raise


def _by_whole_documents(changes: Iterable[Change]) -> Iterator[list[Change]]:
    """Pages that never split a document: only some of its changes could grant access."""
    documents: dict[str, list[Change]] = {}
    for change in changes:
        documents.setdefault(change.target.source or change.target.chunk, []).append(change)
    page: list[Change] = []
    for document in documents.values():
        page += document
        if len(page) >= _ROWS_PER_CALL:
            yield page
            page = []
    if page:
        yield page


def _outdated(known: Mapping[str, Folder], revisions: Mapping[str, str]) -> list[str]:
    return [id for id, now in revisions.items() if id not in known or known[id].revision != now]

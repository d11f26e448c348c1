"""A second, small collection that holds the changes by hand and the folders, one row for each."""

import json
import math
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from pymilvus import DataType, MilvusClient

from ntk_core._data.changes import Change, Changes, Edits
from ntk_core._data.folders import NO_FOLDERS, Folder, Folders
from ntk_core._data.rows import Row, digest
from ntk_core._errors import ConfigMismatchError, MilvusError
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.errors import RefusedError
from ntk_core._milvus.lite.swap import spare_name
from ntk_core._milvus.schema import helper_prefix

Literal = Callable[[Any, dict[str, Any]], str]

# This row changes with the authorizer, so the lookup that each read makes anyway notices that too.
_AUTHORIZER = "authorizer"
# The same goes for this one, which is written with every folder. It is also the "source" of each.
_FOLDERS = "folders"
_ADOPTED = "ntk.adopted"
_ATTEMPTS = 32
_KEYS = ("id", "source", "text", "chunk")
_PIECE = 60_000  # a body is an array of ASCII strings, since it may be larger than a JSON value
_BYTES_PER_WRITE = 2**24
_ROWS_PER_CALL = 1_000


class Companion:
    """Under embedded Lite no other process can write, so all of it is also kept in memory."""

    def __init__(self, connection: Connection, name: str, literal: Literal) -> None:
        self.name, self._literal = name, literal
        self._is_lite, self._is_embedded = connection.is_lite, connection.is_embedded
        self.in_memory: Changes | None = None
        self.folders = NO_FOLDERS
        """As they were last seen."""
        self.looked_up_at = -math.inf
        self._loading = threading.RLock()

    @staticmethod
    def waiting_for(connection: Connection, collection: str) -> str | None:
        """The name of one that was made before its collection, which needs a first vector."""
        prefix = helper_prefix("companion", collection)
        for name in sorted(connection.call("list_collections")):
            if name.startswith(prefix):
                properties = connection.call("describe_collection", name).get("properties") or {}
                if _ADOPTED not in properties:
                    return str(name)
        return None

    @staticmethod
    def create(connection: Connection, collection: str) -> str:
        """Make one, and return its name."""
        schema = MilvusClient.create_schema(auto_id=False, enable_dynamic_field=False)
        for key in _KEYS:
            schema.add_field(key, DataType.VARCHAR, is_primary=key == "id", max_length=64)
        schema.add_field(
            "body",
            DataType.ARRAY,
            element_type=DataType.VARCHAR,
            max_capacity=4_096,
            max_length=_PIECE,
        )
        schema.add_field("unused", DataType.FLOAT_VECTOR, dim=2)  # Milvus insists on a vector
        name = _free_name(connection, collection)
        connection.call("create_collection", name, schema=schema, consistency_level="Strong")
        if not connection.is_lite:  # a server reads only what is indexed and loaded
            indexes = MilvusClient.prepare_index_params()
            indexes.add_index("unused", index_type="FLAT", metric_type="IP")
            for key in ("source", "chunk"):
                indexes.add_index(key, index_type="INVERTED")
            connection.call("create_index", name, indexes, sync=False)
        return name

    def mark_adopted(self, connection: Connection) -> None:
        """Its collection may be renamed, and a new one of the old name must not take it."""
        self._call(connection, "alter_collection_properties", {_ADOPTED: "true"})

    # Reading

    def lookup(self, rows: Sequence[Row], *, whole_documents: bool = False) -> dict[str, Any]:
        """The arguments of the one query that finds all changes that may cover these rows."""
        params: dict[str, Any] = {}

        def among(column: str, values: Iterable[str]) -> str:
            return f"{column} in {self._literal(sorted(set(values)), params)}"

        either = [among("id", [_AUTHORIZER, _FOLDERS])]
        if rows:  # a server refuses an empty list
            either.append(among("chunk", (digest(row.id) for row in rows)))
        if sourced := [row.origin for row in rows if row.origin.source]:
            both = [among("source", (origin.source for origin in sourced))]
            if not whole_documents:
                both.append(among("text", ["", *(origin.text for origin in sourced)]))
            either.append(f"({' and '.join(both)})")
        return {"filter": " or ".join(either), "filter_params": params, "output_fields": ["body"]}

    def for_writing(self, connection: Connection, rows: Sequence[Row]) -> Changes:
        """The latest changes on these rows and anywhere in their documents."""
        if self._is_embedded:
            return self.everything(connection)
        found: list[Any] = []
        for start in range(0, len(rows), _ROWS_PER_CALL):
            arguments = self.lookup(rows[start : start + _ROWS_PER_CALL], whole_documents=True)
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
                after += f" and source != {self._literal(_FOLDERS, params)}"
                paging = {"filter_params": params, "limit": size, "iterator": "True"}
                if not (page := self._call(connection, "query", after, ["body"], **paging)):
                    break
                changes.update(read_answer(page).changes)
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
                read_answer(self._with_ids(connection, [_FOLDERS])).revision
                != self.folders.revision
            ):
                self._read_folders(connection)
            return self.folders

    def _read_folders(self, connection: Connection) -> None:
        """As they all were at one moment: a mix of two could allow what neither does."""
        known = {folder.id: folder for folder in self.folders}
        for _ in range(_ATTEMPTS):
            params: dict[str, Any] = {}
            are_folders = f"source == {self._literal(_FOLDERS, params)}"
            listed = self._call(connection, "query", are_folders, ["text"], filter_params=params)
            revisions = {row["id"]: row["text"] for row in listed}
            revision = revisions.pop(_FOLDERS, None)
            for row in self._with_ids(connection, _outdated(known, revisions)):
                known[row["id"]] = Folder.from_json(json.loads("".join(row["body"])))
            if not _outdated(known, revisions):
                self.folders = NO_FOLDERS.edited((known[id] for id in revisions), (), revision)
                return
        raise MilvusError("Other processes kept changing the folders. Try again.")

    def _with_ids(self, connection: Connection, ids: Sequence[str]) -> list[Any]:
        found: list[Any] = []
        for start in range(0, len(ids), _ROWS_PER_CALL):
            params: dict[str, Any] = {}
            chosen = f"id in {self._literal(ids[start : start + _ROWS_PER_CALL], params)}"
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
            for batch in _batches(map(_row, edits.saved)):
                self._put(connection, batch)
            self._delete(connection, [change.id for change in edits.dropped])
        with self._loading:
            if self.in_memory is not None:
                self.in_memory.update(edits.saved, edits.dropped)

    def save_folders(
        self, connection: Connection, saved: Sequence[Folder], dropped: Sequence[Folder]
    ) -> None:
        """Each call to Milvus brings a new revision with it, so that no reader can miss one."""
        self.latest_folders(connection)
        rows = (
            _columns(one.id, one.to_json(), source=_FOLDERS, text=one.revision) for one in saved
        )
        with self._saving(connection):
            self._delete(connection, [folder.id for folder in dropped])
            for batch in _batches(rows) if saved else iter([[]]):
                revision = uuid.uuid4().hex
                head = _columns(_FOLDERS, {"revision": revision}, source=_FOLDERS, text=revision)
                self._put(connection, [*batch, head])
        with self._loading:
            # On a server, another process may have written too. So the next read looks.
            self.folders = self.folders.edited(saved, dropped, revision if self._is_lite else "")

    def announce_authorizer(self, connection: Connection, generation: str) -> None:
        with self._saving(connection):
            self._put(connection, [_columns(_AUTHORIZER, {"generation": generation})])

    @contextmanager
    def _saving(self, connection: Connection) -> Iterator[None]:
        try:
            yield
            # A lookup that overlaps a later flush would miss whatever had been left unflushed.
            if self._is_lite and not self._is_embedded:
                self._call(connection, "flush")
        except BaseException:
            self.in_memory = None  # only Milvus knows how much was written
            raise

    def _put(self, connection: Connection, rows: list[dict[str, Any]]) -> None:
        # To Lite an insert replaces the row with that id. An upsert would first read it back.
        self._call(connection, "insert" if self._is_lite else "upsert", rows)

    def _delete(self, connection: Connection, ids: Sequence[str]) -> None:
        for start in range(0, len(ids), _ROWS_PER_CALL):
            params: dict[str, Any] = {}
            chosen = f"id in {self._literal(ids[start : start + _ROWS_PER_CALL], params)}"
            self._call(connection, "delete", filter=chosen, filter_params=params)

    def _call(self, connection: Connection, method: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return connection.call(method, self.name, *args, **kwargs)
        except RefusedError:
            self.require(connection)
            raise


class Answer(NamedTuple):
    changes: Changes
    generation: str | None
    """The authorizer's, if that has ever changed."""
    revision: str | None
    """The folders', if there have ever been any."""


def read_answer(rows: Iterable[Mapping[str, Any]]) -> Answer:
    bodies = {row["id"]: json.loads("".join(row["body"])) for row in rows}
    generation = bodies.pop(_AUTHORIZER, {}).get("generation")
    revision = bodies.pop(_FOLDERS, {}).get("revision")
    return Answer(Changes(map(Change.from_json, bodies.values())), generation, revision)


def _free_name(connection: Connection, collection: str) -> str:
    if connection.is_lite:
        return spare_name("companion", collection)
    # Processes that race to make one must arrive at the same.
    taken = set(connection.call("list_collections"))
    names = (f"{helper_prefix('companion', collection)}{number}" for number in count())
    return next(name for name in names if name not in taken)


def _outdated(known: Mapping[str, Folder], revisions: Mapping[str, str]) -> list[str]:
    return [id for id, now in revisions.items() if id not in known or known[id].revision != now]


def _batches(rows: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        if (size := size + sum(map(len, row["body"]))) > _BYTES_PER_WRITE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _row(change: Change) -> dict[str, Any]:
    target = change.target
    chunk = digest(target.chunk) if target.chunk else ""
    text = "-" if change.verb == "texts" else target.text  # which keeps it out of reads' lookups
    return _columns(change.id, change.to_json(), source=target.source, text=text, chunk=chunk)


def _columns(id: str, body: Any, **keys: str) -> dict[str, Any]:
    dumped = json.dumps(body, separators=(",", ":"))
    pieces = [dumped[start : start + _PIECE] for start in range(0, len(dumped), _PIECE)]
    return dict.fromkeys(_KEYS, "") | keys | {"id": id, "body": pieces, "unused": [1.0, 0.0]}

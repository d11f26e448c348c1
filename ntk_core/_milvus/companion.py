"""A second, small collection that holds the changes by hand, one row for each."""

import json
import threading
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pymilvus import DataType, MilvusClient

from ntk_core._data.changes import Change, Changes, Edits
from ntk_core._data.rows import Row, digest
from ntk_core._errors import ConfigMismatchError
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.errors import RefusedError

Literal = Callable[[Any, dict[str, Any]], str]

# This row changes with the authorizer, so the lookup that each read makes anyway notices that too.
_AUTHORIZER = "authorizer"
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
        self._loading = threading.Lock()

    @staticmethod
    def create(connection: Connection, collection_id: str) -> str:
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
        name = f"ntk_{collection_id}_{uuid.uuid4().hex[:8]}"
        connection.call("create_collection", name, schema=schema, consistency_level="Strong")
        if not connection.is_lite:  # a server reads only what is indexed and loaded
            indexes = MilvusClient.prepare_index_params()
            indexes.add_index("unused", index_type="FLAT", metric_type="IP")
            for key in ("source", "chunk"):
                indexes.add_index(key, index_type="INVERTED")
            connection.call("create_index", name, indexes, sync=False)
        return name

    # Reading

    def lookup(self, rows: Sequence[Row], *, whole_documents: bool = False) -> dict[str, Any]:
        """The arguments of the one query that finds all changes that may cover these rows."""
        params: dict[str, Any] = {}

        def among(column: str, values: Iterable[str]) -> str:
            return f"{column} in {self._literal(sorted(set(values)), params)}"

        either = [among("id", [_AUTHORIZER]), among("chunk", (digest(row.id) for row in rows))]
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
        return read_answer(found)[0]

    def everything(self, connection: Connection) -> Changes:
        with self._loading:
            if self.in_memory is not None:
                return self.in_memory
            changes, last, size = Changes(), "", 2**15 if self._is_lite else _ROWS_PER_CALL
            while True:
                params: dict[str, Any] = {}
                after = f"id > {self._literal(last, params)}"
                paging = {"filter_params": params, "limit": size, "iterator": "True"}
                if not (page := self._call(connection, "query", after, ["body"], **paging)):
                    break
                changes.update(read_answer(page)[0])
                last = max(row["id"] for row in page)
            if self._is_embedded:
                self.in_memory = changes
            return changes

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
        saved, dropped = edits.saved, edits.dropped
        try:
            self._put(connection, [_row(change) for change in saved])
            for start in range(0, len(dropped), _ROWS_PER_CALL):
                params: dict[str, Any] = {}
                ids = [change.id for change in dropped[start : start + _ROWS_PER_CALL]]
                chosen = f"id in {self._literal(ids, params)}"
                self._call(connection, "delete", filter=chosen, filter_params=params)
            self._flush(connection)
        except BaseException:
            self.in_memory = None  # only Milvus knows how much was written
            raise
        with self._loading:
            if self.in_memory is not None:
                self.in_memory.update(saved, dropped)

    def announce_authorizer(self, connection: Connection, generation: str) -> None:
        self._put(connection, [_columns(_AUTHORIZER, {"generation": generation})])
        self._flush(connection)

    def _put(self, connection: Connection, rows: list[dict[str, Any]]) -> None:
        # To Lite an insert replaces the row with that id. An upsert would first read it back.
        method = "insert" if self._is_lite else "upsert"
        start = size = 0
        for end, row in enumerate(rows, 1):
            size += sum(map(len, row["body"]))
            if size > _BYTES_PER_WRITE or end == len(rows):
                self._call(connection, method, rows[start:end])
                start, size = end, 0

    def _flush(self, connection: Connection) -> None:
        # A lookup that overlaps a later flush would miss whatever had been left unflushed.
        if self._is_lite and not self._is_embedded:
            self._call(connection, "flush")

    def _call(self, connection: Connection, method: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return connection.call(method, self.name, *args, **kwargs)
        except RefusedError:
            self.require(connection)
            raise


def read_answer(rows: Iterable[Mapping[str, Any]]) -> tuple[Changes, str | None]:
    """The changes, and the authorizer's generation if that has ever changed."""
    bodies = {row["id"]: json.loads("".join(row["body"])) for row in rows}
    generation = bodies.pop(_AUTHORIZER, {}).get("generation")
    return Changes(map(Change.from_json, bodies.values())), generation


def _row(change: Change) -> dict[str, Any]:
    target = change.target
    chunk = digest(target.chunk) if target.chunk else ""
    text = "-" if change.verb == "texts" else target.text  # which keeps it out of reads' lookups
    return _columns(change.id, change.to_json(), source=target.source, text=text, chunk=chunk)


def _columns(id: str, body: Mapping[str, Any], **keys: str) -> dict[str, Any]:
    dumped = json.dumps(body, separators=(",", ":"))
    pieces = [dumped[start : start + _PIECE] for start in range(0, len(dumped), _PIECE)]
    return dict.fromkeys(_KEYS, "") | keys | {"id": id, "body": pieces, "unused": [1.0, 0.0]}

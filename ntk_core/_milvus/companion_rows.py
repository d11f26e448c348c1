"""The companion as Milvus holds it: its name, its columns and its rows."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from pymilvus import DataType, MilvusClient

from ntk_core._data.changes import Change, Changes
from ntk_core._data.metadata import OWNER
from ntk_core._data.records import BOTH
from ntk_core._data.rows import digest
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.lite.swap import spare_name
from ntk_core._milvus.schema import helper_prefix

# This row changes with the authorizer, so the lookup that each read makes anyway notices that too.
AUTHORIZER = "authorizer"
# The same goes for this one, which is written with every folder. It is also the "source" of each.
FOLDERS = "folders"
# Few collections have these keys, and a server pays for each that a filter names. So a row with the
# key as its id is written before the first chunk that has it, and until then filters leave it out.
RARE_KEYS = frozenset({OWNER, *BOTH})
HEADS = RARE_KEYS | {AUTHORIZER, FOLDERS}
ADOPTED = "ntk.adopted"
_KEYS = ("id", "source", "text", "chunk")
_PIECE = 60_000  # a body is an array of ASCII strings, since it may be larger than a JSON value
_BYTES_PER_WRITE = 2**24


def waiting_for(connection: Connection, collection: str) -> str | None:
    """The name of one that was made before its collection, which needs a first vector."""
    prefix = helper_prefix("companion", collection)
    for name in sorted(connection.collection_names()):
        if name.startswith(prefix):
            properties = connection.call("describe_collection", name).get("properties") or {}
            if ADOPTED not in properties:
                return str(name)
    return None


def create_companion(connection: Connection, collection: str) -> str:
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


class Answer(NamedTuple):
    changes: Changes
    generation: str | None
    """The authorizer's, if that has ever changed."""
    revision: str | None
    """The folders', if there have ever been any."""
    keys_in_use: frozenset[str]
    """Those of `RARE_KEYS` that a chunk has ever had."""


def read_answer(rows: Iterable[Mapping[str, Any]], into: Changes | None = None) -> Answer:
    changes, heads = Changes() if into is None else into, {}
    for row in rows:
        body = json.loads("".join(row["body"]))
        if row["id"] in HEADS:
            heads.update(body)
        else:
            changes.update([Change.from_json(body)])
    return Answer(
        changes, heads.get("generation"), heads.get("revision"), RARE_KEYS.intersection(heads)
    )


def _free_name(connection: Connection, collection: str) -> str:
    if connection.is_lite:
        return spare_name("companion", collection)
    # Processes that race to make one must arrive at the same.
    taken = set(connection.collection_names())
    names = (f"{helper_prefix('companion', collection)}{number}" for number in count())
    return next(name for name in names if name not in taken)


def batches(rows: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        if (size := size + sum(map(len, row["body"]))) > _BYTES_PER_WRITE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def change_row(change: Change) -> dict[str, Any]:
    target = change.target
    chunk = digest(target.chunk) if target.chunk else ""
    text = "-" if change.verb == "texts" else target.text  # which keeps it out of reads' lookups
    return stored_row(change.id, change.to_json(), source=target.source, text=text, chunk=chunk)


def stored_row(id: str, body: Any, **keys: str) -> dict[str, Any]:
    dumped = json.dumps(body, separators=(",", ":"))
    pieces = [dumped[start : start + _PIECE] for start in range(0, len(dumped), _PIECE)]
    return dict.fromkeys(_KEYS, "") | keys | {"id": id, "body": pieces, "unused": [1.0, 0.0]}

"""Reading a collection that langchain-milvus or LlamaIndex's Milvus store wrote."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from pymilvus import DataType

from ntk_core._checks import one_of
from ntk_core._data.chunks import Chunk, Provenance
from ntk_core._errors import OptionError
from ntk_core._milvus.collection import engine_of
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.schema import Description
from ntk_core._write.nodes import SOURCE_KEY, node_outline, quotes_neighbours


class ForeignCollection:
    def __init__(
        self,
        connection: Connection,
        description: Description,
        text_field: str,
        vector_field: str | None,
    ) -> None:
        self._connection, self._name, self._text = connection, description.name, text_field
        columns = description.columns
        self._key = next(name for name, column in columns.items() if column.get("is_primary"))
        self._vectors = {name for name, c in columns.items() if c["type"].name.endswith("VECTOR")}
        dense = [name for name, c in columns.items() if c["type"] == DataType.FLOAT_VECTOR]
        if vector_field is None and len(dense) != 1:
            raise OptionError(
                f"Say with vector_field= which to copy: {', '.join(dense) or 'none'}."
            )
        self._vector = one_of(vector_field or dense[0], "vector_field", dense)
        self.dim = description.size(self._vector, "dim")

    def pages(self, size: int) -> Iterator[list[Chunk]]:
        self._connection.call("load_collection", self._name)
        # Pages are read at the collection's own level. This waits for the server to catch up.
        self._connection.call(
            "query", self._name, "", [self._key], limit=1, consistency_level="Strong"
        )
        expression, params = "", dict[str, Any]()
        while rows := self._connection.call(
            "query",
            self._name,
            expression,
            ["*"],
            filter_params=params,
            limit=size,
            iterator="True",
        ):
            yield [self._chunk(row) for row in rows]
            last, params = max(row[self._key] for row in rows), {}
            expression = f"{self._key} > {engine_of(self._connection).value(last, params)}"

    def _chunk(self, row: Mapping[str, Any]) -> Chunk:
        id, text, vector = str(row[self._key]), row.get(self._text), row[self._vector]
        if "_node_content" in row:
            node = json.loads(row["_node_content"])
            source = node.get("relationships", {}).get("1")  # NodeRelationship.SOURCE
            metadata = {**({SOURCE_KEY: source["node_id"]} if source else {}), **node["metadata"]}
            provenance = Provenance(
                version=(source or {}).get("hash") or "",
                quotes_neighbours=quotes_neighbours(metadata),
            )
            text = text or node.get("text", "")
            return Chunk(id, text, metadata, vector, node_outline(node), provenance)
        if text is None:
            raise OptionError(f"Row {id!r} has no {self._text!r}; name the column in text_field=.")
        apart = {self._key, self._text, *self._vectors}
        metadata = {key: value for key, value in row.items() if key not in apart}
        if isinstance(metadata.get("metadata"), dict):
            metadata.update(metadata.pop("metadata"))
        return Chunk(id, text, metadata, vector)

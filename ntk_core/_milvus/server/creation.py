"""Making a collection on a server."""

import json
from typing import Any

from pymilvus import DataType, Function, FunctionType, MilvusClient

from ntk_core import _limits
from ntk_core._errors import ConfigMismatchError, OptionError
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.errors import RefusedError
from ntk_core._milvus.schema import (
    EXPIRY_COLUMN,
    STAMP_COLUMN,
    WORDS_COLUMN,
    Blueprint,
    Description,
)
from ntk_core._milvus.settings import LANGUAGES, SETTINGS, Analyzer

INDEXES = "ntk.indexes"  # so that a creation which was cut short can be finished
PARTITION_KEY, PARTITION_COLUMN = "ntk.partition_key", "ntk_partition"
_BM25_COLUMN = "ntk_sparse"


def create(connection: Connection, name: str, blueprint: Blueprint) -> None:
    schema, server = _schema(blueprint), blueprint.server
    properties = {**blueprint.properties(), INDEXES: json.dumps(_indexes(blueprint, schema))}
    options: dict[str, Any] = {"consistency_level": "Strong", "num_shards": int(server.shards)}
    if server.mmap:
        properties["mmap.enabled"] = "true"
    if server.tenant_partitions:
        if not blueprint.settings.tenant_keys:
            raise OptionError("tenant_partitions needs an authorizer that has tenants.")
        schema.add_field(PARTITION_COLUMN, DataType.VARCHAR, max_length=16, is_partition_key=True)
        properties[PARTITION_KEY] = blueprint.settings.tenant_keys[0]
        options["num_partitions"] = int(server.tenant_partitions)
    connection.call("create_collection", name, schema=schema, properties=properties, **options)

    description = Description(name, connection.call("describe_collection", name))
    if SETTINGS not in description.properties:
        connection.call("drop_collection", name)
        raise ConfigMismatchError(
            "This server does not keep a collection's custom properties, in which ntk remembers "
            "its authorizer. So ntk cannot be used safely there."
        )
    try:
        create_indexes(connection, description)
    except RefusedError as error:
        connection.call("drop_collection", name)
        raise OptionError(f"The server refused the index. Check server=. {error}") from None


def create_indexes(connection: Connection, description: Description) -> None:
    indexes = MilvusClient.prepare_index_params()
    for index in json.loads(description.properties[INDEXES]):
        indexes.add_index(**index)
    connection.call("create_index", description.name, indexes, sync=False)


def _schema(blueprint: Blueprint) -> Any:
    names, settings, analyzed = blueprint.names, blueprint.settings, {}
    is_custom = isinstance(settings.analyzer, dict)
    has_bm25 = blueprint.text_search and (blueprint.servers_bm25 or is_custom)
    if has_bm25:
        if settings.searchable:
            raise OptionError("searchable= does not work with a server's analyzer parameters.")
        params = _analyzer_params(settings.analyzer or "standard")
        analyzed = {"enable_analyzer": True, "analyzer_params": params}
    schema = blueprint.shared_columns(**analyzed)
    schema.add_field(
        names.terms,
        DataType.ARRAY,
        element_type=DataType.VARCHAR,
        max_capacity=_limits.TERMS,
        max_length=blueprint.term_bytes,
    )
    schema.add_field(STAMP_COLUMN, DataType.INT64, default_value=0)
    if has_bm25:
        schema.add_field(_BM25_COLUMN, DataType.SPARSE_FLOAT_VECTOR)
        schema.add_function(Function("ntk_bm25", FunctionType.BM25, names.content, _BM25_COLUMN))
    elif blueprint.text_search:
        schema.add_field(WORDS_COLUMN, DataType.SPARSE_FLOAT_VECTOR)
    return schema


def _indexes(blueprint: Blueprint, schema: Any) -> list[dict[str, Any]]:
    """That of the vectors comes last, so a collection that has it has them all."""
    names, columns = blueprint.names, [column.name for column in schema.fields]
    fields = blueprint.settings.fields.keys() - {*vars(names).values(), STAMP_COLUMN}
    sparse = {"index_type": "SPARSE_INVERTED_INDEX"}
    indexes: dict[str, dict[str, Any]] = {
        **{name: {"index_type": "INVERTED"} for name in (*fields, names.terms, EXPIRY_COLUMN)},
        _BM25_COLUMN: {**sparse, "metric_type": "BM25"},
        WORDS_COLUMN: {**sparse, "metric_type": "IP"},
        names.vector: {**blueprint.server.vector_index(), "metric_type": blueprint.metric},
    }
    return [{"field_name": name, **index} for name, index in indexes.items() if name in columns]


def _analyzer_params(analyzer: Analyzer) -> dict[str, Any]:
    if isinstance(analyzer, dict):
        return analyzer
    if analyzer not in LANGUAGES:
        return {"type": analyzer}
    # ICU finds words in any script, but also emits spaces and punctuation. "removepunct" would
    # take "3.14" and "ERR_42" with them.
    words = {"type": "regex", "expr": r".*[\p{L}\p{N}].*"}
    stem = {"type": "stemmer", "language": analyzer}
    stop = {"type": "stop", "stop_words": ["_english_"]}
    rest = ["asciifolding", stop, stem] if analyzer == "english" else [stem, "asciifolding"]
    return {"tokenizer": "icu", "filter": [words, "lowercase", *rest]}

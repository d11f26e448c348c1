"""Runs beside milvus-lite 2.5.1. Reads rows and sparse searches, and prints the scores of each."""

import json
import sys
import tempfile

from pymilvus import DataType, MilvusClient


def sparse(from_json):
    return {int(dimension): weight for dimension, weight in from_json.items()}


request = json.load(sys.stdin)
with tempfile.TemporaryDirectory() as folder:
    client = MilvusClient(f"{folder}/cpp.db")
    schema = client.create_schema().add_field("id", DataType.VARCHAR, is_primary=True, max_length=9)
    schema.add_field("ntk_words", DataType.SPARSE_FLOAT_VECTOR)
    schema.add_field("ntk_expiry", DataType.INT64)
    strings = {"element_type": DataType.VARCHAR, "max_capacity": 64, "max_length": 256}
    schema.add_field("needtoknow_terms", DataType.ARRAY, **strings)
    index = client.prepare_index_params()
    index.add_index("ntk_words", "SPARSE_INVERTED_INDEX", metric_type="IP")
    client.create_collection("rows", schema=schema, index_params=index)
    client.insert(
        "rows", [row | {"ntk_words": sparse(row["ntk_words"])} for row in request["rows"]]
    )
    answers = (
        client.search("rows", [sparse(one["vector"])], one["filter"], one["limit"])[0]
        for one in request["searches"]
    )
    print(json.dumps([[hit["distance"] for hit in hits] for hits in answers]))

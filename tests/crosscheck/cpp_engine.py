"""Runs beside milvus-lite 2.5.1. Reads rows and expressions, and prints what each selects."""

import json
import logging
import re
import sys
import tempfile

from pymilvus import DataType, MilvusClient, MilvusException

# That engine has no nullable columns, so a null is stored as this, and kept out of each comparison.
NULLS = {"x": (DataType.DOUBLE, -9e9), "at": (DataType.INT64, -1), "s": (DataType.VARCHAR, "null")}
STRING = r'"(?:[^"\\]|\\.)*"'


def without_nulls(expression):
    comparison = rf"\b(x|at|s) [<>]=? ({STRING}|[-+.\de]+)"
    return re.sub(
        comparison, lambda m: f"({m[0]} and {m[1]} != {json.dumps(NULLS[m[1]][1])})", expression
    )


def selected(client, expression):
    """That engine has no `not` either, so each negated part is evaluated first, and left out."""
    while (start := expression.rfind("not (")) >= 0:
        depth = 0
        for token in re.finditer(rf"{STRING}|[()]", expression[start:]):
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if not depth:
                break
        end = start + token.end()
        left_out = ["none", *selected(client, expression[start + 4 : end])]
        expression = f"{expression[:start]}id not in {json.dumps(left_out)}{expression[end:]}"
    return [row["id"] for row in client.query("rows", expression, ["id"], limit=1000)]


def answer(client, expression):
    try:
        return selected(client, without_nulls(expression))
    except MilvusException as error:
        return error.message


logging.disable()
request = json.load(sys.stdin)
with tempfile.TemporaryDirectory() as folder:
    client = MilvusClient(f"{folder}/cpp.db")
    schema = client.create_schema().add_field("id", DataType.VARCHAR, is_primary=True, max_length=9)
    schema.add_field("v", DataType.FLOAT_VECTOR, dim=2).add_field("metadata", DataType.JSON)
    terms = {"element_type": DataType.VARCHAR, "max_capacity": 99, "max_length": 1024}
    schema.add_field("needtoknow_terms", DataType.ARRAY, **terms).add_field("n", DataType.INT64)
    for name, (kind, _) in NULLS.items():
        schema.add_field(name, kind, max_length=99)
    client.create_collection("rows", schema=schema)
    for row in request["rows"]:
        row.update({name: null for name, (_, null) in NULLS.items() if row[name] is None}, v=[1, 0])
    client.insert("rows", request["rows"])
    print(json.dumps([answer(client, expression) for expression in request["expressions"]]))

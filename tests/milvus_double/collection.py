"""One collection in memory: its schema, indexes and rows, and the rules that guard them."""

import itertools
import json
import re
from collections import Counter

import numpy as np
from pymilvus import DataType, FunctionType
from pymilvus.grpc_gen import schema_pb2

from .analyzers import make_analyzer
from .errors import NO_INDEX, NOT_LOADED, modelled, require
from .wire import INT_BITS, SLOTS, VECTORS, as_dict, read_column, write_column

INDEX_TYPES = {
    DataType.FLOAT_VECTOR: {"HNSW", "FLAT", "IVF_FLAT", "IVF_SQ8", "IVF_PQ", "DISKANN"},
    DataType.SPARSE_FLOAT_VECTOR: {"SPARSE_INVERTED_INDEX", "SPARSE_WAND"},
    DataType.ARRAY: {"INVERTED", "BITMAP"},
}
SCALAR_INDEX_TYPES = {"INVERTED", "BITMAP", "STL_SORT", "TRIE", "Trie", "NGRAM"}
serial = itertools.count(450_000_000_000_000_001)


def check_name(name, what):
    require(re.fullmatch(r"[A-Za-z_]\w{0,254}", name, re.ASCII), f"Invalid {what} name: {name}")


def default_of(field):
    slot = field.default_value.WhichOneof("data")
    return getattr(field.default_value, slot) if slot else None


class Collection:
    def __init__(self, request):
        check_name(request.collection_name, "collection")
        self.request, self.name, self.id = request, request.collection_name, next(serial)
        self.schema = schema_pb2.CollectionSchema.FromString(request.schema)
        self.properties = as_dict(request.properties)
        self.fields, self.params, self.analyzers, self.indexes, self.rows = {}, {}, {}, {}, {}
        self.loaded = False
        require(len(self.schema.description.encode()) <= 1024, "description is too long")
        for field in self.schema.fields:
            self.add_field(field)
        keys = [field for field in self.schema.fields if field.is_primary_key]
        require(len(keys) == 1, "a collection needs exactly one primary key")
        self.key = keys[0].name
        self.vectors = [field.name for field in self.schema.fields if field.data_type in VECTORS]
        require(self.vectors, "schema does not contain vector field")
        self.bm25 = {}  # From each output field to its text field.
        for function in self.schema.functions:
            modelled(function.type == FunctionType.BM25, "functions other than BM25")
            (text,), (output,) = function.input_field_names, function.output_field_names
            require(text in self.analyzers, "BM25 function input field must set enable_analyzer")
            self.bm25[output] = text
            self.fields[output].is_function_output = True
        if self.schema.enable_dynamic_field:
            self.fields["$meta"] = schema_pb2.FieldSchema(
                name="$meta", data_type=DataType.JSON, is_dynamic=True
            )

    def add_field(self, field):
        name, kind, params = field.name, field.data_type, as_dict(field.type_params)
        check_name(name, "field")
        require(name not in self.fields, f"duplicated field name {name}")
        require(len(self.fields) < 64, "maximum field's number should be limited to 64")
        modelled(kind in SLOTS or (kind in VECTORS and not field.nullable), f"the type of {name}")
        modelled("multi_analyzer_params" not in params, "multi_analyzer_params")
        require(not (field.is_primary_key and field.nullable), "primary field cannot be nullable")
        require(kind != DataType.ARRAY or default_of(field) is None, "ARRAY takes no default")
        for applies, key, low, high in (
            (DataType.VARCHAR in (kind, field.element_type), "max_length", 1, 65535),
            (kind == DataType.ARRAY, "max_capacity", 1, 4096),
            (kind == DataType.FLOAT_VECTOR, "dim", 2, 32768),
        ):
            valid = not applies or low <= int(params.get(key, 0)) <= high
            require(valid, f"{key} of field {name} should be in range [{low}, {high}]")
        if params.get("enable_analyzer", "").lower() == "true":
            self.analyzers[name] = make_analyzer(json.loads(params.get("analyzer_params", "{}")))
        field.fieldID = 100 + len(self.fields)
        self.fields[name], self.params[name] = field, params
        for row in self.rows.values():
            row[name] = default_of(field)

    def create_index(self, name, field, params):
        check_name(name, "index")
        require(field in self.fields, f"cannot create index on non-exist field: {field}")
        kind, index_type = (
            self.fields[field].data_type,
            params.setdefault("index_type", "AUTOINDEX"),
        )
        allowed = {"AUTOINDEX", *INDEX_TYPES.get(kind, SCALAR_INDEX_TYPES)}
        require(index_type in allowed, f"index type {index_type} is not valid for field {field}")
        if kind in VECTORS:
            metrics = ["COSINE", "IP", "L2"] if kind == DataType.FLOAT_VECTOR else ["IP"]
            metrics = ["BM25"] if field in self.bm25 else metrics
            metric = params.setdefault("metric_type", metrics[0])
            require(metric in metrics, f"metric type {metric} is not valid for field {field}")
        for other, index in self.indexes.items():
            clash = other == name or (index[0] == field and kind != DataType.JSON)
            same = (other, index) == (name, (field, params))
            require(same or not clash, "at most one distinct index is allowed per field")
        self.indexes[name] = (field, params)

    def index_on(self, field):
        found = [params for name, params in self.indexes.values() if name == field]
        require(found, f"index not found[collection={self.name}][field={field}]", NO_INDEX)
        return found[0]

    def require_loaded(self):
        require(self.loaded, f"collection not loaded[collection={self.id}]", NOT_LOADED)

    def check_value(self, name, kind, value):
        params = self.params.get(name)
        if kind == DataType.VARCHAR:
            size, most = len(value.encode()), int(params["max_length"])
            reason = f"length of varchar field {name} exceeds max length"
            require(size <= most, f"{reason}, length: {size}, max length: {most}")
        elif kind == DataType.ARRAY:
            fits = len(value) <= int(params["max_capacity"])
            require(fits, f"the length ({len(value)}) of array field {name} exceeds max capacity")
            for item in value:
                self.check_value(name, self.fields[name].element_type, item)
        elif kind in INT_BITS:
            bound = 2 ** (INT_BITS[kind] - 1)
            require(-bound <= value < bound, f"the value of field {name} is out of range")
        elif kind in (DataType.FLOAT, DataType.DOUBLE, DataType.FLOAT_VECTOR):
            require(np.isfinite(value).all(), f"a value of {name} is not a number or infinity")
            if kind == DataType.FLOAT_VECTOR:
                require(len(value) == int(params["dim"]), f"vector dimension mismatch in {name}")

    def write(self, request, upsert):
        """Store all of a request's rows or none, and return their keys."""
        columns = {column.field_name: read_column(column) for column in request.fields_data}
        for name, values in columns.items():
            require(name in self.fields, f"field {name} not exist")
            require(name not in self.bm25, f"cannot write function output field {name}")
            require(len(values) == request.num_rows, f"field {name} has the wrong number of rows")
        if self.fields[self.key].autoID and not upsert:
            as_key = str if self.fields[self.key].data_type == DataType.VARCHAR else int
            columns[self.key] = [as_key(next(serial)) for _ in range(request.num_rows)]
        keys = columns[self.key]
        unique = not upsert or len(set(keys)) == len(keys)
        require(unique, "duplicate primary keys are not allowed in the same batch")
        partial = upsert and request.partial_update
        if partial:
            modelled(not request.field_ops, "field_ops")
            self.require_loaded()
        rows = []
        for i, key in enumerate(keys):
            old = self.rows.get(key, {}) if partial else {}
            row = old | {name: values[i] for name, values in columns.items()}
            if "$meta" in self.fields:
                row["$meta"] = old.get("$meta", {}) | (row.get("$meta") or {})
            rows.append(self.complete(row))
        self.rows.update(zip(keys, rows, strict=True))
        return keys

    def complete(self, row):
        for name, field in self.fields.items():
            if row.get(name) is None:
                row[name] = default_of(field)
            if row[name] is not None:
                self.check_value(name, field.data_type, row[name])
            else:
                require(field.nullable or name in self.bm25, f"field {name} has no value")
        for output, text in self.bm25.items():
            row[output] = Counter(self.analyzers[text](row[text] or ""))
        return row

    def ids(self, keys):
        is_text = self.fields[self.key].data_type == DataType.VARCHAR
        return {"str_id" if is_text else "int_id": {"data": keys}}

    def output(self, rows, asked):
        """Return the names and columns of a response."""
        names = [name for name in asked if name != "*"]
        for name in names:
            require(name not in self.bm25, f"not allowed to retrieve raw data of field {name}")
            require(name in self.fields or "$meta" in self.fields, f"field {name} not exist")
        if "*" in asked:
            names += [name for name in self.fields if name not in self.bm25]
        names = list(dict.fromkeys(names))
        fields = dict.fromkeys(name if name in self.fields else "$meta" for name in names)
        columns = [write_column(self.fields[name], [row[name] for row in rows]) for name in fields]
        return {"output_fields": names, "fields_data": columns, "primary_field_name": self.key}

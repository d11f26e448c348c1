"""Between protobuf columns and Python values."""

import json
import struct

import numpy as np
from pymilvus import DataType
from pymilvus.grpc_gen import common_pb2, schema_pb2

from .errors import modelled, require

INT_BITS = {DataType.INT8: 8, DataType.INT16: 16, DataType.INT32: 32, DataType.INT64: 64}
NUMBERS = {*INT_BITS, DataType.FLOAT, DataType.DOUBLE}
VECTORS = {DataType.FLOAT_VECTOR, DataType.SPARSE_FLOAT_VECTOR}
# Each scalar type's slot in a ScalarField, and what stands in the place of a null.
SLOTS = {
    **dict.fromkeys(INT_BITS, ("int_data", 0)),
    DataType.INT64: ("long_data", 0),
    DataType.BOOL: ("bool_data", False),
    DataType.FLOAT: ("float_data", 0.0),
    DataType.DOUBLE: ("double_data", 0.0),
    DataType.VARCHAR: ("string_data", ""),
    DataType.JSON: ("json_data", None),
    DataType.ARRAY: ("array_data", []),
}


def as_dict(pairs):
    return {pair.key: pair.value for pair in pairs}


def as_pairs(mapping):
    return [{"key": key, "value": value} for key, value in mapping.items()]


def read_scalars(scalars):
    slot = scalars.WhichOneof("data")
    values = list(getattr(scalars, slot).data) if slot else []
    if slot == "json_data":
        for value in values:
            require(len(value) <= 65536, "the length of json field exceeds max length (65536)")
        return [json.loads(value) for value in values]
    return [read_scalars(value) for value in values] if slot == "array_data" else values


def read_sparse(data):
    return dict(struct.iter_unpack("<If", data))


def read_column(column):
    if column.type == DataType.FLOAT_VECTOR:
        flat = np.array(column.vectors.float_vector.data, np.float32)
        return list(flat.reshape(-1, column.vectors.dim))
    if column.type == DataType.SPARSE_FLOAT_VECTOR:
        return [read_sparse(data) for data in column.vectors.sparse_float_vector.contents]
    values = read_scalars(column.scalars)
    valid = column.valid_data or column.scalars.valid_data
    present = iter(values)  # A request leaves its nulls out; a response pads them.
    return [next(present) if ok else None for ok in valid] if valid else values


def write_scalars(kind, values, element=None):
    slot, blank = SLOTS[kind]
    data = [blank if value is None else value for value in values]
    if kind == DataType.ARRAY:
        return {slot: {"data": [write_scalars(element, v) for v in data], "element_type": element}}
    if kind == DataType.JSON:
        data = [json.dumps(value).encode() for value in data]
    return {slot: {"data": data}}


def write_column(field, values):
    kind = field.data_type
    column = {"type": kind, "field_name": field.name, "is_dynamic": field.is_dynamic}
    if kind == DataType.FLOAT_VECTOR:
        dim = int(as_dict(field.type_params)["dim"])
        column["vectors"] = {"dim": dim, "float_vector": {"data": np.ravel(values).tolist()}}
    elif kind == DataType.SPARSE_FLOAT_VECTOR:
        contents = [b"".join(struct.pack("<If", *item) for item in v.items()) for v in values]
        column["vectors"] = {"sparse_float_vector": {"contents": contents}}
    else:
        column["scalars"] = write_scalars(kind, values, field.element_type)
        if field.nullable:
            column["valid_data"] = [value is not None for value in values]
    return schema_pb2.FieldData(**column)


def read_queries(request):
    (group,) = common_pb2.PlaceholderGroup.FromString(request.placeholder_group).placeholders
    readers = {
        DataType.FLOAT_VECTOR: lambda data: np.frombuffer(data, "<f4"),
        DataType.SPARSE_FLOAT_VECTOR: read_sparse,
        DataType.VARCHAR: bytes.decode,
    }
    modelled(group.type in readers, "this type of query vector")
    return group.type, [readers[group.type](data) for data in group.values]


def read_template(value):
    slot = value.WhichOneof("val")
    return read_template_list(value.array_val) if slot == "array_val" else getattr(value, slot)


def read_template_list(array):
    slot = array.WhichOneof("data")
    require(slot, "unknown template variable value type")  # An empty list has no type.
    read = {"array_data": read_template_list, "json_data": json.loads}.get(slot, lambda v: v)
    return [read(item) for item in getattr(array, slot).data]

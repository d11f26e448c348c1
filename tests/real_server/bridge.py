"""Passes gRPC calls on to Milvus 2.3.5, in terms that it knows. Every answer is the server's.

| 2.3.5 lacks                            | So the bridge                                        |
| Filter templates                       | fills them in                                        |
| Sparse, nullable and default columns   | leaves the column, or its default, out of the schema |
| The INVERTED index                     | leaves it out                                        |
| Partial upserts                        | reads the rows first, as a later server's proxy does |
| A version that ntk accepts             | marks the version as bridged                         |
"""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import grpc
from pymilvus import DataType
from pymilvus.grpc_gen import common_pb2, milvus_pb2, schema_pb2

from tests.milvus_double.wire import as_dict, read_column, read_template, write_column

SERVICE = milvus_pb2.DESCRIPTOR.services_by_name["MilvusService"]
_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_send_message_length", -1),
    ("grpc.http2.max_ping_strikes", 0),
]


class Bridge:
    """With `tls`, the (key, certificate) in PEM, it speaks TLS on both sides."""

    def __init__(self, address, tls=None, ca=None):
        self._tls, self._ca, self.calls = tls, ca, []
        self.lead_to(address)

    def lead_to(self, address):
        if self._ca is None:
            self._channel = grpc.insecure_channel(address, _OPTIONS)
        else:
            trust = grpc.ssl_channel_credentials(self._ca)
            named = [*_OPTIONS, ("grpc.ssl_target_name_override", "milvus.test")]
            self._channel = grpc.secure_channel(address, trust, named)

    def __enter__(self):
        handlers = {
            method.name: grpc.unary_unary_rpc_method_handler(partial(self._handle, method.name))
            for method in SERVICE.methods
        }
        routes = grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)
        self._server = grpc.server(ThreadPoolExecutor(64), [routes], options=_OPTIONS)
        if self._tls is None:
            self.uri = f"http://127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        else:
            port = self._server.add_secure_port(
                "127.0.0.1:0", grpc.ssl_server_credentials([self._tls])
            )
            self.uri = f"https://127.0.0.1:{port}"
        self._server.start()
        return self

    def __exit__(self, *exception):
        self._server.stop(None).wait()

    def _handle(self, name, request, context):
        def send(method, message):
            metadata = [pair for pair in context.invocation_metadata() if pair[0] != "user-agent"]
            call = self._channel.unary_unary(f"/{SERVICE.full_name}/{method}")
            message = message if isinstance(message, bytes) else message.SerializeToString()
            return call(message, min(context.time_remaining(), 3600), metadata)

        self.calls.append(name)
        try:
            if name not in _TRANSLATIONS:
                return send(name, request)
            parsed = getattr(milvus_pb2, f"{name}Request").FromString(request)
            return _TRANSLATIONS[name](parsed, send)
        except grpc.RpcError as error:
            context.abort(error.code(), error.details())


def _filled(method, attribute, request, send):
    def literal(match):
        if match[1] not in request.expr_template_values:
            return match[0]
        return json.dumps(read_template(request.expr_template_values[match[1]]), ensure_ascii=False)

    setattr(request, attribute, re.sub(r"\{(p\d+)\}", literal, getattr(request, attribute)))
    request.ClearField("expr_template_values")
    return send(method, request)


def _create_collection(request, send):
    schema = schema_pb2.CollectionSchema.FromString(request.schema)
    for field in list(schema.fields):
        field.ClearField("default_value")
        if field.nullable or field.data_type == DataType.SPARSE_FLOAT_VECTOR:
            schema.fields.remove(field)
    schema.ClearField("functions")
    request.schema = schema.SerializeToString()
    return send("CreateCollection", request)


def _describe(request, send):
    asked = {"db_name": request.db_name, "collection_name": request.collection_name}
    answer = send("DescribeCollection", milvus_pb2.DescribeCollectionRequest(**asked))
    return milvus_pb2.DescribeCollectionResponse.FromString(answer)


def _create_index(request, send):
    if "INVERTED" in as_dict(request.extra_params).get("index_type", ""):
        return _describe(request, send).status.SerializeToString()
    return send("CreateIndex", request)


def _upsert(request, send):
    if request.partial_update:
        given = {column.field_name: column for column in request.fields_data}
        fields = _describe(request, send).schema.fields
        key = next(field.name for field in fields if field.is_primary_key)
        ids, missing = read_column(given[key]), [f for f in fields if f.name not in given]
        query = milvus_pb2.QueryRequest(
            db_name=request.db_name,
            collection_name=request.collection_name,
            expr=f"{key} in {json.dumps(ids, ensure_ascii=False)}",
            output_fields=[key, *(field.name for field in missing)],
            consistency_level=common_pb2.Strong,
        )
        answer = milvus_pb2.QueryResults.FromString(send("Query", query))
        if answer.status.error_code:
            return milvus_pb2.MutationResult(status=answer.status).SerializeToString()
        stored = {column.field_name: read_column(column) for column in answer.fields_data}
        row_of = {id: row for row, id in enumerate(stored.get(key, ()))}
        if row_of.keys() >= set(ids):  # otherwise the server refuses the rows as incomplete
            for field in missing:
                values = [stored[field.name][row_of[id]] for id in ids]
                request.fields_data.append(write_column(field, values))
    return send("Upsert", request)


def _get_version(request, send):
    answer = milvus_pb2.GetVersionResponse.FromString(send("GetVersion", request))
    answer.version = f"bridged-{answer.version}"
    return answer.SerializeToString()


_TRANSLATIONS = {
    "Search": partial(_filled, "Search", "dsl"),
    "Query": partial(_filled, "Query", "expr"),
    "Delete": partial(_filled, "Delete", "expr"),
    "CreateCollection": _create_collection,
    "CreateIndex": _create_index,
    "Upsert": _upsert,
    "GetVersion": _get_version,
}

"""The gRPC server, and the handles that tests hold it by."""

import base64
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import grpc
from google.protobuf.message_factory import GetMessageClass
from pymilvus.grpc_gen import common_pb2, milvus_pb2

from .errors import INVALID, NO_COLLECTION, NO_INDEX, RATE_LIMIT, UNEXPECTED, Refusal
from .service import Service

PROTOCOL = milvus_pb2.DESCRIPTOR.services_by_name["MilvusService"]
DATA_CALLS = {"Insert", "Upsert", "Delete", "Query", "Search", "HybridSearch"}
OLD_CODES = {
    INVALID: "IllegalArgument",
    NO_COLLECTION: "CollectionNotExists",
    NO_INDEX: "IndexNotExist",
    RATE_LIMIT: "RateLimit",
}
OPTIONS = [
    ("grpc.max_receive_message_length", 64 << 20),
    ("grpc.max_send_message_length", 256 << 20),
    ("grpc.http2.max_ping_strikes", 0),  # pymilvus pings more often than gRPC tolerates.
    ("grpc.so_reuseport", 0),
]


class MilvusDouble:
    """Serves Milvus's protocol at `uri`, as the release named by `profile` would.

    Rows stay in memory, so nothing is written to `directory`. They survive `stop` and `start`,
    as does the port.
    """

    def __init__(self, directory=None, profile="3.0.3", token=None):
        self.profile, self.token = profile, token
        self.bucket = {}  # path -> bytes
        self.providers = {}  # name -> callable(query, texts) -> scores
        self.calls = []  # (rpc name, request)
        self._stopping = threading.Event()
        self.reset()
        self._service, self._port = Service(self), 0
        self._lock = threading.Lock()

    def reset(self):
        """Back to a healthy server with no limits."""
        self.calls.clear()
        self.delay = 0  # Seconds added to each data call.
        self.failures = []  # (rpc name, Refusal), each raised once.
        self.forbidden = set()  # The rpcs that the account has no privilege for.
        self.has_interim_index = False  # A vector search then sees only the query's own cluster.
        self.keeps_properties = True
        self.polls_while_loading = 0

    @property
    def uri(self):
        return f"http://127.0.0.1:{self._port}"

    def start(self):
        handlers = {
            method.name: grpc.unary_unary_rpc_method_handler(
                partial(self._handle, method.name, GetMessageClass(method.output_type)),
                GetMessageClass(method.input_type).FromString,
                lambda response: response.SerializeToString(),
            )
            for method in PROTOCOL.methods
        }
        routes = grpc.method_handlers_generic_handler(PROTOCOL.full_name, handlers)
        self._stopping.clear()
        self._pool = ThreadPoolExecutor(64)
        self._server = grpc.server(self._pool, [routes], options=OPTIONS)
        self._port = self._server.add_insecure_port(f"127.0.0.1:{self._port}")
        self._server.start()
        return self

    def stop(self):
        self._server.stop(None).wait()
        self._stopping.set()
        self._pool.shutdown()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    def _handle(self, name, response_type, request, context):
        self.calls.append((name, request))
        sent = dict(context.invocation_metadata()).get("authorization", "")
        if self.token and sent != base64.b64encode(self.token.encode()).decode():
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "auth check failure")
        if not hasattr(Service, name) or (self.profile == "2.6" and "FileResource" in name):
            context.abort(grpc.StatusCode.UNIMPLEMENTED, f"unknown method {name}")
        if name in self.forbidden:
            context.abort(grpc.StatusCode.PERMISSION_DENIED, f"Privilege{name}: permission deny")
        if name in DATA_CALLS:
            self._stopping.wait(self.delay)
        try:
            with self._lock:
                if self.failures and self.failures[0][0] == name:
                    raise self.failures.pop(0)[1]
                return response_type(**getattr(self._service, name)(request) or {})
        except Refusal as refusal:
            code, reason = refusal.code, str(refusal)
        except Exception:
            # As a gRPC error, this would have pymilvus retry for minutes.
            code, reason = UNEXPECTED, traceback.format_exc()
        old_code = OLD_CODES.get(code, "UnexpectedError")
        status = common_pb2.Status(code=code, error_code=old_code, reason=reason)
        return status if response_type is common_pb2.Status else response_type(status=status)

"""A store's settings, and whom it reads and writes as."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ntk_core._access.audit import AuditHook
from ntk_core._access.authorizers import Authorizer, as_authorizer
from ntk_core._access.gate import Gate, owner_mark
from ntk_core._access.labels import Labeller, OwnerLabeller, StoreLabeller, clean_permissions
from ntk_core._access.subject import Reader, Subject, Unrestricted, agreed_subject, required_subject
from ntk_core._checks import known_keys
from ntk_core._data.fields import parse_fields
from ntk_core._data.vectors import Embedder
from ntk_core._errors import ForbiddenError, OptionError
from ntk_core._filters import Filter
from ntk_core._flow import Flow
from ntk_core._query.bind.binder import opened_for
from ntk_core._query.bind.filter import bind_filter
from ntk_core._query.execute.browse import Browser
from ntk_core._query.parse.chain import parse_chain
from ntk_core._query.parse.filter import parse_filter
from ntk_core._query.request import ByBoth, ByKeyword, Request
from ntk_core._query.results import Results
from ntk_core._query.retriever import PermissionedRetriever
from ntk_core._query.sources import RankFusion, Source
from ntk_core._query.stopwatch import Stopwatch
from ntk_core._rerank.models import Models
from ntk_core._store.options import StoreOptions
from ntk_core.backends.milvus._backend import MilvusBackend, read_options
from ntk_core.backends.milvus._collection import Collection
from ntk_core.backends.milvus._connection import Connection
from ntk_core.backends.milvus._layout import ReadOptions
from ntk_core.backends.milvus._schema import Blueprint
from ntk_core.backends.milvus._settings import DEFAULT_ANALYZER, Settings, parse_analyzer


@dataclass(frozen=True, repr=False)
class Scope:
    collection: Collection
    authorizer: Authorizer
    embedder: Embedder | None
    default_permissions: Mapping[str, Any] | None
    models: Models
    rerank: Any
    audit: AuditHook | None
    reader: Reader | None = None  # None for the store itself, which writes but cannot read

    @classmethod
    def open(cls, embedder: Embedder | None, given: StoreOptions) -> "Scope":
        if "connection_args" in given:
            raise OptionError("In place of connection_args, pass uri= and token=.")
        known_keys(given, "store option", StoreOptions.__annotations__)
        options: dict[str, Any] = {k: v for k, v in given.items() if v is not None}
        authorizer = as_authorizer(options.get("authorizer"))
        defaults, audit = options.get("default_permissions"), options.get("audit")
        if defaults is not None:
            defaults = clean_permissions(authorizer, defaults)
        if not (audit is None or callable(audit)):
            raise OptionError("audit must be a function that takes an AuditEvent.")
        if not callable(rerank := options.get("rerank")):
            parse_chain(rerank, "")
        models = Models(options.get("models"))
        analyzer, fields = (
            parse_analyzer(options.get("analyzer")),
            parse_fields(options.get("fields")),
        )
        reading = read_options(
            **{k: options[k] for k in ("ef", "search_params", "consistency_level") if k in options}
        )

        connection = _connect(options)
        try:
            name = options.get("collection_name", "documents")
            wanted = Settings(authorizer._kind, analyzer, fields, tuple(sorted(authorizer.keys)))
            collection = _collection(connection, name, wanted, reading)
        except Exception:
            connection.close()
            raise
        return cls(collection, authorizer, embedder, defaults, models, rerank, audit)

    def with_authorizer(self, authorizer: Authorizer, defaults: Any) -> "Scope":
        """Blocks. Every other store and view of the collection then stops, as CONFIG_MISMATCH."""
        defaults = None if defaults is None else clean_permissions(authorizer, defaults)
        old = self.collection
        with old.write_lock:
            if layout := old.reopen():
                old.remember(layout, replace(layout.settings, authorizer=authorizer._kind))
            wanted = replace(
                old.wanted, authorizer=authorizer._kind, access_keys=tuple(sorted(authorizer.keys))
            )
            collection = _collection(old.connection, old.name, wanted, old.options)
        return replace(
            self, collection=collection, authorizer=authorizer, default_permissions=defaults
        )

    @property
    def subject(self) -> Subject | None:
        return self.reader if isinstance(self.reader, Subject) else None

    @property
    def owner(self) -> str | None:
        return owner_mark(self.authorizer, self.subject) if self.subject else None

    @property
    def labeller(self) -> Labeller:
        if self.subject:
            return OwnerLabeller(self.authorizer, self.subject)
        return StoreLabeller(self.authorizer, self.default_permissions)

    def refuse_on_view(self, action: str) -> None:
        if self.subject:
            raise ForbiddenError(f"A subject's view cannot {action}; call it on the store itself.")

    def gate(self, claimed: object) -> Gate:
        if self.reader is Unrestricted.READER:
            return Gate(self.authorizer, agreed_subject(claimed) or self.reader)
        return Gate(self.authorizer, required_subject(self.reader, claimed))

    def writers_gate(self) -> Gate:
        return Gate(self.authorizer, self.subject or Unrestricted.READER)

    def filter(self, given: Any, gate: Gate) -> Filter:
        return bind_filter(parse_filter(given), self.collection.fields, gate.hidden)

    def browser(self, gate: Gate, filter: Any = None) -> Flow[Browser | None]:
        """None while the collection does not exist."""
        layout = yield from opened_for(self.collection, gate)
        bound, permitted = self.filter(filter, gate), (yield from gate.filter())
        return Browser(self.collection, layout, gate, permitted, bound) if layout else None

    def answer(
        self, request: Request, gate: Gate, clock: Stopwatch, *, explained: bool = False
    ) -> Flow[Results]:
        order = request.order
        source: Source = MilvusBackend._on(
            self.collection, "keyword" if isinstance(order, ByKeyword) else "vector", self.embedder
        )
        if isinstance(order, ByBoth):
            assert isinstance(source, MilvusBackend)
            keyword = MilvusBackend._on(self.collection, "keyword", None)
            larger = max(order.alpha, 1 - order.alpha)  # a server takes weights of at most 1
            weights = (order.alpha / larger, (1 - order.alpha) / larger)
            source = RankFusion(source, keyword, weights=weights)
        retriever = PermissionedRetriever(
            source, self.authorizer, models=self.models, audit=self.audit
        )
        return retriever._answer(request, gate, clock, explained=explained)


def _connect(options: Mapping[str, Any]) -> Connection:
    if "client" not in options:
        where = options.get("uri", "./ntk.db"), options.get("token"), options.get("db_name")
        return Connection.open(*where, options.get("timeout"))
    if clash := options.keys() & {"uri", "token", "db_name"}:
        raise OptionError(f"Pass client= or {min(clash)}=, not both.")
    return Connection(options["client"], options.get("timeout"))


def _collection(
    connection: Connection, name: str, wanted: Settings, reading: ReadOptions
) -> Collection:
    def blueprint(dim: int) -> Blueprint:
        settings = replace(wanted, analyzer=wanted.analyzer or DEFAULT_ANALYZER)
        return Blueprint(dim, settings)

    return Collection(connection, name, wanted, reading, blueprint)

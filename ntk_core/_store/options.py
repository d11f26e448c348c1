"""From a store's options to the values that it works with."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ntk_core._access.audit import Audit
from ntk_core._access.authorizers import as_authorizer
from ntk_core._access.given import clean_permissions
from ntk_core._access.policy import Policy
from ntk_core._checks import flag, is_text, known_keys
from ntk_core._data.fields import parse_fields
from ntk_core._data.vectors import Embedder, as_embedder
from ntk_core._errors import OptionError, show
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.layout import DEFAULT_EF, read_options
from ntk_core._milvus.server_options import server_options
from ntk_core._milvus.settings import Settings, parse_analyzer
from ntk_core._rerank.models import Models
from ntk_core._rerank.parse import parse_chain
from ntk_core._rerank.recipe import Recipe
from ntk_core._rerank.scorers import ToScorer
from ntk_core._store.dialect import Dialect
from ntk_core._write.authorizer import searchable_under, settings_of
from ntk_core._write.rebuild import upgrade_if_old

Uri = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class Setup:
    """What a store and all its views share."""

    collection: Collection
    policy: Policy
    embedder: Embedder | None
    embedding_name: str | None
    models: Models
    rerank: Any
    audit: Audit
    to_scorer: ToScorer

    def with_embedder(self, embedder: Embedder | None) -> "Setup":
        if embedder and self.embedding_name:
            embedder = replace(embedder, name=self.embedding_name)
        return replace(self, embedder=embedder)


def arguments(names: Mapping[str, Any], *left_out: str) -> dict[str, Any]:
    """A method's arguments, from `locals()`, so that a long signature need not be typed twice.

    What its `**options` or `**unknown` caught is among them, to be checked by name further on.
    """
    skipped = ("self", "__class__", "options", "unknown", *left_out)
    named = {name: value for name, value in names.items() if name not in skipped}
    return named | dict(names.get("options", {})) | dict(names.get("unknown", {}))


def open_setup(embedding: Any, dialect: Dialect, given: Mapping[str, Any]) -> Setup:
    """An option that is None takes its default. All are checked before Milvus is called."""
    if "connection_args" in given:
        raise OptionError("In place of connection_args, pass uri= and token=.")
    options = {
        k: v for k, v in known_keys(given, "store option", _OPTIONS).items() if v is not None
    }
    for name in ("audit", "permissions_from"):
        if name in options and not callable(options[name]):
            raise OptionError(f"{name} must be a function; got {show(options[name])}.")
    for name in ("source_key", "embedding_name", "actor"):
        if name in options and not (is_text(options[name]) and options[name]):
            raise OptionError(f"{name} must be a non-empty string; got {show(options[name])}.")
    with_permissions = flag(options.get("audit_permissions", False), "audit_permissions")
    audit = Audit(options.get("audit"), options.get("actor"), with_permissions)
    rerank = options.get("rerank")
    if not (callable(rerank) or isinstance(rerank, Recipe)):  # those may need the query
        parse_chain(rerank, "", dialect.to_scorer)
    embedder, models = as_embedder(embedding), Models(options.get("models"), dialect.to_scorer)
    policy = policy_of(
        options.get("authorizer"),
        options.get("default_permissions"),
        options.get("permissions_from"),
    )
    declared_name = embedder.name if embedder and isinstance(embedder.name, str) else None
    wanted = Settings(
        analyzer=parse_analyzer(options.get("analyzer")),
        searchable=searchable_under(policy, options.get("searchable")),
        fields=parse_fields(options.get("fields")),
        embedding=options.get("embedding_name", declared_name),
        source_keys={dialect.source_key: options["source_key"]} if "source_key" in options else {},
    )
    reading = read_options(
        options.get("ef", DEFAULT_EF),
        options.get("search_params"),
        options.get("consistency_level", "Strong"),
    )

    server = server_options(options.get("server"))
    connection = _connect(options)
    try:
        name = options.get("collection_name", "documents")
        collection = Collection(
            connection, name, settings_of(policy, wanted), reading, creates=True, server=server
        )
        upgrade_if_old(collection)
    except BaseException:
        connection.close()
        raise
    setup = Setup(
        collection,
        policy,
        None,
        options.get("embedding_name"),
        models,
        rerank,
        audit,
        dialect.to_scorer,
    )
    return setup.with_embedder(embedder)


def policy_of(authorizer: Any, defaults: Any, permissions_from: Any) -> Policy:
    policy = Policy(as_authorizer(authorizer), None, permissions_from)
    return (
        policy
        if defaults is None
        else replace(policy, defaults=clean_permissions(policy, defaults))
    )


def _connect(options: Mapping[str, Any]) -> Connection:
    if "client" not in options:
        where = options.get("uri", "./ntk.db"), options.get("token"), options.get("db_name")
        return Connection.open(*where, options.get("timeout"), options.get("tls"))
    if clash := options.keys() & {"uri", "token", "db_name", "tls"}:
        raise OptionError(f"Pass client= or {min(clash)}=, not both.")
    return Connection(options["client"], options.get("timeout"))


_OPTIONS = (
    *("uri", "token", "db_name", "tls", "client", "collection_name", "timeout"),
    *("authorizer", "default_permissions", "permissions_from", "source_key"),
    *("audit", "audit_permissions", "actor"),
    *("embedding_name", "fields", "analyzer", "searchable", "models", "rerank"),
    *("consistency_level", "ef", "search_params", "server"),
)

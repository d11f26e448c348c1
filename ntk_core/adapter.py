"""For writing an adapter to a framework. Applications need none of this.

An adapter subclasses `Store` and sets its `dialect`. What follows is for the framework's other
classes: retrievers, which run many searches side by side, and docstores.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any, TypeVar

from ntk_core._access.audit import AuditHook
from ntk_core._access.authorizers import Checks
from ntk_core._access.given import given_permissions
from ntk_core._access.loaders import LOADER_KEYS, lookalike_in, looks_like_permissions
from ntk_core._access.policy import PermissionsFrom
from ntk_core._access.subject import Subject, agreed_subject, required_subject
from ntk_core._access.traits import key_names
from ntk_core._checks import chunk_id, chunk_ids, is_many, number, one_of, whole_number
from ntk_core._data.chunks import Chunk, Hit, Provenance
from ntk_core._data.metadata import OWNER, plain
from ntk_core._data.names import ACL_KEYS, ALLOW_LISTS, FOLDER_KEYS
from ntk_core._data.rows import digest
from ntk_core._data.vectors import Embedder, Vector, as_embedder
from ntk_core._errors import OptionError, needs_extra, show, wrap_errors
from ntk_core._filters import AnySpelling
from ntk_core._flow import Flow, arun, at_once, run, together, unwrap, wait
from ntk_core._limits import NESTING, at_most
from ntk_core._local_model import MODEL, embed_locally
from ntk_core._milvus.layout import DEFAULT_EF, Consistency
from ntk_core._query.parse.filter import parse_filter
from ntk_core._query.parse.options import (
    SearchOptions,
    TuningOptions,
    check_keywords,
    check_option_names,
    layered,
    query_text,
)
from ntk_core._query.results import Results
from ntk_core._rerank.scorers import Reranker
from ntk_core._store import outside
from ntk_core._store.dialect import Dialect
from ntk_core._store.history import (
    WITHHELD,
    Conversation,
    Message,
    Receipt,
    Role,
    checked_stores,
    citation,
    search_result,
)
from ntk_core._store.options import Uri, arguments
from ntk_core._store.store import Ids, Store
from ntk_core._write.drafts import OneByOne, zip_columns
from ntk_core._write.nodes import SOURCE_KEY, node_outline, quotes_neighbours
from ntk_core._write.sync.survey import Unsplit

__all__ = [
    "ACL_KEYS",
    "ALLOW_LISTS",
    "DEFAULT_EF",
    "FOLDER_KEYS",
    "LOADER_KEYS",
    "MODEL",
    "NESTING",
    "SOURCE_KEY",
    "WITHHELD",
    "AnySpelling",
    "AuditHook",
    "Checks",
    "Consistency",
    "Conversation",
    "Dialect",
    "Flow",
    "Ids",
    "Message",
    "OneByOne",
    "PermissionsFrom",
    "Provenance",
    "Receipt",
    "Reranker",
    "Role",
    "SearchOptions",
    "TuningOptions",
    "Unsplit",
    "Uri",
    "agreed_subject",
    "arguments",
    "arun",
    "as_embedder",
    "at_most",
    "at_once",
    "audited",
    "check_keywords",
    "check_option_names",
    "checked_stores",
    "chunk_id",
    "chunk_ids",
    "citation",
    "digest",
    "embed_locally",
    "embed_query",
    "holds_permissions",
    "is_a_view",
    "is_many",
    "key_names",
    "labelled",
    "layered",
    "looks_like_permissions",
    "names_permissions",
    "needs_extra",
    "node_outline",
    "number",
    "one_of",
    "parse_filter",
    "plain",
    "query_text",
    "quotes_neighbours",
    "refuse_on_view",
    "required_subject",
    "run",
    "screened",
    "search",
    "search_result",
    "show",
    "subject_of",
    "together",
    "unwrap",
    "wait",
    "whole_number",
    "with_embedder",
    "wrap_errors",
    "zip_columns",
]

T = TypeVar("T")
AnyStore = TypeVar("AnyStore", bound=Store[Any, Any])


def search(store: AnyStore, query: str | None, options: Mapping[str, Any]) -> Flow[Results]:
    """`find` as a flow. Equal searches that run `together` go to Milvus as one call."""
    return store._search(query, options)


def audited(store: AnyStore, read: Callable[[], Flow[T]]) -> Flow[T]:
    """A search of a retriever, which may be refused before it reaches the store."""
    return store._audited("search", None, read)


def subject_of(store: AnyStore) -> Subject | None:
    return store._subject


def is_a_view(store: AnyStore) -> bool:
    return store._reader is not None


def embed_query(store: AnyStore, text: str, subject: object) -> Flow[Vector]:
    """A read with no subject is refused before it costs a call to the model."""
    store._gate(subject)
    if (embedder := store._setup.embedder) is None:
        raise OptionError("A vector search by text needs an embedding model; none is set.")
    store._setup.collection.check_model(embedder)
    return embedder.embed_query(text)


def with_embedder(store: AnyStore, embedder: Embedder) -> AnyStore:
    """The same store or view, with another object for the collection's model."""
    twin = copy(store)
    twin._setup = store._setup.with_embedder(embedder)
    return twin


def holds_permissions(store: AnyStore, key: str) -> bool:
    """Whether this key belongs in no prompt and no embedding."""
    return key == OWNER or store._setup.policy.hides(key)


def names_permissions(store: AnyStore, metadata: Mapping[str, Any]) -> bool:
    """Whether this metadata says, or seems to say, who may read, in keys that are not ours."""
    policy = store._setup.policy
    if policy.defaults is None or store._subject:  # then no defaults could take their place
        return False
    if policy.permissions_from is not None and given_permissions(policy, metadata).permissions:
        return True
    return lookalike_in(metadata) is not None


def screened(store: AnyStore, chunks: Sequence[Chunk]) -> Flow[list[Hit]]:
    """Of some chunks that are kept elsewhere, those that the view's reader may read."""
    return outside.screened(store._setup, store._gate(None), store.source_key, chunks)


def labelled(store: AnyStore, chunk: Chunk, earlier: Chunk | None) -> Chunk:
    """A chunk that is to be kept elsewhere, with the permissions that the store would give it."""
    return outside.labelled(store._writer(), chunk, earlier)


def refuse_on_view(store: AnyStore, action: str) -> None:
    store._refuse_on_view(action)

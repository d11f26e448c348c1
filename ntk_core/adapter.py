"""What a framework adapter is built from. Applications need none of this."""

from ntk_core._access.authorizers import ACL_KEYS, key_names
from ntk_core._access.subject import agreed_subject
from ntk_core._checks import chunk_id, chunk_ids, is_many, known_keys, number, one_of, whole_number
from ntk_core._data.nodes import SOURCE_KEY, node_outline
from ntk_core._data.vectors import Embedder
from ntk_core._errors import blame, needs_extra, show
from ntk_core._flow import Flow, arun, run, together, twins, unwrap, wait
from ntk_core._limits import NESTING, at_most
from ntk_core._local_model import MODEL, embed_locally
from ntk_core._query.parse.filter import parse_filter
from ntk_core._query.parse.options import check_option_names, layered, query_text
from ntk_core._store.options import StoreOptions
from ntk_core._store.scope import Scope
from ntk_core._store.store import BaseStore
from ntk_core._write.ingest import in_step

__all__ = [
    "ACL_KEYS",
    "MODEL",
    "NESTING",
    "SOURCE_KEY",
    "BaseStore",
    "Embedder",
    "Flow",
    "Scope",
    "StoreOptions",
    "agreed_subject",
    "arun",
    "at_most",
    "blame",
    "check_option_names",
    "chunk_id",
    "chunk_ids",
    "embed_locally",
    "in_step",
    "is_many",
    "key_names",
    "known_keys",
    "layered",
    "needs_extra",
    "node_outline",
    "number",
    "one_of",
    "parse_filter",
    "query_text",
    "run",
    "show",
    "together",
    "twins",
    "unwrap",
    "wait",
    "whole_number",
]

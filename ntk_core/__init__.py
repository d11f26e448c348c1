"""Permission-aware retrieval on Milvus. This package holds all the logic, and no framework."""

from ntk_core._access.audit import AuditEvent
from ntk_core._access.authorizers import (
    Authorizer,
    FunctionAuthorizer,
    MetadataACLAuthorizer,
    TenantAuthorizer,
)
from ntk_core._access.combined import AllOf, AnyOf
from ntk_core._access.opa import OPAAuthorizer
from ntk_core._access.readers import Readers
from ntk_core._access.subject import Audience, Subject
from ntk_core._access.traits import AuthorizerTraits
from ntk_core._access.why import Verdict
from ntk_core._data.chunks import Chunk, Hit
from ntk_core._data.vectors import Embedder
from ntk_core._errors import (
    AuditError,
    AuthorizerError,
    ChainError,
    ChunkError,
    ConfigMismatchError,
    EmbeddingError,
    FilterError,
    ForbiddenError,
    HistoryError,
    InputError,
    InsignificantGainWarning,
    InvalidPermissionsError,
    LimitError,
    MilvusError,
    MissingExtraError,
    MissingHybridValueError,
    MissingPermissionsError,
    MissingSubjectError,
    ModelError,
    NotFoundError,
    NTKError,
    OptionError,
    ShortResultsWarning,
    SortError,
    SubjectConflictError,
    UnknownColumnError,
)
from ntk_core._filters import And, Contains, Exists, Filter, In, Not, Or, Range, Where
from ntk_core._milvus.server_options import TLS, ServerOptions
from ntk_core._query.display.sources import SourceList
from ntk_core._query.explanation import Explanation
from ntk_core._query.request import SearchMode
from ntk_core._query.results import Comparison, Results
from ntk_core._rerank.http_reranker import HTTPReranker
from ntk_core._rerank.parse import Rerank, chain_from_dict, chain_to_dict
from ntk_core._rerank.recipe import Recipe
from ntk_core._rerank.recipes import boost, feedback, freshness, weighted_sum
from ntk_core._store.retriever import PermissionedRetriever, RankFusion
from ntk_core._store.store import Store
from ntk_core._tuning.evaluate import LabelledQuery, evaluate
from ntk_core._tuning.train import TrainedReranker, train_reranker
from ntk_core._tuning.tune import Tuned, tune
from ntk_core._write.copy import copy_collection
from ntk_core._write.sync.report import SyncReport

__version__ = "0.2.0"

__all__ = [
    "TLS",
    "AllOf",
    "And",
    "AnyOf",
    "Audience",
    "AuditError",
    "AuditEvent",
    "Authorizer",
    "AuthorizerError",
    "AuthorizerTraits",
    "ChainError",
    "Chunk",
    "ChunkError",
    "Comparison",
    "ConfigMismatchError",
    "Contains",
    "Embedder",
    "EmbeddingError",
    "Exists",
    "Explanation",
    "Filter",
    "FilterError",
    "ForbiddenError",
    "FunctionAuthorizer",
    "HTTPReranker",
    "HistoryError",
    "Hit",
    "In",
    "InputError",
    "InsignificantGainWarning",
    "InvalidPermissionsError",
    "LabelledQuery",
    "LimitError",
    "MetadataACLAuthorizer",
    "MilvusError",
    "MissingExtraError",
    "MissingHybridValueError",
    "MissingPermissionsError",
    "MissingSubjectError",
    "ModelError",
    "NTKError",
    "Not",
    "NotFoundError",
    "OPAAuthorizer",
    "OptionError",
    "Or",
    "PermissionedRetriever",
    "Range",
    "RankFusion",
    "Readers",
    "Recipe",
    "Rerank",
    "Results",
    "SearchMode",
    "ServerOptions",
    "ShortResultsWarning",
    "SortError",
    "SourceList",
    "Store",
    "Subject",
    "SubjectConflictError",
    "SyncReport",
    "TenantAuthorizer",
    "TrainedReranker",
    "Tuned",
    "UnknownColumnError",
    "Verdict",
    "Where",
    "boost",
    "chain_from_dict",
    "chain_to_dict",
    "copy_collection",
    "evaluate",
    "feedback",
    "freshness",
    "train_reranker",
    "tune",
    "weighted_sum",
]

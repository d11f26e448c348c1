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
from ntk_core._access.subject import Subject
from ntk_core._access.why import Verdict
from ntk_core._data.chunks import Chunk, Hit
from ntk_core._errors import (
    AuditError,
    AuthorizerError,
    ChainError,
    ChunkError,
    ConfigMismatchError,
    EmbeddingError,
    FilterError,
    ForbiddenError,
    InputError,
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
from ntk_core._filters import And, Contains, Exists, Filter, In, Not, Or, Range
from ntk_core._query.explanation import Explanation
from ntk_core._query.parse.chain import chain_from_dict, chain_to_dict
from ntk_core._query.results import Results
from ntk_core._query.retriever import PermissionedRetriever
from ntk_core._query.sources import RankFusion
from ntk_core._rerank.http_reranker import HTTPReranker
from ntk_core._rerank.recipes import boost, freshness
from ntk_core._store.copy import copy_collection
from ntk_core._tuning.evaluate import LabelledQuery, evaluate
from ntk_core._tuning.train import TrainedReranker, train_reranker

__all__ = [
    "AllOf",
    "And",
    "AnyOf",
    "AuditError",
    "AuditEvent",
    "Authorizer",
    "AuthorizerError",
    "ChainError",
    "Chunk",
    "ChunkError",
    "ConfigMismatchError",
    "Contains",
    "EmbeddingError",
    "Exists",
    "Explanation",
    "Filter",
    "FilterError",
    "ForbiddenError",
    "FunctionAuthorizer",
    "HTTPReranker",
    "Hit",
    "In",
    "InputError",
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
    "Results",
    "ShortResultsWarning",
    "SortError",
    "Subject",
    "SubjectConflictError",
    "TenantAuthorizer",
    "TrainedReranker",
    "UnknownColumnError",
    "Verdict",
    "boost",
    "chain_from_dict",
    "chain_to_dict",
    "copy_collection",
    "evaluate",
    "freshness",
    "train_reranker",
]

"""Milvus without a framework: what the stores are made of."""

from ntk_core.backends.milvus._backend import MilvusBackend, create_collection
from ntk_core.backends.milvus._server.models import register_xgboost
from ntk_core.backends.milvus._server.terms import filter_to_expression, permission_terms

__all__ = [
    "MilvusBackend",
    "create_collection",
    "filter_to_expression",
    "permission_terms",
    "register_xgboost",
]

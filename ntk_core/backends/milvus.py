"""Milvus without a framework: what the stores are made of."""

from ntk_core._milvus.server.terms import filter_to_expression, permission_terms
from ntk_core._rerank.server_models import register_xgboost
from ntk_core._store.backend import MilvusBackend, create_collection

__all__ = [
    "MilvusBackend",
    "create_collection",
    "filter_to_expression",
    "permission_terms",
    "register_xgboost",
]

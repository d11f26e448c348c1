"""A server's columns and dialect. They are needtoknow's, so that its collections open."""

import json
import re
from collections.abc import Sequence
from typing import Any

from pymilvus import DataType, Function, FunctionType, MilvusClient

from ntk_core import _limits
from ntk_core._data.chain import Merge, Stage
from ntk_core._data.records import EXPIRY, Record
from ntk_core._errors import ConfigMismatchError, OptionError
from ntk_core._filters import Contains, In, Range
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.layout import Clause, Fit, Layout, MetadataLeaf, ReadOptions
from ntk_core._milvus.schema import (
    EXPIRY_COLUMN,
    STAMP_COLUMN,
    WORDS_COLUMN,
    Blueprint,
    Description,
)
from ntk_core._milvus.server import pushdown
from ntk_core._milvus.server.probe import abilities_of
from ntk_core._milvus.server.terms import fitted, has_terms, placeholder, terms_clause
from ntk_core._milvus.settings import COMPANION, LANGUAGES, SETTINGS, Analyzer

_SPARSE = "ntk_sparse"
_KNOWN_TERMS = ("needtoknow_terms", "wardowl_terms")
_PLAIN_KEY = re.compile(r"[A-Za-z0-9_]+")  # a JSON key cannot be a placeholder


class ServerLayout(Layout):
    def __init__(
        self, connection: Connection, description: Description, terms: str | None, lock: Any
    ) -> None:
        found = description.first(DataType.ARRAY)
        if SETTINGS not in description.properties and found not in (*_KNOWN_TERMS, terms):
            raise description.foreign()
        names = description.names(found)
        self._read_schema(description, names, description.size(found, "max_capacity"))
        self._term_bytes = description.size(found, "max_length")
        bm25 = (f for f in description.functions if f["type"] == FunctionType.BM25)
        outputs = (f["output_field_names"][0] for f in bm25)
        self.keyword_column = WORDS_COLUMN if self.keywords else next(outputs, None)
        self.has_stamps = STAMP_COLUMN in description.columns
        # An upsert replaces the whole row, so a column that we do not know would be wiped.
        ours = {*vars(names).values(), *self.columns, self.keyword_column, EXPIRY_COLUMN}
        if description.columns.keys() - ours - {STAMP_COLUMN}:
            raise description.foreign()
        self.metric = self._loaded_metric(connection, description)
        self.abilities = abilities_of(connection, self.name, names, self.dim)

    def _loaded_metric(self, connection: Connection, description: Description) -> str:
        def index_on(column: str) -> Any:
            indexes = connection.call("list_indexes", self.name, field_name=column)
            return connection.call("describe_index", self.name, indexes[0]) if indexes else {}

        if not index_on(self.names.vector) and _INDEXES in description.properties:
            _create_indexes(connection, description)
        metric = index_on(self.names.vector).get("metric_type")
        if metric not in ("COSINE", "IP"):
            raise ConfigMismatchError(
                f"Collection {self.name!r} needs a COSINE or IP index on {self.names.vector!r}."
            )
        connection.load(self.name)
        # A companion that is missing fails the reads, and must not stop drop().
        companion = description.properties.get(COMPANION)
        if companion and connection.call("has_collection", companion):
            connection.load(companion)
        return str(metric)

    @classmethod
    def create(cls, connection: Connection, name: str, blueprint: Blueprint) -> None:
        names, analyzed = blueprint.names, {}
        is_custom = isinstance(blueprint.settings.analyzer, dict)
        has_bm25 = blueprint.text_search and (blueprint.servers_bm25 or is_custom)
        if has_bm25:
            if blueprint.settings.searchable:
                raise OptionError("searchable= does not work with a server's analyzer parameters.")
            params = _analyzer_params(blueprint.settings.analyzer or "standard")
            analyzed = {"enable_analyzer": True, "analyzer_params": params}
        schema = blueprint.shared_columns(**analyzed)
        schema.add_field(
            names.terms,
            DataType.ARRAY,
            element_type=DataType.VARCHAR,
            max_capacity=_limits.TERMS,
            max_length=blueprint.term_bytes,
        )
        indexes = [{"field_name": names.terms, "index_type": "INVERTED"}]
        schema.add_field(STAMP_COLUMN, DataType.INT64, default_value=0)
        if has_bm25:
            schema.add_field(_SPARSE, DataType.SPARSE_FLOAT_VECTOR)
            schema.add_function(Function("ntk_bm25", FunctionType.BM25, names.content, _SPARSE))
            bm25 = {"index_type": "SPARSE_INVERTED_INDEX", "metric_type": "BM25"}
            indexes.append({"field_name": _SPARSE, **bm25})
        elif blueprint.text_search:
            schema.add_field(WORDS_COLUMN, DataType.SPARSE_FLOAT_VECTOR)
            sparse = {"index_type": "SPARSE_INVERTED_INDEX", "metric_type": "IP"}
            indexes.append({"field_name": WORDS_COLUMN, **sparse})
        hnsw: dict[str, Any] = {"metric_type": blueprint.metric, "params": dict(blueprint.hnsw)}
        indexes.append({"field_name": names.vector, "index_type": "HNSW", **hnsw})
        properties = {**blueprint.properties(), _INDEXES: json.dumps(indexes)}
        options = {"schema": schema, "properties": properties, "consistency_level": "Strong"}
        connection.call("create_collection", name, **options)

    def fit(self, leaf: MetadataLeaf) -> Fit:
        if isinstance(leaf, In) and has_terms(leaf):
            return Fit.LOOSE if leaf.whole else Fit.EXACT
        # Servers differ on JSON paths that are missing or of another type, so none is trusted.
        match leaf:
            case In():
                # Some servers lose rows when they merge equalities of two types into one IN.
                kinds = {tag[0] for tag in leaf.tags}
                on_json = not leaf.moments and len(leaf.tags) <= 64 and not {"b", "f"} <= kinds
            case Range():
                on_json = leaf.moment is None and not isinstance(leaf.bound, str)
            case Contains():
                on_json = not leaf.ignore_case and has_terms(In(leaf.key, [leaf.part]))
        return Fit.LOOSE if on_json and _PLAIN_KEY.fullmatch(leaf.key) else Fit.NONE

    def clause(self, leaf: MetadataLeaf, params: dict[str, Any]) -> Clause:
        path = EXPIRY_COLUMN if leaf.key == EXPIRY else f'{self.names.metadata}["{leaf.key}"]'
        match leaf:
            case In() if has_terms(leaf):
                return terms_clause(leaf, self.names.terms, self._term_bytes, params)
            case In():
                with_terms = In(leaf.key, [v for v in leaf.values if type(v) in (str, int)])
                values = [placeholder(v, params) for v in leaf.values if type(v) in (bool, float)]
                either = [f"{path} == {v} or JSON_CONTAINS({path}, {v})" for v in values]
                either += [str(self.clause(with_terms, params))] if with_terms.tags else []
                return f"({' or '.join(either)})"
            case Range():
                return f"{path} {leaf.op} {placeholder(leaf.bound, params)}"
            case Contains():  # a list with that item, or any text at all
                item = self.clause(In(leaf.key, [leaf.part]), params)
                return f'({item} or {path} >= "")'

    @classmethod
    def value(cls, value: Any, params: dict[str, Any]) -> str:
        return placeholder(value, params)

    def search_params(self, mode: str, limit: int, options: ReadOptions) -> dict[str, Any]:
        given = dict(options.search_params)
        params = {**given.pop("params", {}), **given}
        params.pop("metric_type", None)
        if mode == "keyword":
            return {"metric_type": "IP" if self.keywords else "BM25", "params": params}
        params["ef"] = max(params.get("ef", options.ef), limit)
        return {"metric_type": self.metric, "params": params}

    def _formula_objection(self, stage: Stage, mode: str) -> str | None:
        return pushdown.objection(stage, self.columns)

    def fusion_objection(self, merge: Merge, *, has_chains: bool) -> str | None:
        weights = set(merge.weights or (1,))
        if merge.strategy in ("minmax", "scaled") or max(weights) > 1:
            return "Milvus has no such merge"
        if merge.norm_score and self.keywords:
            return "Milvus would not normalise the keyword scores as BM25"
        is_plain_rrf = merge.strategy == "rrf" and weights == {1}
        if not self.abilities.hybrid_chains and (has_chains or not is_plain_rrf):
            return "hybrid chains need Milvus 3.0.3"
        return None

    def write(
        self, connection: Connection, records: Sequence[Record], rows: list[dict[str, Any]]
    ) -> None:
        connection.call("upsert", self.name, self._with_terms(records, rows))

    def update(
        self, connection: Connection, records: Sequence[Record], rows: list[dict[str, Any]]
    ) -> None:
        connection.call("upsert", self.name, self._with_terms(records, rows), partial_update=True)

    def _with_terms(
        self, records: Sequence[Record], rows: list[dict[str, Any]]
    ) -> list[dict[str, Any]]:
        for record, row in zip(records, rows, strict=True):
            row[self.names.terms] = fitted((*record.own_terms, *record.terms), self._term_bytes)
        return rows


# Indexes are made on first opening, from this property, so an interrupted creation resumes.
_INDEXES = "ntk.indexes"


def _create_indexes(connection: Connection, description: Description) -> None:
    indexes = MilvusClient.prepare_index_params()
    for index in json.loads(description.properties[_INDEXES]):
        indexes.add_index(**index)
    connection.call("create_index", description.name, indexes, sync=False)


def _analyzer_params(analyzer: Analyzer) -> dict[str, Any]:
    if isinstance(analyzer, dict):
        return analyzer
    if analyzer not in LANGUAGES:
        return {"type": analyzer}
    # ICU finds words in any script, but also emits spaces and punctuation. "removepunct" would
    # take "3.14" and "ERR_42" with them.
    words = {"type": "regex", "expr": r".*[\p{L}\p{N}].*"}
    stem = {"type": "stemmer", "language": analyzer}
    stop = {"type": "stop", "stop_words": ["_english_"]}
    rest = ["asciifolding", stop, stem] if analyzer == "english" else [stem, "asciifolding"]
    return {"tokenizer": "icu", "filter": [words, "lowercase", *rest]}

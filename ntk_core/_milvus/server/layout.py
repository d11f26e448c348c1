"""A server's columns and dialect. They are needtoknow's, so that its collections open."""

import math
import re
import time
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from pymilvus import DataType, FunctionType

from ntk_core._data.chain import Merge, Stage
from ntk_core._data.metadata import SEPARATOR
from ntk_core._data.records import EXPIRY, Record
from ntk_core._data.rows import digest
from ntk_core._errors import ConfigMismatchError
from ntk_core._filters import And, Contains, Filter, In, Range
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.expression import Clause
from ntk_core._milvus.layout import Fit, Layout, MetadataLeaf, ReadOptions
from ntk_core._milvus.schema import (
    EXPIRY_COLUMN,
    STAMP_COLUMN,
    WORDS_COLUMN,
    Blueprint,
    Description,
)
from ntk_core._milvus.server import creation, pushdown
from ntk_core._milvus.server.creation import PARTITION_COLUMN
from ntk_core._milvus.server.probe import abilities_of
from ntk_core._milvus.server.rewriting import AnyTerm, tenants_reached, with_fewer_passes
from ntk_core._milvus.server.terms import fitted, has_terms, placeholder, terms_clause
from ntk_core._milvus.settings import COMPANION, SETTINGS
from ntk_core._milvus.turns import Turns

_SECONDS_BETWEEN_PROBES = 600
_PARTITION = "_ntk_partition"  # stands for that column in a filter
_KNOWN_TERMS = ("needtoknow_terms", "wardowl_terms")
_PLAIN_KEY = re.compile(r"[A-Za-z0-9_]+")  # a JSON key cannot be a placeholder


class ServerLayout(Layout):
    def __init__(
        self, connection: Connection, description: Description, terms: str | None, turns: Turns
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
        self._partition_key = description.properties.get(creation.PARTITION_KEY)
        # An upsert replaces the whole row, so a column that we do not know would be wiped.
        ours = {*vars(names).values(), *self.columns, self.keyword_column, EXPIRY_COLUMN}
        if description.columns.keys() - ours - {STAMP_COLUMN, PARTITION_COLUMN}:
            raise description.foreign()
        self.metric = self._loaded_metric(connection, description)
        self._outages: WeakKeyDictionary[Connection, int] = WeakKeyDictionary()
        self.probe(connection)

    def _loaded_metric(self, connection: Connection, description: Description) -> str:
        def index_on(column: str) -> Any:
            indexes = connection.call("list_indexes", self.name, field_name=column)
            return connection.call("describe_index", self.name, indexes[0]) if indexes else {}

        if not index_on(self.names.vector) and creation.INDEXES in description.properties:
            creation.create_indexes(connection, description)  # its creation was cut short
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
        creation.create(connection, name, blueprint)

    def may_have_changed(self, connection: Connection) -> bool:
        """A server can be upgraded, or rolled back, under a store that stays open."""
        is_old = time.monotonic() > self._probed_at + _SECONDS_BETWEEN_PROBES
        return is_old or connection.outages > self._outages.get(connection, 0)

    def probe(self, connection: Connection) -> None:
        self._outages[connection], self._probed_at = connection.outages, time.monotonic()
        try:
            self.abilities = abilities_of(connection, self.name, self.names, self.dim)
        except BaseException:
            self._probed_at = -math.inf
            raise

    def prepared(self, connection: Connection, filter: Filter) -> Filter:
        shorter = with_fewer_passes(filter)
        tenants = tenants_reached(filter, self._partition_key) if self._partition_key else None
        if tenants is None:
            return shorter
        # Milvus skips partitions only for a condition at the top level.
        return And(In(_PARTITION, ["", *map(digest, tenants)]), shorter)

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

    def clause(self, leaf: MetadataLeaf | AnyTerm, params: dict[str, Any]) -> Clause:
        path = EXPIRY_COLUMN if leaf.key == EXPIRY else f'{self.names.metadata}["{leaf.key}"]'
        match leaf:
            case AnyTerm():
                return terms_clause(leaf.parts, self.names.terms, self._term_bytes, params)
            case In() if leaf.key == _PARTITION:
                return f"{PARTITION_COLUMN} in {placeholder(list(leaf.values), params)}"
            case In() if has_terms(leaf):
                return terms_clause([leaf], self.names.terms, self._term_bytes, params)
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
            if self._partition_key:
                row[PARTITION_COLUMN] = _partition_of(record, self._partition_key)
        return rows


def _partition_of(record: Record, key: str) -> str:
    """Uploads, and rows that are not of exactly one tenant, are in a partition that all search."""
    pairs = (term.partition(SEPARATOR) for term in record.terms)
    tenants = [tag for own_key, _, tag in pairs if own_key == key]
    return digest(tenants[0]) if len(tenants) == 1 and record.row.owner is None else ""

"""Exact search on Milvus Lite, at the speed of a bare call."""

import threading
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from typing import Any

from pymilvus import DataType

from ntk_core._access.authorizers import ACL_KEYS
from ntk_core._data.metadata import OWNER, SEPARATOR, terms
from ntk_core._data.records import Record
from ntk_core._errors import OptionError
from ntk_core._filters import In
from ntk_core.backends.milvus._connection import Connection, TooLargeError
from ntk_core.backends.milvus._layout import (
    Abilities,
    Clause,
    Fit,
    Layout,
    MetadataLeaf,
    ReadOptions,
)
from ntk_core.backends.milvus._lite.access import (
    PROPERTY,
    SLOTS,
    WIDE,
    AccessIndex,
    SharedAccessIndex,
)
from ntk_core.backends.milvus._lite.keywords import Frequencies, analyzer_named
from ntk_core.backends.milvus._schema import Blueprint, Description
from ntk_core.backends.milvus._settings import DEFAULT_ANALYZER, Analyzer

_TERMS, _WORDS = "ntk_terms", "ntk_words"
_METRIC, _MAX_TERMS = "ntk.metric", "ntk.max_terms"
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
_MAX_LIKES = 512  # each is a pass over the column; past this, filtering the hits is quicker


class LiteLayout(Layout):
    abilities = Abilities(
        max_hits=2**18,
        page_rows=2**15,
        exhaustive=True,
        negation=True,
        chain_levels=frozenset({"L2"}),
    )

    def __init__(self, connection: Connection, description: Description, terms: str | None) -> None:
        properties = description.properties
        if PROPERTY not in properties:
            raise description.foreign()
        super().__init__(description, description.names(_TERMS), int(properties[_MAX_TERMS]))
        self.metric = properties[_METRIC]
        self.keyword_column = _WORDS if _WORDS in description.columns else None
        self._analyzer = analyzer_named(_analyzer_name(self.settings.analyzer))
        index = AccessIndex if connection.is_embedded else SharedAccessIndex
        self._access = index(properties[PROPERTY])
        self._frequencies: Frequencies | None = None  # counted at the first keyword search
        # A search that overlaps a flush can return a row's old version, old ACL included. Lite is
        # bound by the GIL, so taking turns costs next to nothing.
        self._lock = threading.Lock()
        self._unflushed = True  # after a crash, recovered rows are

    @classmethod
    def create(cls, connection: Connection, name: str, blueprint: Blueprint) -> None:
        settings = replace(
            blueprint.settings, analyzer=blueprint.settings.analyzer or DEFAULT_ANALYZER
        )
        _analyzer_name(settings.analyzer)
        schema = blueprint.shared_columns()
        schema.add_field(_TERMS, DataType.VARCHAR, max_length=2**19)
        for column in (*SLOTS, WIDE):
            schema.add_field(column, DataType.INT64)
        if blueprint.text_search:
            schema.add_field(_WORDS, DataType.SPARSE_FLOAT_VECTOR)
        properties = {
            **replace(blueprint, settings=settings).properties(),
            PROPERTY: AccessIndex.new({*ACL_KEYS, OWNER, *settings.access_keys}),
            _METRIC: blueprint.metric,
            _MAX_TERMS: str(blueprint.capacity.terms),
        }
        # No index: Lite's HNSW loses most filtered neighbours, and a kill can corrupt its files.
        connection.call("create_collection", name, schema=schema, properties=properties)

    @contextmanager
    def turn(self, connection: Connection, *, scans: bool) -> Iterator[None]:
        with self._lock:
            if scans:
                self._flush(connection)  # unflushed rows are scanned a hundred times more slowly
                self._load_wide_sets(connection)
            yield

    def fit(self, leaf: MetadataLeaf) -> Fit:
        if not isinstance(leaf, In) or leaf.moments:
            return Fit.NONE
        if self._access.covers(leaf.key):
            return Fit.LOOSE if leaf.whole else self._access.fit
        if len(leaf.tags) > _MAX_LIKES:
            return Fit.NONE
        return Fit.LOOSE if leaf.whole else Fit.EXACT

    def clause(self, leaf: MetadataLeaf, params: dict[str, Any]) -> Clause:
        assert isinstance(leaf, In)
        if self._access.covers(leaf.key):
            return self._access.clause(leaf)
        marks = sorted(_mark(leaf.key + SEPARATOR + tag) for tag in leaf.tags)
        return "(" + " or ".join(f'{_TERMS} like "%{mark}%"' for mark in marks) + ")"

    @classmethod
    def value(cls, value: Any, params: dict[str, Any]) -> str:
        if isinstance(value, list):
            return f"[{', '.join(cls.value(item, params) for item in value)}]"
        return f'"{value.translate(_ESCAPES)}"' if isinstance(value, str) else repr(value)

    def keyword_queries(self, connection: Connection, texts: Sequence[str]) -> list[Any]:
        if self._frequencies is None:
            self._frequencies = self._count_words(connection)
        return [self._frequencies.query(self._analyzer.counts(text)) for text in texts]

    def search_params(self, mode: str, limit: int, options: ReadOptions) -> dict[str, Any]:
        # Cosine vectors are stored at length 1; COSINE would normalise every row in every search.
        return {"metric_type": "IP"}

    def write(
        self, connection: Connection, records: Sequence[Record], rows: list[dict[str, Any]]
    ) -> None:
        permissions = []
        for record, row in zip(records, rows, strict=True):
            access, others = self._split(record.terms)
            permissions.append(access)
            row[_TERMS] = " ".join(map(_mark, others))
        if self.keyword_column:
            texts = [record.text for record in records]
            for row, weights in zip(rows, self._analyzer.weights(texts), strict=True):
                row[_WORDS] = weights
        with self._changing(connection, [record.id for record in records]):
            for access, row in zip(permissions, rows, strict=True):
                row.update(self._access.register(access))
            # Saved before the rows that need it, so that no crash can leave a row unfindable.
            if not self._access.is_saved:
                in_use = {PROPERTY: self._access.to_property()}
                connection.call("alter_collection_properties", self.name, in_use)
                self._access.is_saved = True
            # To Lite an insert replaces the row with that id. An upsert would first read it back.
            connection.call("insert", self.name, rows)
            if self._frequencies is not None:
                self._frequencies.add(len(rows), Counter(chain(*(row[_WORDS] for row in rows))))

    def erase(self, connection: Connection, ids: list[str]) -> None:
        with self._changing(connection, ids):
            super().erase(connection, ids)

    def settle(self, connection: Connection) -> None:
        with self._lock:
            self._flush(connection)

    @contextmanager
    def _changing(self, connection: Connection, ids: list[str]) -> Iterator[None]:
        with self._lock, self._counting_losses():
            self._unflushed = True
            if self._frequencies is not None:
                chosen = f"{self.names.id} in {self.value(ids, {})}"
                rows = connection.call("query", self.name, chosen, [self.names.content])
                self._frequencies.remove(len(rows), self._holders(rows))
            yield

    def _flush(self, connection: Connection) -> None:
        if self._unflushed:
            with self._counting_losses():
                connection.call("flush", self.name)
            self._unflushed = False

    @contextmanager
    def _counting_losses(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.losses, self._frequencies = self.losses + 1, None
            raise

    def _split(self, all_terms: Sequence[str]) -> tuple[list[str], list[str]]:
        access: list[str] = []
        others: list[str] = []
        for term in all_terms:
            (access if self._access.covers(term.partition(SEPARATOR)[0]) else others).append(term)
        return access, others

    def _count_words(self, connection: Connection) -> Frequencies:
        frequencies = Frequencies()
        for rows in self._pages(connection, "", self.names.content):
            frequencies.add(len(rows), self._holders(rows))
        return frequencies

    def _holders(self, rows: list[Any]) -> Counter[int]:
        # Splitting the text again is quicker than having pymilvus decode the sparse vector.
        return self._analyzer.holders([row[self.names.content] for row in rows])

    def _load_wide_sets(self, connection: Connection) -> None:
        if self._access.is_complete:
            return
        # One row of each set is enough. Only the columns of the rest need to be read.
        examples = {
            row[WIDE]: row[self.names.id]
            for rows in self._pages(connection, f"{WIDE} > 0", WIDE)
            for row in rows
        }
        ids, metadata = list(examples.values()), self.names.metadata
        for start in range(0, len(ids), 2048):
            chosen = f"{self.names.id} in {self.value(ids[start : start + 2048], {})}"
            for row in connection.call("query", self.name, chosen, [metadata]):
                self._access.register(self._split(terms(row[metadata]))[0])
        self._access.is_complete = True

    def _pages(self, connection: Connection, condition: str, column: str) -> Iterator[list[Any]]:
        last, size = "", self.abilities.page_rows
        while True:
            after = f"{self.names.id} > {self.value(last, {})}"
            expression = f"{condition} and {after}" if condition else after
            try:
                rows = connection.call(
                    "query", self.name, expression, [column], limit=size, iterator="True"
                )
            except TooLargeError:
                size //= 4  # 2,048 rows of the longest text always fit
                continue
            yield rows
            if len(rows) < size:
                return
            last = rows[-1][self.names.id]


@lru_cache(maxsize=2**16)
def _mark(term: str) -> str:
    """Eight characters, none of them special to LIKE."""
    return b64encode(blake2b(term.encode(), digest_size=6).digest()).decode()


def _analyzer_name(analyzer: Analyzer | None) -> str:
    if not isinstance(analyzer, dict):
        return analyzer or DEFAULT_ANALYZER
    if analyzer not in [{"type": name} for name in ("standard", "english", "chinese")]:
        raise OptionError(
            'Custom analyzers need a Milvus server. On Lite, pass "standard" or a language\'s name.'
        )
    return str(analyzer["type"])

"""Exact search on Milvus Lite, at the speed of a bare call."""

from base64 import b64encode
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from pymilvus import DataType

from ntk_core import _limits
from ntk_core._data.chain import SCORE, Merge, Sort, Stage, Step
from ntk_core._data.metadata import OWNER, SEPARATOR
from ntk_core._data.names import LISTS, REQUIRES
from ntk_core._data.records import BOTH, EMBEDDED, EXPIRY, NEVER, SOURCE, TEXT, Record, term
from ntk_core._filters import ID, And, Filter, In, Leaf, Or, Range, map_leaves
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.errors import TooLargeError
from ntk_core._milvus.expression import Clause
from ntk_core._milvus.layout import Abilities, Fit, Layout, MetadataLeaf, ReadOptions
from ntk_core._milvus.lite import pushdown
from ntk_core._milvus.lite.access import (
    PROPERTY,
    SLOTS,
    WIDE,
    AccessIndex,
    SharedAccessIndex,
    overflow,
)
from ntk_core._milvus.lite.catalogue import Catalogue
from ntk_core._milvus.schema import EXPIRY_COLUMN, WORDS_COLUMN, Blueprint, Description
from ntk_core._milvus.settings import DEFAULT_ANALYZER, analyzer_name
from ntk_core._milvus.turns import Turns

_TERMS, _METRIC = "ntk_terms", "ntk.metric"
_STALE_ROWS = "ntk.stale_rows"
# The column of terms has three parts: a row's place and own marks, its permissions past those that
# have a slot, and the marks of its other terms.
_PART = "|"
_SCANS_BEFORE_A_CATALOGUE = 4  # building one takes about as long as fifty
_FEW_STALE_ROWS = 2_000
_STALE_ROWS_PER_SAVE = 20
_ROWS_FOR_A_DELETE = 5  # each leaves a file, which is read on opening
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
_MAX_LIKES = 512  # each is a pass over the column; past this, filtering the hits is quicker
_FEW_LIKES = 16  # they take about as long as a search
_IDS_FOR_A_LIKE = 64  # a list of so many costs Lite as much as one pass
_UNFLUSHED_NUMBERS = 2**23  # until a flush, each number of a vector is a Python object


class LiteLayout(Layout):
    abilities = Abilities(
        max_hits=2**18,
        page_rows=2**15,
        exhaustive=True,
        negation=True,
        chain_levels=frozenset({"L2"}),
    )

    def __init__(
        self, connection: Connection, description: Description, terms: str | None, turns: Turns
    ) -> None:
        properties = description.properties
        if PROPERTY not in properties:
            raise description.foreign()
        self._read_schema(description, description.names(_TERMS), _limits.TERMS)
        self.metric = properties[_METRIC]
        self.keyword_column = WORDS_COLUMN if self.keywords else None
        # Layout 1 is read only to be copied, and its rows do not list their overflow.
        index = AccessIndex if connection.is_embedded and self.version > 1 else SharedAccessIndex
        self._access = index(properties[PROPERTY])
        # A search that overlaps a flush can return a row's old version, old ACL included. Lite is
        # bound by the GIL, so taking turns costs next to nothing.
        self._turns = turns
        self._unflushed = True  # after a crash, recovered rows are
        self._catalogue: Catalogue | None = None
        self._is_embedded = connection.is_embedded
        self._stale_row_limit = _FEW_STALE_ROWS
        self._updated_ids: set[str] = set()
        self._scans_for_documents = self._unflushed_numbers = 0
        self._stale_rows = self._saved_stale_rows = int(properties.get(_STALE_ROWS, 0))
        self._has_many_stale_rows = False

    @classmethod
    def create(cls, connection: Connection, name: str, blueprint: Blueprint) -> None:
        settings = replace(
            blueprint.settings, analyzer=blueprint.settings.analyzer or DEFAULT_ANALYZER
        )
        analyzer_name(settings.analyzer)
        schema = blueprint.shared_columns()
        schema.add_field(_TERMS, DataType.VARCHAR, max_length=2**19)
        for column in (*SLOTS, WIDE):
            schema.add_field(column, DataType.INT64)
        if blueprint.text_search:
            schema.add_field(WORDS_COLUMN, DataType.SPARSE_FLOAT_VECTOR)
        properties = {
            **replace(blueprint, settings=settings).properties(),
            PROPERTY: AccessIndex.new(
                {*LISTS, REQUIRES, EXPIRY, *BOTH, OWNER, *settings.access_keys}
            ),
            _METRIC: blueprint.metric,
        }
        # No index: Lite's HNSW loses most filtered neighbours, and a kill can corrupt its files.
        connection.call("create_collection", name, schema=schema, properties=properties)

    @contextmanager
    def reading(self, connection: Connection, *, scans: bool, may_flush: bool) -> Iterator[None]:
        with self._turns.take():
            if scans and may_flush:
                self._flush(connection)  # unflushed rows are scanned a hundred times more slowly
            if scans:
                self._load_wide_sets(connection)
            yield

    def fit(self, leaf: MetadataLeaf) -> Fit:
        if not isinstance(leaf, In) or leaf.moments:
            return Fit.NONE
        if self._access.covers(leaf.key):
            return Fit.LOOSE if leaf.whole else self._access.fit
        if len(leaf.tags) > _MAX_LIKES and not self._catalogue_covers(leaf):
            return Fit.NONE
        return Fit.LOOSE if leaf.whole else Fit.EXACT

    def prepared(self, connection: Connection, filter: Filter) -> Filter:
        """A long list of values becomes the list of the rows that have one."""

        def as_ids(leaf: Leaf) -> Leaf:
            if not isinstance(leaf, In) or len(leaf.tags) <= _FEW_LIKES:
                return leaf
            ids = self.known_matches(connection, leaf)
            may_scan = len(leaf.tags) <= _MAX_LIKES
            if ids is None or (may_scan and len(ids) > _IDS_FOR_A_LIKE * len(leaf.tags)):
                return leaf
            return In(ID, ids)

        return map_leaves(filter, as_ids)

    def _catalogue_covers(self, leaf: In) -> bool:
        """Whether the catalogue can tell which rows meet it."""
        is_term = leaf.key not in (ID, TEXT, EMBEDDED) and not self._access.covers(leaf.key)
        return self._is_embedded and self.version > 1 and is_term

    def clause(self, leaf: MetadataLeaf, params: dict[str, Any]) -> Clause:
        if isinstance(leaf, Range):  # only that of expiry fits
            # By the minute, since Lite keeps the expressions that it has parsed.
            return (
                not self._access.is_in_use(EXPIRY) or f"{EXPIRY_COLUMN} > {leaf.bound // 60 * 60}"
            )
        assert isinstance(leaf, In)
        if self._access.covers(leaf.key):
            return self._access.clause(leaf)
        return "(" + " or ".join(f'{_TERMS} like "%{mark}%"' for mark in _marks(leaf)) + ")"

    @classmethod
    def value(cls, value: Any, params: dict[str, Any]) -> str:
        if isinstance(value, list):
            return f"[{', '.join(cls.value(item, params) for item in value)}]"
        return f'"{value.translate(_ESCAPES)}"' if isinstance(value, str) else repr(value)

    def search_params(self, mode: str, limit: int, options: ReadOptions) -> dict[str, Any]:
        # Cosine vectors are stored at length 1; COSINE would normalise every row in every search.
        return {"metric_type": "IP"}

    def known_ids(
        self, connection: Connection, sources: Collection[str], texts: Collection[str] | None
    ) -> list[str] | None:
        with self._turns.take():
            if (catalogue := self._catalogued(connection, len(sources) + len(texts or ()))) is None:
                return None
            wanted = None if texts is None else {_new_mark(term(TEXT, text)) for text in texts}
            return list(catalogue.ids((_mark(term(SOURCE, s)) for s in sources), wanted))

    def known_places(
        self, connection: Connection, sources: Collection[str]
    ) -> dict[str, dict[str, int]] | None:
        with self._turns.take():
            if (catalogue := self._catalogued(connection, len(sources))) is None:
                return None
            return {one: catalogue.places(_mark(term(SOURCE, one))) for one in sources}

    def known_lenders(self, connection: Connection, strings: Collection[str]) -> list[str] | None:
        with self._turns.take():
            if (catalogue := self._catalogued(connection, 2 * len(strings))) is None:
                return None
            marks = (_new_mark(term(key, one)) for one in strings for key in (TEXT, EMBEDDED))
            return list(catalogue.lenders(marks))

    def known_matches(self, connection: Connection, filter: Filter) -> list[str] | None:
        if isinstance(filter, In) and self._catalogue_covers(filter):
            with self._turns.take():
                catalogue = self._catalogued(connection, len(filter.tags))
                return None if catalogue is None else sorted(catalogue.having(_marks(filter)))
        if not isinstance(filter, And | Or):
            return None
        parts = [self.known_matches(connection, one) for one in filter.filters]
        known = [ids for ids in parts if ids is not None]
        if isinstance(filter, And):
            return min(known, key=len, default=None)
        return sorted(set().union(*known)) if len(known) == len(parts) else None

    def _catalogued(self, connection: Connection, marks_to_find: int) -> Catalogue | None:
        if self._catalogue is None and connection.is_embedded:  # otherwise others write too
            self._scans_for_documents += 1
            if self._scans_for_documents > _SCANS_BEFORE_A_CATALOGUE or marks_to_find > _MAX_LIKES:
                self._catalogue = self._read_catalogue(connection)
        return self._catalogue

    def _formula_objection(self, stage: Stage, mode: str) -> str | None:
        return pushdown.objection(stage, self.columns, mode)

    def fusion_objection(self, merge: Merge, *, has_chains: bool) -> str | None:
        return "Lite's hybrid search takes no chain"

    def first_steps(self) -> tuple[Step, ...]:
        return (Sort(SCORE),)

    def write(
        self, connection: Connection, records: Sequence[Record], rows: list[dict[str, Any]]
    ) -> None:
        permissions = self._add_terms(records, rows)
        with self._changing():
            self._add_permissions(connection, permissions, rows)
            # To Lite an insert replaces the row with that id. An upsert would first read it back.
            connection.call("insert", self.name, rows)
            known = self._catalogue or ()
            self._count_stale(connection, sum(row[self.names.id] in known for row in rows))
            self._add_to_catalogue(rows, self._catalogue)
            self._unflushed_numbers += len(rows) * self.dim
            if self._unflushed_numbers > _UNFLUSHED_NUMBERS:
                self._flush(connection)

    def update(
        self, connection: Connection, records: Sequence[Record], rows: list[dict[str, Any]]
    ) -> None:
        permissions = self._add_terms(records, rows)
        with self._changing():
            self._add_permissions(connection, permissions, rows)
            connection.call("upsert", self.name, rows, partial_update=True)
            self._add_to_catalogue(rows, self._catalogue)
            self._updated_ids.update(row[self.names.id] for row in rows)
            self._count_stale(connection, len(rows))

    def erase(self, connection: Connection, ids: list[str]) -> None:
        with self._changing():
            super().erase(connection, ids)
            if self._catalogue is not None:
                for id in ids:
                    self._catalogue.remove(id)
            self._count_stale(connection, max(len(ids), _ROWS_FOR_A_DELETE))

    def flush(self, connection: Connection) -> None:
        with self._turns.take():
            self._flush(connection)

    def has_many_stale_rows(self) -> bool:
        """Every search pays for the old version of each row, and Lite seldom clears those away."""
        return self._has_many_stale_rows

    def take_updated_ids(self) -> list[str]:
        ids, self._updated_ids = self._updated_ids, set()
        return sorted(ids)

    def _count_stale(self, connection: Connection, rows: int) -> None:
        if not (self._is_embedded and rows):
            return
        self._stale_rows += rows
        if self._stale_rows > self._stale_row_limit and not self._has_many_stale_rows:
            stored = connection.call("get_collection_stats", self.name)["row_count"]
            self._stale_row_limit = stored // 5
            self._has_many_stale_rows = self._stale_rows > self._stale_row_limit
        # A nightly job is a new process each time, and may change only a little.
        if self._stale_rows >= self._saved_stale_rows + _STALE_ROWS_PER_SAVE:
            self._saved_stale_rows, saved = self._stale_rows, {_STALE_ROWS: str(self._stale_rows)}
            connection.call("alter_collection_properties", self.name, saved)

    def _add_terms(self, records: Sequence[Record], rows: list[dict[str, Any]]) -> list[list[str]]:
        """Fill in the column of terms, and return each row's terms of permission."""
        permissions = []
        for record, row in zip(records, rows, strict=True):
            access, others = self._split(record.terms)
            access += [term(EXPIRY, "")] if record.expiry != NEVER else []
            permissions.append(access)
            own = " ".join((str(record.row.origin.place), *map(_new_mark, record.own_terms)))
            row[_TERMS] = _PART.join((own, overflow(access), " ".join(map(_mark, others))))
        return permissions

    def _add_permissions(
        self, connection: Connection, permissions: list[list[str]], rows: list[dict[str, Any]]
    ) -> None:
        for access, row in zip(permissions, rows, strict=True):
            row.update(self._access.register(access))
        # Saved before the rows that need it, so that no crash can leave a row unfindable.
        if not self._access.is_saved:
            in_use = {PROPERTY: self._access.to_property()}
            connection.call("alter_collection_properties", self.name, in_use)
            self._access.is_saved = True

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._turns.take(), self._counting_losses():
            self._unflushed = True
            yield

    def _flush(self, connection: Connection) -> None:
        if self._unflushed:
            with self._counting_losses():
                connection.call("flush", self.name)
            self._unflushed, self._unflushed_numbers = False, 0

    @contextmanager
    def _counting_losses(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.losses, self._catalogue = self.losses + 1, None
            raise

    def _split(self, all_terms: Sequence[str]) -> tuple[list[str], list[str]]:
        access: list[str] = []
        others: list[str] = []
        for one in all_terms:
            (access if self._access.covers(one.partition(SEPARATOR)[0]) else others).append(one)
        return access, others

    def _load_wide_sets(self, connection: Connection) -> None:
        if self._access.is_complete:
            return
        for rows in self._pages(connection, f"{WIDE} > 0", WIDE, _TERMS):
            for row in rows:
                self._access.learn_set(row[WIDE], row[_TERMS].split(_PART)[1])
        self._access.is_complete = True

    def _read_catalogue(self, connection: Connection) -> Catalogue:
        catalogue = Catalogue()
        for rows in self._pages(connection, "", _TERMS):
            self._add_to_catalogue(rows, catalogue)
        return catalogue

    def _add_to_catalogue(self, rows: list[Any], catalogue: Catalogue | None) -> None:
        if catalogue is None:
            return
        for row in rows:
            # Its own are its place, then the marks of its text, source and embedded string.
            own, _, others = row[_TERMS].split(_PART)
            catalogue.put(row[self.names.id], others, *own.split())

    def _pages(self, connection: Connection, condition: str, *columns: str) -> Iterator[list[Any]]:
        last, size = "", self.abilities.page_rows
        while True:
            after = f"{self.names.id} > {self.value(last, {})}"
            expression = f"{condition} and {after}" if condition else after
            try:
                rows = connection.call(
                    "query", self.name, expression, [*columns], limit=size, iterator="True"
                )
            except TooLargeError:
                size //= 4  # 2,048 rows of the longest text always fit
                continue
            yield rows
            if len(rows) < size:
                return
            last = rows[-1][self.names.id]


def _marks(leaf: In) -> list[str]:
    return sorted(_mark(leaf.key + SEPARATOR + tag) for tag in leaf.tags)


def _new_mark(term: str) -> str:
    """Eight characters, none of them special to LIKE."""
    return b64encode(blake2b(term.encode(), digest_size=6).digest()).decode()


_mark = lru_cache(maxsize=2**16)(_new_mark)

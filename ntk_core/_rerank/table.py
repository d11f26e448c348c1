"""Hits as columns, for a chain to work on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ntk_core._data.chain import LEG_COLUMNS, SCORE
from ntk_core._data.chunks import Hit
from ntk_core._data.fields import CONTENT, Fields
from ntk_core._data.metadata import lookup
from ntk_core._filters import ID
from ntk_core._rerank.formulas import Column


@dataclass(frozen=True)
class Table:
    """Declared fields are read from the re-checked metadata, and only when a step asks."""

    hits: Sequence[Hit]
    computed: dict[str, Column]
    fields: Fields

    @classmethod
    def of(cls, hits: Sequence[Hit], fields: Fields) -> "Table":
        return cls(hits, {SCORE: np.array([hit.score for hit in hits], dtype=np.float64)}, fields)

    @classmethod
    def joined(cls, tables: Sequence["Table"]) -> "Table":
        """The rows of each in turn. A column that one lacks is null there."""
        columns = {
            name: np.concatenate([t.computed.get(name, np.full(len(t), np.nan)) for t in tables])
            for name in {name: None for table in tables for name in table.computed}
        }
        return cls([hit for table in tables for hit in table.hits], columns, tables[0].fields)

    def __len__(self) -> int:
        return len(self.hits)

    def values(self, name: str) -> list[Any]:
        if name == ID:
            return [hit.id for hit in self.hits]
        if name == CONTENT:
            return [hit.text for hit in self.hits]
        read = self.fields[name].read
        return [read(lookup(hit.metadata, name)) for hit in self.hits]

    def numbers(self, name: str) -> Column:
        if name in self.computed:
            return self.computed[name]
        if name in LEG_COLUMNS:
            return np.full(len(self), np.nan)
        return np.array(self.values(name), dtype=np.float64)

    def with_columns(self, columns: dict[str, Column]) -> "Table":
        return replace(self, computed={**self.computed, **columns})

    def take(self, rows: Any) -> "Table":
        """The rows that a slice, a mask or a list of positions picks."""
        order = np.arange(len(self))[rows]
        hits = [self.hits[row] for row in order.tolist()]
        return Table(hits, {k: column[order] for k, column in self.computed.items()}, self.fields)

    def sorted(self, *keys: tuple[str, bool]) -> "Table":
        """A stable sort by (column, descending) pairs, with nulls last in either direction."""
        columns = [self._sort_key(name) * (-1 if desc else 1) for name, desc in keys]
        return self.take(np.lexsort(columns[::-1]))

    def _sort_key(self, name: str) -> Column:
        if name in self.computed or name in LEG_COLUMNS:
            return self.numbers(name)
        # Ranks order text too, and keep apart large integers that float64 would not.
        values = self.values(name)
        ranks = {value: rank for rank, value in enumerate(sorted(set(values) - {None}))}
        return np.array(list(map(ranks.get, values)), dtype=np.float64)

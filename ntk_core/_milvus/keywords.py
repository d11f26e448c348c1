"""BM25 as an inner product, so that Milvus needs no statistics and hidden chunks weigh nothing.

A chunk stores the half that counts its own words, against a fixed average length, and never goes
stale. The query brings the other half: each word's rarity, in a sample of what its reader may read.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ntk_core._data.chunks import Hit
from ntk_core._data.metadata import lookup, plain
from ntk_core._data.rows import Row
from ntk_core._milvus.analyzer import analyzer_named, spaced

Sparse: TypeAlias = dict[int, float]
Integers: TypeAlias = NDArray[np.int64]

_K1, _B, _AVERAGE_LENGTH = 1.2, 0.75, 128
# Each chunk holds a hash of its text in this dimension, as a lottery ticket. A search for it alone
# draws a sample that depends on nothing but which texts the filter lets through.
_TICKET = 0
DRAW: Sparse = {_TICKET: 1.0}


class Rarity:
    """How rare each word is in some chunks."""

    def __init__(self, chunks: int, words: Integers) -> None:
        self._chunks = chunks
        self._words, self._holders = np.unique(words, return_counts=True)

    def weighted(self, query: Mapping[int, float]) -> Sparse:
        return {word: weight * self._idf(word) for word, weight in query.items()}

    def _idf(self, word: int) -> float:
        at = self._words.searchsorted(word)
        holders = self._holders[at] if at < len(self._words) and self._words[at] == word else 0
        return math.log(1 + (self._chunks - holders + 0.5) / (holders + 0.5))


class Keywords:
    """One collection's analyzer, and the metadata that it reads beside the text."""

    def __init__(self, analyzer: str, searchable: Mapping[str, float]) -> None:
        self.analyzer, self.searchable = analyzer_named(analyzer), searchable

    def vectors(self, rows: Sequence[Row]) -> list[Sparse]:
        if not rows:
            return []
        chunk, word, count, lengths = self._occurrences(rows)
        damping = _K1 * (1 - _B + _B * lengths / _AVERAGE_LENGTH)
        weight = count * (_K1 + 1) / (count + damping[chunk])
        entries = zip(word.tolist(), weight.tolist(), strict=True)
        sizes = np.bincount(chunk, minlength=len(rows)).tolist()
        return [
            dict(chain([(_TICKET, self._ticket(row))], islice(entries, size)))
            for row, size in zip(rows, sizes, strict=True)
        ]

    def rarity(self, sample: Sequence[Hit]) -> Rarity:
        return Rarity(
            len(sample), self._occurrences(sample)[1] if sample else np.empty(0, np.int64)
        )

    def _ticket(self, row: Row) -> float:
        """Above 0, and exact in float32."""
        hashed = crc32("".join(self._texts(row)).encode(errors="replace"))
        return (hashed * 2_654_435_761 % 2**32 // 2**8 + 1) / 2**24

    def _texts(self, row: Row | Hit) -> Iterator[str]:
        yield row.text
        for key in self.searchable:
            yield _as_text(plain(lookup(row.metadata, key)))

    def _occurrences(self, rows: Sequence[Row | Hit]) -> tuple[Integers, Integers, Any, Any]:
        """As columns: which chunk has which word, and how often. Then each chunk's length.

        Arrow splits the texts, so that Python meets each distinct piece just once.
        """
        texts = (spaced(text) for row in rows for text in self._texts(row))
        split = pc.ascii_split_whitespace(pa.array(texts, pa.large_string()))
        pieces = split.flatten().dictionary_encode()
        analyzed = list(map(self.analyzer.words, pieces.dictionary.to_pylist()))
        piece = pieces.indices.to_numpy()
        chunk, field = np.divmod(pc.list_parent_indices(split).to_numpy(), 1 + len(self.searchable))

        # Joined forms are other spellings of what is there, and make a text no longer.
        parts = np.fromiter((len(one.parts) for one in analyzed), np.int64)
        lengths = np.bincount(chunk, parts[piece], len(rows))

        lists = pa.array([one.parts + one.joined for one in analyzed], pa.list_(pa.int64()))
        words = lists.take(piece)
        of_piece = pc.list_parent_indices(words).to_numpy()
        pairs, pair = np.unique(
            chunk[of_piece] << 32 | words.flatten().to_numpy(), return_inverse=True
        )
        counts = np.bincount(pair, np.array([1.0, *self.searchable.values()])[field[of_piece]])
        return pairs >> 32, pairs & 0xFFFFFFFF, counts, lengths


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_as_text, value))
    return str(value) if type(value) in (str, int, float) else ""

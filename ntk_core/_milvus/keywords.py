"""BM25 as an inner product. Lite's own BM25 counts per segment, so its ranks depend on batching.

A chunk stores the term-frequency half, against a fixed average length, and never goes stale. The
query brings the IDF half, counted over the whole collection.
"""

import math
import string
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray
from Stemmer import Stemmer

from ntk_core._milvus.settings import LANGUAGES

Integers: TypeAlias = NDArray[np.int64]
_TEXTS_AT_ONCE = 2048

# Everything from here to the end of `Analyzer` is part of the stored format.
_K1, _B, _AVERAGE_LENGTH = 1.2, 0.75, 128
_STOP_WORD, _EMPTY_CHUNK, _EMPTY_QUERY = -1, 0, 1  # Milvus takes no empty sparse vector
_ENGLISH_STOP_WORDS = frozenset(
    (
        *("a", "an", "and", "are", "as", "at", "be", "but", "by", "for", "if", "in", "into", "is"),
        *("it", "no", "not", "of", "on", "or", "such", "that", "the", "their", "then", "there"),
        *("these", "they", "this", "to", "was", "will", "with"),
    )
)
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = r"[\p{L}\p{M}\p{N}]"
_RUNS = regex.compile(rf"([{_LETTER}&&{_UNSPACED}]+)|([{_LETTER}--{_UNSPACED}]+)", regex.V1)
_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_ASCII_WORDS = str.maketrans(
    {
        c: c.lower() if c in string.ascii_letters + string.digits else " "
        for c in map(chr, range(128))
    }
)


def _spaced(text: str) -> str:
    """Words; in scripts without spaces, each character and each pair of neighbours."""
    if text.isascii():  # the same result, ten times sooner
        return text.translate(_ASCII_WORDS)
    tokens = []
    for run, word in _RUNS.findall(unicodedata.normalize("NFKC", text).casefold()):
        tokens += [word] if word else [*run, *map(str.__add__, run, run[1:])]
    return " ".join(tokens)


def _without_accents(word: str) -> str:
    return word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word))


class Analyzer:
    def __init__(self, name: str) -> None:
        self._name = name
        self._dimension = lru_cache(maxsize=2**18)(self._find_dimension)

    def _find_dimension(self, word: str) -> int:
        if not word:  # Arrow splits one off a text that ends in a space
            return _STOP_WORD
        if self._name == "english":
            word = _without_accents(word)
            if word in _ENGLISH_STOP_WORDS:
                return _STOP_WORD
        if self._name in LANGUAGES:
            word = Stemmer(self._name, 0).stemWord(word)  # one cannot be shared between threads
        return 2 + zlib.crc32(_without_accents(word).encode()) % (2**32 - 3)

    def counts(self, text: str) -> Counter[int]:
        counts = Counter(map(self._dimension, _spaced(text).split()))
        del counts[_STOP_WORD]
        return counts

    def weights(self, texts: Sequence[str]) -> list[dict[int, float]]:
        chunk, word, count = self._occurrences(texts)
        lengths = np.bincount(chunk, count, len(texts))
        damping = _K1 * (1 - _B + _B * lengths / _AVERAGE_LENGTH)
        weight = count * (_K1 + 1) / (count + damping[chunk])
        entries = zip(word.tolist(), weight.tolist(), strict=True)
        sizes = np.bincount(chunk, minlength=len(texts)).tolist()
        return [dict(islice(entries, size)) or {_EMPTY_CHUNK: 1.0} for size in sizes]

    def holders(self, texts: Sequence[str]) -> Counter[int]:
        """In how many of the texts each word occurs."""
        holders: Counter[int] = Counter()
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            _, word, _ = self._occurrences(texts[start : start + _TEXTS_AT_ONCE])
            words, counts = np.unique(word, return_counts=True)
            holders.update(dict(zip(words.tolist(), counts.tolist(), strict=True)))
        return holders

    def _occurrences(self, texts: Sequence[str]) -> tuple[Integers, Integers, Integers]:
        """Text, word and count, as columns. Arrow splits, so Python meets each word just once."""
        split = pc.ascii_split_whitespace(pa.array(map(_spaced, texts), pa.large_string()))
        tokens = split.flatten().dictionary_encode()
        distinct = np.fromiter(map(self._dimension, tokens.dictionary.to_pylist()), np.int64)
        words = distinct[tokens.indices.to_numpy()]
        owners, kept = pc.list_parent_indices(split).to_numpy(), words != _STOP_WORD
        pairs, counts = np.unique(owners[kept] << 32 | words[kept], return_counts=True)
        return pairs >> 32, pairs & 0xFFFFFFFF, counts


analyzer_named = cache(Analyzer)


class Frequencies:
    """In how many chunks each word occurs."""

    def __init__(self) -> None:
        self._chunks = 0
        self._counts: Counter[int] = Counter()

    def add(self, chunks: int, holders: Counter[int]) -> None:
        self._chunks += chunks
        self._counts.update(holders)

    def remove(self, chunks: int, holders: Counter[int]) -> None:
        self._chunks -= chunks
        self._counts.subtract(holders)

    def query(self, words: Counter[int]) -> dict[int, float]:
        weights = {word: repeats * self._idf(word) for word, repeats in words.items()}
        return weights or {_EMPTY_QUERY: 1.0}

    def _idf(self, word: int) -> float:
        holders = min(max(self._counts[word], 0), max(self._chunks, 0))
        return math.log(1 + (max(self._chunks, 0) - holders + 0.5) / (holders + 0.5))

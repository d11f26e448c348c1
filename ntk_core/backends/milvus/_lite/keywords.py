"""BM25 as an inner product. Lite's own BM25 counts per segment, so its ranks depend on batching.

A chunk stores the term-frequency half, against a fixed average length, and never goes stale. The
query brings the IDF half, counted over the whole collection.
"""

import math
import string
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

import regex
from Stemmer import Stemmer

from ntk_core.backends.milvus._settings import LANGUAGES

# Everything from here to `Analyzer.weights` is part of the stored format.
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


def _tokens(text: str) -> list[str]:
    """Words; in scripts without spaces, each character and each pair of neighbours."""
    if text.isascii():  # the same result, ten times sooner
        return text.translate(_ASCII_WORDS).split()
    tokens = []
    for run, word in _RUNS.findall(unicodedata.normalize("NFKC", text).casefold()):
        tokens += [word] if word else [*run, *map(str.__add__, run, run[1:])]
    return tokens


def _without_accents(word: str) -> str:
    return word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word))


class Analyzer:
    def __init__(self, name: str) -> None:
        self._name = name
        self._dimension = lru_cache(maxsize=2**18)(self._find_dimension)

    def _find_dimension(self, word: str) -> int:
        if self._name == "english":
            word = _without_accents(word)
            if word in _ENGLISH_STOP_WORDS:
                return _STOP_WORD
        if self._name in LANGUAGES:
            word = Stemmer(self._name, 0).stemWord(word)  # one cannot be shared between threads
        return 2 + zlib.crc32(_without_accents(word).encode()) % (2**32 - 3)

    def counts(self, text: str) -> Counter[int]:
        counts = Counter(map(self._dimension, _tokens(text)))
        del counts[_STOP_WORD]
        return counts

    def words(self, text: str) -> set[int]:
        return set(map(self._dimension, set(_tokens(text))))

    def weights(self, text: str) -> dict[int, float]:
        counts = self.counts(text)
        damping = _K1 * (1 - _B + _B * counts.total() / _AVERAGE_LENGTH)
        weight_of = {n: n * (_K1 + 1) / (n + damping) for n in set(counts.values())}
        weights = dict(zip(counts, map(weight_of.__getitem__, counts.values()), strict=True))
        return weights or {_EMPTY_CHUNK: 1.0}


analyzer_named = cache(Analyzer)


class Frequencies:
    """In how many chunks each word occurs."""

    def __init__(self) -> None:
        self._chunks = 0
        self._counts: Counter[int] = Counter()

    def add(self, chunks: Iterable[Iterable[int]]) -> None:
        for words in chunks:
            self._chunks += 1
            self._counts.update(words)

    def remove(self, chunks: Iterable[Iterable[int]]) -> None:
        for words in chunks:
            self._chunks -= 1
            self._counts.subtract(words)

    def query(self, words: Counter[int]) -> dict[int, float]:
        weights = {word: repeats * self._idf(word) for word, repeats in words.items()}
        return weights or {_EMPTY_QUERY: 1.0}

    def _idf(self, word: int) -> float:
        holders = min(max(self._counts[word], 0), max(self._chunks, 0))
        return math.log(1 + (max(self._chunks, 0) - holders + 0.5) / (holders + 0.5))

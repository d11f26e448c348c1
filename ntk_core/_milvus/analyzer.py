"""From text to the words that keyword search matches. All of this is part of the stored format.

Text is cut at spaces and punctuation into *pieces*, such as "pay", "ZX-41" or "loadInvoiceTotals".
A piece gives its *parts* (zx, 41) and, if it has several, their *joined* forms (zx41). So a query
finds a name however it is hyphenated, and the exact name outranks one that only shares its parts.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple
from zlib import crc32

import regex
from Stemmer import Stemmer

from ntk_core._milvus.settings import LANGUAGES

FIRST_DIMENSION = 2  # those below it stand for no word
_ENGLISH_STOP_WORDS = frozenset(
    (
        *("a", "an", "and", "are", "as", "at", "be", "but", "by", "for", "if", "in", "into", "is"),
        *("it", "no", "not", "of", "on", "or", "such", "that", "the", "their", "then", "there"),
        *("these", "they", "this", "to", "was", "will", "with"),
    )
)
# In a query. However often a page repeats a name's parts, one mention of the whole counts for more.
_PART_WEIGHT, _PAIR_WEIGHT = 1 / 3, 1 / 4
_MOST_PARTS = 32  # past this a piece is a blob, such as base64, and no name

_IN_A_PIECE = "-_./:@&'+#"
_ASCII_BREAKS = {
    code: code if chr(code).isalnum() or chr(code) in _IN_A_PIECE else " " for code in range(128)
}
_LETTER = r"[\p{L}\p{M}\p{N}]"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_UNSPACED_RUN = regex.compile(rf"[{_LETTER}&&{_UNSPACED}]+", regex.V1)
_BREAKS = regex.compile(rf"[^{_LETTER}{regex.escape(_IN_A_PIECE)}]+", regex.V1)
_LIKE_A_HYPHEN = regex.compile("[\u2010-\u2013\u2212\u200b]")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}]")
# In these scripts people leave marks out when they type. In others, such as Hindi, they are vowels.
_OPTIONAL_MARKS = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Syriac}])\p{Mn}+"
)
_POSSESSIVE = regex.compile(rf"(?<={_LETTER})'[sS](?!{_LETTER})")
_SEGMENT = regex.compile(rf"({_LETTER}+)(\+\+|[+#](?!{_LETTER}))?")
# Between "load" and "Invoice", "HTTP" and "Server" (but not in "PDFs"), and letters and digits.
_PART_BREAK = regex.compile(
    r"(?<=\p{Ll}\p{M}*)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})"
    r"|(?<=[\p{L}\p{M}])(?=\p{N})|(?<=\p{N})(?=\p{L})",
    regex.V1,
)


class Words(NamedTuple):
    """A piece's words, each as a dimension of the sparse vector."""

    parts: tuple[int, ...]
    joined: tuple[int, ...]


def spaced(text: str) -> str:
    """The text's pieces, with spaces between them."""
    if text.isascii():  # the same result, ten times sooner
        return text.translate(_ASCII_BREAKS)
    text = _INVISIBLE.sub("", _LIKE_A_HYPHEN.sub("-", text)).replace("’", "'")
    return _BREAKS.sub(" ", _UNSPACED_RUN.sub(_characters_and_pairs, _normalised(text)))


def _normalised(text: str) -> str:
    # NFKC would make "AcmeTM" of "Acme™".
    return unicodedata.normalize("NFKC", text.replace("™", " "))


def _characters_and_pairs(run: regex.Match[str]) -> str:
    """A script without spaces has no marked words, so each pair of neighbours stands for one."""
    return f" {' '.join([*run[0], *map(''.join, pairwise(run[0]))])} "


class Analyzer:
    def __init__(self, name: str) -> None:
        self._name = name
        self.words = lru_cache(maxsize=2**17)(self._words)
        self._dimensions = lru_cache(maxsize=2**17)(self._find_dimensions)

    def query(self, text: str) -> dict[int, float]:
        """The words of a query, with how much each counts."""
        pieces = spaced(text).split()
        if len(pieces) > 2 and text.isupper():  # shouting, and no row of acronyms
            pieces = [piece.lower() for piece in pieces]
        weights: defaultdict[int, float] = defaultdict(float)
        for piece in pieces:
            parts, joined = self.words(piece)
            for word in parts:
                weights[word] += _PART_WEIGHT if joined else 1
            for word in joined:
                weights[word] += 1
        # "sign off" also finds "signoff".
        for first, second in pairwise(pieces):
            is_pair = all(self.words(one).parts and one.isalnum() for one in (first, second))
            if is_pair and not _UNSPACED_RUN.match(first):
                for word in self._dimensions(first + second):
                    weights[word] += _PAIR_WEIGHT
        return weights

    def matches(self, query: Set[int], text: str) -> bool:
        """Whether the text has a word of the query."""
        return any(not query.isdisjoint(chain(*self.words(one))) for one in spaced(text).split())

    def _words(self, piece: str) -> Words:
        if piece.isalpha() and (piece[1:].islower() or not _PART_BREAK.search(piece)):
            return Words(self._unless_a_stop_word(piece), ())
        parts: list[str] = []
        joined: list[str] = []
        marked: list[str] = []
        for segment, sign in _SEGMENT.findall(_POSSESSIVE.sub("", piece)):
            own = _PART_BREAK.split(segment)
            joined += [segment] if len(own) > 1 else []
            if sign and len(segment) == 1:  # "C++" is no kind of "C"
                own = [segment + sign]
            elif sign:
                marked.append(segment + sign)
            parts += own
        if piece.startswith(".") and parts and piece[1].isalpha():  # ".NET"
            marked.append(f".{parts[0]}")
        if 1 < len(parts) <= _MOST_PARTS:
            joined += ["".join(parts), _joined(parts), *map(_joined, pairwise(parts))]
        distinct = {word: None for form in joined + marked for word in self._dimensions(form)}
        kept = (word for part in parts for word in self._unless_a_stop_word(part))
        return Words(tuple(kept), tuple(distinct))

    def _unless_a_stop_word(self, word: str) -> tuple[int, ...]:
        is_acronym = len(word) == 2 and word.isupper()  # "IT"
        if self._name == "english" and word.lower() in _ENGLISH_STOP_WORDS and not is_acronym:
            return ()
        return self._dimensions(word)

    def _find_dimensions(self, word: str) -> tuple[int, ...]:
        """A stemmer needs the marks, and people leave them out. So a word may have two stems."""
        if self._name == "turkish":
            word = word.replace("İ", "i").replace("I", "ı")
        folded = word.casefold()
        forms = {_unmarked(folded)} if self._name == "english" else {folded, _unmarked(folded)}
        if self._name in LANGUAGES:
            stem = Stemmer(self._name, 0).stemWord  # one cannot be shared between threads
            forms = {_unmarked(stem(form)) for form in forms}
        return tuple(FIRST_DIMENSION + crc32(form.encode()) % (2**32 - 3) for form in sorted(forms))


analyzer_named = cache(Analyzer)


def _joined(parts: Sequence[str]) -> str:
    """Two numbers keep a mark between them, so that 1.23 is not 12.3."""
    ends = ("." if a[-1].isdigit() and b[0].isdigit() else "" for a, b in pairwise(parts))
    return parts[0] + "".join(end + part for end, part in zip(ends, parts[1:], strict=True))


def _unmarked(word: str) -> str:
    if word.isascii():
        return word
    return _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", word)).replace("ı", "i")

"""Text analyzers. Without a dictionary, icu and jieba split Han text into single characters."""

import unicodedata

import regex
import Stemmer

from .errors import modelled, require

# Unicode's word rules keep "don't", "3.14" and "snake_case" whole, and emit the gaps as well.
LETTER = r"[\w--\p{Han}]"
JOINT = r"(?<=\p{L})['’.](?=[\p{L}--\p{Han}])|(?<=\d)[.,](?=\d)"
TOKENIZERS = {
    "standard": r"[\p{Alphabetic}\p{N}]+",
    "whitespace": r"\S+",
    "icu": rf"{LETTER}(?:{LETTER}|{JOINT})*|.",
    "jieba": r"[a-zA-Z0-9]+|.",
}
LANGUAGES = (
    "arabic danish dutch english finnish french german greek hungarian italian norwegian "
    "portuguese romanian russian spanish swedish tamil turkish"
)
ENGLISH_STOP_WORDS = (
    "a an and are as at be but by for if in into is it no not of on or such that the their then "
    "there these they this to was will with"
)


def fold(token):
    letters = (unicodedata.normalize("NFKD", c).encode("ascii", "ignore").decode() for c in token)
    folded = "".join(new or old for new, old in zip(letters, token, strict=True))
    return folded.translate(str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l"}))


def keep(pattern):
    matches = regex.compile(pattern).fullmatch
    return lambda token: token if matches(token) else None


FILTERS = {
    "lowercase": str.lower,
    "asciifolding": fold,
    # Milvus drops every token that holds punctuation, not only those that consist of it.
    "removepunct": keep(r"[^\p{P}\s]+"),
    "alphanumonly": keep(r"[a-zA-Z0-9]+"),
    "cnalphanumonly": keep(r"[\p{Han}a-zA-Z0-9]+"),
}
ENGLISH = [
    {"type": "stemmer", "language": "english"},
    {"type": "stop", "stop_words": ["_english_"]},
]
BUILT_IN = {
    "standard": ("standard", ["lowercase"]),
    "english": ("standard", ["lowercase", *ENGLISH]),
    "chinese": ("jieba", ["cnalphanumonly"]),
}


def make_filter(spec):
    if isinstance(spec, str):
        require(spec in FILTERS, f"filter not found (or not in the double): {spec}")
        return FILTERS[spec]
    kind = spec.get("type")
    if kind == "regex":
        return lambda token: token if regex.search(spec["expr"], token) else None
    if kind == "stemmer":
        language = str(spec.get("language")).lower()
        require(language in LANGUAGES.split(), f"unsupported stemmer language: {language}")
        return Stemmer.Stemmer(language).stemWord
    require(kind == "stop", f"unsupported filter type (or not in the double): {kind}")
    words = spec.get("stop_words", [])
    require(isinstance(words, list), "stop_words should be an array")
    words = {*words, *(ENGLISH_STOP_WORDS.split() if "_english_" in words else ())}
    return lambda token: None if token in words else token


def make_analyzer(params):
    """Return a function from text to tokens."""
    params = params or {"type": "standard"}
    if "type" in params:
        require(params["type"] in BUILT_IN, f"unknown built-in analyzer type: {params['type']}")
        require(params.keys() <= {"type", "stop_words"}, "unknown analyzer option key")
        tokenizer, specs = BUILT_IN[params["type"]]
        specs = [*specs, {"type": "stop", "stop_words": params.get("stop_words", [])}]
    else:
        require(params.keys() <= {"tokenizer", "filter"}, "unknown analyzer option key")
        tokenizer, specs = params.get("tokenizer"), params.get("filter", [])
        modelled(not isinstance(tokenizer, dict), "tokenizer options")
        require(tokenizer in TOKENIZERS, f"unsupported tokenizer: {tokenizer}")
        require(isinstance(specs, list), "filter params should be an array")
    split = regex.compile(TOKENIZERS[tokenizer], regex.V1 | regex.DOTALL).findall
    filters = [make_filter(spec) for spec in specs]

    def analyze(text):
        tokens = split(text)
        for apply in filters:
            tokens = [token for token in map(apply, tokens) if token]
        return tokens

    return analyze

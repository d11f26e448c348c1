"""Whole documents and a splitter, as input for `sync`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from langchain_core.documents import Document

from langchain_ntk._documents import to_chunk
from ntk_core import Chunk, OptionError
from ntk_core.adapter import OneByOne, Unsplit, show


class Splitter(Protocol):
    """What `TextSplitter` and the splitters by header have in common."""

    def split_text(self, text: str, /) -> Sequence[str] | Sequence[Document]: ...


def to_be_split(documents: Iterable[Document], splitter: Splitter | None) -> Iterable[Any]:
    if splitter is None:
        return documents
    if isinstance(splitter, type) or not hasattr(splitter, "split_text"):
        raise OptionError(f"splitter must be a text splitter; got {show(splitter)}.")

    def unsplit(document: Document) -> Unsplit:
        whole = to_chunk(document)
        return Unsplit(whole, lambda: _chunks(whole, splitter))

    return OneByOne(unsplit, documents)


def _chunks(whole: Chunk, splitter: Any) -> Iterator[Chunk]:
    if hasattr(splitter, "split_documents"):
        pieces = splitter.split_documents([Document(whole.text, metadata=whole.metadata)])
    else:
        pieces = splitter.split_text(whole.text)
    for piece in pieces:
        text, added = (
            (piece, {}) if isinstance(piece, str) else (piece.page_content, piece.metadata)
        )
        # The document's own come last: a heading must not be able to pass for a permission.
        yield Chunk(None, text, {**added, **whole.metadata})

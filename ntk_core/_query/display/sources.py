"""What `sources` returns."""

from collections.abc import Mapping

from ntk_core._tables import as_html, as_text


class SourceList(list[str]):
    """The names of some documents, sorted. It draws itself in a notebook.

    Attributes:
        chunks: For each name, how many of its chunks the reader may read.
    """

    def __init__(self, chunks: Mapping[str, int]) -> None:
        super().__init__(sorted(chunks))
        self.chunks = dict(chunks)

    def __str__(self) -> str:
        return as_text(*self._table())

    def _repr_html_(self) -> str:
        return as_html(*self._table())

    def _table(self) -> tuple[str, list[tuple[str, str]]]:
        rows = [(name, f"{self.chunks.get(name, 0):,}") for name in self]
        return f"Documents: {len(self):,}", [("source", "chunks"), *rows]

"""Which rows each document has, so that a write need not scan the collection to find them."""

from collections.abc import Collection, Iterable, Iterator


class Catalogue:
    """Sources and texts are the marks of their terms. Rebuilt from the rows when needed."""

    def __init__(self) -> None:
        self._texts: dict[str, dict[str, str]] = {}  # by source, then by id
        self._source_of: dict[str, str] = {}

    def put(self, id: str, text: str = "", source: str = "") -> None:
        self.remove(id)
        if source:
            self._source_of[id] = source
            self._texts.setdefault(source, {})[id] = text

    def remove(self, id: str) -> None:
        if source := self._source_of.pop(id, None):
            del self._texts[source][id]
            if not self._texts[source]:
                del self._texts[source]

    def ids(self, sources: Iterable[str], texts: Collection[str] | None) -> Iterator[str]:
        for source in sources:
            rows = self._texts.get(source, {})
            yield from (id for id, text in rows.items() if texts is None or text in texts)

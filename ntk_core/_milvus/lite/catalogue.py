"""Which rows each document has, so that a write need not scan the collection to find them."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any


class Catalogue:
    """Sources and texts are the marks of their terms. Rebuilt from the rows when needed."""

    def __init__(self) -> None:
        self._texts: dict[str, dict[str, str]] = {}  # by source, then by id
        self._place_of: dict[str, int] = {}
        self._source_of: dict[str, str] = {}
        self._string_of: dict[str, str] = {}  # what its vector was made from
        self._with_string: dict[str, dict[str, None]] = {}

    def put(
        self, id: str, place: str, text: str = "", source: str = "", embedded: str = ""
    ) -> None:
        self.remove(id)
        self._string_of[id] = embedded or text
        self._with_string.setdefault(embedded or text, {})[id] = None
        if source:
            self._source_of[id], self._place_of[id] = source, int(place)
            self._texts.setdefault(source, {})[id] = text

    def remove(self, id: str) -> None:
        self._place_of.pop(id, None)
        _take_out(id, self._source_of, self._texts)
        _take_out(id, self._string_of, self._with_string)

    def places(self, source: str) -> dict[str, int]:
        return {id: self._place_of[id] for id in self._texts.get(source, ())}

    def lenders(self, strings: Iterable[str]) -> Iterator[str]:
        return (next(reversed(ids)) for one in strings if (ids := self._with_string.get(one)))

    def ids(self, sources: Iterable[str], texts: Collection[str] | None) -> Iterator[str]:
        for source in sources:
            rows = self._texts.get(source, {})
            yield from (id for id, text in rows.items() if texts is None or text in texts)


def _take_out(id: str, group_of: dict[str, str], groups: dict[str, dict[str, Any]]) -> None:
    if (group := group_of.pop(id, None)) is not None:
        del groups[group][id]
        if not groups[group]:
            del groups[group]

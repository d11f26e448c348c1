"""Which rows have which terms, so that finding them takes no scan of the collection."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any


class Catalogue:
    """Sources, texts and terms are given by their marks. Rebuilt from the rows when needed."""

    def __init__(self) -> None:
        self._texts: dict[str, dict[str, str]] = {}  # by source, then by id
        self._place_of: dict[str, int] = {}
        self._source_of: dict[str, str] = {}
        self._string_of: dict[str, str] = {}  # what its vector was made from
        self._with_string: dict[str, dict[str, None]] = {}
        self._terms_of: dict[str, str] = {}  # its marks, with spaces between
        self._with_term: dict[str, dict[str, None]] | None = None  # large, so made on demand

    def __contains__(self, id: str) -> bool:
        return id in self._string_of

    def put(
        self, id: str, terms: str, place: str, text: str = "", source: str = "", embedded: str = ""
    ) -> None:
        self.remove(id)
        self._string_of[id] = embedded or text
        self._with_string.setdefault(embedded or text, {})[id] = None
        if source:
            self._source_of[id], self._place_of[id] = source, int(place)
            self._texts.setdefault(source, {})[id] = text
        self._terms_of[id] = f"{terms} {source}"
        if self._with_term is not None:
            self._index(id, self._with_term)

    def remove(self, id: str) -> None:
        self._place_of.pop(id, None)
        _take_out(id, self._source_of.pop(id, None), self._texts)
        _take_out(id, self._string_of.pop(id, None), self._with_string)
        terms = self._terms_of.pop(id, "")
        if self._with_term is not None:
            for term in set(terms.split()):
                _take_out(id, term, self._with_term)

    def places(self, source: str) -> dict[str, int]:
        return {id: self._place_of[id] for id in self._texts.get(source, ())}

    def lenders(self, strings: Iterable[str]) -> Iterator[str]:
        return (next(reversed(ids)) for one in strings if (ids := self._with_string.get(one)))

    def ids(self, sources: Iterable[str], texts: Collection[str] | None) -> Iterator[str]:
        for source in sources:
            rows = self._texts.get(source, {})
            yield from (id for id, text in rows.items() if texts is None or text in texts)

    def having(self, terms: Iterable[str]) -> set[str]:
        """The rows that have one of these terms, of metadata or of a source."""
        if (with_term := self._with_term) is None:
            with_term = {}
            for id in self._terms_of:
                self._index(id, with_term)
            self._with_term = with_term
        return set().union(*(with_term.get(term, ()) for term in terms))

    def _index(self, id: str, with_term: dict[str, dict[str, None]]) -> None:
        for term in self._terms_of[id].split():
            with_term.setdefault(term, {})[id] = None


def _take_out(id: str, group: str | None, groups: dict[str, dict[str, Any]]) -> None:
    if group is not None:
        del groups[group][id]
        if not groups[group]:
            del groups[group]

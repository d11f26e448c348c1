"""Finding the stored rows that a write is about. These are never shown to a reader."""

from collections.abc import Collection as Many
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ntk_core._access.in_force import metadata_in_force
from ntk_core._data.fields import CONTENT
from ntk_core._data.metadata import OWNER, lookup, plain
from ntk_core._data.records import SOURCE, TEXT
from ntk_core._data.rows import Row
from ntk_core._data.times import epoch_seconds
from ntk_core._errors import FilterError, NotFoundError, show
from ntk_core._filters import (
    EVERYTHING,
    ID,
    And,
    AnySpelling,
    Branch,
    Contains,
    Filter,
    In,
    Leaf,
    Not,
    Range,
    SameSource,
    passes,
    reads_text,
)
from ntk_core._milvus import calls, fetch
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.cursor import Cursor
from ntk_core._milvus.errors import TooLargeError
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.narrowing import narrow
from ntk_core._pages import pages

_VALUES_PER_QUERY = 256


def selected(
    collection: Collection,
    layout: Layout,
    ids: list[str] | None,
    filter: Filter,
    owner: str | None = None,
    *,
    text: bool = False,
) -> list[Row]:
    """The rows that have one of the ids and pass the filter. With an owner, only their uploads."""
    text = text or reads_text(filter)
    within = EVERYTHING if owner is None else In(OWNER, owner)

    def rows_in(part: Filter) -> Iterable[list[Row]]:
        known = layout.known_matches(collection.connection, narrow(part, layout).filter)
        if known is not None:
            return [fetch.get(collection, layout, known, latest=True)]
        return Cursor(collection, layout, And(within, part), latest=True).pages(text=text)

    def as_shown(pages: Iterable[list[Row]]) -> Iterator[tuple[Row, dict[str, Any]]]:
        for page in pages:
            changes = collection.changes_for_writing(page)
            own = (row for row in page if owner in (None, row.owner))
            yield from ((row, metadata_in_force(row, changes)) for row in own)

    pages = rows_in(filter) if ids is None else [fetch.get(collection, layout, ids, latest=True)]
    if filter == EVERYTHING:
        return [row for page in pages for row in page if owner in (None, row.owner)]
    found = [(row, shown) for row, shown in as_shown(pages) if passes(filter, shown, row)]
    for spellings in _negated(filter) if found else ():
        if not _any_has(spellings, found) and not _any_has(
            spellings, as_shown(rows_in(EVERYTHING))
        ):
            raise FilterError(
                f"No chunk has a value under {show(spellings[0].key)} that this filter could "
                "compare with, so its negation would select them all. Check the key's spelling, "
                "and the type of the value."
            )
    return [row for row, _ in found]


def documents(
    collection: Collection,
    layout: Layout,
    sources: Many[str],
    texts: Many[str] | None = None,
    *,
    at_hand: Many[str] = (),
) -> list[Row]:
    """The rows with these digests of a source and, if any are given, of a text.

    Those whose ids are `at_hand` may be left out.
    """
    if not sources or layout.version == 1:
        return []
    ids = layout.known_ids(collection.connection, sources, texts)
    if ids is not None:
        return fetch.get(collection, layout, [id for id in ids if id not in at_hand], latest=True)
    is_short = texts is not None and len(texts) <= _VALUES_PER_QUERY
    with_text = In(TEXT, texts) if is_short else EVERYTHING
    columns, rows = calls.columns(layout, text=True), []
    scans = not collection.connection.is_embedded  # there, a flush for this would cost more
    for some in pages(sorted(sources), _VALUES_PER_QUERY):
        filter = And(In(SOURCE, some), with_text)
        try:
            rows += fetch.query(collection, layout, filter, columns, latest=True, scans=scans)
        except TooLargeError:
            rows += Cursor(collection, layout, filter, latest=True).rows(text=True)
    return [
        row
        for row in rows
        if row.origin.source in sources and (texts is None or row.origin.text in texts)
    ]


def places(collection: Collection, layout: Layout, new: Sequence[Row]) -> dict[str, dict[str, int]]:
    """By document and then by id, the places of the stored rows that have these rows' ids."""
    if not new or layout.version == 1:
        return {}
    found = layout.known_places(collection.connection, {row.origin.source for row in new})
    if found is None:
        found = {}
        for row in fetch.get(collection, layout, [row.id for row in new], latest=True):
            found.setdefault(row.origin.source, {})[row.id] = row.origin.place
    return found


def require_all(ids: list[str] | None, rows: list[Row]) -> None:
    if missing := sorted(set(ids or ()) - {row.id for row in rows}):
        raise NotFoundError(
            f"{len(missing)} of the ids are unknown: {show(missing[0])}. Ids name chunks; to name "
            'a document, use where={"source": ...}. If ids may be gone, pass missing_ok=True.'
        )
    if not rows:
        raise NotFoundError(
            "No chunk matches, so nothing was changed. Pass missing_ok=True if that is expected."
        )


def distinct(*lists: Iterable[Row]) -> list[Row]:
    """Of two rows with one id, the later."""
    return list({row.id: row for rows in lists for row in rows}.values())


def _negated(tree: Filter, is_negated: bool = False) -> Iterator[list[Leaf]]:
    """Each condition that a chunk passes by lacking a key, under all of that key's names."""
    if isinstance(tree, Branch) and not isinstance(tree, AnySpelling):
        for one in tree.filters:
            yield from _negated(one, is_negated != isinstance(tree, Not))
    elif is_negated and all(leaf.key not in (ID, CONTENT) for leaf in tree.leaves()):
        yield list(tree.leaves())


def _any_has(leaves: Sequence[Leaf], rows: Iterable[tuple[Row, dict[str, Any]]]) -> bool:
    values = ((leaf, plain(lookup(shown, leaf.key))) for _, shown in rows for leaf in leaves)
    return any(value is not None and _is_comparable(leaf, value) for leaf, value in values)


def _is_comparable(leaf: Leaf, value: Any) -> bool:
    if isinstance(leaf, Contains):
        return isinstance(value, str | list)
    if isinstance(leaf, Range):
        is_time = leaf.moment is not None
        return epoch_seconds(value) is not None if is_time else _kind(value) is _kind(leaf.bound)
    if not isinstance(leaf, In) or isinstance(leaf, SameSource) or value == []:
        return True
    kinds = set(map(_kind, leaf.values))
    return any(
        _kind(item) in kinds or (leaf.moments and epoch_seconds(item) is not None)
        for item in (value if isinstance(value, list) else [value])
    )


def _kind(value: Any) -> type:
    return float if type(value) is int else type(value)

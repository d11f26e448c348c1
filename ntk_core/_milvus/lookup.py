"""The one lookup that follows each read, so that its rows are judged as things now stand."""

from collections.abc import Sequence

from ntk_core._data.changes import Changes
from ntk_core._data.rows import Row
from ntk_core._flow import Flow, wait
from ntk_core._milvus.calls import Call
from ntk_core._milvus.collection import NO_CHANGES, Collection
from ntk_core._milvus.companion_rows import read_answer
from ntk_core._milvus.fetch import awaited
from ntk_core._milvus.layout import Layout


def changes_for_reading(
    collection: Collection, layout: Layout, rows: Sequence[Row]
) -> Flow[Changes]:
    """The changes on rows that have just been read, as they stand now.

    This also proves that `layout` and the authorizer are still the collection's. It costs
    one call, and under embedded Lite none.
    """

    def reopen_for_all(waiting: list[None]) -> list[None]:
        collection.reopen()
        return waiting

    is_embedded, companion = collection.connection.is_embedded, collection.companion
    is_from_elsewhere = any(row.home != layout.home for row in rows)
    if is_from_elsewhere or not (is_embedded or (rows and companion)):
        yield from wait(reopen_for_all, [None], pool=(id(collection), "reopen"))
    collection.require_current(layout)
    if (companion := collection.companion) is None:
        return NO_CHANGES
    if is_embedded:
        if (changes := companion.in_memory) is not None:
            return changes
        return (yield from wait(companion.everything, collection.connection))

    def call(pages: list[Sequence[Row]]) -> Call:
        arguments = companion.lookup([row for page in pages for row in page])
        arguments["consistency_level"] = collection.options.consistency_level
        return Call("query", arguments, companion.name)

    [(changes, generation, revision, keys_in_use)] = yield from awaited(
        collection,
        layout,
        call,
        lambda pages, answer: [read_answer(answer)] * len(pages),
        [rows],
        pool=(id(collection), "changes"),
    )
    companion.note_keys(keys_in_use)
    if generation not in (None, layout.settings.generation):
        yield from wait(collection.reopen)
        collection.require_current(layout)
    if revision != companion.folders.revision:
        yield from wait(companion.latest_folders, collection.connection)
    return changes  # type: ignore[no-any-return]

"""Deleting chunks."""

from collections.abc import Sequence

from ntk_core._access.follow import Write
from ntk_core._access.gate import Gate
from ntk_core._data.chunks import Hit
from ntk_core._data.rows import Row, source_digest
from ntk_core._errors import ForbiddenError, OptionError, show
from ntk_core._filters import EVERYTHING, Filter
from ntk_core._flow import Flow, wait
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.turns import WriteKind
from ntk_core._query.answer import again_if_replaced
from ntk_core._query.execute.browse import browse
from ntk_core._write.commit import Step, commit
from ntk_core._write.journal import Journal
from ntk_core._write.select import distinct, documents, selected
from ntk_core._write.writer import Writer, in_one_step

_IDS_TO_LOOK_AT = 16


def delete(writer: Writer, ids: list[str] | None, filter: Filter) -> Flow[None]:
    """For a subject, only their uploads."""
    collection = writer.collection

    def step(journal: Journal) -> None:
        if (layout := collection.current()) is None:
            return
        _refuse_file_names(writer, layout, ids or [])
        needs_rows = writer.owner or collection.companion or journal.ledger.is_kept
        if ids is not None and filter == EVERYTHING and not needs_rows:
            journal.erase(layout, ids)
        else:
            remove(writer, journal, layout, selected(collection, layout, ids, filter, writer.owner))

    if ids is not None or filter != EVERYTHING:
        yield from refuse_deleting_nothing(writer, ids, filter)
    yield from in_one_step(writer, step, "delete", WriteKind.of(ids))


def remove(writer: Writer, journal: Journal, layout: Layout, rows: Sequence[Row]) -> None:
    collection = writer.collection
    changes, before = collection.changes_for_writing(rows), rows
    whole = frozenset(row.origin.source for row in rows if changes.has_source(row.origin.source))
    if whole:
        before = distinct(rows, documents(collection, layout, whole))
        changes = collection.changes_for_writing(before)
    commit(journal, layout, Step(Write(before, whole, removed=rows), changes), writer.policy)


def _refuse_file_names(writer: Writer, layout: Layout, ids: list[str]) -> None:
    """An unknown id is no error. But whoever gives a document's name thinks that it is now gone."""
    like_paths = [id for id in ids[:_IDS_TO_LOOK_AT] if "." in id or "/" in id]
    names = {source_digest(id, writer.owner): id for id in like_paths}
    for source in {row.origin.source for row in documents(writer.collection, layout, names)}:
        if not selected(writer.collection, layout, [name := names[source]], EVERYTHING):
            raise OptionError(
                f"{show(name)} is a document's source, and ids name chunks. To delete the "
                f"document, call replace_source({show(name)}, [])."
            )


def refuse_deleting_nothing(writer: Writer, ids: list[str] | None, filter: Filter) -> Flow[None]:
    """A view must not report that it deleted a shared chunk. A hidden one stays like an unknown."""
    if writer.subject is not None:
        gate = Gate(writer.policy, writer.subject)
        yield from again_if_replaced(lambda: _refuse_shared(writer, gate, ids, filter))


def _refuse_shared(writer: Writer, gate: Gate, ids: list[str] | None, filter: Filter) -> Flow[None]:
    cursor = yield from browse(writer.collection, gate, filter)
    if cursor is None:
        return
    if ids is None:
        uploads = yield from wait(
            selected, writer.collection, cursor.layout, None, filter, writer.owner
        )
        readable: list[Hit] = []
        while not (uploads or readable or cursor.finished):
            readable = yield from cursor.next_page(text=False)
    else:
        readable = yield from cursor.get(ids)
    if shared := [hit.id for hit in readable if hit.owner != writer.owner]:
        raise ForbiddenError(
            f"A subject's view deletes only that subject's uploads, and {show(shared[0])} is not "
            "one. Delete it through the store itself."
        )

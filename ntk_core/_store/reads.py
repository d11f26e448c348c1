"""A store's reads, as flows. `Store` gives each a blocking and an async method."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any, TypeVar

from ntk_core._access import why as explaining
from ntk_core._access.audit import Audit
from ntk_core._access.gate import Gate
from ntk_core._access.in_force import permissions_in_force
from ntk_core._access.readers import Readers, readers_of
from ntk_core._access.subject import Subject, Unrestricted, required_subject
from ntk_core._access.witness import tell
from ntk_core._checks import chunk_id, chunk_ids, is_many
from ntk_core._data.changes import Changes
from ntk_core._data.chunks import Hit
from ntk_core._data.folders import NO_FOLDERS, Folders
from ntk_core._data.metadata import lookup
from ntk_core._data.rows import Row, source_name
from ntk_core._errors import AuthorizerError, InputError, NotFoundError, NTKError, OptionError, show
from ntk_core._filters import EVERYTHING, And, Filter
from ntk_core._flow import Flow, together, unwrap, wait
from ntk_core._milvus import fetch
from ntk_core._milvus.lookup import changes_for_reading
from ntk_core._query.answer import again_if_replaced, answer
from ntk_core._query.bind.filter import bind_filter
from ntk_core._query.display.sources import SourceList
from ntk_core._query.execute.browse import PermittedCursor, browse
from ntk_core._query.parse.command import parse_command
from ntk_core._query.parse.filter import parse_filter
from ntk_core._query.parse.options import parse_search
from ntk_core._query.request import Request
from ntk_core._query.results import Comparison, Results
from ntk_core._query.sources import sources_for
from ntk_core._stopwatch import Stopwatch
from ntk_core._store.options import Setup
from ntk_core._store.writes import same_source
from ntk_core._write.select import selected

T = TypeVar("T")


def search(
    setup: Setup, gate: Gate, query: str | None, options: Mapping[str, Any], is_explained: bool
) -> Flow[Results]:
    clock, rerank = Stopwatch(), options.get("rerank")
    options = {**options, "rerank": setup.rerank if rerank is None else rerank}
    request = parse_search(query, options, setup.to_scorer)
    return _answer(
        setup, gate, replace(request, is_explained=True) if is_explained else request, clock
    )


def command(setup: Setup, gate: Gate, given: Mapping[str, Any], rerank: Any) -> Flow[Results]:
    clock = Stopwatch()
    request = parse_command(given, setup.rerank if rerank is None else rerank, setup.to_scorer)
    return _answer(setup, gate, request, clock)


def _answer(setup: Setup, gate: Gate, request: Request, clock: Stopwatch) -> Flow[Results]:
    sources = sources_for(request.order, setup.collection, setup.embedder)
    return answer(request, sources, gate, setup.models, setup.audit, clock)


def compare(
    setup: Setup, query: str, subjects: Any, options: Mapping[str, Any]
) -> Flow[Comparison]:
    readers = list(map(required_subject, subjects if is_many(subjects) else [subjects]))
    if len({reader.id for reader in readers}) < len(readers):
        raise OptionError("The subjects to compare must have different ids.")
    gates = [Gate(setup.policy, required_subject(one, options.get("subject"))) for one in readers]
    answers = yield from together([search(setup, gate, query, options, False) for gate in gates])
    sides = Comparison(zip((one.id for one in readers), map(unwrap, answers), strict=True))
    # A hit that is missing from another's page may only have ranked lower there.
    shown, readable = sorted({hit.id for found in sides.values() for hit in found}), Counter[str]()
    for gate in gates:
        readable.update(hit.id for hit in (yield from _read(setup, gate, shown, EVERYTHING)))
    sides.unshared = frozenset(id for id in shown if readable[id] == 1 < len(gates))
    return sides


def count(setup: Setup, gate: Gate, filter: Any) -> Flow[int]:
    clock, parsed = Stopwatch(), parse_filter(filter)

    def read() -> Flow[int]:
        cursor = yield from browse(setup.collection, gate, parsed)
        return (yield from cursor.count()) if cursor else 0

    total = yield from again_if_replaced(read)
    yield from hand_over(setup, gate, "count", [], clock)
    return total


def get(setup: Setup, gate: Gate, ids: Any, filter: Any, kind: str = "get") -> Flow[list[Hit]]:
    """By id, or all that match if `ids` is None."""
    clock, parsed = Stopwatch(), parse_filter(filter)
    wanted = None if ids is None else chunk_ids(ids)
    hits = yield from _read(setup, gate, wanted, parsed)
    hits = yield from hand_over(setup, gate, kind, hits, clock)
    # An agent that is another's tool may resume a conversation, and quote it without searching.
    tell(setup.collection.name, gate.subject if kind == "get" else None, hits)
    return hits


def _read(setup: Setup, gate: Gate, ids: list[str] | None, filter: Filter) -> Flow[list[Hit]]:
    def read() -> Flow[list[Hit]]:
        cursor = yield from browse(setup.collection, gate, filter)
        hits = (yield from cursor.get(ids)) if cursor and ids else []
        while cursor and ids is None and not cursor.finished:
            hits += yield from cursor.next_page(text=True)
        return hits

    return again_if_replaced(read)


class Scan:
    """The state of one `scan`. Each page is reported to the audit hook before it is handed over."""

    def __init__(self, setup: Setup, gate: Gate, filter: Any) -> None:
        self._setup, self._gate = setup, gate
        self._filter: Filter = parse_filter(filter)
        bind_filter(self._filter, setup.collection.fields, gate.hidden)  # to fail at the call
        self._cursor: PermittedCursor | None = None
        self._rows = 128  # Pages start small, as many callers want only the first few chunks.

    def next_page(self) -> Flow[list[Hit] | None]:
        is_first, clock, self._gate.dropped = self._cursor is None, Stopwatch(), 0
        hits = yield from again_if_replaced(self._first_page) if is_first else self._read()
        if hits is not None and (is_first or hits or self._gate.dropped):
            tell(self._setup.collection.name, self._gate.subject, hits)
            return (yield from hand_over(self._setup, self._gate, "scan", hits, clock))
        return hits

    def _first_page(self) -> Flow[list[Hit] | None]:
        self._cursor = yield from browse(self._setup.collection, self._gate, self._filter)
        return (yield from self._read())

    def _read(self) -> Flow[list[Hit] | None]:
        if self._cursor is None or self._cursor.finished:
            return None
        rows, self._rows = self._rows, min(16 * self._rows, 2**20)
        return (yield from self._cursor.next_page(text=True, rows=rows))


def hand_over(
    setup: Setup, gate: Gate, kind: str, hits: list[Hit], clock: Stopwatch
) -> Flow[list[Hit]]:
    clock.lap("read")
    yield from setup.audit.read(kind, gate.subject, [hit.id for hit in hits], clock, gate.dropped)
    return list(map(gate.reveal, hits))


def audited(audit: Audit, kind: str, claimed: object, read: Callable[[], Flow[T]]) -> Flow[T]:
    """Report a read that is refused. Its ids, if it gives any, are reported where it gives them."""
    clock = Stopwatch()
    try:
        return (yield from read())
    except NTKError as error:
        if not vars(error).setdefault("_is_reported", False):
            vars(error)["_is_reported"] = True
            clock.trace(f"ntk.{kind}", {}, error.code)
            if isinstance(error, InputError | AuthorizerError):
                subject = claimed if isinstance(claimed, Subject) else None
                yield from audit.send(kind, subject, (), clock, refused=error.code)
        raise


def sources(setup: Setup, gate: Gate, source_key: str, filter: Any) -> Flow[SourceList]:
    clock, parsed = Stopwatch(), parse_filter(filter)

    def read() -> Flow[Counter[str | None]]:
        cursor = yield from browse(setup.collection, gate, parsed)
        chunks: Counter[str | None] = Counter()
        while cursor and not cursor.finished:
            page = map(gate.reveal, (yield from cursor.next_page(text=False)))
            chunks.update(source_name(lookup(hit.metadata, source_key)) for hit in page)
        return chunks

    chunks = yield from again_if_replaced(read)
    yield from hand_over(setup, gate, "sources", [], clock)
    return SourceList({name: count for name, count in chunks.items() if name is not None})


def who_can_read(setup: Setup, source_key: str, source: Any, where: Any) -> Flow[Readers]:
    collection, clock = setup.collection, Stopwatch()
    filter = And(same_source(source_key, source), parse_filter(where))

    def read() -> tuple[list[Row], Changes, Folders]:
        layout = collection.reopen()
        bound = bind_filter(filter, collection.fields, ())
        rows = (
            [r for r in selected(collection, layout, None, bound) if not r.owner] if layout else []
        )
        folders = collection.latest_folders() if rows else NO_FOLDERS
        return rows, collection.changes_for_writing(rows), folders

    rows, changes, folders = yield from wait(read)
    if not rows:
        raise NotFoundError(f"There is no document whose {source_key} is {show(source)}.")
    clock.lap("read")
    yield from setup.audit.read("get", None, [row.id for row in rows], clock)
    return readers_of(str(source), rows, changes, folders, setup.policy)


def permissions(setup: Setup, ids: Any) -> Flow[dict[str, dict[str, Any]]]:
    rows, changes = yield from _for_an_administrator(setup, chunk_ids([] if ids is None else ids))
    return deepcopy({row.id: permissions_in_force(row, changes, setup.policy) for row in rows})


def why(setup: Setup, subject: Subject, id: str) -> Flow[explaining.Verdict]:
    rows, changes = yield from _for_an_administrator(setup, [chunk_id(id)])
    if not rows:
        raise NotFoundError(f"There is no chunk with the id {show(id)}.")
    reader, folders = required_subject(subject), setup.collection.folders
    return (yield from explaining.why(setup.policy, reader, rows[0], changes, folders))


def _for_an_administrator(setup: Setup, ids: Iterable[str]) -> Flow[tuple[list[Row], Changes]]:
    collection, clock = setup.collection, Stopwatch()

    def read() -> Flow[tuple[list[Row], Changes]]:
        if (
            layout := (yield from Gate(setup.policy, Unrestricted.READER).open(collection))
        ) is None:
            return [], Changes()
        rows = yield from wait(fetch.get, collection, layout, list(ids))
        return rows, (yield from changes_for_reading(collection, layout, rows))

    rows, changes = yield from again_if_replaced(read)
    clock.lap("read")
    yield from setup.audit.read("get", None, [row.id for row in rows], clock)
    return rows, changes

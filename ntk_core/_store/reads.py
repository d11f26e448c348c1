"""A store's reads."""

from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ntk_core._access.subject import Subject
from ntk_core._checks import chunk_ids
from ntk_core._data.chunks import Hit
from ntk_core._flow import Flow, arun, run, twins
from ntk_core._query.execute.browse import Browser
from ntk_core._query.parse.command import parse_command
from ntk_core._query.parse.options import parse_search
from ntk_core._query.results import Results
from ntk_core._query.retriever import audit_event
from ntk_core._query.stopwatch import Stopwatch
from ntk_core._store.scope import Scope


class Reads:
    """Each needs a subject, from a view or from `subject=`, unless the view is unrestricted."""

    _scope: Scope

    def _from_hit(self, hit: Hit) -> Any:
        """The framework's own type."""
        raise NotImplementedError

    def _to_filter(self, filter: Any) -> Any:
        """The framework's own filters as ntk's."""
        return filter

    def _find(self, query: str | None, **options: Any) -> Flow[Results]:
        """Search, and get framework-free hits. Takes `k`, `subject` and every search option."""
        return self._search(query, options, explained=False)

    def _explain(self, query: str | None, **options: Any) -> Flow[Results]:
        """Like `find`, with the plan in `.explanation` and each hit's ranks in `.scores`."""
        return self._search(query, options, explained=True)

    def _search(self, query: str | None, options: dict[str, Any], explained: bool) -> Flow[Results]:
        scope, clock = self._scope, Stopwatch()
        if options.get("rerank") is None:
            options["rerank"] = scope.rerank
        request = parse_search(query, {**options, "filter": self._to_filter(options.get("filter"))})
        return scope.answer(request, scope.gate(options.get("subject")), clock, explained=explained)

    def _find_and_rerank(
        self, command: Mapping[str, Any], subject: Subject | None = None, rerank: Any = None
    ) -> Flow[Results]:
        """Run a JSON-ready command: `{"filter": ..., "sort": ..., "options": ...}`."""
        scope, clock = self._scope, Stopwatch()
        request = parse_command(command, scope.rerank if rerank is None else rerank)
        return scope.answer(request, scope.gate(subject), clock)

    def _count(self, filter: Any = None, *, subject: Subject | None = None) -> Flow[int]:
        """How many chunks the subject may read."""
        gate, clock = self._scope.gate(subject), Stopwatch()
        browser = yield from self._scope.browser(gate, self._to_filter(filter))
        total = (yield from browser.count()) if browser else 0
        clock.lap("read")
        yield from audit_event(self._scope.audit, "count", gate, (), clock)
        return total

    find, afind = twins(_find)
    explain, aexplain = twins(_explain)
    find_and_rerank, afind_and_rerank = twins(_find_and_rerank)
    count, acount = twins(_count)

    def scan(self, filter: Any = None, *, subject: Subject | None = None) -> Iterator[Any]:
        """Every chunk that the subject may read, in order of id, fetched a page at a time."""
        scan = Scan(self._scope, self._to_filter(filter), subject)
        return (
            self._from_hit(hit)
            for page in iter(lambda: run(scan.next_page()), None)
            for hit in page
        )

    def ascan(self, filter: Any = None, *, subject: Subject | None = None) -> AsyncIterator[Any]:
        """`scan`, for `async for`."""
        scan = Scan(self._scope, self._to_filter(filter), subject)

        async def items() -> AsyncIterator[Any]:
            while (page := await arun(scan.next_page())) is not None:
                for hit in page:
                    yield self._from_hit(hit)

        return items()

    def _get(
        self, ids: Iterable[str] | None, filter: Any = None, subject: Subject | None = None
    ) -> Flow[list[Hit]]:
        """By id, or all that match if `ids` is None. A hidden id looks like an unknown one."""
        gate, clock = self._scope.gate(subject), Stopwatch()
        wanted = None if ids is None else chunk_ids(ids)
        browser = yield from self._scope.browser(gate, self._to_filter(filter))
        hits = (yield from browser.get(wanted)) if browser and wanted else []
        while browser and wanted is None and not browser.finished:
            hits += yield from browser.next_page(text=True)
        clock.lap("read")
        yield from audit_event(self._scope.audit, "get", gate, hits, clock)
        return list(map(gate.reveal, hits))

    def _screen(self, hits: Sequence[Hit]) -> Flow[list[Hit]]:
        """Put chunks that are kept elsewhere through the permission check."""
        gate, clock = self._scope.gate(None), Stopwatch()
        admitted = yield from gate.admit(hits)
        clock.lap("read")
        yield from audit_event(self._scope.audit, "get", gate, admitted, clock)
        return list(map(gate.reveal, admitted))


class Scan:
    """The state of one `scan`. Each page is reported to the audit hook before it is handed over."""

    def __init__(self, scope: Scope, filter: Any, subject: Subject | None) -> None:
        self._scope, self._gate = scope, scope.gate(subject)
        self._filter = scope.filter(filter, self._gate)
        self._browser: Browser | None = None

    def next_page(self) -> Flow[list[Hit] | None]:
        is_first, clock, self._gate.dropped = self._browser is None, Stopwatch(), 0
        if is_first:
            self._browser = yield from self._scope.browser(self._gate, self._filter)
        if self._browser is None or self._browser.finished:
            return None
        hits = yield from self._browser.next_page(text=True)
        clock.lap("read")
        if is_first or hits or self._gate.dropped:
            yield from audit_event(self._scope.audit, "scan", self._gate, hits, clock)
        return list(map(self._gate.reveal, hits))

"""The road, from a parsed request to its results."""

import math
from collections.abc import Mapping
from typing import Any

from ntk_core._access.audit import AuditEvent, AuditHook, report
from ntk_core._access.authorizers import as_authorizer
from ntk_core._access.gate import Gate
from ntk_core._access.subject import Subject, required_subject
from ntk_core._errors import OptionError
from ntk_core._flow import Flow, twins
from ntk_core._query.bind.binder import bind
from ntk_core._query.execute.executor import Outcome, execute
from ntk_core._query.explanation import explain
from ntk_core._query.parse.options import parse_search
from ntk_core._query.plan.planner import local_plan, missing_model, plan
from ntk_core._query.request import ByBoth, ByFields, ByKeyword, ByVector, Request
from ntk_core._query.results import Results
from ntk_core._query.sources import RankFusion, Source
from ntk_core._query.stopwatch import Stopwatch
from ntk_core._rerank.chain import SCORE
from ntk_core._rerank.models import Models
from ntk_core.backends.milvus import MilvusBackend

_KINDS = {ByVector: "vector", ByKeyword: "keyword", ByBoth: "hybrid", ByFields: "fields"}


class PermissionedRetriever:
    """Searches a backend as a subject: filtered inside Milvus, then re-checked hit by hit."""

    def __init__(
        self,
        backend: Source,
        authorizer: Any = None,
        *,
        models: Mapping[str, Any] | Models | None = None,
        audit: AuditHook | None = None,
    ) -> None:
        if not isinstance(backend, MilvusBackend | RankFusion):
            raise OptionError("The backend must be a MilvusBackend or a RankFusion.")
        self._source, self._authorizer, self._audit = backend, as_authorizer(authorizer), audit
        self._models = models if isinstance(models, Models) else Models(models)

    def _retrieve(
        self, query: str, subject: Subject | None = None, k: int = 4, **options: Any
    ) -> Flow[Results]:
        """The top `k`. Takes the options of any search, except that the backend sets the mode."""
        clock = Stopwatch()
        gate = Gate(self._authorizer, required_subject(subject), hide_keys=False)
        if {"mode", "alpha"} & options.keys():
            raise OptionError("Here the backend sets the mode, and RankFusion the weights.")
        mode = "hybrid" if isinstance(self._source, RankFusion) else self._source.mode
        return self._answer(parse_search(query, {**options, "k": k, "mode": mode}), gate, clock)

    retrieve, aretrieve = twins(_retrieve)

    def _answer(
        self, request: Request, gate: Gate, clock: Stopwatch, *, explained: bool = False
    ) -> Flow[Results]:
        clock.lap("parse")
        bound = yield from bind(request, self._source, gate, self._models)
        clock.lap("bind")
        planned = plan(bound)
        clock.lap("plan")
        detailed = explained or request.with_scores
        outcome = yield from execute(planned, clock, detailed=detailed)

        details = (yield from _details(outcome)) if detailed else {}
        scores = outcome.page.computed[SCORE].tolist()
        pairs = zip(outcome.page.hits, scores, strict=True)
        hits = tuple(gate.reveal(hit, score, details.get(hit.id)) for hit, score in pairs)
        yield from audit_event(self._audit, _KINDS[type(request.order)], gate, hits, clock)
        vector = bound.sort_vector if request.with_sort_vector else None
        return Results(
            hits,
            tuple(outcome.relevance),
            explain(outcome.plan, clock.seconds) if explained else None,
            None if vector is None else vector.tolist(),
        )


def audit_event(
    hook: AuditHook | None, kind: str, gate: Gate, hits: Any, clock: Stopwatch
) -> Flow[None]:
    def event() -> AuditEvent:
        ids = tuple(hit if isinstance(hit, str) else hit.id for hit in hits)
        subject_id = gate.subject.id if gate.subject else None
        return AuditEvent(kind, subject_id, ids, gate.dropped, dict(clock.seconds))

    return report(hook, event)


def _details(outcome: Outcome) -> Flow[dict[str, dict[str, float | None]]]:
    """Each hit's columns. Milvus returns none of those that it computes, so they are redone."""
    bound, pages = outcome.plan.bound, [outcome.page]
    if outcome.plan.is_pushed_down and not missing_model(bound, bound.chain):
        pages.append((yield from execute(local_plan(bound), Stopwatch(), detailed=True)).page)
    return {
        hit.id: {name: _cell(name, column[row]) for name, column in page.computed.items()}
        for page in pages
        for row, hit in enumerate(page.hits)
    }


def _cell(name: str, value: float) -> float | None:
    is_rank = name.startswith("$") and name.endswith("_rank")
    return None if math.isnan(value) else int(value) if is_rank else float(value)

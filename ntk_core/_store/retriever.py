"""Reading bare backends as a subject."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, get_args

from typing_extensions import Never

from ntk_core._access.audit import Audit, AuditHook
from ntk_core._access.authorizers import Checks, as_authorizer
from ntk_core._access.gate import Gate
from ntk_core._access.policy import Policy
from ntk_core._access.subject import Subject, required_subject
from ntk_core._checks import is_many, number, one_of
from ntk_core._errors import OptionError
from ntk_core._filters import Where
from ntk_core._flow import Flow, arun, run
from ntk_core._milvus.settings import Settings
from ntk_core._query.answer import answer
from ntk_core._query.parse.options import parse_search
from ntk_core._query.request import Fusion
from ntk_core._query.results import Results
from ntk_core._query.sources import Sources, merge_for
from ntk_core._rerank.models import Models
from ntk_core._rerank.parse import Rerank
from ntk_core._stopwatch import Stopwatch
from ntk_core._store.backend import MilvusBackend
from ntk_core._store.options import arguments
from ntk_core._store.reads import audited
from ntk_core._write.authorizer import settings_of


class RankFusion:
    """Searches several backends and fuses their lists, each re-checked first.

    Args:
        *backends: The searches to fuse.
        weights: One for each backend. All are 1 by default.
        method: "rrf" adds `weight / (k + rank)`. "score" adds weighted scores, with each list
            scaled to 0..1. By default it is "rrf", or by score under a recipe.
        k: The constant of "rrf".
    """

    def __init__(
        self,
        *backends: MilvusBackend,
        weights: Iterable[float] | None = None,
        method: Fusion | None = None,
        k: float = 60,
    ) -> None:
        if not backends or not all(isinstance(backend, MilvusBackend) for backend in backends):
            raise OptionError("RankFusion takes one or more MilvusBackends.")
        given = [1.0] * len(backends) if weights is None else weights
        shares = tuple(number(w, "A weight", 0) for w in given) if is_many(given) else ()
        if len(shares) != len(backends) or not any(shares):
            raise OptionError("weights must hold one number for each backend, not all of them 0.")
        self.backends = backends
        self.method = None if method is None else one_of(method, "method", get_args(Fusion))
        self._merge = merge_for(self.method, shares, number(k, "k", 1, 16_383))

    def __repr__(self) -> str:
        return f"RankFusion({', '.join(map(repr, self.backends))})"


class PermissionedRetriever:
    """Searches a backend as a subject: filtered inside Milvus, then re-checked hit by hit.

    Unlike a store's, its hits keep their permissions in their metadata.

    Args:
        backend: A `MilvusBackend`, or a `RankFusion` of several.
        authorizer: Who reads what. `MetadataACLAuthorizer()` by default.
        models: What the model names in a chain refer to.
        audit: A function that gets an `AuditEvent` for each search.
    """

    def __init__(
        self,
        backend: MilvusBackend | RankFusion,
        authorizer: Checks | None = None,
        *,
        models: Mapping[str, Any] | None = None,
        audit: AuditHook | None = None,
    ) -> None:
        if not isinstance(backend, MilvusBackend | RankFusion):
            raise OptionError("The backend must be a MilvusBackend or a RankFusion.")
        self._policy, self._models = Policy(as_authorizer(authorizer)), Models(models)
        self._audit = Audit(audit)
        backends, fusion = (
            (backend.backends, backend._merge)
            if isinstance(backend, RankFusion)
            else ((backend,), None)
        )
        wanted = settings_of(self._policy, Settings())
        each = (one._source for one in backends)
        self._sources = Sources(
            tuple(replace(one, collection=one.collection.expecting(wanted)) for one in each),
            fusion,
            isinstance(backend, RankFusion) and backend.method is not None,
        )

    def retrieve(
        self,
        query: str,
        subject: Subject | None = None,
        k: int = 4,
        *,
        filter: Where | None = None,
        rerank: Rerank | None = None,
        offset: int = 0,
        candidates: int | None = None,
        vector_candidates: int | None = None,
        keyword_candidates: int | None = None,
        score_threshold: float | None = None,
        min_relevance: float | None = None,
        group_by: str | None = None,
        group_size: int = 1,
        neighbors: int = 0,
        lambda_mult: float | None = None,
        vector: Any = None,
        **unknown: Never,
    ) -> Results:
        """Search what the subject may read.

        The arguments are those of `Store.find`, except that the backend sets the mode, and a
        `RankFusion` the weights.

        Returns:
            The hits, best first.

        Raises:
            MissingSubjectError: There is no subject.
            ConfigMismatchError: The collection remembers another authorizer.
        """
        return run(self._retrieve(query, arguments(locals(), "query")))

    async def aretrieve(
        self,
        query: str,
        subject: Subject | None = None,
        k: int = 4,
        *,
        filter: Where | None = None,
        rerank: Rerank | None = None,
        offset: int = 0,
        candidates: int | None = None,
        vector_candidates: int | None = None,
        keyword_candidates: int | None = None,
        score_threshold: float | None = None,
        min_relevance: float | None = None,
        group_by: str | None = None,
        group_size: int = 1,
        neighbors: int = 0,
        lambda_mult: float | None = None,
        vector: Any = None,
        **unknown: Never,
    ) -> Results:
        """The async form of `retrieve`, with the same arguments, result and errors."""
        return await arun(self._retrieve(query, arguments(locals(), "query")))

    def _retrieve(self, query: str, options: Mapping[str, Any]) -> Flow[Results]:
        return audited(
            self._audit, "search", options["subject"], lambda: self._search(query, options)
        )

    def _search(self, query: str, options: Mapping[str, Any]) -> Flow[Results]:
        clock, sources = Stopwatch(), self._sources
        gate = Gate(self._policy, required_subject(options["subject"]), hides_permissions=False)
        if {"mode", "alpha", "fusion"} & options.keys():
            raise OptionError("Here the backend sets the mode, and RankFusion the weights.")
        mode = "hybrid" if sources.fusion else sources.each[0].mode
        request = parse_search(query, {**options, "mode": mode})
        return answer(request, sources, gate, self._models, self._audit, clock)

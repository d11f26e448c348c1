"""Open Policy Agent as the authorizer."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ntk_core._access.authorizers import FunctionAuthorizer
from ntk_core._access.subject import Subject
from ntk_core._access.traits import AuthorizerTraits, traits_of_keys
from ntk_core._data.chunks import Hit
from ntk_core._data.metadata import plain
from ntk_core._errors import AuthorizerError, OptionError
from ntk_core._filters import Filter
from ntk_core._http import JSONService


class OPAAuthorizer(FunctionAuthorizer):
    """Asks OPA about a whole page of hits in one request.

    `url` names a rule that yields the ids of the readable chunks. Its input is
    `{"subject": {id, groups, attributes}, "chunks": [{id, metadata}]}`, where the metadata holds
    `keys` and nothing else. A subject with `aliases` has those too. Text is never sent.

    Args:
        url: The rule's address, such as `http://localhost:8181/v1/data/ntk/readable`.
        keys: The metadata keys that the policy reads.
        filter_for: Takes a subject, and gives a filter that passes all that the policy allows.
        headers: Sent with each request.
        timeout: Seconds for each request.
    """

    def __init__(
        self,
        url: str,
        *,
        keys: str | Iterable[str],
        filter_for: Callable[[Subject], Filter | None] | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: float = 5.0,
    ) -> None:
        super().__init__(self._ask, filter_for, keys=keys)
        if not self.keys:
            raise OptionError("keys must name the metadata that the policy reads.")
        self._service = JSONService(url, headers or {}, timeout, 0, AuthorizerError)

    def __repr__(self) -> str:
        return f"OPAAuthorizer({self._service.host!r})"

    @property
    def traits(self) -> AuthorizerTraits:
        return traits_of_keys(self.keys, "opa")

    def _ask(self, subject: Subject, hits: Sequence[Hit]) -> list[bool]:
        who = {"id": subject.id, "groups": sorted(subject.groups)}
        who |= {"aliases": sorted(subject.aliases)} if subject.aliases else {}
        chunks = [
            {"id": h.id, "metadata": {k: plain(v) for k, v in h.metadata.items() if k in self.keys}}
            for h in hits
        ]
        document = {"subject": {**who, "attributes": plain(subject.attributes)}, "chunks": chunks}
        answer = self._service.post({"input": document})
        ids = answer.get("result") if isinstance(answer, dict) else None
        known = {hit.id for hit in hits}
        if not isinstance(ids, list) or not all(isinstance(id, str) and id in known for id in ids):
            raise AuthorizerError(
                "OPA did not answer with a set of this page's chunk ids. Check that the URL names "
                "a rule such as `readable contains chunk.id if {...}`, and that it is loaded."
            )
        readable = set(ids)
        return [hit.id in readable for hit in hits]

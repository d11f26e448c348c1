"""Open Policy Agent as the authorizer."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from ntk_core._access.authorizers import FunctionAuthorizer
from ntk_core._access.opa_filter import CHUNK_ID, to_filter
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
            With "compile", OPA works the filter out from the policy, in one more request.
        headers: Sent with each request.
        timeout: Seconds for each request.
    """

    def __init__(
        self,
        url: str,
        *,
        keys: str | Iterable[str],
        filter_for: Callable[[Subject], Filter | None] | Literal["compile"] | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: float = 5.0,
    ) -> None:
        super().__init__(
            self._ask, self._compile if filter_for == "compile" else filter_for, keys=keys
        )
        if not self.keys:
            raise OptionError("keys must name the metadata that the policy reads.")
        self._service = JSONService(url, headers or {}, timeout, 0, AuthorizerError)
        self._root, has_rule, self._rule = self._service.url.path.partition("/v1/data/")
        if filter_for == "compile" and not has_rule:
            raise OptionError('filter_for="compile" needs a url with /v1/data/ before the rule.')

    def __repr__(self) -> str:
        return f"OPAAuthorizer({self._service.host!r})"

    @property
    def traits(self) -> AuthorizerTraits:
        return traits_of_keys(self.keys, "opa")

    def _compile(self, subject: Subject) -> Filter:
        rule = "".join(f"[{json.dumps(name)}]" for name in self._rule.strip("/").split("/"))
        request = {
            "query": f"data{rule}[{CHUNK_ID}]",
            "input": {"subject": _as_input(subject)},
            "unknowns": ["input.chunks"],
        }
        answer = self._service.post(request, f"{self._root}/v1/compile")
        return to_filter(answer["result"].get("queries") or [], self.keys)

    def _ask(self, subject: Subject, hits: Sequence[Hit]) -> list[bool]:
        chunks = [
            {"id": h.id, "metadata": {k: plain(v) for k, v in h.metadata.items() if k in self.keys}}
            for h in hits
        ]
        answer = self._service.post({"input": {"subject": _as_input(subject), "chunks": chunks}})
        ids = answer.get("result") if isinstance(answer, dict) else None
        known = {hit.id for hit in hits}
        if not isinstance(ids, list) or not all(isinstance(id, str) and id in known for id in ids):
            raise AuthorizerError(
                "OPA did not answer with a set of this page's chunk ids. Check that the URL names "
                "a rule such as `readable contains chunk.id if {...}`, and that it is loaded."
            )
        readable = set(ids)
        return [hit.id in readable for hit in hits]


def _as_input(subject: Subject) -> dict[str, Any]:
    who = {"id": subject.id, "groups": sorted(subject.groups)}
    who |= {"aliases": sorted(subject.aliases)} if subject.aliases else {}
    return {**who, "attributes": plain(subject.attributes)}

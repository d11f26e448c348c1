"""The permission check. No row leaves Milvus for a reader except through `Gate.admit`."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ntk_core._access.authorizers import (
    ACL_KEYS,
    DENIALS,
    Authorizer,
    filter_of,
    is_denied,
    not_denied,
    tenant_name,
    verdicts,
)
from ntk_core._access.subject import Reader, Subject, Unrestricted
from ntk_core._data.chunks import Hit
from ntk_core._data.metadata import OWNER
from ntk_core._filters import EVERYTHING, And, Filter, In, Or
from ntk_core._flow import Flow, wait

T = TypeVar("T")


class Gate:
    """One reader's access, for the length of one read."""

    def __init__(self, authorizer: Authorizer, reader: Reader, *, hide_keys: bool = True) -> None:
        self.authorizer = authorizer
        self.subject = reader if isinstance(reader, Subject) else None
        self.hidden = permission_keys(authorizer) if self.subject and hide_keys else frozenset()
        self.exact = self.subject is None or authorizer._exact
        self.dropped = 0

    @classmethod
    def unrestricted(cls) -> "Gate":
        """For writes and copies, whose rows go back to Milvus and to no reader."""
        return cls(Authorizer(), Unrestricted.READER)

    def filter(self) -> Flow[Filter]:
        """What Milvus applies inside the search. It saves work; it is not trusted."""
        if self.subject is None:
            return EVERYTHING
        allowed = yield from self._ask(filter_of, self.authorizer, self.subject)
        if allowed is None:
            return EVERYTHING
        owned: Filter = In(OWNER, owner_mark(self.authorizer, self.subject))
        if any(key in self.authorizer.keys for key in DENIALS):
            owned = And(owned, not_denied(self.subject.id, self.subject.groups))
        return Or(allowed, owned)

    def admit(self, hits: Sequence[Hit]) -> Flow[list[Hit]]:
        """The hits that the reader may read, judged on their stored metadata."""
        if self.subject is None or not hits:
            return list(hits)
        allowed = yield from self._ask(may_read, self.authorizer, self.subject, hits)
        admitted = [hit for hit, yes in zip(hits, allowed, strict=True) if yes]
        self.dropped += len(hits) - len(admitted)
        return admitted

    def reveal(self, hit: Hit, score: float | None = None, scores: Any = None) -> Hit:
        """An admitted hit as its reader gets it: a subject learns nothing of who else may read."""
        metadata = {key: value for key, value in hit.metadata.items() if key not in self.hidden}
        score, owner = hit.score if score is None else score, None if self.subject else hit.owner
        return Hit(hit.id, hit.text, score, metadata, scores, hit.vector, hit.attachment, owner)

    def _ask(self, question: Callable[..., T], *args: Any) -> Flow[T]:
        # The user's own authorizer may call a service, which must not stall an event loop.
        return question(*args) if self.exact else (yield from wait(question, *args))


def may_read(authorizer: Authorizer, subject: Subject, hits: Sequence[Hit]) -> list[bool]:
    """An owner reads their own upload, and nobody else does until it is given permissions."""
    if all(hit.owner is None for hit in hits):
        return verdicts(authorizer, subject, hits)
    mark = owner_mark(authorizer, subject)
    shared = [hit for hit in hits if not is_private(authorizer, hit)]
    answers = zip(shared, verdicts(authorizer, subject, shared), strict=True)
    granted = {id(hit) for hit, allowed in answers if allowed}
    own = {id(hit) for hit in hits if hit.owner == mark and not is_denied(subject, hit.metadata)}
    return [id(hit) in granted or id(hit) in own for hit in hits]


def is_private(authorizer: Authorizer, hit: Hit) -> bool:
    return hit.owner is not None and permission_keys(authorizer).isdisjoint(hit.metadata)


def owner_mark(authorizer: Authorizer, subject: Subject) -> str:
    """The stored owner. Two tenants may each have an "admin", so the tenant is part of it."""
    tenants = (tenant_name(subject.attributes.get(key)) for key in authorizer._tenant_keys)
    return json.dumps([subject.id, *tenants])


def owner_id(mark: str) -> str:
    return str(json.loads(mark)[0])


def permission_keys(authorizer: Authorizer) -> frozenset[str]:
    """ACL keys name people under any authorizer, so they are always treated as permissions."""
    return ACL_KEYS.union(authorizer.keys)

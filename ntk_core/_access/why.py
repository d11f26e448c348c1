"""For an administrator: why a subject can or cannot read a chunk."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ntk_core._access.authorizers import (
    DENIALS,
    GRANTS,
    Authorizer,
    MetadataACLAuthorizer,
    TenantAuthorizer,
    names_in,
    verdicts,
)
from ntk_core._access.combined import Combined
from ntk_core._access.gate import is_private, may_read, owner_mark
from ntk_core._access.subject import EVERYONE, Subject
from ntk_core._data.chunks import Hit


@dataclass(frozen=True)
class Verdict:
    """True in a condition if the subject may read the chunk."""

    allowed: bool
    reasons: tuple[str, ...]
    matches: Mapping[str, list[str]] = field(repr=False)
    """For each ACL key, the names in it that stand for the subject."""

    def __bool__(self) -> bool:
        return self.allowed


def why(authorizer: Authorizer, subject: Subject, hit: Hit) -> Verdict:
    matches = {}
    for key in (*GRANTS, *DENIALS):
        own = {subject.id} if key.endswith("users") else {*subject.groups, EVERYONE}
        if found := own.intersection(names_in(hit.metadata.get(key)) or ()):
            matches[key] = sorted(found)
    reasons = []
    if hit.owner is not None:
        is_theirs = hit.owner == owner_mark(authorizer, subject)
        reasons.append("the subject uploaded it" if is_theirs else "another subject uploaded it")
    if not is_private(authorizer, hit):
        reasons += _reasons(authorizer, subject, hit, matches)
    return Verdict(bool(may_read(authorizer, subject, [hit])[0]), tuple(reasons), matches)


def _reasons(
    authorizer: Authorizer, subject: Subject, hit: Hit, matches: Mapping[str, list[str]]
) -> Iterator[str]:
    if isinstance(authorizer, Combined):
        for part in authorizer._parts:
            yield from _reasons(part, subject, hit, matches)
        return
    [allowed] = verdicts(authorizer, subject, [hit])
    if type(authorizer) is MetadataACLAuthorizer:
        yield from (f"{key} includes the subject" for key in matches)
        if not any(key in matches for key in GRANTS):
            yield "no allow list includes the subject"
        elif not allowed and not any(key in matches for key in DENIALS):
            yield "a deny list is malformed, and so denies everyone"
    elif type(authorizer) is TenantAuthorizer:
        yield f"{authorizer._key} {'is' if allowed else 'is not'} the subject's"
    else:
        yield f"{type(authorizer).__name__} {'allows' if allowed else 'refuses'} it"

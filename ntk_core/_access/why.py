"""For an administrator: why a subject can or cannot read a chunk."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ntk_core._access.authorizers import (
    Authorizer,
    MetadataACLAuthorizer,
    TenantAuthorizer,
    verdicts,
)
from ntk_core._access.combined import Combined
from ntk_core._access.folders import paths
from ntk_core._access.gate import Gate, as_judged, is_private, passes_enforced_lists, reach_for
from ntk_core._access.in_force import in_force
from ntk_core._access.lists import is_granted, matches
from ntk_core._access.policy import Policy
from ntk_core._access.subject import Audience, Subject, Unrestricted
from ntk_core._data.changes import Change, Changes
from ntk_core._data.chunks import Hit
from ntk_core._data.folders import Folders
from ntk_core._data.names import DENIALS, GRANTS, names_in
from ntk_core._data.rows import CLOSED, Row
from ntk_core._flow import Flow


@dataclass(frozen=True)
class Verdict:
    """Whether a subject may read a chunk, and why. True in a condition if they may.

    Attributes:
        allowed: The answer.
        reasons: What led to it, in words that name no group.
        matches: For each access list, the names in it that stand for the subject.
    """

    allowed: bool
    reasons: tuple[str, ...]
    matches: Mapping[str, list[str]] = field(repr=False)

    def __bool__(self) -> bool:
        return self.allowed


def why(
    policy: Policy, subject: Subject, row: Row, changes: Changes, folders: Folders
) -> Flow[Verdict]:
    if isinstance(subject, Audience):
        each = []
        for member in subject.members:
            each.append((member.id, (yield from why(policy, member, row, changes, folders))))
        said = (f"{id}: {reason}" for id, verdict in each for reason in verdict.reasons)
        return Verdict(all(verdict for _, verdict in each), tuple(said), {})
    gate, on_row = Gate(policy, subject), changes.on(row)
    allowed = bool((yield from gate.admit_under(changes, folders, [row])))
    [hit] = yield from Gate(policy, Unrestricted.READER).admit_under(changes, folders, [row])
    if both := in_force(row, on_row).both:
        hit = replace(hit, metadata=dict(both[0]))
    found = {key: matches(subject, hit.metadata, key) for key in (*GRANTS, *DENIALS)}
    found = {key: sorted(names) for key, names in found.items() if names}

    reasons = ["a sync that has not finished has closed it"] if row.origin.interim == CLOSED else []
    if hit.owner is not None:
        is_theirs = hit.owner == policy.owner_mark(subject)
        reasons.append("the subject uploaded it" if is_theirs else "another subject uploaded it")
    if not is_private(policy, hit):
        judged = as_judged(policy, subject, folders, hit)
        reasons += yield from _reasons(policy.authorizer, subject, judged, found)
        for one in [replace(hit, metadata=dict(lists)) for lists in both] or [hit]:
            reasons += paths(one.metadata, reach_for(policy, subject, folders, one), subject)
        if not passes_enforced_lists(policy, subject, judged.metadata):
            reasons.append("its access lists keep the subject out")
    if both:
        reasons.append("a reader must pass both what was set by hand and what ingest says")
    if on_row and allowed != bool((yield from gate.admit_under(Changes(), folders, [row]))):
        made = ", ".join(dict.fromkeys(map(_described, on_row)))
        reasons.append(f"a change by hand decides ({made}); reset_permissions would forget it")
    return Verdict(allowed, tuple(dict.fromkeys(reasons)), found)


def _described(change: Change) -> str:
    place = "this chunk" if change.target.chunk else "its document"
    place = "a chunk that this one may have replaced" if change.is_inherited else place
    return " ".join(filter(None, (change.verb, change.key, "on", place)))


def _reasons(
    authorizer: Authorizer, subject: Subject, hit: Hit, found: Mapping[str, list[str]]
) -> Flow[list[str]]:
    reasons: list[str] = []
    if isinstance(authorizer, Combined):
        for part in authorizer.parts:
            reasons += yield from _reasons(part, subject, hit, found)
        return reasons
    [allowed] = yield from verdicts(authorizer, subject, [hit])
    if type(authorizer) is TenantAuthorizer:
        return [f"{authorizer.key} {'is' if allowed else 'is not'} the subject's"]
    if type(authorizer) is not MetadataACLAuthorizer:
        return [f"{type(authorizer).__name__.lstrip('_')} {'allows' if allowed else 'refuses'} it"]
    reasons = [f"{key} includes the subject" for key in found]
    if not is_granted(subject, hit.metadata):
        reasons.append("no allow list includes the subject")
    elif any(names_in(hit.metadata.get(key, ())) is None for key in DENIALS):
        reasons.append("a deny list is malformed, and so denies everyone")
    return reasons

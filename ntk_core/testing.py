"""A conformance check for an authorizer of your own."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

from ntk_core._access.authorizers import Authorizer, Checks, as_authorizer, filter_of, verdicts
from ntk_core._access.subject import Subject
from ntk_core._data.chunks import Chunk, Hit
from ntk_core._data.metadata import RESERVED_PREFIX
from ntk_core._errors import AuthorizerError
from ntk_core._flow import run

__all__ = ["check_authorizer"]

_MALFORMED: tuple[Any, ...] = (None, float("nan"), {"unexpected": None}, [None], [["nested"]])


def check_authorizer(
    authorizer: Checks, subjects: Iterable[Subject], chunks: Iterable[Chunk | Mapping[str, Any]]
) -> None:
    """Raise AssertionError, listing every fault that these subjects and chunks bring out.

    A chunk may be given as just its metadata. Include both readable and forbidden ones.
    """
    checked = as_authorizer(authorizer)
    given = [c if isinstance(c, Chunk) else Chunk(None, "", c) for c in chunks]
    hits = [Hit(c.id or f"chunk-{i}", c.text, 1.0, dict(c.metadata)) for i, c in enumerate(given)]
    faults, outcomes = [], set[bool]()
    for subject in subjects:
        try:
            page = deepcopy(hits)
            allowed = _verdicts(checked, subject, page)
            outcomes.update(allowed)
            found = [*_disagreements(checked, subject, hits, allowed)]
            found += _open_failures(checked, subject, hits, allowed)
            if repr(page) != repr(hits):
                found.append("check changes the hits that it is given")
        except AuthorizerError as error:
            found = [f"{error} {error.__cause__ or ''}"]
        faults += [f"{subject!r}: {fault}" for fault in found]
    if not faults and outcomes != {True, False}:
        faults.append("These samples prove little: some must be allowed, and some refused.")
    if faults:
        raise AssertionError("\n".join(["The authorizer does not conform:", *faults]))


def _verdicts(authorizer: Authorizer, subject: Subject, hits: list[Hit]) -> list[bool]:
    return run(verdicts(authorizer, subject, hits))


def _disagreements(
    authorizer: Authorizer, subject: Subject, hits: list[Hit], allowed: list[bool]
) -> Iterator[str]:
    filter = filter_of(authorizer, subject)
    for hit, verdict in zip(hits, allowed, strict=True):
        if _verdicts(authorizer, subject, [deepcopy(hit)]) != [verdict]:
            yield f"the verdict on {hit.id} depends on the other hits of the page"
        if verdict and filter is not None and not filter.matches(hit.metadata, hit.id):
            yield f"check allows {hit.id}, but filter_for would hide it"
    for key in {leaf.key for leaf in filter.leaves()} if filter else ():
        is_declared = {key, key.partition(".")[0]} & {*authorizer.keys, "$id"}
        if not is_declared and not key.startswith(RESERVED_PREFIX):
            yield f"filter_for reads {key!r}, which is not in keys, so subjects would see it"


def _open_failures(
    authorizer: Authorizer, subject: Subject, hits: list[Hit], allowed: list[bool]
) -> Iterator[str]:
    def allows(hit: Hit) -> bool:
        try:
            return _verdicts(authorizer, subject, [deepcopy(hit)])[0]
        except AuthorizerError:
            return False  # to raise is to fail closed

    if authorizer.keys and allows(Hit("unlabelled", "", 1.0, {})):
        yield "it allows a chunk that has no permissions at all"
    for hit in (hit for hit, verdict in zip(hits, allowed, strict=True) if not verdict):
        for key in authorizer.keys:
            if any(allows(replace(hit, metadata={**hit.metadata, key: v})) for v in _MALFORMED):
                yield f"it refuses {hit.id}, but allows it when {key!r} is malformed"

"""The authorizer protocol, and the authorizers that need nothing but metadata."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, Protocol, TypeAlias

import numpy as np

from ntk_core._access.lists import granted_filter, is_denied, is_granted, not_denied_filter
from ntk_core._access.subject import Subject, identity_of
from ntk_core._access.traits import AuthorizerTraits, key_names, kind, traits_of_keys
from ntk_core._checks import is_many, is_text
from ntk_core._data.chunks import Hit
from ntk_core._data.metadata import plain
from ntk_core._data.names import ACL_KEYS, ALLOW_LISTS, DENIALS, GRANTS
from ntk_core._errors import AuthorizerError, OptionError, show, wrap_errors
from ntk_core._filters import NOTHING, And, Filter, In
from ntk_core._flow import Flow, wait_on_user
from ntk_core._milvus.settings import Settings

Verdicts: TypeAlias = Sequence[bool] | Awaitable[Sequence[bool]]


class Checks(Protocol):
    """The least that an authorizer has."""

    def check(self, subject: Subject, hits: Sequence[Hit], /) -> Verdicts: ...


class Authorizer:
    """Decides who reads what. Subclass it, or pass any object with some of the same members."""

    keys: Collection[str] = ()
    """The metadata keys that hold permissions: required on write, and hidden from subjects."""

    def check(self, subject: Subject, hits: Sequence[Hit]) -> Verdicts:
        """Give one bool for each hit: whether the subject may read it. May be `async`.

        If this raises or gives anything else, the read raises and returns nothing.
        """
        raise NotImplementedError

    def filter_for(self, subject: Subject) -> Filter | None:
        """Give a filter that passes all that `check` allows, or None to check after searching."""
        return None

    @property
    def traits(self) -> AuthorizerTraits:
        """What a store needs to know in order to guard writes."""
        return traits_of_keys(self.keys)

    def _verdicts(self, subject: Subject, hits: list[Hit]) -> Flow[Any]:
        # The user's own check may call a service, which must not stall an event loop.
        if type(self) in (MetadataACLAuthorizer, TenantAuthorizer):
            return self.check(subject, hits)
        return (yield from wait_on_user(self.check, subject, hits))


class MetadataACLAuthorizer(Authorizer):
    """Allow lists and deny lists in the metadata. A denial wins; the group "*" is everyone."""

    keys = GRANTS + DENIALS

    def check(self, subject: Subject, hits: Sequence[Hit]) -> list[bool]:
        return [
            is_granted(subject, h.metadata) and not is_denied(subject, h.metadata) for h in hits
        ]

    def filter_for(self, subject: Subject) -> Filter:
        who = identity_of(subject)
        return And(granted_filter(who), not_denied_filter(who))

    @property
    def traits(self) -> AuthorizerTraits:
        traits = replace(super().traits, required=tuple(frozenset([key]) for key in ALLOW_LISTS))
        if type(self) is not MetadataACLAuthorizer:  # a subclass may check more than it filters
            return traits
        return replace(traits, kind="acl", own_lists=ACL_KEYS, is_exact=True)


class TenantAuthorizer(Authorizer):
    """A chunk's `key` must equal the subject's attribute of that name. A missing one denies.

    Args:
        key: The name of both the metadata key and the subject's attribute.
    """

    def __init__(self, key: str = "tenant") -> None:
        self.keys = key_names([key])
        self.key = key

    def check(self, subject: Subject, hits: Sequence[Hit]) -> list[bool]:
        own = tenant_name(subject.attributes.get(self.key))
        return [own is not None and tenant_name(h.metadata.get(self.key)) == own for h in hits]

    def filter_for(self, subject: Subject) -> Filter:
        own = tenant_name(subject.attributes.get(self.key))
        return NOTHING if own is None else In(self.key, own)

    @property
    def traits(self) -> AuthorizerTraits:
        traits = replace(super().traits, tenant_keys=(self.key,))
        if type(self) is not TenantAuthorizer:
            return traits
        return replace(traits, kind=kind("tenant", self.keys), is_exact=True)


def tenant_name(value: Any) -> str | int | None:
    try:
        name = plain(value)
    except TypeError:
        return None
    return name if type(name) is int or (is_text(name) and name) else None


class FunctionAuthorizer(Authorizer):
    """Your own rule.

    Args:
        check: Takes a subject and a page of hits, and gives one bool for each. May be `async`.
        filter_for: Takes a subject, and gives a filter that passes all that `check` allows.
            Without it, hits are checked after the search.
        keys: The metadata keys that `check` reads.
    """

    def __init__(
        self,
        check: Callable[[Subject, Sequence[Hit]], Verdicts],
        filter_for: Callable[[Subject], Filter | None] | None = None,
        *,
        keys: str | Iterable[str] = (),
    ) -> None:
        if not callable(check) or not (filter_for is None or callable(filter_for)):
            raise OptionError("check and filter_for must be functions.")
        self._check, self._filter_for, self.keys = check, filter_for, key_names(keys)

    def check(self, subject: Subject, hits: Sequence[Hit]) -> Verdicts:
        return self._check(subject, hits)

    def filter_for(self, subject: Subject) -> Filter | None:
        return self._filter_for(subject) if self._filter_for else None


class _Lookalike(FunctionAuthorizer):
    """An object that has an authorizer's members without being a subclass."""

    def __init__(self, given: Any) -> None:
        filter_for, keys = getattr(given, "filter_for", None), getattr(given, "keys", ())
        super().__init__(given.check, filter_for, keys=keys)
        self._given = given

    @property
    def traits(self) -> AuthorizerTraits:
        declared = getattr(self._given, "traits", None)
        return declared if isinstance(declared, AuthorizerTraits) else super().traits


def remembered_authorizer(settings: Settings) -> Authorizer:
    """Stands in for a collection's authorizer where only its keys matter. It allows nothing."""
    traits = replace(traits_of_keys(settings.access_keys), tenant_keys=settings.tenant_keys)
    return _Lookalike(SimpleNamespace(check=lambda _, hits: [False] * len(hits), traits=traits))


def as_authorizer(given: Checks | None) -> Authorizer:
    if given is None:
        return MetadataACLAuthorizer()
    if isinstance(given, Authorizer) and not isinstance(given.keys, str):
        return given
    if isinstance(given, type) or not hasattr(given, "check"):
        raise OptionError(f"An authorizer is an object with a check method; got {show(given)}.")
    return _Lookalike(given)


def verdicts(authorizer: Authorizer, subject: Subject, hits: Sequence[Hit]) -> Flow[list[bool]]:
    """`check`, held to its contract: a truthy "no" or a short list must not grant access."""
    if not hits:
        return []
    with wrap_errors(AuthorizerError, "The authorizer's check"):
        answer = yield from authorizer._verdicts(subject, list(hits))
        answer = list(answer) if is_many(answer) and not isinstance(answer, set) else []
    if len(answer) != len(hits) or not {*map(type, answer)} <= {bool, np.bool_}:
        raise AuthorizerError("An authorizer's check must return a list with one bool per hit.")
    return answer


def filter_of(authorizer: Authorizer, subject: Subject) -> Filter | None:
    with wrap_errors(AuthorizerError, "The authorizer's filter_for"):
        answer = authorizer.filter_for(subject)
    if not isinstance(answer, Filter | None):
        raise AuthorizerError("An authorizer's filter_for must return a Filter or None.")
    return answer

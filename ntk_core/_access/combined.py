"""Authorizers made of other authorizers."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, ClassVar

from ntk_core._access.authorizers import Authorizer, Checks, as_authorizer, filter_of, verdicts
from ntk_core._access.subject import Subject
from ntk_core._access.traits import AuthorizerTraits, kind
from ntk_core._data.chunks import Hit
from ntk_core._errors import OptionError
from ntk_core._filters import And, Filter, Or
from ntk_core._flow import Flow, run


class Combined(Authorizer):
    _combine: ClassVar[Callable[[Iterable[bool]], bool]]

    def __init__(self, *authorizers: Checks) -> None:
        if not authorizers or None in authorizers:
            raise OptionError(f"{type(self).__name__} needs one or more authorizers.")
        self.parts = [as_authorizer(one) for one in authorizers]
        self.keys = tuple(dict.fromkeys(key for part in self.parts for key in part.keys))

    def check(self, subject: Subject, hits: Sequence[Hit]) -> list[bool]:
        return run(self._combined(subject, hits))

    @property
    def traits(self) -> AuthorizerTraits:
        parts = [part.traits for part in self.parts]
        name = type(self)._combine.__name__ if self._is_ours else "custom"
        ways = [part.required for part in parts if part.keys] or [(frozenset[str](),)]
        if type(self)._combine is all:
            required = tuple(frozenset[str]().union(*each) for each in product(*ways))
        else:
            required = tuple(way for one in ways for way in one)
        return AuthorizerTraits(
            kind(name, (part.kind for part in parts)),
            tuple(self.keys),
            required,
            tuple(sorted({key for part in parts for key in part.tenant_keys})),
            frozenset[str]().union(*(part.own_lists for part in parts)),
            self._is_ours and all(part.is_exact for part in parts),
        )

    @property
    def _is_ours(self) -> bool:
        return type(self) in (AllOf, AnyOf)

    def _verdicts(self, subject: Subject, hits: list[Hit]) -> Flow[Any]:
        return self._combined(subject, hits) if self._is_ours else super()._verdicts(subject, hits)

    def _combined(self, subject: Subject, hits: Sequence[Hit]) -> Flow[list[bool]]:
        columns = []
        for part in self.parts:
            columns.append((yield from verdicts(part, subject, hits)))
        return [type(self)._combine(row) for row in zip(*columns, strict=True)]

    def _filters(self, subject: Subject) -> list[Filter]:
        return [one for part in self.parts if (one := filter_of(part, subject)) is not None]


class AllOf(Combined):
    """Every one of the authorizers must allow the chunk."""

    _combine = all

    def filter_for(self, subject: Subject) -> Filter | None:
        filters = self._filters(subject)
        return And(*filters) if filters else None


class AnyOf(Combined):
    """One authorizer's word is enough, even against `MetadataACLAuthorizer`'s deny lists."""

    _combine = any

    def filter_for(self, subject: Subject) -> Filter | None:
        filters = self._filters(subject)
        return Or(*filters) if len(filters) == len(self.parts) else None

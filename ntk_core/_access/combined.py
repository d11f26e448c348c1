"""Authorizers made of other authorizers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from ntk_core._access.authorizers import Authorizer, as_authorizer, filter_of, verdicts
from ntk_core._access.subject import Subject
from ntk_core._data.chunks import Hit
from ntk_core._errors import OptionError
from ntk_core._filters import And, Filter, Or


class Combined(Authorizer):
    _combine: ClassVar[Callable[[Iterable[bool]], bool]]

    def __init__(self, *authorizers: Any) -> None:
        if not authorizers or None in authorizers:
            raise OptionError(f"{type(self).__name__} needs one or more authorizers.")
        self._parts = [as_authorizer(one) for one in authorizers]
        self.keys = tuple(dict.fromkeys(key for part in self._parts for key in part.keys))

    def check(self, subject: Subject, hits: Sequence[Hit]) -> list[bool]:
        columns = [verdicts(part, subject, hits) for part in self._parts]
        return [type(self)._combine(row) for row in zip(*columns, strict=True)]

    @property
    def _kind(self) -> str:
        name = type(self)._combine.__name__ if type(self) in (AllOf, AnyOf) else "custom"
        return f"{name}({', '.join(sorted(part._kind for part in self._parts))})"

    @property
    def _exact(self) -> bool:
        return type(self) in (AllOf, AnyOf) and all(part._exact for part in self._parts)

    @property
    def _tenant_keys(self) -> tuple[str, ...]:
        return tuple(sorted({key for part in self._parts for key in part._tenant_keys}))

    def _clean(self, permissions: dict[str, Any]) -> dict[str, Any]:
        for part in self._parts:
            permissions = part._clean(permissions)
        return permissions

    def _complete(self, permissions: Mapping[str, Any]) -> bool:
        keyed = [part._complete(permissions) for part in self._parts if part.keys]
        return not keyed or type(self)._combine(keyed)


class AllOf(Combined):
    """Every authorizer must allow the chunk."""

    _combine = all

    def filter_for(self, subject: Subject) -> Filter | None:
        filters = [one for part in self._parts if (one := filter_of(part, subject)) is not None]
        return And(*filters) if filters else None


class AnyOf(Combined):
    """One authorizer's word is enough, even against another's deny list."""

    _combine = any

    def filter_for(self, subject: Subject) -> Filter | None:
        filters = [one for part in self._parts if (one := filter_of(part, subject)) is not None]
        return Or(*filters) if len(filters) == len(self._parts) else None

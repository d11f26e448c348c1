"""The authorizer protocol, and the authorizers that need nothing but metadata."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ntk_core._access.subject import EVERYONE, Subject
from ntk_core._checks import is_many, is_text
from ntk_core._data.chunks import Hit
from ntk_core._data.metadata import plain
from ntk_core._errors import AuthorizerError, InvalidPermissionsError, OptionError, blame, show
from ntk_core._filters import NOTHING, And, Filter, In, Not, Or

GRANTS = ("allowed_users", "allowed_groups")
DENIALS = ("denied_users", "denied_groups")
ACL_KEYS = frozenset(GRANTS + DENIALS)
# "auth0|42" is one user's id, but "a|b" is more likely two groups than one.
_LIST_LIKE = {"denied_users": r"[,;\t\r\n]|^[\s\[{(]|\s$"}
_LIST_LIKE["denied_groups"] = _LIST_LIKE["denied_users"] + r"|\|"


class Authorizer:
    """Decides who reads what. Subclass it, or pass any object with these three members."""

    keys: Collection[str] = ()
    """The metadata keys that hold permissions: required on write, hidden from subjects."""

    def check(self, subject: Subject, hits: Sequence[Hit]) -> Sequence[bool]:
        """One verdict for each hit. This has the last word."""
        raise NotImplementedError

    def filter_for(self, subject: Subject) -> Filter | None:
        """A filter that passes all that `check` allows, or None to search first and check after."""
        return None

    @property
    def _kind(self) -> str:
        """What a collection remembers of its authorizer."""
        return _kind("custom", self.keys)

    @property
    def _exact(self) -> bool:
        """Whether the filter passes just what `check` allows, which then reads metadata alone."""
        return False

    @property
    def _tenant_keys(self) -> tuple[str, ...]:
        return ()

    def _clean(self, permissions: dict[str, Any]) -> dict[str, Any]:
        """Permissions in the form in which they are stored."""
        return permissions

    def _complete(self, permissions: Mapping[str, Any]) -> bool:
        """Whether these say who may read."""
        return not self.keys or any(key in permissions for key in self.keys)


class MetadataACLAuthorizer(Authorizer):
    """Allow lists and deny lists in the metadata. A denial wins; the group "*" is everyone."""

    keys = GRANTS + DENIALS

    def check(self, subject: Subject, hits: Sequence[Hit]) -> list[bool]:
        return [_granted(subject, h.metadata) and not is_denied(subject, h.metadata) for h in hits]

    def filter_for(self, subject: Subject) -> Filter:
        return _acl_filter(subject.id, subject.groups)

    @property
    def _kind(self) -> str:
        return "acl" if self._exact else super()._kind

    @property
    def _exact(self) -> bool:
        return type(self) is MetadataACLAuthorizer  # a subclass may check more than it filters

    def _clean(self, permissions: dict[str, Any]) -> dict[str, Any]:
        return {k: _clean_names(k, v) if k in ACL_KEYS else v for k, v in permissions.items()}

    def _complete(self, permissions: Mapping[str, Any]) -> bool:
        return any(key in permissions for key in GRANTS)


def is_denied(subject: Subject, metadata: Mapping[str, Any]) -> bool:
    """Whether a deny list names the subject. One that cannot be read names everyone."""
    for key in DENIALS:
        if key in metadata:
            names = names_in(metadata[key])
            own = subject.groups if key == "denied_groups" else {subject.id}
            if names is None or EVERYONE in names or not own.isdisjoint(names):
                return True
    return False


def _granted(subject: Subject, metadata: Mapping[str, Any]) -> bool:
    groups = names_in(metadata.get("allowed_groups")) or ()
    if EVERYONE in groups or not subject.groups.isdisjoint(groups):
        return True
    return subject.id in (names_in(metadata.get("allowed_users")) or ())


@lru_cache(maxsize=256)
def _acl_filter(id: str, groups: frozenset[str]) -> Filter:
    granted = Or(In("allowed_users", id), In("allowed_groups", [*groups, EVERYONE]))
    return And(granted, not_denied(id, groups))


@lru_cache(maxsize=256)
def not_denied(id: str, groups: frozenset[str]) -> Filter:
    return Not(In("denied_users", id), In("denied_groups", groups))


def names_in(value: Any) -> Collection[str] | None:
    if isinstance(value, str):
        return (value,)
    readable = isinstance(value, (list, tuple, set, frozenset)) and {*map(type, value)} <= {str}
    return value if readable else None


def _clean_names(key: str, value: Any) -> list[str]:
    # An iterator would be empty the second time that it is read, and a deny list would be lost.
    names = list(value) if is_many(value) and isinstance(value, Collection) else [value]
    if not all(is_text(name) and name for name in names):
        raise InvalidPermissionsError(
            f"{key} must be a name or a list of names, each a non-empty string. For nobody, use []."
        )
    if key in DENIALS and isinstance(value, str) and re.search(_LIST_LIKE[key], value):
        raise InvalidPermissionsError(
            f"{key} is a string that looks like a list or has padding, and would deny nobody. "
            "Pass a list of names, even for a single one."
        )
    if EVERYONE in names and key != "allowed_groups":
        raise InvalidPermissionsError(f"'*' means everyone in allowed_groups alone, not in {key}.")
    return list(dict.fromkeys(map(str.__str__, names)))


class TenantAuthorizer(Authorizer):
    """A chunk's `key` must equal the subject's attribute of that name. A missing one denies."""

    def __init__(self, key: str = "tenant") -> None:
        self.keys = key_names([key])
        self._key = key

    def check(self, subject: Subject, hits: Sequence[Hit]) -> list[bool]:
        own = tenant_name(subject.attributes.get(self._key))
        return [own is not None and tenant_name(h.metadata.get(self._key)) == own for h in hits]

    def filter_for(self, subject: Subject) -> Filter:
        own = tenant_name(subject.attributes.get(self._key))
        return NOTHING if own is None else In(self._key, own)

    @property
    def _kind(self) -> str:
        return _kind("tenant", self.keys) if self._exact else super()._kind

    @property
    def _exact(self) -> bool:
        return type(self) is TenantAuthorizer

    @property
    def _tenant_keys(self) -> tuple[str, ...]:
        return (self._key,)

    def _clean(self, permissions: dict[str, Any]) -> dict[str, Any]:
        if self._key in permissions and tenant_name(permissions[self._key]) is None:
            raise InvalidPermissionsError(f"{self._key} must be one non-empty string or integer.")
        return permissions


def tenant_name(value: Any) -> str | int | None:
    try:
        name = plain(value)
    except TypeError:
        return None
    return name if type(name) is int or (is_text(name) and name) else None


class FunctionAuthorizer(Authorizer):
    """Your own rule: `check(subject, hits)` returns one bool for each hit."""

    def __init__(
        self,
        check: Callable[[Subject, Sequence[Hit]], Sequence[bool]],
        filter_for: Callable[[Subject], Filter | None] | None = None,
        *,
        keys: str | Iterable[str] = (),
    ) -> None:
        if not callable(check) or not (filter_for is None or callable(filter_for)):
            raise OptionError("check and filter_for must be functions.")
        self._check, self._filter_for, self.keys = check, filter_for, key_names(keys)

    def check(self, subject: Subject, hits: Sequence[Hit]) -> Sequence[bool]:
        return self._check(subject, hits)

    def filter_for(self, subject: Subject) -> Filter | None:
        return self._filter_for(subject) if self._filter_for else None


def as_authorizer(given: Any) -> Authorizer:
    if given is None:
        return MetadataACLAuthorizer()
    if isinstance(given, Authorizer) and not isinstance(given.keys, str):
        return given
    if isinstance(given, type) or not hasattr(given, "check"):
        raise OptionError(f"An authorizer is an object with a check method; got {show(given)}.")
    filter_for, keys = getattr(given, "filter_for", None), getattr(given, "keys", ())
    return FunctionAuthorizer(given.check, filter_for, keys=keys)


def verdicts(authorizer: Authorizer, subject: Subject, hits: Sequence[Hit]) -> list[bool]:
    """`check`, held to its contract: a truthy "no" or a short list must not grant access."""
    if not hits:
        return []
    with blame(AuthorizerError, "The authorizer's check"):
        answer: Any = authorizer.check(subject, list(hits))
        answer = list(answer) if is_many(answer) and not isinstance(answer, set) else []
    if len(answer) != len(hits) or not {*map(type, answer)} <= {bool, np.bool_}:
        raise AuthorizerError("An authorizer's check must return a list with one bool per hit.")
    return answer  # type: ignore[no-any-return]


def filter_of(authorizer: Authorizer, subject: Subject) -> Filter | None:
    with blame(AuthorizerError, "The authorizer's filter_for"):
        answer = authorizer.filter_for(subject)
    if not isinstance(answer, Filter | None):
        raise AuthorizerError("An authorizer's filter_for must return a Filter or None.")
    return answer


def key_names(keys: Any) -> tuple[str, ...]:
    names = tuple(keys) if is_many(keys) else (keys,)
    if not all(is_text(name) and name for name in names):
        raise OptionError("An authorizer's keys must be the names of metadata keys.")
    return names


def _kind(name: str, keys: Iterable[str]) -> str:
    return f"{name}({', '.join(sorted(keys))})"

"""A store's rules on permissions, as one value."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from ntk_core._access.authorizers import Authorizer, tenant_name
from ntk_core._access.loaders import LOADER_KEYS, looks_like_permissions
from ntk_core._access.subject import Audience, Subject
from ntk_core._access.traits import AuthorizerTraits
from ntk_core._data.folders import Tenant
from ntk_core._data.names import ACL_KEYS, ALLOW_LISTS, DENIALS, FOLDER_KEYS, GRANTS, RESTRICTIONS
from ntk_core._errors import ForbiddenError

PermissionsFrom: TypeAlias = Callable[[Mapping[str, Any]], Mapping[str, Any] | None]


@dataclass(frozen=True, repr=False)
class Policy:
    authorizer: Authorizer
    defaults: Mapping[str, Any] | None = None
    permissions_from: PermissionsFrom | None = None

    @cached_property
    def traits(self) -> AuthorizerTraits:
        return self.authorizer.traits

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """Those that may hold a chunk's permissions."""
        keys = (*self.traits.keys, *sorted(self.enforced_lists))
        # The gate turns folders and expiry into grants and denials, so it needs those.
        return tuple(dict.fromkeys((*keys, *(FOLDER_KEYS if DENIALS[0] in keys else ()))))

    @cached_property
    def enforced_lists(self) -> frozenset[str]:
        """The access lists that the gate enforces itself, as the user's authorizer might not."""
        if self.traits.is_exact:
            return frozenset()
        own = self.traits.own_lists
        return ACL_KEYS - own if own.isdisjoint(GRANTS) else frozenset(DENIALS) - own

    @cached_property
    def hidden_keys(self) -> frozenset[str]:
        """Access lists name people under any authorizer, so subjects never see those either."""
        return ACL_KEYS.union(self.traits.keys, LOADER_KEYS, FOLDER_KEYS)

    def hides(self, key: str) -> bool:
        """Whether a key holds permissions, or `permissions_from` may take it to."""
        is_for_function = self.permissions_from is not None and looks_like_permissions(key)
        return key in self.hidden_keys or is_for_function

    def permissions_in(self, metadata: Mapping[str, Any]) -> dict[str, Any]:
        return {key: metadata[key] for key in self.keys if key in metadata}

    def tenants_in(self, metadata: Mapping[str, Any]) -> dict[str, Any]:
        return {key: metadata[key] for key in self.traits.tenant_keys if key in metadata}

    def tenant_of(self, values: Mapping[str, Any]) -> Tenant:
        """From a chunk's metadata, or a subject's attributes."""
        return tuple(tenant_name(values.get(key)) for key in self.traits.tenant_keys)

    def owner_mark(self, subject: Subject) -> str:
        """The stored owner. Two tenants may each have an "admin", so the tenant is part of it."""
        if isinstance(subject, Audience):
            raise ForbiddenError("An Audience only reads. Write as one of its members.")
        return json.dumps([subject.id, *self.tenant_of(subject.attributes)])

    def shares(self, permissions: Mapping[str, Any]) -> bool:
        """Whether these open an upload to anyone. A denial, or an empty list, does not."""
        return any(
            key not in RESTRICTIONS and not (key in ALLOW_LISTS and not permissions[key])
            for key in self.keys
            if key in permissions
        )


@dataclass(frozen=True)
class HiddenKeys:
    """The metadata keys that a subject may neither see, filter on nor rank by."""

    named: frozenset[str] = frozenset()
    and_lookalikes: bool = False
    """In a collection that is written with `permissions_from`, which may read any of them."""

    def __contains__(self, key: object) -> bool:
        return key in self.named or (self.and_lookalikes and looks_like_permissions(key))


def owner_id(mark: str) -> str:
    return str(json.loads(mark)[0])

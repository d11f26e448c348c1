"""Which permissions and owner a chunk is stored with."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from ntk_core._access.authorizers import ACL_KEYS, DENIALS, GRANTS, Authorizer, tenant_name
from ntk_core._access.gate import owner_mark, permission_keys
from ntk_core._access.subject import EVERYONE, Subject
from ntk_core._checks import known_keys
from ntk_core._data.chunks import Hit
from ntk_core._data.metadata import to_json
from ntk_core._errors import ForbiddenError, InvalidPermissionsError, MissingPermissionsError, show

Labels = tuple[Mapping[str, Any], str | None]  # the metadata to store, and the owner


@dataclass(frozen=True)
class StoreLabeller:
    """The store's own writes: every chunk says who may read it, or the defaults do."""

    authorizer: Authorizer
    defaults: Mapping[str, Any] | None

    def needs_stored(self, metadata: Mapping[str, Any]) -> bool:
        """Whether `label` depends on the chunk that is already stored under this id."""
        authorizer = self.authorizer
        return bool(
            authorizer._tenant_keys or not authorizer._complete(metadata) or _undeclared(authorizer)
        )

    def label(self, metadata: Mapping[str, Any], stored: Hit | None) -> Labels:
        refuse_misspelt_keys(self.authorizer, metadata)
        _refuse_unenforced_lists(self.authorizer, metadata)
        given = self.authorizer._clean(permissions_in(self.authorizer, metadata))
        if not given or not self.authorizer._complete(given):
            given = self._fill_in(given, stored)
        # The store's deny lists stand unless the chunk has its own.
        denials = {key: names for key, names in (self.defaults or {}).items() if key in DENIALS}
        given = denials | given
        if stored:
            self._refuse_moving_tenant(given, stored)
            # A subject's copy of a chunk has had its lists taken out, and must not erase them.
            if (lists := _undeclared(self.authorizer)).isdisjoint(metadata):
                given |= {key: names for key, names in stored.metadata.items() if key in lists}
        return {**metadata, **given}, None

    def _refuse_moving_tenant(self, given: Mapping[str, Any], stored: Hit) -> None:
        for key in self.authorizer._tenant_keys:
            before = tenant_name(stored.metadata.get(key))
            if before is not None and tenant_name(given.get(key)) != before:
                raise ForbiddenError(
                    f"This id belongs to another {key}. Ids are global, so make them unique, or "
                    "move the chunk with set_permissions."
                )

    def _fill_in(self, given: dict[str, Any], stored: Hit | None) -> dict[str, Any]:
        if stored and stored.owner is not None:
            # Keeping the owner would hand them this text; the defaults would publish theirs.
            raise MissingPermissionsError(
                "This id is a subject's upload. Name its permissions, or delete it first."
            )
        fallback: Mapping[str, Any] = {}
        if self.defaults is not None:
            fallback = permissions_in(self.authorizer, stored.metadata) if stored else self.defaults
        if any(key in given for key in GRANTS):
            fallback = {key: value for key, value in fallback.items() if key not in GRANTS}
        filled = {**fallback, **given}
        if not self.authorizer._complete(filled):
            keys = ", ".join(key for key in self.authorizer.keys if key not in DENIALS)
            raise MissingPermissionsError(
                f"Its metadata does not say who may read it ({keys}). Add that, where an empty "
                "list means nobody, or give the store default_permissions."
            )
        return filled


@dataclass(frozen=True)
class OwnerLabeller:
    """Writes through a subject's view: private to that subject."""

    authorizer: Authorizer
    subject: Subject

    def needs_stored(self, metadata: Mapping[str, Any]) -> bool:
        return True

    def label(self, metadata: Mapping[str, Any], stored: Hit | None) -> Labels:
        refuse_misspelt_keys(self.authorizer, metadata)
        if named := permission_keys(self.authorizer).intersection(metadata):
            raise ForbiddenError(
                f"What a subject adds is private, so it cannot set {min(named)}. Leave that out, "
                "or write through the store itself."
            )
        mark = owner_mark(self.authorizer, self.subject)
        if stored and stored.owner != mark:
            raise ForbiddenError("This id is in use and the subject does not own it; use another.")
        return metadata, mark


Labeller = StoreLabeller | OwnerLabeller


def permissions_in(authorizer: Authorizer, metadata: Mapping[str, Any]) -> dict[str, Any]:
    return {key: metadata[key] for key in _managed_keys(authorizer) if key in metadata}


def _managed_keys(authorizer: Authorizer) -> tuple[str, ...]:
    return (*authorizer.keys, *sorted(_undeclared(authorizer)))


def _undeclared(authorizer: Authorizer) -> frozenset[str]:
    """The access lists that a user's own authorizer may be reading without having said so."""
    return frozenset() if authorizer._exact else ACL_KEYS.difference(authorizer.keys)


def _refuse_unenforced_lists(authorizer: Authorizer, metadata: Mapping[str, Any]) -> None:
    for key in ACL_KEYS.intersection(metadata).difference(_managed_keys(authorizer)):
        harmless = (EVERYONE, [EVERYONE]) if key == "allowed_groups" else ([],)
        if to_json({key: metadata[key]})[key] not in harmless:
            raise InvalidPermissionsError(
                f"This store's authorizer would not enforce {key}. Leave it out, or use "
                "AllOf(TenantAuthorizer(), MetadataACLAuthorizer())."
            )


def clean_permissions(authorizer: Authorizer, permissions: Any) -> dict[str, Any]:
    """Permissions that are given on their own, apart from other metadata."""
    keys = _managed_keys(authorizer)
    known_keys(permissions, "permission key", keys, InvalidPermissionsError)
    if not permissions:
        raise MissingPermissionsError(f"Name one or more of: {', '.join(keys)}.")
    return authorizer._clean(dict(permissions))


def refuse_misspelt_keys(authorizer: Authorizer, metadata: Mapping[str, Any]) -> None:
    """A deny list under a misspelt key would be ignored, and that is a leak."""
    keys = _managed_keys(authorizer)
    for key in metadata:
        if key not in keys and isinstance(key, str) and (meant := _resembles(key[:80], keys)):
            # Beside a real "tenant", "tenant_id" is ordinary metadata.
            if meant in metadata and meant not in DENIALS and _letters(key) != _letters(meant):
                continue
            raise InvalidPermissionsError(
                f"Metadata key {show(key)} looks like the permission key {meant!r}, and would not "
                "be enforced. Correct it, or give it a less similar name."
            )


@lru_cache(maxsize=4096)
def _resembles(key: str, keys: tuple[str, ...]) -> str | None:
    spelt = {_letters(known): known for known in keys}
    letters = re.sub(r"^(users?|groups?)(.+)", r"\2\1", _letters(key))
    letters = re.sub(r"^(deny|blocked|disallowed|excluded|forbidden|notallowed)", "denied", letters)
    for reading in (_letters(key), letters):
        close = get_close_matches(reading, spelt, n=1, cutoff=0.84)
        if close and close[0][:1] == reading[:1]:
            return spelt[close[0]]
    return None


def _letters(key: str) -> str:
    return re.sub(r"[\W_]", "", key.casefold())

"""Folders: named sets of permissions, which chunks and other folders refer to."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from ntk_core._data.metadata import from_json, plain, to_json
from ntk_core._data.names import ACL_KEYS, INHERITS, REQUIRES, UNTIL, comparable, names_in
from ntk_core._data.rows import digest
from ntk_core._data.times import epoch_seconds

Tenant: TypeAlias = tuple[Any, ...]
"""A value for each of the authorizer's tenant keys. Each tenant has folders of its own."""


@dataclass(frozen=True)
class Folder:
    name: str
    tenant: Tenant
    permissions: Mapping[str, Any]
    revision: str = ""

    @cached_property
    def id(self) -> str:
        return folder_id(self.tenant, self.name)

    @cached_property
    def inherits(self) -> tuple[str, ...]:
        return tuple(self.permissions.get(INHERITS, ()))

    @cached_property
    def requires(self) -> tuple[str, ...]:
        return tuple(self.permissions.get(REQUIRES, ()))

    @cached_property
    def until(self) -> float:
        return expiry(self.permissions)

    @cached_property
    def lists(self) -> dict[str, frozenset[str]]:
        """Its access lists, with each name in the form in which it is compared."""
        return {
            key: frozenset(comparable(key, name) for name in names_in(names) or ())
            for key, names in self.permissions.items()
            if key in ACL_KEYS and names
        }

    def to_json(self) -> list[Any]:
        return [self.name, self.tenant, to_json(self.permissions, is_limited=False), self.revision]

    @classmethod
    def from_json(cls, saved: list[Any]) -> "Folder":
        name, tenant, permissions, revision = saved
        return cls(name, tuple(tenant), from_json(permissions), revision)


@dataclass(frozen=True, eq=False)
class Folders:
    """All of a collection's folders at one moment. Never changed, only replaced."""

    by_tenant: Mapping[Tenant, Mapping[str, Folder]] = field(default_factory=dict)
    revision: str | None = None
    """New with each write of any folder."""

    def __iter__(self) -> Iterator[Folder]:
        return (folder for tree in self.by_tenant.values() for folder in tree.values())

    def __len__(self) -> int:
        return sum(map(len, self.by_tenant.values()))

    def of(self, tenant: Tenant) -> Mapping[str, Folder]:
        return self.by_tenant.get(tenant, {})

    def edited(
        self, saved: Iterable[Folder], dropped: Iterable[Folder], revision: str | None
    ) -> "Folders":
        edited: dict[Tenant, dict[str, Folder]] = {}

        def tree_of(folder: Folder) -> dict[str, Folder]:
            if folder.tenant not in edited:
                edited[folder.tenant] = dict(self.of(folder.tenant))
            return edited[folder.tenant]

        for folder in dropped:
            tree_of(folder).pop(folder.name, None)
        for folder in saved:
            tree_of(folder)[folder.name] = folder
        return Folders({**self.by_tenant, **edited}, revision)


NO_FOLDERS = Folders()


def folder_id(tenant: Tenant, name: str) -> str:
    return "folder " + digest(json.dumps([*tenant, name]))


def expiry(permissions: Mapping[str, Any]) -> float:
    """In epoch seconds. A time that cannot be read has passed."""
    if (value := permissions.get(UNTIL)) is None:
        return math.inf
    seconds = epoch_seconds(value)
    seconds = epoch_seconds(plain(value)) if seconds is None else seconds
    return -math.inf if seconds is None else seconds

"""What one write did to who can read, for its audit event."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from ntk_core._access.in_force import permissions_in_force
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Changes
from ntk_core._data.folders import Folder
from ntk_core._data.rows import Row


class Ledger:
    """It keeps the first state that it is told of, and the last. Unless `is_kept`, nothing."""

    def __init__(self, policy: Policy | None = None, *, is_kept: bool = False) -> None:
        self._policy, self.is_kept = policy, is_kept
        self._before: dict[str, Mapping[str, Any] | None] = {}
        self._after: dict[str, Mapping[str, Any] | None] = {}
        self._folders: dict[str, str] = {}

    def were(self, rows: Iterable[Row], changes: Changes) -> None:
        for id, permissions in self._in_force(rows, changes):
            self._before.setdefault(id, permissions)
            self._after.setdefault(id, permissions)

    def are(self, rows: Iterable[Row], changes: Changes) -> None:
        self._after.update(self._in_force(rows, changes))

    def are_gone(self, rows: Iterable[Row]) -> None:
        self._after.update((row.id, None) for row in rows if self.is_kept)

    def folder(self, before: Folder | None, after: Folder | None) -> None:
        if self.is_kept and (one := after or before):
            name = "/".join([*map(str, one.tenant), one.name])
            self._folders[key := f"folder:{name}"] = name
            self._before[key] = before.permissions if before else None
            self._after[key] = after.permissions if after else None

    def chunk_ids(self) -> list[str]:
        return [id for id in self._changed() if id not in self._folders]

    def details(self, *, with_permissions: bool) -> dict[str, Any]:
        details: dict[str, Any] = {"folders": tuple(self._folders.values())}
        if with_permissions:
            changed = self._changed()
            details["before"] = deepcopy({id: self._before.get(id) for id in changed})
            details["after"] = deepcopy({id: self._after[id] for id in changed})
        return details

    def _changed(self) -> list[str]:
        return [id for id, now in self._after.items() if now != self._before.get(id)]

    def _in_force(self, rows: Iterable[Row], changes: Changes) -> list[tuple[str, dict[str, Any]]]:
        if not (self.is_kept and self._policy):
            return []
        return [(row.id, permissions_in_force(row, changes, self._policy)) for row in rows]

"""Which folders a subject may read, and what that means for a chunk that names some."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from ntk_core import _limits
from ntk_core._access.lists import granted_filter, list_in, not_denied_filter, own_names
from ntk_core._access.subject import Identity, Subject, identity_of
from ntk_core._data.folders import Folder, Folders, Tenant, expiry
from ntk_core._data.names import DENIALS, EVERYONE, GRANTS, INHERITS, REQUIRES, names_in
from ntk_core._data.records import ANY_FOLDER, EXPIRY
from ntk_core._errors import InvalidPermissionsError, show
from ntk_core._filters import And, Branch, Filter, In, Not, Or, Range

Tree = Mapping[str, Folder]
_SUBJECTS_REMEMBERED = 256


@dataclass(frozen=True)
class Reach:
    """One subject's standing in one tenant's folders."""

    tree: Tree = field(default_factory=dict)
    readable: frozenset[str] = frozenset()
    denying: frozenset[str] = frozenset()
    """These deny the subject, or inherit from one that does."""
    since: float = -math.inf
    until: float = math.inf
    """No folder expires between these two times."""

    @cached_property
    def lets_in(self) -> Filter:
        return In(INHERITS, [*self.readable, ANY_FOLDER] if self.readable else [])

    @cached_property
    def keeps_out(self) -> tuple[Filter, ...]:
        required = {name for name in self.tree if name not in self.readable}
        return In(INHERITS, self.denying), In(REQUIRES, required)


NOWHERE = Reach()
_known: WeakKeyDictionary[Folders, dict[tuple[Tenant, Identity], Reach]] = WeakKeyDictionary()
_orders: WeakKeyDictionary[Folders, dict[Tenant, list[Folder]]] = WeakKeyDictionary()
_remembering = threading.Lock()


def reach_of(folders: Folders, tenant: Tenant, subject: Subject) -> Reach:
    if not (tree := folders.of(tenant)):
        return NOWHERE
    now, key = time.time(), (tenant, identity_of(subject))
    with _remembering:
        known, orders = _known.setdefault(folders, {}), _orders.setdefault(folders, {})
        reach = known.pop(key, None)
        if reach is None or not reach.since <= now < reach.until:
            if tenant not in orders:
                orders[tenant] = _parents_first(tree)
            reach = _walk(tree, orders[tenant], subject, now)
        known[key] = reach
        if len(known) > _SUBJECTS_REMEMBERED:
            del known[next(iter(known))]
    return reach


def _walk(tree: Tree, parents_first: list[Folder], subject: Subject, now: float) -> Reach:
    own = own_names(identity_of(subject))
    readable: set[str] = set()
    # What is on a cycle, or below one, lets nobody in.
    denying = tree.keys() - {folder.name for folder in parents_first}
    for folder in parents_first:
        named = {key for key, names in folder.lists.items() if not names.isdisjoint(own[key])}
        if not named.isdisjoint(DENIALS) or not denying.isdisjoint(folder.inherits):
            denying.add(folder.name)
        elif (
            (named or not readable.isdisjoint(folder.inherits))
            and readable.issuperset(folder.requires)
            and now < folder.until
        ):
            readable.add(folder.name)
    ends = [folder.until for folder in parents_first]
    since = max((end for end in ends if end <= now), default=-math.inf)
    until = min((end for end in ends if end > now), default=math.inf)
    return Reach(tree, frozenset(readable), frozenset(denying), since, until)


def _parents_first(tree: Tree) -> list[Folder]:
    """Each folder after all that it names. Those that a cycle holds up are left out."""
    waiting_for = {name: set(_parents(folder, tree)) for name, folder in tree.items()}
    children: dict[str, list[str]] = {}
    for name, parents in waiting_for.items():
        for parent in parents:
            children.setdefault(parent, []).append(name)
    ready, order = deque(name for name, parents in waiting_for.items() if not parents), []
    while ready:
        order.append(tree[done := ready.popleft()])
        for child in children.get(done, ()):
            waiting_for[child].remove(done)
            if not waiting_for[child]:
                ready.append(child)
    return order


def _parents(folder: Folder, tree: Tree) -> Iterator[str]:
    return (name for name in (*folder.inherits, *folder.requires) if name in tree)


def check_shape(before: Tree, after: Tree, changed: Iterable[Folder]) -> None:
    """Refuse folders that would close a cycle, or make a chain that is too long."""

    def is_linked_anew(folder: Folder) -> bool:
        old = before.get(folder.name)
        return old is None or (old.inherits, old.requires) != (folder.inherits, folder.requires)

    linked = [folder for folder in changed if is_linked_anew(folder)]
    above: dict[str, Folder] = {}
    queue = list(linked)
    while queue:
        if (folder := queue.pop()).name not in above:
            above[folder.name] = folder
            queue += (after[name] for name in _parents(folder, after))
    depths: dict[str, int] = {}
    for folder in _parents_first(above):
        depths[folder.name] = 1 + max((depths[name] for name in _parents(folder, after)), default=0)
    for folder in linked:
        if folder.name not in depths:
            raise InvalidPermissionsError(
                f"Folder {show(folder.name)} would be on or below a cycle of folders that inherit "
                "or require one another."
            )
        _limits.at_most(_limits.FOLDER_DEPTH, depths[folder.name], "Folders above one another")


def as_lists(metadata: Mapping[str, Any], reach: Reach, subject: Subject) -> dict[str, Any]:
    """A chunk's metadata, with what its folders and expiry mean for one subject put in its lists.

    So every authorizer that knows the lists knows folders too.
    """
    resolved = dict(metadata)
    if INHERITS in metadata:
        resolved.setdefault("allowed_users", [])
        if not reach.readable.isdisjoint(list_in(metadata, INHERITS)):
            resolved["allowed_users"] = [*list_in(metadata, "allowed_users"), subject.id]
            resolved["allowed_groups"] = [*list_in(metadata, "allowed_groups"), EVERYONE]
    if next(_obstacles(metadata, reach), None):
        resolved["denied_users"] = [subject.id]
    return resolved


def _obstacles(permissions: Mapping[str, Any], reach: Reach) -> Iterator[tuple[str, str]]:
    for key in (INHERITS, REQUIRES):
        if names_in(permissions.get(key, ())) is None:
            yield "malformed", key
    yield from (
        ("denies", name) for name in list_in(permissions, INHERITS) if name in reach.denying
    )
    yield from (("needs", n) for n in list_in(permissions, REQUIRES) if n not in reach.readable)
    if time.time() >= expiry(permissions):
        yield "expired", ""


def with_folders(tree: Filter, reach: Reach, subject: Subject) -> Filter:
    """The filter of the access lists, wherever it stands, extended to folders and expiry."""
    granted, not_denied = (
        granted_filter(identity_of(subject)),
        not_denied_filter(identity_of(subject)),
    )

    def extended(part: Filter) -> Filter:
        if not isinstance(part, Branch):
            return part
        if part == granted:
            return Or(part, reach.lets_in) if reach.readable else part
        if part == not_denied:
            kept_out = Not(*part.filters, *reach.keeps_out) if reach.tree else part
            return And(kept_out, Range(EXPIRY, ">", math.floor(time.time())))
        return type(part)(*map(extended, part.filters))

    return extended(tree)


def paths(permissions: Mapping[str, Any], reach: Reach, subject: Subject) -> list[str]:
    """In words, the chains of folders that let the subject in or keep them out."""
    obstacles = [
        _refusal(kind, name, reach, subject) for kind, name in _obstacles(permissions, reach)
    ]
    inherited = list_in(permissions, INHERITS)
    if way_in := next((name for name in inherited if name in reach.readable), None):
        return [f"it inherits from {_way_in(way_in, reach, subject)}", *obstacles]
    shut = (name for name in inherited if name not in reach.denying)
    return [*(f"it inherits from {_way_shut(name, reach, subject)}" for name in shut), *obstacles]


def _refusal(kind: str, name: str, reach: Reach, subject: Subject) -> str:
    if kind in ("expired", "malformed"):
        return "its readable_until has passed" if kind == "expired" else f"its {name} is malformed"
    verb = "inherits from" if kind == "denies" else "requires"
    return f"it {verb} {_way_shut(name, reach, subject)}"


def _is_named(folder: Folder, subject: Subject, keys: Iterable[str]) -> bool:
    own = own_names(identity_of(subject))
    return any(not own[key].isdisjoint(folder.lists.get(key, ())) for key in keys)


def _way_in(name: str, reach: Reach, subject: Subject) -> str:
    path = [name]
    while not _is_named(folder := reach.tree[path[-1]], subject, GRANTS):
        path.append(next(parent for parent in folder.inherits if parent in reach.readable))
    return f"{' > '.join(map(repr, path))}, whose allow list includes the subject"


def _way_shut(name: str, reach: Reach, subject: Subject) -> str:
    path, why = [name], "which is not a folder"
    while folder := reach.tree.get(path[-1]):
        onward = [parent for parent in folder.inherits if parent in reach.denying]
        if folder.name in reach.denying:
            onward += [parent for parent in folder.requires if parent in reach.denying]
        onward += [parent for parent in folder.requires if parent not in reach.readable]
        if not _is_named(folder, subject, GRANTS):
            onward += folder.inherits
        if path.count(folder.name) > 1:
            why = "which is on a cycle"
        elif _is_named(folder, subject, DENIALS):
            why = "whose deny list includes the subject"
        elif folder.name not in reach.denying and time.time() >= folder.until:
            why = "whose readable_until has passed"
        elif not onward:
            why = "whose allow lists do not include the subject"
        else:
            path.append(onward[0])
            continue
        break
    return f"{' > '.join(map(repr, path))}, {why}"

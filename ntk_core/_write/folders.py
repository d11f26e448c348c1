"""Setting and deleting folders. No chunk is touched."""

import uuid
from collections.abc import Mapping, Sequence, Sized
from copy import deepcopy
from dataclasses import replace
from typing import Any

from ntk_core import _limits
from ntk_core._access.folders import check_shape
from ntk_core._access.given import clean_permissions, folder_name
from ntk_core._access.in_force import in_force
from ntk_core._access.lists import list_in
from ntk_core._access.policy import Policy
from ntk_core._checks import known_keys
from ntk_core._data.folders import NO_FOLDERS, Folder, Folders, Tenant
from ntk_core._data.names import ACL_KEYS, FOLDER_KEYS, INHERITS, REQUIRES
from ntk_core._data.records import INEXACT
from ntk_core._errors import (
    ForbiddenError,
    InputError,
    InvalidPermissionsError,
    MissingPermissionsError,
    NotFoundError,
    show,
)
from ntk_core._filters import In, Or
from ntk_core._flow import Flow, wait
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.cursor import Cursor
from ntk_core._milvus.turns import WriteKind
from ntk_core._write.journal import Journal
from ntk_core._write.writer import Writer, in_one_step


def set_folders(writer: Writer, given: Any, shared: Mapping[str, Any], audit_as: str) -> Flow[None]:
    folders = cleaned(writer.policy, given, shared)
    return in_one_step(
        writer, lambda journal: save(journal, folders), audit_as, WriteKind.of(folders)
    )


def cleaned(policy: Policy, given: Any, shared: Mapping[str, Any]) -> list[Folder]:
    """`shared` holds the tenant of those that do not name their own."""
    if not isinstance(given, Mapping):
        raise InvalidPermissionsError(
            f"Expected a dict of folders' permissions; got {show(given)}."
        )
    _require_lists(policy)
    known_keys(shared, "tenant key", policy.traits.tenant_keys, InvalidPermissionsError)
    revision = uuid.uuid4().hex
    folders = [
        replace(_folder(policy, name, permissions, shared), revision=revision)
        for name, permissions in given.items()
    ]
    if len({folder.id for folder in folders}) < len(folders):
        raise InvalidPermissionsError("Two of the names are one folder's, in another Unicode form.")
    return folders


def differing(collection: Collection, folders: Sequence[Folder]) -> list[Folder]:
    """Those that are not stored as they are. Raises if they could not be."""
    before = _latest(collection)
    after = before.edited(folders, (), None)
    _limits.at_most(_limits.FOLDERS, len(after), "Folders")
    for tenant in {folder.tenant for folder in folders}:
        own = (folder for folder in folders if folder.tenant == tenant)
        check_shape(before.of(tenant), after.of(tenant), own)
    stored = ((new, before.of(new.tenant).get(new.name)) for new in folders)
    return [new for new, old in stored if old is None or old.permissions != new.permissions]


def save(journal: Journal, given: Sequence[Folder]) -> None:
    collection = journal.collection
    folders = differing(collection, given)
    stored = _latest(collection) if journal.ledger.is_kept else NO_FOLDERS
    for new in folders:
        journal.ledger.folder(stored.of(new.tenant).get(new.name), new)
    while folders:
        was_waiting, journal.has_written = collection.layout is None, True
        companion = collection.needed_companion()
        if was_waiting:
            collection.connection.load(companion.name)
        companion.save_folders(collection.connection, folders, ())
        if not was_waiting or collection.reopen() is None:
            return
        collection.adopt_or_drop_waiting_companion()  # another process has just made the collection


def get_folder(writer: Writer, name: Any, tenant: Mapping[str, Any]) -> Flow[dict[str, Any] | None]:
    collection, key = writer.collection, named_tenant(writer.policy, tenant)
    yield from wait(collection.reopen)
    folder = (yield from wait(_latest, collection)).of(key).get(folder_name(name))
    return None if folder is None else deepcopy(dict(folder.permissions))


def delete_folder(writer: Writer, given: Any, tenants: Mapping[str, Any]) -> Flow[None]:
    collection, name, tenant = (
        writer.collection,
        folder_name(given),
        named_tenant(writer.policy, tenants),
    )

    def step(journal: Journal) -> None:
        tree = _latest(collection).of(tenant)
        if name not in tree:
            raise NotFoundError(f"There is no folder {show(name)}.")
        users = [
            f"folder {show(f.name)}" for f in tree.values() if name in (*f.inherits, *f.requires)
        ]
        if users := users or _chunks_naming(writer, name, tenant):
            raise ForbiddenError(
                f"Folder {show(name)} is still named by {users[0]}. Without the folder, its "
                "denials would no longer reach there. Move or delete what names it first."
            )
        journal.has_written = True
        journal.ledger.folder(tree[name], None)
        collection.needed_companion().save_folders(collection.connection, (), [tree[name]])

    return in_one_step(writer, step, "delete_folder")


def _latest(collection: Collection) -> Folders:
    collection.require_layout_2("folders")
    return collection.latest_folders()


def _chunks_naming(writer: Writer, name: str, tenant: Tenant) -> list[str]:
    collection = writer.collection
    if (layout := collection.layout) is None:
        return []
    naming = Or(In(INHERITS, name), In(REQUIRES, name), In(INEXACT, [INHERITS, REQUIRES]))
    for page in Cursor(collection, layout, naming, latest=True).pages(text=False):
        changes = collection.changes_for_writing(page)
        for row in page:
            force = in_force(row, changes.on(row))
            # What ingest said counts too: a reset would bring it back.
            for permissions in (row.metadata, {**row.metadata, **force.changed}, *force.both):
                names = (*list_in(permissions, INHERITS), *list_in(permissions, REQUIRES))
                if name in names and writer.policy.tenant_of(permissions) == tenant:
                    return [f"chunk {show(row.id)}"]
    return []


def _folder(policy: Policy, given: Any, permissions: Any, shared: Mapping[str, Any]) -> Folder:
    name, tenant_keys = folder_name(given), policy.traits.tenant_keys
    try:
        keys = (*ACL_KEYS, *FOLDER_KEYS, *tenant_keys)
        known_keys(permissions, "folder key", keys, InvalidPermissionsError)
        own = {key: value for key, value in permissions.items() if key not in tenant_keys}
        if not own:
            raise MissingPermissionsError("Say who may read it. For nobody, use allowed_groups=[].")
        for key in ACL_KEYS.intersection(own):
            size = len(own[key]) if isinstance(own[key], Sized) else 1
            _limits.at_most(_limits.FOLDER_NAMES, size, f"Names in {key}")
        tenant = named_tenant(policy, {**shared, **policy.tenants_in(permissions)})
        return Folder(name, tenant, clean_permissions(policy, own))
    except InputError as error:
        raise type(error)(f"Folder {show(name)}: {error}") from None


def named_tenant(policy: Policy, given: Mapping[str, Any]) -> Tenant:
    keys = policy.traits.tenant_keys
    known_keys(given, "tenant key", keys, InvalidPermissionsError)
    named = policy.tenants_in({**(policy.defaults or {}), **given})
    if missing := [key for key in keys if key not in named]:
        raise MissingPermissionsError(f"This store has tenants, so say whose with {missing[0]}=.")
    return policy.tenant_of(clean_permissions(policy, named) if named else {})


def _require_lists(policy: Policy) -> None:
    if INHERITS not in policy.keys:
        raise InvalidPermissionsError(
            "This store's authorizer would not enforce folders. Use "
            "AllOf(your_authorizer, MetadataACLAuthorizer())."
        )

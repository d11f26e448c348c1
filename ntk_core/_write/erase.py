"""Erasing a person's uploads."""

import json
from collections.abc import Mapping
from typing import Any

from ntk_core._access.subject import Subject, required_subject
from ntk_core._data.changes import Edits
from ntk_core._data.folders import Tenant
from ntk_core._data.metadata import OWNER
from ntk_core._errors import OptionError, SubjectConflictError
from ntk_core._filters import EVERYTHING, Filter, In
from ntk_core._flow import Flow
from ntk_core._milvus.cursor import Cursor
from ntk_core._write.delete import remove
from ntk_core._write.folders import named_tenant
from ntk_core._write.journal import Journal
from ntk_core._write.rebuild import rebuild
from ntk_core._write.writer import Writer, in_one_step


def erase(writer: Writer, subject: Subject | None, tenants: Mapping[str, Any]) -> Flow[int]:
    """With no subject, the uploads of everybody in the tenant."""
    collection, policy = writer.collection, writer.policy
    if subject is None and not tenants:
        raise OptionError("Name the subject to erase, or with tenants a whole tenant.")
    id = None if subject is None else json.loads(policy.owner_mark(required_subject(subject)))[0]
    tenant = _tenant(writer, subject, tenants)
    owned: Filter = EVERYTHING if id is None else In(OWNER, json.dumps([id, *tenant]))

    def is_theirs(owner: str | None) -> bool:
        name, *own_tenant = json.loads(owner) if owner else (None, None)
        return owner is not None and id in (None, name) and tuple(own_tenant) == tenant

    def step(journal: Journal) -> int:
        if (layout := collection.current()) is None:
            return 0
        found = Cursor(collection, layout, owned, latest=True).rows(text=False)
        rows = [row for row in found if is_theirs(row.owner)]
        remove(writer, journal, layout, rows)
        if companion := collection.companion:
            changes = companion.everything(collection.connection)
            journal.remember(Edits(dropped=[c for c in changes if is_theirs(c.target.owner)]))
        if collection.connection.is_lite:  # even for no rows: those deleted earlier are on disk too
            journal.flush()
            rebuild(collection, layout)
        return len(rows)

    return in_one_step(writer, step, "erase_subject")


def _tenant(writer: Writer, subject: Subject | None, given: Mapping[str, Any]) -> Tenant:
    own = writer.policy.tenants_in(subject.attributes) if subject else {}
    if any(given[key] != own[key] for key in given.keys() & own.keys()):
        raise SubjectConflictError("The subject is of another tenant than the one that is named.")
    return named_tenant(writer.policy, {**own, **given})

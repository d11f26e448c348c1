"""The permission check. No row leaves Milvus for a reader except through `Gate.admit`."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import product
from typing import Any

from ntk_core._access.authorizers import filter_of, verdicts
from ntk_core._access.folders import Reach, as_lists, reach_of, with_folders
from ntk_core._access.given import ListInForce
from ntk_core._access.in_force import in_force
from ntk_core._access.lists import is_denied, is_granted, list_in, not_denied_filter
from ntk_core._access.policy import HiddenKeys, Policy
from ntk_core._access.subject import Reader, Subject, Unrestricted, identity_of, members_of
from ntk_core._data.changes import Changes
from ntk_core._data.chunks import Hit
from ntk_core._data.folders import Folders
from ntk_core._data.metadata import OWNER
from ntk_core._data.names import ACL_KEYS, DENIALS, FOLDER_KEYS, GRANTS, INHERITS, LISTS
from ntk_core._data.records import BOTH, INEXACT, InForce
from ntk_core._data.rows import CLOSED, Row, digest
from ntk_core._filters import EVERYTHING, NOTHING, And, Filter, In, Or, map_leaves
from ntk_core._flow import Flow, wait
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.errors import ReplacedError
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.lookup import changes_for_reading


class Gate:
    """One reader's access, for the length of one read."""

    def __init__(self, policy: Policy, reader: Reader, *, hides_permissions: bool = True) -> None:
        if not isinstance(reader, Subject | Unrestricted):
            raise TypeError("A gate needs a reader.")
        self.policy, self.reader = policy, reader
        self.subject = reader if isinstance(reader, Subject) else None
        self.members = members_of(self.subject) if self.subject else ()
        self.is_exact = self.subject is None or policy.traits.is_exact
        self.dropped = 0
        self._filtered_under: dict[Collection, tuple[Folders, frozenset[str]]] = {}
        self._has_judged: set[Collection] = set()
        self._hides = hides_permissions and self.subject is not None
        self.hidden = HiddenKeys(policy.hidden_keys) if self._hides else HiddenKeys()

    def open(self, collection: Collection) -> Flow[Layout | None]:
        """No read gets past a collection that was written for another authorizer."""
        layout = yield from collection.opened()
        if collection.settings().needs_permissions_from and self._hides:
            self.hidden = HiddenKeys(self.policy.hidden_keys, and_lookalikes=True)
        return layout

    def filter(self, collection: Collection) -> Flow[Filter]:
        """What Milvus applies inside the search. It saves work; it is not trusted."""
        each = []
        for subject in self.members:
            each.append((yield from self._filter_of(subject, collection)))
        return each[0] if len(each) == 1 else And(*each)

    def _filter_of(self, subject: Subject, collection: Collection) -> Flow[Filter]:
        policy = self.policy
        if self.is_exact:
            allowed = filter_of(policy.authorizer, subject)
        else:  # the user's own may call a service, which must not stall an event loop
            allowed = yield from wait(filter_of, policy.authorizer, subject)
        if allowed is None:
            return EVERYTHING
        folders, unused = collection.folders, collection.unused_keys
        self._filtered_under[collection] = folders, unused
        reach = reach_of(folders, policy.tenant_of(subject.attributes), subject)
        owned: Filter = In(OWNER, policy.owner_mark(subject))
        if any(key in policy.keys for key in DENIALS):
            owned = And(owned, not_denied_filter(identity_of(subject)))
        if not self.is_exact:  # its filter knows nothing of folders, or of two sets of lists
            owned = Or(owned, reach.lets_in, In(INEXACT, BOTH[0]))
        whole = Or(with_folders(allowed, reach, subject), owned)
        return (
            map_leaves(whole, lambda leaf: NOTHING if leaf.key in unused else leaf)
            if unused
            else whole
        )

    def admit(self, collection: Collection, layout: Layout, rows: Sequence[Row]) -> Flow[list[Hit]]:
        """The rows that the reader may read, judged on what is stored and on fresh changes."""
        changes = yield from changes_for_reading(collection, layout, rows)
        folders, is_first = collection.folders, collection not in self._has_judged
        self._has_judged.add(collection)
        old_folders, left_out = self._filtered_under.get(collection, (folders, frozenset()))
        if is_first and not (old_folders is folders and left_out <= collection.unused_keys):
            raise ReplacedError("The filter was made for folders or keys that have since changed.")
        if self.subject and not collection.has_one_writer:
            rows = list(filter(_is_of_one_write, rows))
        return (yield from self.admit_under(changes, folders, rows))

    def admit_under(
        self, changes: Changes, folders: Folders, rows: Sequence[Row]
    ) -> Flow[list[Hit]]:
        forces = [in_force(row, changes.on(row)) for row in rows]
        hits = [_hit(row, _shown(row, force)) for row, force in zip(rows, forces, strict=True)]
        if self.reader is Unrestricted.READER:
            return hits
        allowed = [row.origin.interim != CLOSED for row in rows]
        for subject, side in product(self.members, (0, 1)):
            # Most rows have one set of permissions, and are judged in the first round alone.
            sides = {
                i: _hit(rows[i], _shown(rows[i], InForce(force.both[side])))
                if force.both
                else hits[i]
                for i, force in enumerate(forces)
                if allowed[i] and (force.both or side == 0)
            }
            answers = yield from may_read(self.policy, subject, folders, list(sides.values()))
            for i, answer in zip(sides, answers, strict=True):
                allowed[i] = answer
        admitted = [hit for hit, yes in zip(hits, allowed, strict=True) if yes]
        self.dropped += len(rows) - len(admitted)
        return admitted

    def reveal(self, hit: Hit, score: float | None = None, scores: Any = None) -> Hit:
        """An admitted hit as its reader gets it: a subject learns nothing of who else may read."""
        hidden = self.hidden if self.hidden.and_lookalikes else self.hidden.named
        metadata = {key: value for key, value in hit.metadata.items() if key not in hidden}
        owner = None if self.subject else hit.owner
        if owner is not None:  # so that an upload stays one if it is written to another store
            metadata[OWNER] = owner
        score = hit.score if score is None else score
        parts = tuple(map(self.reveal, hit.parts))
        return Hit(
            hit.id,
            hit.text,
            score,
            metadata,
            scores,
            hit.vector,
            hit.attachment,
            owner,
            parts=parts,
        )


def may_read(
    policy: Policy, subject: Subject, folders: Folders, hits: Sequence[Hit]
) -> Flow[list[bool]]:
    """An owner reads their own upload, and nobody else does until it is shared."""
    judged = [as_judged(policy, subject, folders, hit) for hit in hits]
    if not policy.enforced_lists and all(hit.owner is None for hit in hits):
        return (yield from verdicts(policy.authorizer, subject, judged))
    asked = {
        i: one
        for i, one in enumerate(judged)
        if not is_private(policy, hits[i]) and passes_enforced_lists(policy, subject, one.metadata)
    }
    answers = yield from verdicts(policy.authorizer, subject, list(asked.values()))
    granted = {i for i, allowed in zip(asked, answers, strict=True) if allowed}
    mark = policy.owner_mark(subject)
    return [
        i in granted or (hit.owner == mark and not is_denied(subject, hit.metadata))
        for i, hit in enumerate(hits)
    ]


def as_judged(policy: Policy, subject: Subject, folders: Folders, hit: Hit) -> Hit:
    """The hit as the authorizer sees it, with its folders and expiry put into its lists."""
    if hit.metadata.keys().isdisjoint(FOLDER_KEYS):
        return hit
    metadata = as_lists(hit.metadata, reach_for(policy, subject, folders, hit), subject)
    return replace(hit, metadata=metadata)


def reach_for(policy: Policy, subject: Subject, folders: Folders, hit: Hit) -> Reach:
    tenant = policy.tenant_of(subject.attributes)
    if policy.tenant_of(hit.metadata) != tenant:  # another tenant's folders let no outsider in
        return Reach(denying=frozenset(list_in(hit.metadata, INHERITS)))
    return reach_of(folders, tenant, subject)


def is_private(policy: Policy, hit: Hit) -> bool:
    return hit.owner is not None and not policy.shares(hit.metadata)


def passes_enforced_lists(policy: Policy, subject: Subject, metadata: Mapping[str, Any]) -> bool:
    """A list that the user's authorizer does not claim is enforced here, and not ignored."""
    lists = policy.enforced_lists
    has_allow_list = any(key in lists and key in metadata for key in GRANTS)
    if has_allow_list and not is_granted(subject, metadata):
        return False
    return not is_denied(subject, metadata, lists.intersection(DENIALS))


def _is_of_one_write(row: Row) -> bool:
    """An update of metadata that races with a rewrite can pair old permissions with new text."""
    return not (row.text and row.origin.text) or digest(row.text) == row.origin.text


def _shown(row: Row, force: InForce) -> dict[str, Any]:
    if not force.changed:
        return row.metadata
    # Copies, since a reader may edit them, and the changes that they come from are kept in memory.
    shown = row.metadata | {
        k: v if k in ACL_KEYS else deepcopy(v) for k, v in force.changed.items()
    }
    return shown | {k: ListInForce(shown[k]) for k in LISTS if type(shown.get(k)) is list}


def _hit(row: Row, metadata: dict[str, Any]) -> Hit:
    kept = row.vector, row.attachment, row.owner, row.origin.source, row.origin.place
    return Hit(row.id, row.text, row.score, metadata, None, *kept)

"""Changes to stored chunks. Each reads and writes under the collection's write lock."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ntk_core._access.authorizers import DENIALS, Authorizer, tenant_name
from ntk_core._access.gate import Gate
from ntk_core._access.labels import StoreLabeller, permissions_in
from ntk_core._data.chunks import Chunk, Hit
from ntk_core._data.metadata import OWNER
from ntk_core._data.records import record_of
from ntk_core._errors import ForbiddenError, MissingPermissionsError, NotFoundError, show
from ntk_core._filters import EVERYTHING, Filter, In
from ntk_core._flow import Flow, run, wait, wait_to_the_end
from ntk_core._query.execute.browse import Browser
from ntk_core._write.ingest import Ingest
from ntk_core.backends.milvus._collection import Collection
from ntk_core.backends.milvus._journal import Journal, journalled
from ntk_core.backends.milvus._layout import Layout

T = TypeVar("T")
_ROWS_PER_REWRITE = 2000


def delete_ids(collection: Collection, ids: list[str]) -> Flow[None]:
    def erase(journal: Journal, layout: Layout | None) -> None:
        if layout:
            journal.erase(layout, ids)

    return _locked(collection, erase)


def delete_matching(
    collection: Collection, ids: list[str] | None, filter: Filter, owner: str | None
) -> Flow[None]:
    """With an owner, only that subject's uploads."""

    def erase(journal: Journal, layout: Layout | None) -> None:
        if layout:
            hits = _stored(collection, layout, ids, filter, owner)
            journal.erase(layout, [hit.id for hit in hits])

    return _locked(collection, erase)


def set_permissions(
    collection: Collection,
    authorizer: Authorizer,
    ids: list[str] | None,
    where: Filter,
    permissions: Mapping[str, Any],
    missing_ok: bool,
) -> Flow[list[str]]:
    grants = not permissions.keys() <= set(DENIALS)

    def checked(hits: Iterable[Hit]) -> list[str]:
        found = []
        for hit in hits:
            if hit.owner is not None and ids is None:
                continue
            if hit.owner and grants and not authorizer._complete({**hit.metadata, **permissions}):
                raise MissingPermissionsError(
                    f"To share the upload {show(hit.id)}, set all that its authorizer needs."
                )
            found.append(hit.id)
        if not missing_ok:
            _require_all(ids, found)
        return found

    def pages(layout: Layout) -> Iterator[list[Hit]]:
        """Whole rows, none of them until all have been checked."""

        def read(chosen: list[str]) -> list[Hit]:
            return run(collection.get(layout, chosen, vectors=True, latest=True))

        if ids is not None and len(ids) <= _ROWS_PER_REWRITE:  # one read serves both purposes
            checked(hits := read(ids))
            yield hits
        else:
            found = checked(_stored(collection, layout, ids, where, None))
            for start in range(0, len(found), _ROWS_PER_REWRITE):
                yield read(found[start : start + _ROWS_PER_REWRITE])

    def rewrite(journal: Journal, layout: Layout | None) -> list[str]:
        if layout is None:
            return checked([])
        for hits in filter(None, pages(layout)):
            changed = (replace(hit, metadata={**hit.metadata, **permissions}) for hit in hits)
            records = [record_of(hit, layout.capacity) for hit in changed]
            journal.write(records, np.array([hit.vector for hit in hits]))
        return journal.done

    return _locked(collection, rewrite)


def replace_source(
    collection: Collection, ingest: Ingest, old: Filter, chunks: Sequence[Chunk], owner: str | None
) -> Flow[list[str]]:
    """The new chunks are all checked and embedded before any old one goes."""
    labeller = ingest.labeller

    def old_chunks() -> list[Hit]:
        layout = run(collection.opened())
        hits = _stored(collection, layout, None, old, owner) if layout else ()
        return [hit for hit in hits if hit.owner == owner]

    def inherit_from(hits: list[Hit]) -> None:
        if isinstance(labeller, StoreLabeller):
            ingest.labeller = _inheriting(labeller, hits)

    def swap(journal: Journal) -> Flow[list[str]]:
        if chunks:
            inherit_from((yield from wait(old_chunks)))
        drafts = yield from wait(ingest.draft, chunks)
        vectors = yield from ingest.embed(drafts)

        def commit() -> None:
            with collection.write_lock:
                hits, kept = old_chunks(), {draft.record.id for draft in drafts}
                if isinstance(labeller, StoreLabeller):
                    new = [draft.record.stored for draft in drafts]
                    _refuse_other_tenants(labeller.authorizer, hits, new)
                if drafts:
                    inherit_from(hits)  # again: they may have been revoked during the embedding
                    ingest.commit(journal, drafts, vectors)
                if layout := collection.layout:
                    journal.erase(layout, [hit.id for hit in hits if hit.id not in kept])

        yield from wait_to_the_end(commit)
        return journal.done

    return journalled(collection, swap)


def _inheriting(labeller: StoreLabeller, old: list[Hit]) -> StoreLabeller:
    """New ids of an old document take its permissions: the defaults could be wider."""
    if not old or labeller.defaults is None:
        return labeller
    first, *rest = (permissions_in(labeller.authorizer, hit.metadata) for hit in old)
    return replace(labeller, defaults=first if all(other == first for other in rest) else {})


def _refuse_other_tenants(
    authorizer: Authorizer, old: list[Hit], new: list[dict[str, Any]]
) -> None:
    for key in authorizer._tenant_keys:
        before = {tenant_name(hit.metadata.get(key)) for hit in old} - {None}
        after = {tenant_name(metadata.get(key)) for metadata in new}
        if (new or len(before) > 1) and before - after:
            raise ForbiddenError(
                f"Another {key} has a source of this name, which would be deleted. Say whose is "
                f"meant: replace_source(source, documents, where={{{key!r}: ...}})."
            )


def _require_all(ids: list[str] | None, found: list[str]) -> None:
    fix = "Pass missing_ok=True if that is expected."
    if missing := sorted(set(ids or ()) - set(found)):
        raise NotFoundError(f"{len(missing)} of the ids are unknown: {show(missing[0])}. {fix}")
    if not found:
        raise NotFoundError(f"No chunk matches, so no permission was changed. {fix}")


def _stored(
    collection: Collection, layout: Layout, ids: list[str] | None, filter: Filter, owner: str | None
) -> Iterator[Hit]:
    within = EVERYTHING if owner is None else In(OWNER, owner)
    gate = Gate.unrestricted()
    browser = Browser(collection, layout, gate, within, filter, latest=True)

    def pages() -> Iterator[list[Hit]]:
        for start in range(0, len(ids or ()), _ROWS_PER_REWRITE):
            yield run(browser.get((ids or [])[start : start + _ROWS_PER_REWRITE]))
        while ids is None and not browser.finished:
            yield run(browser.next_page(text=False))

    return (hit for page in pages() for hit in page if owner in (None, hit.owner))


def _locked(collection: Collection, change: Callable[[Journal, Layout | None], T]) -> Flow[T]:
    def blocking(journal: Journal) -> T:
        with collection.write_lock:
            layout = run(collection.opened())
            collection.checked_settings()
            return change(journal, layout)

    return journalled(collection, lambda journal: wait_to_the_end(blocking, journal))

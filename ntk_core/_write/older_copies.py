"""What new rows mean for the stored rows of their documents. Nothing here touches Milvus."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from ntk_core._access.lists import are_alike, narrowest
from ntk_core._access.policy import Policy
from ntk_core._data.metadata import TYPES, to_json
from ntk_core._data.rows import Row

Document: TypeAlias = tuple[object, ...]


def document_key(row: Row, policy: Policy) -> Document:
    return row.origin.source, *policy.tenants_in(row.metadata).items()


def replaces_others(row: Row) -> bool:
    provenance = row.origin.provenance
    return bool(provenance.version and row.origin.source) and not provenance.is_whole


def superseded(
    new: Sequence[Row], old: Sequence[Row], versions: Mapping[str, Collection[str]], policy: Policy
) -> Iterator[Row]:
    """Rows of an earlier version, and those that this version is adding a second time.

    `versions` are all that the call brings, by source. They do not replace one another.
    """
    stored = by_document([row for row in old if row.origin.provenance.version], policy)
    for document, rows in by_document(list(filter(replaces_others, new)), policy).items():
        current, repeats = versions[rows[0].origin.source], set(map(_place, rows))
        earlier = [
            r for r in stored.get(document, ()) if r.origin.provenance.version not in current
        ]
        if not _are_more_pages(rows, earlier, policy):
            yield from earlier
        yield from (row for row in stored.get(document, ()) if _place(row) in repeats)


def narrowed_copies(new: Sequence[Row], old: Sequence[Row], policy: Policy) -> list[Row]:
    """Rows that a new one repeats in all but id and permissions, and now narrowed to those.

    An unsplit document deletes nothing, so it narrows the rows of its other versions instead.
    """
    unsplit = by_document(
        [r for r in new if r.origin.source and r.origin.provenance.is_whole], policy
    )
    by_text: dict[tuple[object, ...], list[Row]] = {}
    for row in new if old else ():
        if row.origin.source and not row.origin.provenance.version:
            by_text.setdefault((row.text, *document_key(row, policy)), []).append(row)
    copies = []
    for row in old:
        had = permissions = policy.permissions_in(row.metadata)
        for repeat in by_text.get((row.text, *document_key(row, policy)), ()):
            if _other_metadata(repeat, policy) == _other_metadata(row, policy):
                permissions = narrowest(permissions, policy.permissions_in(repeat.metadata))
        for whole in unsplit.get(document_key(row, policy), ()):
            if _is_other_version(row, whole):
                permissions = narrowest(permissions, policy.permissions_in(whole.metadata))
        if not are_alike(permissions, had):
            copies.append(replace(row, metadata=row.metadata | permissions))
    return copies


def by_document(rows: Sequence[Row], policy: Policy) -> dict[Document, list[Row]]:
    grouped: dict[Document, list[Row]] = {}
    for row in rows:
        grouped.setdefault(document_key(row, policy), []).append(row)
    return grouped


def _is_other_version(old: Row, new: Row) -> bool:
    was, now = old.origin.provenance, new.origin.provenance
    is_other_page = was.page and now.page and was.page != now.page
    return was.version not in ("", now.version) and not is_other_page


def _place(row: Row) -> tuple[object, ...]:
    provenance = row.origin.provenance
    return row.origin.text, provenance.version, provenance.page, provenance.position


def _are_more_pages(new: Sequence[Row], old: Sequence[Row], policy: Policy) -> bool:
    """Each page of a PDF has a hash of its own, and an index may add them over several calls."""
    new_pages, old_pages = ({row.origin.provenance.page for row in rows} for rows in (new, old))
    permissions = policy.permissions_in(new[0].metadata)
    return (
        "" not in new_pages | old_pages
        and new_pages.isdisjoint(old_pages)
        and all(are_alike(policy.permissions_in(row.metadata), permissions) for row in old)
    )


def _other_metadata(row: Row, policy: Policy) -> dict[str, Any]:
    if policy.permissions_from is not None:  # any key may be one that it reads
        return {}
    others = to_json({k: v for k, v in row.metadata.items() if k not in policy.hidden_keys})
    return {key: value for key, value in others.items() if key != TYPES}

"""From layout 1, whose rows knew nothing of their documents, to layout 2."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ntk_core._access.authorizers import remembered_authorizer
from ntk_core._access.follow import distinct_permissions, document_of
from ntk_core._access.lists import list_in
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Change
from ntk_core._data.chunks import Provenance
from ntk_core._data.metadata import lookup
from ntk_core._data.names import DENIALS
from ntk_core._data.rows import UNKNOWN_STRING, Origin, Row, digest, source_digest
from ntk_core._milvus.settings import Settings
from ntk_core._write.nodes import SOURCE_KEY, quotes_neighbours
from ntk_core._write.older_copies import Document, document_key

_UNKNOWN_VERSION = "?"  # which any version replaces


def _place(row: Row) -> int:
    """Layout 1 kept no order, but a splitter may have said where on which page a chunk starts."""
    start = (row.attachment or {}).get("start_char_idx", row.metadata.get("start_index"))
    page = str(row.metadata.get("page", row.metadata.get("page_label", 0)))
    if type(start) is not int or not 0 <= start < 2**30 or not re.fullmatch("[0-9]{1,6}", page):
        return 0
    return 1 + start + (int(page) << 30)


class Upgrade:
    """Takes the rows one by one, and notes their denials, which count as made by hand."""

    def __init__(self, settings: Settings) -> None:
        # Layout 1 has the tenant keys only as part of the authorizer's kind.
        in_kind = re.findall(r"\btenant\((.+?)\)", settings.authorizer or "")
        self._settings = replace(settings, tenant_keys=settings.tenant_keys or (*sorted(in_kind),))
        self._policy = Policy(remembered_authorizer(self._settings))
        self._source_keys = dict(settings.source_keys)
        self._sizes: dict[Document, int] = {}
        self._denied: dict[Document, list[Row]] = {}

    def row(self, old: Row) -> Row:
        is_node = old.attachment is not None
        usual_key = SOURCE_KEY if is_node else "source"
        key = self._source_keys.get(usual_key, usual_key)
        if source := source_digest(lookup(old.metadata, key), old.owner):
            self._source_keys[usual_key] = key
        provenance = Provenance()
        if is_node:
            provenance = Provenance(
                _UNKNOWN_VERSION, quotes_neighbours=quotes_neighbours(old.metadata)
            )
        # An index embeds a node together with some of its metadata.
        embedded = UNKNOWN_STRING if is_node else ""
        place = _place(old) if source else 0
        origin = Origin(source, digest(old.text), place, embedded=embedded, provenance=provenance)
        row = replace(old, origin=origin)

        document = document_key(row, self._policy) if source else ("", row.id)
        self._sizes[document] = self._sizes.get(document, 0) + 1
        if any(list_in(row.metadata, key) for key in DENIALS):
            permissions = self._policy.permissions_in(row.metadata)
            self._denied.setdefault(document, []).append(
                Row(row.id, "", permissions, row.owner, row.origin)
            )
        return row

    def settings(self) -> Settings:
        return replace(self._settings, source_keys=self._source_keys)

    def denials(self) -> Iterator[Change]:
        """For the document where all of its chunks deny a name, and otherwise for each chunk."""
        for document, rows in self._denied.items():
            is_all = bool(rows[0].origin.source) and len(rows) == self._sizes[document]
            for key in DENIALS:
                lists = [set(list_in(row.metadata, key)) for row in rows]
                shared = set.intersection(*lists) if is_all else set()
                if shared:
                    yield self._denial(rows, key, shared, is_for_document=True)
                for row, names in zip(rows, lists, strict=True):
                    if names - shared:
                        yield self._denial([row], key, names - shared, is_for_document=False)

    def _denial(
        self, rows: list[Row], key: str, names: set[str], *, is_for_document: bool
    ) -> Change:
        target = document_of(rows[0], self._policy)
        if not is_for_document:
            target = replace(target, chunk=rows[0].id, text=rows[0].origin.text)
        before = distinct_permissions(rows, self._policy)
        return Change(digest(f"{key} {target}"), 1, target, "deny", key, sorted(names), before)

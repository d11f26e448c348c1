"""Changing metadata that is neither a permission nor the source. Nothing is embedded."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ntk_core._access.given import given_permissions
from ntk_core._access.loaders import lookalike_in
from ntk_core._data.fields import check_values
from ntk_core._data.metadata import lookup, plain
from ntk_core._data.records import Record, check_size
from ntk_core._data.rows import CLOSED, Row
from ntk_core._errors import (
    ChunkError,
    InvalidPermissionsError,
    MilvusError,
    OptionError,
    show,
    wrap_errors,
)
from ntk_core._filters import Filter
from ntk_core._flow import Flow
from ntk_core._milvus import fetch
from ntk_core._write.drafts import naming_the_chunk
from ntk_core._write.journal import Journal
from ntk_core._write.nodes import SOURCE_KEY
from ntk_core._write.reindex import record_under, reindex, update_surviving
from ntk_core._write.select import require_all, selected
from ntk_core._write.writer import Writer, in_one_step


def update_metadata(
    writer: Writer,
    ids: list[str] | None,
    where: Filter,
    values: Mapping[str, Any],
    missing_ok: bool,
) -> Flow[int]:
    collection, policy = writer.collection, writer.policy
    if not values:
        raise OptionError("Name one or more metadata keys to change.")
    if key := next(iter(policy.hidden_keys.intersection(values)), None) or lookalike_in(values):
        raise InvalidPermissionsError(
            f"{key} holds permissions, or looks as if it does. Change those with set_permissions."
        )

    def step(journal: Journal) -> int:
        layout = collection.current()
        has_text = bool(collection.settings().searchable)  # then its words are weighed again
        rows = (
            selected(collection, layout, ids, where, writer.owner, text=has_text) if layout else []
        )
        rows = [row for row in rows if row.owner == writer.owner or ids is not None]
        if not missing_ok:
            require_all(ids, rows)
        if layout is None:
            return 0
        changes = collection.changes_for_writing(rows)

        def record(old: Row) -> Record:
            with naming_the_chunk(old.id, old.metadata):
                made = record_under(changes, _updated(writer, old, values), layout.version)
                check_size(made, layout.capacity)
                check_values(collection.fields, made.stored)
            return made

        records = update_surviving(journal, layout, list(map(record, rows)), "other metadata")
        journal.done = [record.row.id for record in records]
        if not collection.has_one_writer:
            reindex(journal, layout, records, are_sent=True)
            _require_no_rewrite(rows, fetch.get(collection, layout, journal.done, latest=True))
        return len(records)

    return in_one_step(writer, step, "update_metadata")


def _require_no_rewrite(before: list[Row], after: list[Row]) -> None:
    was_open = {row.id for row in before if row.origin.interim != CLOSED}
    if closed := [row.id for row in after if row.origin.interim == CLOSED and row.id in was_open]:
        raise MilvusError(
            f"Another process wrote {show(closed[0])} at the same moment, so its permissions are "
            "in doubt and nobody can read it. Sync it, or add it again."
        )


def _updated(writer: Writer, old: Row, values: Mapping[str, Any]) -> Row:
    metadata = {**old.metadata, **values}
    source_keys = {
        writer.source_key,
        SOURCE_KEY,
        *writer.collection.settings().source_keys.values(),
    }
    for key in source_keys:
        if lookup(metadata, key) != lookup(old.metadata, key):
            raise ChunkError(f"{key} names its document. To rename that, use sync or add it again.")

    function = writer.policy.permissions_from if old.owner is None else None
    given_permissions(
        replace(writer.policy, permissions_from=function), metadata
    )  # for misspellings
    with wrap_errors(InvalidPermissionsError, "permissions_from"):
        differs = function is not None and repr(function(metadata)) != repr(function(old.metadata))
    if differs:
        raise InvalidPermissionsError(
            "permissions_from would give it other permissions. Sync it, or add it again."
        )
    # It is no longer what its transformations made, so the next sync must run them again.
    provenance = old.origin.provenance._replace(size=0)
    # A sync's `where` must still find it, or this copy would keep its permissions for ever.
    ingested = {key: _if_short(plain(old.metadata.get(key))) for key in values}
    overwritten = ingested | dict(old.origin.overwritten or {}) if old.origin.source else None
    origin = old.origin._replace(provenance=provenance, overwritten=overwritten)
    return replace(old, metadata=metadata, origin=origin)


def _if_short(value: Any) -> Any:
    """Nothing is synced by a long text, and keeping one would take the room of its successor."""
    return value if len(repr(value)) <= 2_048 else None

"""A store's writes, from their arguments to the flows of `_write`."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

from ntk_core._access.by_hand import Command
from ntk_core._access.given import clean_permissions
from ntk_core._access.policy import HiddenKeys
from ntk_core._checks import chunk_ids, flag, is_many, is_text
from ntk_core._data.chunks import Chunk
from ntk_core._data.metadata import lookup
from ntk_core._data.rows import source_name
from ntk_core._errors import ChunkError, FilterError, MissingPermissionsError, OptionError, show
from ntk_core._filters import EVERYTHING, And, Filter, In, Leaf, SameSource, map_leaves
from ntk_core._flow import Flow
from ntk_core._query.bind.filter import bind_filter
from ntk_core._query.parse.filter import parse_filter
from ntk_core._write import add, change, delete, metadata
from ntk_core._write.drafts import listed, with_metadata, zip_columns
from ntk_core._write.folders import cleaned
from ntk_core._write.sync import run as syncing
from ntk_core._write.sync.report import SyncReport
from ntk_core._write.writer import Writer


class Keep(Enum):
    """The default of a permission that a call does not name. None would be a likely mistake."""

    KEEP = "keep"

    def __repr__(self) -> str:
        return "KEEP"


def remove(writer: Writer, ids: Any, filter: Any) -> Flow[None]:
    if ids is None and filter is None:
        raise OptionError("Say what to delete, by ids or by a filter.")
    narrowed = EVERYTHING if filter is None else _selecting(writer, filter, "deleted")
    return delete.delete(writer, None if ids is None else chunk_ids(ids), narrowed)


def replace_source(
    writer: Writer, source: Any, chunks: Iterable[Chunk], key: str | None, where: Any
) -> Flow[list[str]]:
    key = key or writer.source_key
    named = same_source(key, source)
    old = _bound(writer, named)
    if where is not None:
        old = And(old, _selecting(writer, where, "replaced"))

    def of_this_source(chunk: Chunk) -> Chunk:
        if not isinstance(chunk, Chunk) or not isinstance(chunk.metadata, Mapping):
            return chunk  # to be refused like any other
        if lookup(chunk.metadata, key) is None:
            return with_metadata(chunk, {key: source})
        if not named.matches(chunk.metadata):
            raise ChunkError(
                f"A chunk has the {key} {show(lookup(chunk.metadata, key))}, not {show(source)}."
            )
        return chunk

    return add.replace_source(writer, old, listed(zip_columns(of_this_source, chunks)))


def same_source(key: str, source: Any) -> Filter:
    if source_name(source) is None:
        raise FilterError(
            f"A source is a non-empty string, a path or a number; got {show(source)}."
        )
    return SameSource(key, [source if is_text(source) else source_name(source)], whole=True)


def by_hand(
    writer: Writer, verb: Any, ids: Any, where: Any, missing_ok: bool, given: Mapping[str, Any]
) -> Flow[int]:
    chosen, filter = _chosen(writer, ids, where)
    permissions = stated(given)
    if verb != "reset":
        permissions = clean_permissions(writer.policy, permissions)
    command = Command(verb, permissions)
    return change.change(writer, command, chosen, filter, flag(missing_ok, "missing_ok"))


def update_metadata(
    writer: Writer, ids: Any, where: Any, missing_ok: bool, values: Mapping[str, Any]
) -> Flow[int]:
    chosen, filter = _chosen(writer, ids, where)
    return metadata.update_metadata(writer, chosen, filter, values, flag(missing_ok, "missing_ok"))


def sync(
    writer: Writer, items: Any, delete_missing: bool, where: Any, folders: Any, dry_run: bool
) -> Flow[SyncReport]:
    scope = EVERYTHING if where is None else _selecting(writer, where, "synced")
    deletes, is_dry = flag(delete_missing, "delete_missing"), flag(dry_run, "dry_run")
    tree = [] if folders is None else cleaned(writer.policy, folders, {})
    return syncing.sync(writer, items, scope, tree, deletes, is_dry)


def stated(given: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in given.items() if value is not Keep.KEEP}


def named(prefix: str, users: Any, groups: Any) -> dict[str, Any]:
    """`users=` and `groups=` under the keys of their lists."""
    lists = {f"{prefix}_users": users, f"{prefix}_groups": groups}
    lists = {key: list(names) if is_many(names) else names for key, names in lists.items()}
    if not (given := {key: names for key, names in lists.items() if names != []}):
        raise MissingPermissionsError("Name one or more users= or groups=.")
    return given


def _chosen(writer: Writer, ids: Any, where: Any) -> tuple[list[str] | None, Filter]:
    if (ids is None) == (where is None):
        raise OptionError("Say which chunks to change, by either ids or where.")
    if ids is None:
        return None, _selecting(writer, where, "changed")
    return chunk_ids(ids), EVERYTHING


def _selecting(writer: Writer, given: Any, fate: str) -> Filter:
    source_keys = {writer.source_key, writer.usual_source_key}

    def in_any_spelling(leaf: Leaf) -> Filter:
        if type(leaf) is In and leaf.key in source_keys and not leaf.moments:
            return SameSource(leaf.key, leaf.values, whole=leaf.whole)
        return leaf

    bound = _bound(writer, map_leaves(parse_filter(given), in_any_spelling))
    if bound == EVERYTHING:
        raise FilterError(f"This filter is empty, so every chunk would be {fate}. Narrow it.")
    return bound


def _bound(writer: Writer, filter: Filter) -> Filter:
    hidden = HiddenKeys(writer.policy.hidden_keys) if writer.subject else HiddenKeys()
    return bind_filter(filter, writer.collection.fields, hidden)

"""What a collection remembers of its authorizer, and changing that."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ntk_core._access.policy import Policy
from ntk_core._data.metadata import splits
from ntk_core._errors import OptionError, show
from ntk_core._flow import Flow
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.settings import Settings, new_generation, parse_searchable
from ntk_core._write.journal import Journal
from ntk_core._write.writer import Writer, in_one_step


def settings_of(policy: Policy, settings: Settings) -> Settings:
    traits = policy.traits
    return replace(
        settings,
        authorizer=traits.kind,
        access_keys=tuple(sorted(traits.keys)),
        tenant_keys=traits.tenant_keys,
        is_exact=traits.is_exact,
    )


def searchable_under(policy: Policy, given: Any) -> dict[str, float] | None:
    searchable = parse_searchable(given)
    _refuse_searchable_permissions(policy, searchable)
    return searchable


def _refuse_searchable_permissions(policy: Policy, searchable: Mapping[str, float] | None) -> None:
    for key in searchable or ():
        if any(map(policy.hides, (key, *(head for head, _ in splits(key))))):
            raise OptionError(
                f"{show(key)} holds permissions and cannot be searchable: a subject could then "
                "search for who else may read a chunk."
            )


def change_authorizer(
    writer: Writer, policy: Policy, switch: Callable[[Collection], None]
) -> Flow[None]:
    """`switch` gets a handle for the new authorizer. Every older one stops, as CONFIG_MISMATCH."""
    old, generation = writer.collection, new_generation(is_a_change=True)

    def step(journal: Journal) -> None:
        _refuse_searchable_permissions(policy, old.settings().searchable)
        if layout := old.layout:
            old.remember(
                layout, replace(settings_of(policy, layout.settings), generation=generation)
            )
        journal.has_written = True
        switch(old.expecting(replace(settings_of(policy, old.wanted), generation=generation)))
        if old.companion is not None:
            old.companion.announce_authorizer(old.connection, generation)

    return in_one_step(writer, step, "change_authorizer")

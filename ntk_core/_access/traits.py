"""All that a store needs to know about an authorizer, apart from its verdicts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ntk_core._checks import is_many, is_text
from ntk_core._data.names import DENIALS, GRANTS
from ntk_core._errors import OptionError


@dataclass(frozen=True)
class AuthorizerTraits:
    """What a store knows about an authorizer, so as to guard what is written for it.

    `Authorizer.traits` works these out from `keys`. Override it to say more:

        @property
        def traits(self):
            return dataclasses.replace(super().traits, tenant_keys=("org",))

    Attributes:
        kind: What a collection remembers. It refuses an authorizer of another kind.
        keys: The metadata keys that hold permissions.
        required: The ways for a chunk to say who may read it. It must have every key of one.
        tenant_keys: The keys that keep tenants apart. Each is also an attribute of a subject.
            Two tenants' documents of one name are distinct, and no add moves an id between them.
        own_lists: The access lists whose meaning is left to `check`. The store enforces the others.
        is_exact: `filter_for` passes just what `check` allows, `check` reads nothing but `keys`
            and never waits, and `kind` tells this rule from any other. Chains may then run inside
            Milvus.
    """

    kind: str
    keys: tuple[str, ...] = ()
    required: tuple[frozenset[str], ...] = (frozenset(),)
    tenant_keys: tuple[str, ...] = ()
    own_lists: frozenset[str] = frozenset()
    is_exact: bool = False

    def is_complete(self, permissions: Mapping[str, Any]) -> bool:
        """Whether these permissions say who may read."""
        return any(permissions.keys() >= keys for keys in self.required)


def traits_of_keys(keys: Any, name: str = "custom") -> AuthorizerTraits:
    names = key_names(keys)
    enough = tuple(frozenset([key]) for key in names if key not in DENIALS)
    return AuthorizerTraits(
        kind(name, names), names, enough or (frozenset(),), own_lists=frozenset(GRANTS) & {*names}
    )


def key_names(keys: Any) -> tuple[str, ...]:
    names = tuple(keys) if is_many(keys) else (keys,)
    if not all(is_text(name) and name for name in names):
        raise OptionError("An authorizer's keys must be the names of metadata keys.")
    return names


def kind(name: str, parts: Iterable[str]) -> str:
    return f"{name}({', '.join(sorted(parts))})"

"""The names in the claims of a verified OpenID Connect token."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from ntk_core import _limits
from ntk_core._checks import is_many, is_text
from ntk_core._data.metadata import lookup
from ntk_core._errors import OptionError, show, wrap_errors

Parents: TypeAlias = Mapping[str, str | Iterable[str]] | Callable[[str], str | Iterable[str] | None]


def id_in(claims: Mapping[str, Any], id_claim: str) -> str:
    if not isinstance(claims, Mapping):
        raise OptionError(f"claims must be the dict of a verified token; got {show(claims)}.")
    id = lookup(claims, id_claim)
    if not (is_text(id) or type(id) is int):
        raise OptionError(f"The token has no {show(id_claim)} claim that could name a subject.")
    if id_claim == "email" and claims.get("email_verified") is not True:
        raise OptionError(
            "The token's email is not verified, so anyone could have claimed it. Use another "
            "id_claim."
        )
    return str(id)


def groups_in(claims: Mapping[str, Any], groups_claim: str) -> Any:
    elsewhere = claims.get("_claim_names") or {}
    if claims.get("hasgroups") or "groups" in elsewhere or groups_claim in elsewhere:
        raise OptionError(
            "The token says that its groups were left out, so a deny list could miss this "
            "subject. Fetch them from the identity provider, and call Subject(id, groups)."
        )
    groups = lookup(claims, groups_claim)
    return () if groups is None else groups


def with_ancestors(groups: Iterable[str], parents: Parents) -> set[str]:
    if not (callable(parents) or isinstance(parents, Mapping)):
        raise OptionError(
            "parents must be a dict or a function, from a group to those that hold it."
        )
    found, queue = set(groups), list(groups)
    while queue:
        group = queue.pop()
        with wrap_errors(OptionError, "parents"):
            given: Any = parents(group) if callable(parents) else parents.get(group)
            holders = list(given) if is_many(given) else [] if given is None else [given]
        if not all(map(is_text, holders)):
            raise OptionError("parents must give one group's name, or a list of names.")
        queue += set(holders) - found
        found.update(holders)
        _limits.at_most(_limits.GROUPS, len(found), "A subject's groups")
    return found

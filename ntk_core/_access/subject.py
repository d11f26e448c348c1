"""Who is asking."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from enum import Enum
from itertools import islice
from types import MappingProxyType
from typing import Any, NoReturn, TypeAlias

from ntk_core import _limits
from ntk_core._checks import is_many, is_text
from ntk_core._data.names import EVERYONE, is_json, looks_like_several
from ntk_core._errors import MissingSubjectError, OptionError, SubjectConflictError


class Subject:
    """The person or service that a query runs as. Immutable.

    Args:
        id: The name that `allowed_users` and `denied_users` are compared with.
        groups: One group, or a list of them.
        attributes: Anything else that an authorizer reads, such as `{"tenant": "acme"}`.

    Raises:
        OptionError: A name is blank or "*", or one string looks like several groups.

    Example:
        >>> bob = Subject("bob@example.com", groups=["eng", "staff"])
    """

    # Not a dataclass, and without a `__dict__`: tracers dump those, and groups belong in no trace.
    __slots__ = ("attributes", "groups", "id")
    id: str
    groups: frozenset[str]
    attributes: Mapping[str, Any]

    def __init__(
        self,
        id: str,
        groups: str | Iterable[str] = (),
        attributes: Mapping[str, Any] | None = None,
    ) -> None:
        names: list[Any] = list(islice(groups, _limits.GROUPS + 1)) if is_many(groups) else [groups]
        _limits.at_most(_limits.GROUPS, len(names), "A subject's groups")
        if not all(is_text(name) and name not in ("", EVERYONE) for name in (id, *names)):
            raise OptionError(
                "A subject's id and each of its groups must be a non-empty string other than '*'. "
                "Convert a numeric id with str()."
            )
        is_unsplit = isinstance(groups, str) and looks_like_several(groups, of_groups=True)
        if is_unsplit or any(is_json(name) for name in names if "[" in name or "{" in name):
            raise OptionError(
                "groups is one string that looks like several, or holds JSON text, so no list "
                "would match it. Pass a list of names. Inside a list, a comma is part of the name."
            )
        if not isinstance(attributes, Mapping | None):
            raise OptionError("A subject's attributes must be a dict.")
        # Arrays become lists, so that two subjects can be compared.
        own = {
            k: v.tolist() if getattr(v, "ndim", 0) == 1 else v
            for k, v in (attributes or {}).items()
        }
        object.__setattr__(self, "id", str.__str__(id))
        object.__setattr__(self, "groups", frozenset(map(str.__str__, names)))
        object.__setattr__(self, "attributes", MappingProxyType(deepcopy(own)))

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("A Subject cannot be changed; make a new one.")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Subject) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self.id, self.groups))

    def __reduce__(self) -> tuple[Any, ...]:
        return Subject, (self.id, self.groups, dict(self.attributes))

    def __repr__(self) -> str:
        return f"Subject({self.id!r})"


class Unrestricted(Enum):
    """The reader behind `store.unrestricted()`."""

    READER = "unrestricted"


Reader: TypeAlias = Subject | Unrestricted


def agreed_subject(*claims: object) -> Subject | None:
    """The one subject that all claims name, or None if there is no claim."""
    agreed = None
    for claim in claims:
        if claim is None:
            continue
        if not isinstance(claim, Subject):
            raise MissingSubjectError(
                f"A subject must be a Subject(id, groups=[...]), not a {type(claim).__name__}."
            )
        if agreed is not None and claim != agreed:
            raise SubjectConflictError(
                "This call names two subjects that differ in id, groups or attributes. A view, "
                "subject= and the config must agree; start again from the store to change subject."
            )
        agreed = claim
    return agreed


def required_subject(*claims: object) -> Subject:
    subject = agreed_subject(*claims)
    if subject is None:
        raise MissingSubjectError(
            "This read has no subject. Use store.for_subject(s), or pass subject=s (LangChain: "
            'config={"configurable": {"subject": s}}; LlamaIndex: vector_store_kwargs='
            '{"subject": s}). Wrappers may drop those, but not a view. store.unrestricted() '
            "reads everything."
        )
    return subject

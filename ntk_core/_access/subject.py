"""Who is asking."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from enum import Enum
from itertools import islice
from types import MappingProxyType
from typing import Any, NamedTuple, NoReturn, TypeAlias

from ntk_core import _limits
from ntk_core._access import claims as token
from ntk_core._checks import is_many, is_text
from ntk_core._data.names import EVERYONE, is_json, looks_like_several
from ntk_core._errors import MissingSubjectError, OptionError, SubjectConflictError


class Identity(NamedTuple):
    """All of a subject that access lists are compared with."""

    users: frozenset[str]
    groups: frozenset[str]
    unproven: frozenset[str]
    """Names that the user may have. They count for denials alone."""


class Subject:
    """The person or service that a query runs as. Immutable.

    Args:
        id: The name that `allowed_users` and `denied_users` are compared with.
        groups: One group, or a list of them.
        attributes: Anything else that an authorizer reads, such as `{"tenant": "acme"}`.
        aliases: Other names of the same user, such as an e-mail address. They own no uploads.

    Raises:
        OptionError: A name is blank or "*", or one string looks like several groups.

    Examples:
        >>> bob = Subject("bob@example.com", groups=["eng", "staff"])
    """

    # Not a dataclass, and without a `__dict__`: tracers dump those, and groups belong in no trace.
    __slots__ = ("_unproven", "aliases", "attributes", "groups", "id")
    id: str
    groups: frozenset[str]
    attributes: Mapping[str, Any]
    aliases: frozenset[str]
    _unproven: frozenset[str]

    def __init__(
        self,
        id: str,
        groups: str | Iterable[str] = (),
        attributes: Mapping[str, Any] | None = None,
        aliases: str | Iterable[str] = (),
    ) -> None:
        if not _is_a_name(id):
            raise OptionError(_NOT_A_NAME)
        if not isinstance(attributes, Mapping | None):
            raise OptionError("A subject's attributes must be a dict.")
        # Arrays become lists, so that two subjects can be compared.
        own = {
            k: v.tolist() if getattr(v, "ndim", 0) == 1 else v
            for k, v in (attributes or {}).items()
        }
        object.__setattr__(self, "id", str.__str__(id))
        object.__setattr__(self, "groups", _names(groups, "groups"))
        object.__setattr__(self, "attributes", MappingProxyType(deepcopy(own)))
        object.__setattr__(self, "aliases", _names(aliases, "aliases") - {id})
        self.__setstate__(frozenset())

    @staticmethod
    def from_claims(
        claims: Mapping[str, Any],
        id_claim: str = "sub",
        groups_claim: str = "groups",
        parents: token.Parents | None = None,
        *,
        attributes: Mapping[str, Any] | None = None,
    ) -> "Subject":
        """Make a subject from the claims of an OpenID Connect token that you have verified.

        The e-mail address always counts for deny lists. It is an alias, and so counts for allow
        lists too, only if `email_verified` is True.

        Args:
            claims: The token's claims.
            id_claim: The one that names the user.
            groups_claim: The one that lists their groups. It may be a dotted path.
            parents: For nested groups: a dict or a function, from a group to those that hold it.
            attributes: As for the constructor.

        Raises:
            OptionError: The id is missing, or the token says that its groups were left out.

        Examples:
            >>> Subject.from_claims(claims, parents={"payroll": "hr", "hr": "staff"})
        """
        id, groups = (
            token.id_in(claims, id_claim),
            _names(token.groups_in(claims, groups_claim), "groups"),
        )
        email = claims.get("email") or []
        emails = _names([email] if isinstance(email, str) else email, "e-mail addresses")
        is_verified = claims.get("email_verified") is True
        subject = Subject(
            id,
            groups if parents is None else token.with_ancestors(groups, parents),
            attributes,
            emails if is_verified else (),
        )
        subject.__setstate__(frozenset() if is_verified else emails)
        return subject

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("A Subject cannot be changed; make a new one.")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Subject) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self.id, self.groups, self.aliases))

    def __reduce__(self) -> tuple[Any, ...]:
        names = (self.id, self.groups, dict(self.attributes), self.aliases)
        return Subject, names, self._unproven or None

    def __setstate__(self, unproven: frozenset[str]) -> None:
        object.__setattr__(self, "_unproven", unproven)

    def __repr__(self) -> str:
        return f"Subject({self.id!r})"

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        """JSON is never taken for a subject, since a client or a model may have written it.

        A dump has the id alone, which keeps groups out of checkpoints and traces.
        """
        dump = {"type": "function-plain", "function": lambda subject: {"id": subject.id}}
        return {"type": "is-instance", "cls": cls, "serialization": dump}

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        properties = {"id": {"type": "string"}}
        return {"title": cls.__name__, "type": "object", "properties": properties, "readOnly": True}


class Audience(Subject):
    """Several subjects who will all see one answer, as in a chat channel.

    It stands wherever a subject reads, and reads only what every member may. It cannot write.

    Args:
        *members: One or more subjects, or one list of them.

    Raises:
        OptionError: There is no member, or one is not a `Subject`.

    Examples:
        >>> store.find("pay", subject=Audience(alice, bob))
    """

    __slots__ = ("members",)
    members: tuple[Subject, ...]

    def __init__(self, *members: Subject | Iterable[Subject]) -> None:
        parts: Any = members
        given = [one for part in parts for one in (part if is_many(part) else [part])]
        if not given or not all(isinstance(one, Subject) for one in given):
            raise OptionError("An Audience needs one or more members, each a Subject.")
        distinct = dict.fromkeys(member for one in given for member in members_of(one))
        _limits.at_most(_limits.AUDIENCE, len(distinct), "Members of an audience")
        ordered = tuple(sorted(distinct, key=lambda member: member.id))
        super().__init__(" + ".join(member.id for member in ordered))
        object.__setattr__(self, "members", ordered)

    def __reduce__(self) -> tuple[Any, ...]:
        return Audience, self.members

    def __repr__(self) -> str:
        return f"Audience({', '.join(map(repr, self.members))})"


def members_of(subject: Subject) -> tuple[Subject, ...]:
    return subject.members if isinstance(subject, Audience) else (subject,)


def identity_of(subject: Subject) -> Identity:
    return Identity(subject.aliases | {subject.id}, subject.groups, subject._unproven)


def _names(given: Any, what: str) -> frozenset[str]:
    names: list[Any] = list(islice(given, _limits.GROUPS + 1)) if is_many(given) else [given]
    _limits.at_most(_limits.GROUPS, len(names), f"A subject's {what}")
    if not all(map(_is_a_name, names)):
        raise OptionError(_NOT_A_NAME)
    is_unsplit = isinstance(given, str) and looks_like_several(given, of_groups=what == "groups")
    if is_unsplit or any(is_json(name) for name in names if "[" in name or "{" in name):
        raise OptionError(
            f"{what} is one string that looks like several, or holds JSON text, so no list "
            "would match it. Pass a list of names. Inside a list, a comma is part of the name."
        )
    return frozenset(map(str.__str__, names))


def _is_a_name(name: Any) -> bool:
    return is_text(name) and name not in ("", EVERYONE)


_NOT_A_NAME = (
    "A subject's id, and each of its groups and aliases, must be a non-empty string other than "
    "'*'. Convert a numeric id with str()."
)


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
            'config={"configurable": {"subject": s}}, or an agent\'s context=s; LlamaIndex: '
            'vector_store_kwargs={"subject": s}, or an agent\'s memory=CheckedMemory(store, s)), '
            "where s is a Subject. Wrappers may drop those, but not a view."
        )
    return subject

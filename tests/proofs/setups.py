"""The people, and the ways to set a store up. Each rule is an authorizer, and what it means."""

from collections.abc import Callable
from typing import NamedTuple

from ntk_core import (
    AllOf,
    AnyOf,
    FunctionAuthorizer,
    In,
    MetadataACLAuthorizer,
    Subject,
    TenantAuthorizer,
)

GROUPS = [f"grp-{letter}" for letter in "abcdef"]
SUBJECTS = [
    Subject("ann", GROUPS[:1], {"tenant": "north", "level": 2}),
    Subject("ben", GROUPS[1:3], {"tenant": "north", "level": 1}),
    Subject("cy", [], {"tenant": "north", "level": 0}),
    Subject("di", GROUPS[2:], {"tenant": "south", "level": 1}),
    Subject("ed", GROUPS[:2], {"tenant": "south", "level": 2}),
]
USERS = [subject.id for subject in SUBJECTS]
TENANTS = ["north", "south"]
DEFAULTS = {"allowed_groups": ["*"], "denied_groups": ["grp-c"]}


def is_cleared(subject, level, margin=0):
    return level is not None and subject.attributes["level"] >= level + margin


def is_listed(subject, permissions):
    return permissions.allows(subject) and not permissions.denies(subject)


def by_level(margin=0, *, has_filter=True):
    def check(subject, hits):
        return [is_cleared(subject, hit.metadata.get("level"), margin) for hit in hits]

    def filter_for(subject):
        return In("level", list(range(subject.attributes["level"] + 1)))

    return FunctionAuthorizer(check, filter_for if has_filter else None, keys="level")


def all_but_cy():
    return FunctionAuthorizer(lambda subject, hits: [subject.id != "cy"] * len(hits))


class Rule(NamedTuple):
    authorizer: Callable
    allows: Callable  # (subject, permissions). The model keeps tenants apart itself.
    takes_grants: bool = True


ACL = MetadataACLAuthorizer
RULES = {
    "lists": Rule(ACL, is_listed),
    "lists, but not cy": Rule(
        lambda: AllOf(ACL(), all_but_cy()), lambda s, p: is_listed(s, p) and s.id != "cy"
    ),
    "tenant and lists": Rule(lambda: AllOf(TenantAuthorizer(), ACL()), is_listed),
    "tenant and lists, but not cy": Rule(
        lambda: AllOf(TenantAuthorizer(), ACL(), all_but_cy()),
        lambda s, p: is_listed(s, p) and s.id != "cy",
    ),
    "lists and level": Rule(
        lambda: AllOf(ACL(), by_level()), lambda s, p: is_listed(s, p) and is_cleared(s, p.level)
    ),
    "lists or level": Rule(
        lambda: AnyOf(ACL(), by_level()), lambda s, p: is_listed(s, p) or is_cleared(s, p.level)
    ),
    # These two do not claim the lists, so the store enforces them.
    "level": Rule(by_level, lambda s, p: is_listed(s, p) and is_cleared(s, p.level), False),
    "higher level": Rule(
        lambda: by_level(1, has_filter=False),
        lambda s, p: is_listed(s, p) and is_cleared(s, p.level, 1),
        False,
    ),
}


class Setup(NamedTuple):
    rules: tuple  # it starts with the first, and `change_authorizer` moves among them
    defaults: dict | None = None
    has_tenants: bool = False
    has_levels: bool = False


_LISTS, _TENANTS = tuple(RULES)[:2], tuple(RULES)[2:4]
SETUPS = {
    "lists": Setup(_LISTS),
    "defaults": Setup(_LISTS, DEFAULTS),
    "tenants": Setup(_TENANTS, DEFAULTS, has_tenants=True),
    "AllOf": Setup(("lists and level", "lists or level", "level"), has_levels=True),
    "AnyOf": Setup(("lists or level", "lists and level"), DEFAULTS | {"level": 2}, has_levels=True),
    "custom": Setup(("level", "higher level", "lists and level"), has_levels=True),
}

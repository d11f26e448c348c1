"""Which permissions a chunk is stored with, given what is stored already."""

import pytest

from ntk_core import AllOf, FunctionAuthorizer, MetadataACLAuthorizer, TenantAuthorizer
from ntk_core._access.decide import Stored, decide
from ntk_core._access.given import ListInForce, given_permissions
from ntk_core._access.lists import are_alike
from ntk_core._access.loaders import lookalike_in
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Changes
from ntk_core._data.rows import NEVER_SAID
from tests.rows import LATER, POLICY, THEN, change, groups, row
from tests.support import PUBLIC, refused

LISTS = MetadataACLAuthorizer()
DEFAULTS = Policy(LISTS, PUBLIC)
TENANTS = AllOf(TenantAuthorizer(), LISTS)


def reading(*keys):
    return FunctionAuthorizer(lambda *_: [], keys=keys)


def decided(metadata, old=None, changes=(), policy=POLICY, **stored):
    chunk = row("1", "x", said=metadata, written=LATER)
    same_id = row("1", "old", said=old, said_at=1) if isinstance(old, dict) else old
    around = Stored(Changes(changes), same_id, **stored)
    return decide(chunk, given_permissions(policy, metadata), around, policy, by_subject=False)


def as_read(**lists):
    return {key: ListInForce(names) for key, names in lists.items()}


def test_lists_that_are_written_back_as_they_were_read_stay_what_ingest_said():
    changes = [change("grant", value=["C"]), change("deny")]
    read = as_read(allowed_groups="ABC", denied_users="a") | {"readable_until": 5}
    stored = decided(read, groups("AB"), changes)
    assert (stored.metadata, stored.origin.said) == ({**groups("AB"), "readable_until": 5}, 1)


def test_lists_that_were_read_under_a_denial_since_lifted_can_only_narrow():
    stored = decided(as_read(allowed_groups="AB", denied_users="a"), groups("AB"))
    assert stored.metadata == {**groups("AB"), "denied_users": ["a"]}
    assert stored.origin.said == NEVER_SAID


def test_lists_that_were_read_back_are_kept_where_ingest_gave_none():
    policy = Policy(reading("level"))
    stored = decided({"level": 1, **as_read(allowed_groups="A")}, {"level": 1}, policy=policy)
    assert stored.metadata == {"level": 1, **groups("A")}


@pytest.mark.parametrize(
    "restrictions",
    [
        {"denied_users": "a"},
        {"denied_users": "a", "denied_groups": "A", "requires_access": "f", "readable_until": 5},
    ],
)
def test_restrictions_alone_do_not_turn_an_upload_into_a_shared_chunk(restrictions):
    upload, policy = row("1", said={}, owner="o"), Policy(reading())
    with refused("MISSING_PERMISSIONS", "private upload"):
        decided(restrictions, upload, policy=policy)
    assert decided({**restrictions, **groups("A")}, upload, policy=policy).owner is None


def test_nor_do_permissions_that_the_defaults_would_have_to_complete():
    policy = Policy(TENANTS, {"tenant": "x", **PUBLIC})
    with refused("MISSING_PERMISSIONS", "private upload"):
        decided({"tenant": "x"}, row("1", said={}, owner="o"), policy=policy)


def test_an_allow_list_takes_the_place_of_all_of_the_defaults_and_keeps_their_tenant():
    stored = decided({"allowed_users": "a"}, policy=Policy(TENANTS, {"tenant": "x", **PUBLIC}))
    assert (stored.metadata, stored.origin.said) == ({"tenant": "x", "allowed_users": ["a"]}, LATER)


def test_permissions_that_are_filled_in_are_no_news_from_ingest():
    assert decided({}, policy=DEFAULTS).origin.said == NEVER_SAID
    assert decided({}, groups("A"), policy=DEFAULTS).origin.said == 1


def test_a_refusal_names_the_keys_that_could_let_a_reader_in():
    with refused("MISSING_PERMISSIONS", r"\(allowed_users, allowed_groups\)"):
        decided({})


def identities(names):
    return {"authorized_identities": list(names)}


def both_lists(names):
    return {"allowed_users": list(names), "allowed_groups": list(names)}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (identities("AB") | both_lists("AB"), identities("B") | both_lists("AB"), "B"),
        # The stored lists were not made from the loader's key.
        (identities("AB") | both_lists("A"), identities("B") | both_lists("A"), "A"),
        # The new lists were not carried over from it.
        (identities("AB") | both_lists("AB"), identities("B") | both_lists("C"), "C"),
        # They were made anew from it.
        (identities("AB") | both_lists("AB"), identities("ABC") | both_lists("ABC"), "ABC"),
        # It has not changed, or is gone.
        (identities("AB") | both_lists("AB"), identities("AB") | both_lists("AC"), "AC"),
        (identities("AB") | both_lists("AB"), both_lists("AB"), "AB"),
    ],
)
def test_lists_are_narrowed_to_a_loaders_key_only_if_they_were_made_from_it(old, new, expected):
    assert POLICY.permissions_in(decided(new, old).metadata) == both_lists(expected)


def test_a_loaders_key_that_holds_one_name_is_a_list_of_one():
    assert given_permissions(POLICY, {"authorized_identities": "A"}).permissions == both_lists("A")


def test_a_loaders_key_is_left_to_an_authorizer_that_reads_it():
    policy = Policy(reading("authorized_identities"))
    assert given_permissions(policy, identities("A")).permissions == identities("A")


def test_of_twins_with_different_lists_a_chunk_follows_the_one_with_its_id():
    twins = [row("1", "x", said=groups("A")), row("2", "x", said=PUBLIC)]
    assert decided({}, twins[0], policy=DEFAULTS, same_text=twins).metadata == groups("A")
    with refused("MISSING_PERMISSIONS", "not all have the same"):
        decided({}, policy=DEFAULTS, same_text=[row("3", "x", said=groups("A")), twins[1]])


def test_with_no_defaults_a_chunk_may_name_none_if_the_one_it_replaces_was_changed_by_hand():
    old = row("2", "y")
    assert decided({}, None, [change("deny", old)], replaced=[old]).metadata == groups("AB")


def test_a_chunk_that_names_no_tenant_is_under_the_changes_of_its_predecessors_tenant():
    old = [row(id, said={"tenant": "x", **groups(names)}) for id, names in ("2A", ("3", "AB"))]
    denial = change("deny")
    denial.target.tenants["tenant"] = "x"
    stored = decided({}, None, [denial], Policy(TENANTS), replaced=old)
    assert stored.metadata == {"tenant": "x", **groups("A")}


def test_ingest_may_follow_a_chunk_to_the_tenant_that_it_was_moved_to_by_hand():
    old = {"tenant": "x", **PUBLIC}
    moved = [change("set", value="y", key="tenant", before=(old,), order=THEN)]
    assert decided({**old, "tenant": "y"}, old, moved, Policy(TENANTS)).metadata["tenant"] == "y"
    with refused("FORBIDDEN", "another tenant"):
        decided({**old, "tenant": "z"}, old, moved, Policy(TENANTS))


def test_a_key_that_looks_like_permissions_matters_only_where_defaults_could_grant():
    policy = Policy(TENANTS, {"tenant": "x"})
    assert decided({"acl": "a", **groups("A")}, policy=policy).metadata["acl"] == "a"
    assert decided({"acl": "a"}, policy=Policy(reading())).metadata == {"acl": "a"}


def test_such_a_key_is_sought_only_a_little_way_down():
    three_down = {"a": {"b": {"c": {"acl": "x"}}}}
    assert (lookalike_in(three_down), lookalike_in({"z": three_down})) == ("a.b.c.acl", None)


def test_lists_that_the_authorizer_does_not_read_outlast_a_write_that_mentions_none():
    old = {"level": 1, "note": "old", "requires_access": ["f"], **groups("A")}
    policy = Policy(reading("level"))
    kept = {"level": 2, "requires_access": ["f"], **groups("A")}
    assert decided({"level": 2}, old, policy=policy).metadata == kept
    new = {"level": 2, "allowed_users": ["b"]}
    assert decided(new, old, policy=policy).metadata == new


def test_folders_go_with_the_allow_lists_where_the_authorizer_reads_those():
    old = {"inherits_access": ["f"], "denied_users": ["a"], **groups("A")}
    stored = decided(groups("B"), old, policy=Policy(reading("allowed_groups")))
    assert stored.metadata == {"denied_users": ["a"], **groups("B")}


@pytest.mark.parametrize(
    "metadata",
    [
        {"tenant_id": "x"},
        {"tenant": "x", "Tenant": "y"},
        {"denied_users": [], "denied_user": "a"},
        {"tenant": "x", "tenant_id": 7, "denied_user": "a"},
    ],
)
def test_a_near_miss_is_ordinary_metadata_only_beside_the_key_and_never_for_a_denial(metadata):
    policy = Policy(TENANTS)
    assert given_permissions(policy, {"tenant": "x", "tenant_id": 7}).permissions == {"tenant": "x"}
    with refused("PERMISSIONS_INVALID", "looks like the permission key"):
        given_permissions(policy, metadata)


@pytest.mark.parametrize("more", [{"readable_until": 5}, {"requires_access": ["f"]}])
def test_permissions_are_not_alike_if_one_has_a_restriction_that_the_other_lacks(more):
    assert not are_alike(PUBLIC, PUBLIC | more)
    assert not are_alike(PUBLIC | more, PUBLIC)


@pytest.mark.parametrize(
    ("permissions", "is_shared"),
    [
        ({"allowed_users": ["eve"]}, True),
        ({"allowed_users": [], "inherits_access": ["wiki"]}, True),
        ({"allowed_users": [], "inherits_access": []}, False),
        ({"denied_users": ["eve"], "requires_access": ["wiki"], "readable_until": 5}, False),
        ({"level": 0}, True),
    ],
)
def test_only_a_grant_opens_an_upload(permissions, is_shared):
    assert Policy(AllOf(LISTS, reading("level"))).shares(permissions) is is_shared

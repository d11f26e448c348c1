"""The pure rules of writing, at edges that are awkward to reach through a store."""

from datetime import date

import pytest

from ntk_core import (
    AllOf,
    AnyOf,
    FunctionAuthorizer,
    In,
    MetadataACLAuthorizer,
    Or,
    Range,
    TenantAuthorizer,
)
from ntk_core._access.authorizers import remembered_authorizer, tenant_name
from ntk_core._access.decide import _narrowest_of
from ntk_core._access.follow import inherited
from ntk_core._access.given import given_permissions
from ntk_core._access.in_force import in_force
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Change, Changes, Target
from ntk_core._data.chunks import Provenance
from ntk_core._data.rows import Origin, Row
from ntk_core._milvus.settings import Settings
from ntk_core._write.change import _require_no_replacement
from ntk_core._write.older_copies import narrowed_copies
from ntk_core._write.select import _is_comparable
from ntk_core._write.sync.renames import Rename, find_renames, passed_on
from ntk_core._write.sync.survey import Stub
from ntk_core._write.upgrade import Upgrade
from tests.support import BOB, PUBLIC, doc, refused

POLICY = Policy(MetadataACLAuthorizer())
HR = {"allowed_groups": ["hr"]}


def row(id, text="", source="s", provenance=None, **metadata):
    origin = Origin(source, text, provenance=provenance or Provenance())
    return Row(id, text, metadata, origin=origin)


def stub(text, rest=0, **provenance):
    return Stub(f"new {text}", text, "", rest, {}, Provenance(**provenance), 0)


def change(verb, chunk="", text="", **more):
    key = "denied_users" if verb == "deny" else "allowed_users"
    return Change(verb + chunk, 1, Target("s", chunk=chunk, text=text), verb, key, ["bob"], **more)


def test_only_a_name_or_an_integer_is_a_tenant():
    assert list(map(tenant_name, [7, "a", "", True, 1.5, ["a"]])) == [7, "a", *[None] * 4]


def test_the_stand_in_for_a_collections_authorizer_allows_nothing():
    assert remembered_authorizer(Settings()).check(BOB, [None, None]) == [False, False]


def test_combined_authorizers_keep_the_filters_that_are_safe():
    lists, unfiltered = MetadataACLAuthorizer(), FunctionAuthorizer(lambda *_: [])
    assert AllOf(lists, unfiltered).filter_for(BOB).filters == (lists.filter_for(BOB),)
    assert AnyOf(lists).filter_for(BOB) == Or(lists.filter_for(BOB))
    assert AllOf(unfiltered).filter_for(BOB) is AnyOf(lists, unfiltered).filter_for(BOB) is None
    for parts in ((), (lists, None)):
        with refused("OPTION_INVALID"):
            AllOf(*parts)


def test_of_several_sets_the_narrowest_keeps_each_restriction_and_guesses_no_level():
    first = {"denied_users": ["a"], "readable_until": 9, "level": 1, "site": "x", **PUBLIC}
    second = {"requires_access": ["f"], "readable_until": 5, "level": 2, "site": "x", **HR}
    assert _narrowest_of([first, second]) == {
        "denied_users": ["a"],
        "requires_access": ["f"],
        "readable_until": 5,
        "site": "x",
        **HR,
    }


def test_a_misspelt_key_is_refused_unless_permissions_from_reads_it():
    policy = Policy(MetadataACLAuthorizer(), None, lambda m: {"allowed_users": m["allowed_user"]})
    assert given_permissions(policy, {"allowed_user": "a"}).permissions == {"allowed_users": ["a"]}
    with refused("PERMISSIONS_INVALID", "denied_user"):
        given_permissions(policy, {"allowed_user": "a", "denied_user": "b"})


def test_a_list_that_nothing_enforces_is_accepted_only_if_it_keeps_nobody_out():
    policy = Policy(FunctionAuthorizer(lambda *_: [], keys="allowed_groups"))
    assert given_permissions(policy, {"allowed_users": [], **HR}).permissions == HR
    with refused("PERMISSIONS_INVALID", "would not enforce"):
        given_permissions(policy, {"allowed_users": ["a"], **HR})
    with refused("PERMISSIONS_INVALID", "would not enforce"):
        given_permissions(Policy(TenantAuthorizer()), {"allowed_users": [], "tenant": "x"})


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [("tenant", "y", [None]), ("tenant", "x", ["x"]), ("level", 1, [1, 2])],
)
def test_a_value_that_may_only_narrow(key, value, expected):
    said = {"tenant": "x", "level": 2}
    target = Target("s", tenants={"tenant": "x"})
    set_once = Change("c", 1, target, "set", key, value, (said,), may_widen=False)
    force = in_force(row("1", **said), [set_once])
    assert [one[key] for one in force.both or [force.changed]] == expected


def test_an_heir_is_only_narrowed_and_passes_nothing_on_until_it_goes():
    copy = inherited(change("deny", "1", is_orphaned=True), row("2", "new"), POLICY)
    assert (copy.may_widen, copy.is_orphaned, copy.target.chunk) == (False, False, "2")


@pytest.mark.parametrize(
    ("old", "new", "is_narrowed"),
    [
        (("v1", ""), ("v2", ""), True),
        (("v1", "1"), ("v2", "1"), True),
        (("v1", ""), ("v2", "1"), True),
        (("v1", "1"), ("v2", ""), True),
        (("v1", "1"), ("v2", "2"), False),
        (("v1", ""), ("v1", ""), False),
    ],
)
def test_an_unsplit_page_narrows_its_other_versions(old, new, is_narrowed):
    stored = row("1", "old", provenance=Provenance(*old), **PUBLIC)
    whole = row("2", "new", provenance=Provenance(*new, is_whole=True), **HR)
    assert bool(narrowed_copies([whole], [stored], POLICY)) == is_narrowed


def test_a_chunk_with_other_metadata_is_no_copy_unless_that_may_hold_permissions():
    new, old = [row("2", "pay", team="b", **HR)], [row("1", "pay", team="a", **PUBLIC)]
    assert narrowed_copies(new, old, POLICY) == []
    assert narrowed_copies(new, old, Policy(MetadataACLAuthorizer(), None, lambda _: HR))


@pytest.mark.parametrize(
    ("leaf", "alike", "unlike"),
    [
        (Range("k", ">", 1), 2.5, "2026-01-01"),
        (Range("k", ">", "a"), "b", 1),
        (Range("k", ">", date(2026, 1, 1)), "2026-02-01", "soon"),
        (In("k", 1.5), [2], ["2"]),
        (In("k", "a"), [], 1),
        (In("k", date(2026, 1, 1)), "2026-02-01", "soon"),
    ],
)
def test_what_a_negated_condition_can_be_compared_with(leaf, alike, unlike):
    assert (_is_comparable(leaf, alike), _is_comparable(leaf, unlike)) == (True, False)


def test_a_change_that_raced_with_a_replacement_says_so():
    one, two, new = row("1"), row("2"), row("3")
    for after in ([one, two], [two], [one, two, new]):
        _require_no_replacement([one], [one, two], after)
    with refused("NOT_FOUND", "replaced '1'"):
        _require_no_replacement([one], [one, two], [two, new])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"a": "12"}, {"b": "12"}, [("a", "b", True)]),
        ({"a": "12"}, {"b": "13"}, [("a", "b", False)]),
        ({"a": "123"}, {"b": "14"}, []),
        ({"a": "12"}, {"b": "12", "c": "12"}, [("a", "b", False), ("a", "c", False)]),
        ({"a": "12", "b": "12"}, {"c": "12"}, [("a", "c", False), ("b", "c", False)]),
    ],
)
def test_which_documents_were_renamed(old, new, expected):
    def documents(given):
        return {(name,): list(map(stub, texts)) for name, texts in given.items()}

    found = find_renames(documents(old), documents(new))
    assert [(*one.old, *one.new, one.is_certain) for one in found] == expected


def test_twins_are_told_apart_by_their_metadata_and_a_file_is_known_however_it_was_cut():
    twins = {("a",): [stub("1", 1)], ("b",): [stub("1", 2)]}
    assert find_renames(twins, {("c",): [stub("1", 2)]}) == [Rename(("b",), ("c",), True)]
    old = {("a",): [stub("1", content="same")]}
    assert find_renames(old, {("b",): [stub("2", content="same")]})[0].is_certain
    assert not find_renames(old, {("b",): [stub(t, content="other") for t in "12"]})[0].is_certain


@pytest.mark.parametrize(
    ("is_certain", "texts", "expected"),
    [
        (True, "xy", {("grant", "", True), ("grant", "x", True), ("deny", "y", True)}),
        (False, "xy", {("deny", "y", False)}),
        (False, "xz", {("deny", "z", False)}),
        (True, "xxyy", {("grant", "", True), ("deny", "y", False)}),
    ],
)
def test_what_passes_to_a_renamed_document(is_certain, texts, expected):
    changes = Changes([change("grant"), change("grant", "1", "x"), change("deny", "2", "y")])
    old, rename = [row("1", "x"), row("2", "y")], Rename(("s",), ("t",), is_certain)
    passed = passed_on(rename, old, list(map(stub, texts)), changes, POLICY)
    assert {(one.verb, one.target.text, one.may_widen) for one in passed} == expected


def test_old_denials_become_their_documents_only_if_every_chunk_has_them():
    upgrade = Upgrade(Settings(authorizer="all(acl, tenant(org))", access_keys=("org",)))
    rows = {
        "1": {"source": "a", "org": "x", "denied_users": ["all", "one"]},
        "2": {"source": "a", "org": "x", "denied_users": ["all"]},
        "3": {"source": "a", "org": "y", "denied_users": ["part"]},
        "4": {"source": "a", "org": "y"},
        "5": {"denied_users": ["loose"]},
    }
    upgraded = [upgrade.row(Row(id, id, metadata)) for id, metadata in rows.items()]
    assert [(one.value, one.target.chunk, one.target.tenants) for one in upgrade.denials()] == [
        (["all"], "", {"org": "x"}),
        (["one"], "1", {"org": "x"}),
        (["part"], "3", {"org": "y"}),
        (["loose"], "5", {}),
    ]
    node = upgrade.row(Row("6", "6", {}, attachment={}))
    lends = [one.origin.embedded_digest == one.origin.text for one in (upgraded[0], node)]
    assert lends == [True, False]


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    "more",
    [
        {"deny": "bob"},
        {"denyList": ["bob"]},
        {"required_groups": ["hr"]},
        {"allowed_until": "2020-01-01"},
        {"permissions": {"denied_users": ["bob"]}},
    ],
    ids=repr,
)
def test_a_restriction_in_other_words_is_refused(open_store, more):
    store = open_store()
    with refused("PERMISSIONS_INVALID", "would not be enforced"):
        store.add_documents([doc("a", **more)])
    assert store.add_documents([doc("a", denied=False)]) == ["a"]


@pytest.mark.on("lite")
def test_a_sync_reports_the_folders_that_it_replaces(open_store):
    store, folders = open_store(), {"a": {"allowed_groups": "*"}, "b": {"allowed_groups": "*"}}
    store.set_folders(folders)
    store.set_folder("b", allowed_groups="*", denied_users="bob")
    report = store.sync([doc("a", source="a")], folders=folders, delete_missing=True, dry_run=True)
    assert report.folders == ["b"]

"""What a call such as `deny` leaves to be remembered, and what that puts in force."""

import pytest

from ntk_core import AllOf, MetadataACLAuthorizer, TenantAuthorizer
from ntk_core._access.by_hand import Command, changes_for
from ntk_core._access.in_force import in_force, metadata_in_force, repeats_the_old
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Changes
from tests.rows import LATER, POLICY, THEN, change, groups, row
from tests.support import refused

X, Y = row("1", "x"), row("2", "y")


def after(earlier, verb, chosen=(X, Y), stored=(X, Y), policy=POLICY, now=LATER, **permissions):
    changes = Changes(earlier)
    edits = changes_for(Command(verb, permissions), chosen, stored, changes, policy, now)
    changes.update(edits.saved, edits.dropped)
    return changes


def denied(changes, one):
    return metadata_in_force(one, changes).get("denied_users", [])


@pytest.mark.parametrize(
    ("earlier", "stored"), [([change("deny")], X), ([], row("1", "x", written=THEN))]
)
def test_a_change_comes_after_all_that_it_saw_though_the_clock_is_behind(earlier, stored):
    changes = after(earlier, "deny", [stored], [stored], now=0, denied_users=["b"])
    assert changes.on(stored)[-1].order > THEN


@pytest.mark.parametrize(("verb", "names"), [("reset", {}), ("undeny", {"denied_users": ["a"]})])
def test_lifting_a_documents_denial_from_one_chunk_leaves_it_on_the_others(verb, names):
    changes = after([change("deny")], verb, [X], **names)
    assert (denied(changes, X), denied(changes, Y)) == ([], ["a"])


def test_only_a_reset_of_the_document_forgets_the_denial_of_a_chunk_that_is_away():
    away = row("3", "z")
    earlier = [change("deny", away, is_orphaned=True)]
    assert denied(after(earlier, "reset", [X]), away) == ["a"]
    assert list(after(earlier, "reset")) == []


def test_a_reset_with_nothing_left_to_mask_leaves_nothing_behind():
    assert list(after([change("deny", X)], "reset", [X])) == []


def test_a_grant_follows_its_text_to_a_new_id_unless_a_twin_was_left_out():
    again = row("9", "x", written=LATER)
    for other, expected in [(Y, "ABC"), (row("2", "x"), "AB")]:
        changes = after([], "grant", [X], [X, other], **groups("C"))
        assert metadata_in_force(again, changes) == groups(expected)


def test_a_change_to_some_chunks_of_a_long_list_without_sources_is_to_those_alone():
    loose = [row(id, "x", "") for id in "12"]
    [made] = after([], "grant", loose[:1], loose, **groups("C"))
    assert (made.target.chunk, made.has_twins) == ("1", False)


@pytest.mark.parametrize(
    ("old", "verb", "names", "left"),
    [
        ("deny", "undeny", "a", ["b"]),
        ("deny", "undeny", "ab", None),
        ("deny", "deny", "a", ["a", "b"]),
        ("deny", "deny", "abc", None),
        ("undeny", "undeny", "a", ["a", "b"]),
        ("undeny", "deny", "a", ["a", "b"]),
        ("undeny", "deny", "ab", None),
    ],
)
def test_an_earlier_change_is_forgotten_as_far_as_it_is_said_over(old, verb, names, left):
    earlier = change(old, value=["a", "b"])
    changes = after([earlier], verb, denied_users=list(names))
    assert {one.id: one.value for one in changes}.get(earlier.id) == left


def test_a_grant_of_the_names_that_were_set_does_not_undo_the_set():
    changes = after([change("set")], "grant", **groups("BC"))
    assert metadata_in_force(X, changes) == groups("BC")


@pytest.mark.parametrize(
    ("earlier", "known"),
    [
        (change("set", before=(groups("AB"), groups("Z"))), ["AB", "Z"]),
        (change("set", before=(groups("Z"),), is_outdated=True), ["AB"]),
        (change("set", key="allowed_users", before=(groups("Z"),)), ["AB"]),
        (change("grant", before=(groups("Z"),)), ["AB"]),
    ],
)
def test_a_second_set_knows_of_the_chunks_that_the_first_saw(earlier, known):
    made = after([earlier], "set", **groups("B")).on(X)[-1]
    assert made.before == tuple(map(groups, known))


def test_a_tenant_may_be_set_from_a_name_to_a_number():
    policy, rows = Policy(TenantAuthorizer()), [row("1", said={"tenant": "x"})]
    changes = after([], "set", rows, rows, policy, tenant=7)
    assert metadata_in_force(rows[0], changes) == {"tenant": 7}


def test_default_denials_are_remembered_only_when_an_upload_is_shared():
    policy = Policy(MetadataACLAuthorizer(), {"denied_users": ["a"]})
    upload = [row("1", said={}, owner="o")]
    assert denied(after([], "grant", upload, upload, policy, **groups("A")), upload[0]) == ["a"]
    assert len(after([], "set", upload, upload, policy, **groups(""))) == 1
    assert len(after([], "grant", policy=policy, **groups("C"))) == 1


def test_an_upload_is_shared_only_with_all_that_its_authorizer_needs():
    policy = Policy(AllOf(TenantAuthorizer(), MetadataACLAuthorizer()))
    upload = [row("1", said={}, owner="o")]
    for verb in ("set", "grant"):
        with refused("MISSING_PERMISSIONS", "To share the upload"):
            after([], verb, upload, upload, policy, **groups("A"))
    assert after([], "set", upload, upload, policy, tenant="x", **groups("A"))
    assert after([], "deny", upload, upload, policy, denied_users=["a"])
    assert after([], "set", upload, upload, policy, denied_users=["a"])


@pytest.mark.parametrize(
    ("verb", "permissions"), [("grant", groups("C")), ("set", {"denied_users": ["a"]})]
)
def test_a_change_that_takes_no_grant_away_need_not_name_the_folders(verb, permissions):
    rows = [row("1", said={"inherits_access": ["f"]})]
    assert after([], verb, rows, rows, **permissions)


def test_the_very_next_write_after_a_change_counts_as_later():
    assert in_force(row("1", written=THEN), [change("set")]).changed == groups("B")


def test_one_set_of_permissions_is_shown_where_one_says_it_all():
    said = {**groups("AB"), "level": float("nan")}
    assert in_force(row("1", said=said, written=LATER), [change("set", value=["B"])]).both == ()
    until = change("set", value=5, key="readable_until", may_widen=False)
    assert in_force(X, [until]).changed == {"readable_until": 5}


def test_an_upload_is_private_again_from_its_very_next_write():
    grant = after([], "grant", *[[row("1", said={}, owner="o")]] * 2, **groups("A"))
    assert metadata_in_force(row("1", said={}, owner="o", written=LATER), grant) == groups("")


def test_a_set_that_ingest_has_overtaken_does_not_come_back_with_the_old_lists():
    assert not repeats_the_old(change("set", is_outdated=True), row("x", said_at=LATER))

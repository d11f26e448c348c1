"""What a sync may skip, what it must look at, and how it divides the work."""

from dataclasses import replace
from unittest.mock import Mock

import pytest

from ntk_core import AllOf, Chunk, MetadataACLAuthorizer, Store, TenantAuthorizer
from ntk_core._data.chunks import Provenance
from ntk_core._write.ingest import Ingest
from ntk_core._write.journal import Journal
from ntk_core._write.sync.plan import in_batches
from tests.support import BOB, PUBLIC, embed, ids, refused

pytestmark = pytest.mark.on("lite")


def part(source, text, id=None, **metadata):
    return Chunk(id, text, {"source": source, **PUBLIC, **metadata})


NIGHT = [part("a", "one"), part("b", "two"), part("a", "three"), part("a", "one")]


@pytest.fixture
def plain(opener):
    return opener(Store, embed)


@pytest.mark.parametrize("defaults", [None, PUBLIC])
def test_an_unchanged_document_is_not_read_a_second_time(opener, monkeypatch, defaults):
    store = opener(Store, embed, default_permissions=defaults)
    store.sync(NIGHT, delete_missing=True)
    monkeypatch.setattr(Ingest, "check", Mock(side_effect=AssertionError))
    assert store.sync(NIGHT, delete_missing=True).unchanged == ["a", "b"]


def test_a_document_that_is_changed_by_hand_is_not_written_every_night(plain, monkeypatch):
    plain.sync(NIGHT, delete_missing=True)
    plain.deny(where={"source": "a"}, users="bob")
    plain.grant(where={"source": "b"}, groups="*")  # which changes nothing
    monkeypatch.setattr(Journal, "write", Mock(side_effect=AssertionError))
    report = plain.sync(NIGHT, delete_missing=True)
    assert (report.unchanged, report.held) == (["a", "b"], ["a"])


def test_equal_texts_keep_their_ids_and_the_order_of_keys_is_no_edit(plain):
    plain.sync([part("a", "same", x=1, y=2), part("a", "same", x=1, y=2)], delete_missing=True)
    before = ids(plain.scan(subject=BOB))
    again = part("a", "same", y=2, x=1, allowed_users="eve")
    assert plain.sync([again, again], delete_missing=True).permissions_changed == ["a"]
    assert ids(plain.scan(subject=BOB)) == before


def test_a_sync_by_access_list_finds_a_chunk_whose_list_was_changed_by_hand(plain):
    plain.add([part("a", "one", "1", allowed_groups="old")])
    plain.set_permissions("1", allowed_groups="new")
    night = [part("b", "two", allowed_groups="old")]
    assert plain.sync(night, delete_missing=True, where={"allowed_groups": "old"}).deleted == ["a"]


@pytest.mark.parametrize("where", [{"team": "x"}, {"tenant": {"$in": ["x", "y"]}}])
def test_deleting_what_is_missing_needs_exactly_one_tenant(opener, where):
    store = opener(Store, embed, authorizer=AllOf(TenantAuthorizer(), MetadataACLAuthorizer()))
    with refused("FILTER_INVALID", "every other tenant"):
        store.sync([part("a", "one", tenant="x", team="x")], delete_missing=True, where=where)


def test_batches_are_bounded_and_never_divide_a_document():
    documents = [((name,), [[None] * size]) for name, size in enumerate([500, 12, 600, 3, 0])]
    batches = [[name for (name,), _ in batch] for batch in in_batches(documents)]
    assert batches == [[0, 1], [2], [3, 4]]


def test_a_new_id_or_a_new_order_is_an_update(plain):
    one, two = part("a", "one", "1"), part("a", "two", "2")
    for night in ([one, two], [two, one], [two, part("a", "one", "3")]):
        assert not plain.sync(night, delete_missing=True).unchanged
    assert ids(plain.scan(subject=BOB)) == ["2", "3"]


def test_a_rehearsal_is_not_audited_as_a_sync(opener):
    events = []
    store = opener(Store, embed, audit=events.append)
    for is_dry in (True, False):
        store.sync(NIGHT, delete_missing=True, dry_run=is_dry)
    assert [event.kind for event in events] == ["sync"]


def shut(source, text, **metadata):
    return part(source, text, allowed_groups=[], **metadata)


@pytest.mark.parametrize(
    ("night", "bobs"),
    [
        ([shut("new", "secret"), shut("other", "other")], ["new"]),
        ([shut("new", "secret"), shut("copy", "secret"), shut("other", "other")], []),
        ([shut("other", "secret")], []),
    ],
    ids=["renamed", "copied twice", "moved over another"],
)
def test_a_grant_follows_only_what_is_certainly_a_rename(plain, night, bobs):
    plain.sync([shut("old", "secret"), shut("other", "other")], delete_missing=True)
    plain.grant(where={"source": "old"}, users="bob")
    plain.sync(night, delete_missing=True)
    assert plain.sources(subject=BOB) == bobs


@pytest.mark.parametrize("twins", [2, 25])
def test_renamed_twins_are_told_apart_by_their_other_metadata(plain, twins):
    def night(prefix):
        return [
            replace(shut(f"{prefix}{n}", "same"), provenance=Provenance(f"v{n}"))
            for n in range(twins)
        ]

    plain.sync(night("old"), delete_missing=True)
    plain.grant(where={"source": "old1"}, users="bob")
    plain.sync(night("new"), delete_missing=True)
    assert plain.sources(subject=BOB) == ["new1"]

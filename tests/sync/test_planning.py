"""What a sync may skip, what it must look at, and how it divides the work."""

from unittest.mock import Mock

import pytest

from ntk_core import AllOf, Chunk, MetadataACLAuthorizer, Store, TenantAuthorizer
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

"""Writes to a server, where another process may act between any two calls."""

from contextlib import contextmanager

import pytest
from pymilvus.grpc_gen import common_pb2

from ntk_core import Chunk, Store
from ntk_core._milvus import fetch
from ntk_core._milvus.errors import RefusedError, TooLargeError
from ntk_core._write import reindex
from ntk_core._write.journal import Journal
from tests.support import ALICE, BOB, PUBLIC, embed, ids, refused

pytestmark = pytest.mark.on("3.0.3")
HR = {"allowed_groups": ["grp-hr"]}


def chunk(id, text=None, lists=PUBLIC, source="s"):
    return Chunk(id, text or f"pay {id}", {"source": source, **lists})


@pytest.fixture
def here(opener):
    return opener(Store, embed, consistency_level="Eventually")


@pytest.fixture
def there(opener, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("ntk_core._milvus.collection._shared", {})  # as in another process
        return opener(Store, embed)


@pytest.fixture
def just_before(monkeypatch):
    """Has something happen once, just before the next call of a method of the journal."""

    @contextmanager
    def just_before(method, action):
        original = getattr(Journal, method)

        def late(*args, **kwargs):
            monkeypatch.setattr(Journal, method, original)
            action()
            return original(*args, **kwargs)

        monkeypatch.setattr(Journal, method, late)
        yield
        assert getattr(Journal, method) is original, "it was never called"

    return just_before


def test_a_write_reads_the_latest_rows_whatever_the_stores_consistency(here, server, client, name):
    def weak_queries():
        return [
            request.expr
            for call, request in server.calls
            if call == "Query" and request.consistency_level != common_pb2.Strong
            if not request.use_default_consistency
        ]

    here.add([chunk("1")])
    server.calls.clear()  # of the probes, which read no row
    here.add([chunk("1"), chunk("2")])
    here.set_folder("f", **PUBLIC)
    here.deny("1", users="bob")
    here.grant(where={"source": "s"}, users="eve")
    here.sync([chunk("1", source="t"), chunk("3", "pay 2")], delete_missing=True)
    here.delete_folder("f")
    here.update_metadata("1", year=7)
    here.add([Chunk("slip", "pay")], subject=BOB)
    here.erase_subject(BOB)
    assert weak_queries() == []
    here.get("1", subject=BOB)
    assert weak_queries() != []


def test_a_denial_that_lands_during_a_replacement_passes_to_the_edit(here, there, just_before):
    here.add([chunk("1"), chunk("2")])
    with just_before("write", lambda: there.deny("1", users="bob")):
        here.replace_source("s", [chunk("3", "edited"), chunk("2")])
    assert ids(there.scan(subject=BOB)) == ["2"]


def test_a_change_to_a_chunk_that_was_just_replaced_says_so(here, there, just_before):
    here.add([chunk("1"), chunk("2")])
    with (
        just_before("remember", lambda: there.replace_source("s", [chunk("3"), chunk("2")])),
        refused("NOT_FOUND", "replaced '1'"),
    ):
        here.deny("1", users="bob")


def test_a_change_to_a_document_that_was_just_replaced_holds(here, there, just_before):
    here.add([chunk("1"), chunk("2")])
    with just_before("remember", lambda: there.replace_source("s", [chunk("3"), chunk("2")])):
        here.deny(where={"source": "s"}, users="bob")
    assert there.count(subject=BOB) == 0


@pytest.mark.parametrize(
    "write",
    [
        lambda store: store.deny(["1", "2"], users="eve"),
        lambda store: store.update_metadata(["1", "2"], year=7),
    ],
)
def test_a_write_of_the_index_does_not_bury_a_grant_made_meanwhile(here, there, just_before, write):
    here.add([chunk("1", lists=HR), chunk("2", lists=HR)])
    with just_before("update", lambda: there.grant("1", users="bob")):
        write(here)
    assert ids(there.find("pay", subject=BOB)) == ["1"]


def test_every_page_of_a_large_change_is_indexed(here, there, monkeypatch):
    monkeypatch.setattr(reindex, "_ROWS_PER_CALL", 2)
    here.add([chunk(id, lists=HR) for id in "123"])
    here.grant(where={"source": "s"}, users="bob")
    assert there.count(subject=BOB) == 3


def test_a_change_does_not_rewrite_the_metadata_that_another_writer_has_just_narrowed(
    here, there, just_before
):
    here.add([chunk("1")])
    with just_before("update", lambda: there.add([chunk("1", lists=HR)])):
        here.deny("1", users="eve")
    assert (there.count(subject=ALICE), there.count(subject=BOB)) == (1, 0)


def test_rows_that_were_just_deleted_are_passed_over(here, there, just_before, server):
    here.add([chunk("1"), chunk("2")])

    def delete_and_refuse():
        there.delete("1")
        server.calls.clear()
        raise RefusedError("No such row.")

    with just_before("update", delete_and_refuse):
        assert here.update_metadata(["1", "2"], year=7) == 1
    levels = {request.consistency_level for call, request in server.calls if call == "Query"}
    assert levels == {common_pb2.Strong}
    assert ids(there.get(filter={"year": 7}, subject=BOB)) == ["2"]


def test_a_refusal_for_any_other_reason_is_raised(here, just_before):
    def refuse():
        raise RefusedError("Over quota.")

    here.add([chunk("1")])
    with just_before("update", refuse), refused("MILVUS_FAILED", "Over quota"):
        here.update_metadata("1", year=7)


def test_a_document_too_large_for_one_answer_is_read_in_pages(here, there, server, monkeypatch):
    query = fetch.query

    def limited(collection, layout, filter, *args, **options):
        if "scans" in options and "limit" not in options:
            raise TooLargeError("The answer is too large.")
        return query(collection, layout, filter, *args, **options)

    here.add([chunk("1", "pay")])
    monkeypatch.setattr(fetch, "query", limited)
    here.add([chunk("2", "pay", HR)])
    assert there.count(subject=BOB) == 0


def test_an_administrator_still_sees_a_row_that_two_writes_have_torn(there, client, name):
    there.add([chunk("1")])
    client.upsert(name, [{"id": "1", "content": "other text"}], partial_update=True)
    assert (there.get("1", subject=BOB), ids(there.unrestricted().get("1"))) == ([], ["1"])


def test_who_can_read_counts_the_chunks_that_are_closed(here, there, just_before):
    here.add([chunk("1"), chunk("2")])
    with (
        just_before("update", lambda: there.add([chunk("1")])),
        refused("MILVUS_FAILED", "wrote '1' at the same moment"),
    ):
        here.update_metadata("1", year=7)
    assert here.update_metadata(["1", "2"], year=8) == 2  # which did not close it

    readers = there.unrestricted().who_can_read("s")
    assert readers.groups == {"*": ("its own list (1 of 2 chunks)",)}
    assert readers.conditions == ("a sync that has not finished has closed it (1 of 2 chunks)",)


@pytest.mark.parametrize("others", [PUBLIC, HR])
def test_the_first_upload_and_the_first_two_sided_chunk_are_found_at_once(here, there, others):
    """Until then, a filter leaves out the conditions that would find them."""

    def found():
        return set(ids(there.find("pay", subject=BOB, k=9))) - {"other"}

    here.add([chunk("other", lists=others, source="t"), chunk("1", lists={"allowed_users": "bob"})])
    assert found() == {"1"}
    here.add([Chunk("slip", "pay")], subject=BOB)
    assert found() == {"1", "slip"}
    here.set_permissions("1", allowed_users=[], allowed_groups="grp-eng")
    here.add([chunk("1", lists={"allowed_users": "bob"})])
    assert "and_also" in here.get_permissions("1")["1"]
    assert found() == {"1", "slip"}

"""What a write must look up, refuse, keep and bring into line."""

from types import MappingProxyType

import pandas as pd
import pytest

from ntk_core import (
    AllOf,
    Chunk,
    Exists,
    FunctionAuthorizer,
    MetadataACLAuthorizer,
    Not,
    Store,
    Subject,
    TenantAuthorizer,
    _limits,
)
from ntk_core._data.chunks import Provenance
from ntk_core._milvus.companion import Companion
from ntk_core._write import reindex
from tests.support import ALICE, BOB, PUBLIC, embed, ids, refused

pytestmark = pytest.mark.on("lite")
LISTS = MetadataACLAuthorizer()
HR = {"allowed_groups": ["grp-hr"]}


def chunk(id, text="pay", lists=PUBLIC, provenance=None, **metadata):
    metadata = {"source": "s", **lists, **metadata}
    return Chunk(id, text, metadata, provenance=provenance or Provenance())


@pytest.fixture
def events():
    return []


@pytest.fixture
def plain(opener, events):
    return opener(Store, embed, audit=events.append)


@pytest.fixture
def bobs(plain, events):
    """The ids that Bob reads. The index must hide no more and no less than the gate does."""

    def bobs():
        admin, found = plain.unrestricted(), sorted(ids(plain.find("pay", subject=BOB, k=50)))
        assert events[-1].dropped == 0
        assert found == [id for id in ids(admin.scan()) if admin.why(BOB, id)]
        return "".join(found)

    return bobs


def test_the_index_follows_a_denial_that_passes_to_a_new_chunk(plain, bobs):
    plain.add([chunk("1", "one"), chunk("2", "two")])
    plain.deny("1", users="bob")
    plain.replace_source("s", [chunk("3", "edited"), chunk("2", "two")])
    assert bobs() == "2"


def test_the_index_follows_a_denial_that_passes_to_a_stored_chunk(plain, bobs):
    plain.add([chunk("1", "one"), chunk("2", "two")])
    plain.deny("1", users="bob")
    plain.add([chunk("3", "edited")])
    assert bobs() == "23"
    plain.delete("1")
    assert bobs() == "2"


def test_the_index_of_an_older_copy_is_narrowed_with_its_permissions(plain, bobs):
    plain.add([chunk("1")])
    plain.add([chunk("2", lists=HR)])
    assert bobs() == ""


def test_every_page_of_a_large_change_is_indexed(plain, bobs, monkeypatch):
    monkeypatch.setattr(reindex, "_ROWS_PER_CALL", 2)
    plain.add([chunk(id, id, HR) for id in "12345"])
    plain.grant(where={"source": "s"}, users="bob")
    assert bobs() == "12345"


def test_a_denial_follows_its_text_under_another_key_for_the_source(plain, bobs):
    plain.add([chunk("1", "one", source=None, file="f"), chunk("2", "two", source=None, file="f")])
    plain.deny("1", users="bob")
    new = [chunk("3", "one", source=None, file="f"), chunk("4", "two", source=None, file="f")]
    plain.replace_source("f", new, key="file")
    assert bobs() == "4"


def test_a_replaced_chunk_with_no_source_passes_its_denial_to_another_id_but_an_add_does_not(
    plain, bobs
):
    plain.add([chunk("1", "one")])
    plain.deny(where={"source": "s"}, users="bob")
    plain.add([chunk("1", "one"), chunk("2", "two", source="t")])
    assert bobs() == "2"


def test_chunks_with_no_source_neither_replace_nor_narrow_one_another(plain, bobs):
    for id, version, is_whole in [("1", "", False), ("2", "v1", False), ("3", "v2", True)]:
        plain.add([chunk(id, provenance=Provenance(version, is_whole=is_whole), source=None)])
    plain.add([chunk("4", lists=HR, provenance=Provenance("v3"), source=None)])
    assert bobs() == "123"


def test_a_new_version_replaces_the_old_and_takes_its_permissions(opener):
    store = opener(Store, embed, default_permissions=PUBLIC)
    store.add([chunk("1", "one", HR, Provenance("v1"))])
    store.add([chunk("2", "two", {}, Provenance("v2"))])
    assert store.get_permissions(ids(store.unrestricted().scan())) == {"2": HR}


def test_a_node_that_is_written_back_is_still_of_its_version(plain, bobs):
    plain.add([chunk("1", provenance=Provenance("v1"))])
    plain.add([chunk("1")])
    plain.add([chunk("2", "edited", provenance=Provenance("v2"))])
    assert bobs() == "2"


def test_a_change_that_would_not_fit_in_a_row_is_refused_whole(plain, bobs):
    plain.add([chunk("1")])
    with refused("LIMIT_EXCEEDED"):
        plain.deny("1", users=["bob", *map(str, range(_limits.TERMS))])
    assert bobs() == "1"


def test_a_folders_lists_are_limited_and_must_be_names(plain, monkeypatch):
    monkeypatch.setattr(_limits, "FOLDER_NAMES", 2)
    with refused("LIMIT_EXCEEDED"):
        plain.set_folder("f", allowed_users=["a", "b", "c"])
    with refused("PERMISSIONS_INVALID"):
        plain.set_folder("f", allowed_users=7)


@pytest.mark.parametrize(
    ("method", "arguments", "failing"),
    [
        ("set_folders", {"f": HR}, "save_folders"),
        ("delete_folder", "f", "save_folders"),
        ("change_authorizer", AllOf(LISTS), "announce_authorizer"),
    ],
)
def test_a_change_that_may_have_been_made_is_audited(
    plain, events, monkeypatch, method, arguments, failing
):
    def interrupted(*_):
        raise KeyboardInterrupt

    plain.add([chunk("1")])
    plain.set_folder("f", **PUBLIC)
    events.clear()
    monkeypatch.setattr(Companion, failing, interrupted)
    with pytest.raises(KeyboardInterrupt):
        getattr(plain, method)(arguments)
    assert [event.kind for event in events] == [method]


def test_a_store_that_was_opened_before_the_collection_stops_at_a_change_of_authorizer(opener):
    def answering(yes):
        return FunctionAuthorizer(lambda _, hits: [yes] * len(hits))

    early, store = (opener(Store, embed, authorizer=answering(True)) for _ in range(2))
    store.add([Chunk("1", "pay")])
    store.change_authorizer(answering(False))
    with refused("CONFIG_MISMATCH"):
        early.find("pay", subject=BOB)


def test_an_id_is_looked_up_wherever_its_old_row_could_matter(opener):
    store = opener(Store, embed, authorizer=AllOf(TenantAuthorizer(), LISTS))
    store.add([chunk("1", tenant="x", source=None)])
    with refused("FORBIDDEN", "another tenant"):
        store.add([chunk("1", tenant="y", source=None)])


def test_a_denial_outlasts_an_edit_under_an_authorizer_that_does_not_read_it(opener):
    levels = FunctionAuthorizer(lambda _, hits: [True] * len(hits), keys="level")
    store = opener(Store, embed, authorizer=levels)
    store.add([Chunk("1", "pay", {"level": 1, "denied_users": "bob"})])
    store.add([Chunk("1", "edited", {"level": 1})])
    assert store.count(subject=BOB) == 0


def test_a_chunk_that_names_only_a_denial_keeps_its_old_allow_list_and_not_the_defaults(opener):
    store = opener(Store, embed, default_permissions=PUBLIC)
    store.add([Chunk("1", "pay", HR)])
    store.add([Chunk("1", "edited", {"denied_users": "eve"})])
    assert store.get_permissions("1") == {"1": {**HR, "denied_users": ["eve"]}}


def test_replace_source_checks_every_tenant_key_though_the_first_was_changed_by_hand(opener):
    authorizer = AllOf(TenantAuthorizer("org"), TenantAuthorizer("team"))
    store = opener(Store, embed, authorizer=authorizer)
    store.add([chunk("1", lists={}, org="x", team="a")])
    store.set_permissions("1", org="y")
    with refused("FORBIDDEN", "Another team"):
        store.replace_source("s", [chunk("2", lists={}, org="y", team="b")])
    store.replace_source("s", [chunk("2", lists={}, org="y", team="a")])
    assert ids(store.scan(subject=Subject("a", attributes={"org": "y", "team": "a"}))) == ["2"]


def test_metadata_that_is_no_mapping_is_refused(plain):
    with refused("CHUNK_INVALID", "must be a dict"):
        plain.add([Chunk("1", "pay", [("allowed_groups", "*")])])


@pytest.mark.parametrize("kind", [MappingProxyType, pd.Series])
def test_metadata_may_be_any_mapping(plain, kind):
    plain.add([Chunk("1", "pay", kind({"allowed_groups": "*", "year": 7}))])
    assert plain.get("1", subject=BOB)[0].metadata == {"year": 7}


def test_chunks_that_bring_their_vectors_need_no_model(opener):
    store = opener(Store)
    store.add([Chunk("1", "pay", PUBLIC, embed("other"))])
    with refused("CHUNK_INVALID", "no model"):
        store.add([Chunk("2", "pay", PUBLIC)])


def test_a_vector_is_reused_only_for_the_string_that_it_was_made_from(opener):
    seen = []
    store = opener(Store, lambda text: seen.append(text) or embed(text))
    store.add([Chunk("1", "pay", PUBLIC, embed_as="title: pay")])
    store.add([Chunk("2", "leave", vector=embed("chosen"))], subject=BOB)
    store.replace_source("s", [chunk("3", "pay"), chunk("4", "leave")])
    assert seen == ["title: pay", "pay", "leave"]


def test_nothing_matches_in_a_store_that_is_still_empty(plain):
    assert plain.update_metadata("1", missing_ok=True, year=7) == 0
    assert plain.update_metadata(where={"year": 1}, missing_ok=True, year=7) == 0


def test_permissions_from_is_not_asked_about_an_upload(opener):
    store = opener(Store, embed, permissions_from=lambda m: {"allowed_groups": m["team"]})
    store.add([Chunk("1", "pay")], subject=BOB)
    assert store.update_metadata("1", year=7) == 1


def test_a_negation_that_selects_nothing_or_asks_for_a_key_is_no_mistake(plain):
    plain.add([chunk("1", year=7), chunk("2", "two")])
    plain.delete(filter={"source": "t", "misspelt": {"$ne": 1}})
    plain.delete(filter=Not(Exists("year")))
    assert ids(plain.scan(subject=BOB)) == ["1"]


def test_a_long_value_can_be_updated_and_a_sync_by_a_short_one_still_finds_its_chunk(plain, bobs):
    plain.add([chunk("1", notes="old " * 10_000, team="a")])
    plain.update_metadata("1", notes="new " * 10_000, team="b")
    plain.sync(
        [chunk("2", "other", source="t", team="a")], delete_missing=True, where={"team": "a"}
    )
    assert bobs() == "2"


def test_searchable_metadata_is_found_as_it_was_updated(opener):
    store = opener(Store, embed, searchable="title")
    store.add([chunk("1", title="rota")])
    store.update_metadata("1", title="visa")
    found = [ids(store.find(word, subject=BOB, mode="keyword")) for word in ("rota", "visa", "pay")]
    assert found == [[], ["1"], ["1"]]


@pytest.mark.parametrize(
    ("old", "new", "lists", "left"),
    [
        ("1", "2", PUBLIC, ["new", "old"]),
        ("1", "1", PUBLIC, ["new"]),
        ("1", "", PUBLIC, ["new"]),
        ("", "2", PUBLIC, ["new"]),
        ("1", "2", HR, ["new"]),
    ],
)
def test_only_another_page_with_the_same_readers_is_no_new_version(plain, old, new, lists, left):
    plain.add([chunk("old", "one", provenance=Provenance("v1", old))])
    plain.add([chunk("new", "two", lists, Provenance("v2", new))])
    assert ids(plain.unrestricted().scan()) == left


@pytest.fixture
def open_by_default(opener):
    return opener(Store, embed, default_permissions=PUBLIC)


@pytest.mark.parametrize("how", ["replace_source", "a new version"])
def test_a_successor_that_names_nobody_has_its_documents_readers(open_by_default, how):
    store = open_by_default
    store.add([chunk("1", "old", HR, Provenance("v1"))])
    if how == "replace_source":
        store.replace_source("s", [chunk("2", "new", {})])
    else:
        store.add([chunk("2", "new", {}, Provenance("v2"))])
    assert (ids(store.scan(subject=ALICE)), store.count(subject=BOB)) == (["2"], 0)


def test_documents_that_are_synced_together_each_keep_their_own_readers(open_by_default):
    store = open_by_default
    store.add([chunk("1", "old", HR, source="a"), chunk("2", "older", source="b")])
    night = [chunk("3", "new", {}, source="a"), chunk("4", "newer", {}, source="b")]
    assert store.sync(night, delete_missing=True).updated == ["a", "b"]
    assert (ids(store.scan(subject=ALICE)), ids(store.scan(subject=BOB))) == (["3", "4"], ["4"])


def test_versions_replace_nothing_without_a_source(plain, bobs):
    for id in "12":
        plain.add([Chunk(id, f"pay {id}", PUBLIC, provenance=Provenance(f"v{id}"))])
    assert bobs() == "12"


def test_an_unsplit_document_replaces_none_of_its_chunks(plain, bobs):
    plain.add([chunk("1", "one", provenance=Provenance("v1"))])
    plain.add([chunk("2", "two", provenance=Provenance("v2", is_whole=True))])
    assert bobs() == "12"

"""Collections from before changes by hand were remembered, and copies of those that have some."""

import tarfile
from pathlib import Path

import pytest
from langchain_core.documents import Document
from llama_index.core import Document as LlamaDocument
from llama_index.core.node_parser import SentenceSplitter
from pymilvus import DataType

import llamaindex_ntk
from langchain_ntk import NTKVectorStore
from ntk_core import Subject, copy_collection
from ntk_core._data.rows import Row
from ntk_core._milvus.settings import Settings
from ntk_core._write.upgrade import Upgrade
from ntk_core.backends.milvus import permission_terms
from tests.support import ALICE, BOB, DIM, PUBLIC, LlamaWords, Words, doc, embed, ids, refused

BOBS = ["node", "public", "upload", "wide", "zh"]
ON_SERVERS = pytest.mark.on("2.6", "3.0.3")


@pytest.fixture
def released(tmp_path):
    """A folder that ntk 0.1 wrote. In it, the chunk "denied" is public to all but Bob."""
    with tarfile.open(Path(__file__).parents[1] / "backends" / "layout-1.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "layout-1.db"


def properties(client, name="documents"):
    return client.describe_collection(name)["properties"]


def test_lite_is_upgraded_on_opening_without_embedding(released):
    for _ in range(2):
        with NTKVectorStore(Words(), uri=released) as store:
            assert (ids(store.scan(subject=BOB)), store.embeddings.seen) == (BOBS, [])
            remembered = properties(store.client)
            assert remembered["ntk.layout_version"] == "2"
            assert {*store.client.list_collections()} == {"documents", remembered["ntk.companion"]}


@pytest.mark.parametrize("is_deleted_first", [False, True])
def test_its_denials_then_outlive_indexing_again(released, is_deleted_first):
    with NTKVectorStore(Words(), uri=released) as store:
        if is_deleted_first:
            store.delete(["denied"])
    with NTKVectorStore(Words(), uri=released) as store:
        store.add_documents([doc("denied", "edited pay")])
        assert ids(store.scan(subject=BOB)) == BOBS
        assert store.unrestricted().why(ALICE, "denied")
        assert "by hand" in str(store.unrestricted().why(BOB, "denied").reasons)


def test_a_new_version_replaces_its_nodes(released):
    document = LlamaDocument(id_="source", text="pay", metadata={"allowed_groups": "grp-hr"})
    with llamaindex_ntk.NTKVectorStore(uri=released, embed_model=LlamaWords()) as llama:
        llama.add(SentenceSplitter()([document]))
        assert ids(llama.scan(subject=BOB)) == BOBS[1:]


@pytest.fixture
def old_layout(client, name, open_store):
    """A store on a collection that needtoknow made."""
    terms = "needtoknow_terms"
    schema = client.create_schema()
    schema.add_field("id", DataType.VARCHAR, is_primary=True, max_length=512)
    schema.add_field("embedding", DataType.FLOAT_VECTOR, dim=DIM)
    schema.add_field("content", DataType.VARCHAR, max_length=65535)
    schema.add_field("metadata", DataType.JSON)
    schema.add_field(
        terms, DataType.ARRAY, element_type=DataType.VARCHAR, max_capacity=4096, max_length=1024
    )
    indexes = client.prepare_index_params()
    indexes.add_index("embedding", "HNSW", metric_type="COSINE", M=16, efConstruction=200)
    client.create_collection(name, schema=schema)
    client.create_index(name, indexes, sync=False)
    stored = {
        "open": {**PUBLIC, "source": "open.md"},
        "denied": {**PUBLIC, "source": "pay.md", "denied_users": ["Bob"]},
    }
    row = {"embedding": embed("pay"), "content": "pay"}
    client.insert(
        name,
        [{**row, "id": id, "metadata": m, terms: permission_terms(m)} for id, m in stored.items()],
    )
    return open_store()


@ON_SERVERS
def test_on_a_server_the_old_layout_stays_as_other_tools_read_it(old_layout, client, name, call):
    assert ids(old_layout.find("pay", subject=BOB)) == ["open"]
    old_layout.add_documents([doc("ours", source="ours.md")])
    assert call(old_layout, "set_permissions", ["open", "ours"], allowed_groups="grp-hr") == 2
    assert (old_layout.count(subject=BOB), old_layout.count(subject=ALICE)) == (0, 3)
    for row in client.get(name, ["open", "ours"]):
        assert row["metadata"] == {"allowed_groups": ["grp-hr"], "source": f"{row['id']}.md"}
        assert set(row["needtoknow_terms"]) >= set(permission_terms(row["metadata"]))
        assert permission_terms(PUBLIC)[0] not in row["needtoknow_terms"]
    assert "ntk.companion" not in properties(client, name)


@ON_SERVERS
def test_what_it_cannot_remember_is_refused_with_the_way_out(old_layout):
    for method in (old_layout.grant, old_layout.deny, old_layout.undeny):
        with refused("CONFIG_MISMATCH", "copy_collection"):
            method("open", users="bob")
    with refused("CONFIG_MISMATCH", "copy_collection"):
        old_layout.reset_permissions("denied")
    assert ids(old_layout.scan(subject=BOB)) == ["open"]


@ON_SERVERS
def test_a_row_that_was_just_deleted_does_not_come_back(old_layout, client, name, monkeypatch):
    upsert = old_layout.client.upsert

    def late(*args, **kwargs):
        client.delete(name, ids=["denied"])
        return upsert(*args, **kwargs)

    monkeypatch.setattr(old_layout.client, "upsert", late)
    old_layout.set_permissions(["denied", "open"], allowed_groups="grp-hr")
    assert (ids(old_layout.scan(subject=ALICE)), old_layout.count(subject=BOB)) == (["open"], 0)


@ON_SERVERS
def test_a_copy_upgrades_it(old_layout, client, name, open_store):
    copy_collection(client, client, collection_name=name, target_collection_name=f"{name}_2")
    copy = open_store(collection_name=f"{name}_2")
    copy.replace_source("pay.md", [doc("edited")])
    copy.deny("open", users="alice")
    found = [ids(copy.scan(subject=one)) for one in (BOB, ALICE)]
    copy.drop()
    assert found == [["open"], ["edited"]]
    assert old_layout.count(subject=ALICE) == 2


@pytest.mark.on("lite", "3.0.3")
@pytest.mark.parametrize("target", ["lite", "2.6"])
def test_a_copy_keeps_every_kind_of_change_by_hand(open_store, client, name, uris, target):
    def documents(edition):
        names = {"set": "*", "denied": "*", "gone": "*", "granted": "grp-hr", "plain": "*"}
        return [doc(id, f"{edition} {id}", one, source=f"{id}.md") for id, one in names.items()]

    store = open_store()
    store.add_documents(documents("first"))
    store.for_subject(BOB).add_documents([Document("his own", id="upload")])
    store.set_permissions("set", allowed_groups="grp-hr")
    store.deny(["denied", "gone"], users="bob")
    store.grant("granted", users="bob")
    store.delete(["gone"])
    copy_collection(client, uris[target], collection_name=name, target_collection_name=f"{name}_2")
    store.drop()

    copy = open_store(uri=uris[target], collection_name=f"{name}_2")
    assert ids(copy.scan(subject=BOB)) == ["granted", "plain", "upload"]
    copy.add_documents(documents("second"))
    assert ids(copy.scan(subject=BOB)) == ["granted", "plain", "upload"]
    copy.reset_permissions("set")
    assert ids(copy.scan(subject=Subject("kim"))) == ["denied", "gone", "plain", "set"]
    copy.drop()


@pytest.mark.on("lite", "3.0.3")
@pytest.mark.parametrize("is_changed", [False, True])
def test_a_second_copy_to_one_backup_is_an_error(store, client, name, tmp_path, is_changed):
    assert copy_collection(client, tmp_path / "backup.db", collection_name=name) == 5
    if is_changed:
        store.deny("old", users="bob")
    with refused("CONFIG_MISMATCH", "not been brought up to date"):
        copy_collection(client, tmp_path / "backup.db", collection_name=name)
    with NTKVectorStore(Words(), uri=tmp_path / "backup.db", collection_name=name) as backup:
        assert backup.unrestricted().count() == 5


def test_a_folder_in_layout_2_opens_whole(tmp_path):
    """Once a release has this layout, the archive must never be written again."""
    with tarfile.open(Path(__file__).parents[1] / "backends" / "layout-2.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    with NTKVectorStore(Words(), uri=tmp_path / "layout-2.db") as store:
        for subject, expected in (
            (BOB, ["both", "granted", "in-folder", "node", "upload", "wide"]),
            (ALICE, ["denied", "node"]),
        ):
            assert ids(store.scan(subject=subject)) == expected
            for mode in ("vector", "keyword"):
                assert sorted(ids(store.find("pay", subject=subject, k=9, mode=mode))) == expected
        assert store.sync([doc("new", "pay denied", source="denied")], delete_missing=False).held
        assert (store.get_by_ids(["new"], subject=BOB), store.embeddings.seen) == ([], [])


def test_old_chunks_are_put_in_order_by_their_page_and_their_start():
    def place(**metadata):
        return Upgrade(Settings()).row(Row("id", "text", {"source": "s", **metadata})).origin.place

    in_order = [place(page=page, start_index=start) for page in (0, 1) for start in (0, 5, 10**6)]
    assert [0, *in_order] == sorted({0, *in_order})
    unknown = [{}, {"start_index": -1}, {"start_index": 2**30}, {"start_index": 0, "page": "iv"}]
    assert [place(**one) for one in unknown] == [0, 0, 0, 0]


def test_old_chunks_with_no_source_each_keep_their_own_denial():
    upgrade = Upgrade(Settings())
    for id in "12":
        assert (
            upgrade.row(Row(id, "text", {"denied_users": ["bob"], "start_index": 5})).origin.place
            == 0
        )
    assert [change.target.chunk for change in upgrade.denials()] == ["1", "2"]


def test_an_upgraded_collection_remembers_the_key_that_named_its_documents(released):
    llamaindex_ntk.NTKVectorStore(uri=released).close()
    with refused("CONFIG_MISMATCH", "source"):
        llamaindex_ntk.NTKVectorStore(uri=released, source_key="file_path")

import json
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from llama_index.core.schema import NodeRelationship, RelatedNodeInfo, TextNode
from llama_index.core.vector_stores.utils import node_to_metadata_dict
from pymilvus import DataType

import llamaindex_ntk
from langchain_ntk import NTKVectorStore
from ntk_core import Chunk, Store, TenantAuthorizer, copy_collection, freshness
from ntk_core._write import rebuild
from ntk_core._write.journal import Journal
from tests.support import (
    ALICE,
    BOB,
    DIM,
    ENGINE_MODES,
    FIELDS,
    PUBLIC,
    LlamaWords,
    Words,
    doc,
    embed,
    handbook,
    ids,
    refused,
)


@pytest.fixture
def source(tmp_path):
    with NTKVectorStore(Words(), uri=tmp_path / "source.db", fields=FIELDS) as source:
        source.add_documents(handbook())
        source.for_subject(BOB).add_texts(["pay slip"], ids=["slip"])
        yield source


@pytest.fixture
def copy_over(tmp_path, uris, engine, name):
    where = (tmp_path / "source.db", uris[engine])
    return lambda **options: copy_collection(*where, target_collection_name=name, **options)


def test_a_copy_answers_as_its_source_does(source, copy_over, open_store):
    assert copy_over() == 6
    target = open_store()
    assert list(target.unrestricted().scan()) == list(source.unrestricted().scan())
    for subject in (ALICE, BOB):
        for mode in ENGINE_MODES:
            search = {"subject": subject, "mode": mode, "rerank": freshness("published_at")}
            assert set(ids(target.find("pay", **search))) == set(ids(source.find("pay", **search)))
    assert target.embeddings.seen == []


def test_an_interrupted_copy_cannot_be_read_and_can_be_run_again(
    source, copy_over, open_store, monkeypatch
):
    write = Journal.write

    def interrupted(journal, records, vectors):
        write(journal, records, vectors)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Journal, "write", interrupted)
        copy_over()
    with refused("CONFIG_MISMATCH", "has not finished"):
        open_store()
    source.delete(["old"])
    assert copy_over() == 5
    open_store().set_permissions(ids="new", allowed_groups=[])
    with refused("CONFIG_MISMATCH", "has not been brought up to date"):
        copy_over()
    assert ids(open_store().scan(subject=BOB)) == ["eng", "slip"]


def test_a_collection_in_the_way_is_left_alone(source, copy_over, store):
    with refused("CONFIG_MISMATCH", "already has"):
        copy_over()
    assert store.unrestricted().count() == 5


def foreign(client, name, key_type, rows, vectors=("vector",)):
    schema = client.create_schema(enable_dynamic_field=True)
    schema.add_field("pk", key_type, is_primary=True, max_length=99)
    schema.add_field("text", DataType.VARCHAR, max_length=999)
    indexes = client.prepare_index_params()
    for column in vectors:
        schema.add_field(column, DataType.FLOAT_VECTOR, dim=DIM)
        indexes.add_index(column, index_type="FLAT", metric_type="L2")
    client.create_collection(name, schema=schema, index_params=indexes)
    client.insert(name, [{**row, "vector": embed(row["text"])} for row in rows])


@pytest.mark.on("lite")
def test_of_two_vectors_the_one_to_adopt_must_be_named(client, name, tmp_path):
    row = {"pk": "1", "text": "pay", "title": embed("leave")}
    foreign(client, name, DataType.VARCHAR, [row], vectors=("title", "vector"))
    target, options = tmp_path / "to.db", {"collection_name": name, "permissions": lambda _: PUBLIC}
    with refused("OPTION_INVALID", "vector_field= which to copy: title, vector"):
        copy_collection(client, target, **options)
    copy_collection(client, target, vector_field="vector", **options)
    with NTKVectorStore(Words(), uri=target, collection_name=name) as store:
        assert store.find("pay", subject=BOB)[0].score == pytest.approx(1, abs=1e-5)


@pytest.mark.on("lite")
def test_langchain_milvus_rows_are_adopted(client, name, tmp_path, monkeypatch):
    monkeypatch.setattr(rebuild, "ROWS", 2)
    foreign(
        client,
        name,
        DataType.INT64,
        [{"pk": i, "text": "pay", "team": t} for i, t in enumerate(["eng", "hr", "eng"])],
    )
    target = tmp_path / "target.db"
    with refused("MISSING_PERMISSIONS", "permissions="):
        copy_collection(client, target, collection_name=name)

    def by_team(chunk):
        return {"allowed_groups": f"grp-{chunk.metadata['team']}"}

    assert copy_collection(client, target, collection_name=name, permissions=by_team) == 3
    with NTKVectorStore(Words(), uri=target, collection_name=name) as store:
        found = store.find("pay", subject=BOB, mode="hybrid")
        assert [(hit.id, hit.metadata) for hit in found] == [(id, {"team": "eng"}) for id in "02"]


@pytest.mark.on("lite")
def test_llamaindex_rows_are_adopted_without_their_copies_of_metadata(client, name, tmp_path):
    link = RelatedNodeInfo(node_id="doc", metadata={"note": "SECRET"})
    node = TextNode(
        id_="it's", text="pay", metadata={"year": 1}, relationships={NodeRelationship.SOURCE: link}
    )
    row = {"pk": node.id_, "text": node.text, **node_to_metadata_dict(node, remove_text=True)}
    foreign(client, name, DataType.VARCHAR, [row])
    target = tmp_path / "target.db"
    copy_collection(
        client, target, collection_name=name, permissions=lambda _: {"allowed_users": "bob"}
    )
    with llamaindex_ntk.NTKVectorStore(uri=target, collection_name=name) as store:
        [found] = store.get_nodes(subject=BOB)
    assert (found.id_, found.text, found.metadata, found.ref_doc_id) == (
        "it's",
        "pay",
        {"year": 1},
        "doc",
    )
    assert "SECRET" not in json.dumps(found.to_dict())


@pytest.mark.on("lite")
@pytest.mark.parametrize("option", [{"fields": FIELDS}, {"authorizer": TenantAuthorizer()}])
def test_options_for_adopting_are_not_ignored_in_a_plain_copy(source, copy_over, option):
    with refused("OPTION_INVALID", "go with permissions="):
        copy_over(**option)


@pytest.mark.on("lite")
def test_a_copy_waits_for_a_write_to_its_source(source, copy_over, open_store):
    with ThreadPoolExecutor(1) as pool:
        with source._setup.collection.exclusive_access():
            copying = pool.submit(copy_over)
            assert not wait([copying], timeout=0.5).done
        assert copying.result() == 6


@pytest.mark.on("lite")
def test_adopted_rows_are_documents_whose_vectors_are_lent_to_nothing(client, name, tmp_path):
    link = {NodeRelationship.SOURCE: RelatedNodeInfo(node_id="doc", hash="old")}
    nodes = [TextNode(id_="node", text="rota", relationships=link), TextNode(id_="n", text="n")]
    rows = [{"pk": n.id_, "text": n.text, **node_to_metadata_dict(n)} for n in nodes]
    foreign(client, name, DataType.VARCHAR, [*rows, {"pk": "a", "text": "pay", "source": "a.md"}])
    where = {"uri": tmp_path / "target.db", "collection_name": name}
    copy_collection(client, where["uri"], collection_name=name, permissions=lambda _: PUBLIC)

    with NTKVectorStore(Words(), **where) as store:
        store.deny(where={"source": "a.md"}, users="bob")
        store.add_documents([doc("b", "other", source="a.md")])
        store.replace_source("c.md", [doc("c", "pay")])
        assert store.embeddings.seen == ["other", "pay"]
    with llamaindex_ntk.NTKVectorStore(embed_model=LlamaWords(), **where) as llama:
        link = {NodeRelationship.SOURCE: RelatedNodeInfo(node_id="doc", hash="new")}
        llama.add([TextNode(id_="edited", text="edited", metadata=PUBLIC, relationships=link)])
        assert ids(llama.scan(subject=BOB)) == ["c", "edited", "n"]


@pytest.mark.on("lite")
def test_a_copy_keeps_its_analyzer_and_what_each_vector_was_made_from(tmp_path):
    paths, seen = [tmp_path / name for name in ("old.db", "copy.db", "anew.db")], []

    def model(text):
        seen.append(text)
        return embed(text)

    with Store(model, uri=paths[0], analyzer="german") as store:
        store.add([Chunk("1", "Häusern", PUBLIC, embed_as="title: Häusern")])
    copy_collection(paths[0], paths[1])
    copy_collection(paths[0], paths[2], embedding=model)
    for path, embedded in zip(paths[1:], [["Häusern"], []], strict=True):
        with Store(model, uri=path) as copy:
            assert ids(copy.find("Haus", subject=BOB, mode="keyword")) == ["1"]
            seen.clear()
            copy.replace_source("s", [Chunk("2", "Häusern", PUBLIC)])
            assert seen == embedded

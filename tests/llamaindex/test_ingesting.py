import json

import numpy as np
import pandas as pd
import pytest
from llama_index.core import Document, StorageContext, VectorStoreIndex, load_index_from_storage
from llama_index.core.ingestion import DocstoreStrategy, IngestionPipeline
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.schema import (
    ImageDocument,
    ImageNode,
    IndexNode,
    MediaResource,
    Node,
    TextNode,
)
from llama_index.core.storage.docstore import SimpleDocumentStore
from llama_index.core.vector_stores.types import MetadataFilter, MetadataFilters, VectorStoreQuery

from llamaindex_ntk import HidePermissions
from ntk_core import TenantAuthorizer
from tests.support import ALICE, BOB, PUBLIC, LlamaWords, doc, embed, ids, refused

pytestmark = pytest.mark.on("lite")
TEXT = " ".join(f"Rule {i} is about pay and the scale of it." for i in range(30))


def document(groups="*", id="handbook"):
    return Document(id_=id, text=TEXT, metadata={"allowed_groups": groups})


def steps(model=None, **splitting):
    return [
        HidePermissions(),
        SentenceSplitter(chunk_size=64, chunk_overlap=0, **splitting),
        model or LlamaWords(),
    ]


def ingest(call, store, documents, transformations=None, **options):
    pipeline = IngestionPipeline(
        transformations=transformations or steps(),
        vector_store=store,
        disable_cache=True,
        **options,
    )
    return call(pipeline, "run", documents=documents)


def test_500_groups_split_like_one_and_reach_no_embedder(open_llama, call):
    llama, model = open_llama(), LlamaWords()
    few = ingest(call, llama, [document(["grp-eng"], "few")])
    many = ingest(call, llama, [document([f"grp-{i}" for i in range(500)], "many")], steps(model))
    assert [node.text for node in few] == [node.text for node in many] == model.seen
    assert llama.unrestricted().find("grp", mode="keyword") == []


def test_there_is_one_copy_of_an_acl(open_llama, client, name, call):
    llama = open_llama()
    nodes = ingest(call, llama, [document(["grp-old"])])
    by_source = MetadataFilters(filters=[MetadataFilter(key="doc_id", value="handbook")])
    assert llama.set_permissions(where=by_source, allowed_groups="grp-eng") == len(nodes)
    assert repr(list(client.query(name, 'id != ""', ["*"]))).count("grp-old") == len(nodes)
    assert "grp-old" not in json.dumps([node.to_dict() for node in llama.unrestricted().scan()])
    [second] = llama.get_nodes([nodes[1].node_id], subject=BOB)
    assert (second.ref_doc_id, second.prev_node.node_id) == ("handbook", nodes[0].node_id)
    assert "grp-" not in json.dumps(second.to_dict())


def test_each_kind_of_node_comes_back_as_it_went_in(open_llama):
    llama = open_llama(default_permissions=PUBLIC)
    shared = {"metadata": {"k": 1}, "excluded_llm_metadata_keys": ["k"]}
    nodes = [
        TextNode(text="pay", start_char_idx=3, text_template="{content}!", **shared),
        IndexNode(text="pay", index_id="x", **shared),
        ImageNode(text="pay", image_url="https://example.test/a.png", **shared),
        Document(text="pay", **shared),
        ImageDocument(text="pay", image="aW1hZ2U=", **shared),
        Node(text_resource=MediaResource(text="pay"), **shared),
    ]
    llama.add(nodes)
    assert llama.get_nodes(ids(nodes), subject=BOB) == nodes


def test_a_document_with_numpy_metadata_can_be_split_and_found_by_an_array_of_ids(open_llama, call):
    llama, metadata = open_llama(), {**PUBLIC, "n": np.int64(3), "gap": pd.NA}
    nodes = ingest(call, llama, [Document(text=TEXT, metadata=metadata)])
    query = VectorStoreQuery(embed("pay"), 9, node_ids=np.array(ids(nodes[:2])))
    found = llama.query(query, subject=BOB).nodes
    assert [node.metadata for node in found] == [{"n": 3, "gap": None}] * 2


def test_a_node_that_could_not_be_read_back_is_refused(open_llama):
    image = MediaResource(embeddings={"dense": [float("nan")]})
    node = Node(text_resource=MediaResource(text="pay"), image_resource=image, metadata=PUBLIC)
    with refused("CHUNK_INVALID", "NaN"):
        open_llama().add([node])


def test_a_node_names_no_source_that_delete_would_miss(open_store, open_llama):
    open_store().add_documents([doc("a", ref_doc_id=7)])
    [node] = open_llama().get_nodes(["a"], subject=BOB)
    assert (node.ref_doc_id, node.metadata) == (None, {"ref_doc_id": 7})


@pytest.mark.parametrize("defaults", [None, PUBLIC])
def test_what_would_escape_the_permissions_is_refused(open_llama, defaults, call):
    llama = open_llama(default_permissions=defaults)
    with refused("MISSING_PERMISSIONS"):
        ingest(call, llama, [document()], steps(include_metadata=False))
    with refused("CHUNK_INVALID", "obj"):
        call(
            llama,
            "add",
            [IndexNode(text="x", index_id="x", obj=TextNode(text="SECRET"), metadata=PUBLIC)],
        )
    assert llama.unrestricted().count() == 0


def test_delete_takes_a_whole_document_and_spares_its_twin_and_the_sourceless(open_llama, call):
    llama = open_llama()
    twins = ingest(call, llama, [document(id="a"), document(id="b")])
    llama.add([TextNode(text="pay", metadata=PUBLIC, embedding=embed("pay"))])
    for source in ("None", "unknown", "a"):
        call(llama, "delete", source)
    assert [node.ref_doc_id for node in llama.scan(subject=BOB)].count("b") == len(twins) // 2
    assert llama.count(subject=BOB) == len(twins) // 2 + 1


@pytest.mark.parametrize(
    ("docstore", "strategy"), [(True, "upserts"), (True, "duplicates_only"), (False, "upserts")]
)
@pytest.mark.filterwarnings("ignore:docstore_strategy")
def test_tightening_an_acl_through_a_pipeline(open_llama, docstore, strategy, call):
    llama = open_llama()
    options = {
        "docstore": SimpleDocumentStore() if docstore else None,
        "docstore_strategy": DocstoreStrategy(strategy),
    }
    for groups in ("*", "grp-hr"):
        ingest(call, llama, [document(groups)], **options)
    assert llama.count(subject=BOB) == 0 < llama.count(subject=ALICE)


def test_replace_source_tightens_after_a_restart(open_llama, call):
    context = StorageContext.from_defaults(vector_store=open_llama())
    index = VectorStoreIndex.from_documents(
        [document()],
        context,
        embed_model=LlamaWords(),
        transformations=steps()[:2],
        insert_batch_size=2,
    )
    count = index.vector_store.count(subject=BOB)
    later = open_llama()
    call(later, "replace_source", "handbook", ingest(call, None, [document("grp-hr")]))
    assert (count > 2, later.count(subject=BOB), later.count(subject=ALICE)) == (True, 0, count)


def test_nothing_of_ours_is_persisted_and_an_index_reloads(open_llama, tmp_path):
    llama = open_llama(token="hunter2")
    context = StorageContext.from_defaults(vector_store=llama)
    assert context.vector_store is llama  # an empty store is not swapped for an unchecked one
    VectorStoreIndex.from_documents(
        [document()], context, embed_model=LlamaWords(), transformations=steps()[:2]
    )
    context.persist(tmp_path)
    written = (
        "".join(path.read_text() for path in tmp_path.iterdir()) + llama.for_subject(BOB).to_json()
    )
    assert not any(word in written for word in ("hunter2", "bob", "Rule 1"))
    context = StorageContext.from_defaults(
        vector_store=open_llama().for_subject(BOB), persist_dir=tmp_path
    )
    assert load_index_from_storage(context, embed_model=LlamaWords()).as_retriever().retrieve("pay")


def test_an_unsplit_document_is_deleted_by_its_own_id(open_llama):
    llama = open_llama()
    llama.add([document()])
    llama.delete("handbook")
    assert llama.unrestricted().count() == 0


def test_delete_spares_another_tenants_namesake_and_a_subjects_upload(open_llama):
    llama = open_llama(authorizer=TenantAuthorizer())
    hiding = [HidePermissions(llama.permission_keys), SentenceSplitter()]
    index = VectorStoreIndex.from_vector_store(llama, LlamaWords(), transformations=hiding)
    index.insert(Document(id_="faq", text="his own"), subject=BOB)
    for tenant in "ab":
        index.insert(Document(id_="faq", text="pay", metadata={"tenant": tenant}))
    with refused("FORBIDDEN", "where="):
        index.delete_ref_doc("faq")
    llama.replace_source("faq", [], where={"tenant": "a"})
    index.delete_ref_doc("faq")
    assert [node.text for node in llama.unrestricted().scan()] == ["his own"]
    with refused("FORBIDDEN", "upload"):
        index.delete_ref_doc("faq")
    llama.delete("faq", subject=BOB)
    assert llama.unrestricted().count() == 0

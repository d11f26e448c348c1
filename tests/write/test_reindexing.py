"""What was revoked stays revoked, however a framework writes the document again."""

import pytest
from langchain_core.documents import Document
from langchain_core.indexing import InMemoryRecordManager, aindex, index
from llama_index.core import Document as LlamaDocument
from llama_index.core import VectorStoreIndex
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.storage.docstore import SimpleDocumentStore

from llamaindex_ntk import HidePermissions
from ntk_core import AnyOf, FunctionAuthorizer, MetadataACLAuthorizer, Subject
from tests.support import ALICE, BOB, PUBLIC, LlamaWords, doc, ids, refused

pytestmark = [pytest.mark.on("lite", "3.0.3"), pytest.mark.filterwarnings("ignore:Using SHA-1")]
PAY = {"source": "pay.md"}
AUDITOR = Subject("ann", ["auditors"])
REVOCATIONS = {
    "set": lambda store, **which: store.set_permissions(**which, allowed_groups="grp-hr"),
    "deny user": lambda store, **which: store.deny(**which, users="bob"),
    "set denial": lambda store, **which: store.set_permissions(**which, denied_groups="grp-eng"),
}


@pytest.fixture(params=REVOCATIONS)
def revoke(request):
    """Each way of keeping Bob out while Alice reads on."""
    return REVOCATIONS[request.param]


def chunks(*texts, **permissions):
    return [Document(text, metadata={**PAY, **permissions}) for text in texts]


def texts(store, subject):
    return sorted(one.page_content for one in store.scan(subject=subject))


def counts(store):
    return store.count(subject=BOB), store.count(subject=ALICE)


def indexer(store, cleanup):
    options = {"cleanup": cleanup, "source_id_key": "source"}
    records = InMemoryRecordManager("test")
    return lambda documents, **more: index(documents, records, store, **options, **more)


def steps():
    return [HidePermissions(), SentenceSplitter(chunk_size=32, chunk_overlap=0)]


def rules(edition, id="pay", **metadata):
    text = " ".join(f"Rule {i} of the {edition} edition is about pay." for i in range(9))
    return LlamaDocument(id_=id, text=text, metadata=metadata)


@pytest.mark.parametrize("cleanup", ["incremental", "full", "scoped_full", None])
def test_the_same_index_run_again_brings_nothing_back(open_store, cleanup):
    store, documents = open_store(), chunks(*(f"rule {i}" for i in range(150)), **PUBLIC)
    run = indexer(store, cleanup)
    run(documents)
    store.set_permissions(where=PAY, allowed_groups="grp-hr")
    for options in ({}, {"force_update": True}):
        run(documents, **options)
        assert counts(store) == (0, 150)


@pytest.mark.on("lite")
async def test_nor_does_the_same_async_run(open_store, revoke):
    store, documents = open_store(), chunks(*(f"rule {i}" for i in range(9)), **PUBLIC)
    records = InMemoryRecordManager("test")
    options = {"cleanup": "incremental", "source_id_key": "source", "batch_size": 4}
    await aindex(documents, records, store, **options)
    revoke(store, where=PAY)
    await aindex(documents, records, store, **options)
    assert counts(store) == (0, 9)


@pytest.mark.on("lite")
@pytest.mark.parametrize("position", [0, 4, 8])
def test_one_revoked_chunk_stays_revoked_when_a_run_deletes_and_remakes_it(open_store, position):
    store, documents = open_store(), chunks(*(f"rule {i}" for i in range(9)), **PUBLIC)
    run = indexer(store, "incremental")
    run(documents, batch_size=3)
    [id] = [one.id for one in store.scan(subject=BOB) if one.page_content == f"rule {position}"]
    store.deny(id, users="bob")
    for _ in range(2):
        run(documents, batch_size=3)
        assert texts(store, BOB) == [f"rule {i}" for i in range(9) if i != position]


@pytest.mark.on("lite")
@pytest.mark.parametrize("way", ["replace_source", "add_documents", "full", "incremental"])
@pytest.mark.parametrize("by_default", [False, True])
def test_an_edit_keeps_a_revocation(open_store, revoke, way, by_default):
    store = open_store(default_permissions=PUBLIC if by_default else None)
    write = {
        "replace_source": lambda documents: store.replace_source("pay.md", documents),
        "add_documents": lambda documents: store.add_documents(documents, ids=["1", "2"]),
    }.get(way) or indexer(store, way)
    permissions = {} if by_default else PUBLIC
    write(chunks("bands", "bonus", **permissions))
    revoke(store, where=PAY)
    for edition in ("second", "third"):
        edited = [f"{edition} figures", f"{edition} numbers"]
        write(chunks(*edited, **permissions))
        assert (texts(store, BOB), texts(store, ALICE)) == ([], edited)


@pytest.mark.on("3.0.3")
@pytest.mark.parametrize("way", ["upserts", "update_ref_doc", "refresh_ref_docs"])
@pytest.mark.parametrize("by_default", [False, True])
def test_an_edit_through_llamaindex_keeps_a_revocation(open_llama, revoke, way, by_default):
    llama = open_llama(default_permissions=PUBLIC if by_default else None)
    indexed = VectorStoreIndex.from_vector_store(llama, LlamaWords(), transformations=steps())
    pipeline = IngestionPipeline(
        transformations=[*steps(), LlamaWords()], vector_store=llama, docstore=SimpleDocumentStore()
    )
    write = {
        "upserts": lambda document: pipeline.run(documents=[document]),
        "update_ref_doc": indexed.update_ref_doc,
        "refresh_ref_docs": lambda document: indexed.refresh_ref_docs([document]),
    }[way]
    permissions = {} if by_default else PUBLIC
    write(rules("first", **permissions))
    revoke(llama, where={"ref_doc_id": "pay"})
    for edition in ("second", "third"):
        write(rules(edition, **permissions))
        assert llama.count(subject=BOB) == 0
        assert {edition in node.text for node in llama.scan(subject=ALICE)} == {True}


@pytest.mark.parametrize("metadata", [PAY, {}], ids=["with a source", "without"])
@pytest.mark.parametrize("is_deleted_first", [False, True])
def test_a_copy_that_was_read_before_a_revocation_does_not_undo_it(
    open_store, revoke, metadata, is_deleted_first
):
    store = open_store()
    store.add_documents([doc("a", **metadata)])
    stale = store.unrestricted().get_by_ids(["a"])
    revoke(store, ids="a")
    if is_deleted_first:
        store.delete(["a"])
    store.add_documents(stale)
    assert counts(store) == (0, 1)


def test_a_copy_that_was_read_between_two_revocations_does_not_undo_the_second(open_store, call):
    store = open_store()
    store.add_documents([doc("a", **PAY)])
    store.set_permissions("a", allowed_groups=["grp-hr", "grp-eng"])
    stale = store.unrestricted().get_by_ids(["a"])
    store.set_permissions("a", allowed_groups="grp-hr")
    call(store, "add_documents", stale)
    assert counts(store) == (0, 1)


@pytest.mark.parametrize(
    "widen",
    [
        lambda store: store.grant("a", users="bob"),
        lambda store: store.set_permissions("a", allowed_groups="*"),
    ],
    ids=["grant", "set"],
)
def test_a_copy_that_was_read_under_a_grant_does_not_bring_the_grant_back(open_store, widen):
    store = open_store()
    store.add_documents([doc("a", groups="grp-hr", **PAY)])
    widen(store)
    stale = store.unrestricted().get_by_ids(["a"])
    store.reset_permissions("a")
    store.add_documents(stale)
    assert counts(store) == (0, 1)


@pytest.mark.on("lite")
def test_a_node_that_was_read_before_a_revocation_does_not_undo_it(open_llama, revoke):
    llama = open_llama()
    llama.add(IngestionPipeline(transformations=steps()).run(documents=[rules("one", **PUBLIC)]))
    stale = list(llama.unrestricted().scan())
    revoke(llama, where={"ref_doc_id": "pay"})
    llama.add(stale)
    assert counts(llama) == (0, len(stale))


@pytest.mark.on("lite")
def test_a_pipelines_cache_does_not_publish_a_revoked_twin(open_llama, revoke):
    llama = open_llama()
    pipeline = IngestionPipeline(transformations=[*steps(), LlamaWords()], vector_store=llama)
    count = len(pipeline.run(documents=[rules("one", "a", **PUBLIC)]))
    revoke(llama, where={"ref_doc_id": "a"})
    pipeline.run(documents=[rules("one", "b", **PUBLIC)])
    first = {"ref_doc_id": "a"}
    assert (llama.count(first, subject=BOB), llama.count(first, subject=ALICE)) == (0, count)


@pytest.mark.parametrize("groups", ["*", "grp-eng", ["grp-eng", "contractors"]])
def test_default_denials_stand_when_a_mixed_document_is_replaced(open_store, groups, call):
    store = open_store(default_permissions={**PUBLIC, "denied_groups": "contractors"})
    store.add_documents([doc("a", groups="grp-eng", **PAY), doc("b", groups="grp-hr", **PAY)])
    call(store, "replace_source", "pay.md", chunks("new", allowed_groups=groups))
    contractor = Subject("kim", ["grp-eng", "contractors"])
    assert (texts(store, contractor), texts(store, BOB)) == ([], ["new"])


def test_a_mixed_document_is_not_replaced_by_chunks_that_would_take_the_defaults(open_store):
    store = open_store(default_permissions=PUBLIC)
    store.add_documents([doc("a", groups="grp-eng", **PAY), doc("b", groups="grp-hr", **PAY)])
    with refused("MISSING_PERMISSIONS", "same permissions"):
        store.replace_source("pay.md", chunks("new"))
    assert texts(store, BOB) == ["pay a"]


@pytest.mark.parametrize("way", ["documents", "texts", "nodes"])
def test_uploads_stay_private_in_a_store_with_public_defaults(open_store, open_llama, name, way):
    old = open_store()
    old.add_documents([doc("shared")])
    old.for_subject(BOB).add_documents([Document("his own", id="upload")])
    options = {"collection_name": f"{name}_new", "default_permissions": PUBLIC}
    new, read = open_store(**options), list(old.unrestricted().scan())
    if way == "documents":
        new.add_documents(old.unrestricted().scan())
    elif way == "texts":
        new.add_texts([one.page_content for one in read], [one.metadata for one in read])
    else:
        open_llama(**options).add(open_llama().unrestricted().scan())
    seen = texts(new, ALICE), texts(new, BOB)
    new.drop()
    assert seen == (["pay shared"], ["his own", "pay shared"])


@pytest.mark.parametrize(
    "change",
    [
        lambda store: store.deny("upload", users="eve"),
        lambda store: store.set_permissions("upload", denied_groups="temps"),
        lambda store: store.set_permissions("upload", allowed_groups=[]),
        lambda store: store.undeny("upload", users="eve"),
    ],
)
def test_a_change_that_grants_nothing_leaves_an_upload_private(open_store, change):
    auditors = FunctionAuthorizer(lambda subject, hits: ["auditors" in subject.groups] * len(hits))
    store = open_store(authorizer=AnyOf(MetadataACLAuthorizer(), auditors))
    store.add_documents([doc("shared", groups="grp-hr")])
    store.for_subject(BOB).add_documents([Document("his own", id="upload")])
    change(store)
    assert (texts(store, AUDITOR), texts(store, BOB)) == (["pay shared"], ["his own"])


@pytest.mark.parametrize("way", ["same", "edited", "deleted first", "cleared first"])
@pytest.mark.parametrize("metadata", [PAY, {}], ids=["with a source", "without"])
def test_an_owner_cannot_shed_a_denial_by_uploading_again(open_store, way, metadata):
    store = open_store()
    view = store.for_subject(BOB)
    view.add_documents([Document("his own", id="upload", metadata=metadata)])
    store.set_permissions("upload", denied_users="bob")
    if way == "deleted first":
        view.delete(["upload"])
    if way == "cleared first":
        view.clear()
    text = "other words" if way == "edited" else "his own"
    view.add_documents([Document(text, id="upload", metadata=metadata)])
    assert (view.count(), ids(store.unrestricted().scan())) == (0, ["upload"])

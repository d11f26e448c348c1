"""Writing a document with narrower permissions leaves no wider copy of it behind."""

import unicodedata
from pathlib import PurePosixPath

import numpy as np
import pytest
from langchain_core.documents import Document
from langchain_core.indexing import InMemoryRecordManager, index
from llama_index.core import Document as LlamaDocument
from llama_index.core import StorageContext, VectorStoreIndex
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.storage.docstore import SimpleDocumentStore

from llamaindex_ntk import HidePermissions
from tests.support import ALICE, BOB, PUBLIC, LlamaWords, doc, ids, plain_id, refused

pytestmark = [pytest.mark.on("lite", "3.0.3"), pytest.mark.filterwarnings("ignore:Using SHA-1")]
NFC, NFD = (unicodedata.normalize(form, "résumé 한글.md") for form in ("NFC", "NFD"))
NARROWER = [{"allowed_groups": "grp-hr"}, {**PUBLIC, "denied_users": "bob"}]


def steps():
    return [HidePermissions(), SentenceSplitter(chunk_size=32, chunk_overlap=0)]


def rules(permissions, id="pay", count=9):
    text = " ".join(f"Rule {i} is about pay and the scale of it." for i in range(count))
    return LlamaDocument(id_=id, text=text, metadata=dict(permissions))


def index_on(llama):
    return VectorStoreIndex.from_vector_store(llama, LlamaWords(), transformations=steps())


def from_documents(llama, document, **options):
    context = StorageContext.from_defaults(vector_store=llama)
    VectorStoreIndex.from_documents(
        [document], context, embed_model=LlamaWords(), transformations=steps(), **options
    )


WAYS = {
    "from_documents": from_documents,
    "in batches": lambda llama, document: from_documents(llama, document, insert_batch_size=2),
    "insert": lambda llama, document: index_on(llama).insert(document),
    "refresh_ref_docs": lambda llama, document: index_on(llama).refresh_ref_docs([document]),
    "new docstore": lambda llama, document: IngestionPipeline(
        transformations=[*steps(), LlamaWords()], vector_store=llama, docstore=SimpleDocumentStore()
    ).run(documents=[document]),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("narrower", NARROWER, ids=["allow list", "denial"])
def test_a_new_version_of_a_llamaindex_document_replaces_the_old(open_llama, way, narrower):
    llama, expected = open_llama(), len(steps()[1](steps()[0]([rules(narrower)])))
    WAYS[way](llama, rules(PUBLIC, count=12))
    for _ in range(2):  # nor is the same version doubled
        WAYS[way](open_llama(), rules(narrower))
        assert (llama.count(subject=BOB), llama.unrestricted().count()) == (0, expected)
    assert llama.count(subject=ALICE) == expected > 2


@pytest.mark.on("lite")
@pytest.mark.parametrize("is_split", [(True, False), (False, True), (False, False)], ids=str)
def test_a_version_replaces_another_whether_or_not_either_was_split(open_llama, is_split):
    llama = open_llama()
    for permissions, split in zip((PUBLIC, NARROWER[0]), is_split, strict=True):
        document = rules(permissions)
        llama.add(steps()[1](steps()[0]([document])) if split else [document])
    assert llama.count(subject=BOB) == 0 < llama.count(subject=ALICE)


@pytest.mark.parametrize("count", [9, 12], ids=["same text", "edited"])
def test_an_unsplit_document_that_comes_with_a_new_id_leaves_no_wider_copy(open_llama, count):
    llama = open_llama(source_key="file")
    llama.add([rules({**PUBLIC, "file": "pay.md"}, "first")])
    llama.add([rules({**NARROWER[0], "file": "pay.md"}, "second", count)])
    assert llama.count(subject=BOB) == 0 < llama.count(subject=ALICE)


def test_a_document_may_be_stored_beside_its_own_nodes(open_llama):
    llama, document = open_llama(), rules(PUBLIC)
    nodes = steps()[1](steps()[0]([document]))
    llama.add([document])
    llama.add(nodes)
    assert llama.count(subject=BOB) == len(nodes) + 1


@pytest.mark.parametrize("narrower", [*NARROWER, {"allowed_users": "alice"}], ids=str)
@pytest.mark.parametrize("way", ["index", "add_documents"])
def test_a_repeated_chunk_narrows_the_copy_that_nothing_cleaned_up(open_store, narrower, way):
    store, records = open_store(), InMemoryRecordManager("test")
    store.add_documents([doc("elsewhere", "rule 0", source="other.md")])
    for permissions in (PUBLIC, narrower):
        metadata = {"source": "pay.md", "page": 1, **permissions}
        documents = [Document(f"rule {i}", metadata=metadata) for i in range(5)]
        if way == "index":
            index(documents, records, store, batch_size=2)
        else:
            store.add_documents(documents)
    assert ids(store.scan(subject=BOB)) == ["elsewhere"]
    assert len({one.page_content for one in store.scan(subject=ALICE)}) == 5


def test_copies_in_one_call_keep_their_own_permissions(open_store):
    store, groups = open_store(), ("grp-eng", "grp-hr")
    store.add_documents([doc(group, "pay", group, source="pay.md") for group in groups])
    assert [ids(store.scan(subject=one)) for one in (BOB, ALICE)] == [["grp-eng"], ["grp-hr"]]


@pytest.mark.parametrize(
    ("old", "new"),
    [(NFD, NFC), (NFC, NFD), (7, "7"), ("7", 7), (np.int64(7), "7"), (PurePosixPath("a/b"), "a/b")],
    ids=plain_id,
)
def test_a_source_is_the_same_however_it_is_spelt(open_store, old, new):
    store = open_store()
    store.add_documents([doc("old", source=old), doc("other", source="07")])
    store.replace_source(new, [doc("new", groups="grp-hr", source=new)])
    assert ids(store.unrestricted().scan()) == ["new", "other"]


@pytest.mark.parametrize(("old", "new"), [(NFD, NFC), (7, "7")], ids=plain_id)
def test_a_denial_follows_a_source_into_its_other_spelling(open_store, old, new):
    store = open_store()
    store.add_documents([doc("old", source=old)])
    store.deny(where={"source": old}, users="bob")
    store.add_documents([doc("new", source=new)])
    assert (store.count(subject=BOB), store.count(subject=ALICE)) == (0, 2)


def test_llamaindex_deletes_a_document_under_either_spelling(open_llama):
    llama = open_llama()
    from_documents(llama, rules(PUBLIC, NFD))
    llama.delete(NFC)
    assert llama.unrestricted().count() == 0


def test_the_store_does_not_pretend_to_delete_an_uploaded_document(open_llama, call):
    llama = open_llama()
    index_on(llama.for_subject(BOB)).insert(rules({}, count=1))
    with refused("FORBIDDEN", "upload"):
        call(llama, "delete", "pay")
    assert llama.count(subject=BOB) == 1
    call(llama.for_subject(BOB), "delete", "pay")
    assert llama.unrestricted().count() == 0


@pytest.mark.parametrize(
    "which", [{"ids": ["shared"]}, {"ids": ["own", "shared"]}, {"filter": {"source": "pay.md"}}]
)
def test_a_view_does_not_pretend_to_delete_a_shared_chunk(open_store, which, call):
    store = open_store()
    store.add_documents([doc("shared", source="pay.md")])
    view = store.for_subject(BOB)
    view.add_documents([Document("his own", id="own")])
    with refused("FORBIDDEN", "shared"):
        call(view, "delete", **which)
    assert ids(view.scan()) == ["own", "shared"]


def test_nor_a_shared_document(open_llama):
    llama = open_llama()
    from_documents(llama, rules(PUBLIC, count=1))
    with refused("FORBIDDEN", "uploads"):
        llama.for_subject(BOB).delete("pay")
    assert llama.count(subject=BOB) == 1


def test_a_view_learns_nothing_by_deleting_a_hidden_chunk(store):
    view = store.for_subject(BOB)
    assert view.delete(["hr"]) == view.delete(["unknown"])
    assert view.delete(filter={"source": "hr.md"}) == view.delete(filter={"source": "unknown"})
    assert store.unrestricted().count() == 5

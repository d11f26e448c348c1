import pytest
from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter
from llama_index.core import Document as LlamaDocument
from llama_index.core.node_parser import SentenceSplitter

from llamaindex_ntk import NTKRetriever
from ntk_core import AllOf, MetadataACLAuthorizer, Subject, TenantAuthorizer
from tests.support import ALICE, BOB, MODES, chain, doc, ids, refused

pytestmark = pytest.mark.on("lite", "2.6", "3.0.3")
PARTS = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"]


def sources(found):
    return [hit.metadata["source"] for hit in found]


@pytest.fixture
def crowded(open_store):
    """One long document matches best, and would fill any page."""
    store = open_store(fields={"n": int})
    store.add_documents(
        [doc(f"long{i:03}", "pay scale", source="long", n=i) for i in range(150)]
        + [doc(f"{s}{i}", f"pay {s} {i}", source=s, n=i) for s in "abc" for i in range(3)]
        + [doc("hidden", "SECRET pay scale", "grp-hr", source="hidden", n=0)]
    )
    return store.for_subject(BOB)


@pytest.mark.parametrize("mode", MODES)
def test_group_by_still_fills_the_page(crowded, mode, call):
    search = {"mode": mode, "group_by": "source"}
    found = call(crowded, "find", "pay scale", k=9, **search)
    assert (sources(found)[0], sorted(sources(found))) == ("long", ["a", "b", "c", "long"])
    assert list(found.relevance) == sorted(found.relevance, reverse=True)
    pairs = crowded.find("pay scale", k=9, group_size=2, **search)
    assert sorted(sources(pairs)) == sorted(2 * sources(found))
    pages = [crowded.find("pay scale", k=2, offset=offset, **search) for offset in (0, 2)]
    assert [*ids(pages[0]), *ids(pages[1])] == ids(found)


def test_groups_are_formed_after_the_chain(crowded):
    search = {"group_by": "source", "rerank": chain().sort("n"), "candidates": 200}
    assert ids(crowded.find("pay scale", **search)) == ["long149", "a2", "b2", "c2"]


@pytest.mark.on("lite")
def test_nobody_groups_by_permissions(crowded):
    with refused("FILTER_INVALID", "holds permissions"):
        crowded.find("pay", group_by="allowed_groups")
    with refused("OPTION_INVALID", "group_by"):
        crowded.find("pay", group_size=2)


def page(words=PARTS, source="a.md", **metadata):
    return [doc(f"{source} {word}", word, source=source, **metadata) for word in words]


def around(store, word, subject=BOB, **options):
    [hit] = store.find(word, subject=subject, k=1, **{"neighbors": 1, **options})
    return hit.text.split()


@pytest.mark.parametrize("mode", MODES)
def test_neighbors_are_the_chunks_on_either_side_in_their_document(open_store, mode):
    store = open_store()
    store.add_documents([*page(["zulu"], "0.md"), *page(), *page(["yankee"], "b.md")])
    assert around(store, "charlie", mode=mode) == ["bravo", "charlie", "delta"]
    assert around(store, "alpha", mode=mode, neighbors=2) == ["alpha", "bravo", "charlie"]
    assert around(store, "foxtrot", mode=mode, neighbors=9) == PARTS


def test_a_hidden_neighbor_leaves_no_trace(open_store):
    events = []
    store, chunks = open_store(audit=events.append), page()
    chunks[1].metadata["allowed_groups"] = "grp-hr"
    store.add_documents(chunks)
    store.deny("a.md delta", users="bob")
    [hit] = store.find("charlie", subject=BOB, k=1, neighbors=1)
    assert hit.text == "alpha\n\ncharlie\n\necho"
    assert [part.metadata for part in hit.parts] == [{"source": "a.md"}] * 3
    assert events[-1].ids == ("a.md charlie", "a.md alpha", "a.md echo")
    assert around(store, "charlie", ALICE) == ["bravo", "charlie", "delta"]


def test_the_order_is_that_of_the_last_write(open_store):
    store = open_store()
    store.sync(page(), delete_missing=True)
    store.add_documents(page(["charlie"]))  # an edit in place
    assert around(store, "charlie", neighbors=9) == PARTS
    reordered = ["echo", "charlie", "golf", "alpha"]
    assert store.sync(page(reordered), delete_missing=True).embedded == 1
    assert around(store, "charlie", neighbors=9) == reordered
    assert store.sync(page(reordered[::-1]), delete_missing=True).updated == ["a.md"]
    assert around(store, "charlie", neighbors=9) == reordered[::-1]


def test_another_tenants_document_of_that_name_has_no_neighbors_in_this_one(open_store):
    store = open_store(authorizer=AllOf(TenantAuthorizer(), MetadataACLAuthorizer()))
    store.add_documents([*page(PARTS[:2], tenant="acme"), *page(PARTS[2:], tenant="initech")])
    assert around(store, "bravo", Subject("bob", attributes={"tenant": "acme"})) == PARTS[:2]
    assert around(store.unrestricted(), "bravo", None) == PARTS[:2]


@pytest.mark.on("lite")
def test_the_overlap_of_a_splitter_is_given_once(open_store):
    text = " ".join(f"word{i}" for i in range(60))
    store, splitter = open_store(), RecursiveCharacterTextSplitter(chunk_size=90, chunk_overlap=30)
    whole = Document(text, metadata={"source": "a.md", "allowed_groups": "*"})
    store.sync([whole], splitter=splitter, delete_missing=True)
    [found] = store.as_retriever(subject=BOB, k=1, mode="keyword", neighbors=20).invoke("word30")
    assert found.page_content == text


def test_both_work_through_llamaindex(open_llama):
    store, splitter = open_llama(), SentenceSplitter(chunk_size=60, chunk_overlap=0)
    texts = {id: " ".join(f"Pay {id}{i} is " + "long " * 40 + "." for i in range(4)) for id in "ab"}
    documents = [
        LlamaDocument(id_=id, text=text, metadata={"allowed_groups": "*"})
        for id, text in texts.items()
    ]
    store.sync(documents, transformations=[splitter], delete_missing=True)
    retriever = NTKRetriever(store, subject=BOB, similarity_top_k=4, group_by="source", neighbors=9)
    found = {node.node.ref_doc_id: node.text.split() for node in retriever.retrieve("pay")}
    assert found == {id: text.split() for id, text in texts.items()}


@pytest.mark.parametrize("mode", MODES)
def test_pages_of_chunks_with_one_text_give_each_once(open_store, mode):
    store = open_store()
    for start in (12, 0, 6):
        store.add_documents([doc(f"{i * 7 % 18:02}", "pay scale") for i in range(start, start + 6)])
    pages = (store.find("pay", subject=BOB, mode=mode, k=3, offset=n) for n in range(0, 18, 3))
    assert [id for page in pages for id in ids(page)] == [f"{i:02}" for i in range(18)]

"""LlamaIndex's tutorials on auto-merging and on previous and next nodes."""

import pytest
from llama_index.core import Document, StorageContext, VectorStoreIndex
from llama_index.core.node_parser import HierarchicalNodeParser, SentenceSplitter, get_leaf_nodes
from llama_index.core.postprocessor import PrevNextNodePostprocessor
from llama_index.core.retrievers import AutoMergingRetriever
from llama_index.core.storage.docstore import SimpleDocumentStore

from llamaindex_ntk import CheckedDocStore, HidePermissions, NTKRetriever
from tests.support import ALICE, BOB, PUBLIC, LlamaWords, refused

pytestmark = pytest.mark.on("lite")
WORDS = ["alpha", "bravo", "zebra", "delta", "echo", "foxtrot"]
TEXT = " ".join(f"Pay {word} is " + "long " * 45 + "." for word in WORDS)


def indexed(store, parser, metadata=PUBLIC):
    nodes = parser(HidePermissions()([Document(text=TEXT, metadata=dict(metadata))]))
    docstore = CheckedDocStore(SimpleDocumentStore(), store)
    docstore.add_documents(nodes)
    context = StorageContext.from_defaults(docstore=docstore, vector_store=store)
    VectorStoreIndex(get_leaf_nodes(nodes), storage_context=context, embed_model=LlamaWords())
    return docstore, next(node for node in get_leaf_nodes(nodes) if "zebra" in node.text)


def merged(store, docstore, subject):
    context = StorageContext.from_defaults(docstore=docstore.for_subject(subject))
    base = NTKRetriever(store, subject=subject, similarity_top_k=9)
    return AutoMergingRetriever(base, context).retrieve("pay")


@pytest.mark.parametrize("has_defaults", [False, True])
@pytest.mark.parametrize("how", ["by hand", "by ingest"])
def test_children_merge_only_into_a_parent_whose_every_leaf_is_readable(
    open_llama, how, has_defaults
):
    store = open_llama(default_permissions=PUBLIC if has_defaults else None)
    parser = HierarchicalNodeParser.from_defaults(chunk_sizes=[1024, 180, 60], chunk_overlap=0)
    docstore, zebra = indexed(store, parser, {} if has_defaults else PUBLIC)
    [whole] = merged(store, docstore, BOB)
    assert (whole.text, whole.metadata) == (TEXT, {})

    if how == "by hand":
        store.deny(zebra.node_id, users="bob")
    else:
        zebra.metadata = {"allowed_groups": "grp-hr"}
        store.add([zebra])
    found = merged(store, docstore, BOB)
    assert [word for word in WORDS if word not in repr([n.text for n in found])] == ["zebra"]
    assert "zebra" not in repr(found)
    assert [node.text for node in merged(store, docstore, ALICE)] == [TEXT]


def test_previous_and_next_stop_at_a_hidden_node(open_llama):
    store = open_llama()
    docstore, zebra = indexed(store, SentenceSplitter(chunk_size=60, chunk_overlap=0))
    store.deny(zebra.node_id, users="bob")

    def around(subject):
        nodes = NTKRetriever(store, subject=subject, mode="keyword").retrieve("echo")
        step = PrevNextNodePostprocessor(
            docstore=docstore.for_subject(subject), num_nodes=4, mode="both"
        )
        return {
            word for node in step.postprocess_nodes(nodes) for word in WORDS if word in node.text
        }

    assert (around(ALICE), around(BOB)) == (set(WORDS), {"delta", "echo", "foxtrot"})


def test_a_view_only_reads_and_the_store_only_writes(open_llama, call):
    store = open_llama()
    docstore, zebra = indexed(store, SentenceSplitter(chunk_size=60, chunk_overlap=0))
    store.deny(zebra.node_id, users="bob")
    bobs = docstore.for_subject(BOB)
    assert (len(bobs.docs), call(bobs, "document_exists", zebra.node_id)) == (5, False)
    with refused("MISSING_SUBJECT"):
        call(docstore, "get_node", zebra.node_id)
    for forbidden in (bobs.get_all_ref_doc_info, lambda: bobs.add_documents([zebra])):
        with refused("FORBIDDEN"):
            forbidden()

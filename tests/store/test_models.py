"""A collection remembers its embedding model's name. Another of the same size would be noise."""

import pytest
from llama_index.core import Settings, VectorStoreIndex
from llama_index.core.schema import TextNode

import llamaindex_ntk
from ntk_core import Chunk, Embedder, Store, copy_collection
from tests.support import BOB, PUBLIC, LlamaWords, Words, doc, embed, ids, refused

pytestmark = pytest.mark.on("lite", "3.0.3")


def named(name, attribute="model"):
    model = Words()
    setattr(model, attribute, name)
    return model


@pytest.mark.parametrize("attribute", ["model", "model_name", "model_id"])
def test_another_model_is_refused_and_both_are_named(open_store, attribute):
    open_store(named("small", attribute)).add_documents([doc("a")])
    with refused("CONFIG_MISMATCH", "small.*other.*embedding_name='small'"):
        open_store(named("other", attribute))
    assert ids(open_store(named("small")).find("pay", subject=BOB)) == ["a"]


def test_a_store_that_was_opened_before_the_first_write_is_refused_too(open_store, call):
    early = open_store(named("other"))
    open_store(named("small")).add_documents([doc("a")])
    with refused("CONFIG_MISMATCH", "embedding model"):
        call(early, "find", "pay", subject=BOB)
    with refused("CONFIG_MISMATCH", "embedding model"):
        call(early, "add_documents", [doc("b")])


def test_a_model_without_a_name_passes_and_the_first_name_is_kept(open_store):
    open_store().add_documents([doc("a")])
    open_store(named("small")).add_documents([doc("b")])
    open_store().add_documents([doc("c")])
    assert len(open_store().find("pay", subject=BOB)) == 3
    with refused("CONFIG_MISMATCH"):
        open_store(named("other"))


def test_two_names_can_be_declared_one_model(open_store, open_llama):
    open_store(named("small")).add_documents([doc("a")])
    renamed = open_store(named("hosted/small"), embedding_name="small")
    renamed.add_documents([doc("b")])
    assert len(renamed.find("pay", subject=BOB)) == 2
    assert open_store(named("small")).count(subject=BOB) == 2
    with refused("CONFIG_MISMATCH"):
        open_llama(embedding_name="other")


def test_the_name_holds_across_frameworks(opener):
    opener(Store, Embedder(embed, Words().embed_documents, name="small")).add(
        [Chunk("a", "pay", PUBLIC)]
    )
    with refused("CONFIG_MISMATCH"):
        opener(llamaindex_ntk.NTKVectorStore, embed_model=LlamaWords(model_name="other"))
    llama = opener(llamaindex_ntk.NTKVectorStore, embed_model=LlamaWords(model_name="small"))
    assert ids(llama.find("pay", subject=BOB)) == ["a"]


def test_llamaindexs_global_model_is_checked_when_it_is_used(opener, monkeypatch):
    llama = opener(llamaindex_ntk.NTKVectorStore)
    monkeypatch.setattr(Settings, "_embed_model", LlamaWords(model_name="small"))
    llama.add([TextNode(text="pay", metadata=PUBLIC)])
    monkeypatch.setattr(Settings, "_embed_model", LlamaWords(model_name="other"))
    with refused("CONFIG_MISMATCH"):
        llama.find("pay", subject=BOB)
    with refused("CONFIG_MISMATCH"):
        llama.add([TextNode(text="pay", metadata=PUBLIC)])


def test_the_name_is_remembered_when_an_index_does_the_embedding(opener):
    model = LlamaWords(model_name="small")
    llama = opener(llamaindex_ntk.NTKVectorStore, embed_model=model)
    index = VectorStoreIndex.from_vector_store(llama, model)
    index.insert_nodes([TextNode(text="pay", metadata=PUBLIC)])
    with refused("CONFIG_MISMATCH"):
        opener(llamaindex_ntk.NTKVectorStore, embed_model=LlamaWords(model_name="other"))


def test_a_copy_remembers_the_name_and_a_drop_forgets_it(open_store, client, name, tmp_path):
    store = open_store(named("small"))
    store.add_documents([doc("a")])
    copy_collection(client, tmp_path / "copy.db", collection_name=name)
    with refused("CONFIG_MISMATCH"):
        open_store(named("other"), uri=tmp_path / "copy.db")
    store.drop()
    assert open_store(named("other")).add_documents([doc("a")]) == ["a"]

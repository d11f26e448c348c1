from datetime import datetime

import pytest
from pymilvus import DataType

from langchain_ntk import NTKVectorStore
from ntk_core import boost
from tests.support import BOB, Words, doc, ids, refused


def test_omitted_settings_are_read_back_and_others_are_refused(open_store, client, name):
    open_store(fields={"views": int, "page count": int}, analyzer="german").add_documents(
        [doc("a", "Häuser", views=1, **{"page count": 2})]
    )
    again = open_store()
    assert ids(again.find("Haus", subject=BOB, mode="keyword", rerank=boost("page count"))) == ["a"]
    types = {f["name"]: f["type"] for f in client.describe_collection(name)["fields"]}
    assert types["views"] == DataType.INT64
    with refused("CHUNK_INVALID", "views"):
        again.add_documents([doc("b")])
    for other in ({"fields": {"views": float}}, {"analyzer": "english"}):
        with refused("CONFIG_MISMATCH"):
            open_store(**other)


def test_a_field_declared_later_is_read_from_the_metadata(open_store):
    open_store().add_documents(
        [doc("a", "pay", stars=1), doc("b", "pay", stars=5), doc("c", "pay")]
    )
    later = open_store(fields={"stars": int})
    assert ids(later.find("pay", subject=BOB, rerank=boost("stars"))) == ["b", "a", "c"]


def test_a_foreign_collection_is_refused_by_name_and_left_untouched(open_store, client, name):
    schema = client.create_schema().add_field("pk", DataType.INT64, is_primary=True)
    client.create_collection(name, schema=schema.add_field("v", DataType.FLOAT_VECTOR, dim=4))
    before = client.describe_collection(name)
    with refused("CONFIG_MISMATCH", name):
        open_store()
    assert client.describe_collection(name) == before


def test_a_later_layout_is_refused_untouched(store, open_store, client, name):
    client.alter_collection_properties(name, {"ntk.layout_version": "3"})
    before = client.describe_collection(name)
    with refused("CONFIG_MISMATCH", "Upgrade ntk"):
        open_store()
    assert client.describe_collection(name) == before


def test_another_embedding_model_is_refused(store):
    with refused("CONFIG_MISMATCH", "24 dimensions"):
        store.similarity_search_by_vector([1.0, 2.0], subject=BOB)


def test_a_store_outlives_its_collection(store, client, name):
    client.drop_collection(name)
    assert store.find("pay", subject=BOB) == []
    store.add_documents([doc("a")])
    assert ids(store.find("pay", subject=BOB)) == ["a"]


def test_close_ends_the_store_but_not_a_client_that_was_passed_in(store, client, name):
    own = NTKVectorStore(Words(), client=client, collection_name=name)
    own.for_subject(BOB).close()
    assert own.count(subject=BOB) == 3
    own.close()
    with refused("MILVUS_FAILED", "closed"):
        own.count(subject=BOB)
    assert client.has_collection(name)


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    "options",
    [
        {"connection_args": {}},
        {"uri": "docs.sqlite"},
        {"collection_name": "no-dashes"},
        {"fields": {"tags": list}},
        {"fields": {"content": str}},
        {"fields": {"x": int | datetime}},
        {"analyzer": "klingon"},
        {"models": {"m": 7}},
        {"timeout": -1},
        {"authorizer": "acl"},
        {"consistency_level": "strong-ish"},
    ],
    ids=repr,
)
def test_a_bad_option_is_refused(open_store, options):
    with refused("OPTION_INVALID"):
        open_store(**options)

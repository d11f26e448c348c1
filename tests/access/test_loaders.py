"""Permissions in a loader's own keys are enforced, and never lost to the defaults."""

import json

import pytest
from langchain_community.document_loaders.parsers.txt import TextParser
from langchain_community.document_loaders.sharepoint import SharePointLoader
from langchain_core.documents import Document
from langchain_core.indexing import InMemoryRecordManager, index
from llama_index.core import Document as LlamaDocument
from llama_index.core import VectorStoreIndex
from llama_index.core.node_parser import SentenceSplitter
from llama_index.readers.microsoft_sharepoint import SharePointReader

from ntk_core import Subject, copy_collection
from tests.access.mock_graph import mock_graph, shared_with
from tests.support import ALICE, BOB, PUBLIC, LlamaWords, doc, ids, refused

pytestmark = [pytest.mark.on("lite"), pytest.mark.filterwarnings("ignore:Using SHA-1")]


@pytest.fixture
def graph():
    files = {
        "bands.txt": ("pay bands", [shared_with("user", "ceo"), shared_with("group", "hr")]),
        "rota.txt": ("pay rota", [shared_with("group", "eng"), shared_with("group", "hr")]),
        # A site's own groups are numbered from 1 in every site, so no subject can hold them.
        "site.txt": ("pay site", [shared_with("siteGroup", "owners")]),
    }
    with mock_graph(files):
        yield files


@pytest.fixture
def load(graph, tmp_path, monkeypatch):
    """LangChain's loader reads a token twice, in two formats."""
    cache, plain = tmp_path / "cache.json", tmp_path / "plain.json"
    cache.write_text(json.dumps({"AccessToken": {"mock": {"secret": "mock", "expires_on": 2**33}}}))
    plain.write_text(json.dumps({"access_token": "mock"}))
    for name, value in (("O365_CLIENT_ID", "mock"), ("O365_CLIENT_SECRET", "mock")):
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("TOKEN_PATH", str(cache))
    monkeypatch.setattr("O365.connection.Connection._check_delay", lambda _: None)
    return SharePointLoader(
        document_library_id="library",
        auth_with_token=True,
        load_auth=True,
        token_path=plain,
        handlers={"txt": TextParser()},
    ).load


@pytest.fixture
def read(graph):
    return SharePointReader("mock", "mock", "tenant", sharepoint_site_name="intranet").load_data


def texts(store, subject):
    return {hit.text for hit in store.find("pay", subject=subject, k=99)}


def by_address(name, *groups):
    return Subject(f"{name}@example.com", [f"{group}@example.com" for group in groups])


def by_id(name, *groups):
    return Subject(f"{name}-id", [f"{group}-id" for group in groups])


def assert_is_as_in_sharepoint(store, person):
    assert store.unrestricted().count() == 3
    assert texts(store, person("ceo")) == {"pay bands"}
    assert texts(store, person("alice", "hr")) == {"pay bands", "pay rota"}
    assert texts(store, person("bob", "eng")) == {"pay rota"}
    assert texts(store, person("eve", "owners")) == set()
    shown = repr([vars(one) for one in store.scan(subject=person("ceo"))]).lower()
    assert not any(name in shown for name in ("hr-id", "hr@", "'hr'", "ceo"))


@pytest.mark.on("lite", "3.0.3")
@pytest.mark.parametrize("defaults", [None, PUBLIC])
def test_langchains_sharepoint_loader(open_store, load, defaults):
    store = open_store(default_permissions=defaults)
    store.add_documents(load())
    assert_is_as_in_sharepoint(store, by_address)
    with refused("FILTER_INVALID"):
        store.count({"authorized_identities": "Ceo@Example.com"}, subject=by_address("alice", "hr"))


@pytest.mark.on("lite", "3.0.3")
@pytest.mark.parametrize("defaults", [None, PUBLIC])
def test_llamaindexs_sharepoint_reader(open_llama, read, defaults):
    llama = open_llama(default_permissions=defaults)
    indexed = VectorStoreIndex.from_vector_store(llama, LlamaWords())
    for document in read():
        indexed.insert(document)
    assert_is_as_in_sharepoint(llama, by_id)


@pytest.mark.parametrize("cleanup", [None, "incremental", "full"])
def test_unsharing_in_sharepoint_arrives_and_a_denial_outlasts_it(open_store, graph, load, cleanup):
    store, records = open_store(default_permissions=PUBLIC), InMemoryRecordManager("test")
    index(load(), records, store, cleanup=cleanup, source_id_key="source")
    store.deny(where={"id": "rota.txt"}, users="alice@example.com")
    graph["rota.txt"][1].pop(0)
    index(load(), records, store, cleanup=cleanup, source_id_key="source")
    assert texts(store, by_address("bob", "eng")) == set()
    assert texts(store, by_address("alice", "hr")) == {"pay bands"}
    assert texts(store, by_address("kim", "hr")) == {"pay bands", "pay rota"}


def test_the_same_through_the_reader_whose_ids_are_new_each_time(open_llama, graph, read):
    llama = open_llama(source_key="file_id")
    indexed = VectorStoreIndex.from_vector_store(llama, LlamaWords())
    indexed.refresh_ref_docs(read())
    llama.deny(where={"file_id": "rota.txt"}, users="alice-id")
    graph["rota.txt"][1].pop(0)
    indexed.refresh_ref_docs(read())
    assert (llama.unrestricted().count(), texts(llama, by_id("bob", "eng"))) == (3, set())
    assert texts(llama, by_id("alice", "hr")) == {"pay bands"}


@pytest.mark.parametrize("identities", [[], [None], None, ["ceo@example.com"], "ceo@example.com"])
def test_identities_never_fall_back_to_public_defaults(open_store, identities):
    store = open_store(default_permissions=PUBLIC)
    store.add_texts(["pay"], [{"authorized_identities": identities}])
    assert (store.count(subject=BOB), store.unrestricted().count()) == (0, 1)


@pytest.mark.parametrize("is_changed_by_hand", [False, True])
@pytest.mark.parametrize("key", ["authorized_identities", "allowed_user_ids"])
def test_a_name_taken_from_a_loaders_key_is_out_once_the_chunk_is_written_back(
    open_store, key, is_changed_by_hand
):
    store = open_store()
    store.add_texts(["pay"], [{key: ["alice", "bob"]}], ids=["a"])
    if is_changed_by_hand:
        store.deny("a", users="eve")
    [chunk] = store.unrestricted().scan()
    chunk.metadata[key] = ["alice"]
    store.add_documents([chunk])
    assert (store.count(subject=BOB), store.count(subject=ALICE)) == (0, 1)


def test_an_allow_list_of_ours_wins_over_the_loaders(open_store):
    store = open_store()
    store.add_documents([doc("a", groups="grp-hr", authorized_identities=["bob"])])
    assert store.count(subject=BOB) == 0
    assert [one.metadata for one in store.scan(subject=ALICE)] == [{}]


@pytest.mark.parametrize(
    "metadata",
    [
        {"acl": ["grp-hr"]},
        {"ACL": "grp-hr"},
        {"readers": []},
        {"allowed_roles": ["hr"]},
        {"sharedWith": ["alice"]},
        {"file": {"permissions": [{"role": "reader"}]}},
        {"acl": ["grp-hr"], "denied_users": "eve"},
    ],
    ids=str,
)
def test_a_key_that_looks_like_permissions_does_not_take_the_defaults(open_store, metadata):
    store = open_store(default_permissions=PUBLIC)
    with refused("PERMISSIONS_INVALID", "permissions_from"):
        store.add_texts(["pay"], [metadata])
    assert store.unrestricted().count() == 0
    store.add_texts(["pay"], [{**metadata, "allowed_groups": "grp-hr"}])
    assert (store.count(subject=BOB), store.count(subject=ALICE)) == (0, 1)


@pytest.mark.parametrize("way", ["same id", "same text", "replace_source"])
def test_nor_does_it_take_them_from_a_chunk_that_took_them(open_store, way):
    store = open_store(default_permissions=PUBLIC)
    store.add_texts(["pay"], [{"source": "pay.md"}], ids=["a"])
    text, id = "pay" if way == "same text" else "SECRET", "a" if way == "same id" else "b"
    new = [Document(text, id=id, metadata={"source": "pay.md", "acl": ["grp-hr"]})]
    with refused("PERMISSIONS_INVALID", "permissions_from"):
        store.replace_source("pay.md", new) if way == "replace_source" else store.add_documents(new)
    assert [one.metadata for one in store.scan(subject=BOB)] == [{"source": "pay.md"}]


def test_a_lookalike_that_has_not_changed_does_not_stop_an_edit(open_store):
    store = open_store(default_permissions=PUBLIC)
    store.add_documents([doc("a", groups="grp-hr", readers=["Ann"])])
    store.add_texts(["new pay"], [{"readers": ["Ann"]}], ids=["a"])
    assert (texts(store, BOB), texts(store, ALICE)) == (set(), {"new pay"})


@pytest.mark.parametrize(
    ("key", "function"),
    [
        ("acl", None),
        ("who", lambda found: {"allowed_groups": found["who"]} if "who" in found else {}),
    ],
)
def test_a_splitter_that_drops_such_a_key_does_not_publish_the_nodes(open_llama, key, function):
    llama = open_llama(default_permissions=PUBLIC, permissions_from=function)
    split = SentenceSplitter(include_metadata=False)
    with refused("MISSING_PERMISSIONS", "include_metadata"):
        llama.add(split([LlamaDocument(text="SECRET pay", metadata={key: ["grp-hr"]})]))
    llama.add(split([LlamaDocument(text="pay", metadata={"author": "Ann"})]))
    assert texts(llama, BOB) == {"pay"}


def test_ordinary_keys_take_the_defaults(open_store):
    store = open_store(default_permissions=PUBLIC)
    store.add_texts(["pay"], [{"author": "Ann", "oracle": "db", "readers": 12, "allowance": "car"}])
    assert store.count(subject=BOB) == 1


def from_acl(metadata):
    return {"allowed_groups": metadata["acl"]} if "acl" in metadata else None


@pytest.mark.on("lite", "3.0.3")
def test_a_function_reads_any_other_shape(open_store, call):
    store = open_store(permissions_from=from_acl, default_permissions=PUBLIC)
    metadata = [{"acl": ["grp-hr"]}, {"acl": ["grp-eng", "grp-board"]}, {"acl": []}, {}]
    call(store, "add_texts", ["pay"] * 4, metadata, ids=["hr", "eng", "nobody", "plain"])
    assert {one.id: one.metadata for one in store.scan(subject=BOB)} == {"eng": {}, "plain": {}}


@pytest.mark.parametrize("is_changed_by_hand", [False, True])
def test_a_function_is_asked_again_when_a_chunk_is_written_back(open_store, is_changed_by_hand):
    store = open_store(permissions_from=from_acl)
    store.add_texts(["pay"], [{"acl": ["grp-eng", "grp-hr"]}], ids=["a"])
    if is_changed_by_hand:
        store.deny("a", users="eve")
    [chunk] = store.unrestricted().scan()
    chunk.metadata["acl"] = ["grp-hr"]
    store.add_documents([chunk])
    assert (store.count(subject=BOB), store.count(subject=ALICE)) == (0, 1)


@pytest.mark.parametrize(
    "function",
    [lambda found: found["missing"], lambda _: ["grp-hr"], lambda _: {"allowed_grups": "grp-hr"}],
)
def test_a_function_that_fails_stores_nothing(open_store, function):
    store = open_store(permissions_from=function, default_permissions=PUBLIC)
    with refused("PERMISSIONS_INVALID"):
        store.add_texts(["pay"])
    assert store.unrestricted().count() == 0


@pytest.mark.on("lite", "3.0.3")
def test_the_collection_remembers_that_its_writers_need_a_function(open_store, open_llama):
    earlier = open_store(default_permissions=PUBLIC)
    open_store(permissions_from=from_acl).add_texts(["pay"], [{"acl": ["grp-eng"]}], ids=["a"])
    for forgetful in (earlier, open_store(default_permissions=PUBLIC)):
        with refused("CONFIG_MISMATCH", "permissions_from"):
            forgetful.add_texts(["SECRET"], [{"who": ["grp-hr"]}])
        assert [one.metadata for one in forgetful.scan(subject=BOB)] == [{}]
    earlier.for_subject(ALICE).add_texts(["her own"], ids=["upload"])
    assert ids(open_llama().scan(subject=ALICE)) == ["upload"]


def test_so_does_a_copy_of_it(open_store, client, name, tmp_path):
    open_store(permissions_from=from_acl).add_texts(["pay"], [{"acl": ["grp-eng"]}])
    copy_collection(client, tmp_path / "copy.db", collection_name=name)
    with refused("CONFIG_MISMATCH", "permissions_from"):
        open_store(uri=tmp_path / "copy.db").add_documents([doc("a")])

"""What a real server does and the double does on request: limits, outages and unbuilt indexes."""

import time
from dataclasses import replace

import numpy as np
import pytest

from ntk_core import (
    TLS,
    AllOf,
    MetadataACLAuthorizer,
    MilvusError,
    ServerOptions,
    ShortResultsWarning,
    Subject,
    TenantAuthorizer,
)
from tests.backends.test_server import by_provider, searches
from tests.milvus_double.errors import NOT_READY, RATE_LIMIT, Refusal
from tests.milvus_double.wire import as_dict
from tests.support import BOB, BOBS, ENGINE_MODES, chain, doc, embed, ids, refused

pytestmark = pytest.mark.on("3.0.3")
NOT_READY_YET = Refusal("service not ready[standalone=1]: Initializing", NOT_READY)
RATE_LIMITED = Refusal("request is rejected by grpc RateLimiter: rate limit exceeded", RATE_LIMIT)


def sent(server, rpc):
    return [request for name, request in server.calls if name == rpc]


@pytest.mark.on("2.6", "3.0.3")
@pytest.mark.parametrize("mode", ["vector", "hybrid"])
@pytest.mark.parametrize("rerank", [None, chain().sort("$score")], ids=["plain", "chain"])
def test_a_short_answer_is_not_taken_on_trust(open_store, server, mode, rerank, call):
    store, texts = open_store(), [f"text{chr(97 + i)}" for i in range(12)]
    store.add_documents([doc(text, text) for text in texts])
    store.add_documents([doc("denied", "pay", denied_users="bob"), doc("hr", "pay", "grp-hr")])
    server.has_interim_index = True
    found = call(store, "find", "pay", subject=BOB, k=10, mode=mode, rerank=rerank)
    assert ids(found) == sorted(texts, key=lambda text: -np.dot(embed(text), embed("pay")))[:10]


def test_a_full_answer_costs_one_search_and_one_lookup(open_store, server):
    store = open_store()
    store.add_documents([doc(str(i), f"pay {chr(97 + i)}") for i in range(20)])
    store.find("pay", subject=BOB, mode="hybrid")
    server.calls.clear()
    store.find("pay", subject=BOB)
    assert [rpc for rpc, _ in server.calls] == ["Search", "Query"]
    assert searches(server)[0].dsl.count("ARRAY_CONTAINS_ANY") == 2
    store.find("pay", subject=BOB, mode="hybrid", k=3)
    assert as_dict(searches(server)[-1].rank_params)["limit"] == "3"


def test_a_collection_that_is_loading_keeps_its_replicas(store, server, client, name, monkeypatch):
    client.load_collection(name, replica_number=3)
    monkeypatch.setattr("ntk_core._milvus.collection._shared", {})
    server.polls_while_loading = 3
    with type(store)(store.embeddings, uri=server.uri, collection_name=name) as opened:
        assert opened.count(subject=BOB) == 3
    assert (server._service.collections[name].replicas, server.polls_while_loading) == (3, 0)


@pytest.mark.parametrize("refusal", [NOT_READY_YET, RATE_LIMITED], ids=["starting", "rate"])
def test_a_busy_server_is_asked_again(store, server, refusal, call):
    server.failures += [("Search", refusal)] * 3
    assert set(ids(call(store, "find", "pay", subject=BOB))) == BOBS


def test_a_rate_limit_that_lasts_is_named(store, open_store, server, call):
    hasty = open_store(timeout=0.3)
    server.failures += [("Search", RATE_LIMITED)] * 99
    with refused("MILVUS_FAILED", "rate limit"):
        call(hasty, "find", "pay", subject=BOB)


def test_a_passing_error_does_not_turn_chains_off(open_store, server):
    server.failures += [("Search", NOT_READY_YET)] * 2
    store = open_store()
    store.add_documents([doc("a")])
    steps = store.explain("pay", subject=BOB, rerank=chain().sort("$score")).explanation.steps
    assert [step.in_milvus for step in steps if step.stage == "L2"] == [True]


def test_a_server_that_comes_back_older_is_probed_again(open_store, server, monkeypatch):
    store, by_length = open_store(timeout=0.5, fields={"n": int}), chain().sort("n")
    store.add_documents([doc("a", "pay", n=1), doc("b", "other", n=2)])
    server.stop()
    try:
        with refused("MILVUS_FAILED"):
            store.find("pay", subject=BOB)
    finally:
        monkeypatch.setattr(server, "profile", "2.6")  # which ignores a chain without a word
        server.start()
    for _ in range(300):
        try:
            assert ids(store.find("pay", subject=BOB, rerank=by_length)) == ["b", "a"]
            return
        except MilvusError:
            time.sleep(0.1)  # gRPC waits before it dials again
    pytest.fail("It never reconnected.")


def test_a_lower_cap_on_hits_is_learnt_from_the_refusal(open_store, server, monkeypatch):
    store = open_store()
    store.add_documents([doc(f"{i:02}", f"pay {chr(97 + i)}", note="hay") for i in range(25)])
    monkeypatch.setattr("tests.milvus_double.search.MOST", 20)
    assert len(store.find("pay", k=9, subject=BOB, filter={"note": {"$contains": "a"}})) == 9
    assert list(map(len, store.as_retriever(k=1, subject=BOB).batch(["pay"] * 25))) == [1] * 25
    with pytest.warns(ShortResultsWarning):
        assert len(store.find("pay", k=22, subject=BOB)) == 20


def test_equal_queries_for_a_servers_reranker_go_one_by_one(store, server):
    server.providers["tei"] = lambda query, texts: [len(text) for text in texts]
    found = store.as_retriever(subject=BOB, rerank=by_provider, k=1).batch(["pay"] * 3)
    assert list(map(ids, found)) == [["eng"]] * 3


def test_most_writes_need_no_iterator_and_a_long_scan_has_one_snapshot(open_store, server):
    store = open_store()
    store.add_documents([doc(f"{i:02}", source="a.md") for i in range(10)])
    server.calls.clear()
    store.replace_source("a.md", [doc(f"{i:02}", source="a.md") for i in range(9)])
    assert [r for r in sent(server, "Query") if "iterator" in as_dict(r.query_params)] == []

    layout = store._setup.collection.layout
    layout.abilities = replace(layout.abilities, page_rows=4)
    scan = store.scan(subject=BOB)
    first = next(scan)
    store.add_documents([doc("99")])
    assert [first.id, *ids(scan)] == [f"{i:02}" for i in range(9)]


def test_a_sync_makes_a_few_calls_for_each_batch(open_store, server):
    def documents(edition):
        return [doc(None, f"pay {i} {edition}", source=str(i)) for i in range(1000)]

    store = open_store()
    store.sync(documents("old"), delete_missing=True)
    server.calls.clear()
    assert len(store.sync(documents("new"), delete_missing=True).updated) == 1000
    assert len(server.calls) < 100


def test_an_account_that_cannot_alter_the_collection_still_writes(open_store, server):
    open_store().add_documents([doc("a")])
    server.forbidden = {"AlterCollection", "CreateCollection"}
    open_store(embedding_name="small").add_documents([doc("b", source="b.md")])
    with refused("MILVUS_FAILED", "CreateCollection privilege"):
        open_store(source_key="url").add_documents([doc("c", url="c")])
    assert ids(open_store().scan(subject=BOB)) == ["a", "b"]


def test_a_server_that_drops_custom_properties_is_refused(open_store, server, client, name):
    server.keeps_properties = False
    with refused("CONFIG_MISMATCH", "custom properties"):
        open_store().add_documents([doc("a")])
    assert not client.has_collection(name)


@pytest.mark.parametrize("version", ["v2.3.5", "2.5.17", "pkg/v2.6.1"])
def test_a_server_that_is_too_old_is_refused_by_name(open_store, server, monkeypatch, version):
    monkeypatch.setattr(server._service, "version", version)
    with refused("CONFIG_MISMATCH", f"{version}, and ntk needs 2.6.2"):
        open_store()
    assert sent(server, "CreateCollection") == []


def test_a_collection_is_made_as_the_options_say(open_store, server, client, name):
    options = ServerOptions("IVF_FLAT", {"nlist": 64}, shards=2, mmap=True)
    open_store(server=options).add_documents([doc("a")])
    described, index = client.describe_collection(name), client.describe_index(name, "embedding")
    assert (described["num_shards"], described["properties"]["mmap.enabled"]) == (2, "true")
    assert (index["index_type"], index["nlist"]) == ("IVF_FLAT", "64")


def test_an_index_that_the_server_refuses_leaves_no_collection(open_store, client, name):
    with refused("OPTION_INVALID", "refused the index"):
        open_store(server=ServerOptions("HNSV")).add_documents([doc("a")])
    assert not client.has_collection(name)


@pytest.mark.on("lite", "2.6", "3.0.3")
def test_partitions_by_tenant_hide_nothing_that_a_subject_may_read(open_store):
    tenants = AllOf(TenantAuthorizer(), MetadataACLAuthorizer())
    store = open_store(authorizer=tenants, server=ServerOptions(tenant_partitions=4))
    store.add_documents([doc(f"{t}{i}", tenant=t) for t in ("acme", "initech") for i in (1, 2)])
    bob = Subject("bob", attributes={"tenant": "acme"})
    store.for_subject(bob).add_texts(["pay slip"], ids=["upload"])
    store.set_permissions("initech1", tenant="acme")
    store.set_permissions("acme2", tenant="initech")
    for mode in ENGINE_MODES:
        assert set(ids(store.find("pay", subject=bob, mode=mode))) == {
            "acme1",
            "initech1",
            "upload",
        }
    assert (store.count(subject=bob), store.unrestricted().count()) == (3, 5)


def test_a_subjects_search_names_its_partitions(open_store, server):
    store = open_store(authorizer=TenantAuthorizer(), server=ServerOptions(tenant_partitions=4))
    store.add_texts(["pay"], [{"tenant": "acme"}])
    store.find("pay", subject=Subject("bob", attributes={"tenant": "acme"}))
    assert searches(server)[-1].dsl.startswith("(ntk_partition in {p0} and ")


@pytest.mark.on("lite")
def test_options_for_a_server_are_checked_on_lite_too(open_store, tmp_path):
    for make in (
        lambda: open_store(server={"shards": 2}),
        lambda: open_store(tls="ca.pem"),
        lambda: ServerOptions(shards=0),
        lambda: TLS(tmp_path / "missing.pem"),
    ):
        with refused("OPTION_INVALID"):
            make()

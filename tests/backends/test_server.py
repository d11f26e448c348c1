"""The server layout, on the double."""

import asyncio
import json
import logging
import traceback
from datetime import datetime

import pytest
from pymilvus import AsyncMilvusClient, DataType, Function, FunctionType
from pymilvus.function_chain import col, fn

from langchain_ntk import NTKVectorStore
from ntk_core import (
    And,
    FunctionAuthorizer,
    In,
    Or,
    PermissionedRetriever,
)
from ntk_core.backends.milvus import (
    MilvusBackend,
    filter_to_expression,
    permission_terms,
    register_xgboost,
)
from tests.milvus_double import MilvusDouble
from tests.rerank import strategies, test_models
from tests.support import BOB, BOBS, DIM, MODES, NOW, PUBLIC, Words, chain, doc, embed, ids, refused

pytestmark = pytest.mark.on("2.6", "3.0.0", "3.0.3")
STRONG, BOUNDED = 0, 2


def searches(server):
    return [request for rpc, request in server.calls if rpc in ("Search", "HybridSearch")]


def test_terms_and_expressions_are_those_of_needtoknow():
    metadata = {"a": "x", "n": [1, "1", True, 1.5, ["y"]], "o": {"k": "v"}, "none": None}
    assert permission_terms(metadata) == ["a\x1fs:x", "n\x1fi:1", "n\x1fs:1"]
    assert filter_to_expression(In("allowed_groups", ["hr", "eng"])) == (
        "ARRAY_CONTAINS_ANY(needtoknow_terms, {p0})",
        {"p0": ["allowed_groups\x1fs:eng", "allowed_groups\x1fs:hr"]},
    )
    expression, _ = filter_to_expression(And(In("a", [1]), Or(In("b", []), In("c", ["x"]))))
    contains = "ARRAY_CONTAINS_ANY(needtoknow_terms, "
    assert expression == f"({contains}{{p0}}) and {contains}{{p1}}))"
    with refused("FILTER_INVALID", "nothing"):
        filter_to_expression(In("a", []))


def test_the_layout(store, client, name):
    indexes = [client.describe_index(name, index) for index in client.list_indexes(name)]
    assert {(index["field_name"], index["index_type"]) for index in indexes} == {
        ("embedding", "HNSW"),
        ("needtoknow_terms", "INVERTED"),
        ("ntk_expiry", "INVERTED"),
        ("published_at", "INVERTED"),
        ("year", "INVERTED"),
        ("ntk_words", "SPARSE_INVERTED_INDEX"),
    }


@pytest.mark.parametrize("mode", MODES)
def test_every_leg_is_filtered_by_template_and_read_at_strong(store, server, mode):
    store.find("pay", subject=BOB, mode=mode)
    server.calls.clear()
    store.find("pay", subject=BOB, mode=mode, filter={"source": "new.md", "year": {"$gt": 2021}})
    legs = [leg for one in searches(server) for leg in getattr(one, "requests", [one])]
    assert len(legs) == {"vector": 1, "keyword": 2, "hybrid": 3}[mode]  # one draws the sample
    for leg in legs:
        assert "ARRAY_CONTAINS_ANY" in leg.dsl
        assert not any(value in leg.dsl for value in ("grp", "bob", "new.md", "2021"))
    assert {(one.consistency_level, one.use_default_consistency) for one in searches(server)} == {
        (STRONG, False)
    }


def test_a_filter_that_matches_nothing_makes_no_call(store, server):
    server.calls.clear()
    assert store.find("pay", subject=BOB, mode="hybrid", filter={"source": {"$in": []}}) == []
    assert server.calls == []


def test_ef_is_raised_to_k_and_bounded_reads_are_a_choice(store, open_store, server):
    view = open_store(ef=20, consistency_level="Bounded").unrestricted()
    server.calls.clear()
    for k in (5, 50):
        view.find("pay", k=k)
    params = [
        json.loads({p.key: p.value for p in one.search_params}["params"])
        for one in searches(server)
    ]
    assert ([p["ef"] for p in params], searches(server)[0].consistency_level) == ([20, 51], BOUNDED)


@pytest.mark.parametrize("mode", MODES)
def test_chains_run_in_the_engine_where_it_can_run_them(open_store, server, engine, mode, call):
    store = open_store(fields={"at": datetime, "views": int})
    store.add_documents(
        [
            doc("a", "pay", at=0, views=1),
            doc("b", "pay", at=NOW, views=9),
            doc("c", "pay", at=NOW, views=99, denied_users="bob"),
        ]
    )
    recent = fn.decay(col("at"), function="exp", origin=NOW.timestamp(), scale=10**6)
    lifted = fn.num_combine(col("$score"), col("recent"), col("views"), mode="sum")
    rerank = chain().map("recent", recent).map("$score", lifted).sort("$score")
    search = {"subject": BOB, "mode": mode, "rerank": rerank}
    server.calls.clear()
    assert ids(call(store, "find", "pay", **search)) == ["b", "a"]
    expected = engine == "3.0.3" or (engine == "3.0.0" and mode != "hybrid")
    assert any(request.function_chains for request in searches(server)) == expected
    explained = store.explain("pay", **search)
    assert {step.in_milvus for step in explained.explanation.steps if step.stage == "L2"} == {
        expected
    }
    assert explained[0].scores["recent"] == pytest.approx(1, abs=1e-3)


def by_provider(query):
    return (
        chain()
        .map("$score", fn.rerank_model(col("content"), queries=[query], provider="tei"))
        .sort("$score")
    )


@pytest.mark.on("3.0.3")
@pytest.mark.parametrize("mode", MODES)
def test_a_servers_provider_is_shown_only_what_the_subject_may_read(
    store, open_store, server, mode
):
    seen = []
    server.providers["tei"] = lambda query, texts: (
        seen.extend(texts) or [len(text) for text in texts]
    )
    store.add_documents([doc("denied", "SECRET pay", denied_groups="grp-eng")])
    view = open_store(models={"tei": {"endpoint": "http://tei.example"}}).for_subject(BOB)
    assert ids(view.find("pay", mode=mode, rerank=by_provider)) == ["eng", "new", "old"]
    assert len(seen) == 3
    assert "tei.example" in str(searches(server)[-1])
    with refused("CHAIN_INVALID", "must come first"):
        view.find("pay", mode=mode, rerank=by_provider, filter={"source": {"$contains": "e"}})


@pytest.mark.on("3.0.3")
def test_nothing_is_pushed_past_an_authorizer_of_the_users_own(open_store):
    store = open_store(
        authorizer=FunctionAuthorizer(lambda s, hits: [False] * len(hits), lambda s: In("k", 1))
    )
    store.add_texts(["pay"], [{"k": 1}])
    with refused("CHAIN_INVALID", "must come first"):
        store.find("pay", subject=BOB, rerank=by_provider)


@pytest.mark.on("3.0.0", "3.0.3")
def test_a_registered_model_runs_at_l0_as_it_does_here(open_store, server, client):
    booster = test_models.trained()
    server.bucket["files/m.ubj"] = bytes(booster.save_raw("ubj"))
    register_xgboost(client, "m", booster, "files/m.ubj")
    there = strategies.fill(open_store(fields=strategies.FIELDS))
    here = open_store(models={"m": booster})
    first, second = (test_models.scores(one, test_models.predicted("L0")) for one in (there, here))
    assert first == pytest.approx(second, abs=1e-5)
    client.remove_file_resource("m")
    for params, why in [
        ({"objective": "rank:ndcg"}, "rank:ndcg"),
        ({"num_parallel_tree": 2}, "parallel"),
        ({"booster": "dart"}, "gbtree"),
    ]:
        with refused("MODEL_FAILED", why):
            register_xgboost(client, "bad", test_models.trained(**params), "files/m.ubj")


@pytest.mark.on("3.0.3")
def test_a_score_that_the_server_refuses_is_computed_here(open_store):
    store = open_store(fields={"x": float})
    store.add_documents([doc("a", x=1e30)])
    squared = chain().map("$score", fn.num_combine(col("x"), col("x"), mode="multiply"))
    assert store.find("pay", subject=BOB, rerank=squared)[0].score == float("inf")


@pytest.mark.parametrize("library", ["needtoknow", "wardowl"])
def test_a_collection_of_needtoknow_or_wardowl_opens(client, name, open_store, library):
    terms, sparse = f"{library}_terms", f"{library}_sparse"
    schema = client.create_schema().add_field(
        "id", DataType.VARCHAR, is_primary=True, max_length=512
    )
    schema.add_field("embedding", DataType.FLOAT_VECTOR, dim=DIM)
    schema.add_field("content", DataType.VARCHAR, max_length=65535, enable_analyzer=True)
    schema.add_field("metadata", DataType.JSON).add_field(sparse, DataType.SPARSE_FLOAT_VECTOR)
    schema.add_field(
        terms, DataType.ARRAY, element_type=DataType.VARCHAR, max_capacity=4096, max_length=1024
    )
    schema.add_function(Function("bm25", FunctionType.BM25, "content", sparse))
    indexes = client.prepare_index_params()
    indexes.add_index("embedding", "HNSW", metric_type="COSINE", M=16, efConstruction=200)
    indexes.add_index(sparse, "SPARSE_INVERTED_INDEX", metric_type="BM25")
    client.create_collection(name, schema=schema)
    client.create_index(name, indexes, sync=False)
    row = {"embedding": embed("pay"), "content": "pay", "metadata": PUBLIC}
    client.insert(
        name,
        [
            {**row, "id": "theirs", terms: permission_terms(PUBLIC)},
            {**row, "id": "no terms", terms: []},
        ],
    )

    store = open_store()
    store.add_documents([doc("ours")])
    assert set(ids(store.find("pay", subject=BOB, mode="hybrid"))) == {"theirs", "ours"}
    store.change_authorizer(FunctionAuthorizer(lambda subject, hits: [True] * len(hits)))
    assert len(store.find("pay", subject=BOB)) == 3


@pytest.mark.on("3.0.3")
def test_async_is_native_and_survives_changing_event_loops(
    store, client, name, server, monkeypatch
):
    async def with_an_async_client():
        async with AsyncMilvusClient(server.uri, dedicated=True) as async_client:
            backend = MilvusBackend(client, name, embed, async_client=async_client)
            return await PermissionedRetriever(backend).aretrieve("pay", BOB)

    monkeypatch.delattr(type(client), "search")
    assert [set(ids(asyncio.run(store.afind("pay", subject=BOB)))) for _ in range(3)] == [BOBS] * 3
    assert set(ids(asyncio.run(with_an_async_client()))) == BOBS


@pytest.mark.on("3.0.3")
def test_a_large_write_is_split_under_the_message_limit(open_store, server):
    store, long = open_store(), "x" * 65_000
    store.add_embeddings([long] * 256, [[1, 1]] * 256, [{**PUBLIC, "note": {"a": long}}] * 256)
    sizes = [request.ByteSize() for rpc, request in server.calls if rpc == "Upsert"]
    assert len(sizes) > 1
    assert (max(sizes) < 25 * 2**20, store.unrestricted().count()) == (True, 256)


def test_a_server_that_refuses_stalls_or_is_down_says_so_without_the_token(
    call, caplog, monkeypatch
):
    token = ":".join(["user", "hunter2"])
    monkeypatch.setattr(logging.getLogger("pymilvus"), "propagate", True)

    def fails(words, action):
        with refused("MILVUS_FAILED", words) as caught:
            action()
        assert "hunter" not in "".join(traceback.format_exception(caught.value))

    with MilvusDouble(token=token) as server:
        fails(
            "token", lambda: NTKVectorStore(Words(), uri=server.uri, token=token + "x", timeout=1)
        )
        store = NTKVectorStore(Words(), uri=server.uri, token=token, timeout=1)
        store.add_documents([doc("a")])
        assert "hunter" not in repr(store)
        server.delay = 2
        fails("in time", lambda: call(store, "find", "pay", subject=BOB))
    fails("Cannot reach|in time", lambda: call(store, "find", "pay", subject=BOB))
    fails("Cannot reach", lambda: NTKVectorStore(Words(), uri=server.uri, token=token, timeout=1))
    assert [record for record in caplog.records if record.name.startswith("pymilvus")] == []


@pytest.mark.on("3.0.3")
def test_pages_of_a_bounded_collection_wait_for_the_server_first(store, server, name):
    server._service.collections[name].request.consistency_level = BOUNDED
    server.calls.clear()
    store.set_permissions(where={"year": 2020}, allowed_groups=[])
    first = next(request for rpc, request in server.calls if rpc == "Query")
    assert (first.consistency_level, first.use_default_consistency) == (STRONG, False)

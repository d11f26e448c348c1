"""Pins the double to Milvus's known behaviour, through the real client."""

import math
import uuid
from contextlib import closing, contextmanager

import grpc
import numpy as np
import pytest
from pymilvus import (
    AnnSearchRequest,
    AsyncMilvusClient,
    DataType,
    Function,
    FunctionChain,
    FunctionType,
    MilvusClient,
    MilvusException,
    RRFRanker,
)
from pymilvus import FunctionChainStage as Stage
from pymilvus.function_chain import col, fn

from tests.milvus_double import MilvusDouble
from tests.milvus_double.analyzers import make_analyzer
from tests.milvus_double.errors import Refusal
from tests.milvus_double.reference import f32, merge, run_chain

L0, L1, L2 = Stage.L0_RERANK, Stage.L1_RERANK, Stage.L2_RERANK
ODD = "q\x1f\"'\\\n\0é"
ROWS = [
    {"id": "c", "v": [0, 1], "text": "blue sky", "acl": [ODD], "n": None, "x": 3, "meta": {}},
    {"id": "a", "v": [1, 0], "text": "red fox", "acl": ["g"], "n": 20, "x": 1, "meta": {"k": 1}},
    {"id": "b", "v": [1, 1], "text": "red red", "acl": [], "n": 0, "x": 2, "meta": {"k": ["s"]}},
]
BY_X = fn.num_combine(col("x"), col("x"), mode="max")


class Table:
    """A loaded collection of ROWS."""

    def __init__(self, server, metric="COSINE"):
        self.server, self.name = server, f"t{uuid.uuid4().hex}"
        self.client = client = MilvusClient(server.uri, token=server.token or "", dedicated=True)
        schema = client.create_schema()
        schema.add_field("id", DataType.VARCHAR, is_primary=True, max_length=8)
        schema.add_field("v", DataType.FLOAT_VECTOR, dim=2)
        schema.add_field("text", DataType.VARCHAR, max_length=16, enable_analyzer=True)
        schema.add_field("sparse", DataType.SPARSE_FLOAT_VECTOR)
        schema.add_field(
            "acl", DataType.ARRAY, element_type=DataType.VARCHAR, max_capacity=2, max_length=12
        )
        schema.add_field("n", DataType.INT64, nullable=True)
        schema.add_field("x", DataType.DOUBLE)
        schema.add_field("meta", DataType.JSON)
        schema.add_function(Function("bm25", FunctionType.BM25, ["text"], ["sparse"]))
        client.create_collection(self.name, schema=schema, properties={"owner": "me"})
        indexes = client.prepare_index_params()
        indexes.add_index("v", "HNSW", metric_type=metric)
        indexes.add_index("sparse", "SPARSE_INVERTED_INDEX", metric_type="BM25")
        indexes.add_index("acl", "INVERTED")
        client.create_index(self.name, indexes, sync=False)  # Or the client sleeps for each.
        client.load_collection(self.name)
        client.upsert(self.name, ROWS)

    def close(self):
        self.client.close()

    def ids(self, expression, **params):
        rows = self.client.query(self.name, expression, filter_params=params, limit=9)
        return "".join(sorted(row["id"] for row in rows))

    def search(self, *chains, data=(1, 0), field="v", **options):
        options |= {"anns_field": field, "function_chains": list(chains)}
        (hits,) = self.client.search(self.name, [list(data) if field == "v" else data], **options)
        return {hit.id: hit.distance for hit in hits}

    def hybrid(self, ranker=None, nested=None, **options):
        legs = [
            AnnSearchRequest([[1, 0]], "v", {}, 3, function_chains=nested),
            AnnSearchRequest(["red"], "sparse", {}, 3, "id > {p}", {"p": "a"}),
        ]
        (hits,) = self.client.hybrid_search(self.name, legs, ranker, **options)
        return {hit.id: hit.distance for hit in hits}


@pytest.fixture(scope="module")
def server():
    with MilvusDouble() as server:
        yield server


@pytest.fixture
def table(server):
    with closing(Table(server)) as table:
        yield table


@contextmanager
def table_on(**options):
    with MilvusDouble(**options) as server, closing(Table(server)) as table:
        yield table


def refused(text):
    return pytest.raises(MilvusException, match=text)


def scoring(expr, stage=L2):
    return FunctionChain(stage).map("$score", expr)


def test_rows_schema_and_indexes_come_back(table):
    client, name = table.client, table.name
    client.flush(name)
    assert list(client.query(name, limit=9))[::-1] == sorted(ROWS, key=lambda row: row["id"])
    assert client.query(name, output_fields=["count(*)"])[0] == {"count(*)": 3}
    (hits,) = client.search(name, [[0, 1]], anns_field="v", output_fields=["*"])
    assert hits[0]["entity"] == ROWS[0]
    client.alter_collection_properties(name, {"format": "1"})
    assert client.describe_collection(name)["properties"] == {"owner": "me", "format": "1"}
    assert client.list_indexes(name) == ["v", "sparse", "acl"]
    assert client.describe_index(name, "sparse")["metric_type"] == "BM25"
    pages = client.query_iterator(name, 2, filter="x > {p}", expr_params={"p": 0})
    assert [len(pages.next()) for _ in range(3)] == [2, 1, 0]
    client.upsert(name, [{"id": "a", "x": 9.0}], partial_update=True)
    deleted = client.delete(name, filter="id in {p}", filter_params={"p": ["b", "absent"]})
    assert deleted["delete_count"] == 2
    assert table.ids("x > 2 and n == 20 or id == 'b'") == "a"
    client.drop_collection(name)
    assert not client.has_collection(name)


@pytest.mark.parametrize(
    ("expression", "value", "expected"),
    [
        ("ARRAY_CONTAINS_ANY(acl, {p})", [ODD, "g"], "ac"),
        ("id > {p} AND NOT (id in ['c'])", "a", "b"),
        ("not (n == {p})", 0, "a"),
        ('meta["k"] == {p}', 1.0, "a"),
        ('meta["k"] == {p}', True, ""),
        ('meta["k"] != {p} or n is null', 2, "ac"),
        ('not (meta["k"] in {p})', [2, 0.5], "a"),
        ('json_contains(meta["k"], {p})', "s", "b"),
        ("text like {p}", "red%x", "a"),
        ("ARRAY_CONTAINS_ANY(acl, [])", 0, ""),
        ("id == 'a' or ARRAY_CONTAINS_ANY(acl, [])", 0, "abc"),
    ],
)
def test_filters(table, expression, value, expected):
    assert table.ids(expression, p=value) == expected


@pytest.mark.parametrize(
    ("expression", "value", "text"),
    [
        ("id in {p}", [], "unknown template variable value type"),
        ("id == {q}", "a", "not found"),
        ("n > {p}", 0.5, "cannot cast"),
        ("missing == 1", 0, "not exist"),
        (r'text like "\%"', 0, "cannot parse"),
        ("not n == 1", 0, "parentheses"),
    ],
)
def test_bad_filters(table, expression, value, text):
    with refused(text):
        table.ids(expression, p=value)


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ({"text": "é" * 9}, "exceeds max length"),
        ({"acl": ["é" * 7]}, "exceeds max length"),
        ({"acl": ["a", "b", "c"]}, "exceeds max capacity"),
        ({"meta": {"k": "x" * 65536}}, r"exceeds max length \(65536\)"),
        ({"v": [math.nan, 0]}, "not a number"),
        ({"id": "z"}, "duplicate primary keys are not allowed in the same batch"),
    ],
)
def test_bad_writes_store_nothing(table, change, text):
    with refused(text):
        table.client.upsert(table.name, [ROWS[1] | {"id": "z"}, ROWS[1] | change])
    assert table.ids("") == "abc"


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"limit": 16384, "offset": 1}, "16384"),
        ({"search_params": {"metric_type": "IP"}}, "metric type not match"),
        ({"search_params": {"params": {"ef": 2}}}, r"ef\(2\) should be larger than k\(10\)"),
        ({"output_fields": ["sparse"]}, "not allowed to retrieve"),
        ({"field": "sparse", "data": " "}, "empty"),
    ],
)
def test_bad_searches(table, options, text):
    with refused(text):
        table.search(**options)


def test_bm25_uses_the_whole_collection(table):
    hits = table.search(field="sparse", data="RED", filter="id != 'b'")
    assert hits == {"a": pytest.approx(math.log(1 + 1.5 / 2.5))}


def test_analyzers():
    assert make_analyzer({"type": "english"})("The Running foxes") == ["run", "fox"]
    assert make_analyzer({})("向量 a_b") == ["向量", "a", "b"]
    icu = make_analyzer({"tokenizer": "icu", "filter": ["removepunct", "asciifolding"]})
    assert icu("Café, 向量 3.14 a_b") == ["Cafe", "向", "量"]
    with pytest.raises(Refusal, match="stemmer"):
        make_analyzer({"tokenizer": "icu", "filter": ["stemmer"]})


@pytest.mark.parametrize(("shape", "score"), [("exp", 0.25), ("gauss", 0.0625), ("linear", 0.5)])
def test_decay(table, shape, score):
    chain = scoring(fn.decay(col("n"), function=shape, origin=0, scale=10))
    assert table.search(chain, limit=2) == {"a": score, "b": 1}
    with refused(r"\$score contains null in chunk 0 at row 2"):
        table.search(chain)


def test_only_early_stages_sort_unasked(table):
    assert list(table.search(scoring(BY_X))) == ["a", "b", "c"]
    assert list(table.search(scoring(BY_X, L0))) == ["c", "b", "a"]
    assert list(table.search(scoring(BY_X).sort("$score"), limit=1, offset=1)) == ["b"]
    assert list(table.search(FunctionChain(L2).sort("n", desc=False).limit(2, 1))) == ["a", "c"]


def test_early_stages_see_distances_negated(server):
    double = fn.num_combine(col("$score"), col("$score"))
    with closing(Table(server, "L2")) as table:
        assert table.search(scoring(double, L1))["c"] == -4
        assert table.search(scoring(double, L2))["c"] == 4


@pytest.mark.parametrize(
    ("chains", "text"),
    [
        ([scoring(BY_X), scoring(BY_X)], "appears more than once"),
        ([scoring(BY_X, Stage.INGESTION)], "is not supported in search request"),
        ([FunctionChain(L2)], "must contain at least one op"),
        ([FunctionChain(L2).merge("rrf")], "merge is not supported in ordinary search"),
        ([FunctionChain(L0).limit(1)], 'type "limit" is not supported by L0'),
        ([FunctionChain(L2).map("$id", BY_X)], "is not writable by L2"),
        ([FunctionChain(L2).sort("y")], "neither a previous output nor a collection field"),
        ([FunctionChain(L2).sort("meta")], "unsupported field type"),
        ([scoring(fn.round_decimal(col("x"), decimal=1))], "float32"),
        ([scoring(fn.decay(col("x"), function="exp", origin=0, scale=0))], "scale"),
        ([scoring(fn.xgboost(col("x"), model_resource="m"))], 'support stage "L2_rerank"'),
    ],
)
def test_bad_chains_fail_without_rows(table, chains, text):
    with refused(text) as caught:
        table.search(*chains, filter="x < 0")
    assert caught.value.code == 1100


def test_reference_rounds_ties_up_and_merges_distances_ascending():
    chain = scoring(fn.round_decimal(col("$score"), decimal=0)).to_proto()
    assert run_chain(chain, [{"$id": 1, "$score": -2.5}]) == [{"$id": 1, "$score": -2}]
    hits = [{"$id": 2, "$score": 0.0}, {"$id": 1, "$score": 1.0}]
    (op,) = FunctionChain(L2).merge("avg", norm_score=False).to_proto().ops
    assert merge(op, [hits, hits[:1]], ["L2", "L2"]) == hits
    assert [row["$score"] for row in merge(op, [hits, []], ["L2", "IP"])] == [1, 0.5]


def test_hybrid(table):
    fused = table.hybrid(RRFRanker(), filter="id == 'c'", limit=2)
    assert fused == {"b": f32(f32(1 / 62) + f32(1 / 61)), "a": f32(1 / 61)}
    chain = FunctionChain(L2).merge("weighted", weights=[1, 0]).limit(2, 1)
    assert table.hybrid(function_chains=chain, limit=1) == pytest.approx({"b": 0.8535534, "c": 0.5})
    assert list(table.hybrid(RRFRanker(), scoring(BY_X, L0))) == ["b", "c", "a"]
    with refused("merge operator must be first"):
        table.hybrid(function_chains=scoring(BY_X).merge("rrf"))


def test_profile_2_6():
    with table_on(profile="2.6") as table:
        assert table.search(FunctionChain(L2).sort("y")) == table.search()
        assert table.ids("not (id in {p})", p=["a"]) == "abc"


def test_profile_3_0_0():
    with table_on(profile="3.0.0") as table:
        assert table.client.get_server_version() == "3.0.0"
        assert table.hybrid(RRFRanker(), scoring(BY_X, L0)) == table.hybrid(RRFRanker())
        with refused("not supported in search request"):
            table.search(scoring(BY_X, L1))
        with refused("not supported for hybrid search"):
            table.hybrid(function_chains=FunctionChain(L2).merge("rrf"))


def test_xgboost(table):
    xgboost = pytest.importorskip("xgboost")
    data = xgboost.DMatrix(np.array([[20, 1], [0, 2], [np.nan, 3]]), [0, 1, 1], nthread=1)

    def search(objective, form="ubj", columns=("n", "x")):
        booster = xgboost.train({"objective": objective, "min_child_weight": 0}, data, 2)
        name = uuid.uuid4().hex
        table.server.bucket[f"files/{name}"] = booster.save_raw(form)
        table.client.add_file_resource(name, f"files/{name}")
        assert name in [resource.name for resource in table.client.list_file_resources()]
        hits = table.search(scoring(fn.xgboost(*map(col, columns), model_resource=name), L0))
        assert [hits[key] for key in "abc"] == booster.predict(data).tolist()

    search("binary:logistic")
    with refused("unsupported objective 'rank:ndcg'"):
        search("rank:ndcg")
    with refused("expected 2 feature columns, got 1"):
        search("reg:squarederror", columns=["x"])
    with refused("code=2000"):
        search("reg:squarederror", "json")
    with refused("file resource path not exist"):
        table.client.add_file_resource("m", "nowhere")


def test_rerank_model_pairs_queries_with_vectors(table):
    table.server.providers["tei"] = lambda query, texts: [text.count(query) for text in texts]
    chain = scoring(fn.rerank_model(col("text"), queries=["red", "sky"], provider="tei"))
    results = table.client.search(table.name, [[1, 0]] * 2, anns_field="v", function_chains=chain)
    assert [[hit.distance for hit in hits] for hits in results] == [[1, 2, 0], [0, 0, 1]]
    with refused("one per vector"):
        table.search(chain)


async def test_async_client(table):
    client = AsyncMilvusClient(table.server.uri, dedicated=True)
    (hits,) = await client.search(table.name, [[1, 0]], anns_field="v", filter="x < 0")
    await client.close()
    assert not hits
    name, request = table.server.calls[-1]
    assert (name, request.dsl) == ("Search", "x < 0")


def test_token_request_size_and_delay():
    with table_on(token="right") as table:
        with pytest.raises(grpc.RpcError, match="RESOURCE_EXHAUSTED"):
            table.ids("id == {p}", p="x" * (64 << 20))
        table.server.delay = 5
        with pytest.raises(grpc.RpcError, match="DEADLINE_EXCEEDED"):
            table.search(timeout=0.1)
        table.server.token = "changed"
        with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
            table.search()

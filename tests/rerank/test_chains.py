import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pymilvus.function_chain import FunctionChain, FunctionChainExpr, FunctionChainStage, col, fn

from ntk_core import chain_from_dict, chain_to_dict, freshness
from tests.milvus_double import reference
from tests.rerank.strategies import FIELDS, ROWS, chains, fill
from tests.support import BOB, MODES, chain, doc, ids, refused


def by_the_reference(store, stages, mode):
    """The slow, plain way: fetch the legs, and hand them to the row-by-row reference."""
    protos = [stage.to_proto() for stage in stages]

    def leg(mode):
        hits = store.find("pay 1 2", k=100, subject=BOB, mode=mode)
        rows = [{"$id": hit.id, "$score": hit.score, **ROWS[hit.id]} for hit in hits]
        for proto in protos:
            if proto.stage != FunctionChainStage.L2_RERANK:
                rows = reference.run_chain(proto, rows)
        return rows

    last = [proto for proto in protos if proto.stage == FunctionChainStage.L2_RERANK]
    if mode == "hybrid":
        own = [proto.ops[0] for proto in last if proto.ops[0].op == "merge"]
        merge = own[0] if own else chain().merge("rrf").to_proto().ops[0]
        rows = reference.merge(merge, [leg("vector"), leg("keyword")], ["COSINE", "BM25"])
    else:
        rows = leg(mode)
    rows = reference.run_chain(last[0], rows) if last else rows
    return sorted(rows, key=lambda row: row["$score"] is None)


@pytest.mark.parametrize("mode", MODES)
def test_random_chains_give_the_references_result_wherever_they_run(open_store, mode):
    store = fill(open_store(fields=FIELDS))

    @settings(max_examples=60)
    @given(chains(merging=mode == "hybrid"))
    def check(stages):
        expected = by_the_reference(store, stages, mode)
        found = store.find("pay 1 2", k=50, subject=BOB, mode=mode, rerank=stages)
        assert ids(found) == [row["$id"] for row in expected]
        scores = [math.nan if row["$score"] is None else row["$score"] for row in expected]
        assert [hit.score for hit in found] == pytest.approx(
            scores, rel=1e-5, abs=1e-5, nan_ok=True
        )
        assert all(hit.metadata.keys() <= FIELDS.keys() for hit in found)

    check()


@pytest.mark.on("lite")
def test_random_chains_agree_with_lites_own_executor_where_it_follows_the_server(
    open_store, client, name
):
    store = fill(open_store(fields=FIELDS))
    vector = store.embeddings.embed_query("pay 1 2")

    @settings(max_examples=80)
    @given(chains(merging=False, as_lite_has_them=True))
    def check(stages):
        [theirs] = client.search(
            name,
            [vector],
            limit=100,
            anns_field="embedding",
            search_params={"metric_type": "IP"},
            function_chains=stages,
        )
        # A threshold keeps the chain here.
        ours = store.unrestricted().find("pay 1 2", k=100, rerank=stages, score_threshold=-1)
        expected = {hit["id"]: hit["distance"] for hit in theirs}
        assert {hit.id: hit.score for hit in ours} == pytest.approx(expected, rel=1e-4, abs=1e-4)

    check()


@pytest.mark.parametrize(
    ("function", "expected"), [("exp", 0.25), ("gauss", 0.0625), ("linear", 0.5)]
)
def test_decay_has_the_servers_values(open_store, function, expected):
    store = open_store(fields={"x": int})
    store.add_documents([doc("a", x=20)])
    decayed = chain().map("$score", fn.decay(col("x"), function=function, origin=0, scale=10))
    assert store.find("pay", subject=BOB, rerank=decayed)[0].score == expected


def test_a_chain_sees_more_than_k_and_a_null_score_ranks_last(open_store):
    store = open_store(fields={"x": float | None})
    store.add_documents(
        [doc("none", "pay"), doc("low", "pay a", x=-2.5), doc("high", "pay b c", x=2.5)]
    )
    rounded = chain().map("$score", fn.round_decimal(col("x"), decimal=0))
    found = store.find("pay", subject=BOB, rerank=rounded)
    assert ([hit.score for hit in found[:2]], found[2].id) == ([-2, 3], "none")
    assert ids(store.find("pay", k=1, subject=BOB, rerank=rounded.sort("$score"))) == ["high"]


@pytest.mark.on("lite")
def test_a_chain_can_read_the_legs(store):
    by_keyword = chain().sort("$keyword_rank", desc=False, tie_break_col="$vector_rank")
    assert (
        ids(store.find("pay scale rota", subject=BOB, mode="hybrid", rerank=by_keyword))[0] == "eng"
    )


@pytest.mark.on("lite")
def test_every_form_gives_one_result_and_replaces_the_default(store, open_store, open_llama):
    oldest = chain().sort("year", desc=False)
    as_json = json.loads(json.dumps(chain_to_dict(oldest)))
    for opened in (open_store, open_llama):
        view = opened(rerank=freshness("published_at", weight=9)).for_subject(BOB)
        assert ids(view.find("pay scale"))[0] == "new"
        assert ids(view.find("pay scale", rerank=[]))[0] == "old"
        for form in (oldest, [oldest], as_json, lambda query: oldest, lambda query: [as_json]):
            assert ids(view.find("pay scale", rerank=form)) == ["old", "eng", "new"]
    assert len(oldest.ops) == 1


@given(st.booleans().flatmap(lambda merging: chains(merging=merging)))
def test_the_dict_form_round_trips(stages):
    data = chain_to_dict(stages)
    assert chain_to_dict(chain_from_dict(json.loads(json.dumps(data)))) == data


def decay(**changes):
    params = {"function": "exp", "origin": 0, "scale": 1} | changes
    return chain().sort("year").map("x", FunctionChainExpr("decay", (col("year"),), params))


def scorer(**params):
    return fn.rerank_model(col("content"), **{"queries": ["q"], "provider": "tei"} | params)


SUM = fn.num_combine(col("year"), col("$score"))


@pytest.mark.on("3.0.3")
@pytest.mark.parametrize(
    ("bad", "code", "words"),
    [
        (decay(scale=0), "CHAIN_INVALID", "Step 2 of the L2 chain: scale"),
        (decay(decay=1), "CHAIN_INVALID", "0.001 to 0.999"),
        (decay(offset=-1), "CHAIN_INVALID", "offset"),
        (decay(origin=math.nan), "CHAIN_INVALID", "origin"),
        (decay(scal=1), "CHAIN_INVALID", "Did you mean 'scale'"),
        (chain(), "CHAIN_INVALID", "one or more ops"),
        (FunctionChain(FunctionChainStage.INGESTION).limit(1), "CHAIN_INVALID", "stage"),
        ([decay(), decay()], "CHAIN_INVALID", "one chain for each stage"),
        (chain("L0").sort("year"), "CHAIN_INVALID", "L0 can only map"),
        (chain("L1").map("x", scorer()), "CHAIN_INVALID", "L2 alone"),
        (chain().map("$id", SUM), "CHAIN_INVALID", "cannot write"),
        (chain().limit(1).merge("rrf"), "CHAIN_INVALID", "first step"),
        (chain().merge("rrf"), "CHAIN_INVALID", "hybrid"),
        (chain().merge("rrf", norm_score=True), "CHAIN_INVALID", "norm_score"),
        (chain().merge("weighted", weights=[2, 1]), "CHAIN_INVALID", "0 to 1"),
        (
            chain().map("x", fn.num_combine(col("content"), col("year"))),
            "CHAIN_INVALID",
            "needs a number",
        ),
        (
            chain().map("x", scorer(endpoint="http://example.test")),
            "CHAIN_INVALID",
            "no path, URL or key",
        ),
        (chain().map("x", scorer(api_key="k")), "CHAIN_INVALID", "no path, URL or key"),
        (
            chain().map("x", fn.xgboost(col("year"), model_resource="/tmp/m")),
            "CHAIN_INVALID",
            "Paths",
        ),
        (chain().map("x", fn.xgboost(col("year"), model_resource="m")), "CHAIN_INVALID", "models="),
        (lambda query: 1 / 0, "CHAIN_INVALID", "rerank function"),
        ("fresh", "CHAIN_INVALID", "rerank takes"),
        (chain().sort("yaer"), "UNKNOWN_COLUMN", "Did you mean 'year'"),
        (chain().sort("allowed_groups"), "UNKNOWN_COLUMN", "Step 1"),
        ([chain("L0").map("x", SUM), chain().sort("x")], "UNKNOWN_COLUMN", "L2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_chain_fails_before_any_search(store, server, bad, code, words):
    server.calls.clear()
    with refused(code, words):
        store.find("pay", subject=BOB, rerank=bad)
    assert server.calls == []

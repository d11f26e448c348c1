import json
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xgboost
from langchain_core.cross_encoders import BaseCrossEncoder
from pymilvus.function_chain import col, fn

from ntk_core import InsignificantGainWarning, LabelledQuery, boost, evaluate, train_reranker, tune
from ntk_core._rerank import boosters
from tests.rerank.strategies import FIELDS, ROWS, fill
from tests.support import ALICE, BOB, MODES, PUBLIC, chain, doc, embed, ids, refused

pytestmark = pytest.mark.on("lite")
FEATURES = np.array([[row["n"], row["gap"]] for row in ROWS.values()], dtype=np.float32)


def trained(objective="binary:logistic", rounds=5, **params):
    labels = (FEATURES[:, 0] > 2) ^ np.isnan(FEATURES[:, 1])
    data = xgboost.DMatrix(FEATURES, labels, group=[len(labels)])
    return xgboost.train({"objective": objective, "min_child_weight": 0, **params}, data, rounds)


def predicted(level="L2", output="default", columns=("n", "gap")):
    return chain(level).map(
        "$score", fn.xgboost(*map(col, columns), model_resource="m", output=output)
    )


def scores(store, rerank):
    found = {hit.id: hit.score for hit in store.find("pay", k=50, subject=BOB, rerank=rerank)}
    return [found[id] for id in ROWS]


@pytest.mark.parametrize("objective", ["binary:logistic", "reg:squarederror", "rank:ndcg"])
@pytest.mark.parametrize("output", ["default", "raw"])
def test_xgboost_equals_booster_predict(open_store, tmp_path, objective, output):
    booster = trained(objective)
    booster.save_model(tmp_path / "m.ubj")
    expected = booster.predict(xgboost.DMatrix(FEATURES), output_margin=output == "raw")
    for model, level in ((booster, "L0"), (tmp_path / "m.ubj", "L2")):
        store = fill(open_store(fields=FIELDS, models={"m": model}))
        assert scores(store, predicted(level, output)) == pytest.approx(expected, abs=1e-5)


def test_a_file_loads_once_and_again_when_replaced(open_store, tmp_path):
    path = tmp_path / "m.ubj"
    trained().save_model(path)
    store = fill(open_store(fields=FIELDS, models={"m": path}))
    loads = boosters._read.cache_info().misses
    with ThreadPoolExecutor(8) as threads:
        first, *rest = threads.map(lambda _: scores(store, predicted()), range(8))
    assert (boosters._read.cache_info().misses - loads, rest) == (1, [first] * 7)
    trained(rounds=9).save_model(tmp_path / "next.ubj")
    os.replace(tmp_path / "next.ubj", path)
    assert scores(store, predicted()) != first


def test_a_wrong_model_is_named(open_store, tmp_path):
    with refused("CHAIN_INVALID", "takes 2 features"):
        open_store(fields=FIELDS, models={"m": trained()}).find(
            "pay", subject=BOB, rerank=predicted(columns="n")
        )
    for content in (None, b"", b"{junk"):
        if content is not None:
            (tmp_path / "m.ubj").write_bytes(content)
        with refused("MODEL_FAILED", r"m\.ubj"):
            open_store(fields=FIELDS, models={"m": tmp_path / "m.ubj"}).find(
                "pay", subject=BOB, rerank=predicted()
            )


def by_scorer(query):
    return (
        chain()
        .map("$score", fn.rerank_model(col("content"), queries=[query], provider="ce"))
        .sort("$score")
    )


@pytest.mark.parametrize("mode", MODES)
def test_a_scorer_of_any_kind_sees_only_permitted_text(store, open_store, mode, call):
    seen = []

    def longest(query, texts):
        seen.extend(texts)
        return map(len, texts)

    async def later(query, texts):
        return longest(query, texts)

    class Encoder(BaseCrossEncoder):
        def score(self, text_pairs):
            return longest("", [text for _, text in text_pairs])

    for model in (longest, later, Encoder()):
        found = call(
            open_store(models={"ce": model}),
            "find",
            "pay",
            subject=BOB,
            mode=mode,
            rerank=by_scorer,
        )
        assert ids(found) == ["eng", "new", "old"]
    assert (len(seen), [text for text in seen if "SECRET" in text]) == (9, [])


@pytest.mark.parametrize(
    "answer", [lambda: 1 / 0, lambda: [1], lambda: [np.nan] * 3, lambda: "abc"]
)
def test_a_scorer_that_fails_is_never_skipped(store, open_store, answer):
    with refused("MODEL_FAILED"):
        open_store(models={"ce": lambda *_: answer()}).find("pay", subject=BOB, rerank=by_scorer)


@pytest.fixture
def labelled(open_store):
    """The answer to each query is its topic's official chunk, which no search puts first."""
    store, queries = open_store(fields={"official": int}), []
    for topic in range(20):
        drafts = [doc(f"{topic}-{i}", f"topic{topic}", official=0) for i in range(4)]
        official = doc(f"{topic}", f"topic{topic} explained", "grp-eng", official=1)
        store.add_documents(
            [*drafts, official, doc(f"{topic}-hr", f"topic{topic}", "grp-hr", official=1)]
        )
        queries.append(LabelledQuery(f"topic{topic}", str(topic), BOB))
    return store, queries


def test_evaluate_gives_the_usual_measures(labelled):
    store, queries = labelled
    queries = [
        queries[0],
        LabelledQuery("topic1", {"1": 2}, ALICE),
        LabelledQuery("zzz", "2", BOB),
        LabelledQuery("x", [], BOB),
    ]
    table = evaluate(store, queries, {"keyword": {"mode": "keyword"}})
    expected = {"nDCG@10": 1 / np.log2(6) / 3, "recall@10": 1 / 3, "MRR@10": 1 / 5 / 3}
    assert table.loc["keyword"].drop("ms").to_dict() == pytest.approx(expected)


def test_a_trained_reranker_beats_its_baseline_and_can_be_used(labelled, open_store):
    store, queries = labelled
    result = train_reranker(store, queries, features=["$keyword_score", "official"], rounds=30)
    assert result.scores["nDCG@10"].to_dict() == pytest.approx(
        {"baseline": 1 / np.log2(6), "reranked": 1}
    )
    assert "rank:ndcg" in result.server_objections[0]
    tuned = open_store(models={result.name: result.booster})
    assert ids(tuned.find("topic3", k=1, subject=BOB, mode="hybrid", rerank=result.chain)) == ["3"]
    plain = {"features": ["$score", "official"], "mode": "vector", "objective": "binary:logistic"}
    assert train_reranker(store, queries, rounds=2, **plain).server_objections == ()
    assert result.is_significant


@pytest.mark.on("lite")
def test_training_says_when_it_has_gained_nothing(labelled):
    with pytest.warns(InsignificantGainWarning):
        assert not train_reranker(
            *labelled, features=["$keyword_rank"], rounds=1, held_out=0.05
        ).is_significant


def test_training_sees_only_what_each_subject_may_read(labelled):
    store, queries = labelled
    with refused("OPTION_INVALID", "No search found"):
        train_reranker(store, [LabelledQuery(q.text, q.relevant, ALICE) for q in queries])
    with refused("MISSING_SUBJECT"):
        train_reranker(store, [LabelledQuery(q.text, q.relevant) for q in queries])


@pytest.mark.on("lite")
def test_evaluate_goes_by_document_if_asked_and_never_scores_unknown_labels(open_store):
    store = open_store()
    store.add_documents(
        [doc(f"a{i}", "pay pay", source="a.md") for i in range(12)] + [doc("b", source="b.md")]
    )
    queries, keyword = [LabelledQuery("pay", "b.md", BOB)], {"keyword": {"mode": "keyword"}}
    assert evaluate(store, queries, keyword, by="source").loc["keyword", "MRR@10"] == 0.5
    with refused("OPTION_INVALID", 'by="source"'):
        evaluate(store, queries, keyword)


@pytest.mark.on("lite")
def test_evaluate_tests_each_configuration_against_a_baseline(labelled):
    keyword = {"mode": "keyword"}
    official = {**keyword, "rerank": boost("official", full_at=1)}
    configurations = {"plain": keyword, "again": keyword, "official": official}
    table = evaluate(*labelled, configurations, baseline="plain")
    assert (table.loc["again", "p"], table.loc["official", "p"] < 0.001) == (1, True)
    rows = evaluate(*labelled, configurations, per_query=True)
    assert (len(rows), rows.loc[("official", "topic3"), "nDCG@10"]) == (60, 1)


@pytest.mark.on("lite")
@pytest.mark.parametrize("is_the_model_useless", [True, False])
def test_tune_leaves_the_default_only_for_a_significant_gain(open_store, is_the_model_useless):
    store, names = open_store(), [f"topic{chr(97 + i)}" for i in range(24)]
    texts = [f"{name} {other} pay" for name, other in zip(names, names[::-1], strict=True)]
    texts = texts if is_the_model_useless else names
    vectors = [embed(f"noise{i}" if is_the_model_useless else text) for i, text in enumerate(texts)]
    store.add_embeddings(
        [f"{n} {t}" for n, t in zip(names, texts, strict=True)], vectors, [PUBLIC] * 24, ids=names
    )
    tuned = tune(store, [LabelledQuery(name, name, BOB) for name in names])
    assert tuned.is_significant == is_the_model_useless == (tuned.options != {"mode": "hybrid"})
    options = json.loads(json.dumps(tuned.options))
    assert [store.find(name, subject=BOB, **options)[0].id for name in names] == names

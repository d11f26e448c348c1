import numpy as np
import pytest

from ntk_core import ShortResultsWarning, boost, freshness
from tests.support import BOB, BOBS, DIM, MODES, chain, doc, embed, ids, refused


@pytest.mark.parametrize("mode", MODES)
def test_a_subject_finds_just_what_it_may_read(store, mode, call):
    assert set(ids(call(store, "find", "pay scale bands", k=9, subject=BOB, mode=mode))) == BOBS
    assert "hr" not in ids(call(store, "find", "SECRET", k=9, subject=BOB, mode=mode))


@pytest.mark.on("lite")
def test_vector_search_is_an_exact_cosine_search(open_store):
    rng, store = np.random.default_rng(0), open_store()
    vectors = rng.normal(size=(2000, DIM)) * rng.uniform(0.1, 9, (2000, 1))
    groups = [{"allowed_groups": "grp-eng" if i % 50 == 0 else "other"} for i in range(2000)]
    store.add_embeddings([""] * 2000, vectors, groups, ids=range(2000))
    query = rng.normal(size=DIM)
    cosines = (vectors @ query / np.linalg.norm(vectors, axis=1) / np.linalg.norm(query))[::50]
    found = store.find(None, vector=query, k=10, subject=BOB)
    assert ids(found) == [str(50 * row) for row in np.argsort(-cosines)[:10]]
    assert [hit.score for hit in found] == pytest.approx(sorted(cosines)[:-11:-1], abs=1e-5)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("running policies", "en"),
        ("工资", "zh"),
        ("CAFE", "fr"),
        ("給料", "ja"),
        ("वेतन", "hi"),
        ("err_42", "code"),
    ],
)
def test_english_is_stemmed_and_other_scripts_are_found(open_store, query, expected):
    texts = {
        "en": "She runs the policy.",
        "zh": "我们的工资标准很高",
        "fr": "Le café",
        "code": "Got ERR_42!",
    }
    store = open_store()
    store.add_documents(
        [doc(id, text) for id, text in (texts | {"ja": "給料は毎月です", "hi": "मेरा वेतन"}).items()]
    )
    assert ids(store.find(query, subject=BOB, mode="keyword")) == [expected]


def test_hybrid_is_rrf_and_alpha_leans_it(store):
    view = store.for_subject(BOB)
    legs = [ids(view.find("call scale", mode=mode)) for mode in ("vector", "keyword")]
    expected = {id: sum(1 / (61 + leg.index(id)) for leg in legs if id in leg) for id in BOBS}
    assert {h.id: h.score for h in view.find("call scale", mode="hybrid")} == pytest.approx(
        expected
    )
    assert [ids(view.find("call scale", mode="hybrid", alpha=alpha)) for alpha in (1, 0)] == legs
    leaning = {h.id: h.score for h in view.find("rota", mode="hybrid", alpha=0.2)}
    assert leaning["eng"] > 1 / 61 > 3 * leaning["old"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "rerank",
    [None, boost("views"), chain().sort("views", desc=False)],
    ids=["plain", "boost", "sort"],
)
def test_pages_add_up_to_the_unpaged_order(open_store, mode, rerank):
    store = open_store(fields={"views": int})
    store.add_documents(
        [doc(f"{i * 37 % 130:03}", f"pay {i % 4}", views=i % 7) for i in range(130)]
    )
    search = {"subject": BOB, "mode": mode, "rerank": rerank}
    pages = [store.find("pay 1", k=12, offset=offset, **search) for offset in range(0, 96, 12)]
    whole = store.find("pay 1", k=96, **search)
    assert [id for page in pages for id in ids(page)] == ids(whole)
    assert [r for page in pages for r in page.relevance] == pytest.approx(whole.relevance)


def test_past_the_candidates_the_caller_is_told(open_store):
    store = open_store(fields={"views": int})
    store.add_documents([doc(str(i), views=i) for i in range(30)])
    search = {"subject": BOB, "rerank": boost("views"), "candidates": 10, "k": 4}
    with pytest.warns(ShortResultsWarning):
        assert len(store.find("pay", offset=8, **search)) == 2
    with refused("LIMIT_EXCEEDED", "candidates="):
        store.find("pay", offset=12, **search)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "rerank",
    [None, freshness("published_at", weight=9), chain().sort("year")],
    ids=["plain", "fresh", "sort"],
)
def test_relevance_is_in_range_and_never_rises(store, mode, rerank):
    relevance = store.find("pay scale", subject=BOB, mode=mode, rerank=rerank).relevance
    assert 1 >= relevance[0] > relevance[1] > relevance[2] >= 0


@pytest.mark.parametrize("mode", ["vector", "hybrid"])
def test_a_threshold_applies_to_similarity_before_the_chain(store, mode):
    just_new = np.dot(embed("pay scale"), embed("pay scale update")) - 1e-4
    search = {"subject": BOB, "rerank": chain().sort("year"), "score_threshold": just_new}
    assert ids(store.find("pay scale", mode=mode, **search)) == ["new", "old"]
    with refused("OPTION_INVALID"):
        store.find("pay scale", mode="keyword", **search)


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    "option",
    [
        {"filters": {}},
        {"mode": "fuzzy"},
        {"k": -1},
        {"k": "3"},
        {"k": True},
        {"alpha": 2},
        {"offset": 0.5},
        {"candidates": 0},
        {"vector": [float("nan")] * DIM},
        {"vector": "text"},
    ],
    ids=repr,
)
def test_a_bad_option_is_refused(store, option):
    with refused("OPTION_INVALID"):
        store.find("pay", subject=BOB, **option)


def test_explain_shows_the_plan_and_each_hits_way(store, call):
    search = {"subject": BOB, "mode": "hybrid", "rerank": freshness("published_at")}
    explained = call(store, "explain", "rota", **search)
    assert ids(explained) == ids(store.find("rota", **search))
    scores = {hit.id: hit.scores for hit in explained}
    assert (scores["eng"]["$keyword_rank"], scores["old"]["$keyword_rank"]) == (1, None)
    assert scores["new"]["freshness_published_at"] == pytest.approx(0.5 ** (1 / 30), abs=1e-3)
    assert {s["$vector_rank"] for s in scores.values()} == {1, 2, 3}  # no gap where one is hidden
    plan = explained.explanation
    assert (plan.legs, plan.candidates) == ({"vector": 100, "keyword": 100}, 100)
    assert all(step.why_here for step in plan.steps if step.stage == "L2")
    assert list(plan.seconds) == ["parse", "bind", "plan", "search", "rerank"]
    assert "grp-" not in repr(explained) + repr(plan)

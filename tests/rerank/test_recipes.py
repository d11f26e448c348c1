import json
import random
import time
from datetime import datetime, timedelta

import pytest

from ntk_core import boost, chain_from_dict, chain_to_dict, feedback, freshness, weighted_sum
from tests.support import BOB, MODES, NOW, chain, doc, ids, refused


def bonuses(store, rerank, mode="vector"):
    """Among equal texts, each hit's bonus as a share of the full one at weight 1."""
    unchanged = boost("stars", 0)
    plain = {
        h.id: h.score for h in store.find("pay", k=9, subject=BOB, mode=mode, rerank=unchanged)
    }
    found = store.find("pay", k=9, subject=BOB, mode=mode, rerank=rerank)
    assert [hit.score for hit in found] == sorted((hit.score for hit in found), reverse=True)
    return {hit.id: 4 * (hit.score / plain[hit.id] - 1) for hit in found}


@pytest.fixture
def rated(open_store):
    store = open_store(fields={"at": datetime | None, "stars": float | None})
    month = NOW - timedelta(days=30)
    store.add_documents([
        doc("now", "pay", at=NOW, stars=-1),
        doc("month", "pay", at=month.isoformat(), stars=2.5),
        doc("undated", "pay", stars=7),
        doc("unrated", "pay", at=month.timestamp()),
    ])  # fmt: skip
    return store


@pytest.mark.parametrize("mode", MODES)
def test_a_recipe_means_the_same_on_any_kind_of_score(rated, mode):
    for rerank, expected in [
        (freshness("at", weight=1), {"now": 1, "month": 0.5, "undated": 0, "unrated": 0.5}),
        (boost("stars", 2, full_at=5), {"now": 0, "month": 1, "undated": 2, "unrated": 0}),
    ]:
        assert bonuses(rated, rerank, mode) == pytest.approx(expected, abs=1e-3)


@pytest.mark.on("lite")
def test_recipes_compose(rated):
    both = freshness("at", weight=1) | boost("stars", 2, full_at=5)
    assert ids(rated.find("pay", subject=BOB, rerank=both))[:2] == ["month", "now"]


@pytest.mark.on("lite")
def test_boost_tells_apart_counts_of_any_size(open_store):
    store, sizes = open_store(fields={"stars": float}), [0, 0.2, 0.9, 5, 80, 1000, 10**6]
    store.add_documents([doc(str(size), "pay", stars=size) for size in sizes])
    found = bonuses(store, boost("stars", weight=1))
    assert list(found) == [str(size) for size in reversed(sizes)]
    assert [found["0"], found["1000"], found["1000000"]] == pytest.approx([0, 0.5, 1], abs=0.01)


@pytest.mark.on("lite")
def test_boost_takes_categories_and_flags(open_store):
    store = open_store(fields={"status": str | None, "pinned": bool | None})
    store.add_documents([
        doc("a", "pay", status="draft", pinned=False),
        doc("b", "pay"),
        doc("c", "pay", status="official"),
        doc("d", "pay", pinned=True),
    ])  # fmt: skip
    view, by_status = store.for_subject(BOB), boost("status", values={"official": 1, "draft": -1})
    assert ids(view.find("pay", rerank=by_status)) == ["c", "b", "d", "a"]
    assert ids(view.find("pay", rerank=boost("pinned")))[0] == "d"
    assert ids(view.find("pay", rerank=boost("pinned", values={False: 1})))[0] == "a"
    with refused("CHAIN_INVALID", "values="):
        view.find("pay", rerank=boost("status"))
    with refused("CHAIN_INVALID", "never 7"):
        view.find("pay", rerank=boost("status", values={7: 1}))


@pytest.mark.on("lite")
@pytest.mark.parametrize("mode", MODES)
def test_by_default_a_newer_version_wins_and_a_poor_match_does_not(open_store, mode):
    store, rng = open_store(fields={"at": datetime}), random.Random(0)
    words = [f"w{chr(97 + i // 26)}{chr(97 + i % 26)}" for i in range(600)]
    pages = [rng.sample(words, 30) for _ in range(40)]
    edited = [[*page[:-2], *rng.sample(words, 2)] for page in pages]
    old = NOW - timedelta(days=700)
    store.add_documents(
        [doc(f"old{i}", " ".join(page), at=old) for i, page in enumerate(pages)]
        + [doc(f"new{i}", " ".join(page), at=NOW) for i, page in enumerate(edited[:20])]
    )
    search = {"subject": BOB, "mode": mode, "k": 1, "rerank": freshness("at")}
    first = [ids(store.find(" ".join(page[:24]), **search))[0] for page in pages]
    assert sum(id == f"new{i}" for i, id in enumerate(first[:20])) >= 18
    assert sum(id == f"old{i}" for i, id in enumerate(first) if i >= 20) >= 15


@pytest.mark.on("lite")
@pytest.mark.parametrize("saved", [lambda recipe: recipe, chain_to_dict], ids=["as it is", "saved"])
def test_age_is_taken_at_each_query(rated, monkeypatch, saved):
    recent, later = saved(freshness("at", weight=1)), time.time() + 30 * 86400
    monkeypatch.setattr("ntk_core._rerank.bonuses.time", type("Clock", (), {"time": lambda: later}))
    assert bonuses(rated, recent)["now"] == pytest.approx(0.5, abs=1e-3)


def test_a_recipe_survives_json():
    recipe = freshness("at") | boost("pinned", values={True: 1}) | feedback() | chain().limit(3)
    saved = json.loads(json.dumps(chain_to_dict(recipe)))
    assert chain_to_dict(chain_from_dict(saved)) == saved
    assert [op["op"] for op in saved["ops"]] == ["freshness", "boost", "feedback", "limit"]


@pytest.mark.on("lite")
def test_a_recipe_joins_a_pymilvus_chain_on_either_side(store):
    recent = freshness("published_at", weight=9)
    assert ids(store.find("pay scale", subject=BOB, rerank=recent | chain().limit(1))) == ["new"]
    assert ids(store.find("pay scale", subject=BOB, rerank=chain().limit(1) | recent)) == ["old"]


@pytest.mark.on("lite", "3.0.3")
def test_feedback_lifts_what_resembles_the_best_hit(open_store):
    store = open_store()
    vectors = {"best": [9, 3, 0], "unlike": [8, -4.5, 0], "alike": [8, 4.6, 0], "poor": [0, 0, 1]}
    everyone = [{"allowed_groups": "*"}] * 4
    store.add_embeddings(list(vectors), list(vectors.values()), everyone, ids=list(vectors))
    search = {"subject": BOB, "vector": [1, 0, 0], "k": 3}
    assert ids(store.find(None, **search)) == ["best", "unlike", "alike"]
    assert ids(store.find(None, rerank=feedback(top=1), **search)) == ["best", "alike", "unlike"]


@pytest.mark.on("lite", "3.0.3")
def test_a_weighted_sum_counts_a_missed_leg_as_zero(store):
    total = weighted_sum({"$vector_score": 1, "$keyword_score": 0.5})
    found = store.explain("rota", subject=BOB, mode="hybrid", rerank=total)
    assert [hit.scores["$keyword_score"] is None for hit in found] == [False, True, True]
    assert [hit.score for hit in found] == pytest.approx(
        [h.scores["$vector_score"] + (h.scores["$keyword_score"] or 0) / 2 for h in found]
    )


@pytest.mark.on("lite")
def test_a_recipe_is_one_step_in_explain(store):
    steps = store.explain("pay", subject=BOB, rerank=freshness("published_at")).explanation.steps
    assert [step.description for step in steps if step.stage == "L2"] == [
        "freshness('published_at')"
    ]


def test_a_half_life_needs_a_unit():
    with refused("CHAIN_INVALID", "timedelta"):
        freshness("at", half_life=30)

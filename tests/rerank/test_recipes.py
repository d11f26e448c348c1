import time
from datetime import datetime, timedelta

import pytest

from ntk_core import boost, freshness
from tests.support import BOB, MODES, NOW, chain, doc, ids, refused


def multipliers(store, rerank, mode="vector"):
    plain = {hit.id: hit.score for hit in store.find("pay", k=9, subject=BOB, mode=mode)}
    found = store.find("pay", k=9, subject=BOB, mode=mode, rerank=rerank)
    assert [hit.score for hit in found] == sorted((hit.score for hit in found), reverse=True)
    return {hit.id: hit.score / plain[hit.id] for hit in found}


@pytest.mark.parametrize("mode", MODES)
def test_recipes_multiply_any_kind_of_score_and_compose(open_store, mode):
    store = open_store(fields={"at": datetime | None, "stars": float | None})
    month = NOW - timedelta(days=30)
    store.add_documents([
        doc("now", "pay", at=NOW, stars=-1),
        doc("month", "pay", at=month.isoformat(), stars=2.5),
        doc("undated", "pay", stars=7),
        doc("unrated", "pay", at=month.timestamp()),
    ])  # fmt: skip
    fresh, liked = (
        freshness("at", half_life=timedelta(days=30), weight=1),
        boost("stars", 2, full_at=5),
    )
    for rerank, expected in [
        (fresh, {"now": 2, "month": 1.5, "undated": 1, "unrated": 1.5}),
        (liked, {"now": 1, "month": 2, "undated": 3, "unrated": 1}),
        (fresh | liked, {"now": 2, "month": 3, "undated": 3, "unrated": 1.5}),
    ]:
        assert multipliers(store, rerank, mode) == pytest.approx(expected, rel=1e-3)


def test_boost_tells_apart_values_of_any_size(open_store):
    store, sizes = open_store(fields={"views": float}), [0, 0.2, 0.9, 5, 80, 1000, 10**6, 10**12]
    store.add_documents([doc(str(size), "pay", views=size) for size in sizes])
    found = multipliers(store, boost("views", weight=1))
    assert list(found) == [str(size) for size in reversed(sizes)]
    assert [found["0"], found["1000"], found[str(10**12)]] == pytest.approx([1, 1.5, 2], abs=0.02)


@pytest.mark.on("lite")
def test_age_is_taken_at_each_query(store, monkeypatch):
    recent, later = freshness("published_at", weight=1), time.time() + 30 * 86400
    before = multipliers(store, recent)["new"]
    monkeypatch.setattr("ntk_core._rerank.recipes.time", type("Clock", (), {"time": lambda: later}))
    assert multipliers(store, recent)["new"] - 1 == pytest.approx((before - 1) / 2, rel=1e-3)


@pytest.mark.on("lite")
def test_a_recipe_joins_a_pymilvus_chain_on_either_side(store):
    recent = freshness("published_at", weight=9)
    assert ids(store.find("pay scale", subject=BOB, rerank=recent | chain().limit(1))) == ["new"]
    assert ids(store.find("pay scale", subject=BOB, rerank=chain().limit(1) | recent)) == ["old"]


def test_a_half_life_needs_a_unit():
    with refused("CHAIN_INVALID", "timedelta"):
        freshness("at", half_life=30)

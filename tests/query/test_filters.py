from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given, settings

from ntk_core._data.fields import parse_fields
from ntk_core._query.bind.filter import bind_filter
from ntk_core._query.parse.filter import parse_filter
from tests.query import strategies
from tests.support import BOB, BOBS, doc, ids, refused

ROW = {
    "year": 2020,
    "tags": ["a", 1],
    "title": "Pay scale",
    "ok": True,
    "none": None,
    "day": "2026-11-02",
}


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ({"year": 2020.0}, True),
        ({"year": "2020"}, False),
        ({"ok": 1}, False),
        ({"ok": True}, True),
        ({"year": {"$gte": 2020, "$lt": 2021}}, True),
        ({"year": {"$gt": 2020}}, False),
        ({"title": {"$gt": 5}}, False),
        ({"title": {"$lte": "Q"}}, True),
        ({"tags": "a"}, True),
        ({"tags": {"$ne": "a"}}, False),
        ({"tags": {"$in": "a"}}, True),
        ({"tags": {"$all": ["a", 1]}}, True),
        ({"tags": {"$all": ["a", 2]}}, False),
        ({"tags": {"$in": []}}, False),
        ({"tags": {"$nin": []}}, True),
        ({"title": {"$contains": "y s"}}, True),
        ({"tags": {"$contains": 1}}, True),
        ({"missing": {"$ne": 1}}, True),
        ({"missing": {"$lt": 1}}, False),
        ({"missing": None}, True),
        ({"none": {"$exists": True}}, False),
        ({"year": {"$not": {"$gt": 2020}}}, True),
        ({"day": date(2026, 11, 2)}, True),
        ({"day": {"$lt": "2026-11-02T01:00+02:00"}}, False),
        ({"day": {"$gte": np.datetime64("2026-11-02")}}, True),
        ({"$or": [{"year": 1}, {"$not": {"year": 2}}]}, True),
        ({"year": 2020, "ok": False}, False),
    ],
    ids=repr,
)
def test_what_a_filter_means(filter, expected):
    assert parse_filter(filter).matches(ROW) is expected


def test_every_engine_selects_what_the_matcher_selects(open_store):
    store, rows = open_store(fields=strategies.FIELDS), strategies.some_metadata(60)
    store.add_documents([doc(f"{i:02}", **row) for i, row in enumerate(rows)])

    @settings(max_examples=150)
    @given(strategies.FILTERS)
    def check(filter):
        meaning = bind_filter(parse_filter(filter), parse_fields(strategies.FIELDS), ())
        expected = [f"{i:02}" for i, row in enumerate(rows) if meaning.matches(row)]
        assert sorted(ids(store.find("pay", k=60, subject=BOB, filter=filter))) == expected
        # This count is Milvus's own wherever the filter is held to be exact.
        assert store.unrestricted().count(filter) == len(expected)

    check()


def test_a_filter_that_runs_here_still_fills_the_page(open_store):
    store = open_store()
    rare = [doc(f"r{i}", f"something else {i}", title="a needle") for i in range(3)]
    store.add_documents([*(doc(str(i), "pay", title="hay") for i in range(400)), *rare])
    assert len(store.find("pay", k=3, subject=BOB, filter={"title": {"$contains": "need"}})) == 3


def test_a_declared_time_matches_however_it_is_spelt(open_store):
    store = open_store(fields={"at": datetime})
    spellings = [
        "2026-11-02",
        "2026-11-02T01:00:00+01:00",
        "2026-11-02 00:00:00Z",
        date(2026, 11, 2),
        1793577600,
    ]
    store.add_documents([doc(str(i), at=at) for i, at in enumerate(spellings)])
    assert [store.count({"at": at}, subject=BOB) for at in spellings] == [5] * 5


def test_a_filter_only_narrows(store):
    always = {"$or": [{"year": {"$exists": True}}, {"year": {"$exists": False}}]}
    assert set(ids(store.find("pay", k=9, subject=BOB, filter=always))) == BOBS


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    "filter",
    [
        "year > 2020",
        ["year"],
        {"year": {}},
        {"year": {"$gtee": 1}},
        {"$nor": [{}]},
        {"$or": []},
        {1: 1},
        {"source": ["a", "b"]},
        {"source": {"nested": 1}},
        {"year": "2020"},
        {"year": float("nan")},
        {"published_at": {"$gt": "last week"}},
        {"year": {"$exists": "no"}},
        {"_ntk_owner": "x"},
        {"allowed_groups": "grp-hr"},
        {"$not": {"$or": [{"denied_users": {"$exists": True}}]}},
    ],
    ids=repr,
)
def test_a_bad_or_prying_filter_is_refused(store, filter):
    with refused("FILTER_INVALID"):
        store.find("pay", subject=BOB, filter=filter)


@pytest.mark.on("lite")
def test_a_raw_expression_is_refused_with_the_dict_form(store):
    with refused("FILTER_INVALID", r"\$gte"):
        store.similarity_search("pay", subject=BOB, expr="year > 2020")
    with refused("FILTER_INVALID", r"\$gte"):
        store.delete(expr="year > 2020")


def test_the_ends_of_time_can_be_stored_compared_and_sorted(open_store):
    store = open_store(fields={"at": datetime})
    store.add_documents([doc("last", at=datetime.max), doc("first", at=datetime.min)])
    assert store.count({"at": {"$gte": datetime.min, "$lte": datetime.max}}, subject=BOB) == 2
    assert ids(store.find_and_rerank({"sort": {"at": -1}, "options": {"limit": 1}}, BOB)) == [
        "last"
    ]

import base64
import random
from datetime import datetime

import numpy as np
import pytest
from pymilvus.function_chain import col, fn

from ntk_core import freshness
from tests.support import BOB, chain, doc, embed, ids, refused

TEXT, VECTOR = "call scale", embed("call scale")
BINARY = {"$binary": base64.b64encode(np.array(VECTOR, ">f4").tobytes()).decode()}


@pytest.mark.parametrize(
    ("sort", "mode"),
    [
        ({"$hybrid": TEXT}, "hybrid"),
        ({"$hybrid": {"$vectorize": TEXT, "$lexical": TEXT}}, "hybrid"),
        ({"$hybrid": {"$vector": BINARY, "$lexical": TEXT}}, "hybrid"),
        ({"$hybrid": {"$vectorize": TEXT, "$lexical": None}}, "vector"),
        ({"$vectorize": TEXT}, "vector"),
        ({"$vector": VECTOR}, "vector"),
        ({"$vector": BINARY}, "vector"),
        ({"$lexical": TEXT}, "keyword"),
    ],
)
@pytest.mark.on("lite", "3.0.3")
def test_each_sort_is_the_search_that_it_names(store, llama, sort, mode, call):
    expected = store.find(TEXT, subject=BOB, mode=mode)
    for door in (store, llama):
        assert call(door, "find_and_rerank", {"sort": sort}, subject=BOB) == expected


def test_options(store):
    view = store.for_subject(BOB)
    options = {
        "hybridLimits": {"$vector": 1, "$lexical": 1},
        "includeScores": True,
        "includeSortVector": True,
    }
    sort = {"$hybrid": {"$vectorize": "pay scale", "$lexical": "rota"}}
    found = view.find_and_rerank({"sort": sort, "options": options})
    assert [(h.id, h.scores["$vector_rank"]) for h in found] == [("eng", None), ("old", 1)]
    assert found.sort_vector == pytest.approx(embed("pay scale"))
    plain = view.find_and_rerank({"sort": sort, "filter": {"year": 2026}, "options": {"limit": 1}})
    assert (ids(plain), plain[0].scores, plain.sort_vector) == (["new"], None, None)


@pytest.mark.on("lite")
def test_rerank_on_and_rerank_query_aim_the_scorer(store, open_store):
    seen = []
    models = {"ce": lambda query, texts: seen.append((query, texts)) or [1] * len(texts)}
    view = open_store(fields={"source": str}, models=models).for_subject(BOB)
    scored = chain().map("$score", fn.rerank_model(col("content"), queries=["-"], provider="ce"))
    options = {"rerankOn": "source", "rerankQuery": "which?", "rerankCandidateLimit": 1, "limit": 1}
    view.find_and_rerank({"sort": {"$lexical": "rota"}, "options": options}, rerank=scored)
    assert seen == [("which?", ["eng.md"])]


def test_field_sorts_are_right_over_all_that_is_readable(open_store):
    rng, store = random.Random(0), open_store(fields={"a": int | None, "b": str, "at": datetime})
    rows = [
        {"a": rng.choice([None, *range(40)]), "b": rng.choice("xyz"), "at": rng.randrange(10**9)}
        for _ in range(900)
    ]
    store.add_documents(
        [doc(f"{i:03}", groups="*" if i % 4 else [], **row) for i, row in enumerate(rows)]
    )
    for sort, key in [
        ({"a": -1, "b": 1}, lambda row: (row["a"] is None, -(row["a"] or 0), row["b"])),
        ({"a": 1}, lambda row: (row["a"] is None, row["a"])),
        ({"b": -1, "at": 1}, lambda row: (-ord(row["b"]), row["at"])),
        ({"at": -1}, lambda row: -row["at"]),
        ({}, lambda row: 0),
    ]:
        expected = [f"{i:03}" for i in sorted(range(900), key=lambda i: key(rows[i])) if i % 4]
        found = store.find_and_rerank({"sort": sort, "options": {"limit": 25}}, subject=BOB)
        assert ids(found) == expected[:25]
        assert found[0].text == f"pay {expected[0]}"


def test_a_field_sort_picks_the_candidates_and_the_chain_orders_them(store):
    command = {"sort": {"year": 1}, "options": {"rerankCandidateLimit": 2, "limit": 2}}
    assert ids(store.find_and_rerank(command, BOB, freshness("published_at"))) == ["eng", "old"]


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    ("command", "code"),
    [
        *(
            ({"sort": sort, "options": {"limit": 0}}, "SORT_CLAUSE_INVALID")
            for sort in (
                "text",
                [],
                {"$lexical": None},
                {"$lexical": 5},
                {"$vectorize": " "},
                {"$vector": []},
                {"$vector": ["1"]},
                {"$vector": {"$binary": "!"}},
                {"$hybrid": 5},
                {"$hybrd": "t"},
                {"$hybrid": {"$vectorize": "t", "$vector": VECTOR}},
                {"$hybrid": {"text": "t"}},
                {"$vectorize": "t", "year": 1},
                {"year": 2},
                {"year": True},
                {"year": "asc"},
            )
        ),
        *(
            ({"sort": {"$hybrid": value}, "options": {"limit": 0}}, "MISSING_HYBRID_SORT_VALUE")
            for value in ("", None, {}, {"$lexical": "t"}, {"$vectorize": None, "$lexical": "t"})
        ),
        *(
            ({"sort": {"$hybrid": "t"}, "options": options}, "OPTION_INVALID")
            for options in (
                {"limit": 0},
                {"hybridLimits": 0},
                {"hybridLimits": {"$vector": 5}},
                {"skip": 1},
                {"rerankCandidateLimit": 5},
                {"includeScores": "yes"},
                {"rerankOn": 5},
            )
        ),
        ({"options": {"hybridLimits": 101}}, "LIMIT_EXCEEDED"),
        ({"projection": {}}, "OPTION_INVALID"),
        ({"sort": {"undeclared": 1}}, "UNKNOWN_COLUMN"),
        ({"sort": {"allowed_groups": 1}}, "UNKNOWN_COLUMN"),
    ],
    ids=lambda value: repr(value)[:50],
)
def test_a_bad_command_has_one_code_through_both_doors(open_store, open_llama, command, code):
    for door in (open_store(), open_llama()):
        with refused(code):
            door.find_and_rerank(command, subject=BOB)

"""What must hold after every step of the state machine."""

import re
from collections import defaultdict

import pytest
from pymilvus.function_chain import col, fn

from ntk_core import Chunk, Store, boost, feedback
from tests.proofs.application import number_of
from tests.proofs.doors import DOORS, K
from tests.proofs.setups import SUBJECTS
from tests.support import ENGINE_MODES, Words, chain, ids

FILTERS = [
    (None, lambda n, source: True),
    ({"n": {"$gte": 1}}, lambda n, source: n >= 1),
    ({"source": {"$ne": "s0"}}, lambda n, source: source != "s0"),
    (
        {"$or": [{"source": {"$contains": "1"}}, {"n": 0}]},
        lambda n, source: "1" in (source or "") or n == 0,
    ),
]
SCORED = chain().map("$score", fn.rerank_model(col("content"), queries=["q"], provider="spy"))
_UNLIMITED_DOORS = ("scan", "get_nodes")


def readable_by_id(store, model):
    """For each subject, the ids that they can fetch. All other reads are held to this."""
    stored = {one.id: one.page_content for one in store.unrestricted().scan()}
    assert stored == {id: chunk.text for id, chunk in model.chunks.items()}
    return {s.id: set(ids(store.get_by_ids([*stored, "gone"], subject=s))) for s in SUBJECTS}


def check_against_the_model(readable, model):
    """Returns for how many pairs of a subject and a chunk the model allowed either answer."""
    in_doubt = 0
    for id, (must, may) in model.readers().items():
        readers = {name for name, found in readable.items() if id in found}
        assert readers <= may, f"leak: {readers - may} can read {model.chunks[id]}"
        assert must <= readers, f"hidden: {must - readers} cannot read {model.chunks[id]}"
        in_doubt += len(may - must)
    return in_doubt


def readers_by_text(readable, model):
    readers = defaultdict(set)
    for id, chunk in model.chunks.items():
        readers[chunk.text] |= {name for name, found in readable.items() if id in found}
    return readers


def check_nothing_widened(before, after, granted):
    """This needs no model: a stored text gains a reader only if the step named a grant for it."""
    for text in before.keys() & after.keys() - granted:
        assert after[text] <= before[text], f"widened: {after[text] - before[text]} gained {text}"


def check_why(store, model, readable, random):
    for id in random.sample(list(model.chunks), min(3, len(model.chunks))):
        subject = random.choice(SUBJECTS)
        assert bool(store.unrestricted().why(subject, id)) == (id in readable[subject.id])


def check_a_search(application, model, readable, overheard, random):
    """One search through a random door. Returns how many chunks it gave, and how many it hid."""
    pick = random.choice
    subject, (filter, passes), door = pick(SUBJECTS), pick(FILTERS), pick(list(DOORS))
    options = {
        "mode": pick(ENGINE_MODES),
        "filter": filter,
        "rerank": pick([None, SCORED, boost("n"), chain().sort("n")]),
    }
    overheard.clear()
    found, output = DOORS[door](application.store, application.llama, subject, "pay", **options)
    shown, what = f"{output} {overheard}", f"{door} as {subject.id} with {options}"

    allowed = [model.chunks[id] for id in readable[subject.id]]
    texts = {chunk.text for chunk in allowed}
    assert {f"pay {mark}" for mark in re.findall(r"mark\d+x", shown)} <= texts, f"leak: {what}"
    assert "grp-" not in shown, what
    expected = {c.id for c in allowed if passes(number_of(c.text), c.document.source)}
    count = len(expected) if door in _UNLIMITED_DOORS else min(K, len(expected))
    assert set(found) <= expected, what
    assert len(found) == len(set(found)) == count, f"{what} missed {expected - set(found)}"
    return len(found), len(model.chunks) - len(allowed)


def check_hidden_chunks_change_nothing(application, model, readable, random):
    """A subject's ids, order and scores are those of a store that has only what they may read."""
    store, subject = application.store, random.choice(SUBJECTS)
    rows = store.client.query(application.where["collection_name"], 'id != ""', ["embedding"])
    vectors = {row["id"]: row["embedding"] for row in rows}  # a node's is not of its text alone
    own = [
        Chunk(one.id, one.page_content, {**one.metadata, "allowed_groups": "*"}, vectors[one.id])
        for one in store.get(readable[subject.id], subject=subject)
    ]
    marks = [chunk.text.split()[1] for chunk in model.chunks.values()]  # hidden ones too
    query = " ".join(["pay", *random.sample(marks, min(4, len(marks)))])
    where = application.where | {"collection_name": application.where["collection_name"] + "_twin"}
    with Store(Words(), fields={"n": int}, **where) as twin:
        try:
            twin.add(own)
            for mode in ENGINE_MODES:
                options = {"subject": subject, "mode": mode, "k": random.choice([2, 10])}
                options["filter"] = random.choice(FILTERS)[0]
                options["rerank"] = random.choice([None, None, boost("n"), feedback()])
                options["group_by"] = random.choice([None, None, "n"])
                found, alone = store.find(query, **options), twin.find(query, **options)
                assert ids(found) == ids(alone), f"{query} with {options}"
                scores = [[hit.score for hit in hits] for hits in (found, alone)]
                assert scores[0] == pytest.approx(scores[1], rel=1e-5, abs=1e-6), options
        finally:
            twin.drop()

"""The filter and the re-check are each enough, and these tests can tell when both are gone."""

import pytest

from ntk_core._access import gate
from ntk_core._filters import EVERYTHING, map_leaves, simplify
from ntk_core._milvus import calls
from tests.proofs.doors import DOORS
from tests.support import BOB, BOBS, ENGINE_MODES, chain


def break_the_filter(monkeypatch, client, name):
    """As if the engine ignored every condition on permissions."""
    arguments = calls._filter_arguments

    def lenient(collection, layout, filter):
        def ignored(leaf):
            return EVERYTHING if leaf.key.startswith("allowed") else leaf

        return arguments(collection, layout, simplify(map_leaves(filter, ignored)))

    monkeypatch.setattr(calls, "_filter_arguments", lenient)


def corrupt_the_index(monkeypatch, client, name):
    """The hidden rows get a public row's index columns, and keep their true metadata."""
    rows = {row["id"]: row for row in client.query(name, 'id != ""', ["*"])}
    index = {
        key: value
        for key, value in rows["new"].items()
        if key.startswith(("ntk_acl", "needtoknow"))
    }
    client.upsert(name, [{**rows[id], **index} for id in ("hr", "board")])
    if "ntk_acl_0" in index:
        client.flush(name)


def remove_the_recheck(monkeypatch, client, name):
    def lenient(policy, subject, folders, hits):
        yield from ()
        return [True] * len(hits)

    monkeypatch.setattr(gate, "may_read", lenient)


@pytest.mark.on("lite", "2.6", "3.0.3")
@pytest.mark.parametrize(
    ("faults", "leaks"),
    [
        ([break_the_filter], False),
        ([corrupt_the_index], False),
        ([remove_the_recheck], False),
        ([break_the_filter, remove_the_recheck], True),
        ([corrupt_the_index, remove_the_recheck], True),
    ],
    ids=lambda value: (
        "+".join(fault.__name__ for fault in value) if isinstance(value, list) else ""
    ),
)
def test_it_takes_two_faults_to_leak(store, llama, client, name, monkeypatch, faults, leaks):
    for fault in faults:
        fault(monkeypatch, client, name)
    for door in DOORS.values():
        for mode in ENGINE_MODES:
            for rerank in (None, chain().sort("$id")):
                found, output = door(
                    store, llama, BOB, "pay", mode=mode, filter=None, rerank=rerank
                )
                assert ("SECRET" in output, set(found) == BOBS) == (leaks, not leaks)

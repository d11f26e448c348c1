"""The filter and the re-check are each enough, and these tests can tell when both are gone."""

import pytest

from ntk_core._access import gate
from ntk_core._filters import EVERYTHING
from ntk_core._milvus import calls
from tests.proofs.doors import DOORS
from tests.support import BOB, BOBS, MODES, chain


def break_the_filter(monkeypatch, client, name):
    """As if the engine ignored every condition on permissions."""
    render = calls.render

    def lenient(tree, clause):
        on_permissions = any(leaf.key.startswith("allowed") for leaf in tree.leaves())
        return render(
            EVERYTHING if on_permissions and not hasattr(tree, "filters") else tree, clause
        )

    monkeypatch.setattr(calls, "render", lenient)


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
        for mode in MODES:
            for rerank in (None, chain().sort("$id")):
                found, output = door(
                    store, llama, BOB, "pay", mode=mode, filter=None, rerank=rerank
                )
                assert ("SECRET" in output, set(found) == BOBS) == (leaks, not leaks)

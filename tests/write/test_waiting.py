"""Who waits for whom within one process, and what a long write leaves behind."""

import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from ntk_core import Chunk, MilvusError, Store
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.lite import layout as lite
from ntk_core._milvus.lite import swap
from ntk_core._milvus.turns import Turns
from ntk_core._write import change
from ntk_core._write.journal import Journal
from tests.support import ALICE, BOB, PUBLIC, embed, ids

ALL = [f"{i:03}" for i in range(150)]
EVENTS = deque(maxlen=1)


@pytest.fixture
def store(opener):
    store = opener(Store, embed, audit=EVENTS.append)
    store.add([Chunk(id, f"pay {id}", {"source": id[:2], "n": int(id), **PUBLIC}) for id in ALL])
    return store


@pytest.fixture
def meanwhile(monkeypatch):
    """Starts an action on another thread just before the next call of a method or function."""
    with ThreadPoolExecutor(1) as pool:

        def meanwhile(method, action, seconds=60, of=Journal):
            original, started = getattr(of, method), []

            def late(*args, **kwargs):
                monkeypatch.setattr(of, method, original)
                started.append(done := pool.submit(action))
                finished = threading.Event()
                done.add_done_callback(lambda _: finished.set())
                started.append(finished.wait(seconds))
                return original(*args, **kwargs)

            monkeypatch.setattr(of, method, late)
            return started

        yield meanwhile


def as_indexed(store, subject):
    """What the subject finds, none of which the re-check had to drop."""
    found = store.find("pay", subject=subject, k=200)
    assert (EVENTS[-1].kind, EVENTS[-1].dropped) == ("vector", 0)
    return sorted(ids(found))


@pytest.mark.on("lite", "3.0.3")
@pytest.mark.parametrize("stage", ["remember", "update"])
def test_a_small_change_does_not_wait_for_a_long_one(store, meanwhile, stage):
    def revoke():
        store.deny("007", users="alice")
        store.grant("008", users="bob")
        return store.get("007", subject=ALICE)

    started = meanwhile(stage, revoke)
    store.set_permissions(ALL, allowed_groups="grp-hr")
    assert (started[0].result(), started[1]) == ([], True)
    assert as_indexed(store, ALICE) == [id for id in ALL if id != "007"]
    assert as_indexed(store, BOB) == ["008"]


@pytest.mark.on("lite", "3.0.3")
@pytest.mark.parametrize("stage", ["documents", "changes_for", "reindex"])
def test_a_long_change_never_undoes_a_small_one(store, meanwhile, stage):
    started = meanwhile(stage, lambda: store.deny(where={"source": "00"}, users="alice"), of=change)
    store.deny(where={"n": 0}, users="alice")
    assert (started[0].result(), started[1]) == (10, True)
    assert store.get(ALL[:10], subject=ALICE) == []

    narrow = partial(store.set_permissions, "020", allowed_groups=[], allowed_users="ceo")
    started = meanwhile(stage, narrow, of=change)
    store.grant(where={"allowed_groups": "*"}, users="bob")
    assert (started[0].result(), started[1]) == (1, True)
    assert as_indexed(store, BOB) == [id for id in ALL if id != "020"]


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    "failing",
    [
        {"insert": "ntk_new", "drop_collection": "ntk_new"},
        {"rename_collection": "ntk_new"},
        {"rename_collection": "ntk_"},  # so it cannot even be undone
    ],
    ids=repr,
)
def test_a_compaction_that_fails_loses_nothing(store, monkeypatch, failing):
    call = Connection.call

    def on_a_full_disk(connection, method, *args, **kwargs):
        if method in failing and args[0].startswith(failing[method]):
            raise MilvusError("No space left on device.")
        return call(connection, method, *args, **kwargs)

    def chunks():
        for i in range(10):
            if i == 6:  # between two batches of an add
                with monkeypatch.context() as patch:
                    patch.setattr(Connection, "call", on_a_full_disk)
                    store.deny(ALL[:100], users="bob")
            yield Chunk(f"new{i}", "pay", PUBLIC)

    monkeypatch.setattr("ntk_core._write.add.BATCH", 2)
    monkeypatch.setattr(store._setup.collection.layout, "_stale_row_limit", 10)
    store.add(chunks())
    store.deny("100", users="bob")
    assert (store.count(subject=ALICE), store.count(subject=BOB)) == (160, 59)
    assert swap.leftovers(store._setup.collection.connection, store._setup.collection.name) == []


@pytest.mark.on("lite")
def test_a_small_change_during_a_compaction_reaches_the_new_collection(
    store, meanwhile, monkeypatch
):
    monkeypatch.setattr(store._setup.collection.layout, "_stale_row_limit", 100)
    started = meanwhile("write", lambda: store.grant("008", users="bob"))
    store.set_permissions(ALL, allowed_groups="grp-hr")
    assert (started[0].result(), started[1]) == (1, True)
    assert as_indexed(store, BOB) == ["008"]


@pytest.mark.on("lite")
def test_a_compaction_keeps_the_companion_with_its_folders_and_denials(store, monkeypatch):
    store.set_folder("all", **PUBLIC)
    store.add([Chunk(id, "pay", {"inherits_access": "all"}) for id in ("denied", "filed")])
    store.deny("denied", users="bob")
    old, collections = store._setup.collection.layout, store.client.list_collections()
    monkeypatch.setattr(old, "_stale_row_limit", 10)
    store.delete(ALL)
    assert store._setup.collection.layout is not old
    assert sorted(store.client.list_collections()) == sorted(collections)
    assert as_indexed(store, BOB) == ["filed"]


@pytest.mark.on("lite")
def test_the_first_change_by_hand_waits_for_a_compaction(store, meanwhile, monkeypatch):
    monkeypatch.setattr(store._setup.collection.layout, "_stale_row_limit", 10)
    started = meanwhile("write", lambda: store.deny("149", users="bob"), seconds=0.5)
    store.delete(ALL[:100])
    assert (started[0].result(), started[1]) == (1, False)
    assert as_indexed(store, BOB) == ALL[100:149]


@pytest.mark.on("lite")
def test_any_other_write_waits(store, meanwhile):
    started = meanwhile("update", lambda: store.delete("007"), seconds=0.5)
    store.set_permissions(ALL, allowed_groups="grp-hr")
    assert (started[0].result(), started[1], store.count(subject=ALICE)) == (None, False, 149)


@pytest.mark.on("lite")
@pytest.mark.parametrize("values", [range(140, 160), range(140, 1000)])
def test_a_long_list_of_values_follows_every_write(store, values):
    listed = {"n": {"$in": list(values)}}
    for _ in range(lite._SCANS_BEFORE_A_CATALOGUE + 2):
        assert sorted(ids(store.find("pay", subject=BOB, k=50, filter=listed))) == ALL[140:]
    store.update_metadata("000", n=150)
    store.update_metadata("140", n=0)
    store.delete("141")
    store.deny("142", users="bob")
    store.add([Chunk("143", "pay", PUBLIC), Chunk("new", "pay", {"n": [1, 151], **PUBLIC})])
    expected = ["000", *ALL[144:], "new"]
    assert sorted(ids(store.find("pay", subject=BOB, k=50, filter=listed))) == expected
    assert store.count({"n": {"$nin": list(values)}}, subject=BOB) == 141
    assert store.deny(where=listed, users="alice") == len(expected) + 1


def test_turns_go_in_order_and_an_urgent_one_first():
    turns, order, threads = Turns(), [], []

    def take(name):
        with turns.take(is_urgent=name == "urgent"), turns.take():
            order.append(name)

    with turns.take():
        for name in ("first", "second", "urgent", "third"):
            threads.append(threading.Thread(target=take, args=[name]))
            threads[-1].start()
            while len(turns._queue) <= len(threads):
                time.sleep(0.001)
    for thread in threads:
        thread.join()
    assert order == ["urgent", "first", "second", "third"]

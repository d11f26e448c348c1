"""Who waits for whom within one process, and what a long write leaves behind."""

import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor

import pytest

from ntk_core import Chunk, Store
from ntk_core._milvus.lite import layout as lite
from ntk_core._milvus.turns import Turns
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
    """Starts an action on another thread just before the next call of a method of the journal."""
    with ThreadPoolExecutor(1) as pool:

        def meanwhile(method, action, seconds=60):
            original, started = getattr(Journal, method), []

            def late(*args, **kwargs):
                monkeypatch.setattr(Journal, method, original)
                started.append(done := pool.submit(action))
                finished = threading.Event()
                done.add_done_callback(lambda _: finished.set())
                started.append(finished.wait(seconds))
                return original(*args, **kwargs)

            monkeypatch.setattr(Journal, method, late)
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


@pytest.mark.on("lite")
def test_nor_for_a_compaction_which_takes_it_over(store, meanwhile, monkeypatch):
    monkeypatch.setattr(store._setup.collection.layout, "_tolerated", 100)
    started = meanwhile("write", lambda: store.grant("008", users="bob"))
    store.set_permissions(ALL, allowed_groups="grp-hr")
    assert (started[0].result(), started[1]) == (1, True)
    assert as_indexed(store, BOB) == ["008"]


@pytest.mark.on("lite")
def test_the_first_change_by_hand_waits_for_a_compaction(store, meanwhile, monkeypatch):
    monkeypatch.setattr(store._setup.collection.layout, "_tolerated", 10)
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

"""A write that is interrupted has either happened or not by the time that its caller hears."""

import asyncio
import signal
import threading
import time

import pytest
from pymilvus import MilvusClient

from tests.support import BOB, doc

pytestmark = pytest.mark.on("lite", "3.0.3")


@pytest.fixture
def before_next_write(monkeypatch):
    """Calls a function as the next write sets out, and holds that write up for a moment.

    Returns an event that is set once the write has landed.
    """

    def arrange(interrupt):
        pending, landed = [interrupt], threading.Event()

        def slowed(write):
            def method(*args, **kwargs):
                if not pending:
                    return write(*args, **kwargs)
                pending.pop()()
                time.sleep(0.2)
                try:
                    return write(*args, **kwargs)
                finally:
                    landed.set()

            return method

        for name in ("insert", "upsert"):
            monkeypatch.setattr(MilvusClient, name, slowed(getattr(MilvusClient, name)))
        return landed

    return arrange


def ctrl_c():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


@pytest.mark.parametrize("count", [1, 300], ids=["one batch", "while embedding the next"])
@pytest.mark.parametrize(
    "take_back",
    [
        lambda store: store.delete(["0"]),
        lambda store: store.set_permissions("0", allowed_groups=[], missing_ok=True),
    ],
    ids=["delete", "revoke"],
)
def test_no_insert_lands_after_ctrl_c(open_store, before_next_write, count, take_back):
    store = open_store()
    landed = before_next_write(ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        store.add_documents([doc(str(i)) for i in range(count)])
    assert landed.is_set()
    take_back(store)
    assert store.get_by_ids(["0"], subject=BOB) == []


def test_a_revocation_that_ctrl_c_interrupts_is_audited(open_store, before_next_write):
    events = []
    store = open_store(audit=events.append)
    store.add_documents([doc("a")])
    events.clear()
    before_next_write(ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        store.deny("a", users="bob")
    assert [(event.kind, event.ids) for event in events] == [("deny", ("a",))]
    assert store.count(subject=BOB) == 0


@pytest.mark.parametrize("is_hook_async", [False, True])
@pytest.mark.parametrize(
    ("method", "change"),
    [("set_permissions", {"allowed_groups": "grp-hr"}), ("deny", {"users": "bob"})],
)
async def test_so_is_one_that_is_cancelled(
    open_store, before_next_write, method, change, is_hook_async
):
    events, loop = [], asyncio.get_running_loop()

    async def record(event):
        await asyncio.sleep(0)
        events.append(event)

    store = open_store(audit=record if is_hook_async else events.append)
    await store.aadd_documents([doc("a")])
    events.clear()
    before_next_write(lambda: loop.call_soon_threadsafe(task.cancel))
    task = asyncio.create_task(getattr(store, f"a{method}")("a", **change))
    with pytest.raises(asyncio.CancelledError):
        await task
    assert [(event.kind, event.ids) for event in events] == [(method, ("a",))]
    assert await store.acount(subject=BOB) == 0


@pytest.mark.parametrize("count", [1, 300])
async def test_no_insert_lands_after_a_cancellation(open_store, before_next_write, count):
    store, loop = open_store(), asyncio.get_running_loop()
    landed = before_next_write(lambda: loop.call_soon_threadsafe(task.cancel))
    task = asyncio.create_task(store.aadd_documents([doc(str(i)) for i in range(count)]))
    with pytest.raises(asyncio.CancelledError):
        await task
    assert landed.is_set()
    await store.adelete(["0"])
    assert await store.aget_by_ids(["0"], subject=BOB) == []

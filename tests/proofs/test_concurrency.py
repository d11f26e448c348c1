import asyncio
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ntk_core import Subject
from tests.support import BOB, ENGINE_MODES, PUBLIC, Words, doc, ids

SUBJECTS = [Subject(f"user{i}", f"g{i}") for i in range(6)]


@pytest.mark.on("lite", "3.0.3")
def test_no_read_that_starts_after_a_revocation_sees_the_chunk(open_store, open_llama, engine):
    store, other = open_store(), open_llama()
    store.add_documents([doc(f"own{i}", groups=f"g{i}") for i in range(6)])
    revoked, reads, done = set(), itertools.count(1), threading.Event()
    goal = 10_000 if engine == "lite" else 1_000

    def write(prefix):
        """Each chunk is made public, then revoked, denied or deleted."""
        for turn in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
            id = f"{prefix}{turn}"
            store.add_documents([doc(id)])
            if turn % 3 == 0:
                other.set_permissions(ids=id, allowed_groups=[])
            elif turn % 3 == 1:
                store.set_permissions(ids=id, denied_groups=[f"g{i}" for i in range(6)])
            else:
                other.delete_nodes([id])
            revoked.add(id)
            done.wait(
                min(0.2 + turn / 50, 2)
            )  # or a slow machine would grow slower with each chunk

    def searches():
        while (turn := next(reads)) <= goal and not done.is_set():
            options = {
                "k": 20,
                "subject": SUBJECTS[turn % 6],
                "mode": ENGINE_MODES[turn % 5 % len(ENGINE_MODES)],
            }
            yield options, f"own{turn % 6}", set(revoked)

    def check(found, own, revoked_before):
        assert [id for id in ids(found) if id.startswith("own")] == [own]
        assert revoked_before.isdisjoint(ids(found))

    def read():
        for options, *expected in searches():
            check(store.find("pay", **options), *expected)

    async def aread():
        for options, *expected in searches():
            check(await other.afind("pay", **options), *expected)

    async def tasks():
        await asyncio.gather(aread(), aread(), aread())

    with ThreadPoolExecutor(6) as threads:
        writers = [threads.submit(write, prefix) for prefix in "ab"]
        readers = [*(threads.submit(read) for _ in range(3)), threads.submit(asyncio.run, tasks())]
        try:
            for reader in readers:
                reader.result(timeout=400)
        finally:
            done.set()
    assert [writer.result() for writer in writers] == [None, None]
    assert len(revoked) > 5


def test_racing_writes_lose_no_denial(open_store):
    stores = [open_store(default_permissions=PUBLIC) for _ in range(3)]
    changes = [
        lambda id: stores[0].set_permissions(ids=id, denied_users="bob"),
        lambda id: stores[1].set_permissions(ids=id, allowed_users="alice"),
        lambda id: stores[2].add_texts(["pay, edited"], ids=[id]),
    ]
    chunks = stores[0].add_texts(["pay"] * 15)
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda pair: pair[1](pair[0]), itertools.product(chunks, changes)))
    assert stores[0].count(subject=BOB) == 0
    assert {d.page_content for d in stores[0].unrestricted().scan()} == {"pay, edited"}


def test_first_writes_may_race_to_create_the_collection(open_store):
    stores = [open_store() for _ in range(4)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda i: stores[i].add_documents([doc(str(i))]), range(4)))
    assert stores[0].count(subject=BOB) == 4


@pytest.mark.on("lite", "3.0.3")
async def test_cancelled_calls_leave_the_store_usable_and_write_nothing_later(open_store):
    store = open_store(Words())
    await store.aadd_documents([doc("a")])
    for delay in range(20):
        for coroutine in (
            store.afind("pay", subject=BOB, mode=ENGINE_MODES[-1]),
            store.aadd_documents([doc("a")]),
        ):
            task = asyncio.create_task(coroutine)
            await asyncio.sleep(delay / 4000)
            task.cancel()
            [outcome] = await asyncio.gather(task, return_exceptions=True)
            assert not isinstance(outcome, Exception)
        await store.aset_permissions(ids="a", allowed_groups=[])
        assert await store.afind("pay", subject=BOB) == []

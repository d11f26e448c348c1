"""Kills a writer at random moments: python -m tests.proofs.crashing FOLDER KILLS

Each writer is forked before anything has started gRPC. It first checks what its predecessor left,
then works until it is killed: adding, changing permissions by hand, deleting, adding the same
chunks again, and the keyword search that makes Lite build its sparse index. Compaction goes on
behind all of these.
"""

import itertools
import multiprocessing
import os
import random
import signal
import sys
import time
from typing import NamedTuple

# So that each fork need not import them.
import milvus_lite.adapter.grpc.server  # noqa: F401
import pyarrow.dataset  # noqa: F401
import scipy.sparse  # noqa: F401

from langchain_ntk import NTKVectorStore
from tests.support import ALICE, BOB, Words, doc, ids

SIZE = 20
FORK = multiprocessing.get_context("fork")


class State(NamedTuple):
    """Of a batch of chunks, which ingest always gives to Bob's group and never to Alice's."""

    is_stored: bool = False
    bob_is_out: bool = False
    alice_is_in: bool = False

    def after(self, action):
        return {
            "add": self._replace(is_stored=True),
            "deny": self._replace(bob_is_out=True),
            "set_permissions": self._replace(bob_is_out=True),
            "grant": self._replace(alice_is_in=True),
            "delete": self._replace(is_stored=False, alice_is_in=False),
        }[action]


def chunk_ids(batch):
    return [f"{batch}-{i}" for i in range(SIZE)]


def act(store, batch, action):
    """Half of the batches are documents. The others have no source, and are remembered by id."""
    rng = random.Random(batch)
    source = {"source": batch} if rng.random() < 0.5 else {}
    groups = [*(f"g{rng.randrange(99)}" for _ in range(rng.randrange(7))), "grp-eng"]
    which = {"where": source} if source else {"ids": chunk_ids(batch)}
    if action == "add":
        store.add_documents([doc(id, f"pay {id}", groups, **source) for id in chunk_ids(batch)])
    elif action == "deny":
        store.deny(**which, users="bob")
    elif action == "set_permissions":
        store.set_permissions(**which, allowed_groups="grp-board")
    elif action == "grant":
        store.grant(**which, users="alice")
    else:
        store.delete(chunk_ids(batch))


def readable(store, subject, among):
    """Searches go by an index, which a kill may leave behind: it may hide, but never show more."""
    by_id = set(ids(store.get_by_ids(among, subject=subject)))
    found = set(ids(store.find("pay", k=5000, subject=subject)))
    assert found == set(ids(store.find("pay", k=5000, subject=subject, mode="keyword")))
    assert found <= by_id
    return by_id, found


def verify(store, states, in_flight):
    """Each chunk is as acknowledged, or as the action that was under way would leave it."""
    stored = set(ids(store.unrestricted().scan()))
    (bobs, bob_finds), (alices, alice_finds) = (readable(store, s, stored) for s in (BOB, ALICE))
    for batch, state in states.items():
        possible = [state]
        if batch in in_flight:
            # A delete ends a grant first, and only then removes the chunks.
            after = state.after(in_flight[batch])
            possible += [after, after._replace(is_stored=state.is_stored)]
        expected = {
            (s.is_stored, s.is_stored and not s.bob_is_out, s.is_stored and s.alice_is_in)
            for s in possible
        }
        for id in chunk_ids(batch):
            assert (id in stored, id in bobs, id in alices) in expected, (id, state, in_flight)
            if batch not in in_flight:
                assert (id in bob_finds, id in alice_finds) == (id in bobs, id in alices), id


def work(uri, states, in_flight, seed, pipe):
    rng, store = random.Random(seed), NTKVectorStore(Words(), uri=uri)
    verify(store, states, in_flight)
    for batch, action in in_flight.items():  # as a job that was killed is run again
        act(store, batch, action)
        states[batch] = states[batch].after(action)
    # The last that were changed come back: the same ingest must not undo what was done by hand.
    for batch in list(states)[-2:]:
        act(store, batch, "add")
        states[batch] = states[batch].after("add")
    verify(store, states, {})
    pipe.send(states)

    for turn in itertools.count():
        batch = rng.choice(list(states)) if states and rng.random() < 0.9 else f"{seed}.{turn}"
        state, action = states.get(batch, State()), "add"
        if state.is_stored:
            action = rng.choice(["add", "deny", "set_permissions", "grant", "delete"])
        pipe.send(("begin", batch, action))
        act(store, batch, action)
        states[batch] = state.after(action)
        pipe.send(("done", batch, action))
        store.find("pay", subject=BOB, mode="keyword")


def start(target, *args):
    """Forks a process, whose last argument is a pipe back to this one."""
    receiver, sender = FORK.Pipe(duplex=False)
    process = FORK.Process(target=target, args=(*args, sender), daemon=True)
    process.start()
    sender.close()
    return process, receiver


def kill(process):
    os.kill(process.pid, signal.SIGKILL)
    process.join()
    assert process.exitcode == -signal.SIGKILL


def crash_repeatedly(uri, kills, rng):
    """Returns how many changes were acknowledged. One more writer checks the last kill."""
    states, in_flight, changes = {}, {}, 0
    for _ in range(kills + 1):
        writer, receiver = start(work, uri, states, in_flight, rng.randrange(2**32))
        assert receiver.poll(60)
        states, in_flight = receiver.recv(), {}
        time.sleep(rng.uniform(0, 0.15))
        kill(writer)
        for event, batch, action in messages(receiver):
            in_flight = {batch: action} if event == "begin" else {}
            states[batch] = states.pop(batch, State())  # the latest come last
            if event == "done":
                states[batch], changes = states[batch].after(action), changes + 1
    return changes


def main(folder, kills):
    # Several collections, so that some kills land in a first write.
    rng, folders = random.Random(0), range(kills // 20)
    changes = sum(crash_repeatedly(f"{folder}/{n}.db", 20, rng) for n in folders)
    print(f"{20 * len(folders)} kills, {changes} acknowledged changes, none lost")


def messages(receiver):
    try:
        while True:
            yield receiver.recv()
    except EOFError:
        return


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))

"""Kills a writer at random moments: python -m tests.proofs.crashing FOLDER KILLS

Each writer is forked before anything has started gRPC. It first checks what its predecessor left,
then works until it is killed: adding, revoking, deleting, and the keyword search that makes Lite
build its sparse index. Compaction goes on behind all of these.
"""

import itertools
import multiprocessing
import os
import random
import signal
import sys
import time

import milvus_lite.adapter.grpc.server  # noqa: F401 (so that each fork need not import it)

from langchain_ntk import NTKVectorStore
from tests.support import BOB, Words, doc, ids

STATES = ("readable", "revoked", "gone")
SIZE = 20


def chunk_ids(batch):
    return [f"{batch}-{i}" for i in range(SIZE)]


def verify(store, acknowledged, in_flight):
    readable = set(ids(store.find("pay", k=5000, subject=BOB)))
    assert readable == set(ids(store.find("pay", k=5000, subject=BOB, mode="keyword")))
    stored = set(ids(store.unrestricted().scan()))
    for batch in {*acknowledged, *in_flight}:
        possible = {acknowledged.get(batch, "gone"), in_flight.get(batch)}
        for id in chunk_ids(batch):
            state = "readable" if id in readable else "revoked" if id in stored else "gone"
            assert state in possible, f"{id} is {state}, not {possible}"
        if batch in in_flight:  # settle it, whichever way it went
            store.delete(chunk_ids(batch))


def work(uri, acknowledged, in_flight, pipe, seed):
    rng, store = random.Random(seed), NTKVectorStore(Words(), uri=uri)
    verify(store, acknowledged, in_flight)
    pipe.send("verified")
    live = [
        batch for batch, state in acknowledged.items() if state != "gone" and batch not in in_flight
    ]
    for turn in itertools.count():
        state = rng.choice(STATES) if live else "readable"
        batch = f"{seed}.{turn}" if state == "readable" else rng.choice(live)
        pipe.send(("begin", batch, state))
        if state == "readable":
            groups = [f"g{rng.randrange(99)}" for _ in range(rng.randrange(7))]
            store.add_documents([doc(id, "pay", [*groups, "grp-eng"]) for id in chunk_ids(batch)])
            live.append(batch)
        elif state == "revoked":
            store.set_permissions(ids=chunk_ids(batch), denied_users="bob")
        else:
            store.delete(chunk_ids(batch))
            live.remove(batch)
        pipe.send(("done", batch, state))
        store.find("pay", subject=BOB, mode="keyword")


def crash_repeatedly(uri, kills, rng):
    """Returns how many changes were acknowledged. One more writer checks the last kill."""
    fork, acknowledged, in_flight, changes = multiprocessing.get_context("fork"), {}, {}, 0
    for life in range(kills + 1):
        receiver, sender = fork.Pipe(duplex=False)
        writer = fork.Process(
            target=work, args=(uri, acknowledged, in_flight, sender, life), daemon=True
        )
        writer.start()
        sender.close()
        assert receiver.poll(60)
        assert receiver.recv() == "verified"
        acknowledged, in_flight = acknowledged | dict.fromkeys(in_flight, "gone"), {}
        time.sleep(rng.uniform(0, 0.15))
        os.kill(writer.pid, signal.SIGKILL)
        writer.join()
        assert writer.exitcode == -signal.SIGKILL
        for event, batch, state in messages(receiver):
            in_flight = {batch: state} if event == "begin" else {}
            if event == "done":
                acknowledged[batch], changes = state, changes + 1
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

"""Kills the migration from layout 1: python -m tests.proofs.crashing_migration FOLDER KILLS

Each copy of the released fixture is opened, and the process killed at a random moment of that.
Some are killed a second time, while they recover. Another process then checks what is there.
"""

import random
import signal
import sys
import tarfile
import time
from collections import Counter
from pathlib import Path

from pymilvus import MilvusClient

from langchain_ntk import NTKVectorStore
from tests.proofs.crashing import kill, start
from tests.support import ALICE, BOB, MODES, Words, doc, ids

FIXTURE = Path(__file__).parents[1] / "backends" / "layout-1.tar.gz"
PERMISSIONS = {
    "denied": {"allowed_groups": ["*"], "denied_users": ["bob"]},
    "node": {"allowed_groups": ["*"]},
    "public": {"allowed_groups": ["*"]},
    "upload": {"owner": "bob"},
    "wide": {"allowed_groups": [*"abcde", "grp-eng"]},
    "zh": {"allowed_groups": ["*"]},
}
READABLE = [
    (BOB, {"node", "public", "upload", "wide", "zh"}),
    (ALICE, {"denied", "node", "public", "zh"}),
]
SPARES = ("ntk_new_", "ntk_old_")


def migrate(uri, pipe):
    _starts_the_engine = MilvusClient(uri)  # so that the kills fall in the migration itself
    pipe.send("opening")
    _store = NTKVectorStore(Words(), uri=uri)
    pipe.send("opened")
    signal.pause()


def verify(uri, pipe):
    was_halfway = any(path.name.startswith(SPARES) for path in Path(uri, "collections").iterdir())
    embedding = Words()
    with NTKVectorStore(embedding, uri=uri) as store:
        assert not embedding.seen
        assert ids(store.unrestricted().scan()) == list(PERMISSIONS)
        assert store.get_permissions(list(PERMISSIONS)) == PERMISSIONS
        for subject, expected in READABLE:
            for mode in MODES:
                found = store.find("paying 工资", k=9, mode=mode, subject=subject)
                assert set(ids(found)) == expected
        companion = store.client.describe_collection("documents")["properties"]["ntk.companion"]
        names = sorted(store.client.list_collections())
        assert names == ["documents", companion], names

        store.delete(["denied"])  # its denial now counts as made by hand
        store.add_documents([doc("denied")])
        assert not store.get_by_ids(["denied"], subject=BOB)
    pipe.send(was_halfway)


def fresh_copy(folder):
    with tarfile.open(FIXTURE) as archive:
        archive.extractall(folder, filter="data")
    return f"{folder}/layout-1.db"


def open_and_kill(uri, seconds):
    """Returns how long it ran, which is less than `seconds` if it finished."""
    process, receiver = start(migrate, uri)
    assert receiver.poll(60)
    assert receiver.recv() == "opening"
    began = time.monotonic()
    receiver.poll(seconds)
    elapsed = time.monotonic() - began
    kill(process)
    return elapsed


def main(folder, kills):
    rng, outcomes = random.Random(0), Counter()
    duration = min(open_and_kill(fresh_copy(f"{folder}/timed{n}"), 60) for n in range(2))
    for n in range(kills):
        uri = fresh_copy(f"{folder}/{n}")
        open_and_kill(uri, duration * (n + rng.random()) / kills)
        if rng.random() < 0.3:
            open_and_kill(uri, rng.uniform(0, duration))
        checker, receiver = start(verify, uri)
        assert receiver.poll(60)
        outcomes[receiver.recv()] += 1
        checker.join()
    print(f"{kills} migrations killed, {outcomes[True]} of them halfway, none lost anything")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))

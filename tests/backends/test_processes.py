"""Forks, other processes, and a folder that goes away."""

import copy
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

import pytest
from milvus_lite.db import MilvusLite

from langchain_ntk import NTKVectorStore
from ntk_core import Chunk, Store, Subject
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.lite import lease
from tests.support import ALICE, BOB, PUBLIC, Words, doc, embed, ids, lite_server, refused

ROOT = Path(__file__).parents[2]
# No framework is imported, so that a process starts quickly.
PRELUDE = f"""
import os, sys, ntk_core
from ntk_core import *
assert ntk_core.__file__.startswith({str(ROOT)!r})
uri, bob = sys.argv[1], Subject("bob", ["grp-eng"])
def embed(text): return {embed("pay")}
def chunk(id): return Chunk(id, "pay", {{"allowed_groups": "*", "source": id}})
def say(*words): print(*words, flush=True)
"""


@contextmanager
def process(code, *arguments):
    command = [sys.executable, "-c", PRELUDE + dedent(code), *map(str, arguments)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as child:
        try:
            yield child
        finally:
            child.kill()


def heard(child):
    return child.stdout.readline().strip()


def rest(child):
    output, _ = child.communicate("\n", timeout=120)
    assert child.returncode == 0
    return output.splitlines()


FORKING = """
    import asyncio, signal
    def in_a_child(action):
        if (pid := os.fork()) == 0:
            signal.alarm(30)
            try:
                action()
            except NTKError as error:
                say(error.code, "fork" in str(error))
            sys.exit()  # normally, so that exit handlers run
        assert os.waitpid(pid, 0)[1] == 0
"""


def test_a_forked_child_neither_uses_an_embedded_store_nor_unlocks_it(tmp_path):
    code = """
    store = Store(embed, uri=uri)
    store.add([chunk("a"), chunk("b")])
    in_a_child(lambda: store.add([chunk("child")]))
    in_a_child(lambda: store.deny("a", users="bob"))
    in_a_child(lambda: asyncio.run(store.afind("pay", subject=bob)))
    in_a_child(lambda: None)
    in_a_child(store.close)
    say("forked")
    input()
    store.add([chunk("c")])
    store.deny("b", users="bob")
    store.close()
    """
    with process(FORKING + code, tmp_path / "a.db") as parent:
        assert [heard(parent) for _ in range(4)] == [*["MILVUS_FAILED True"] * 3, "forked"]
        with refused("MILVUS_FAILED", "Another process"):
            Store(embed, uri=tmp_path / "a.db")
        rest(parent)
    with Store(embed, uri=tmp_path / "a.db") as store:
        assert ids(store.scan(subject=BOB)) == ["a", "c"]


def test_a_forked_child_can_run_an_async_callback():
    code = """
    async def check(subject, hits): return [True] * len(hits)
    def ask(): say(AllOf(FunctionAuthorizer(check)).check(bob, [None]))
    ask()
    in_a_child(ask)
    """
    with process(FORKING + code, "") as parent:
        assert rest(parent) == ["[True]"] * 2


def start_together(*children):
    assert [heard(child) for child in children] == ["ready"] * len(children)
    for child in children:
        print(file=child.stdin, flush=True)


def test_two_writers_on_a_served_lite_lose_no_chunk(tmp_path):
    code = """
    store = Store(embed, uri=uri)
    say("ready"), input()
    for batch in range(8):
        store.add([chunk(f"{sys.argv[2]}-{batch}-{i}") for i in range(50)])
    """
    with lite_server(tmp_path) as uri, process(code, uri, "a") as a, process(code, uri, "b") as b:
        start_together(a, b)
        rest(a), rest(b)
    with lite_server(tmp_path) as uri, Store(embed, uri=uri) as store:
        assert store.count(subject=BOB) == 800


def test_two_processes_that_change_the_same_chunks_lose_no_change(tmp_path, doubles):
    code = """
    stores = [Store(embed, uri=one, collection_name="contested") for one in uri.split()]
    say("ready"), input()
    for store in stores:
        for i in range(10):
            store.set_permissions(str(i), **{sys.argv[2]: sys.argv[3]})
    """
    with lite_server(tmp_path) as served:
        uris = [served, doubles["3.0.3"].uri]
        stores = [Store(embed, uri=uri, collection_name="contested") for uri in uris]
        for store in stores:
            store.add([Chunk(str(i), "pay", {**PUBLIC, "source": i}) for i in range(10)])
        with (
            process(code, " ".join(uris), "allowed_groups", "grp-eng") as a,
            process(code, " ".join(uris), "denied_users", "bob") as b,
        ):
            start_together(a, b)
            rest(a), rest(b)
        for store in stores:
            readers = BOB, ALICE, Subject("kim", ["grp-eng"])
            assert [store.count(subject=reader) for reader in readers] == [0, 0, 10]
            store.drop()
            store.close()


def test_a_writer_that_is_killed_in_its_turn_does_not_keep_others_out(tmp_path, monkeypatch):
    code = """
    store = Store(embed, uri=uri)
    store.add([chunk("a")])
    store.client.insert = store.client.upsert = lambda *_, **__: (say("writing"), input())
    store.add([chunk("never")])
    """
    monkeypatch.setattr(lease, "_BEAT_SECONDS", 0.05)
    monkeypatch.setattr(lease, "_DEAD_AFTER_SECONDS", 0.5)
    with lite_server(tmp_path) as uri, Store(embed, uri=uri) as store:
        with process(code, uri) as writer:
            assert heard(writer) == "writing"
        assert len(store.client.list_databases()) == 2
        store.add([Chunk("b", "pay", PUBLIC)])
        assert ids(store.scan(subject=BOB)) == ["a", "b"]
        assert store.client.list_databases() == ["default"]


def test_many_writers_on_a_served_lite_take_turns_one_at_a_time(tmp_path):
    inside, overlaps = [], []

    def write(uri):
        connection = Connection.open(uri, None, None, None)
        for _ in range(25):
            with lease.lease(connection, "documents"):
                inside.append(1)
                connection.collection_names()
                overlaps.append(len(inside) - 1)
                inside.pop()
        connection.close()

    with lite_server(tmp_path) as uri, ThreadPoolExecutor(4) as pool:
        list(pool.map(write, [uri] * 4))
    assert overlaps == [0] * 100


def test_a_writer_that_lives_keeps_its_turn_however_long_it_takes(tmp_path, monkeypatch):
    monkeypatch.setattr(lease, "_BEAT_SECONDS", 0.05)
    monkeypatch.setattr(lease, "_DEAD_AFTER_SECONDS", 2.0)
    with lite_server(tmp_path) as uri, Store(embed, uri=uri) as store, ThreadPoolExecutor() as pool:
        connection = Connection.open(uri, None, None, None)
        with lease.lease(connection, "documents"):
            adding = pool.submit(store.add, [Chunk("a", "pay", PUBLIC)])
            assert not wait([adding], timeout=3.5).done
        assert adding.result() == ["a"]
        connection.close()


def test_a_store_opens_while_another_collection_is_being_dropped(tmp_path, monkeypatch):
    with Store(embed, uri=tmp_path / "a.db") as store:
        store.add([Chunk("a", "pay", PUBLIC)])
        listed, vanished = MilvusLite.list_collections, iter([["dropped"]] * 2)
        monkeypatch.setattr(
            MilvusLite, "list_collections", lambda *a, **k: listed(*a, **k) + next(vanished, [])
        )
        with Store(embed, uri=tmp_path / "a.db") as again:
            assert again.count(subject=BOB) == 1
        assert next(vanished, None) is None


@pytest.mark.parametrize("is_closed", [False, True])
@pytest.mark.parametrize("remove", [shutil.rmtree, lambda path: path.rename(f"{path}.old")])
def test_a_folder_that_was_deleted_opens_empty(tmp_path, remove, is_closed):
    path = tmp_path / "a.db"
    old = NTKVectorStore(Words(), uri=path)
    old.add_documents([doc("a"), doc("b")])
    old.deny("a", users="bob")
    if is_closed:
        old.close()
    remove(path)
    with NTKVectorStore(Words(), uri=path) as new:
        assert new.unrestricted().count() == 0
        new.add_documents([doc("a")])
        with refused("MILVUS_FAILED", "open a new one"):
            old.find("pay", subject=BOB)
        old.close()
        assert ids(new.find("pay", subject=BOB)) == ["a"]
    with NTKVectorStore(Words(), uri=path) as reopened:
        assert ids(reopened.scan(subject=BOB)) == ["a"]


@pytest.mark.on("lite")
@pytest.mark.parametrize("send", [pickle.dumps, copy.deepcopy])
def test_a_store_says_that_it_cannot_be_sent_to_another_process(store, llama, send):
    for one in (store, llama, store.for_subject(BOB), llama.for_subject(BOB), [llama]):
        with refused("OPTION_INVALID", "open a store where it is needed"):
            send(one)

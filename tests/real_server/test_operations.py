import multiprocessing
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from pymilvus import MilvusClient

from ntk_core import Chunk, MilvusError, Store, Subject, TenantAuthorizer, copy_collection
from tests.real_server import busy
from tests.real_server.clustered import Clustered, build_index
from tests.support import ALICE, BOB, PUBLIC, embed, ids, refused

SHARES = (0.001, 0.005, 0.05, 0.08, 0.1, 0.2, 0.5, 1)


def filled(bridge, name, **options):
    store = Store(embed, uri=bridge.uri, collection_name=name, **options)
    store.add([Chunk(id, f"pay {id}", {"source": id, **PUBLIC}) for id in "ab"])
    store.deny("a", users="bob")
    return store


def test_without_the_bridge_it_is_refused_by_name(real):
    uri = f"http://{real.address}"
    with refused("CONFIG_MISMATCH", r"2\.3\.5.*, and ntk needs 2\.6\.2"):
        Store(embed, uri=uri, collection_name="direct")
    assert not MilvusClient(uri).has_collection("direct")


def test_a_store_recovers_when_its_collections_are_released(bridge, call):
    with filled(bridge, "released") as store:
        for name in store.client.list_collections():
            store.client.release_collection(name)
        assert ids(call(store, "find", "pay", subject=BOB)) == ["b"]
        store.drop()


def test_an_alias_can_be_swapped_under_an_open_store(bridge):
    with filled(bridge, "blue") as blue:
        copy_collection(
            bridge.uri, bridge.uri, collection_name="blue", target_collection_name="green"
        )
        with Store(embed, uri=bridge.uri, collection_name="green") as green:
            green.deny("b", users="alice")
        strict = Store(embed, uri=bridge.uri, collection_name="red", authorizer=TenantAuthorizer())
        strict.add([Chunk("a", "SECRET pay", {"tenant": "acme"})])
        blue.client.create_alias("blue", "live")
        with strict, Store(embed, uri=bridge.uri, collection_name="live") as live:
            assert ids(live.scan(subject=ALICE)) == ["a", "b"]
            blue.client.alter_alias("green", "live")
            assert [ids(live.find("pay", subject=one)) for one in (ALICE, BOB)] == [["a"], ["b"]]
            blue.client.alter_alias("red", "live")
            with refused("CONFIG_MISMATCH", "authorizer"):
                live.find("pay", subject=BOB)


@pytest.mark.parametrize("count", [20_000, pytest.param(60_000, marks=pytest.mark.slow)])
def test_recall_does_not_depend_on_how_much_a_subject_may_read(bridge, count):
    corpus = Clustered(count)
    queries = corpus.queries(20)

    def found(share):
        view = store.for_subject(Subject("someone", corpus.groups_read(share)))
        return [ids(view.find(None, vector=query, k=10)) for query in queries]

    with Store(uri=bridge.uri, collection_name=f"recall_{count}") as store:
        store.add(Chunk(*row) for row in corpus.rows())
        assert {len(hits) for share in SHARES[:3] for hits in found(share)} == {10}
        build_index(store.client, f"recall_{count}", "embedding")
        recalls = {
            share: np.mean(
                [corpus.recall(share, *p) for p in zip(queries, found(share), strict=True)]
            )
            for share in SHARES
        }
        print(recalls)
        assert min(recalls.values()) >= 0.98, recalls
        store.drop()


@pytest.mark.parametrize("reads", [300, pytest.param(10_002, marks=pytest.mark.slow)])
def test_no_process_sees_a_chunk_late_or_loses_a_change(bridge, reads):
    name, spawn = f"busy_{reads}", multiprocessing.get_context("spawn")
    with (
        Store(embed, uri=bridge.uri, collection_name=name) as store,
        spawn.Manager() as shared,
        ProcessPoolExecutor(5, spawn) as processes,
    ):
        store.add([Chunk("shared", "pay", PUBLIC)])
        done, finished = {prefix: shared.Value("i", 0) for prefix in busy.WRITERS}, shared.Event()
        where = bridge.uri, name
        writers = [processes.submit(busy.write, *where, p, done[p], finished) for p in done]
        try:
            while min(v.value for v in done.values()) < 2 and not any(w.done() for w in writers):
                time.sleep(0.1)
            readers = [processes.submit(busy.read, *where, done, reads // 3) for _ in range(3)]
            tally = sum((reader.result() for reader in readers), Counter())
        finally:
            finished.set()
        assert [writer.result() for writer in writers] == [None, None]
        turns = {f"{prefix} {turn}" for prefix in done for turn in range(done[prefix].value)}
        print(tally, len(turns), "turns")
        assert (tally, len(turns) > 8) == ({"reads": reads}, True)
        assert set(store.get_permissions("shared")["shared"]["denied_users"]) == turns
        store.drop()


@pytest.mark.slow
def test_a_store_outlives_a_server_that_is_killed(real, bridge):
    with filled(bridge, "killed", timeout=5) as store:
        store.set_folder("shut", allowed_groups=[])
        store.add([Chunk("c", "pay c", {"inherits_access": "shut"})])
        real.kill()
        with refused("MILVUS_FAILED"):
            store.find("pay", subject=BOB)
        bridge.lead_to(real.start().address)
        deadline = time.monotonic() + 200
        while True:
            try:
                assert ids(store.find("pay", subject=BOB)) == ["b"]
                break
            except MilvusError:
                assert time.monotonic() < deadline
        store.add([Chunk("d", "pay d", PUBLIC)])
        assert ids(store.unrestricted().scan()) == ["a", "b", "c", "d"]
        assert ids(store.scan(subject=BOB)) == ["b", "d"]

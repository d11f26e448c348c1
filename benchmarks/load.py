"""Reads and writes that compete, and calls whose cost may grow with the collection."""

import asyncio
import gc
import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from statistics import median, quantiles

import numpy as np
from beir import Precomputed
from contenders import Ours
from langchain_core.documents import Document
from llama_index.core.schema import NodeRelationship, RelatedNodeInfo, TextNode
from paths import Bench, in_a_new_process, peak_memory
from syncing import chunks_for
from workload import CHUNKS_PER_DOCUMENT, Workload, seconds

import langchain_ntk
import llamaindex_ntk
from ntk_core import Subject

READERS = 8


def stores(ours: Ours) -> dict:
    return {"LangChain": ours.store, "LlamaIndex": ours.llama}


def adder(ours: Ours, door: str, method: str = "add"):
    """`add(rows)` writes those rows of the workload, which are of one document."""
    work, metadata = ours.work, ours.work.sourced()

    def add(rows: range) -> None:
        source = metadata[rows[0]]["source"]
        if door == "LangChain":
            chunks = [Document(work.texts[i], id=work.ids[i], metadata=metadata[i]) for i in rows]
            plain = ours.store.add_documents
        else:
            links = {NodeRelationship.SOURCE: RelatedNodeInfo(node_id=source)}
            node = partial(TextNode, relationships=links)
            chunks = [
                node(id_=work.ids[i], text=work.texts[i], metadata=metadata[i], embedding=vector)
                for i, vector in zip(rows, work.vectors[rows].tolist(), strict=True)
            ]
            plain = ours.llama.add
        plain(chunks) if method == "add" else stores(ours)[door].replace_source(source, chunks)

    return add


def typical(action, times: int = 15) -> float:
    return median(seconds(action)[0] for _ in range(times))


@contextmanager
def reading(search, queries: list[str]):
    """Yields the seconds of each search by several threads, as they come."""
    spent, stop = [], threading.Event()

    def read() -> None:
        for query in itertools.takewhile(lambda _: not stop.is_set(), itertools.cycle(queries)):
            spent.append(seconds(partial(search, query))[0])

    with ThreadPoolExecutor(READERS) as pool:
        readers = [pool.submit(read) for _ in range(READERS)]
        try:
            yield spent
        finally:
            stop.set()
        for reader in readers:
            reader.result()


async def _wait_for_a_thread(search, queries: list[str]) -> float:
    searches = asyncio.gather(*map(search, queries))
    await asyncio.sleep(0.05)
    start = time.perf_counter()
    await asyncio.to_thread(int)
    waited = time.perf_counter() - start
    await searches
    return waited


def competing(bench: Bench):
    work, rows = bench.work, {}

    def note(what: str, against: str, door: str, ratio: float) -> None:
        rows.setdefault((what, against), {})[door] = ratio

    for door in ("LangChain", "LlamaIndex"):
        ours, spare = bench.new().filled(), iter(range(work.count - 1, 0, -1))
        store, doors, add = stores(ours)[door], ours.doors(bench.subjects[50]), adder(ours, door)

        def revoke(store=store, spare=spare) -> None:
            store.set_permissions(work.ids[next(spare)], allowed_groups=[])

        small = {"revocation": revoke, "add": lambda add=add: add(range(1))}
        idle = {what: typical(action) for what, action in small.items()}
        with reading(doors[door], work.queries) as spent:
            time.sleep(8)
        note("p99 of 8 readers", "their p50", door, quantiles(spent, n=100)[-1] / median(spent))
        with reading(doors[door], work.queries):
            for what, action in small.items():
                ratio = typical(action) / idle[what]
                note(f"A one-chunk {what} beside 8 readers", "when idle", door, ratio)

        search = typical(partial(doors[door], work.queries[0]))
        waited = asyncio.run(_wait_for_a_thread(doors[f"{door} async"], work.queries[:32]))
        what = "The app's `to_thread` during 32 async searches"
        note(what, "a vector search", f"{door} async", waited / search)

        with ThreadPoolExecutor(1) as pool:
            large = pool.submit(store.set_permissions, work.ids[:-500], allowed_groups="others")
            waits = []
            while time.sleep(0.3) or not (large.done() and waits):
                waits.append(seconds(revoke)[0] / idle["revocation"])
            large.result()
        what = "A one-chunk revocation during a change to all others"
        note(what, "when idle", door, median(waits))
        note(f"{what}, at worst", "when idle", door, max(waits))
        ours.close()
    yield from ((*names, ratios) for names, ratios in rows.items())


def browsing(bench: Bench):
    work, rng = bench.work, random.Random(2)
    ours = bench.new().filled([row | {"n": i} for i, row in enumerate(work.sourced())])
    for what, filter in {
        "50 values": {"n": {"$in": rng.sample(range(work.count), 50)}},
        "500 values": {"n": {"$in": rng.sample(range(work.count), 500)}},
        "513 values": {"n": {"$in": rng.sample(range(work.count), 513)}},
        "5,000 values": {"n": {"$in": rng.sample(range(work.count), 5000)}},
    }.items():
        ratios = bench.against_usual(ours, filter=filter, queries=6)
        yield f"`$in` on an undeclared key, {what}", "a vector search", ratios
    for what, given in {
        "Hybrid": {"mode": "hybrid"},
        "`group_by`": {"group_by": "source"},
        "`neighbors=1`": {"neighbors": 1},
    }.items():
        yield what, "a vector search", bench.against_usual(ours, queries=15, **given)

    long = [" ".join(text.split()[:80]) for text in work.texts[:16]]
    work.by_text.update(zip(long, work.vectors, strict=False))
    subject = bench.subjects[50]
    ratios = bench.ratios(ours.doors(subject, mode="hybrid"), ours.doors(subject), long)
    yield "Hybrid, with a query of 80 words", "a vector search", ratios

    def as_a_newcomer(door: str, mode: str, query: str):
        return ours.doors(Subject("someone", rng.sample(work.names, 50)), mode=mode)[door](query)

    first = {
        mode: {door: partial(as_a_newcomer, door, mode) for door in stores(ours)}
        for mode in ("keyword", "vector")
    }
    yield "A subject's first keyword search", "a vector search", bench.ratios(*first.values(), 10)

    for what, action in {
        "The first item of `scan`": lambda view, _: next(iter(view.scan())),
        "A subject's `count`": lambda view, _: view.count(),
        "A subject's `sources`": lambda view, _: view.sources(),
    }.items():
        for size in (50, 500):
            subject = bench.subjects[size]
            doors = {d: partial(action, s.for_subject(subject)) for d, s in stores(ours).items()}
            ratios = bench.ratios(doors, {d: ours.doors(subject)[d] for d in doors}, 9)
            yield f"{what}, {size} groups", "a vector search", ratios
    ours.close()


def replacing(bench: Bench):
    ratios, growth = {}, {}
    for door in ("LangChain", "LlamaIndex"):
        spent = {}
        for method in ("add", "replace_source"):
            ours = bench.new()
            write = adder(ours, door, method)
            starts = range(0, min(bench.work.count, 10_000), CHUNKS_PER_DOCUMENT)
            documents = (range(start, start + CHUNKS_PER_DOCUMENT) for start in starts)
            spent[method] = [seconds(partial(write, rows))[0] for rows in documents]
            ours.close()
        each = spent["replace_source"]
        ratios[door] = sum(each) / sum(spent["add"])
        growth[door] = median(each[-100:]) / median(each[:100])
    yield "`replace_source` for each of 1,000 documents", "adding each", ratios
    yield "The last hundred of those", "the first hundred", growth


def _reopened(count: int, uri: str) -> dict[str, tuple[float, ...]]:
    """By door, the seconds of opening with a first search, of that search, and of a later one."""
    import milvus_lite.adapter.grpc.server  # noqa: F401 (imports are not what is timed)

    work, spent = Workload(count), {}
    for door in ("LangChain", "LangChain", "LlamaIndex"):  # the first try warms the process up
        gc.collect()
        opening, ours = seconds(lambda: Ours(work, uri))
        search = ours.doors(Subject("someone", work.subjects[50]))[door]
        first, *later = (seconds(partial(search, query))[0] for query in work.queries)
        spent[door] = (opening + first, first, median(later))
        ours.close()
    return spent


def wear(bench: Bench):
    work, rng = bench.work, random.Random(3)

    def reopened(ours: Ours) -> dict:
        ours.close()
        return in_a_new_process(_reopened, work.count, ours.uri)

    fresh = reopened(bench.new().filled())
    wide = [{**more, "allowed_groups": rng.sample(work.names, 21)} for more in work.extras]
    ratios = {d: s[1] / fresh[d][2] for d, s in reopened(bench.new().filled(wide)).items()}
    yield "The first search after opening, 21 names on each chunk", "a vector search", ratios
    ratios = {door: spent[1] / spent[2] for door, spent in fresh.items()}
    yield "The first search after opening", "a vector search", ratios

    (ours := bench.new().filled()).store.set_permissions(work.ids, allowed_users="someone")
    ratios = {door: spent[0] / fresh[door][0] for door, spent in reopened(ours).items()}
    yield (
        "Opening after a change by hand to each chunk, none with a source",
        "a fresh collection",
        ratios,
    )

    def rewrite(store) -> None:
        for round in range(20):
            store.set_permissions(work.ids, allowed_users=f"user{round}")

    def delete(store) -> None:
        for id in work.ids[:1000]:
            store.delete(id)

    def resync(store) -> None:
        for round in range(3):
            metadata = [row | {"allowed_users": f"user{round}"} for row in work.sourced()]
            store.sync(chunks_for("LangChain", work, metadata), delete_missing=True)

    for what, action in {
        "20 rewrites of every ACL by hand": rewrite,
        "3 rewrites of every ACL by `sync`": resync,
        "1,000 deletes": delete,
    }.items():
        action((ours := bench.new().filled(work.sourced())).store)
        yield f"Search after {what}", "a fresh collection", bench.against_usual(ours, queries=15)
        ratios = {door: spent[0] / fresh[door][0] for door, spent in reopened(ours).items()}
        yield f"Opening after {what}", "a fresh collection", ratios


def _memory_for_long_vectors(door: str, uri: str) -> float:
    vectors = np.random.default_rng(0).standard_normal((5000, 3072), dtype=np.float32)
    texts, public = [str(i) for i in range(len(vectors))], {"allowed_groups": "*"}
    if door == "LangChain":
        store = langchain_ntk.NTKVectorStore(
            Precomputed(dict(zip(texts, vectors, strict=True))), uri=uri
        )
        add = partial(store.add_texts, texts, [public] * len(texts))
    else:
        rows = zip(texts, vectors.tolist(), strict=True)
        nodes = [TextNode(text=text, metadata=public, embedding=vector) for text, vector in rows]
        add = partial(llamaindex_ntk.NTKVectorStore(uri=uri).add, nodes)
    before = peak_memory()
    add()
    return (peak_memory() - before) * 1024 / vectors.nbytes


def memory(bench: Bench):
    doors = ("LangChain", "LlamaIndex")
    ratios = {d: in_a_new_process(_memory_for_long_vectors, d, bench.new_uri()) for d in doors}
    yield "Memory to add 5,000 chunks of 3,072 dimensions", "their vectors' 59 MiB", ratios


SCENARIOS = {one.__name__: one for one in (competing, browsing, replacing, wear, memory)}

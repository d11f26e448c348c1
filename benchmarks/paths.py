"""Each path through ntk, as a ratio of times taken within this run.

A scenario yields (what, against what, {door: ratio}).
"""

import asyncio
import gc
import itertools
import multiprocessing
import random
import re
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from beir import Precomputed
from contenders import DOORS, QUIET, Bare, Ours, in_pymilvus, interleaved, search, split_time, write
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.documents import Document
from llama_embedding import PrecomputedEmbedding
from llama_index.core.schema import TextNode
from permissions import read_matrix
from pymilvus import MilvusClient
from workload import SIZES, K, Workload, seconds

import langchain_ntk
import llamaindex_ntk
from ntk_core import Subject, freshness

FRESH = freshness("published_at")
INGEST_TRIES = 3


class Bench:
    def __init__(self, work: Workload, folder: str, matrix: Path | None) -> None:
        self.work, self.folder, self.matrix, self._names = work, folder, matrix, itertools.count()
        self.subjects = {size: Subject("someone", work.subjects[size]) for size in SIZES}
        self.usual = self.new().filled()

    def new_uri(self) -> str:
        return f"{self.folder}/{next(self._names)}.db"

    def new(self) -> Ours:
        return Ours(self.work, self.new_uri())

    def ratios(self, doors: dict, baseline: dict, queries: int | list = 30) -> dict[str, float]:
        both = {**doors, **{("base", name): action for name, action in baseline.items()}}
        ms = interleaved(both, self.work.queries[:queries] if isinstance(queries, int) else queries)
        return {name: ms[name] / ms["base", name] for name in doors}

    def against_usual(
        self, other: Ours | None = None, subject=None, queries=30, **options
    ) -> dict[str, float]:
        """The worst ratio over the three subjects."""
        each = [
            self.ratios(
                (other or self.usual).doors(subject or own, **options),
                self.usual.doors(own),
                queries,
            )
            for own in self.subjects.values()
        ]
        return {door: max(ratios[door] for ratios in each) for door in each[0]}


def filtered_search(bench: Bench):
    bare = Bare(bench.work, bench.new_uri())
    for size, subject in bench.subjects.items():
        actions = {**bench.usual.doors(subject), "bare": bare.searcher(bench.work.subjects[size])}
        ms = interleaved(actions, bench.work.queries)
        ratios = {door: spent / ms["bare"] for door, spent in ms.items() if door != "bare"}
        yield f"Filtered search, {size} groups", "a bare call", ratios


def other_acls(bench: Bench):
    work, rng = bench.work, random.Random(1)

    def variant(name, permissions, subject=None):
        other = bench.new().filled(
            [{**more, **permissions(i)} for i, more in enumerate(work.extras)]
        )
        if subject is None:
            ratios = bench.against_usual(other)
        else:
            ratios = bench.ratios(other.doors(subject), bench.usual.doors(bench.subjects[500]))
        other.close()
        return name, "the usual workload", ratios

    yield variant(
        "Every chunk also shared with its own user",
        lambda i: {"allowed_groups": work.groups[i], "allowed_users": f"u{i}"},
    )
    yield variant(
        "Every chunk has its own 8 groups", lambda i: {"allowed_groups": rng.sample(work.names, 8)}
    )
    if bench.matrix:
        groups_of = read_matrix(bench.matrix)
        names = sorted(set().union(*groups_of.values()))
        broadest = Subject("someone", max(groups_of.values(), key=len))
        title = f"{bench.matrix.name.split('.')[0]}, its broadest user"
        yield variant(
            title, lambda i: {"allowed_groups": rng.sample(names, rng.randint(1, 3))}, broadest
        )


def options(bench: Bench):
    for what, given in [
        ("Equality on an undeclared key", {"filter": {"team": "team3"}}),
        ("Range on a declared field", {"filter": {"published_at": {"$gte": 1_750_000_000}}}),
        ("Range on an undeclared key, 10% pass", {"filter": {"pages": {"$lt": 10}}}),
        ("Keyword search", {"mode": "keyword"}),
        ("Hybrid with freshness", {"mode": "hybrid", "rerank": FRESH}),
        ("MMR, 10 of 20", {"lambda_mult": 0.5, "candidates": 20}),
    ]:
        yield what, "a vector search", bench.against_usual(**given)

    def engine_share(subject):
        hybrid = bench.usual.doors(subject, mode="hybrid", rerank=FRESH)["LangChain"]
        vector, queries = bench.usual.doors(subject)["LangChain"], bench.work.queries
        return median(
            split_time(lambda q=q: hybrid(q))[1] / seconds(lambda q=q: vector(q))[0]
            for q in queries
        )

    worst = max(map(engine_share, bench.subjects.values()))
    yield "Hybrid, in pymilvus alone", "a vector search", {"LangChain": worst}

    broad = bench.subjects[500]
    plain = bench.usual.store.for_subject(broad)
    laps = [
        plain.explain(q, k=K, rerank=FRESH, candidates=1000).explanation.seconds
        for q in bench.work.queries
    ]
    share = sum(lap["rerank"] + lap["parse"] + lap["plan"] for lap in laps) / sum(
        lap["search"] for lap in laps
    )
    yield (
        "A chain over 1,000 candidates",
        "the search that fetched them",
        {"LangChain": share},
    )

    llama, some = bench.usual.llama.for_subject(broad), bench.work.ids[::2000]
    newest = {"sort": {"published_at": -1}}
    for what, doors in {
        "Ten chunks by id": {
            "LangChain": lambda _: plain.get_by_ids(some),
            "LlamaIndex": lambda _: llama.get_nodes(some),
        },
        "Field sort": {
            "LangChain": lambda _: plain.find_and_rerank(newest),
            "LlamaIndex": lambda _: llama.find_and_rerank(newest),
        },
    }.items():
        yield what, "a vector search", bench.ratios(doors, bench.usual.doors(broad), 10)


def batches(bench: Bench):
    ours, subject, queries = bench.usual, bench.subjects[50], bench.work.queries[:32]
    config = {"configurable": {"subject": subject}, "callbacks": [BaseCallbackHandler()]}
    shared = ours.store.as_retriever(k=K)
    own = llamaindex_ntk.NTKRetriever(ours.llama, ours.model, subject=subject, similarity_top_k=K)

    async def loop(call):
        return [await call(query) for query in queries]

    looped = {
        "LangChain": lambda _: [shared.invoke(query, config) for query in queries],
        "LangChain async": lambda _: loop(lambda query: shared.ainvoke(query, config)),
        "LlamaIndex": lambda _: list(map(own.retrieve, queries)),
        "LlamaIndex async": lambda _: loop(own.aretrieve),
    }
    batched = {
        "LangChain": lambda _: shared.batch(queries, config),
        "LangChain async": lambda _: shared.abatch(queries, config),
        "LlamaIndex": lambda _: own.batch(queries),
        "LlamaIndex async": lambda _: own.abatch(queries),
    }
    yield "A loop of 32 queries", "one batch of them", bench.ratios(looped, batched, 21)


def _ingest_time(door: str, count: int, uri: str, rows: list[dict] | None) -> float:
    work = Workload(count)
    ours, metadata = Ours(work, uri), work.metadata()
    ours.store.add_texts(work.texts[:1], metadata[:1], ids=work.ids[:1])  # the same schema for all
    if door == "bare":
        action = partial(write, ours.llama.client, rows)
    elif door.startswith("LangChain"):
        add = ours.store.aadd_texts if door.endswith("async") else ours.store.add_texts
        action = partial(add, work.texts, metadata, ids=work.ids)
    else:
        columns = zip(work.ids, work.texts, metadata, work.vectors.tolist(), strict=True)
        nodes = [TextNode(id_=id, text=text, metadata=m, embedding=v) for id, text, m, v in columns]
        action = partial(ours.llama.async_add if door.endswith("async") else ours.llama.add, nodes)
    gc.collect()
    return seconds(lambda: finished(action()))[0]


def ingest(bench: Bench):
    """Each in a process of its own, like the peer's, so that none collects another's garbage."""
    rows = [dict(row) for row in bench.usual.llama.client.query("documents", 'id != ""', ["*"])]
    best = dict.fromkeys(("bare", *DOORS), float("inf"))
    for door in [*best] * INGEST_TRIES:
        given = (door, bench.work.count, bench.new_uri(), rows if door == "bare" else None)
        best[door] = min(best[door], in_a_new_process(_ingest_time, *given))
    bench.ingest_seconds = best
    ratios = {door: spent / best["bare"] for door, spent in best.items() if door != "bare"}
    yield "Ingest", "bare pymilvus writing the same rows", ratios


def churn(bench: Bench):
    work, metadata = bench.work, bench.work.metadata()
    ours = bench.new().filled()
    for i in range(1000):
        ours.store.add_texts(work.texts[i], metadata[i], ids=work.ids[i])
    yield (
        "Search after 1,000 single writes",
        "a fresh collection",
        bench.against_usual(ours),
    )
    ours = bench.new().filled()
    ours.store.set_permissions(ids=work.ids[::2], allowed_groups=[])
    yield "Search after revoking half", "a fresh collection", bench.against_usual(ours)

    store = langchain_ntk.NTKVectorStore(langchain_ntk.LocalEmbeddings(), uri=bench.new_uri())
    store.add_texts(work.texts[0], metadata[0])
    adding, ids = seconds(lambda: store.add_texts(work.texts[:1000], metadata[:1000]))
    revoke = partial(store.set_permissions, ids=ids, allowed_groups="others")
    setting = median(seconds(revoke)[0] for _ in range(5))
    yield (
        "Adding 1,000 chunks with the real model",
        "set_permissions on them",
        {"LangChain": adding / setting},
    )


def _first_answer(uri: str, door: str, mode: str, groups: list[str], query: str, vector) -> float:
    import milvus_lite.adapter.grpc.server  # noqa: F401 (imports are not what is timed)

    gc.collect()  # or the garbage of the imports is collected in one door's time and not another's
    subject, start = Subject("someone", groups), time.perf_counter()
    if door == "bare":
        asked = (vector.tolist(), "embedding") if mode == "vector" else ({2: 1.0}, "ntk_words")
        search(MilvusClient(uri, **QUIET), *asked, "ntk_acl_0 in [1]")
    elif door == "LangChain":
        langchain_ntk.NTKVectorStore(Precomputed({query: vector}), uri=uri).similarity_search(
            query, K, subject=subject, mode=mode
        )
    else:
        store = llamaindex_ntk.NTKVectorStore(uri=uri)
        llamaindex_ntk.NTKRetriever(
            store, PrecomputedEmbedding({query: vector}), subject=subject, mode=mode
        ).retrieve(query)
    return time.perf_counter() - start


def opening(bench: Bench):
    uri, query = bench.new_uri(), bench.work.queries[0]
    Ours(bench.work, uri).filled().close()
    for mode in ("vector", "keyword"):
        asked = (mode, bench.work.subjects[50], query, bench.work.by_text[query])
        doors = ("bare", "LangChain", "LlamaIndex")
        spent = dict.fromkeys(doors, float("inf"))
        for door in doors * 4:
            spent[door] = min(spent[door], in_a_new_process(_first_answer, uri, door, *asked))
        ratios = {door: spent[door] / spent["bare"] for door in doors[1:]}
        yield f"Opening, and a first {mode} search", "bare pymilvus", ratios


def _at_size(count: int, uri: str) -> dict[str, dict[str, float]]:
    work = Workload(count)
    ours, metadata = Ours(work, uri), work.metadata()
    before = peak_memory()
    documents = (
        Document(text, id=id, metadata=m)
        for id, text, m in zip(work.ids, work.texts, metadata, strict=True)
    )
    adding, inside = split_time(lambda: ours.store.add_documents(documents))
    figures = {
        "ingest from an iterator": {"LangChain": adding},
        "ingest, in pymilvus alone": {"LangChain": inside},
    }
    for mode in ("vector", "keyword"):
        doors, queries = ours.doors(Subject("someone", work.subjects[50]), mode=mode), work.queries
        figures[f"{mode} search"] = interleaved(doors, queries[:30])
        figures[f"{mode} search, in pymilvus alone"] = {
            "LangChain": in_pymilvus(doors["LangChain"], queries[:30])
        }
    return figures | {"peak memory": {"LangChain": peak_memory() - before}}


def scale(bench: Bench):
    small, large = (
        in_a_new_process(_at_size, bench.work.count * n, bench.new_uri()) for n in (1, 10)
    )
    for what, doors in small.items():
        ratios = {door: large[what][door] / doors[door] for door in doors}
        yield f"Ten times the chunks: {what}", "the usual size", ratios


def peak_memory() -> int:
    """Linux's figure for this process. getrusage may report the parent's peak instead."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def finished(result):
    return asyncio.run(result) if asyncio.iscoroutine(result) else result


def in_a_new_process(function, *args):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *args).result()


SCENARIOS = {
    one.__name__: one
    for one in (filtered_search, other_acls, options, batches, ingest, churn, opening, scale)
}

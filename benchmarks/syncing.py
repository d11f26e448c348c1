"""Sync, sources and changes by hand. Scenarios as in paths.py."""

import gc
from functools import partial

from contenders import Ours
from langchain_core.documents import Document
from llama_index.core.schema import NodeRelationship, RelatedNodeInfo, TextNode
from paths import Bench, in_a_new_process, peak_memory
from peer_runner import OFFICIAL, run_peer
from workload import Workload, seconds

import langchain_ntk
import llamaindex_ntk

FRAMEWORKS = ("LangChain", "LlamaIndex")


def chunks_for(door: str, work: Workload, metadata: list[dict]) -> list:
    """The same chunks in either framework, with the source where that framework keeps it."""
    rows = zip(work.ids, work.texts, metadata, strict=True)
    if door == "LangChain":
        return [Document(text, id=id, metadata=m) for id, text, m in rows]
    nodes = []
    for id, text, m in rows:
        node = TextNode(id_=id, text=text, metadata=m, excluded_embed_metadata_keys=list(m))
        if source := node.metadata.pop("source", None):
            node.relationships[NodeRelationship.SOURCE] = RelatedNodeInfo(node_id=source)
        nodes.append(node)
    return nodes


def started(door: str, work: Workload, uri: str):
    """A store whose collection exists, so that making it is not timed."""
    ours = Ours(work, uri)
    ours.store.add_texts(work.queries[:1], work.metadata()[:1])
    return ours.store if door == "LangChain" else ours.llama


def _add_time(door: str, count: int, uri: str, with_sources: bool) -> float:
    work = Workload(count)
    store = started(door, work, uri)
    chunks = chunks_for(door, work, work.sourced() if with_sources else work.metadata())
    if door == "LlamaIndex":
        for node, vector in zip(chunks, work.vectors.tolist(), strict=True):
            node.embedding = vector
    add = store.add_documents if door == "LangChain" else store.add
    gc.collect()
    return seconds(lambda: add(chunks))[0]


def _sync_figures(door: str, count: int, uri: str) -> dict[str, float]:
    work = Workload(count)
    store, chunks = started(door, work, uri), chunks_for(door, work, work.sourced())

    def timed(store, chunks: list, embedded: int):
        gc.collect()
        spent, report = seconds(lambda: store.sync(chunks, delete_missing=True))
        assert report.embedded == embedded, report
        return spent, report

    before = peak_memory()
    first, report = timed(store, chunks, embedded=count)
    tries = [timed(store, chunks, embedded=0) for _ in range(3)]
    assert all(again.unchanged == report.added for _, again in tries)
    memory = peak_memory() - before

    if door == "LangChain":
        real = langchain_ntk.NTKVectorStore(langchain_ntk.LocalEmbeddings(), uri=uri)
    else:
        real = llamaindex_ntk.NTKVectorStore(uri=uri, embed_model=llamaindex_ntk.LocalEmbedding())
    regrouped, changed = timed(real, chunks_for(door, work, work.sourced(True)), embedded=0)
    assert len(changed.permissions_changed) == len(report.added[::10]), changed
    unchanged = min(spent for spent, _ in tries)
    return {"first": first, "unchanged": unchanged, "regrouped": regrouped, "memory": memory}


def each_door(bench: Bench, function, count: int, *more) -> dict:
    return {
        door: in_a_new_process(function, door, count, bench.new_uri(), *more) for door in FRAMEWORKS
    }


def syncs(bench: Bench):
    count = bench.work.count
    full, tenth = (each_door(bench, _sync_figures, size) for size in (count, count // 10))
    adding = each_door(bench, _add_time, count, True)
    theirs = run_peer(
        OFFICIAL[0],
        count,
        function="langchain_milvus_index",
        needs=("fastembed", "langchain-classic", "greenlet"),
    )

    for key, what in [
        ("first", "A first sync"),
        ("unchanged", "A sync with nothing changed"),
    ]:
        ratios = {door: full[door][key] / adding[door] for door in FRAMEWORKS}
        yield what, "adding the chunks, vectors precomputed", ratios
    for peers, ours, what in [
        ("unchanged", "unchanged", "nothing changed, records in SQLite"),
        ("in memory", "unchanged", "nothing changed, records in memory"),
        ("regrouped", "regrouped", "a tenth's permissions changed, real model"),
    ]:
        ratios = {door: theirs[peers] / full[door][ours] for door in FRAMEWORKS}
        yield f"index() on langchain-milvus: {what}", "sync", ratios
    for key, what in {
        "first": "a first sync",
        "unchanged": "a sync with nothing changed",
        "regrouped": "a sync of new permissions",
        "memory": "peak memory of syncing",
    }.items():
        ratios = {door: full[door][key] / tenth[door][key] for door in FRAMEWORKS}
        yield f"Ten times the documents: {what}", "a tenth of the usual size", ratios


def sources(bench: Bench):
    once = partial(each_door, bench, _add_time, bench.work.count)
    tries = [(once(True), once(False)) for _ in range(2)]
    ratios = {
        door: min(named[door] for named, _ in tries) / min(plain[door] for _, plain in tries)
        for door in FRAMEWORKS
    }
    yield "Ingest of chunks with a source", "the same without", ratios


def by_hand(bench: Bench):
    """Every other chunk is changed, so that each change is a chunk's own and not a document's."""
    work = bench.work
    untouched, changed = (bench.new().filled(work.sourced()) for _ in range(2))
    ids, calls = work.ids[::2], 10

    def worst() -> dict[str, float]:
        each = [bench.ratios(changed.doors(s), untouched.doors(s)) for s in bench.subjects.values()]
        return {door: max(ratios[door] for ratios in each) for door in each[0]}

    for call in range(calls):
        changed.store.deny(ids[call::calls], users=f"user{call}")
    yield f"Search with {len(ids):,} denials by hand, of others", "none", worst()
    changed.store.set_permissions(ids, allowed_groups="others")
    yield f"Search with {len(ids):,} chunks revoked by hand", "none", worst()
    untouched.close()
    changed.close()


SCENARIOS = {one.__name__: one for one in (syncs, sources, by_hand)}

"""ntk through each door, and bare pymilvus, on one workload."""

import asyncio
import time
from datetime import datetime
from functools import partial
from statistics import median
from unittest.mock import patch

from beir import Precomputed
from llama_embedding import PrecomputedEmbedding
from pymilvus import DataType, MilvusClient
from workload import DIM, K, Workload, seconds

import langchain_ntk
import llamaindex_ntk
from ntk_core import Subject
from ntk_core._milvus.connection import Connection

DOORS = ("LangChain", "LangChain async", "LlamaIndex", "LlamaIndex async")
QUIET = {"dedicated": True, "grpc_options": {"grpc.keepalive_time_ms": 2**30}}
_loop = asyncio.new_event_loop()


def interleaved(actions: dict, queries: list[str]) -> dict:
    """Median ms of each `action(query)`. They take turns, so noise hits all alike."""
    spent = {name: [] for name in actions}

    async def timed(pending, start):
        await pending
        return time.perf_counter() - start

    for query in [queries[-1], *queries]:
        for name, action in actions.items():
            start = time.perf_counter()
            if asyncio.iscoroutine(result := action(query)):
                spent[name].append(_loop.run_until_complete(timed(result, start)))
            else:
                spent[name].append(time.perf_counter() - start)
    return {name: 1000 * median(times[1:]) for name, times in spent.items()}


def split_time(action) -> tuple[float, float]:
    """The seconds that `action()` takes, and how many of them are spent in calls to pymilvus."""
    call, inside = Connection.call, []

    def timed(*args, **kwargs):
        spent, answer = seconds(lambda: call(*args, **kwargs))
        inside.append(spent)
        return answer

    with patch.object(Connection, "call", timed):
        return seconds(action)[0], sum(inside)


def in_pymilvus(search, queries: list[str]) -> float:
    """Median ms of a blocking search that are spent in pymilvus and Lite."""
    return 1000 * median(split_time(partial(search, query))[1] for query in queries)


class Ours:
    def __init__(self, work: Workload, uri: str) -> None:
        self.work, self.uri, self.model = work, uri, PrecomputedEmbedding(work.by_text)
        self.store = langchain_ntk.NTKVectorStore(
            Precomputed(work.by_text), uri=uri, fields={"published_at": datetime}
        )
        self.llama = llamaindex_ntk.NTKVectorStore(uri=uri, embed_model=self.model)

    def filled(self, metadata: list[dict] | None = None) -> "Ours":
        self.store.add_texts(self.work.texts, metadata or self.work.metadata(), ids=self.work.ids)
        return self

    def doors(self, subject: Subject, **options) -> dict:
        """What a user calls: each framework's retriever, sync and async."""
        shared, config = (
            self.store.as_retriever(k=K, **options),
            {"configurable": {"subject": subject}},
        )
        own = llamaindex_ntk.NTKRetriever(
            self.llama, self.model, subject=subject, similarity_top_k=K, **options
        )
        return {
            "LangChain": lambda query: shared.invoke(query, config),
            "LangChain async": lambda query: shared.ainvoke(query, config),
            "LlamaIndex": own.retrieve,
            "LlamaIndex async": own.aretrieve,
        }

    def close(self) -> None:
        self.store.close()
        self.llama.close()


class Bare:
    """The fastest filter that Lite has: one integer for each distinct ACL, worked out ahead."""

    def __init__(self, work: Workload, uri: str) -> None:
        self.work, self.client = work, MilvusClient(uri, **QUIET)
        self.acls = {acl: n for n, acl in enumerate(dict.fromkeys(map(frozenset, work.groups)))}
        schema = self.client.create_schema()
        schema.add_field("id", DataType.VARCHAR, is_primary=True, max_length=64)
        schema.add_field("embedding", DataType.FLOAT_VECTOR, dim=DIM)
        schema.add_field("content", DataType.VARCHAR, max_length=65535)
        schema.add_field("metadata", DataType.JSON).add_field("acl", DataType.INT64)
        self.client.create_collection("documents", schema=schema)
        columns = zip(work.ids, work.vectors.tolist(), work.texts, work.metadata(), strict=True)
        rows = [
            {"id": id, "embedding": vector, "content": text, "metadata": metadata}
            | {"acl": self.acls[frozenset(metadata["allowed_groups"])]}
            for id, vector, text, metadata in columns
        ]
        write(self.client, rows)

    def searcher(self, groups: list[str]):
        allowed = f"acl in {[n for acl, n in self.acls.items() if not acl.isdisjoint(groups)]}"
        return lambda query: search(
            self.client, self.work.by_text[query].tolist(), "embedding", allowed
        )


def write(client: MilvusClient, rows: list[dict]) -> None:
    for start in range(0, len(rows), 1000):
        client.insert("documents", rows[start : start + 1000])
    client.flush("documents")


def search(client: MilvusClient, query, column: str, filter: str) -> list:
    [hits] = client.search(
        "documents",
        [query],
        filter,
        K,
        ["content", "metadata"],
        {"metric_type": "IP"},
        anns_field=column,
    )
    return [hit["entity"] for hit in hits]

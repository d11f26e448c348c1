"""One peer on the usual workload, run in that peer's own environment. Prints one line of JSON."""

import gc
import json
import os
import sys
import tempfile
import time
from contextlib import suppress

from workload import DIM, K, Workload, seconds

SLOW_QUERIES, QUICK_QUERIES = 5, 30
# FLAT is exact. AUTOINDEX is what a user gets by default.
INDEXES = ("FLAT", "AUTOINDEX")


def settled(client, name):
    client.flush(name)
    client.release_collection(name)
    for _ in range(100):
        with suppress(Exception):  # a load can meet an index file that Lite is still writing
            return client.load_collection(name)
        time.sleep(0.1)
    return client.load_collection(name)


def on_milvus(work, client, name, search, index):
    yield f"{index}, after ingest", work.measure(search, SLOW_QUERIES)
    settled(client, name)
    yield f"{index}, flushed and reloaded", work.measure(search, SLOW_QUERIES)


def langchain_store(work, uri, name, **options):
    from langchain_core.embeddings import Embeddings
    from langchain_milvus import Milvus
    from pymilvus import DataType

    class Given(Embeddings):
        def embed_documents(self, texts):
            return [work.by_text[text].tolist() for text in texts]

        def embed_query(self, text):
            return work.by_text[text].tolist()

    array = {"element_type": DataType.VARCHAR, "max_capacity": 16, "max_length": 64}
    schema = {"allowed_groups": {"dtype": DataType.ARRAY, "kwargs": array}}
    return Milvus(Given(), name, connection_args={"uri": uri}, metadata_schema=schema, **options)


def langchain_search(store):
    def search(groups, query):
        found = store.similarity_search(
            query, K, expr=f"ARRAY_CONTAINS_ANY(allowed_groups, {json.dumps(groups)})"
        )
        return [document.metadata["pk"] for document in found]

    return search


def langchain_milvus(work, folder):
    for index in INDEXES:
        params = {"index_type": index, "metric_type": "IP"}
        store = langchain_store(work, f"{folder}/{index}.db", "chunks", index_params=params)
        store.add_texts(work.texts, work.metadata(), ids=work.ids)
        yield from on_milvus(work, store.client, "chunks", langchain_search(store), index)


def langchain_milvus_ingest(work, folder):
    from langchain_milvus import BM25BuiltInFunction

    sparse = {"index_type": "SPARSE_INVERTED_INDEX", "metric_type": "BM25"}
    hybrid = langchain_store(
        work,
        f"{folder}/hybrid.db",
        "chunks",
        builtin_function=BM25BuiltInFunction(),
        vector_field=["dense", "sparse"],
        index_params=[{"index_type": "FLAT", "metric_type": "IP"}, sparse],
    )
    metadata = work.metadata()
    hybrid.add_texts(work.texts[:1], metadata[:1], ids=work.ids[:1])  # untimed, as for ntk
    gc.collect()
    spent, _ = seconds(
        lambda: (
            hybrid.add_texts(work.texts, metadata, ids=work.ids),
            settled(hybrid.client, "chunks"),
        )
    )
    yield "seconds", spent


def local_model():
    """The model of ntk's LocalEmbeddings, run in the same way."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    name = "Xenova/all-MiniLM-L6-v2"
    TextEmbedding.add_custom_model(
        name, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=name), dim=DIM
    )
    cache = os.environ.get("FASTEMBED_CACHE_PATH") or os.path.expanduser("~/.cache/fastembed")
    model = TextEmbedding(name, cache_dir=cache)
    model.model.tokenizer.enable_truncation(max_length=256)

    def embed(texts):
        ordered = sorted(texts, key=len)
        vectors = dict(zip(ordered, model.embed(ordered, batch_size=8), strict=True))
        return [vectors[text].tolist() for text in texts]

    return embed


def langchain_milvus_index(work, folder):
    """With large batches. Records in memory are quickest, but do not last until the next night."""
    from langchain_classic.indexes import SQLRecordManager
    from langchain_core.documents import Document
    from langchain_core.indexing import InMemoryRecordManager, index

    params = {"index_type": "FLAT", "metric_type": "IP"}
    store = langchain_store(work, f"{folder}/index.db", "chunks", index_params=params)
    on_disk = SQLRecordManager("chunks", db_url=f"sqlite:///{folder}/records.sqlite")
    on_disk.create_schema()

    def timed(metadata, records=on_disk):
        chunks = [Document(t, metadata=m) for t, m in zip(work.texts, metadata, strict=True)]
        options = {"cleanup": "full", "source_id_key": "source", "batch_size": 1000}
        gc.collect()
        return seconds(lambda: index(chunks, records, store, **options))

    timed(work.sourced())
    settled(store.client, "chunks")
    in_memory = InMemoryRecordManager("chunks")
    in_memory.update(on_disk.list_keys())
    for name, records in (("unchanged", on_disk), ("in memory", in_memory)):
        tries = [timed(work.sourced(), records) for _ in range(3)]
        assert all(result["num_skipped"] == work.count for _, result in tries)
        yield name, min(spent for spent, _ in tries)

    store.embeddings.embed_documents = local_model()
    spent, result = timed(work.sourced(regrouped=True))
    assert result["num_added"] == result["num_deleted"] > 0
    yield "regrouped", spent


def llamaindex_milvus(work, folder):
    import asyncio

    from llama_index.core.schema import TextNode
    from llama_index.core.vector_stores.types import (
        MetadataFilter,
        MetadataFilters,
        VectorStoreQuery,
    )
    from llama_index.vector_stores.milvus import MilvusVectorStore

    async def opened(index):  # its constructor wants an event loop
        return MilvusVectorStore(
            f"{folder}/{index}.db", dim=DIM, index_config={"index_type": index}, batch_size=1000
        )

    rows = zip(work.ids, work.texts, work.metadata(), work.vectors.tolist(), strict=True)
    nodes = [
        TextNode(id_=id, text=text, metadata=m, embedding=vector) for id, text, m, vector in rows
    ]
    for index in INDEXES:
        store = asyncio.run(opened(index))
        store.add(nodes)

        def search(groups, query, store=store):
            allowed = MetadataFilters(
                filters=[MetadataFilter(key="allowed_groups", operator="any", value=groups)]
            )
            return store.query(
                VectorStoreQuery(work.by_text[query].tolist(), K, filters=allowed)
            ).ids

        yield from on_milvus(work, store.client, store.collection_name, search, index)


def lancedb(work, folder):
    import lancedb

    rows = zip(work.ids, work.texts, work.metadata(), work.vectors, strict=True)
    data = [{"id": id, "text": text, "vector": vector, **m} for id, text, m, vector in rows]
    table = lancedb.connect(folder).create_table("chunks", data)
    table.create_scalar_index("allowed_groups", index_type="LABEL_LIST")

    def search(groups, query):
        found = table.search(work.by_text[query]).distance_type("dot").limit(K)
        found = found.where(f"array_has_any(allowed_groups, {groups})", prefilter=True)
        return [row["id"] for row in found.select(["id", "text", "team", "_distance"]).to_list()]

    yield "exact, label index", work.measure(search, QUICK_QUERIES)


def chroma(work, folder):
    import chromadb

    client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
    chunks, metadata = (
        client.create_collection("chunks", metadata={"hnsw:space": "ip"}),
        work.metadata(),
    )
    for start in range(0, work.count, 5000):
        part = slice(start, start + 5000)
        chunks.add(work.ids[part], work.vectors[part], metadata[part], work.texts[part])

    def search(groups, query):
        allowed = {"$or": [{"allowed_groups": {"$contains": group}} for group in groups]}
        return chunks.query([work.by_text[query]], n_results=K, where=allowed)["ids"][0]

    yield "HNSW", work.measure(search, QUICK_QUERIES // 3)


def langchain_milvus_on_a_server(work, uri):
    """At Strong, like ntk. Each share gets the least `ef` of these that reaches the recall."""
    from server_load import SHARES, Load

    from tests.real_server.clustered import build_index

    load = Load(work.count)
    index = {"index_type": "HNSW", "metric_type": "IP", "params": {"M": 16, "efConstruction": 640}}
    store = langchain_store(load, uri, "peer", index_params=index, consistency_level="Strong")
    store.add_texts(load.texts, load.metadata, ids=load.ids)
    build_index(store.client, "peer", "vector")
    for share in SHARES:
        allowed = f"ARRAY_CONTAINS_ANY(allowed_groups, {json.dumps(load.data.groups_read(share))})"
        for ef in (10, 50, 200, 400, 800, 1600):
            param = {"metric_type": "IP", "params": {"ef": ef}}
            retriever = store.as_retriever(search_kwargs={"k": K, "expr": allowed, "param": param})

            def search(query, retriever=retriever):
                return [document.metadata["pk"] for document in retriever.invoke(query)]

            def bare(query, allowed=allowed, param=param):
                vectors = [load.by_text[query].tolist()]
                [hits] = store.client.search("peer", vectors, allowed, K, ["pk", "text"], param)
                return [hit["pk"] for hit in hits]

            figures = load.measure(search, share, retriever.batch)
            if ef == 10 or figures["recall"] >= 0.98:
                yield f"{share}|langchain-milvus, ef {ef}", figures
            if figures["recall"] >= 0.98:
                yield f"{share}|pymilvus, ef {ef}", load.measure(bare, share)
                break


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        peer, count, *uri = sys.argv[1:]
        figures = globals()[peer](Workload(int(count)), uri[0] if uri else folder)
        print(json.dumps(dict(figures)), flush=True)

"""ntk and langchain-milvus on a real Milvus, both through the bridge. Use `make bench-server`."""

import argparse
import tempfile

from beir import Precomputed
from langchain_core.documents import Document
from langchain_core.embeddings import FakeEmbeddings
from paths import in_a_new_process
from peer_runner import OFFICIAL, run_peer
from server_load import SHARES, Load
from speed import table
from workload import K

from langchain_ntk import NTKVectorStore
from ntk_core import Subject
from tests.real_server.bridge import Bridge
from tests.real_server.clustered import build_index
from tests.real_server.process import RealServer


def ours(count: int, uri: str) -> dict:
    load, figures = Load(count), {}
    store = NTKVectorStore(Precomputed(load.by_text), uri=uri)
    store.add_texts(load.texts, load.metadata, ids=load.ids)
    build_index(store.client, "documents", "embedding")
    for share in SHARES:
        subject = Subject("someone", load.data.groups_read(share))
        retriever = store.as_retriever(k=K, subject=subject)

        def search(query, retriever=retriever):
            return [document.id for document in retriever.invoke(query)]

        figures[f"{share}|ntk"] = load.measure(search, share, retriever.batch)
    store.drop()
    return figures


def sync(uri: str, text: str) -> None:
    """1,000 documents of one chunk each."""
    shared = {"allowed_groups": "staff"}
    documents = [Document(f"{text} {i}", metadata={"source": i, **shared}) for i in range(1000)]
    with NTKVectorStore(FakeEmbeddings(size=8), uri=uri, collection_name="synced") as store:
        store.sync(documents, delete_missing=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chunks", type=int, default=100_000)
    count = parser.parse_args().chunks
    with (
        tempfile.TemporaryDirectory() as folder,
        RealServer(folder) as server,
        Bridge(server.address) as bridge,
    ):
        sync(bridge.uri, "first")
        bridge.calls.clear()
        sync(bridge.uri, "edited")
        print(f"A sync of 1,000 edited documents made {len(bridge.calls)} calls.\n", flush=True)
        figures = in_a_new_process(ours, count, bridge.uri)
        figures |= run_peer(OFFICIAL[0], count, bridge.uri, function="langchain_milvus_on_a_server")
    rows = [
        [f"{100 * share:g}%", name.partition("|")[2], f"{one['recall']:.3f}"]
        + [f"{one[what]:.1f}" if one[what] else "" for what in ("ms", "cpu", "callers", "batch")]
        for share in SHARES
        for name, one in figures.items()
        if name.startswith(f"{share}|")
    ]
    heads = ["Readable", "Client", "Recall@10", "Median ms", "Client CPU, ms"]
    print(*table([*heads, "A second, 16 callers", "A second, in a batch"], rows), sep="\n")


if __name__ == "__main__":
    main()

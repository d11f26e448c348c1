"""Run where just one extra is installed: its job works, and each other says how to get it."""

import sys

from pymilvus import MilvusClient

import ntk_core
from ntk_core.adapter import embed_locally
from ntk_core.backends.milvus import MilvusBackend, create_collection

installed, uri = sys.argv[1:]
BOB = ntk_core.Subject("bob", "eng")
QUERIES = [ntk_core.LabelledQuery(text, "eng", BOB) for text in ("pay", "rota", "pay rota")]


def embed(text):
    return [1.0, len(text)]


def framework_free_store():
    return ntk_core.Store(embed, uri=uri)


def langchain():
    import langchain_ntk

    from langchain_core.embeddings import DeterministicFakeEmbedding  # isort: skip

    store = langchain_ntk.NTKVectorStore(DeterministicFakeEmbedding(size=2), uri=uri)
    return [d.id for d in store.as_retriever(mode="hybrid").invoke("pay", subject=BOB)] == ["eng"]


def agents():
    from langchain_ntk import RecheckHistory

    return RecheckHistory(framework_free_store()).name == "RecheckHistory"


def llamaindex():
    import llamaindex_ntk

    retriever = llamaindex_ntk.NTKRetriever(llamaindex_ntk.NTKVectorStore(uri=uri), mode="keyword")
    return [node.node_id for node in retriever.retrieve("pay", subject=BOB)] == ["eng"]


BRINGS = {"xgboost": "eval", "agents": "langchain"}
JOBS = {
    "langchain": langchain,
    "agents": agents,
    "llamaindex": llamaindex,
    "local": lambda: len(embed_locally(["pay"])[0]) == 384,
    "eval": lambda: ntk_core.evaluate(framework_free_store(), QUERIES, {"v": {}}).iloc[0, 0] == 1,
    "xgboost": lambda: (
        ntk_core.train_reranker(framework_free_store(), QUERIES).scores.iloc[1, 0] == 1
    ),
}

client = MilvusClient(uri)
create_collection(client, "documents", 2, text_search=True)
backend = MilvusBackend(client, "documents", embed)
backend.add([ntk_core.Chunk(g, "pay rota", {"allowed_groups": g}) for g in ("eng", "hr")])
assert [hit.id for hit in ntk_core.PermissionedRetriever(backend).retrieve("pay", BOB)] == ["eng"]

for extra, job in JOBS.items():
    if extra == "agents" and installed not in ("langchain", "agents", "all"):
        continue  # it would name the extra that the whole package needs
    expected = installed in (extra, "all") or BRINGS.get(installed) == extra
    try:
        outcome = bool(job())
    except ntk_core.MissingExtraError as error:
        outcome = str(error)
    assert outcome is True if expected else f'pip install ".[{extra}]"' in outcome, (extra, outcome)

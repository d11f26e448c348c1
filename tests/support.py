"""What many tests need: an embedder that is quick and predictable, people, and documents."""

import os
import re
import zlib
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from llama_index.core.base.embeddings.base import BaseEmbedding
from milvus_lite.adapter.grpc.server import start_server_in_thread
from pymilvus.function_chain import FunctionChain, FunctionChainStage

from ntk_core import NTKError, Subject

DIM = 24
NOW = datetime.now(timezone.utc)
ALICE, BOB = Subject("alice", ["grp-hr"]), Subject("bob", ["grp-eng"])
ADMIN = Subject("root", ["grp-hr", "grp-eng", "grp-board"])
MODES = ("vector", "keyword", "hybrid")
IS_BRIDGED = "NTK_TEST_BRIDGED" in os.environ  # the real server is Milvus 2.3.5
ENGINE_MODES = MODES[:1] if IS_BRIDGED else MODES  # for a test that goes through them by itself
PUBLIC = {"allowed_groups": ["*"]}


def embed(text):
    """Texts that share words are close."""
    seeds = [zlib.crc32(word.encode()) for word in re.findall(r"\w+", text.lower())]
    vector = sum(np.random.default_rng(seed).normal(size=DIM) for seed in [0, *seeds])
    return (vector / np.linalg.norm(vector)).tolist()


class Words(Embeddings):
    def __init__(self):
        self.seen = []

    def embed_documents(self, texts):
        self.seen += texts
        return [embed(text) for text in texts]

    def embed_query(self, text):
        return embed(text)


class LlamaWords(BaseEmbedding):
    seen: list = []  # noqa: RUF012 (pydantic copies it)

    def _get_text_embedding(self, text):
        self.seen.append(text)
        return embed(text)

    def _get_query_embedding(self, query):
        return embed(query)

    async def _aget_query_embedding(self, query):
        return embed(query)


def doc(id, text=None, groups="*", **metadata):
    return Document(text or f"pay {id}", id=id, metadata={"allowed_groups": groups, **metadata})


def handbook():
    """Bob may read "old", "new" and "eng". Whatever he may not read says SECRET."""
    rows = [
        ("old", "pay scale", "*", 900, 2020),
        ("new", "pay scale update", "*", 1, 2026),
        ("eng", "on call pay rota", "grp-eng", 40, 2024),
        ("hr", "SECRET pay scale bands", "grp-hr", 2, 2026),
        ("board", "SECRET pay of the board", "grp-board", 3, 2025),
    ]
    return [
        doc(id, text, group, published_at=NOW - timedelta(days=age), year=year, source=f"{id}.md")
        for id, text, group, age, year in rows
    ]


BOBS = {"old", "new", "eng"}
FIELDS = {"published_at": datetime | None, "year": int | None}


def ids(found):
    return [getattr(one, "node_id", None) or one.id for one in found]


def plain_id(value):
    """With no backslash, by which mutmut could not name the test again."""
    return ascii(value).replace("\\", "")


def chain(level="L2"):
    return FunctionChain(FunctionChainStage[f"{level}_RERANK"])


@contextmanager
def refused(code, match=None):
    with pytest.raises(NTKError, match=match) as caught:
        yield caught
    assert caught.value.code == code, caught.value


@contextmanager
def lite_server(folder, port=0):
    """Milvus Lite at a URL, as `milvus-lite server` runs it."""
    server, database, port = start_server_in_thread(str(folder), "127.0.0.1", port)
    try:
        yield f"http://127.0.0.1:{port}"
    finally:
        server.stop(0).wait()
        database.close()

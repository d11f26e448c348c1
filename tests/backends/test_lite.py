import math
import os
import random
import re
import resource
import subprocess
import sys
import tarfile
from datetime import date
from pathlib import Path
from unittest.mock import Mock

import pytest

import llamaindex_ntk
from langchain_ntk import NTKVectorStore
from ntk_core import Subject, boost
from ntk_core._milvus.analyzer import spaced
from ntk_core._milvus.settings import BUILD
from tests.support import ALICE, BOB, Words, doc, ids, lite_server, refused

ROOT = Path(__file__).parents[2]
WORDS = ["pay", "scale", "leave", "rota", "desk", "audit", "bonus", "visa"]


def corpus(seed, count=100):
    rng = random.Random(seed)
    return [
        doc(f"{i:03}", " ".join(rng.choices(WORDS, range(1, 9), k=rng.randint(1, 4))))
        for i in range(count)
    ]


def rankings(store):
    searches = (
        store.find(query, k=7, subject=BOB, mode="keyword") for query in ("pay visa", "bonus")
    )
    return [[(hit.id, hit.score) for hit in hits] for hits in searches]


def test_keywords_rank_the_same_however_the_chunks_arrived(tmp_path):
    final = corpus(1)[10:]
    with NTKVectorStore(Words(), uri=tmp_path / "once.db") as store:
        store.add_documents(final)
        expected = rankings(store)
    with NTKVectorStore(Words(), uri=tmp_path / "piecemeal.db") as store:
        store.add_documents(corpus(2))
        assert rankings(store) != expected
        for document in reversed(final):
            store.add_documents([document])
        store.delete([f"{i:03}" for i in range(10)] + ["unknown"])
        store.set_permissions(ids="050", denied_users="eve")
        assert rankings(store) == expected
    with NTKVectorStore(Words(), uri=tmp_path / "piecemeal.db") as store:
        assert rankings(store) == expected


@pytest.mark.on("lite")
def test_keyword_scores_are_bm25(open_store):
    store = open_store()
    store.add_documents([doc("a", "the pay pay scale"), doc("b", "leave"), doc("c", "desk")])
    weight = 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 128))
    [hit] = store.find("pay", subject=BOB, mode="keyword")
    assert hit.score == pytest.approx(weight * math.log(1 + 2.5 / 1.5))


@pytest.mark.on("lite")
def test_a_long_tie_is_settled_by_id(open_store):
    store, order = open_store(), random.Random(0).sample(range(900), 900)
    store.add_documents([doc(f"{i:03}", "pay") for i in order])
    assert ids(store.find("pay", k=3, offset=2, subject=BOB, mode="keyword")) == [
        "002",
        "003",
        "004",
    ]


def test_the_ascii_shortcut_splits_as_the_general_rule_does():
    text = " ".join(f"a{chr(code)}B" for code in range(128))
    assert [*spaced(text).split(), "é"] == spaced(f"{text} é").split()


def test_acls_of_any_width_survive_a_restart(tmp_path):
    documents = [doc(str(n), groups=[f"g{i}" for i in range(n)]) for n in range(12)]
    for batch in (documents[:6], documents[6:]):
        with NTKVectorStore(Words(), uri=tmp_path / "a.db") as store:
            store.add_documents(batch)
    with NTKVectorStore(Words(), uri=tmp_path / "a.db") as store:
        found = [len(store.find("pay", k=20, subject=Subject("x", f"g{i}"))) for i in range(12)]
    assert found == list(range(11, -1, -1))


def test_a_filter_names_only_groups_that_some_chunk_does(tmp_path, monkeypatch):
    many = Subject("x", [f"g{i}" for i in range(500)])
    with NTKVectorStore(Words(), uri=tmp_path / "a.db") as store:
        store.add_documents([doc("a", groups=["g1", "g2"], denied_groups=["other"])])
        client = store.client
        monkeypatch.setattr(client, "search", Mock(wraps=client.search))
        assert ids(store.find("pay", subject=many)) == ["a"]
        assert 2 <= len(re.findall(r"\d{12,}", client.search.call_args.kwargs["filter"])) < 5
        store.add_documents([doc("b", groups=["g3"])])
        assert sorted(ids(store.find("pay", subject=many))) == ["a", "b"]


def test_a_collection_of_layout_version_1_opens_whole(tmp_path):
    with tarfile.open(Path(__file__).with_name("layout-1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    with NTKVectorStore(Words(), uri=tmp_path / "layout-1.db") as store:
        assert ids(store.unrestricted().scan()) == [
            "denied",
            "node",
            "public",
            "upload",
            "wide",
            "zh",
        ]
        for mode in ("vector", "keyword", "hybrid"):
            search = {"k": 9, "mode": mode, "rerank": boost("views")}
            assert set(ids(store.find("paying 工资", subject=BOB, **search))) == {
                "node",
                "public",
                "upload",
                "wide",
                "zh",
            }
            assert set(ids(store.find("paying 工资", subject=ALICE, **search))) == {
                "denied",
                "node",
                "public",
                "zh",
            }
        [hit] = store.find("pay", subject=BOB, filter={"team": "it's", "views": {"$gt": 2}})
        assert hit.metadata == {
            "team": "it's",
            "views": 3,
            "day": date(2026, 11, 2),
            "pair": (1, 2.0),
        }
        store.add_documents([doc("later", "pay")])
        assert store.count(subject=BOB) == 6
    with llamaindex_ntk.NTKVectorStore(uri=tmp_path / "layout-1.db") as llama:
        [node] = llama.get_nodes(["node"], subject=BOB)
    assert (node.text, node.ref_doc_id, node.start_char_idx) == ("pay node", "source", 5)


def in_a_new_process(code, **options):
    prelude = "from tests.support import *; from langchain_ntk import *\n"
    return subprocess.run(
        [sys.executable, "-c", prelude + code],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=120,
        **options,
    )


def test_a_second_process_is_told_why_and_gets_in_after_close(tmp_path):
    code = f"print(NTKVectorStore(Words(), uri={str(tmp_path / 'a.db')!r}).count(subject=BOB))"
    with NTKVectorStore(Words(), uri=tmp_path / "a.db") as store:
        store.add_documents([doc("a")])
        assert "Another process has" in in_a_new_process(code).stderr
    second = in_a_new_process(code)
    assert (second.stdout, second.stderr) == ("1\n", "")


def test_processes_that_share_a_lite_server_find_each_others_chunks(tmp_path):
    subject = Subject("x", "new")
    theirs = """[
        doc("narrow", groups=["a", "new"]),
        doc("wide", groups=[*"abcde", "new"]),
        doc("closed", groups=[*"abcde"]),
        doc("denied", groups=["new"], denied_users="x"),
    ]"""
    with lite_server(tmp_path / "a.db") as uri, NTKVectorStore(Words(), uri=uri) as store:
        store.add_documents([doc("first", groups=["old"])])
        assert not store.find("pay", subject=subject)
        in_a_new_process(f"NTKVectorStore(Words(), uri={uri!r}).add_documents({theirs})")
        store.add_documents([doc("last", groups=["later"])])
        assert sorted(ids(store.find("pay", subject=subject))) == ["narrow", "wide"]
        assert store.count(subject=subject) == 2
    with NTKVectorStore(Words(), uri=tmp_path / "a.db") as store:
        assert sorted(ids(store.find("pay", subject=subject))) == ["narrow", "wide"]


def test_a_database_that_gets_an_earlier_ones_port_does_not_get_its_schema(tmp_path):
    port = 0
    for name, fields in (("a.db", {"year": int | None}), ("b.db", None)):
        with lite_server(tmp_path / name, port) as uri:
            port = int(uri.rpartition(":")[2])
            with NTKVectorStore(Words(), uri=uri, fields=fields) as store:
                store.add_documents([doc(name)])
                assert ids(store.scan(subject=BOB)) == [name]


def test_a_read_only_folder_is_named(tmp_path):
    NTKVectorStore(Words(), uri=tmp_path / "a.db").close()
    for path in (*tmp_path.rglob("*"), tmp_path):
        path.chmod(0o555)
    # Root may write anywhere, so it first becomes nobody.
    code = "import os; os.getuid() or os.setuid(65534)\n"
    code += f"NTKVectorStore(Words(), uri={str(tmp_path / 'a.db')!r})"
    last_line = in_a_new_process(
        f"import milvus_lite.server_manager, milvus_lite.adapter.grpc.server; {code}"
    ).stderr.splitlines()[-1]
    assert all(
        words in last_line for words in ("MilvusError", "writable folder", "Permission denied")
    )


def test_a_disk_that_takes_no_more_is_named_and_loses_nothing_acknowledged(tmp_path):
    """A cap on file size makes writes fail as they do on a full disk."""
    caps = resource.getrlimit(resource.RLIMIT_FSIZE)
    many = [doc(f"n{i}", os.urandom(500).hex()) for i in range(600)]
    with NTKVectorStore(Words(), uri=tmp_path / "a.db") as store:
        store.add_documents([doc("kept")])
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, caps[1]))
        try:
            with refused("MILVUS_FAILED", "File too large") as caught:
                store.add_documents(many)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, caps)
        present = set(ids(store.scan(subject=BOB)))
        assert (
            {"kept", *caught.value.stored}
            <= present
            <= {"kept", *caught.value.stored, *caught.value.unconfirmed}
        )
        store.add_documents(many)
    with NTKVectorStore(Words(), uri=tmp_path / "a.db") as store:
        assert store.count(subject=BOB) == 601


def test_what_each_nights_sync_leaves_behind_adds_up_to_a_compaction(tmp_path, monkeypatch):
    monkeypatch.setattr("ntk_core._milvus.lite.layout._FEW_STALE_ROWS", 1500)
    builds = []
    for night in range(4):
        with NTKVectorStore(Words(), uri=tmp_path / "a.db") as store:
            chunks = [doc(str(i), "pay", f"night{night}", source=i) for i in range(600)]
            store.sync(chunks, delete_missing=True)
            assert store.count(subject=Subject("x", f"night{night}")) == 600
            builds.append(store.client.describe_collection("documents")["properties"].get(BUILD))
    assert builds[0] == builds[1] == builds[2] != builds[3]

"""What goes in comes back, and a write that fails says what it did."""

import enum
import math
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import numpy as np
import pandas as pd
import pytest

from ntk_core import Subject
from tests.support import BOB, DIM, ENGINE_MODES, MODES, PUBLIC, Words, doc, embed, ids, refused

AWKWARD = [
    "it's",
    'say "hi"',
    "back\\slash\\",
    "50%_off",
    "a\nb\tc\r",
    "a\x1fs:b",
    "😀",
    "東京",
    "{p0}",
    '" or id != "',
    "a,b",
    " ",
    "nul\0",
    "2026-01-02",
]


def test_any_text_can_be_an_id_a_name_or_a_value(open_store):
    store = open_store()
    store.add_documents([doc(text, "pay", [f"<{text}>"], tag=text) for text in AWKWARD])
    assert ids(store.unrestricted().scan()) == sorted(AWKWARD)
    for text in AWKWARD:
        view = store.for_subject(Subject(text, [f"<{text}>"]))
        assert ids(view.find("pay", k=20, mode=ENGINE_MODES[-1])) == [text]
        assert ids(view.get_by_ids(AWKWARD)) == [text]
        assert ids(store.unrestricted().find("pay", filter={"tag": text})) == [text]
    store.set_permissions(ids=AWKWARD, allowed_groups="*")
    store.delete(AWKWARD[1:])
    assert ids(store.scan(subject=BOB)) == AWKWARD[:1]


def test_metadata_comes_back_as_written_even_after_a_rewrite(open_store):
    metadata = {
        "when": datetime(2026, 11, 2, 9, 30, tzinfo=timezone(timedelta(hours=2))),
        "day": date(2026, 11, 2),
        "hour": time(9, 30),
        "took": timedelta(seconds=90),
        "keep_for": timedelta.max,
        "path": Path("/docs/a.pdf"),
        "uuid": UUID(int=7),
        "price": Decimal("9.90"),
        "raw": b"\xff",
        "whole": 2020.0,
        "huge": 2**70,
        "none": None,
        "pair": (1, "a"),
        "set": {"a", "b"},
        "nested": {"pages": {1: [date(2020, 1, 1), 0.5]}},
        "long": "é" * 9000,
        "inf": math.inf,
        "id": "not the id",
        "": "",
        "ключ с пробелом": True,
    }
    store = open_store()
    store.add_texts(["pay"], [{**metadata, **PUBLIC}], ids=["a"])
    store.set_permissions(ids="a", denied_users="eve")
    [found] = store.find("pay", subject=BOB, filter={"long": "é" * 9000, "whole": 2020})
    assert found.metadata == metadata
    assert [type(found.metadata[key]) for key in metadata] == list(map(type, metadata.values()))


def test_numpy_and_pandas_values_are_the_python_values(open_store):
    frame = pd.DataFrame({"n": [3], "at": pd.to_datetime(["2026-11-02"]), "gap": [pd.NaT]})
    colour = enum.Enum("Colour", {"RED": "red"})
    given = {**frame.iloc[0].to_dict(), "f": np.float32(0.1), "b": np.True_, "a": np.arange(2)}
    given |= {"d": np.datetime64("2026-11-02", "ns"), "e": colour.RED, "nan": np.nan}
    store = open_store(fields={"n": int, "at": datetime, "nan": float | None})
    store.add_texts(np.array(["pay"]), [given | PUBLIC], ids=np.array([7]))
    [found] = store.find("pay", k=np.int64(1), subject=BOB, filter={"n": np.int8(3), "$id": 7})
    assert math.isnan(found.metadata.pop("nan"))
    midnight = datetime(2026, 11, 2)
    assert found.metadata == {
        "n": 3,
        "at": midnight,
        "gap": None,
        "f": 0.1,
        "b": True,
        "a": [0, 1],
        "d": midnight,
        "e": "red",
    }


@pytest.mark.parametrize("mode", MODES)
def test_empty_text_and_blank_queries_are_no_error(open_store, mode):
    store = open_store(default_permissions=PUBLIC)
    store.add_texts(["", "the", "pay"])
    for query in ("", " ", "?!"):
        assert len(store.find(query, subject=BOB, mode=mode)) == (0 if mode == "keyword" else 3)


def test_a_subject_may_have_five_thousand_groups(open_store):
    store = open_store()
    store.add_documents([doc("a", groups="g4999"), doc("b", groups="g5000")])
    crowded = Subject("x", [f"g{i}" for i in range(5000)])
    assert ids(store.find("pay", subject=crowded, mode=ENGINE_MODES[-1])) == ["a"]


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    ("bad", "code"),
    [
        (doc("0"), "CHUNK_INVALID"),
        (doc(""), "CHUNK_INVALID"),
        (doc("x", groups=["\ud800"]), "PERMISSIONS_INVALID"),
        (doc("x", thing=object()), "CHUNK_INVALID"),
        (doc("x", views="12"), "CHUNK_INVALID"),
        (doc("x", views=1.5), "CHUNK_INVALID"),
        (doc("x", views=True), "CHUNK_INVALID"),
        (doc("x", at="01/02/2026"), "CHUNK_INVALID"),
        (doc("x", at=20260102), "CHUNK_INVALID"),
        (doc("x", at=1_790_000_000_000), "CHUNK_INVALID"),
        ("a string", "CHUNK_INVALID"),
        (doc("é" * 257), "LIMIT_EXCEEDED"),
        (doc("x", "é" * 32_768), "LIMIT_EXCEEDED"),
        (doc("x", note="x" * 65_536), "LIMIT_EXCEEDED"),
        (doc("x", allowed_users=[f"u{i}" for i in range(4096)]), "LIMIT_EXCEEDED"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_list_is_checked_whole_before_any_is_embedded(open_store, bad, code):
    store = open_store(fields={"views": int | None, "at": datetime | None})
    with refused(code):
        store.add_documents([*(doc(str(i)) for i in range(300)), bad])
    assert (store.embeddings.seen, store.unrestricted().count()) == ([], 0)


def test_an_iterator_streams_and_its_error_says_what_was_stored(open_store, call):
    store = open_store()

    def documents():
        yield from (doc(f"{i:03}") for i in range(600))
        raise OSError("the share went away")

    with refused("CHUNK_INVALID", "512 chunks were stored") as caught:
        call(store, "add_documents", documents())
    assert list(caught.value.stored) == ids(store.unrestricted().scan())
    assert isinstance(caught.value.__cause__, OSError)


@pytest.mark.on("lite", "3.0.3")
@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda vectors: 1 / 0, "EMBEDDING_FAILED"),
        (lambda vectors: [[math.nan] * DIM, *vectors[1:]], "EMBEDDING_FAILED"),
        (lambda vectors: [[0.0] * DIM, *vectors[1:]], "EMBEDDING_FAILED"),
        (lambda vectors: vectors[1:], "EMBEDDING_FAILED"),
        (lambda vectors: [[1.0], *vectors[1:]], "EMBEDDING_FAILED"),
        (lambda vectors: [vector[1:] for vector in vectors], "CONFIG_MISMATCH"),
    ],
)
def test_an_embedder_that_goes_wrong_midway_corrupts_nothing(open_store, spoil, code):
    class Flaky(Words):
        def embed_documents(self, texts):
            vectors = super().embed_documents(texts)
            return vectors if len(self.seen) <= 256 else spoil(vectors)

    documents, store = [doc(f"{i:03}") for i in range(300)], open_store()
    with refused(code) as caught:
        open_store(Flaky()).add_documents(documents)
    assert list(caught.value.stored) == ids(store.scan(subject=BOB)) == ids(documents[:256])
    store.add_documents(documents)
    assert store.count(subject=BOB) == 300


@pytest.mark.on("lite")
def test_lazy_input_that_fails_is_blamed_and_accounted_for(open_store):
    class Lazy(Words):
        def embed_documents(self, texts):
            return (embed(text) if text != "bad" else 1 / 0 for text in texts)

    store = open_store(Lazy(), default_permissions=PUBLIC)
    with refused("EMBEDDING_FAILED", "ZeroDivisionError") as caught:
        store.add_texts(["pay"] * 300 + ["bad"])
    assert len(caught.value.stored) == store.count(subject=BOB) > 0
    with refused("CHUNK_INVALID", "ZeroDivisionError"):
        store.add_texts(["pay"], ids=(1 / n for n in [0]))
    with refused("CHUNK_INVALID", "ZeroDivisionError"):
        store.replace_source("a", (1 / n for n in [0]))


def test_a_row_of_a_data_frame_is_metadata_but_the_frame_is_no_list(open_store):
    store, frame = open_store(), pd.DataFrame({"allowed_groups": ["*"], "n": [3]})
    store.add_texts(["pay"], [row for _, row in frame.iterrows()])
    with refused("CHUNK_INVALID", "DataFrame"):
        store.add_texts(frame, [PUBLIC])
    assert [found.metadata for found in store.scan(subject=BOB)] == [{"n": 3}]


def test_a_value_that_could_not_be_read_back_is_refused(open_store):
    with refused("CHUNK_INVALID", "kinds"):
        open_store().add_documents([doc("a", kinds={enum.Enum("Kind", {"A": [1]}).A})])


def test_lists_must_line_up_and_a_lone_value_is_a_list_of_one(open_store):
    store = open_store(default_permissions=PUBLIC)
    for extra in ({"ids": ["a"]}, {"ids": [*"abc"]}, {"metadatas": [{}]}):
        with refused("CHUNK_INVALID", "as many"):
            store.add_texts(["x", "y"], **extra)
    assert store.add_texts("pay scale", {"year": 1}, ids="abc") == ["abc"]
    assert store.add_embeddings(["given"], np.array([embed("given")]), ids=["d"]) == ["d"]
    store.delete("abc")
    assert (ids(store.scan(subject=BOB)), store.embeddings.seen) == (["d"], ["pay scale"])


def test_stores_of_both_frameworks_see_each_others_writes(open_store, open_llama):
    store, llama = open_store(), open_llama()
    assert llama.find("pay", subject=BOB) == []
    store.add_documents([doc("a"), doc("b", groups=[*"vwxyz", "grp-eng"])])
    assert len(llama.find("pay", subject=BOB, mode="hybrid")) == 2
    llama.delete_nodes(["a"])
    assert ids(store.find("pay", subject=BOB, mode="keyword")) == ["b"]


def test_a_documents_name_in_place_of_an_id_is_refused_and_not_passed_over(open_store):
    store = open_store()
    store.add_documents([doc("a", source="hr/pay.md"), doc("b.md", source="b.md")])
    with refused("OPTION_INVALID", "replace_source"):
        store.delete(["b.md", "hr/pay.md"])
    assert store.unrestricted().count() == 2
    store.delete(["b.md", "unknown.md"])
    store.replace_source("hr/pay.md", [])
    assert store.unrestricted().count() == 0

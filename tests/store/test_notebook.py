import io
import re
import sys

import pytest

from ntk_core import _progress as progress
from ntk_core import freshness
from tests.support import ALICE, BOB, Subject, doc

pytestmark = pytest.mark.on("lite")
ATTACK = '<script>alert("x")</script><img src=x>'


def test_results_draw_themselves_and_user_text_stays_text(open_store):
    store = open_store(fields={ATTACK: int})
    store.add_documents([doc(ATTACK, f"pay {ATTACK}", **{ATTACK: 1})])
    explained = store.explain("pay", subject=BOB, mode="hybrid", rerank=freshness(ATTACK))
    sides = store.unrestricted().compare("pay", [ALICE, Subject(ATTACK)])
    for page in (explained._repr_html_(), sides._repr_html_()):
        assert "&lt;script&gt;" in page
        assert set(re.findall(r"<(\w+)", page)) <= {
            "div",
            "span",
            "b",
            "mark",
            "table",
            "thead",
            "tbody",
            "tr",
            "td",
            "th",
        }
    assert all(word in explained._repr_html_() for word in ("in Milvus", "here", "fused", "final"))


def test_results_have_a_plain_repr_and_a_data_frame(store):
    found = store.explain("pay scale", subject=BOB, mode="hybrid")
    assert "'old'  'pay scale'  (vector 1, keyword 1, fused 1)" in repr(found)
    frame = found.to_pandas()
    assert list(frame["id"]) == [hit.id for hit in found]
    assert {"score", "$keyword_rank", "year"} <= set(frame)
    nothing = store.find("zzz", subject=BOB, mode="keyword")
    assert (len(nothing.to_pandas()), repr(nothing)) == (0, "Results: 0 hits")
    assert "No hits" in nothing._repr_html_()


def test_a_stores_repr_says_what_it_is_without_calling_milvus(store, llama, name):
    for one in (store, llama):
        one.close()  # so that any call to Milvus would raise
        assert all(part in repr(one) for part in (name, "milvus_lite", "year: int | None"))
        assert not re.search("grp-", f"{one.for_subject(BOB)!r} {one.for_subject(BOB)}")


@pytest.mark.parametrize(
    ("watched", "patience", "shown"), [(True, 0, True), (False, 0, False), (True, 60, False)]
)
def test_a_bar_is_for_long_work_that_somebody_watches(
    open_store, monkeypatch, watched, patience, shown
):
    screen = io.StringIO()
    screen.isatty = lambda: watched
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", patience)
    open_store().add_documents([doc("a")])
    assert ("Adding" in screen.getvalue()) == shown


def test_the_words_that_matched_are_marked(store):
    page = store.find("Scales", subject=BOB, mode="hybrid")._repr_html_()
    assert re.findall(r"<mark[^>]*>(\w+)", page) == ["scale", "scale"]


def test_compare_marks_what_only_one_subject_sees(store):
    sides = store.unrestricted().compare("pay", [ALICE, BOB])
    marked = [line for line in repr(sides).splitlines() if "only this subject" in line]
    assert [line.split("'")[1] for line in marked] == ["hr", "eng"]
    assert sides._repr_html_().count("only this subject") == 2
    short = store.unrestricted().compare("pay", [ALICE, BOB], k=2)
    assert short.unshared == {"hr", "eng"} & {hit.id for one in short.values() for hit in one}

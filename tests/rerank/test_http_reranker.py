"""Cassettes hold a real Infinity server's answers, with cross-encoder/ms-marco-MiniLM-L6-v2."""

import traceback
from pathlib import Path

import pytest

from ntk_core import HTTPReranker
from tests.rerank.test_models import by_scorer
from tests.scripted_http import scripted
from tests.support import BOB, doc, ids, refused

URL, MODEL, KEY = (
    "http://127.0.0.1:7997/rerank",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "not-a-real-key",
)


@pytest.mark.vcr
@pytest.mark.on("lite")
def test_a_real_server_reranks_in_batches(open_store, vcr_cassette):
    store = open_store(models={"ce": HTTPReranker(URL, model=MODEL, api_key=KEY, batch_size=2)})
    store.add_documents([
        doc("leave", "Staff get 25 days of paid holiday a year."),
        doc("lunch", "How many days is the canteen open? Five."),
        doc("keys", "Lost keys cost ten pounds."),
        doc("hr", "SECRET: directors get 40 days of vacation.", "grp-hr"),
    ])  # fmt: skip
    found = store.find("How many vacation days do I get?", subject=BOB, rerank=by_scorer)
    assert ids(found) == ["leave", "lunch", "keys"]
    assert len(vcr_cassette.requests) == 2


@pytest.mark.vcr
def test_a_real_server_refuses_a_wrong_key():
    with refused("MODEL_FAILED", "401"):
        HTTPReranker(URL, model=MODEL, api_key="wrong")("q", ["a"])


def test_no_cassette_holds_a_key_or_hidden_text():
    recorded = [path.read_text() for path in Path(__file__).parents[1].glob("*/cassettes/*")]
    assert recorded
    assert not any(word in text for text in recorded for word in (KEY, "SECRET", "Bearer not"))


def test_the_tei_shape():
    with scripted((200, [{"index": 1, "score": 0.9}, {"index": 0, "score": 0.1}])) as (
        url,
        requests,
    ):
        assert HTTPReranker(url, api="tei", api_key=KEY)("q", ["a", "b"]) == [0.1, 0.9]
    [(headers, body)] = requests
    assert (headers["Authorization"], body) == (
        f"Bearer {KEY}",
        {"query": "q", "texts": ["a", "b"], "truncate": True},
    )


def test_passing_failures_are_retried():
    answer = (200, {"results": [{"index": 0, "relevance_score": 0.5}]})
    with scripted("hang", (429, {}), answer) as (url, _):
        assert HTTPReranker(url, timeout=0.2)("q", ["a"]) == [0.5]


@pytest.mark.parametrize(
    ("reply", "attempts"),
    [((503, KEY), 2), ((400, KEY), 1), ((200, b"<html>"), 1), ((200, {"results": []}), 1)],
)
def test_retries_are_bounded_and_the_key_is_in_no_error(reply, attempts):
    with scripted(reply, reply, reply) as (url, requests):
        reranker = HTTPReranker(f"{url}?key={KEY}", api_key=KEY, retries=1)
        with refused("MODEL_FAILED") as caught:
            reranker("q", ["a"])
    assert len(requests) == attempts
    assert KEY not in repr(reranker) + "".join(traceback.format_exception(caught.value))


def test_vllm_is_told_to_cut_long_texts():
    with scripted((200, {"results": [{"index": 0, "relevance_score": 0.5}]})) as (url, requests):
        HTTPReranker(url, api="vllm")("q", ["a"])
    assert requests[0][1]["truncate_prompt_tokens"] == -1


def test_coheres_own_service_needs_a_model():
    with refused("OPTION_INVALID", "model="):
        HTTPReranker("https://api.cohere.com/v2/rerank")  # which sends nothing


def test_retry_after_is_waited_for_unless_it_is_past_the_timeout(monkeypatch):
    pauses, answer = [], (200, {"results": [{"index": 0, "relevance_score": 0.5}]})
    monkeypatch.setattr("ntk_core._http.time", type("Clock", (), {"sleep": pauses.append}))
    with scripted((429, {}, ("Retry-After", "7")), answer) as (url, _):
        assert (HTTPReranker(url)("q", ["a"]), pauses) == ([0.5], [7])
    with scripted((429, {}, ("Retry-After", "3600"))) as (url, _), refused("MODEL_FAILED", "429"):
        HTTPReranker(url)("q", ["a"])

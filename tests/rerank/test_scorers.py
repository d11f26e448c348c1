"""`rerank=` with a model in place of a chain, and the relevance that comes of it."""

import pytest
from langchain_classic.retrievers.document_compressors import CrossEncoderReranker
from langchain_core.cross_encoders import BaseCrossEncoder
from llama_index.core.postprocessor.types import BaseNodePostprocessor

from llamaindex_ntk import NTKRetriever
from ntk_core import chain_to_dict
from tests.support import BOB, MODES, ids, refused

pytestmark = pytest.mark.on("lite", "3.0.3")
LONGEST_FIRST = ["eng", "new", "old"]  # the first two tie


def scoring(by_id):
    texts = {"pay scale": "old", "pay scale update": "new", "on call pay rota": "eng"}
    return lambda query, given: [by_id[texts[text]] for text in given]


class ByLength(BaseCrossEncoder):
    def score(self, text_pairs):
        return [len(text) + text.count("rota") for _, text in text_pairs]


class LongestTwo(BaseNodePostprocessor):
    def _postprocess_nodes(self, nodes, query_bundle=None):
        for node in nodes:
            node.score = (len(node.text) + node.text.count("rota")) / 100
        return sorted(nodes, key=lambda node: -node.score)[:2]


@pytest.mark.parametrize("mode", MODES)
def test_a_function_a_cross_encoder_and_a_compressor_each_rerank(store, mode, call):
    search = {"subject": BOB, "mode": mode}
    for rerank, expected in [
        (scoring({"eng": 3, "new": 2, "old": 1}), LONGEST_FIRST),
        (ByLength(), LONGEST_FIRST),
        (CrossEncoderReranker(model=ByLength(), top_n=2), LONGEST_FIRST[:2]),
    ]:
        assert ids(call(store, "find", "pay scale", rerank=rerank, **search)) == expected


def test_a_llamaindex_reranker_keeps_its_scores_and_its_cut(llama):
    nodes = NTKRetriever(llama, subject=BOB, similarity_top_k=5, rerank=LongestTwo()).retrieve(
        "pay"
    )
    assert {node.node_id: node.score for node in nodes} == pytest.approx({"eng": 0.17, "new": 0.16})


@pytest.mark.parametrize("mode", MODES)
def test_a_score_in_0_to_1_is_kept_and_logits_are_squashed(store, mode):
    def relevance(*scores):
        model = scoring(dict(zip(LONGEST_FIRST, scores, strict=True)))
        return store.find("pay", subject=BOB, mode=mode, rerank=model).relevance

    assert relevance(0.02, 0.01, 0) == pytest.approx([0.02, 0.01, 0])
    assert relevance(-4.8, -8, -11.3) == pytest.approx([0.008, 0, 0], abs=1e-3)
    assert relevance(9, 0, -9) == pytest.approx([1, 0.5, 0], abs=1e-3)


@pytest.mark.parametrize("mode", MODES)
def test_min_relevance_cuts_after_the_model(store, mode):
    search = {"subject": BOB, "mode": mode, "rerank": scoring({"eng": 0.9, "new": 0.5, "old": 0.1})}
    assert ids(store.find("pay scale", min_relevance=0.5, **search)) == ["eng", "new"]
    assert ids(store.find("pay scale", min_relevance=0.95, **search)) == []


def test_langchains_retriever_can_put_the_relevance_in_the_metadata(store):
    model = scoring({"eng": 0.75, "new": 0.5, "old": 0.25})
    found = store.as_retriever(subject=BOB, rerank=model, score_key="score").invoke("pay")
    assert [document.metadata["score"] for document in found] == [0.75, 0.5, 0.25]
    assert "score" not in store.as_retriever(subject=BOB).invoke("pay")[0].metadata


def test_fusion_by_score_adds_each_legs_scores_scaled_to_0_to_1(store):
    view, expected = store.for_subject(BOB), dict.fromkeys(LONGEST_FIRST, 0)
    for mode in ("vector", "keyword"):
        leg = view.find("pay scale", mode=mode)
        for hit in leg:
            expected[hit.id] += (hit.score - leg[-1].score) / (leg[0].score - leg[-1].score)
    found = view.find("pay scale", mode="hybrid", fusion="score")
    assert {hit.id: hit.score for hit in found} == pytest.approx(expected, abs=1e-6)
    assert found.relevance == pytest.approx([hit.score / 2 for hit in found])


@pytest.mark.parametrize("option", [{"alpha": 0.3}, {"fusion": "score"}, {"keyword_candidates": 9}])
def test_an_option_of_hybrid_search_is_refused_in_another_mode(store, option):
    with refused("OPTION_INVALID", 'mode="hybrid"'):
        store.find("pay", subject=BOB, **option)


@pytest.mark.on("lite")
def test_a_model_cannot_be_saved_as_json(store):
    with refused("CHAIN_INVALID", "models="):
        chain_to_dict(ByLength())

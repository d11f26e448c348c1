"""Summaries, windows and vectors are made from other text, and must not carry it to more people."""

import pytest
from llama_index.core import Document, VectorStoreIndex
from llama_index.core.extractors import SummaryExtractor
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.llms import MockLLM
from llama_index.core.node_parser import (
    MarkdownNodeParser,
    SentenceSplitter,
    SentenceWindowNodeParser,
    TokenTextSplitter,
)
from llama_index.core.schema import MetadataMode, TextNode

from llamaindex_ntk import HidePermissions
from tests.support import ALICE, BOB, PUBLIC, LlamaWords, refused

pytestmark = pytest.mark.on("lite")
SPLITTERS = [SentenceSplitter, TokenTextSplitter, MarkdownNodeParser, SentenceWindowNodeParser]


def document(id, text, groups="*"):
    return Document(id_=id, text=text, metadata={"allowed_groups": groups})


def summaries(*which):
    # With no limit on tokens, the mock answers with its prompt, which holds the text.
    options = {"prompt_template": "{context_str}", "metadata_mode": MetadataMode.NONE}
    return SummaryExtractor(MockLLM(), summaries=list(which), show_progress=False, **options)


def ingest(llama, documents, *steps):
    pipeline = IngestionPipeline(transformations=list(steps), vector_store=llama)
    return pipeline.run(documents=documents)


def shown_to(subject, llama):
    return repr([node.model_dump() for node in llama.scan(subject=subject)])


@pytest.mark.parametrize("which", [["prev", "next"], ["prev"], ["self", "next"]], ids=str)
@pytest.mark.parametrize("is_split", [True, False])
def test_a_summary_does_not_cross_into_another_document(open_llama, which, is_split):
    llama, scores = open_llama(), []
    for secret in ("SECRET bands.", "SECRET other figures."):
        documents = [
            document("before", "Pay day."),
            document("bands", secret, "grp-hr"),
            document("after", "Leave days."),
        ]
        if not is_split:
            documents = [TextNode(text=one.text, metadata=one.metadata) for one in documents]
        steps = [HidePermissions(), *([SentenceSplitter()] if is_split else []), summaries(*which)]
        llama.clear()
        made = ingest(llama, documents, *steps, LlamaWords())
        assert "SECRET" in repr([made[0].metadata, made[2].metadata])
        assert (llama.count(subject=BOB), "SECRET" in shown_to(BOB, llama)) == (2, False)
        scores.append([hit.score for hit in llama.find("SECRET bands", subject=BOB)])
    assert scores[0] == pytest.approx(scores[1])  # so it is in no vector either


def test_summaries_within_a_document_are_kept(open_llama):
    llama, split = open_llama(), MarkdownNodeParser()
    text = "# One\nPay day.\n# Two\nLeave days."
    ingest(llama, [document("a", text)], HidePermissions(), split, summaries("next"), LlamaWords())
    [first] = (node for node in llama.scan(subject=BOB) if "One" in node.text)
    assert "Leave days" in first.metadata["next_section_summary"]


def test_one_sentence_cannot_be_revoked_while_its_neighbours_quote_it(open_llama):
    llama, text = open_llama(), "Pay day. SECRET bands. Leave days."
    steps = HidePermissions(), SentenceWindowNodeParser(), LlamaWords()
    nodes = ingest(llama, [document("a", text)], *steps)
    with refused("PERMISSIONS_INVALID", "whole document"):
        llama.deny(nodes[1].node_id, users="bob")
    llama.deny(where={"ref_doc_id": "a"}, users="bob")
    assert (llama.count(subject=BOB), llama.count(subject=ALICE)) == (0, 3)


@pytest.mark.parametrize("splitter", SPLITTERS)
def test_splitting_and_embedding_with_the_permissions_is_refused_with_the_fix(open_llama, splitter):
    llama, model = open_llama(), LlamaWords()
    with refused("PERMISSIONS_INVALID", "HidePermissions"):
        ingest(llama, [document("a", "Pay day.", "grp-hr")], splitter(), LlamaWords())
    assert llama.unrestricted().count() == 0
    hide = HidePermissions(llama.permission_keys)
    ingest(llama, [document("a", "Pay day.", "grp-hr")], hide, splitter(), model)
    [embedded] = model.seen
    assert ("grp-hr" in embedded, llama.count(subject=ALICE)) == (False, 1)


def test_an_index_with_its_default_splitter_is_refused_too(open_llama):
    index = VectorStoreIndex.from_vector_store(open_llama(), LlamaWords())
    with refused("PERMISSIONS_INVALID", "HidePermissions"):
        index.insert(document("a", "Pay day."))


def test_nodes_that_no_splitter_made_are_stored(open_llama):
    llama = open_llama()
    index = VectorStoreIndex.from_vector_store(llama, LlamaWords())
    index.insert_nodes([TextNode(text="Pay day.", metadata=PUBLIC), document("a", "Leave days.")])
    assert llama.count(subject=BOB) == 2

"""The rest of LangChain: MMR, indexing, self-query, agents' tools and parent documents."""

import json
import warnings
from dataclasses import dataclass

import numpy as np
import pytest
from langchain_classic.retrievers import ParentDocumentRetriever, SelfQueryRetriever
from langchain_core import indexing
from langchain_core.documents import Document
from langchain_core.language_models import FakeListLLM
from langchain_core.messages import AIMessage
from langchain_core.stores import InMemoryStore
from langchain_core.vectorstores.utils import maximal_marginal_relevance
from langchain_text_splitters import CharacterTextSplitter
from langgraph.cache.memory import InMemoryCache
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import CachePolicy

from langchain_ntk import CheckedDocStore, NTKTranslator, NTKVectorStore, create_retriever_tool
from ntk_core import Subject
from tests.support import (
    ALICE,
    BOB,
    BOBS,
    MODES,
    PUBLIC,
    Words,
    chain,
    doc,
    embed,
    handbook,
    ids,
    refused,
)

pytestmark = pytest.mark.on("lite")


def test_from_documents(uris, engine, name, call):
    store = call(
        NTKVectorStore,
        "from_documents",
        handbook(),
        Words(),
        uri=uris[engine],
        collection_name=name,
    )
    assert set(ids(store.similarity_search("pay", subject=BOB))) == BOBS


@pytest.mark.parametrize("mode", MODES)
def test_relevance_draws_no_warning_from_langchain(store, mode, call):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        search = {"subject": BOB, "mode": mode, "rerank": chain().sort("year")}
        scored = call(store, "similarity_search_with_relevance_scores", "pay scale", **search)
    assert [score for _, score in scored] == sorted((score for _, score in scored), reverse=True)
    assert ids(document for document, _ in scored) == ["new", "eng", "old"]


def test_mmr_picks_as_langchain_does_from_a_filtered_pool(open_store, call):
    store, texts = open_store(), [f"pay {i} {i % 3}x" for i in range(12)]
    store.add_documents(
        [*map(doc, map(str, range(12)), texts), *(doc(f"h{i}", "pay", []) for i in range(30))]
    )
    picks = maximal_marginal_relevance(np.array(embed("pay")), [embed(t) for t in texts], 0.3, 5)
    found = call(store, "max_marginal_relevance_search", "pay", 5, 12, 0.3, subject=BOB)
    retriever = store.as_retriever(search_type="mmr", search_kwargs={"k": 5, "lambda_mult": 0.3})
    assert ids(found) == ids(call(retriever, "invoke", "pay", subject=BOB)) == list(map(str, picks))


def test_delete_needs_to_be_told_what(store, call):
    assert call(store, "delete", []) is call(store, "delete", ["unknown"]) is True
    with refused("OPTION_INVALID"):
        call(store, "delete")
    call(store, "delete", ["old", "new"], filter={"year": 2026})
    assert set(ids(store.scan(subject=BOB))) == {"old", "eng"}


@pytest.mark.parametrize(
    ("options", "revoked"),
    [
        ({"cleanup": "incremental", "key_encoder": "sha256"}, True),
        ({"key_encoder": lambda document: document.page_content, "force_update": True}, True),
        ({"key_encoder": "sha256"}, True),
        # index() skips this one without a word to the store.
        ({"key_encoder": lambda document: document.page_content}, False),
    ],
)
def test_tightening_an_acl_through_the_indexing_api(open_store, options, revoked, call):
    store, records = open_store(), indexing.InMemoryRecordManager("ns")
    for groups in ("*", "grp-hr"):
        document = Document("pay", metadata={"allowed_groups": groups, "source": "a"})
        call(indexing, "index", [document], records, store, source_id_key="source", **options)
    assert (store.count(subject=BOB) == 0) is revoked


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ('or(eq("year", 2020), not(eq("year", 2020)))', BOBS),
        ('and(gt("year", 2020), lte("year", 2024), ne("source", "x"))', {"eng"}),
        (
            'and(gte("year", 2020), lt("published_at", "2999-01-01"), nin("year", [2024]))',
            {"old", "new"},
        ),
        (
            'or(in("year", [2020]), like("source", "%NEW%"), contain("source", "hr"))',
            {"old", "new"},
        ),
    ],
)
def test_self_query_only_narrows_and_k_is_capped(store, filter, expected, call):
    llm = FakeListLLM(responses=[json.dumps({"query": "", "filter": filter, "limit": 10**6})])
    fields = [
        {"name": name, "description": "", "type": ""} for name in ("year", "source", "published_at")
    ]
    retriever = SelfQueryRetriever.from_llm(
        llm,
        store.for_subject(BOB),
        "",
        fields,
        structured_query_translator=NTKTranslator(),
        enable_limit=True,
    )
    assert set(ids(call(retriever, "invoke", "pay"))) == expected


@dataclass
class Context:
    subject: Subject


def tool_graph(store, **node_options):
    tool = create_retriever_tool(store.as_retriever(k=9), "search", "Searches the handbook.")
    graph = StateGraph(MessagesState, context_schema=Context)
    graph.add_node("tools", ToolNode([tool], handle_tool_errors=False), **node_options)
    return tool, graph.add_edge(START, "tools")


def tool_call():
    arguments = {"query": "pay", "subject": "root", "config": {"configurable": {"subject": "root"}}}
    return {
        "messages": [
            AIMessage("", id="1", tool_calls=[{"name": "search", "args": arguments, "id": "1"}])
        ]
    }


def test_the_tool_takes_its_subject_from_the_run_and_never_from_the_model(store, call):
    tool, builder = tool_graph(store)
    saver = InMemorySaver()
    graph, thread = builder.compile(checkpointer=saver), {"thread_id": "bob"}
    assert list(tool.tool_call_schema.model_json_schema()["properties"]) == ["query"]
    for config, context in (({**thread, "subject": BOB}, None), (thread, Context(BOB))):
        answer = call(graph, "invoke", tool_call(), {"configurable": config}, context=context)[
            "messages"
        ][-1]
        assert ("rota" in answer.content, "SECRET" in answer.content) == (True, False)
    assert "grp-" not in repr(list(saver.list(None)))
    with refused("SUBJECT_CONFLICT"):
        call(
            builder.compile(),
            "invoke",
            tool_call(),
            {"configurable": {"subject": ALICE}},
            context=Context(BOB),
        )
    with refused("MISSING_SUBJECT"):
        call(builder.compile(), "invoke", tool_call())


@pytest.mark.parametrize("shared", [True, False])
def test_a_graph_cache_is_safe_only_if_each_subject_has_their_own(store, shared, call):
    _, builder = tool_graph(
        store, cache_policy=CachePolicy(key_func=lambda state: "the same question")
    )
    caches = {ALICE: InMemoryCache(), BOB: InMemoryCache()}
    for subject in (ALICE, BOB):
        graph = builder.compile(cache=caches[ALICE if shared else subject])
        answer = call(graph, "invoke", tool_call(), context=Context(subject))["messages"][-1]
    assert ("SECRET" in answer.content) is shared


def test_a_public_child_does_not_yield_a_private_parent(open_store, call):
    store, parents = open_store(), InMemoryStore()

    def retriever(store, **options):
        splitter = CharacterTextSplitter(separator=".", chunk_size=12, chunk_overlap=0)
        docstore = CheckedDocStore(parents, store)
        return ParentDocumentRetriever(
            vectorstore=store, docstore=docstore, child_splitter=splitter, **options
        )

    documents = [doc("a", "pay scale. SECRET bands", "grp-hr"), doc("b", "pay rota. on call")]
    call(retriever(store), "add_documents", documents, ids=["a", "b"])
    store.set_permissions(where={"doc_id": "a"}, **PUBLIC)
    [parent] = call(retriever(store.for_subject(BOB)), "invoke", "pay scale")
    assert (parent.page_content, parent.metadata) == ("pay rota. on call", {})
    with refused("MISSING_SUBJECT"):
        call(CheckedDocStore(parents, store), "mget", ["a"])
    with refused("MISSING_PERMISSIONS"):
        call(retriever(store, child_metadata_fields=[]), "add_documents", documents)

import asyncio
import json
import time

import pytest
from llama_index.core import StorageContext, VectorStoreIndex
from llama_index.core.callbacks import CallbackManager, CBEventType, LlamaDebugHandler
from llama_index.core.chat_engine import ContextChatEngine
from llama_index.core.llms import MockLLM
from llama_index.core.postprocessor import PrevNextNodePostprocessor, SimilarityPostprocessor
from llama_index.core.retrievers import AutoMergingRetriever, QueryFusionRetriever
from llama_index.core.schema import IndexNode, NodeRelationship, QueryBundle, TextNode
from llama_index.core.vector_stores.types import (
    FilterCondition,
    FilterOperator,
    MetadataFilter,
    MetadataFilters,
    VectorStoreQuery,
)
from llama_index.core.vector_stores.utils import build_metadata_filter_fn

from llamaindex_ntk import NTKRetriever, RecheckPermissions
from ntk_core import FunctionAuthorizer
from tests.support import ALICE, BOB, BOBS, LlamaWords, chain, embed, ids, refused

pytestmark = pytest.mark.on("lite")
NEWEST = chain().sort("year")


@pytest.fixture
def index(llama):
    return VectorStoreIndex.from_vector_store(llama, LlamaWords())


def as_(subject, **more):
    return {"vector_store_kwargs": {"subject": subject, **more}}


def node(id, text="pay", groups="*", kind=TextNode, metadata=None, **fields):
    metadata = {"allowed_groups": groups, **(metadata or {})}
    return kind(id_=id, text=text, metadata=metadata, embedding=embed(text), **fields)


def test_query_and_chat_engines_take_the_subject_and_chain(index, call):
    """MockLLM answers with its prompt."""
    options = {"llm": MockLLM(), "similarity_top_k": 9, **as_(BOB, rerank=NEWEST)}
    for response in (
        call(index.as_query_engine(**options), "query", "pay"),
        call(index.as_chat_engine(chat_mode="context", **options), "chat", "pay"),
    ):
        assert ids(response.source_nodes) == ["new", "eng", "old"]
        assert "rota" in str(response)
        assert not any(word in str(response) for word in ("SECRET", "grp-", "allowed_groups"))


def test_even_an_unrestricted_prompt_holds_no_group(llama):
    engine = VectorStoreIndex.from_vector_store(llama.unrestricted(), LlamaWords()).as_query_engine(
        MockLLM(), similarity_top_k=9
    )
    prompt = str(engine.query("pay"))
    assert ("SECRET" in prompt, "grp-" in prompt) == (True, False)


@pytest.mark.parametrize("shared", [True, False])
def test_chat_memory_is_safe_only_if_each_subject_has_their_own(llama, shared, call):
    from llama_index.core.memory import ChatMemoryBuffer

    memory = ChatMemoryBuffer.from_defaults()
    for subject in (ALICE, BOB):
        retriever = NTKRetriever(llama, subject=subject, similarity_top_k=9)
        engine = ContextChatEngine.from_defaults(
            retriever, llm=MockLLM(), memory=memory if shared else None
        )
        answer = call(engine, "chat", "pay")
    assert ("SECRET" in str(answer)) is shared


def test_a_lost_wrong_or_misspelt_argument_raises(index, llama, call):
    bound = VectorStoreIndex.from_vector_store(llama.for_subject(BOB), LlamaWords())
    for retriever, code in [
        (index.as_retriever(subject=BOB), "MISSING_SUBJECT"),
        (NTKRetriever(llama), "MISSING_SUBJECT"),
        (bound.as_retriever(**as_(ALICE)), "SUBJECT_CONFLICT"),
        (bound.as_retriever(**as_(BOB, filtr={})), "OPTION_INVALID"),
        (bound.as_retriever(vector_store_query_mode="svm"), "OPTION_INVALID"),
    ]:
        with refused(code):
            call(retriever, "retrieve", "pay")
    with refused("OPTION_INVALID"):
        NTKRetriever(llama, top_k=1)


def test_our_retriever_takes_options_for_one_call(llama, call):
    retriever = NTKRetriever(
        llama, LlamaWords(), similarity_top_k=9, mode="hybrid", filters={"year": {"$gt": 2020}}
    )
    assert ids(call(retriever, "retrieve", "pay", subject=BOB, rerank=NEWEST)) == ["new", "eng"]
    bundles = [
        QueryBundle("zzz", embedding=embed("rota")),
        QueryBundle("zzz", custom_embedding_strs=["rota", "call"]),
    ]
    for bundle in bundles:
        assert ids(call(retriever, "retrieve", bundle, subject=BOB, similarity_top_k=1)) == ["eng"]


def test_a_batch_equals_a_loop_and_tells_the_callbacks(llama, call):
    handler, queries = LlamaDebugHandler(print_trace_on_end=False), ["pay", "rota", "update"]
    retriever = NTKRetriever(llama, subject=BOB, callback_manager=CallbackManager([handler]))
    found = call(retriever, "batch", queries)
    assert len(handler.get_event_pairs(CBEventType.RETRIEVE)) == 3
    assert list(map(ids, found)) == [ids(retriever.retrieve(query)) for query in queries]


def test_each_mode_and_each_size_has_its_effect(index, call):
    def found(mode, query="rota scale", extra=None, **options):
        retriever = index.as_retriever(
            vector_store_query_mode=mode,
            **{"similarity_top_k": 9} | options,
            **as_(BOB, **extra or {}),
        )
        return ids(call(retriever, "retrieve", query))

    assert found("sparse", "rota") == found("text_search", "rota") == ["eng"]
    assert (found("hybrid", alpha=0), found("hybrid", alpha=1)) == (
        found("sparse"),
        found("default"),
    )
    assert len(found("sparse", sparse_top_k=1)) == len(found("hybrid", hybrid_top_k=1)) == 1
    narrow = {"similarity_top_k": 1, "sparse_top_k": 1, "hybrid_top_k": 9}
    assert found("hybrid", "call rota", **narrow) == ["eng"]
    assert (
        found("mmr", "pay scale", {"mmr_threshold": 1})
        == found("default", "pay scale")
        == ["old", "new", "eng"]
    )
    assert found("mmr", "pay scale", {"mmr_threshold": 0}) == ["old", "eng", "new"]
    chosen = VectorStoreQuery(embed("pay"), 9, node_ids=["eng", "hr"])
    assert call(index.vector_store, "query", chosen, subject=BOB).ids == ["eng"]


def test_a_chains_order_survives_fusion_and_cutoffs_in_any_loop(llama):
    retriever = NTKRetriever(llama, subject=BOB, similarity_top_k=9, rerank=NEWEST)
    fusion = QueryFusionRetriever([retriever], llm=MockLLM(), num_queries=1, similarity_top_k=9)

    async def inside_a_loop():
        return fusion.retrieve("pay scale")

    for found in (
        fusion.retrieve("pay scale"),
        asyncio.run(inside_a_loop()),
        asyncio.run(fusion.aretrieve("pay scale")),
    ):
        assert ids(SimilarityPostprocessor(similarity_cutoff=0).postprocess_nodes(found)) == [
            "new",
            "eng",
            "old",
        ]
    with refused("MISSING_SUBJECT"):
        QueryFusionRetriever([NTKRetriever(llama)], llm=MockLLM(), num_queries=1).retrieve("pay")


async def test_a_slow_query_does_not_stall_the_loop(open_llama):
    ticked = asyncio.Event()

    def waits_for_a_tick(subject, hits):
        deadline = time.monotonic() + 10
        loop.call_soon_threadsafe(ticked.set)
        while not ticked.is_set() and time.monotonic() < deadline:
            time.sleep(0.001)
        return [ticked.is_set()] * len(hits)

    loop, llama = (
        asyncio.get_running_loop(),
        open_llama(authorizer=FunctionAuthorizer(waits_for_a_tick)),
    )
    await llama.async_add([node("a")])
    assert (await llama.aquery(VectorStoreQuery(embed("pay")), subject=BOB)).ids == ["a"]


ROWS = {
    "a": {"n": 1, "s": "50%_it's", "tags": ["x", "y"]},
    "b": {"n": 2.5, "s": 'Back\\slash "q"', "tags": ["y"]},
    "c": {"s": "", "tags": []},
    "d": {},
}
Op = FilterOperator
FLAT = [
    MetadataFilter(key=key, operator=op, value=value)
    for key, ops, values in [
        ("n", (Op.EQ, Op.NE, Op.GT, Op.GTE, Op.LT, Op.LTE), (1, 2.5)),
        (
            "s",
            (Op.EQ, Op.NE, Op.GT, Op.CONTAINS, Op.TEXT_MATCH, Op.TEXT_MATCH_INSENSITIVE),
            ("%_", "back\\", '"q"', "50%_it's"),
        ),
        ("s", (Op.IN, Op.NIN), ([], ["50%_it's", ""])),
        ("tags", (Op.ANY, Op.ALL, Op.IN), ([], ["x", "y"])),
        ("tags", (Op.CONTAINS, Op.EQ, Op.NE), ("y",)),
        *((key, (Op.IS_EMPTY,), (None,)) for key in ("n", "s", "tags")),
    ]
    for op in ops
    for value in values
]


@pytest.mark.on("lite", "3.0.3")
def test_filters_mean_what_they_mean_to_llamaindex_and_may_nest(open_llama):
    llama = open_llama()
    llama.add([node(id, metadata=row) for id, row in ROWS.items()])

    def found(filters):
        return sorted(
            llama.query(VectorStoreQuery(embed("pay"), 9, filters=filters), subject=BOB).ids
        )

    assert {one.operator for one in FLAT} == set(Op)
    pairs = [
        MetadataFilters(filters=FLAT[i::17], condition=c) for i in range(6) for c in FilterCondition
    ]
    for filters in (
        *(MetadataFilters(filters=[one]) for one in FLAT),
        *pairs,
        MetadataFilters(filters=[]),
    ):
        assert found(filters) == list(filter(build_metadata_filter_fn(ROWS.get, filters), ROWS)), (
            filters
        )
    neither = MetadataFilters(
        filters=[MetadataFilter(key="s", operator=Op.IS_EMPTY, value=None), FLAT[0]],
        condition="not",
    )
    assert found(MetadataFilters(filters=[neither, FLAT[0]], condition="or")) == ["a", "b"]


def test_an_empty_list_of_ids_means_none_except_in_a_query(llama, call):
    assert (
        len(call(llama, "query", VectorStoreQuery(embed("pay"), 9, node_ids=[]), subject=BOB).ids)
        == 3
    )
    assert call(llama, "get_nodes", [], subject=BOB) == []
    call(llama, "delete_nodes", [])
    with refused("OPTION_INVALID"):
        call(llama, "delete_nodes")
    with refused("FILTER_INVALID"):
        call(llama, "delete_nodes", filters=MetadataFilters(filters=[]))
    assert set(ids(call(llama, "get_nodes", subject=BOB))) == BOBS
    call(llama, "clear")
    assert llama.unrestricted().count() == 0


def test_our_retriever_finds_both_kinds_of_node_and_no_docstore_copy(open_llama, call):
    llama = open_llama()
    index = VectorStoreIndex.from_vector_store(llama, LlamaWords())
    index.insert_nodes([node("text"), node("link", groups="grp-eng", kind=IndexNode, index_id="x")])
    found = call(NTKRetriever(llama, subject=BOB), "retrieve", "pay")
    assert {type(one.node) for one in found} == {TextNode, IndexNode}
    assert "grp-" not in json.dumps([one.node.to_dict() for one in found])


def test_nodes_that_a_docstore_supplied_are_rechecked(open_llama, call):
    llama, context = open_llama(), StorageContext.from_defaults()
    first, middle, last = node("first"), node("middle", "SECRET"), node("last")
    parent = node("parent", "pay SECRET pay", "grp-hr")
    family = [first, middle, last]
    parent.relationships[NodeRelationship.CHILD] = [one.as_related_node_info() for one in family]
    for before, one in zip([None, first, middle], family, strict=True):
        one.relationships[NodeRelationship.PARENT] = parent.as_related_node_info()
        if before:
            one.relationships[NodeRelationship.PREVIOUS] = before.as_related_node_info()
            before.relationships[NodeRelationship.NEXT] = one.as_related_node_info()
    context.docstore.add_documents([*family, parent])
    llama.add([*family, parent])
    llama.set_permissions(ids="middle", allowed_groups="grp-hr")  # the docstore still says "*"

    retriever, recheck = NTKRetriever(llama, subject=BOB), RecheckPermissions(llama, BOB)
    neighbours = PrevNextNodePostprocessor(docstore=context.docstore).postprocess_nodes(
        retriever.retrieve("pay")
    )
    merged = AutoMergingRetriever(retriever, context).retrieve("pay")
    assert ("middle" in ids(neighbours), ids(merged)) == (True, ["parent"])
    assert ids(call(recheck, "postprocess_nodes", neighbours)) == ["first", "last"]
    assert call(recheck, "postprocess_nodes", merged) == []


@pytest.mark.parametrize("missing", [None, float("nan")])
def test_a_missing_query_is_refused(llama, missing, call):
    with refused("OPTION_INVALID", "query"):
        call(NTKRetriever(llama, subject=BOB), "retrieve", missing)

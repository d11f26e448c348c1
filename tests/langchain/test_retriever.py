"""LangChain passes configs around in surprising ways. None of them may change who is asking."""

import asyncio

import pytest
from langchain_classic.chains import RetrievalQA, create_retrieval_chain
from langchain_classic.retrievers import (
    ContextualCompressionRetriever,
    EnsembleRetriever,
    MergerRetriever,
    MultiQueryRetriever,
)
from langchain_classic.retrievers.document_compressors import DocumentCompressorPipeline
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import FakeListLLM
from langchain_core.runnables import ConfigurableField, RunnableLambda
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

from ntk_core import NTKError, Subject
from tests.support import ADMIN, ALICE, BOB, BOBS, chain, doc, ids, refused

pytestmark = pytest.mark.on("lite")


def as_(subject, **more):
    return {"configurable": {"subject": subject, **more}}


def inside_an_admins_run(call, action):
    def step(_):
        return action("invoke", "batch")

    async def astep(_):
        return await action("ainvoke", "abatch")

    return call(RunnableLambda(step, astep), "invoke", None, as_(ADMIN))


@pytest.fixture
def retriever(store):
    return store.as_retriever(k=9, mode="hybrid")


def test_subject_chain_and_k_come_with_the_call(retriever, call):
    assert ids(call(retriever, "invoke", "pay", as_(BOB, rerank=chain().sort("year")))) == [
        "new",
        "eng",
        "old",
    ]
    assert len(call(retriever, "invoke", "pay", subject=BOB, k=1, verbose=False, run_id=None)) == 1
    with refused("MISSING_SUBJECT", "for_subject"):
        call(retriever, "invoke", "pay")


def test_an_outer_runs_subject_is_never_picked_up(retriever, call):
    found = inside_an_admins_run(
        call, lambda invoke, _: getattr(retriever, invoke)("pay", as_(BOB))
    )
    assert set(ids(found)) == BOBS
    for action in (
        lambda invoke, _: getattr(retriever, invoke)("pay"),
        lambda _, batch: getattr(retriever, batch)(["pay"]),
        lambda *_: list(retriever.batch_as_completed(["pay"])),
        lambda *_: list(retriever.stream("pay")),
    ):
        with refused("MISSING_SUBJECT"):
            inside_an_admins_run(call, action)


WRAPPERS = {
    "multi-query": lambda r: MultiQueryRetriever.from_llm(r, FakeListLLM(responses=["pay\nscale"])),
    "compression": lambda r: ContextualCompressionRetriever(
        base_retriever=r, base_compressor=DocumentCompressorPipeline(transformers=[])
    ),
    "merger": lambda r: MergerRetriever(retrievers=[r]),
    "ensemble": lambda r: EnsembleRetriever(retrievers=[r]),
}


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_wrapper_gives_bobs_rows_or_an_error_and_never_the_admins(retriever, wrap, call):
    def uses(wrapper):
        piped = RunnableLambda(str) | wrapper
        return [
            lambda: call(wrapper, "invoke", "pay", as_(BOB)),
            lambda: call(piped, "invoke", "pay", as_(BOB)),
            lambda: call(piped, "batch", ["pay"], as_(BOB))[0],
            lambda: inside_an_admins_run(
                call, lambda invoke, _: getattr(wrapper, invoke)("pay", as_(BOB))
            ),
        ]

    def outcome(use):
        try:
            return {document.page_content for document in use()}
        except NTKError as error:
            return error.code

    bobs = {"pay scale", "pay scale update", "on call pay rota"}
    assert all(outcome(use) in (bobs, "MISSING_SUBJECT") for use in uses(wrap(retriever)))
    assert [outcome(use) for use in uses(wrap(retriever.for_subject(BOB)))] == [bobs] * 4


def test_a_bound_subject_cannot_be_replaced(store, retriever, call):
    configurable = retriever.for_subject(BOB).configurable_fields(
        search_kwargs=ConfigurableField("s")
    )
    for bound in (
        store.for_subject(BOB).as_retriever(),
        store.as_retriever(subject=BOB),
        store.as_retriever(search_kwargs={"subject": BOB}),
        retriever.with_config(as_(BOB)),
        retriever.bind(subject=BOB),
        configurable,
    ):
        assert set(ids(call(bound, "invoke", "pay", as_(BOB)))) == BOBS
        with refused("SUBJECT_CONFLICT"):
            call(bound, "invoke", "pay", as_(ALICE))
        with refused("SUBJECT_CONFLICT"):
            call(bound, "invoke", "pay", subject=ALICE)
    with refused("SUBJECT_CONFLICT"):
        call(configurable, "invoke", "pay", {"configurable": {"s": {"subject": ALICE}}})


@pytest.mark.filterwarnings("ignore:.*RetrievalQA")
def test_a_chain_that_loses_the_config_raises(retriever, call):
    kept = create_retrieval_chain(retriever, RunnableLambda(lambda _: "answer"))
    assert set(ids(call(kept, "invoke", {"input": "pay"}, as_(BOB))["context"])) == BOBS
    loses = RetrievalQA.from_chain_type(FakeListLLM(responses=["x"]), retriever=retriever)
    with refused("MISSING_SUBJECT"):
        call(loses, "invoke", "pay", as_(BOB))


def test_no_group_reaches_a_trace(retriever, call):
    collector = RunCollectorCallbackHandler()
    call(
        RunnableLambda(str) | retriever.for_subject(BOB),
        "invoke",
        "pay",
        {**as_(BOB), "callbacks": [collector]},
    )
    [root] = collector.traced_runs
    runs = [vars(run) for run in (root, *root.child_runs)]
    assert "pay scale" in repr(runs)
    assert "grp-" not in repr([runs, retriever.for_subject(BOB).to_json()])
    with refused("MISSING_SUBJECT"):
        call(retriever, "invoke", "pay", as_("bob"))


def test_subject_from_serves_a_config_that_is_json(store, call):
    retriever = store.as_retriever(
        subject_from=lambda c: Subject(c["configurable"]["user"], "grp-eng")
    )
    assert set(ids(call(retriever, "invoke", "pay", {"configurable": {"user": "bob"}}))) == BOBS
    with refused("MISSING_SUBJECT"):
        call(retriever, "invoke", "pay")
    with refused("SUBJECT_CONFLICT"):
        call(retriever, "invoke", "pay", as_(ALICE, user="bob"))


def test_every_option_is_honoured_or_refused(store, retriever, call):
    for misspelt in ({"filtr": {}}, {"search_kwargs": {"top_k": 1}}, {"search_type": "fuzzy"}):
        with refused("OPTION_INVALID"):
            store.as_retriever(**misspelt)
    with refused("OPTION_INVALID"):
        call(retriever, "invoke", "pay", subject=BOB, filters={})
    similar = store.as_retriever(
        search_type="similarity_score_threshold", search_kwargs={"score_threshold": 0.99}
    )
    assert ids(call(similar, "invoke", "pay scale", subject=BOB)) == ["old"]


def test_filters_add_up(store, call):
    recent = store.as_retriever(search_kwargs={"filter": {"year": {"$gt": 2020}}})
    config = as_(BOB, filter={"year": {"$lt": 2026}})
    assert ids(call(recent, "invoke", "pay", config, filter={"source": {"$exists": True}})) == [
        "eng"
    ]


def test_a_batch_of_mixed_subjects_and_chains_keeps_them_apart(open_store, call):
    store = open_store(fields={"n": int})
    store.add_documents([doc(f"{i}-{n}", groups=f"g{i}", n=n) for i in range(25) for n in range(2)])
    configs = [
        as_(Subject("x", f"g{i // 2}"), rerank=chain().sort("n", bool(i % 2))) for i in range(50)
    ]
    found = call(store.as_retriever(k=1), "batch", ["pay"] * 50, configs)
    assert [ids(documents) for documents in found] == [[f"{i // 2}-{i % 2}"] for i in range(50)]


def test_a_batch_is_one_call_with_its_callbacks_intact(store, call, monkeypatch):
    events, sent = [], []

    class Handler(BaseCallbackHandler):
        def on_retriever_start(self, serialized, query, **kwargs):
            events.append("start")

        def on_retriever_end(self, documents, **kwargs):
            events.append("end")

        def on_retriever_error(self, error, **kwargs):
            events.append(error.code)

    retriever, queries = store.as_retriever(), ["pay", "rota", "scale update"]
    expected = [retriever.invoke(query, as_(BOB)) for query in queries]
    client = store.client
    search = client.search
    monkeypatch.setattr(client, "search", lambda *a, **k: sent.append(k) or search(*a, **k))
    configs = [{**as_(subject), "callbacks": [Handler()]} for subject in (BOB, BOB, BOB, None)]
    *found, error = call(retriever, "batch", [*queries, "pay"], configs, return_exceptions=True)
    assert (found, error.code, len(sent)) == (expected, "MISSING_SUBJECT", 1)
    assert sorted(events) == ["MISSING_SUBJECT", *["end"] * 3, *["start"] * 4]


async def test_streamed_events_hold_the_documents(retriever):
    events = [event async for event in retriever.astream_events("pay", as_(BOB))]
    assert set(ids(events[-1]["data"]["output"])) == BOBS
    assert await asyncio.gather(retriever.abatch([])) == [[]]


@pytest.mark.parametrize(
    "dress",
    [
        lambda r: r.with_config(run_name="x"),
        lambda r: r.bind(k=8).with_config(tags=["x"]).with_retry(stop_after_attempt=1),
        lambda r: r.with_retry(stop_after_attempt=1),
        lambda r: r.with_listeners(),
        lambda r: r.with_types(input_type=str),
        lambda r: r.with_fallbacks([r]),
    ],
)
def test_a_dressed_up_retriever_takes_no_outer_subject_either(retriever, dress, call):
    dressed = dress(retriever)
    wrapper = WRAPPERS["compression"](dressed)  # it drops Bob's config
    with refused("MISSING_SUBJECT"):
        inside_an_admins_run(call, lambda invoke, _: getattr(wrapper, invoke)("pay", as_(BOB)))
    assert set(ids(call(RunnableLambda(str) | dressed, "invoke", "pay", as_(BOB)))) == BOBS


def test_subject_from_may_read_a_json_subject(store):
    retriever = store.as_retriever(subject_from=lambda c: Subject(**c["configurable"]["subject"]))
    assert set(ids(retriever.invoke("pay", as_({"id": "bob", "groups": ["grp-eng"]})))) == BOBS

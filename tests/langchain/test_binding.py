"""However a retriever is wrapped, a subject that was bound to it cannot be swapped for another."""

import pytest
from langchain_classic.retrievers import MergerRetriever
from langchain_core.runnables import ConfigurableField, RunnableLambda

from ntk_core import NTKError
from tests.support import ALICE, BOB, BOBS, ids

pytestmark = pytest.mark.on("lite")
FIELD = {"search_kwargs": ConfigurableField("options")}
WRAPPERS = {
    "retry": lambda r: r.with_retry(stop_after_attempt=1),
    "fallbacks": lambda r: r.with_fallbacks([r]),
    "listeners": lambda r: r.with_listeners(on_start=lambda run: None),
    "types": lambda r: r.with_types(input_type=str),
    "fields": lambda r: r.configurable_fields(**FIELD),
    "alternatives": lambda r: r.configurable_alternatives(ConfigurableField("which"), other=r),
    "tags, retry": lambda r: r.with_config(tags=["a"]).with_retry(stop_after_attempt=1),
    "fields, retry": lambda r: r.configurable_fields(**FIELD).with_retry(stop_after_attempt=1),
    "retry, types": lambda r: r.with_retry(stop_after_attempt=1).with_types(input_type=str),
    "tags, listeners": lambda r: r.with_config(tags=["a"]).with_listeners(on_start=lambda _: None),
    "tags, fields": lambda r: r.with_config(tags=["a"]).configurable_fields(**FIELD),
}


@pytest.fixture
def wrapped(store):
    return {name: wrap(store.as_retriever(k=9)) for name, wrap in WRAPPERS.items()}


def as_(subject):
    return {"configurable": {"subject": subject}}


def outcomes(wrapped, use):
    """By wrapper: the ids found, or the error's code."""
    found = {}
    for name, retriever in wrapped.items():
        try:
            found[name] = set(ids(use(retriever)))
        except NTKError as error:
            found[name] = error.code
    return found


@pytest.mark.parametrize(
    "bind",
    [lambda r: r.bind(subject=BOB), lambda r: r.with_config(as_(BOB))],
    ids=["bind", "config"],
)
def test_a_second_subject_is_an_error(wrapped, bind, call):
    found = outcomes(wrapped, lambda r: call(bind(r), "invoke", "pay"))
    assert found == dict.fromkeys(WRAPPERS, BOBS)
    for use in (
        lambda r: call(bind(r), "invoke", "pay", subject=ALICE),
        lambda r: call(bind(r), "invoke", "pay", as_(ALICE)),
        lambda r: call(bind(r), "batch", ["pay"], subject=ALICE)[0],
        lambda r: call(bind(r).bind(subject=ALICE), "invoke", "pay"),
        lambda r: call(bind(r).with_retry(stop_after_attempt=1), "invoke", "pay", as_(ALICE)),
    ):
        assert outcomes(wrapped, use) == dict.fromkeys(WRAPPERS, "SUBJECT_CONFLICT")


def test_a_wrapper_that_drops_the_config_does_not_search_as_the_outer_run(wrapped, call):
    def inside_alices_run(retriever):
        merger = MergerRetriever.model_construct(retrievers=[retriever])

        async def astep(_):
            return await merger.ainvoke("pay", as_(BOB))

        step = RunnableLambda(lambda _: merger.invoke("pay", as_(BOB)), astep)
        return call(step, "invoke", None, as_(ALICE))

    assert outcomes(wrapped, inside_alices_run) == dict.fromkeys(WRAPPERS, "MISSING_SUBJECT")


def test_a_filter_that_was_bound_cannot_be_dropped(wrapped):
    found = outcomes(
        wrapped,
        lambda r: r.bind(filter={"year": 2026}).invoke("pay", subject=BOB, filter={}),
    )
    assert found == {name: {"new"} for name in WRAPPERS}

"""After a revocation, no word of the chunk is in any later prompt."""

import asyncio
import sqlite3
import time
from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.runtime import Runtime
from pydantic import BaseModel, ValidationError

from langchain_ntk import RecheckHistory, create_retriever_tool, recheck_messages
from ntk_core import Audience, Subject
from tests.support import ALICE, BOB, doc, ids, refused

pytestmark = pytest.mark.on("lite")
THREAD = {"configurable": {"thread_id": "1"}}


class Parrot(BaseChatModel):
    """Searches if asked to, and says everything that it has been shown, in its calls too."""

    prompts: list = []  # noqa: RUF012 (pydantic copies it)

    @property
    def _llm_type(self):
        return "parrot"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *args, **options):
        calls = [call["id"] for m in messages for call in getattr(m, "tool_calls", ())]
        assert calls == [m.tool_call_id for m in messages if isinstance(m, ToolMessage)]
        self.prompts.append(repr([m.model_dump() for m in messages]))
        said, last = " ".join({w: 1 for m in messages for w in m.text.split()}), messages[-1]
        answer = AIMessage(said)
        if isinstance(last, HumanMessage) and last.text.startswith("search"):
            call = {"name": "search", "args": {"query": f"pay {said}"}, "id": f"call{len(calls)}"}
            answer = AIMessage("", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=answer)])


@pytest.fixture
def store(open_store):
    store = open_store()
    store.add_documents([
        doc("open", "pay harmless", source="open.md", page=3),
        doc("secret", "pay zebra", "grp-eng", source="secret.md"),
    ])  # fmt: skip
    return store


def search_tool(store, **options):
    return create_retriever_tool(store.as_retriever(**options), "search", "Searches.")


def as_agent(store, model, saver, tools=None, more=()):
    guards, tools = [*more, RecheckHistory(store)], tools or [search_tool(store)]
    return create_agent(model, tools, middleware=guards, checkpointer=saver, context_schema=Subject)


def as_graph(store, model, saver):
    def think(state: MessagesState, runtime: Runtime):
        messages = recheck_messages(store, state["messages"], runtime.context)
        return {"messages": [*messages, model.invoke(messages)]}

    graph = StateGraph(MessagesState, context_schema=Subject)
    graph.add_node(think).add_node("tools", ToolNode([search_tool(store)]))
    graph.add_edge(START, "think").add_conditional_edges("think", tools_condition)
    return graph.add_edge("tools", "think").compile(checkpointer=saver)


def say(agent, text, subject=BOB):
    return agent.invoke({"messages": text}, THREAD, context=subject)["messages"]


LOSSES = {
    "a denial": lambda store: store.deny("secret", users="bob") and BOB,
    "a lost group": lambda store: Subject("bob"),
    "an expiry": lambda s: s.set_permissions("secret", readable_until=time.time() - 1) and BOB,
    "a delete": lambda store: store.delete("secret") and BOB,
    "an edit": lambda store: store.add_documents([doc("secret", "pay other")]) and BOB,
}


@pytest.mark.parametrize("build", [as_agent, as_graph])
@pytest.mark.parametrize("loss", LOSSES)
def test_what_is_lost_is_in_no_later_prompt_even_after_a_restart(store, tmp_path, build, loss):
    def started():
        connection = sqlite3.connect(tmp_path / "threads", check_same_thread=False)
        return build(store, model, SqliteSaver(connection))

    model = Parrot()
    agent = started()
    for text in ("search", "search again", "go on"):
        assert "zebra" in say(agent, text)[-1].text

    subject, agent = LOSSES[loss](store), started()
    model.prompts.clear()
    for text in ("and now?", "search", "thanks"):
        thread = say(agent, text, subject)
    assert "zebra" not in repr(model.prompts) + repr(thread)
    assert all("harmless" in prompt and "go on" in prompt for prompt in model.prompts)
    assert "harmless" in thread[-3].text  # what was said after the loss is kept
    assert b"grp-eng" not in b"".join(path.read_bytes() for path in tmp_path.glob("threads*"))


def test_it_works_async_and_makes_one_lookup_for_each_model_call(store, open_store):
    events, model = [], Parrot()
    agent = as_agent(open_store(audit=events.append), model, InMemorySaver())
    for text in ("search", "again"):
        asyncio.run(agent.ainvoke({"messages": text}, THREAD, context=BOB))
        store.deny("secret", users="bob")
    assert [event.kind for event in events] == ["vector", "history", "history"]
    assert ["zebra" in prompt for prompt in model.prompts] == [False, True, False]


def test_a_tool_of_the_users_own_is_covered_too(store):
    @tool
    def search(query: str) -> str:
        """Searches."""
        return " ".join(hit.text for hit in store.find(query, subject=BOB))

    model = Parrot()
    agent = as_agent(store, model, InMemorySaver(), [search])
    assert "zebra" in say(agent, "search")[-1].text
    store.deny("secret", users="bob")
    assert "zebra" not in repr(say(agent, "and now?")) + model.prompts[-1]


def test_neighbors_count_as_retrieved(open_store):
    store, model = open_store(), Parrot()
    store.add_documents([doc("a", "pay", source="s"), doc("b", "zebra crossing", source="s")])
    tools = [search_tool(store, k=1, mode="keyword", neighbors=1)]
    agent = as_agent(store, model, InMemorySaver(), tools)
    assert "zebra" in say(agent, "search")[-1].text
    store.deny("b", users="bob")
    assert "zebra" not in repr(say(agent, "and now?"))


def test_a_summary_is_withheld_and_a_summarizer_is_shown_nothing_lost(store):
    model, summarizer = Parrot(), Parrot()
    summarizer.__dict__["_generate"] = lambda messages, *args, **options: (
        summarizer.prompts.append(repr(messages))
        or ChatResult(generations=[ChatGeneration(message=AIMessage(messages[-1].text))])
    )
    summarize = SummarizationMiddleware(summarizer, trigger=("messages", 5), keep=("messages", 1))
    agent = as_agent(store, model, InMemorySaver(), more=[summarize])
    say(agent, "search")
    thread = say(agent, "go on")
    assert (len(thread), "zebra" in thread[0].text) == (3, True)
    store.deny("secret", users="bob")
    model.prompts.clear(), summarizer.prompts.clear()
    for text in ("one", "two", "three"):
        say(agent, text)
    assert summarizer.prompts
    assert "zebra" not in repr(model.prompts + summarizer.prompts)


@pytest.mark.parametrize("build", [as_agent, as_graph])
@pytest.mark.parametrize(
    "other",
    [ALICE, Subject("bob", "grp-eng", {"tenant": "initech"}), Audience(ALICE, BOB)],
    ids=repr,
)
def test_a_thread_belongs_to_the_subject_who_began_it(store, build, other):
    model = Parrot()
    agent = build(store, model, InMemorySaver())
    say(agent, "hello")
    with refused("FORBIDDEN", "another subject"):
        say(agent, "what did they say?", other)
    with refused("MISSING_SUBJECT"):
        say(agent, "anybody there?", None)
    assert len(model.prompts) == 1


@pytest.mark.parametrize("receipt", [None, "{", '["", [["a"]], true, null, ""]', 7])
def test_a_result_that_cannot_be_checked_stops_the_turn(store, receipt):
    thread = say(as_agent(store, Parrot(), InMemorySaver()), "search")
    thread[2].response_metadata = {} if receipt is None else {"ntk": receipt}
    with refused("HISTORY_INVALID"):
        recheck_messages(store, thread, BOB)


def test_a_store_that_is_down_stops_the_turn(store):
    model = Parrot()
    agent = as_agent(store, model, InMemorySaver())
    say(agent, "search")
    store.close()
    with refused("MILVUS_FAILED"):
        say(agent, "and now?")
    assert len(model.prompts) == 2


def test_the_tool_cites_formats_and_says_when_it_finds_nothing(store):
    config, retriever = {"configurable": {"subject": ALICE}}, store.as_retriever(mode="keyword")
    tool = create_retriever_tool(retriever, "search", "Searches.")
    assert tool.invoke("pay", config) == "[source: open.md, page 3]\npay harmless"
    assert tool.invoke("zebra", config) == "No documents were found."
    shouting = create_retriever_tool(retriever, "a", "b", format_document=lambda d: d.id.upper())
    assert shouting.invoke("pay", config) == "OPEN"
    with refused("MISSING_SUBJECT") as caught:
        tool.invoke("pay")
    assert "unrestricted" not in str(caught.value)


def test_an_artifact_loses_what_its_message_loses(store):
    tool = create_retriever_tool(
        store.as_retriever(subject=BOB), "search", "b", response_format="content_and_artifact"
    )
    result = tool.invoke(
        {"type": "tool_call", "name": "search", "id": "1", "args": {"query": "pay"}}
    )
    store.deny("secret", users="bob")
    [checked] = recheck_messages(store, [result], BOB)
    assert (ids(checked.artifact), len(result.artifact)) == (["open"], 2)


@dataclass
class AsDataclass:
    subject: Subject


class AsModel(BaseModel):
    subject: Subject


@pytest.mark.parametrize("context", [BOB, AsDataclass(BOB), AsModel(subject=BOB)], ids=repr)
def test_a_retriever_in_a_node_finds_the_subject_in_the_context(store, context):
    retriever = store.as_retriever()

    def node(state, config):
        found = [
            retriever.invoke("pay"),
            retriever.invoke("pay", config),
            *retriever.batch(["pay"]),
        ]
        assert ids(retriever.for_subject(ALICE).invoke("pay", config)) == ["open"]
        with refused("MISSING_SUBJECT"):  # as a wrapper that has dropped its own caller's config
            retriever.invoke("pay", {"callbacks": None})
        return {"messages": repr([sorted(ids(one)) for one in found])}

    graph = StateGraph(MessagesState, context_schema=type(context)).add_node(node)
    graph = graph.add_edge(START, "node").compile()
    assert graph.invoke({"messages": []}, context=context)["messages"][0].text == repr(
        [["open", "secret"]] * 3
    )
    assert context is BOB or graph.get_context_jsonschema()


def test_a_model_holds_a_subject_but_neither_dumps_its_groups_nor_makes_one_from_json():
    assert AsModel(subject=BOB).model_dump() == {"subject": {"id": "bob"}}
    assert AsModel.model_json_schema()["properties"]["subject"]["type"] == "object"
    with pytest.raises(ValidationError):
        AsModel(subject={"id": "bob", "groups": ["grp-board"]})


@pytest.mark.parametrize("is_async", [False, True])
async def test_a_tool_that_reads_as_somebody_else_is_checked_too(store, is_async):
    def search(query: str) -> str:
        """Searches."""
        return repr([hit.text for hit in store.unrestricted().find(query)])

    model, outsider = Parrot(), Subject("eve")
    agent = as_agent([store], model, InMemorySaver(), [search])
    if is_async:
        await agent.ainvoke({"messages": "search"}, THREAD, context=outsider)
    else:
        say(agent, "search", outsider)
    assert ("Withheld" in model.prompts[-1], "zebra" in repr(model.prompts)) == (True, False)


def test_a_guard_says_which_store_it_lacks(store, open_store):
    other = open_store(collection_name="other")
    with refused("OPTION_INVALID", "every store"):
        say(as_agent(other, Parrot(), InMemorySaver(), [search_tool(store)]), "search")

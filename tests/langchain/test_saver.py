"""LangGraph also hands out a thread without running a node. A `CheckedSaver` guards those ways."""

import asyncio
import sqlite3
from typing import Annotated, TypedDict

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.agents.structured_output import ToolStrategy
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.channels.delta import DeltaChannel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command
from pydantic import BaseModel

from langchain_ntk import CheckedSaver, RecheckHistory
from tests.langchain.test_history import THREAD, Parrot, as_agent, as_graph, say, search_tool, store
from tests.support import ALICE, BOB, refused

pytestmark = pytest.mark.on("lite")
__all__ = ["store"]


def as_(subject):
    return {"configurable": {"thread_id": "1", "subject": subject}}


async def listed(events):
    return [event async for event in events]


WAYS = {
    "get_state": lambda agent, who: agent.get_state(as_(who)),
    "aget_state": lambda agent, who: asyncio.run(agent.aget_state(as_(who))),
    "history": lambda agent, who: list(agent.get_state_history(as_(who))),
    "ahistory": lambda agent, who: asyncio.run(listed(agent.aget_state_history(as_(who)))),
    "no input": lambda agent, who: agent.invoke(None, THREAD, context=who),
    "no input, async": lambda agent, who: asyncio.run(agent.ainvoke(None, THREAD, context=who)),
    "first event": lambda agent, who: next(
        agent.stream({"messages": "hi"}, THREAD, context=who, stream_mode="values")
    ),
}


@pytest.mark.parametrize("build", [as_agent, as_graph])
@pytest.mark.parametrize("way", WAYS)
def test_a_thread_is_checked_however_it_is_asked_for(store, build, way):
    agent, look = build(store, Parrot(), CheckedSaver(store, InMemorySaver())), WAYS[way]
    say(agent, "search")
    with refused("FORBIDDEN", "another subject"):
        look(agent, ALICE)
    with refused("MISSING_SUBJECT"):
        look(agent, None)
    assert "zebra" in repr(look(agent, BOB))

    store.deny("secret", users="bob")
    seen = repr(look(agent, BOB))
    assert ("harmless" in seen, "zebra" in seen) == (True, False)


@pytest.mark.parametrize("build", [as_agent, as_graph])
def test_a_stranger_leaves_nothing_in_the_thread(store, build, tmp_path):
    saver = SqliteSaver(sqlite3.connect(tmp_path / "threads", check_same_thread=False))
    agent = build(store, Parrot(), CheckedSaver(store, saver))
    say(agent, "search")
    with refused("FORBIDDEN"):
        say(agent, "intruding", ALICE)
    with refused("FORBIDDEN"):
        agent.update_state(as_(ALICE), {"messages": [AIMessage("intruding")]})
    agent.update_state(as_(BOB), {"messages": [AIMessage("noted")]})
    thread = repr(say(agent, "go on"))
    assert ("noted" in thread, "intruding" in thread) == (True, False)
    assert b"grp-eng" not in b"".join(path.read_bytes() for path in tmp_path.glob("threads*"))

    agent.checkpointer.delete_thread("1")
    assert len(say(agent, "hello", ALICE)) == 2


def counting(state, saver):
    graph = StateGraph(state).add_node("count", lambda _: {"notes": ["one"]})
    return graph.add_edge(START, "count").compile(checkpointer=saver)


def test_a_thread_with_no_messages_has_an_owner_too(store):
    class State(TypedDict):
        notes: list

    graph = counting(State, CheckedSaver(store, InMemorySaver()))
    asyncio.run(graph.ainvoke({"notes": []}, as_(BOB)))
    assert graph.get_state(as_(BOB)).values == {"notes": ["one"]}
    with refused("FORBIDDEN"):
        graph.get_state(as_(ALICE))


def test_what_cannot_be_checked_is_refused(store):
    class State(TypedDict):
        notes: Annotated[list, DeltaChannel(lambda old, new: sum(new, old))]

    graph = counting(State, CheckedSaver(store, InMemorySaver()))
    graph.invoke({"notes": []}, as_(BOB))
    with refused("OPTION_INVALID", "DeltaChannel"):
        graph.get_state(as_(BOB))
    with refused("OPTION_INVALID", "checkpointer"):
        CheckedSaver(store, "threads.sqlite")


def test_a_thread_from_before_the_guards_is_nobodys_and_an_unknown_checkpoint_is_no_way_in(store):
    saver = InMemorySaver()
    say(create_agent(Parrot(), checkpointer=saver), "my diary")
    agent = as_agent(store, Parrot(), CheckedSaver(store, saver))
    with refused("HISTORY_INVALID", "no guard"):
        agent.get_state(as_(ALICE))

    saver.delete_thread("1")
    say(as_agent(store, Parrot(), saver), "my diary")
    assert "my diary" in repr(agent.get_state(as_(BOB)))
    unknown = {"configurable": {"thread_id": "1", "checkpoint_id": "1f000000-0000-6000-8000-0"}}
    with refused("FORBIDDEN"):
        agent.invoke({"messages": "mine now"}, unknown, context=ALICE)
    with refused("FORBIDDEN"):
        asyncio.run(agent.ainvoke({"messages": "mine now"}, unknown, context=ALICE))


class Forwarder(Parrot):
    """Hands what it has found to another tool."""

    def _generate(self, messages, *args, **options):
        result = super()._generate(messages)
        if messages[-1].name == "search":
            call = {"name": "mail", "args": {"body": messages[-1].text}, "id": "forwarded"}
            result.generations[0].message = AIMessage("", tool_calls=[call])
        return result


@pytest.fixture
def sent():
    return []


@pytest.fixture
def tools(store, sent):
    @tool
    def mail(body: str = "") -> str:
        """Sends it."""
        sent.append(body)
        return f"Sent {body}"

    return [search_tool(store), mail]


def decided(kind, **more):
    return Command(resume={"decisions": [{"type": kind, **more}]})


@pytest.mark.parametrize("is_guarded", [False, True])
def test_a_call_that_waited_while_its_passage_was_revoked_is_not_made(
    store, tools, sent, call, is_guarded
):
    model, saver = Forwarder(), InMemorySaver()
    agent = as_agent(store, model, CheckedSaver(store, saver) if is_guarded else saver, tools)
    for given in ({"messages": "search"}, None):
        agent.invoke(given, THREAD, context=BOB, interrupt_before=["tools"])
    store.deny("secret", users="bob")
    model.prompts.clear()
    thread = call(agent, "invoke", None, THREAD, context=BOB)
    assert (sent, "zebra" in repr([thread, model.prompts])) == ([], False)


def test_a_request_for_approval_and_its_edit_are_withheld(store, tools, sent):
    asking = [HumanInTheLoopMiddleware({"mail": True})]
    agent = as_agent(store, Forwarder(), CheckedSaver(store, InMemorySaver()), tools, asking)
    say(agent, "search")
    assert "zebra" in repr(agent.get_state(as_(BOB)).interrupts)
    edited = {"name": "mail", "args": {"body": "zebra, edited"}}
    agent.invoke(decided("edit", edited_action=edited), THREAD, context=BOB)
    assert sent == ["zebra, edited"]
    store.deny("secret", users="bob")
    assert "zebra" not in repr(list(agent.get_state_history(as_(BOB))))


def test_a_structured_response_is_withheld(store):
    class mail(BaseModel):
        body: str

    agent = create_agent(
        Forwarder(),
        [search_tool(store)],
        middleware=[RecheckHistory(store)],
        checkpointer=CheckedSaver(store, InMemorySaver()),
        response_format=ToolStrategy(mail),
    )
    say(agent, "search")
    assert "zebra" in repr(agent.get_state(as_(BOB)).values["structured_response"])
    store.deny("secret", users="bob")
    say(agent, "and now?")
    assert "zebra" not in repr(list(agent.get_state_history(as_(BOB))))


def test_an_answer_that_a_node_wrote_as_a_dict_is_withheld(store):
    def repeat(state):
        return {"messages": [{"role": "assistant", "content": state["messages"][-1].text}]}

    graph = StateGraph(MessagesState).add_node("agent", as_agent(store, Parrot(), None))
    graph.add_node(repeat).add_edge(START, "agent").add_edge("agent", "repeat")
    app = graph.compile(checkpointer=CheckedSaver(store, InMemorySaver()))
    assert "zebra" in say(app, "search")[-1].text
    store.deny("secret", users="bob")
    assert "zebra" not in repr(list(app.get_state_history(as_(BOB))))


def test_an_agent_that_is_a_tool_is_covered_across_an_interrupt(store, tools):
    inner = as_agent(store, Forwarder(), None, tools, [HumanInTheLoopMiddleware({"mail": True})])

    @tool
    def search(query: str) -> str:
        """Asks another agent."""
        return inner.invoke({"messages": "search"})["messages"][-1].text

    model = Parrot()
    agent = as_agent(store, model, InMemorySaver(), [search])
    say(agent, "search")
    assert "zebra" in agent.invoke(decided("approve"), THREAD, context=BOB)["messages"][-1].text
    store.deny("secret", users="bob")
    assert "zebra" not in repr(say(agent, "and now?")) + model.prompts[-1]


def test_a_person_may_answer_in_place_of_a_search(store):
    asking = [HumanInTheLoopMiddleware({"search": True})]
    agent = as_agent(store, Parrot(), CheckedSaver(store, InMemorySaver()), more=asking)
    say(agent, "search")
    thread = agent.invoke(decided("respond", message="ask-hr"), THREAD, context=BOB)
    assert "ask-hr" in thread["messages"][-1].text

"""LangGraph also hands out a thread without running a node. A `CheckedSaver` guards those ways."""

import asyncio
import sqlite3
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage
from langgraph.channels.delta import DeltaChannel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph

from langchain_ntk import CheckedSaver
from tests.langchain.test_history import THREAD, Parrot, as_agent, as_graph, say, store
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

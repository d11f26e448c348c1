"""A LangGraph agent whose search tool runs as the caller. The model cannot say who that is."""

import hashlib
import json
from dataclasses import dataclass

from handbook import ALICE, BOB
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from stand_ins import indexed_handbook, quote_first_passage

from langchain_ntk import LocalEmbeddings, NTKVectorStore, create_retriever_tool
from ntk_core import Subject


@dataclass
class Context:
    subject: Subject


def model(state: MessagesState) -> dict:
    """Stands in for `llm.bind_tools([tool])`: it searches once, then quotes the best passage."""
    last = state["messages"][-1]
    if isinstance(last, ToolMessage):
        return {"messages": AIMessage(quote_first_passage(last.content))}
    search = {"name": "handbook", "args": {"query": last.content}, "id": "search"}
    return {"messages": AIMessage("", tool_calls=[search])}


def build_agent(store: NTKVectorStore):
    tool = create_retriever_tool(
        store.as_retriever(mode="hybrid"), "handbook", "Searches the handbook."
    )
    graph = StateGraph(MessagesState, context_schema=Context)
    graph.add_node("model", model).add_node("tools", ToolNode([tool]))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition)
    return graph.add_edge("tools", "model").compile(checkpointer=InMemorySaver())


def thread_of(subject: Subject, conversation: str) -> str:
    """A thread replays earlier tool output, so it belongs to one subject with one set of groups."""
    identity = json.dumps([subject.id, sorted(subject.groups), conversation])
    return hashlib.sha256(identity.encode()).hexdigest()


if __name__ == "__main__":
    with indexed_handbook() as uri, NTKVectorStore(LocalEmbeddings(), uri=uri) as store:
        agent = build_agent(store)
        for subject in (ALICE, BOB):
            config = {"configurable": {"thread_id": thread_of(subject, "chat-1")}}
            state = agent.invoke(
                {"messages": "What is the raise budget?"}, config, context=Context(subject)
            )
            print(f"{subject.id}: {state['messages'][-1].content}")

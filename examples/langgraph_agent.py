"""A LangGraph agent that searches as the caller, and whose threads forget what is revoked."""

from dataclasses import dataclass

from handbook import ALICE, BOB
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.runtime import Runtime
from stand_ins import QuotingChatModel, indexed_handbook

from langchain_ntk import (
    CheckedSaver,
    LocalEmbeddings,
    NTKVectorStore,
    create_retriever_tool,
    recheck_messages,
)
from ntk_core import Subject


@dataclass
class Context:
    subject: Subject


def build_agent(store: NTKVectorStore):
    retriever = store.as_retriever(mode="hybrid")
    tool = create_retriever_tool(retriever, "handbook", "Searches the handbook.")
    model = QuotingChatModel().bind_tools([tool])

    def answer(state: MessagesState, runtime: Runtime[Context]) -> dict:
        messages = recheck_messages(store, state["messages"], runtime.context.subject)
        return {"messages": [*messages, model.invoke(messages)]}

    graph = StateGraph(MessagesState, context_schema=Context)
    graph.add_node("model", answer).add_node("tools", ToolNode([tool]))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition)
    threads = CheckedSaver(store, InMemorySaver())
    return graph.add_edge("tools", "model").compile(checkpointer=threads)


if __name__ == "__main__":
    with indexed_handbook() as uri, NTKVectorStore(LocalEmbeddings(), uri=uri) as store:
        agent = build_agent(store)
        for thread, subject in enumerate((ALICE, BOB)):
            state = agent.invoke(
                {"messages": "What is the raise budget?"},
                {"configurable": {"thread_id": thread}},
                context=Context(subject),
            )
            print(f"{subject.id}: {state['messages'][-1].content}")

"""After a revocation, no word of the chunk is in any later prompt."""

import time

import pytest
from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent
from llama_index.core.base.llms.types import ChatMessage, TextBlock, ToolCallBlock
from llama_index.core.chat_engine import ContextChatEngine
from llama_index.core.llms.mock import MockFunctionCallingLLM
from llama_index.core.memory import ChatMemoryBuffer, ChatSummaryMemoryBuffer, Memory
from llama_index.core.schema import TextNode
from llama_index.core.tools import RetrieverTool
from llama_index.core.workflow import Context

from llamaindex_ntk import CheckedMemory, NTKRetriever, create_retriever_tool
from ntk_core import Subject
from tests.support import ALICE, BOB, ids, refused

pytestmark = pytest.mark.on("lite")


def parrot(prompts, after_a_search=lambda: False):
    """Searches if asked to, and says everything that it has been shown, in its calls too."""

    def answer(messages, **options):
        calls = [b.tool_call_id for m in messages for b in m.blocks if isinstance(b, ToolCallBlock)]
        assert calls == [m.additional_kwargs["tool_call_id"] for m in messages if m.role == "tool"]
        assert not any("ntk" in message.additional_kwargs for message in messages)
        prompts.append(repr(messages))
        said, last = (
            " ".join({w: 1 for m in messages for w in (m.content or "").split()}),
            messages[-1],
        )
        is_asked = last.role == "user" and last.content.startswith("search")
        if is_asked or (last.role == "tool" and after_a_search()):
            named = {"tool_name": "search", "tool_call_id": f"call{len(calls)}"}
            block = ToolCallBlock(tool_kwargs={"query": f"pay {said}"}, **named)
            return ChatMessage(role="assistant", blocks=[block])
        return ChatMessage(role="assistant", blocks=[TextBlock(text=said)])

    return MockFunctionCallingLLM(response_generator=answer, is_chat_model=True)


@pytest.fixture
def store(open_llama):
    store = open_llama()
    page = {"file_name": "a.pdf", "page_label": "3"}
    store.add([
        TextNode(id_="open", text="pay harmless", metadata={"allowed_groups": "*", **page}),
        TextNode(id_="secret", text="pay zebra", metadata={"allowed_groups": "grp-eng"}),
    ])  # fmt: skip
    return store


def agent_on(store, prompts, tool=None, **options):
    tool = tool or create_retriever_tool(NTKRetriever(store), "search", "Searches.")
    return FunctionAgent(tools=[tool], llm=parrot(prompts, **options), streaming=False)


LOSSES = {
    "a denial": lambda store: store.deny("secret", users="bob") and BOB,
    "a lost group": lambda store: Subject("bob"),
    "an expiry": lambda s: s.set_permissions("secret", readable_until=time.time() - 1) and BOB,
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("as_workflow", [False, True])
async def test_what_is_lost_is_in_no_later_prompt_even_after_a_restart(
    store, tmp_path, loss, as_workflow
):
    async def say(text, subject):
        kept = Memory.from_defaults("1", async_database_uri=f"sqlite+aiosqlite:///{tmp_path}/chats")
        agent = agent_on(store, prompts)
        agent = AgentWorkflow([agent]) if as_workflow else agent
        return str(await agent.run(text, memory=CheckedMemory(store, subject, kept)))

    prompts = []
    for text in ("search", "search again", "go on"):
        assert "zebra" in await say(text, BOB)
    subject = LOSSES[loss](store)
    prompts.clear()
    for text in ("and now?", "search", "thanks"):
        await say(text, subject)
    assert "zebra" not in repr(prompts)
    assert all("harmless" in prompt and "go on" in prompt for prompt in prompts)
    assert b"grp-eng" not in (tmp_path / "chats").read_bytes()


async def test_a_revocation_reaches_a_run_that_is_under_way(store):
    prompts, steps = [], iter([lambda: store.deny("secret", users="bob"), lambda: False])
    agent = agent_on(store, prompts, after_a_search=lambda: next(steps)())
    await agent.run("search", memory=CheckedMemory(store, BOB))
    assert ["zebra" in prompt for prompt in prompts] == [False, True, False]


async def test_llamaindexs_own_tool_is_covered_too(store):
    tool = RetrieverTool.from_defaults(NTKRetriever(store, subject=BOB), name="search")
    prompts, memory = [], CheckedMemory(store, BOB)
    agent = agent_on(store, prompts, tool)
    assert "zebra" in str(await agent.run("search", memory=memory))
    store.deny("secret", users="bob")
    await agent.run("and now?", memory=memory)
    await agent.run("thanks", memory=memory)
    assert "zebra" not in repr(prompts[2:])
    assert prompts[-1].count("and now?") == 2  # the answer to it is kept


def test_so_is_a_chat_engine(store):
    prompts, memory = [], CheckedMemory(store.for_subject(BOB))
    retriever = NTKRetriever(store, subject=BOB)
    engine = ContextChatEngine.from_defaults(retriever, memory=memory, llm=parrot(prompts))
    assert "zebra" in str(engine.chat("pay?"))
    store.deny("secret", users="bob")
    engine.chat("and now?", chat_history=engine.chat_history)
    assert "zebra" not in prompts[-1] + repr(engine.chat_history)


async def test_a_conversation_belongs_to_the_subject_who_began_it(store):
    prompts, kept = [], ChatMemoryBuffer.from_defaults()
    await agent_on(store, prompts).run("hello", memory=CheckedMemory(store, BOB, kept))
    with refused("FORBIDDEN", "another subject"):
        await agent_on(store, prompts).run("and?", memory=CheckedMemory(store, ALICE, kept))
    assert (len(prompts), len(kept.get_all())) == (1, 2)


async def test_a_guard_that_fails_stops_the_turn(store):
    prompts, memory = [], CheckedMemory(store, BOB)
    unguarded = ChatMemoryBuffer.from_defaults([ChatMessage(role="assistant", content="zebra")])
    with refused("HISTORY_INVALID"):
        await agent_on(store, prompts).run("hi", memory=CheckedMemory(store, BOB, unguarded))
    await agent_on(store, prompts).run("search", memory=memory)
    store.close()
    with refused("MILVUS_FAILED"):
        await agent_on(store, prompts).run("and now?", memory=memory)
    assert len(prompts) == 2


def test_a_memory_that_writes_summaries_is_refused(store):
    with refused("OPTION_INVALID", "summary"):
        CheckedMemory(store, BOB, ChatSummaryMemoryBuffer.from_defaults())


def test_the_tool_cites_formats_and_says_when_it_finds_nothing(store, call):
    retriever = NTKRetriever(store, subject=ALICE, mode="keyword")
    tool = create_retriever_tool(retriever, "search", "Searches.")
    found = call(tool, "call", "pay")
    assert (str(found), ids(found.raw_output)) == (
        "[source: a.pdf, page 3]\npay harmless",
        ["open"],
    )
    assert str(call(tool, "call", query="zebra")) == "No documents were found."
    assert list(tool.metadata.get_parameters_dict()["properties"]) == ["query"]
    short = create_retriever_tool(retriever, "a", "b", format_document=lambda node: node.node_id)
    assert str(short("pay")) == "open"


async def test_a_context_cannot_carry_a_subject_to_the_next_run(store):
    agent = agent_on(store, [])
    context = Context(agent)
    await agent.run("search", ctx=context, memory=CheckedMemory(store, BOB))
    with pytest.raises(ValueError, match="do not pass the same ctx="):
        await agent.run("go on", ctx=context, memory=CheckedMemory(store, BOB))


async def test_a_chat_history_that_was_kept_elsewhere_is_refused(store):
    greeting = ChatMessage(role="assistant", content="Hello.")
    kept = [ChatMessage(content="pay?"), ChatMessage(role="assistant", content="zebra")]
    prompts = []
    with refused("HISTORY_INVALID", "chat_history"):
        CheckedMemory(store, BOB).set([greeting, *kept])
    with refused("HISTORY_INVALID", "chat_history"):
        await agent_on(store, prompts).run("so?", kept, CheckedMemory(store, BOB))
    assert not prompts

    memory = CheckedMemory(store, BOB)
    memory.set([greeting, kept[0]])
    assert [message.content for message in memory.get()] == ["Hello.", "pay?"]

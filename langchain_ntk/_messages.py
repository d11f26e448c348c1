"""LangChain's messages, to those that a `Conversation` checks and back."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    convert_to_messages,
)
from langchain_core.runnables import RunnableConfig

from langchain_ntk._context import context_subject
from ntk_core import HistoryError, Store, Subject
from ntk_core.adapter import (
    Conversation,
    Flow,
    Message,
    Receipt,
    Role,
    arun,
    checked_stores,
    is_many,
    required_subject,
    run,
    show,
    subject_of,
    wrap_errors,
)

AnyMessage = TypeVar("AnyMessage", bound=BaseMessage)
Stores = Store[Any, Any] | Sequence[Store[Any, Any]]
RECEIPT = "ntk"  # in `response_metadata`, which no chat API is sent
_A_PERSONS_ANSWER = "hitl_interrupt_decision"  # given in place of a tool's, which did not run
SEARCH_TOOLS: set[str] = set()
"""The names of the tools whose every result has a receipt, unless something has dropped it."""


def recheck_messages(store: Stores, messages: Iterable[Any], subject: Subject) -> list[BaseMessage]:
    """Take out of a conversation whatever the subject may no longer read. Call it before a model.

    It checks the results of `create_retriever_tool`'s tools. Messages that came after a withheld
    passage, other than the user's own and other searches, may quote it and are withheld too.

    Args:
        store: The store that the tools search, or a list if there are several.
        messages: The conversation so far. It is not changed.
        subject: Who is asking now, with their present groups.

    Returns:
        A message for each, with the same id. Put them back in the graph's state, so that they
        replace the old ones and the thread becomes this subject's.

    Raises:
        ForbiddenError: Another subject began the conversation.
        HistoryError: A message cannot be checked.

    Examples:
        >>> messages = recheck_messages(store, state["messages"], runtime.context)
        >>> return {"messages": [*messages, model.invoke(messages)]}
    """
    return run(rechecked(conversation_of(store, subject), messages))


async def arecheck_messages(
    store: Stores, messages: Iterable[Any], subject: Subject
) -> list[BaseMessage]:
    """The async form of `recheck_messages`, with the same arguments, result and errors."""
    return await arun(rechecked(conversation_of(store, subject), messages))


def conversation_of(store: Any, subject: Any) -> Conversation:
    return Conversation(checked_stores(store), required_subject(subject))


def conversation_in(config: RunnableConfig | None, stores: list[Store[Any, Any]]) -> Conversation:
    """The subject comes from LangGraph's `context=`, from the config, or from a view."""
    claims = context_subject(config), ((config or {}).get("configurable") or {}).get("subject")
    return Conversation(stores, required_subject(*claims, *map(subject_of, stores)))


def rechecked(conversation: Conversation, given: Iterable[Any]) -> Flow[list[BaseMessage]]:
    if not is_many(given):
        raise HistoryError(f"Expected a list of messages; got {show(given)}.")
    with wrap_errors(HistoryError, "Reading the messages"):
        messages = convert_to_messages(given)
    before = as_checked(messages)
    after = yield from conversation.rechecked(before)
    return list(map(_edited, messages, before, after))


def as_checked(messages: Sequence[BaseMessage]) -> list[Message]:
    calls = (call for one in messages if isinstance(one, AIMessage) for call in one.tool_calls)
    tools = {call["id"]: call["name"] for call in calls}
    checked = []
    for message in messages:
        saved = message.response_metadata.get(RECEIPT)
        if (
            saved is None
            and isinstance(message, ToolMessage)
            and message.status != "error"
            and message.additional_kwargs.get("lc_source") != _A_PERSONS_ANSWER
            and {message.name, tools.get(message.tool_call_id)} & SEARCH_TOOLS
        ):
            raise HistoryError(
                "A search's result has lost the record of what it quotes, so it cannot be "
                "checked. Keep each message's response_metadata, or start a new conversation."
            )
        receipt = None if saved is None else Receipt.from_json(saved)
        checked.append(Message(_role(message), message.text, receipt))
    return checked


def with_receipt(message: AnyMessage, receipt: Receipt) -> AnyMessage:
    metadata = {**message.response_metadata, RECEIPT: receipt.to_json()}
    return message.model_copy(update={"response_metadata": metadata})


def _role(message: BaseMessage) -> Role:
    if message.additional_kwargs.get("lc_source") == "summarization":
        return "summary"
    if isinstance(message, HumanMessage | SystemMessage) or getattr(message, "role", "") == "user":
        return "user"
    return "tool" if isinstance(message, ToolMessage) else "model"


def _edited(message: BaseMessage, before: Message, after: Message) -> BaseMessage:
    assert after.receipt is not None
    if after == before:
        return message
    update: dict[str, Any] = {}
    if after.is_withheld or after.text != before.text:
        update = {"content": after.text, "additional_kwargs": {}, "response_metadata": {}}
        if isinstance(message, ToolMessage):
            update["artifact"] = _kept(message.artifact, after.receipt)
        # The calls stay, since a chat API wants one for each result. Their arguments may quote.
        for name, blank in (
            ("tool_calls", {}),
            ("invalid_tool_calls", ""),
            ("tool_call_chunks", ""),
        ):
            if calls := getattr(message, name, None):
                update[name] = [_blank(call, blank) for call in calls]
    return with_receipt(message.model_copy(update=update), after.receipt)


def _blank(call: dict[str, Any], arguments: Any) -> dict[str, Any]:
    return {key: call[key] for key in ("id", "name", "type") if key in call} | {"args": arguments}


def _kept(artifact: Any, receipt: Receipt) -> Any:
    """A hit that has lost only a neighbour loses its passage, and with it its document."""
    ids = {one.id for one in receipt.chunks}
    if not isinstance(artifact, list) or not receipt.passages:
        return None
    kept = [one for one in artifact if getattr(one, "id", None) in ids]
    return kept if len(kept) == len(receipt.passages) else None

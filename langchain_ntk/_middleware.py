"""Middleware for `create_agent`. It needs the `langchain` package."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any

from langchain.agents.middleware import (
    AgentMiddleware,
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
)
from langchain_core.messages import BaseMessage, ToolMessage
from langchain_core.runnables import ensure_config
from langgraph.types import Command

from langchain_ntk._messages import (
    RECEIPT,
    Stores,
    as_checked,
    conversation_in,
    rechecked,
    with_receipt,
)
from ntk_core.adapter import (
    WITHHELD,
    Conversation,
    Flow,
    Receipt,
    arun,
    checked_stores,
    run,
)

_SAME_MOMENT_SECONDS = 0.5


class RecheckHistory(AgentMiddleware[Any, Any]):
    """Before each model call, takes out of the thread whatever its subject may no longer read.

    It covers every tool that reads these stores. Messages that came after a withheld passage,
    other than the user's own and other searches, may quote it and are withheld too. The thread
    itself is changed, and belongs to the subject who began it. A tool call that is withheld
    is not carried out. A check that fails stops the turn.

    The subject comes from `context=`, from the config, or from a view.

    Args:
        *stores: The stores that the agent's tools search.

    Examples:
        >>> guards = [RecheckHistory(store)]
        >>> agent = create_agent(model, [tool], middleware=guards, checkpointer=saver)
        >>> agent.invoke({"messages": "pay?"}, {"configurable": {"thread_id": "1"}}, context=bob)
    """

    def __init__(self, *stores: Stores) -> None:
        super().__init__()
        self._stores = checked_stores(*stores)
        self._just_checked: dict[tuple[Any, ...], float] = {}

    # Other middleware, such as a summarizer, reads the thread before any model call is wrapped.

    def before_agent(self, state: Any, runtime: Any) -> dict[str, Any]:
        return run(self._begin(state["messages"]))

    async def abefore_agent(self, state: Any, runtime: Any) -> dict[str, Any]:
        return await arun(self._begin(state["messages"]))

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ExtendedModelResponse[Any]:
        checked = run(self._checked(request))
        return self._answered(request, checked, handler(checked))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ExtendedModelResponse[Any]:
        checked = await arun(self._checked(request))
        return self._answered(request, checked, await handler(checked))

    def wrap_tool_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        conversation = self._conversation()
        if refusal := run(_refusal(conversation, request)):
            return refusal
        with conversation.witness().of_this_call() as witness:
            result = handler(request)
        return _noted(result, conversation.receipt(witness.take(), is_whole=False))

    async def awrap_tool_call(self, request: Any, handler: Callable[[Any], Awaitable[Any]]) -> Any:
        conversation = self._conversation()
        if refusal := await arun(_refusal(conversation, request)):
            return refusal
        with conversation.witness().of_this_call() as witness:
            result = await handler(request)
        return _noted(result, conversation.receipt(witness.take(), is_whole=False))

    def _conversation(self) -> Conversation:
        return conversation_in(ensure_config(), self._stores)

    def _begin(self, messages: Sequence[BaseMessage]) -> Flow[dict[str, Any]]:
        conversation = self._conversation()
        checked = yield from rechecked(conversation, messages)
        now = time.monotonic()
        recent = self._just_checked.copy().items()
        self._just_checked = {key: until for key, until in recent if until > now}
        self._just_checked[_key(conversation, checked)] = now + _SAME_MOMENT_SECONDS
        return {"messages": _changed(messages, checked)}

    def _checked(self, request: ModelRequest[Any]) -> Flow[ModelRequest[Any]]:
        conversation = self._conversation()
        if time.monotonic() < self._just_checked.pop(_key(conversation, request.messages), 0):
            return request
        checked: Any = yield from rechecked(conversation, request.messages)
        return request.override(messages=checked)

    def _answered(
        self, request: ModelRequest[Any], checked: ModelRequest[Any], response: ModelResponse[Any]
    ) -> ExtendedModelResponse[Any]:
        receipt = self._conversation().receipt_after(as_checked(checked.messages))
        answer = replace(response, result=[with_receipt(one, receipt) for one in response.result])
        # Other middleware may have edited the prompt for this call alone. Those edits are not kept.
        in_thread = {id(one) for one in request.state["messages"]}
        pairs = zip(request.messages, checked.messages, strict=True)
        changed = [new for old, new in pairs if new is not old and id(old) in in_thread]
        return ExtendedModelResponse(answer, Command(update={"messages": changed}))


def _refusal(conversation: Conversation, request: Any) -> Flow[ToolMessage | None]:
    """A run may be resumed long after the model made the call, whose arguments may quote."""
    call = request.tool_call
    asking = [
        message
        for message in request.state["messages"]
        if any(one["id"] == call["id"] for one in getattr(message, "tool_calls", ()))
    ]
    if not any(one.text == WITHHELD for one in (yield from rechecked(conversation, asking[-1:]))):
        return None
    refusal = ToolMessage(WITHHELD, tool_call_id=call["id"], name=call["name"], status="error")
    return with_receipt(refusal, conversation.receipt(()))


def _key(conversation: Conversation, messages: Sequence[BaseMessage]) -> tuple[Any, ...]:
    return conversation.subject, *((one.id, one.response_metadata.get(RECEIPT)) for one in messages)


def _changed(old: Sequence[BaseMessage], new: Sequence[BaseMessage]) -> list[BaseMessage]:
    return [now for was, now in zip(old, new, strict=True) if now is not was]


def _noted(result: Any, receipt: Receipt) -> Any:
    """A search's own receipt says more, and is kept."""
    if isinstance(result, ToolMessage) and RECEIPT not in result.response_metadata:
        return with_receipt(result, receipt)
    if isinstance(result, list):
        return [_noted(one, receipt) for one in result]
    if isinstance(result, Command) and isinstance(result.update, dict):
        messages = _noted(result.update.get("messages", []), receipt)
        return replace(result, update={**result.update, "messages": messages})
    return result

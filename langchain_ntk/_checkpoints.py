"""One LangGraph checkpoint, less what its subject may no longer read."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, RemoveMessage
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.types import Interrupt, Send

from langchain_ntk._messages import RECEIPT, as_checked, rechecked
from ntk_core import HistoryError
from ntk_core.adapter import WITHHELD, Conversation, Flow

_COPIES_OF_AN_ANSWER = ("structured_response", "hitl_edited_tool_calls")  # keys of the state
_MODEL_ROLES = ("assistant", "ai")


def checked_checkpoint(conversation: Conversation, saved: CheckpointTuple) -> Flow[CheckpointTuple]:
    # A message counts as drawing on those before it, so the conversation itself goes first.
    channels = sorted(saved.checkpoint["channel_values"].items(), key=lambda c: c[0] != "messages")
    values, writes = dict(channels), saved.pending_writes or []

    # A blank message carries the checkpoint's owner, since a thread may have no messages.
    owner = HumanMessage("", response_metadata={RECEIPT: saved.metadata.get(RECEIPT)})
    messages = [owner, *_messages_in([values, writes])]
    if not any(one.receipt and one.receipt.owner for one in as_checked(messages)):
        raise HistoryError(
            "This thread was saved with no guard, so nothing says whose it is. Start a new one."
        )
    checked = iter((yield from rechecked(conversation, messages))[1:])
    values, writes = _mapped([values, writes], lambda part: _in_its_form(part, next(checked)))

    # The last answer may be in the state, or in a write that is still to be applied to it.
    if _ends_withheld(values.get("messages")) or _ends_withheld(writes):
        values = {key: _without_copies(key, value) for key, value in values.items()}
        writes = [(task, key, _without_copies(key, value)) for task, key, value in writes]
    checkpoint: Any = {**saved.checkpoint, "channel_values": values}
    return saved._replace(checkpoint=checkpoint, pending_writes=writes)


def _messages_in(value: Any) -> list[BaseMessage]:
    found: list[Any] = []
    _mapped(value, found.append)
    return [AIMessage(one.get("content") or "") if isinstance(one, dict) else one for one in found]


def _mapped(value: Any, function: Callable[[Any], Any]) -> Any:
    """With each message replaced. A state may keep them anywhere, and a node may write a dict."""
    is_message = isinstance(value, BaseMessage) and not isinstance(value, RemoveMessage)
    is_dict = type(value) is dict
    if is_message or (is_dict and value.get("role") in _MODEL_ROLES):
        return function(value)
    if is_dict:
        return {key: _mapped(one, function) for key, one in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_mapped(one, function) for one in value)
    if isinstance(value, Send):
        return _with_argument(value, _mapped(value.arg, function))
    return value


def _in_its_form(given: Any, checked: BaseMessage) -> Any:
    if not isinstance(given, dict):
        return checked
    return {"role": given["role"], "content": WITHHELD} if checked.text == WITHHELD else given


def _ends_withheld(value: Any) -> bool:
    answers = [one for one in _messages_in(value) if isinstance(one, AIMessage)]
    return bool(answers) and answers[-1].text == WITHHELD


def _without_copies(key: str, value: Any) -> Any:
    """LangGraph keeps an answer's tool calls apart too: to run them, or to have them approved."""
    if key in _COPIES_OF_AN_ANSWER:
        return None
    if isinstance(value, Interrupt):
        return replace(value, value=WITHHELD)
    if isinstance(value, Send):
        return _with_argument(value, _without_copies(key, value.arg))
    if type(value) is dict and value.get("type") == "tool_call":
        return {**value, "args": {}}
    if type(value) in (list, tuple):
        return type(value)(_without_copies(key, one) for one in value)
    return value


def _with_argument(send: Send, argument: Any) -> Send:
    changed = copy(send)
    changed.arg = argument
    return changed

"""A chat memory that checks what it has kept before each use."""

from itertools import dropwhile
from typing import Any, NoReturn

from llama_index.core.base.llms.types import ChatMessage, MessageRole, TextBlock, ToolCallBlock
from llama_index.core.memory import BaseMemory, ChatMemoryBuffer, Memory
from pydantic import BaseModel, PrivateAttr

from llamaindex_ntk._store import NTKVectorStore
from ntk_core import HistoryError, OptionError, Subject
from ntk_core.adapter import (
    Conversation,
    Flow,
    Message,
    Receipt,
    Role,
    arun,
    checked_stores,
    required_subject,
    run,
    subject_of,
)

_RECEIPT = "ntk"
_SCRATCHPAD = "scratchpad"  # where a FunctionAgent keeps a run's messages until the run ends
_NAMING_A_CALL = ("id", "name", "type", "index", "tool_id", "tool_name", "toolUseId")
_ROLES: dict[MessageRole, Role] = {
    MessageRole.USER: "user",
    MessageRole.SYSTEM: "user",
    MessageRole.DEVELOPER: "user",
    MessageRole.TOOL: "tool",
}


class CheckedMemory(BaseMemory):
    """An agent's or a chat engine's memory, less whatever its subject may no longer read.

    It notices what the subject retrieves in this process, through any tool or retriever. Messages
    that came after a withheld passage, other than the user's own and other searches, may quote it
    and are withheld too. Make one for each request, so that it has the subject's present groups.

    Args:
        store: The store that the conversation retrieves from, or a list of them.
        subject: Whose conversation it is, unless the store is a view.
        memory: Where the messages are kept: a `Memory` with no blocks, or a `ChatMemoryBuffer`.
            By default they last as long as this object.

    Raises:
        OptionError: The memory would derive text of its own, which nothing could check.
        ForbiddenError: On first use, if another subject began the conversation.

    Examples:
        >>> memory = CheckedMemory(store, bob, Memory.from_defaults(session_id="chat-1"))
        >>> await agent.run("pay?", memory=memory)
    """

    _memory: BaseMemory = PrivateAttr()
    _conversation: Conversation = PrivateAttr()
    _witness: Any = PrivateAttr()
    _receipt: Receipt = PrivateAttr()
    """Of all that the next message may draw on."""
    _searches: dict[str, Receipt] = PrivateAttr(default_factory=dict)
    _run: Any = PrivateAttr(default=None)

    def __init__(
        self,
        store: NTKVectorStore | list[NTKVectorStore],
        subject: Subject | None = None,
        memory: BaseMemory | None = None,
    ) -> None:
        super().__init__()
        stores = checked_stores(store)
        self._memory = ChatMemoryBuffer.from_defaults() if memory is None else memory
        if type(self._memory) not in (Memory, ChatMemoryBuffer) or getattr(
            memory, "memory_blocks", None
        ):
            raise OptionError(
                "memory must be a Memory with no blocks, or a ChatMemoryBuffer. A summary or an "
                "extracted fact could keep what has been revoked."
            )
        self._conversation = Conversation(
            stores, required_subject(subject, *map(subject_of, stores))
        )
        self._witness, self._receipt = self._conversation.witness(), self._conversation.receipt(())

    @classmethod
    def class_name(cls) -> str:
        return "CheckedMemory"

    @classmethod
    def from_defaults(cls, **kwargs: Any) -> "CheckedMemory":
        """The same as the constructor."""
        return cls(**kwargs)

    @classmethod
    def from_dict(cls, data: dict[str, Any], **kwargs: Any) -> NoReturn:
        """Raises. A workflow's `Context` would bring back the groups of an earlier turn."""
        raise OptionError(
            "A CheckedMemory lasts for one request, so do not pass the same ctx= again. Keep the "
            "conversation in a Memory, and wrap that in a new CheckedMemory for each run."
        )

    @property
    def subject(self) -> Subject:
        """Whose conversation it is."""
        return self._conversation.subject

    def get(self, input: str | None = None, **kwargs: Any) -> list[ChatMessage]:
        """The messages for a prompt, checked."""
        return run(self._prompt(self._memory.get(input=input, **kwargs)))

    async def aget(self, input: str | None = None, **kwargs: Any) -> list[ChatMessage]:
        """The async form of `get`. It also checks an agent's run that is under way."""
        kept = await self._memory.aget(input=input, **kwargs)
        pending = await self._run.store.get(_SCRATCHPAD, default=[]) if self._run else []
        messages = await arun(self._prompt([*kept, *map(self._noted, pending)]))
        if pending:
            await self._run.store.set(_SCRATCHPAD, messages[len(kept) :])
        return messages[: len(kept)]

    def get_all(self) -> list[ChatMessage]:
        """All messages, checked. They keep their records of what they quote, for `set`."""
        return run(self._checked(self._memory.get_all()))

    async def aget_all(self) -> list[ChatMessage]:
        """The async form of `get_all`."""
        return await arun(self._checked(await self._memory.aget_all()))

    def put(self, message: ChatMessage) -> None:
        """Add a message."""
        self._conversation.require_own(list(map(_as_checked, self._memory.get_all()[:1])))
        self._memory.put(*self._to_keep([message]))

    async def aput(self, message: ChatMessage) -> None:
        """The async form of `put`."""
        await self.aput_messages([message])

    async def aput_messages(self, messages: list[ChatMessage]) -> None:
        """Add several messages."""
        self._conversation.require_own(list(map(_as_checked, (await self._memory.aget_all())[:1])))
        await self._memory.aput_messages(self._to_keep(messages))

    def set(self, messages: list[ChatMessage]) -> None:
        """Replace the messages. One with no record counts as drawing on all of the old ones."""
        _require_records(self.get_all(), messages)
        self._memory.set(self._to_keep(messages))

    async def aset(self, messages: list[ChatMessage]) -> None:
        """The async form of `set`."""
        _require_records(await self.aget_all(), messages)
        await self._memory.aset(self._to_keep(messages))

    def reset(self) -> None:
        """Forget the conversation."""
        self._memory.reset()

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> "CheckedMemory":
        return self  # a workflow copies its state, and a copy would not notice what is retrieved

    def note_search(self, result: Message, context: Any) -> None:
        """For `create_retriever_tool`, so that a result can lose one passage and keep the rest."""
        assert result.receipt is not None
        self._searches[result.text], self._run = result.receipt, context

    def _prompt(self, messages: list[ChatMessage]) -> Flow[list[ChatMessage]]:
        """Without their receipts, since some chat APIs are sent a message's `additional_kwargs`."""
        return [_with_receipt(one, None) for one in (yield from self._checked(messages))]

    def _checked(self, messages: list[ChatMessage]) -> Flow[list[ChatMessage]]:
        before = list(map(_as_checked, messages))
        if any(map(_is_unrecorded, before)):
            raise HistoryError(
                "This conversation was kept without a CheckedMemory, so nothing records what it "
                "quotes. Start a new one."
            )
        after = yield from self._conversation.rechecked(before)
        self._receipt = self._conversation.receipt_after(after)
        return list(map(_edited, messages, before, after))

    def _to_keep(self, messages: list[ChatMessage]) -> list[ChatMessage]:
        if any(_ROLES.get(one.role) != "user" for one in messages):  # so a run has ended
            chunks, self._run = self._receipt.chunks | self._witness.take(), None
            self._receipt = self._conversation.receipt(chunks)
        return list(map(self._noted, messages))

    def _noted(self, message: ChatMessage) -> ChatMessage:
        if _RECEIPT in message.additional_kwargs:
            return message
        if message.role == MessageRole.TOOL and (
            search := self._searches.get(message.content or "")
        ):
            return _with_receipt(message, search)
        is_the_users = _ROLES.get(message.role) == "user"
        chunks = () if is_the_users else self._receipt.chunks | self._witness.heard()
        return _with_receipt(message, self._conversation.receipt(chunks))


def _require_records(old: list[ChatMessage], new: list[ChatMessage]) -> None:
    """With no old messages to draw on, these were kept elsewhere. A greeting quotes nothing."""
    asked = dropwhile(lambda message: message.role != MessageRole.USER, new)
    if not old and any(map(_is_unrecorded, map(_as_checked, asked))):
        raise HistoryError(
            "This chat_history was kept without a CheckedMemory, so nothing records what it "
            "quotes. Keep the conversation in a Memory, and pass that to CheckedMemory."
        )


def _is_unrecorded(message: Message) -> bool:
    return message.receipt is None and message.role != "user"


def _as_checked(message: ChatMessage) -> Message:
    saved = message.additional_kwargs.get(_RECEIPT)
    receipt = None if saved is None else Receipt.from_json(saved)
    return Message(_ROLES.get(message.role, "model"), message.content or "", receipt)


def _with_receipt(message: ChatMessage, receipt: Receipt | None) -> ChatMessage:
    others = {key: value for key, value in message.additional_kwargs.items() if key != _RECEIPT}
    own = {_RECEIPT: receipt.to_json()} if receipt else {}
    blocks = [block.model_copy() for block in message.blocks]  # an agent edits its prompt in place
    return message.model_copy(update={"additional_kwargs": others | own, "blocks": blocks})


def _edited(message: ChatMessage, before: Message, after: Message) -> ChatMessage:
    if after.is_withheld or after.text != before.text:
        # The calls stay, since a chat API wants one for each result. Their arguments may quote.
        calls = [
            block.model_copy(update={"tool_kwargs": {}})
            for block in message.blocks
            if isinstance(block, ToolCallBlock)
        ]
        given = message.additional_kwargs
        kept: dict[str, Any] = {key: given[key] for key in ("tool_call_id", "name") if key in given}
        if given.get("tool_calls") and not calls:  # a provider's own form of them
            kept["tool_calls"] = list(map(_without_arguments, given["tool_calls"]))
        blocks = [TextBlock(text=after.text), *calls]
        message = ChatMessage(role=message.role, blocks=blocks, additional_kwargs=kept)
    return _with_receipt(message, after.receipt)


def _without_arguments(call: Any) -> Any:
    if isinstance(call, BaseModel):
        return call.model_copy(update=_without_arguments(dict(call)))
    if not isinstance(call, dict):
        raise HistoryError("A tool call has a form in which its arguments cannot be withheld.")
    blank: dict[str, Any] = {}
    for key, value in call.items():
        if key == "function":
            blank[key] = _without_arguments(value)
        elif key in _NAMING_A_CALL:
            blank[key] = value
        else:
            blank[key] = "{}" if isinstance(value, str) else {} if isinstance(value, dict) else None
    return blank

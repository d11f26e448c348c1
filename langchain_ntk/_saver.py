"""A LangGraph checkpointer that gives a thread only to its subject. It needs `langgraph`."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    get_checkpoint_id,
)

from langchain_ntk._checkpoints import checked_checkpoint
from langchain_ntk._messages import RECEIPT, Stores, conversation_in
from ntk_core import MissingSubjectError, OptionError
from ntk_core.adapter import Conversation, arun, checked_stores, run, show

_GIVE_NOTHING_BACK = ("put_writes", "delete_thread", "delete_for_runs", "copy_thread", "prune")


class CheckedSaver(BaseCheckpointSaver[Any]):
    """Keeps each thread for the subject who began it, and checks its messages as they are loaded.

    LangGraph hands out a thread without running any node: from `get_state`, `get_state_history`,
    `invoke(None)` and `stream_mode="values"`. This guards those too, and refuses a stranger's
    question before it is saved. Use it together with `RecheckHistory` or `recheck_messages`.

    The subject comes from `context=`, from the config, or from a view. `get_state` takes no
    context, so put the subject in its config.

    Args:
        store: The store that the tools search, or a list if there are several.
        saver: The checkpointer that keeps the threads.

    Raises:
        MissingSubjectError: On use, if a call names no subject.
        ForbiddenError: On use, if another subject began the thread.
        HistoryError: On use, if the thread was saved with no guard, and so has no owner.

    Examples:
        >>> agent = create_agent(..., checkpointer=CheckedSaver(store, InMemorySaver()))
        >>> agent.get_state({"configurable": {"thread_id": "1", "subject": bob}})
    """

    def __init__(self, store: Stores, saver: BaseCheckpointSaver[Any]) -> None:
        if not isinstance(saver, BaseCheckpointSaver):
            raise OptionError(f"saver must be a LangGraph checkpointer; got {show(saver)}.")
        super().__init__(serde=saver.serde)
        self._stores, self._saver = checked_stores(store), saver
        for name in (*_GIVE_NOTHING_BACK, *(f"a{one}" for one in _GIVE_NOTHING_BACK)):
            setattr(self, name, getattr(saver, name))

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        """One checkpoint, checked."""
        conversation = self._conversation(config)
        saved = self._saver.get_tuple(config)
        if saved is None and get_checkpoint_id(config):
            self.get_tuple(_latest(config))  # LangGraph would start afresh, in anybody's thread
        return saved and run(checked_checkpoint(conversation, saved))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        """The async form of `get_tuple`."""
        conversation = self._conversation(config)
        saved = await self._saver.aget_tuple(config)
        if saved is None and get_checkpoint_id(config):
            await self.aget_tuple(_latest(config))
        return saved and await arun(checked_checkpoint(conversation, saved))

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        """A thread's checkpoints, each checked. The options are the inner checkpointer's."""
        conversation = self._conversation(config)
        for saved in self._saver.list(config, **options):
            yield run(checked_checkpoint(conversation, saved))

    async def alist(
        self, config: RunnableConfig | None, **options: Any
    ) -> AsyncIterator[CheckpointTuple]:
        """The async form of `list`."""
        conversation = self._conversation(config)
        async for saved in self._saver.alist(config, **options):
            yield await arun(checked_checkpoint(conversation, saved))

    def get_delta_channel_history(self, *, config: RunnableConfig, channels: Any) -> Any:
        """Raises. Such a history holds the messages that later ones replaced, out of order."""
        raise OptionError(
            f"CheckedSaver cannot check a DeltaChannel, and {show(channels[0])} is one. Use a "
            "state whose keys are saved whole."
        )

    async def aget_delta_channel_history(self, *, config: RunnableConfig, channels: Any) -> Any:
        """The async form of `get_delta_channel_history`."""
        return self.get_delta_channel_history(config=config, channels=channels)

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        """Save a checkpoint as the subject's."""
        return self._saver.put(config, checkpoint, self._owned(config, metadata), new_versions)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        """The async form of `put`."""
        owned = self._owned(config, metadata)
        return await self._saver.aput(config, checkpoint, owned, new_versions)

    def get_next_version(self, current: Any, channel: None) -> Any:
        """As the inner checkpointer counts."""
        return self._saver.get_next_version(current, channel)

    def with_allowlist(self, extra_allowlist: Any) -> "CheckedSaver":
        """For LangGraph's strict deserializing, which the inner checkpointer has to do."""
        return CheckedSaver(self._stores, self._saver.with_allowlist(extra_allowlist))

    def _owned(self, config: RunnableConfig, metadata: CheckpointMetadata) -> Any:
        return {**metadata, RECEIPT: self._conversation(config).receipt(()).to_json()}

    def _conversation(self, config: RunnableConfig | None) -> Conversation:
        try:
            return conversation_in(config, self._stores)
        except MissingSubjectError:
            raise MissingSubjectError(
                "A thread is loaded as a subject. Pass context=, or put one in the config's "
                '"configurable". With subgraphs=True, LangGraph drops both, so make the '
                "CheckedSaver on store.for_subject(subject)."
            ) from None


def _latest(config: RunnableConfig) -> RunnableConfig:
    return {**config, "configurable": {**config["configurable"], "checkpoint_id": None}}

"""One retriever object for every user: the subject and chain come with each call."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.documents import Document
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.vectorstores import VectorStoreRetriever
from pydantic import Field

from langchain_ntk._batch import batch
from langchain_ntk._store import SEARCH_TYPES, NTKVectorStore
from ntk_core import MissingSubjectError, OptionError, Subject
from ntk_core.adapter import (
    Flow,
    arun,
    blame,
    check_option_names,
    layered,
    one_of,
    run,
    show,
)

Configs = RunnableConfig | Sequence[RunnableConfig] | None
_FROM_CONFIG = ("subject", "rerank", "filter")


class NTKRetriever(VectorStoreRetriever):
    """Searches an `NTKVectorStore` as the subject that is bound to it or handed to the call.

    Options come from the constructor, then `config["configurable"]` (subject, rerank and filter),
    then the call's keywords. Later ones win, except that filters add up and subjects must agree.
    """

    vectorstore: NTKVectorStore = Field(repr=False, exclude=True)
    subject_from: Callable[[RunnableConfig], Subject | None] | None = None
    """Makes the subject from a call's config, for hosts whose config is JSON."""

    def __init__(self, vectorstore: NTKVectorStore, **kwargs: Any) -> None:
        if not isinstance(vectorstore, NTKVectorStore):
            raise OptionError(f"Expected an NTKVectorStore; got {show(vectorstore)}.")
        own = {name: kwargs.pop(name) for name in type(self).model_fields if name in kwargs}
        one_of(own.get("search_type", "similarity"), "search_type", SEARCH_TYPES)
        search_kwargs = own.pop("search_kwargs", None) or {}
        for given in (search_kwargs, kwargs):
            check_option_names(given, "fetch_k")
        options = layered(search_kwargs, kwargs)
        if subject := options.pop("subject"):
            vectorstore = vectorstore.for_subject(subject)
        if own.get("search_type") == "similarity_score_threshold":
            if not isinstance(threshold := options.get("score_threshold"), int | float):
                raise OptionError("This search_type needs a score_threshold, which is a number.")
            options["score_threshold"] = float(threshold)
        super().__init__(vectorstore=vectorstore, search_kwargs=options, **own)

    def for_subject(self, subject: Subject) -> NTKRetriever:
        """A copy that is bound to one subject, and so is safe inside any wrapper."""
        return self.model_copy(update={"vectorstore": self.vectorstore.for_subject(subject)})

    # LangChain would let a later config or keyword replace these. A subject is bound for good.

    def with_config(
        self, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Runnable[str, list[Document]]:
        configurable = {**(config or {}), **kwargs}.get("configurable")
        return super(NTKRetriever, self._pinned(configurable)).with_config(config, **kwargs)

    def bind(self, **kwargs: Any) -> Runnable[str, list[Document]]:
        return super(NTKRetriever, self._pinned(kwargs)).bind(**kwargs)

    def _pinned(self, given: Any) -> NTKRetriever:
        pinned = {name: (given or {}).get(name) for name in ("subject", "filter")}
        options = layered(self.search_kwargs, pinned)
        subject = options.pop("subject")
        retriever = self.for_subject(subject) if subject else self
        return retriever.model_copy(update={"search_kwargs": options})

    # The config is read here, as it was handed over. Further down, LangChain mixes in the config
    # of any outer run, whose subject may be somebody else.

    def invoke(
        self, input: str, config: RunnableConfig | None = None, **kwargs: Any
    ) -> list[Document]:
        return super().invoke(input, config, _handed=config or {}, **kwargs)

    async def ainvoke(
        self, input: str, config: RunnableConfig | None = None, **kwargs: Any
    ) -> list[Document]:
        return await super().ainvoke(input, config, _handed=config or {}, **kwargs)

    def _get_relevant_documents(
        self, query: str, *, run_manager: Any, **kwargs: Any
    ) -> list[Document]:
        return run(self._retrieve(query, **kwargs))

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: Any, **kwargs: Any
    ) -> list[Document]:
        return await arun(self._retrieve(query, **kwargs))

    def _retrieve(
        self,
        query: str,
        _handed: RunnableConfig | None = None,
        verbose: bool = False,
        **kwargs: Any,
    ) -> Flow[list[Document]]:
        check_option_names(kwargs, "fetch_k")
        configurable = (_handed or {}).get("configurable") or {}
        from_config = {name: configurable.get(name) for name in _FROM_CONFIG}
        with blame(MissingSubjectError, "subject_from"):
            made = {"subject": self.subject_from(_handed or {})} if self.subject_from else {}
        options = layered(self.search_kwargs, from_config, made, kwargs)
        return (yield from self.vectorstore._search_of_type(query, self.search_type, **options))

    def batch(
        self,
        inputs: list[str],
        config: Configs = None,
        *,
        return_exceptions: bool = False,
        **kwargs: Any,
    ) -> list[list[Document]]:
        """Queries with the same subject and options go to Milvus in one call."""
        return run(batch(self, inputs, config, return_exceptions, kwargs, is_async=False))

    async def abatch(
        self,
        inputs: list[str],
        config: Configs = None,
        *,
        return_exceptions: bool = False,
        **kwargs: Any,
    ) -> list[list[Document]]:
        """Queries with the same subject and options go to Milvus in one call."""
        return await arun(batch(self, inputs, config, return_exceptions, kwargs, is_async=True))

    # LangChain's own versions of these two would also pick up an outer run's subject.

    def batch_as_completed(
        self, inputs: Sequence[str], config: Configs = None, **kwargs: Any
    ) -> Any:
        return enumerate(self.batch(list(inputs), config, **kwargs))

    async def abatch_as_completed(
        self, inputs: Sequence[str], config: Configs = None, **kwargs: Any
    ) -> Any:
        for pair in enumerate(await self.abatch(list(inputs), config, **kwargs)):
            yield pair

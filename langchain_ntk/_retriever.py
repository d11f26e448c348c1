"""One retriever object for every user: the subject and chain come with each call."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

from langchain_core.documents import Document
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.vectorstores import VectorStoreRetriever
from pydantic import Field

from langchain_ntk._batch import batch
from langchain_ntk._binding import HandedConfigOnly, guarded
from langchain_ntk._store import NTKVectorStore, check_search_type
from ntk_core import MissingSubjectError, OptionError, Subject
from ntk_core.adapter import (
    Flow,
    arun,
    blame,
    check_option_names,
    layered,
    run,
    show,
)

Configs = RunnableConfig | Sequence[RunnableConfig] | None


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
        search_kwargs = own.pop("search_kwargs", None) or {}
        for given in (search_kwargs, kwargs):
            check_option_names(given, "fetch_k")
        options = layered(search_kwargs, kwargs)
        check_search_type(own.get("search_type", "similarity"), options)
        if own.get("subject_from") is not None and not callable(own["subject_from"]):
            raise OptionError("subject_from must be a function from a config to a Subject.")
        if subject := options.pop("subject"):
            vectorstore = vectorstore.for_subject(subject)
        if isinstance(options.get("score_threshold"), Real):  # LangChain insists on a float
            options["score_threshold"] = float(options["score_threshold"])
        super().__init__(vectorstore=vectorstore, search_kwargs=options, **own)

    def for_subject(self, subject: Subject) -> NTKRetriever:
        """A copy that is bound to one subject, and so is safe inside any wrapper."""
        return self.model_copy(update={"vectorstore": self.vectorstore.for_subject(subject)})

    # LangChain would let a later config or keyword replace these. A subject is bound for good.

    def with_config(
        self, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Runnable[str, list[Document]]:
        merged: Any = {**(config or {}), **kwargs}
        return HandedConfigOnly(bound=self._pinned(merged.get("configurable")), config=merged)

    def bind(self, **kwargs: Any) -> Runnable[str, list[Document]]:
        return HandedConfigOnly(bound=self._pinned(kwargs), kwargs=kwargs)

    with_alisteners = guarded(VectorStoreRetriever.with_alisteners)
    with_fallbacks = guarded(VectorStoreRetriever.with_fallbacks)
    with_listeners = guarded(VectorStoreRetriever.with_listeners)
    with_retry = guarded(VectorStoreRetriever.with_retry)
    with_types = guarded(VectorStoreRetriever.with_types)

    def _pinned(self, given: Any) -> NTKRetriever:
        options = layered(self.search_kwargs, self._claims(given, "subject", "filter"))
        subject = options.pop("subject")
        retriever = self.for_subject(subject) if subject else self
        return retriever.model_copy(update={"search_kwargs": options})

    def _claims(self, configurable: Any, *names: str) -> dict[str, Any]:
        claims = {name: (configurable or {}).get(name) for name in names}
        if self.subject_from and not isinstance(claims["subject"], Subject):
            del claims["subject"]  # it is JSON, for subject_from to read
        return claims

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
        from_config = self._claims(
            (_handed or {}).get("configurable"), "subject", "rerank", "filter"
        )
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

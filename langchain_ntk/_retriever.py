"""One retriever object for every user: the subject and chain come with each call."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias
from uuid import UUID

from langchain_core.documents import Document
from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_core.vectorstores import VectorStore, VectorStoreRetriever
from pydantic import Field
from typing_extensions import Self, Unpack

from langchain_ntk._batch import Configs, batch
from langchain_ntk._binding import Retriever, bound_with, guarded
from langchain_ntk._context import context_alone, context_subject
from langchain_ntk._documents import SearchType, documents_of, options_for
from ntk_core import (
    Hit,
    MissingSubjectError,
    OptionError,
    Rerank,
    SearchMode,
    Store,
    Subject,
    Where,
)
from ntk_core.adapter import (
    Flow,
    SearchOptions,
    arguments,
    arun,
    audited,
    check_option_names,
    is_a_view,
    layered,
    run,
    search,
    show,
    wrap_errors,
)

SubjectFrom: TypeAlias = Callable[[RunnableConfig], Subject | None]


class CallOptions(SearchOptions, total=False):
    fetch_k: int | None
    run_id: UUID | None
    verbose: bool


class NTKRetriever(VectorStoreRetriever):
    """Searches an `NTKVectorStore` as the subject that is bound to it or handed to the call.

    Options come from the constructor, then `config["configurable"]` (subject, rerank and filter),
    then the call's keywords. Later ones win, except that filters add up and subjects must agree.
    If none of them has a subject, a call in a LangGraph node takes that of the graph's `context=`.

    Args:
        vectorstore: The store, or a view of it.
        search_type: "similarity", "similarity_score_threshold" or "mmr".
        search_kwargs: Options of `find`, for code that passes them this way.
        subject: Binds the retriever to one subject for good.
        subject_from: Makes the subject from a call's config, for hosts whose config is JSON.
        filter: A condition on metadata, for every call.
        mode: By "vector", by "keyword", or "hybrid".
        rerank: The chain for calls that name none.
        fetch_k: For "mmr", how many of the best hits to choose from.
        score_key: A metadata key, such as "score", under which each document gets its relevance.
        name: For traces, like `tags` and `metadata`.
        **options: Any other option of `find`, such as `k`.

    Raises:
        OptionError: An option is unknown, or has a bad value.
    """

    vectorstore: Any = Field(repr=False, exclude=True)
    subject_from: SubjectFrom | None = None
    score_key: str | None = None

    def __init__(
        self,
        vectorstore: Store[Document, Document],
        *,
        search_type: SearchType = "similarity",
        search_kwargs: Mapping[str, Any] | None = None,
        subject: Subject | None = None,
        subject_from: SubjectFrom | None = None,
        filter: Where | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        fetch_k: int | None = None,
        score_key: str | None = None,
        name: str | None = None,
        tags: list[str] | None = None,
        metadata: dict[str, Any] | None = None,
        **options: Unpack[SearchOptions],
    ) -> None:
        given = arguments(locals(), "vectorstore", "search_kwargs")
        own = {key: given.pop(key) for key in type(self).model_fields if key in given}
        if not (isinstance(vectorstore, Store) and isinstance(vectorstore, VectorStore)):
            raise OptionError(f"Expected an NTKVectorStore; got {show(vectorstore)}.")
        if subject_from is not None and not callable(subject_from):
            raise OptionError("subject_from must be a function from a config to a Subject.")
        for one in (search_kwargs or {}, given):
            check_option_names(one, "fetch_k")
        merged = layered(search_kwargs or {}, given)
        options_for(search_type, merged)
        if subject := merged.pop("subject"):
            vectorstore = vectorstore.for_subject(subject)
        if isinstance(merged.get("score_threshold"), Real):  # LangChain insists on a float
            merged["score_threshold"] = float(merged["score_threshold"])
        super().__init__(vectorstore=vectorstore, search_kwargs=merged, **own)

    def for_subject(self, subject: Subject) -> Self:
        """Make a copy that is bound to one subject, and so is safe inside any wrapper.

        Raises:
            SubjectConflictError: It is already bound to another.
        """
        return self.model_copy(update={"vectorstore": self.vectorstore.for_subject(subject)})

    # The config is read here, as it was handed over. Further down, LangChain mixes in the config
    # of any outer run, whose subject may be somebody else.

    def invoke(
        self,
        input: str,
        config: RunnableConfig | None = None,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        **options: Unpack[CallOptions],
    ) -> list[Document]:
        """Search what the subject may read.

        Args:
            input: The text to search for.
            config: Its "configurable" may hold "subject", "filter" and "rerank".
            subject: Who is asking. It must agree with any that is bound, or is in the config.
            filter: Added to the retriever's and the config's.
            mode: By "vector", by "keyword", or "hybrid".
            rerank: A chain that reorders the candidates.
            **options: Any other option of `find`, such as `k`.

        Returns:
            The documents, best first, without their permissions.

        Raises:
            MissingSubjectError: There is no subject, and none in a LangGraph node's context.
            SubjectConflictError: There are two that differ.

        Examples:
            >>> retriever.invoke("pay", {"configurable": {"subject": bob}})
        """
        keywords = arguments(locals(), "input", "config")
        return super().invoke(input, config, _handed=_as_handed(config), **keywords)

    async def ainvoke(
        self,
        input: str,
        config: RunnableConfig | None = None,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        **options: Unpack[CallOptions],
    ) -> list[Document]:
        """The async form of `invoke`, with the same arguments, result and errors."""
        keywords = arguments(locals(), "input", "config")
        return await super().ainvoke(input, config, _handed=_as_handed(config), **keywords)

    def batch(
        self,
        inputs: list[str],
        config: Configs = None,
        *,
        return_exceptions: bool = False,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        **options: Unpack[CallOptions],
    ) -> list[list[Document]]:
        """Run many queries. Those with the same subject and options go to Milvus in one call.

        Args:
            inputs: The texts to search for.
            config: One for all of them, or one for each.
            return_exceptions: Whether a query that fails gives its error in place of documents.

        Returns:
            The documents for each query. The other arguments, and the errors, are `invoke`'s.
        """
        return run(self._batch(arguments(locals()), is_async=False))

    async def abatch(
        self,
        inputs: list[str],
        config: Configs = None,
        *,
        return_exceptions: bool = False,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        **options: Unpack[CallOptions],
    ) -> list[list[Document]]:
        """The async form of `batch`, with the same arguments, result and errors."""
        return await arun(self._batch(arguments(locals()), is_async=True))

    # LangChain's own versions of these two would also pick up an outer run's subject.

    def batch_as_completed(
        self, inputs: Sequence[str], config: Configs = None, **kwargs: Any
    ) -> Iterator[tuple[int, list[Document]]]:
        """Run `batch` with these arguments, and give each answer with its position."""
        return enumerate(self.batch(list(inputs), config, **kwargs))

    async def abatch_as_completed(
        self, inputs: Sequence[str], config: Configs = None, **kwargs: Any
    ) -> AsyncIterator[tuple[int, list[Document]]]:
        """The form of `batch_as_completed` for `async for`."""
        for pair in enumerate(await self.abatch(list(inputs), config, **kwargs)):
            yield pair

    # What LangChain returns from these could take another subject, or an outer run's.

    def with_config(self, config: RunnableConfig | None = None, **kwargs: Any) -> Retriever:
        """Bind a config. A subject in it is bound for good, and a filter is always applied."""
        return bound_with(self, {**(config or {}), **kwargs}, {})

    def bind(self, **kwargs: Any) -> Retriever:
        """Bind keywords of `invoke`. A subject is bound for good, and a filter always applies."""
        return bound_with(self, {}, kwargs)

    def with_retry(self, **kwargs: Any) -> Any:
        """As LangChain's `with_retry`, but never with an outer run's subject."""
        return guarded(super().with_retry(**kwargs))

    def with_fallbacks(self, *args: Any, **kwargs: Any) -> Any:
        """As LangChain's `with_fallbacks`, but never with an outer run's subject."""
        return guarded(super().with_fallbacks(*args, **kwargs))

    def with_listeners(self, **kwargs: Any) -> Any:
        """As LangChain's `with_listeners`, but never with an outer run's subject."""
        return guarded(super().with_listeners(**kwargs))

    def with_alisteners(self, **kwargs: Any) -> Any:
        """As LangChain's `with_alisteners`, but never with an outer run's subject."""
        return guarded(super().with_alisteners(**kwargs))

    def with_types(self, **kwargs: Any) -> Any:
        """As LangChain's `with_types`, but never with an outer run's subject."""
        return guarded(super().with_types(**kwargs))

    def configurable_fields(self, **kwargs: Any) -> Any:
        """As LangChain's `configurable_fields`, but never with an outer run's subject."""
        return guarded(super().configurable_fields(**kwargs))

    def configurable_alternatives(self, *args: Any, **kwargs: Any) -> Any:
        """As LangChain's `configurable_alternatives`, but never with an outer run's subject."""
        return guarded(super().configurable_alternatives(*args, **kwargs))

    def _get_relevant_documents(
        self, query: str, *, run_manager: Any, **kwargs: Any
    ) -> list[Document]:
        return run(self._retrieve(query, **kwargs))

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: Any, **kwargs: Any
    ) -> list[Document]:
        return await arun(self._retrieve(query, **kwargs))

    def _batch(self, given: dict[str, Any], *, is_async: bool) -> Flow[list[Any]]:
        queries, config, return_exceptions = map(
            given.pop, ("inputs", "config", "return_exceptions")
        )
        given.pop("run_id", None)
        return batch(
            self,
            lambda query, handed: self._retrieve(query, _as_handed(handed), **given),
            queries,
            config,
            return_exceptions=return_exceptions,
            verbose=given.get("verbose", False),
            is_async=is_async,
        )

    def _retrieve(
        self,
        query: str,
        _handed: RunnableConfig | None = None,
        verbose: bool = False,
        _hits: list[Hit] | None = None,
        **kwargs: Any,
    ) -> Flow[list[Document]]:
        """A tool passes `_hits` to have them too."""
        store = self.vectorstore
        results = yield from audited(
            store, lambda: search(store, query, self._options(_handed or {}, kwargs))
        )
        if _hits is not None:
            _hits += results.hits
        return documents_of(results, self.score_key)

    def _options(self, config: RunnableConfig, keywords: Mapping[str, Any]) -> dict[str, Any]:
        check_option_names(keywords, "fetch_k")
        configurable = config.get("configurable") or {}
        from_config = {name: configurable.get(name) for name in ("subject", "rerank", "filter")}
        made = {}
        if self.subject_from:
            if not isinstance(from_config["subject"], Subject):
                del from_config["subject"]  # it is JSON, for subject_from to read
            with wrap_errors(MissingSubjectError, "subject_from"):
                made["subject"] = self.subject_from(config)
        options = layered(self.search_kwargs, from_config, made, keywords)
        if options["subject"] is None and not is_a_view(self.vectorstore):
            options["subject"] = context_subject(config)
        return options_for(self.search_type, options)


def _as_handed(config: RunnableConfig | None) -> RunnableConfig:
    """A node that calls with no config at all means its graph's context.

    A wrapper that drops its caller's config passes one of its own, and so gets no subject.
    """
    return context_alone(ensure_config()) if config is None else config

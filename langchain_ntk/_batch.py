"""Many queries at once, each a run of its own to LangChain's callbacks."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from langchain_core.callbacks import AsyncCallbackManager, CallbackManager
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableConfig, ensure_config

from ntk_core import OptionError
from ntk_core.adapter import Flow, together, unwrap, wait

Configs = RunnableConfig | Sequence[RunnableConfig] | None
_AT_ONCE = 64


def batch(
    retriever: BaseRetriever,
    search: Callable[[str, RunnableConfig | None], Flow[list[Document]]],
    queries: Sequence[str],
    config: Configs,
    *,
    return_exceptions: bool,
    verbose: bool,
    is_async: bool,
) -> Flow[list[Any]]:
    configs: list[Any] = list(config) if isinstance(config, Sequence) else [config] * len(queries)
    if len(configs) != len(queries):
        raise OptionError(
            f"{len(queries)} queries need one config, or one each; got {len(configs)}."
        )

    def tell(callback: Callable[..., Any], *args: Any, **named: Any) -> Flow[Any]:
        def call() -> Any:
            return callback(*args, **named)

        return (yield from wait(call, native=call)) if is_async else call()

    def traced(query: str, handed: RunnableConfig | None) -> Flow[Any]:
        config = ensure_config(handed)
        manager = (AsyncCallbackManager if is_async else CallbackManager).configure(
            config.get("callbacks"),
            verbose=verbose,
            inheritable_tags=config.get("tags"),
            local_tags=retriever.tags,
            inheritable_metadata={**config.get("metadata", {}), **retriever._get_ls_params()},
            local_metadata=retriever.metadata,
        )
        if not manager.handlers:
            return (yield from search(query, handed))
        name = config.get("run_name") or retriever.get_name()
        run = yield from tell(manager.on_retriever_start, None, query, name=name)
        try:
            documents = yield from search(query, handed)
        except Exception as error:
            yield from tell(run.on_retriever_error, error)
            raise
        yield from tell(run.on_retriever_end, documents)
        return documents

    first: Mapping[str, Any] = ensure_config(configs[0] if configs else None)
    size, answers = first.get("max_concurrency") or _AT_ONCE, []
    flows = list(map(traced, queries, configs))
    for start in range(0, len(flows), size):
        answers += yield from together(flows[start : start + size])
    return answers if return_exceptions else list(map(unwrap, answers))

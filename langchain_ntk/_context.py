"""The subject in LangGraph's `context=`."""

from collections.abc import Mapping
from typing import Any

from langchain_core.runnables import RunnableConfig

from ntk_core import Subject

_RUNTIME = "__pregel_runtime"  # where LangGraph keeps a run's context


def context_subject(config: RunnableConfig | None) -> Any:
    """The context itself, or its `subject` key or attribute."""
    runtime = ((config or {}).get("configurable") or {}).get(_RUNTIME)
    context = getattr(runtime, "context", None)
    if isinstance(context, Mapping):
        return context.get("subject")
    return context if isinstance(context, Subject) else getattr(context, "subject", None)


def context_alone(config: RunnableConfig) -> RunnableConfig:
    runtime = config.get("configurable", {}).get(_RUNTIME)
    return {} if runtime is None else {"configurable": {_RUNTIME: runtime}}

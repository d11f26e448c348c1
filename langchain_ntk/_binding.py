"""`with_config`, `with_retry` and the like, without an outer run's subject."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from langchain_core.documents import Document
from langchain_core.runnables import RunnableBinding, RunnableConfig

from ntk_core import Subject
from ntk_core.adapter import agreed_subject


class HandedConfigOnly(RunnableBinding[str, list[Document]]):
    """LangChain's own binding fills a missing `configurable` from whatever run encloses it.

    A wrapper that drops Bob's config would then search as that run's subject.
    """

    def _merge_configs(self, *configs: RunnableConfig | None) -> RunnableConfig:
        handed = [(config or {}).get("configurable") or {} for config in (self.config, *configs)]
        claims = (one.get("subject") for one in handed)
        agreed_subject(*(claim for claim in claims if isinstance(claim, Subject)))
        configurable = {key: value for one in handed for key, value in one.items()}
        return {
            **super()._merge_configs(*configs),
            "configurable": {"subject": None, **configurable},
        }


def guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guarded_method(*args: Any, **kwargs: Any) -> Any:
        made = method(*args, **kwargs)
        is_binding = type(made) is RunnableBinding
        return HandedConfigOnly(**dict(made)) if is_binding else HandedConfigOnly(bound=made)

    return guarded_method

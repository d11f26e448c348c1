"""`with_config`, `with_retry` and the like, such that none of them can change who is asking."""

from collections.abc import Mapping
from typing import Any

from langchain_core.documents import Document
from langchain_core.runnables import Runnable, RunnableBinding, RunnableConfig

from ntk_core import Subject
from ntk_core.adapter import agreed_subject, layered

Retriever = Runnable[str, list[Document]]

if not callable(getattr(RunnableBinding, "_merge_configs", None)):
    raise ImportError(
        "This langchain-core has no RunnableBinding._merge_configs, which ntk overrides to keep an "
        "outer run's subject out of a search. Use an earlier langchain-core, or a later ntk."
    )


class HandedConfigOnly(RunnableBinding[str, list[Document]]):
    """LangChain's own binding fills a missing `configurable` from whatever run encloses it.

    A wrapper that drops Bob's config would then search as that run's subject. It also lets a later
    subject or filter replace an earlier one. Here subjects must agree, and filters add up.
    """

    def _merge_configs(self, *configs: RunnableConfig | None) -> RunnableConfig:
        handed = [(config or {}).get("configurable") or {} for config in (self.config, *configs)]
        claims = (one.get("subject") for one in handed)
        subject = agreed_subject(*(claim for claim in claims if isinstance(claim, Subject)))
        configurable = {"subject": None} | {k: v for one in handed for k, v in one.items()}
        configurable |= layered(*({"filter": one.get("filter")} for one in handed))
        # A subject in JSON is for `subject_from` to read, and the latest one counts.
        given = [one["subject"] for one in handed if one.get("subject") is not None]
        configurable["subject"] = subject or (given[-1] if given else None)
        return {**super()._merge_configs(*configs), "configurable": configurable}

    def bind(self, **kwargs: Any) -> Retriever:
        return bound_with(self, {}, kwargs)

    def with_config(self, config: RunnableConfig | None = None, **kwargs: Any) -> Retriever:
        return bound_with(self, {**(config or {}), **kwargs}, {})

    def with_fallbacks(self, *args: Any, **kwargs: Any) -> Any:
        return guarded(super().with_fallbacks(*args, **kwargs))

    def configurable_fields(self, **kwargs: Any) -> Any:
        return self.model_copy(update={"bound": self.bound.configurable_fields(**kwargs)})  # type: ignore[attr-defined]

    def configurable_alternatives(self, *args: Any, **kwargs: Any) -> Any:
        return guarded(super().configurable_alternatives(*args, **kwargs))


def bound_with(retriever: Retriever, config: Any, keywords: Mapping[str, Any]) -> Retriever:
    """A subject or filter goes into the config, since a call's keyword would replace a keyword."""
    lasting = {k: keywords[k] for k in ("subject", "filter") if keywords.get(k) is not None}
    agreed_subject(lasting.get("subject"))
    others = {key: value for key, value in keywords.items() if key not in ("subject", "filter")}
    config = {**config, "configurable": lasting} if lasting else config
    return HandedConfigOnly(bound=retriever, config=config, kwargs=others)


def guarded(made: Any) -> Any:
    is_binding = type(made) is RunnableBinding
    return HandedConfigOnly(**dict(made)) if is_binding else HandedConfigOnly(bound=made)

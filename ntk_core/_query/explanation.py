"""What `explain` says. It holds nothing about hits that the reader may not read."""

from collections.abc import Mapping
from dataclasses import dataclass

from ntk_core._query.plan.planner import Plan
from ntk_core._query.request import ByFields


@dataclass(frozen=True)
class ExplainedStep:
    stage: str
    """search, filter, L0, L1, merge or L2."""
    description: str
    in_milvus: bool
    why_here: str = ""

    @property
    def where(self) -> str:
        return "in Milvus" if self.in_milvus else "here"


@dataclass(frozen=True)
class Explanation:
    legs: Mapping[str, int]
    """How many hits each leg was to find."""
    candidates: int | None
    """How many hits were ranked; None if nothing reorders them."""
    steps: tuple[ExplainedStep, ...]
    seconds: Mapping[str, float]

    def __str__(self) -> str:
        lines = [
            f"{step.stage:<7}{step.where:<11}{step.description}"
            + (f"  ({step.why_here})" if step.why_here else "")
            for step in self.steps
        ]
        times = ", ".join(f"{name} {1000 * spent:.1f} ms" for name, spent in self.seconds.items())
        return "\n".join([*lines, times])


def explain(plan: Plan, seconds: Mapping[str, float]) -> Explanation:
    bound, by_fields = plan.bound, isinstance(plan.bound.request.order, ByFields)
    legs = {"fields" if by_fields else one.leg.mode: one.search.limit for one in plan.legs}
    steps = [ExplainedStep("search", f"{name}, top {n}", not by_fields) for name, n in legs.items()]
    exact = all(one.exact for one in plan.legs)
    why = "" if exact else "Milvus can apply only part of the filter or permissions"
    steps.append(ExplainedStep("filter", "re-check every hit", False, why))

    for stage in bound.chain:
        here = stage in plan.here
        why = plan.why_here if here else ""
        steps += [ExplainedStep(stage.level, str(step), not here, why) for step in stage.steps]
    if bound.merge:
        merge = ExplainedStep("merge", str(bound.merge), bool(plan.hybrid), plan.why_fused_here)
        steps.insert(sum(step.stage != "L2" for step in steps), merge)
    # Milvus's steps come first, and the re-check right after them.
    steps.sort(key=lambda step: step.stage != "search" and not step.in_milvus)
    return Explanation(legs, plan.candidates, tuple(steps), dict(seconds))

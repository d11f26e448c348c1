"""The record of who read what, and of changes to permissions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ntk_core._errors import AuditError, blame
from ntk_core._flow import Flow, wait_on_user


@dataclass(frozen=True)
class AuditEvent:
    """One read or one change of permissions. It holds no text, query or group."""

    kind: str
    """vector, keyword, hybrid, fields, get, scan, count, or the name of the changing method."""
    subject_id: str | None
    """None for the store itself and for the unrestricted view."""
    ids: tuple[str, ...]
    dropped: int
    """Hits that Milvus returned and the re-check refused."""
    seconds: Mapping[str, float]


AuditHook: TypeAlias = Callable[[AuditEvent], Any]


def report(hook: AuditHook | None, event: Callable[[], AuditEvent]) -> Flow[None]:
    """A hook that fails stops the read: nothing is returned that was not recorded."""
    if hook is not None:
        with blame(AuditError, "The audit hook"):
            yield from wait_on_user(hook, event())

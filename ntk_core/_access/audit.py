"""The record of who read what, and of changes to permissions."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ntk_core._access.subject import Subject
from ntk_core._errors import AuditError, wrap_errors
from ntk_core._flow import Flow, wait_on_user
from ntk_core._stopwatch import Stopwatch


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


def report(
    hook: AuditHook | None,
    kind: str,
    subject: Subject | None,
    ids: Iterable[str],
    clock: Stopwatch,
    dropped: int = 0,
) -> Flow[None]:
    """A hook that fails stops the read: nothing is returned that was not recorded."""
    if hook is not None:
        subject_id = subject.id if subject else None
        event = AuditEvent(kind, subject_id, tuple(ids), dropped, dict(clock.seconds))
        with wrap_errors(AuditError, "The audit hook"):
            yield from wait_on_user(hook, event)

"""The record of who read what, who was refused, and who changed what others may read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any, TypeAlias

from ntk_core._access.subject import Subject
from ntk_core._errors import AuditError, wrap_errors
from ntk_core._flow import Flow, wait_on_user
from ntk_core._stopwatch import Stopwatch

Permissions: TypeAlias = Mapping[str, Mapping[str, Any] | None]


@dataclass(frozen=True)
class AuditEvent:
    """One read, one refused read, or one change of who can read. It holds no text or query.

    Attributes:
        kind: For a read: vector, keyword, hybrid, fields, get, scan, count, sources or history.
            For a change: add, delete, or the method's name.
        subject_id: None for the store itself and for the unrestricted view.
        ids: The chunks that were returned or changed.
        dropped: How many hits Milvus returned and the re-check refused.
        seconds: The time of each step.
        time: When it ended, in UTC.
        actor: Who the caller says made the change.
        refused: For a read that raised, the error's code.
        folders: The folders that were changed.
        before: With `audit_permissions=True`, the changed chunks' permissions by id, and the
            folders' under "folder:" and their name. None stands for one that did not exist.
        after: The same, after the change.
    """

    kind: str
    subject_id: str | None
    ids: tuple[str, ...]
    dropped: int
    seconds: Mapping[str, float]
    time: datetime = field(default_factory=lambda: datetime.now(timezone.utc))
    actor: str | None = None
    refused: str | None = None
    folders: tuple[str, ...] = ()
    before: Permissions | None = field(default=None, repr=False)
    after: Permissions | None = field(default=None, repr=False)


AuditHook: TypeAlias = Callable[[AuditEvent], Any]


@dataclass(frozen=True)
class Audit:
    hook: AuditHook | None = None
    actor: str | None = None
    has_permissions: bool = False

    def send(
        self, kind: str, subject: Subject | None, ids: Iterable[str], clock: Stopwatch, **more: Any
    ) -> Flow[None]:
        """A hook that fails stops the read: nothing is returned that was not recorded."""
        if self.hook is not None:
            subject_id, dropped = subject.id if subject else None, more.pop("dropped", 0)
            seconds = dict(clock.seconds)
            event = AuditEvent(
                kind, subject_id, (*ids,), dropped, seconds, actor=self.actor, **more
            )
            with wrap_errors(AuditError, "The audit hook"):
                yield from wait_on_user(self.hook, event)

    def read(
        self, kind: str, subject: Subject | None, ids: list[str], clock: Stopwatch, dropped: int = 0
    ) -> Flow[None]:
        clock.trace(f"ntk.{kind}", {"ntk.chunks": len(ids)}, None)
        return self.send(kind, subject, ids, clock, dropped=dropped)

"""Who writes, and the frame around every write: the lock, the flush, the account and the audit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ntk_core._access.audit import Audit
from ntk_core._access.policy import Policy
from ntk_core._access.subject import Subject
from ntk_core._data.vectors import Embedder
from ntk_core._errors import MilvusError, NTKError
from ntk_core._flow import INTERRUPTIONS, Flow, wait_to_the_end
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.turns import WriteKind
from ntk_core._stopwatch import Stopwatch
from ntk_core._write.journal import Journal
from ntk_core._write.ledger import Ledger
from ntk_core._write.rebuild import compact

T = TypeVar("T")
_ONLY_IF_ACCESS_CHANGED = ("add", "delete", "update_metadata", "dry_run")


@dataclass(frozen=True, repr=False)
class Writer:
    collection: Collection
    policy: Policy
    embedder: Embedder | None = None
    usual_source_key: str = "source"
    """The framework's own. The collection may remember another in its place."""
    subject: Subject | None = None
    """Set for a view, which writes only private uploads."""
    audit: Audit = Audit()  # noqa: RUF009 (it is frozen)
    is_bare: bool = False
    """For `MilvusBackend`, which stores metadata as it was written."""

    @property
    def owner(self) -> str | None:
        return self.policy.owner_mark(self.subject) if self.subject else None

    @property
    def source_key(self) -> str:
        remembered = self.collection.settings().source_keys
        return remembered.get(self.usual_source_key, self.usual_source_key)


def locked(
    journal: Journal,
    step: Callable[[], T],
    *,
    flush: bool = True,
    write_kind: WriteKind = WriteKind.LONG,
) -> Flow[T]:
    """Run blocking code under the write lock. Neither Ctrl-C nor a cancellation cuts it short."""

    def blocking() -> T:
        with journal.collection.exclusive_access(write_kind, is_resumed=journal.has_written):
            result = step()
            if flush:
                journal.flush()
            return result

    return wait_to_the_end(blocking)


def journalled(writer: Writer, write: Callable[[Journal], Flow[T]], kind: str) -> Flow[T]:
    """However a write ends, flush what it stored, audit that, and say so in any error."""
    audit, clock = writer.audit, Stopwatch()
    journal = Journal(writer.collection, Ledger(writer.policy, is_kept=audit.hook is not None))
    result: Any = None
    failure: BaseException | None = None
    try:
        result = yield from write(journal)
    except (NTKError, *INTERRUPTIONS) as error:
        failure = error
    if journal.needs_flush:
        try:
            yield from locked(journal, lambda: None)
        except (MilvusError, *INTERRUPTIONS) as error:
            failure = failure or error
    if failure is None and journal.has_written and writer.collection.needs_compacting():
        try:
            yield from wait_to_the_end(compact, writer.collection)
        except INTERRUPTIONS as error:
            failure = error
    if isinstance(failure, NTKError):
        journal.account_for(failure)
    clock.lap("write")
    code = None if failure is None else getattr(failure, "code", "INTERRUPTED")
    clock.trace(f"ntk.{kind}", {"ntk.chunks": len(journal.done)}, code)
    changed = [*journal.ledger.chunk_ids(), *journal.in_doubt]
    if kind in _ONLY_IF_ACCESS_CHANGED:
        is_news = bool(changed)
    else:  # half a change is one too
        changed = [*journal.done, *changed]
        is_news = failure is None or bool(changed) or journal.has_written
    if is_news:
        details = journal.ledger.details(with_permissions=audit.has_permissions)
        yield from audit.send(kind, writer.subject, dict.fromkeys(changed), clock, **details)
    if failure is not None:
        raise failure
    return result  # type: ignore[no-any-return]


def in_one_step(
    writer: Writer, step: Callable[[Journal], T], kind: str, write_kind: WriteKind = WriteKind.LONG
) -> Flow[T]:
    def write(journal: Journal) -> Flow[T]:
        return locked(journal, lambda: step(journal), write_kind=write_kind)

    return journalled(writer, write, kind)

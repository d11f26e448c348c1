"""The two locks of a collection: one for calls to Lite, and one for writes."""

import threading
from collections import deque
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from enum import Enum, auto

_FEW_CHUNKS = 64


class WriteKind(Enum):
    """How long a write takes, which decides who waits for it."""

    LONG = auto()
    BRIEF = auto()
    """On embedded Lite, it goes ahead of the reads that are waiting."""
    GUEST = auto()
    """A brief change by hand. It may also run beside a long one, as another process's could."""

    @classmethod
    def of(cls, chunks: Sized | None) -> "WriteKind":
        return cls.BRIEF if chunks is not None and len(chunks) <= _FEW_CHUNKS else cls.LONG


class Turns:
    """A re-entrant lock that serves threads in order. Python's own can let one starve."""

    def __init__(self) -> None:
        self._changed = threading.Condition(threading.Lock())
        self._queue: deque[int] = deque()  # the first has the turn

    @contextmanager
    def take(self, *, is_urgent: bool = False) -> Iterator[None]:
        me, queue = threading.get_ident(), self._queue
        with self._changed:
            is_mine = bool(queue) and queue[0] == me
        if is_mine:
            yield
            return
        try:
            with self._changed:
                queue.insert(1 if is_urgent else len(queue), me)
                self._changed.wait_for(lambda: queue[0] == me)
            yield
        finally:
            with self._changed:
                if me in queue:  # Ctrl-C may have come first
                    queue.remove(me)
                self._changed.notify_all()


class WriteLock:
    """One writer at a time. During `open_to_guests`, one brief change by hand may run too."""

    def __init__(self) -> None:
        self._changed = threading.Condition(threading.Lock())
        self.is_held = self._is_open = self._has_guest = False
        self.has_had_guests = False
        """Whether a guest has come in since it was taken."""

    @contextmanager
    def held(self, *, may_be_guest: bool) -> Iterator[bool]:
        """Yields whether this is as a guest."""

        def has_room() -> bool:
            return not self.is_held or (may_be_guest and self._is_open and not self._has_guest)

        with self._changed:
            self._changed.wait_for(has_room)
            is_guest = self.is_held
            self._has_guest = is_guest
            self.has_had_guests = is_guest
            self.is_held = True
        try:
            yield is_guest
        finally:
            with self._changed:
                if is_guest:
                    self._has_guest = False
                else:
                    self.is_held = False
                self._changed.notify_all()

    @contextmanager
    def open_to_guests(self) -> Iterator[None]:
        """For the holder. It ends once the last guest has left."""
        with self._changed:
            self._is_open = True
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._is_open = False
                self._changed.wait_for(lambda: not self._has_guest)

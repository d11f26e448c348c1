"""One writer at a time on a Lite behind a URL, which has no lock of its own and would lose rows.

Each writer that wants a turn makes an empty database as its ticket, and goes ahead once it lists no
other. Tickets are named by the time of asking, and a later one gives way to an earlier.

Collections would not do as tickets. To list those, Lite opens each one, which collides with another
process that is making or dropping it. A database appears in one rename, and listing opens nothing.
"""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ntk_core._errors import MilvusError
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.errors import RefusedError
from ntk_core._milvus.schema import helper_prefix

_BEAT = "ntk.beat"
_BEAT_SECONDS = 2.0
_DEAD_AFTER_SECONDS = 20.0
_POLL_SECONDS = 0.005


@contextmanager
def lease(connection: Connection, collection: str) -> Iterator[None]:
    queue = _Queue(connection, helper_prefix("turn", f"{connection.database[1]}.{collection}"))
    place = f"{queue.prefix}{time.time_ns():020}"
    while True:
        name = f"{place}_{uuid.uuid4().hex}"
        while any(other < name for other in queue.tickets()):
            time.sleep(_POLL_SECONDS)
        with _ticket(connection, name):
            while (tickets := queue.tickets()) and len(tickets) > 1 and min(tickets) == name:
                time.sleep(_POLL_SECONDS)
            if tickets == [name]:
                yield
                if name not in connection.call("list_databases"):
                    raise MilvusError(
                        "This process stalled while writing, and another took its turn. Repeat "
                        "the write."
                    )
                return


@contextmanager
def _ticket(connection: Connection, name: str) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(_BEAT_SECONDS):
            with suppress(MilvusError):
                connection.call("alter_database_properties", name, {_BEAT: uuid.uuid4().hex})

    connection.call("create_database", name)
    heart = threading.Thread(target=beat, name="ntk-lease", daemon=True)
    heart.start()
    try:
        yield
    finally:
        finished.set()
        heart.join()
        with suppress(RefusedError):  # another writer took this one for dead
            connection.call("drop_database", name)


class _Queue:
    def __init__(self, connection: Connection, prefix: str) -> None:
        self._connection, self.prefix = connection, prefix
        self._last_beat: dict[str, tuple[str | None, float]] = {}

    def tickets(self) -> list[str]:
        """Those of living writers. A killed one's stops beating, and is thrown away."""
        names = self._connection.call("list_databases")
        return [name for name in names if name.startswith(self.prefix) and self._is_alive(name)]

    def _is_alive(self, name: str) -> bool:
        beat, since = self._last_beat.setdefault(name, (None, time.monotonic()))
        if time.monotonic() - since < _DEAD_AFTER_SECONDS / 2:
            return True
        with suppress(RefusedError):  # it has just gone
            latest = self._connection.call("describe_database", name).get(_BEAT, "")
            if latest != beat:
                self._last_beat[name] = latest, time.monotonic()
                return True
            self._connection.call("drop_database", name)
        return False

"""One collection: opening it, making it, and keeping up with what others do to it."""

import itertools
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from copy import copy
from dataclasses import replace
from weakref import WeakValueDictionary

from ntk_core._data.changes import Changes
from ntk_core._data.fields import Fields
from ntk_core._data.folders import NO_FOLDERS, Folders
from ntk_core._data.rows import Row
from ntk_core._data.vectors import Embedder
from ntk_core._errors import ConfigMismatchError, NotFoundError
from ntk_core._flow import Flow, wait
from ntk_core._milvus.companion import Companion
from ntk_core._milvus.companion_rows import create_companion, waiting_for
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.errors import (
    NotAllowedError,
    RefusedError,
    ReplacedError,
)
from ntk_core._milvus.layout import Layout, ReadOptions
from ntk_core._milvus.lite import swap
from ntk_core._milvus.lite.layout import LiteLayout
from ntk_core._milvus.lite.lease import lease
from ntk_core._milvus.schema import Blueprint, Description, checked_name
from ntk_core._milvus.server.layout import ServerLayout
from ntk_core._milvus.server_options import ServerOptions
from ntk_core._milvus.settings import COMPANION, DEFAULT_ANALYZER, Settings
from ntk_core._milvus.turns import Turns, WriteKind, WriteLock

UNFINISHED = "unfinished:"
NO_CHANGES = Changes()


class _Shared:
    """What every handle on one collection has in common, within this process."""

    def __init__(self) -> None:
        self.write_lock = WriteLock()
        self.writer: int | None = None  # the thread that holds it
        self.turns = Turns()  # around describing, and on Lite around every call
        self.counter = itertools.count()
        self.writes = next(self.counter)  # changes after every write, for caches to notice
        self.layout: Layout | None = None
        self.companion: Companion | None = None
        self.waiting: Companion | None = None  # for the collection to be made


_shared: WeakValueDictionary[tuple[object, ...], _Shared] = WeakValueDictionary()
_sharing = threading.Lock()


class Collection:
    """A handle on a collection.

    `wanted` is what its user expects it to remember. With `creates`, the first write makes it.
    Methods that are not flows block.
    """

    def __init__(
        self,
        connection: Connection,
        name: str,
        wanted: Settings | None = None,
        options: ReadOptions | None = None,
        *,
        creates: bool = False,
        terms_column: str | None = None,
        is_copy_target: bool = False,
        server: ServerOptions | None = None,
    ) -> None:
        connection.require_supported()
        self.connection, self.name = connection, checked_name(name, "A collection's name")
        self.wanted, self.options = wanted or Settings(), options or ReadOptions()
        self._creates, self._terms_column = creates, terms_column
        self._is_copy_target, self._server = is_copy_target, server or ServerOptions()
        self._engine = engine_of(connection)
        self._checked: tuple[Settings, Settings] | None = None
        with _sharing:
            key = (os.getpid(), *connection.database, name)
            self._shared = _shared.setdefault(key, _Shared())
        if connection.is_lite and swap.leftovers(connection, name):
            with self.exclusive_access():
                swap.recover(connection, name)
        if self.reopen() is None and self.wanted.generation is None:
            self.wanted = replace(self.wanted, generation="")
        if self.companion is not None and self.companion.in_memory is not None:
            with suppress(ConfigMismatchError):  # reads will raise it, and drop() must not
                self.companion.require(connection)

    # What the collection is

    @property
    def layout(self) -> Layout | None:
        """None until the collection is known to exist."""
        layout = self._shared.layout
        if layout and not self._is_copy_target and (layout.copy_note or "").startswith(UNFINISHED):
            raise ConfigMismatchError(
                f"The copy into {self.name!r} has not finished. Run copy_collection again."
            )
        return layout

    @property
    def companion(self) -> Companion | None:
        return self._shared.companion

    @property
    def folders(self) -> Folders:
        """As they were last seen, which `changes_for_reading` brings up to date."""
        companion = self.companion
        return companion.folders if companion else NO_FOLDERS

    @property
    def unused_keys(self) -> frozenset[str]:
        """As last seen, like `folders`."""
        companion = self.companion
        return companion.unused_keys if companion else frozenset()

    @property
    def fields(self) -> Fields:
        return self.settings().fields

    @property
    def known_fields(self) -> Fields:
        """Like `fields`, but it never raises."""
        layout = self._shared.layout
        return {**(layout.settings.fields if layout else {}), **self.wanted.fields}

    def expecting(self, wanted: Settings) -> "Collection":
        """Another handle on the same collection, for a user that expects other settings."""
        handle, layout = copy(self), self._shared.layout
        generation = wanted.generation or (layout.settings.generation if layout else "")
        handle.wanted, handle._checked = replace(wanted, generation=generation), None
        return handle

    def settings(self) -> Settings:
        """What the collection remembers, and what `wanted` adds. Raises if the two disagree."""
        if (layout := self.layout) is None:
            return self.wanted
        remembered, checked = layout.settings, self._checked
        if checked is None or checked[0] is not remembered:
            checked = self._checked = remembered, remembered.joined(self.wanted, self.name)
            if not self.wanted.generation:
                self.wanted = replace(self.wanted, generation=remembered.generation)
        return checked[1]

    def reopen(self) -> Layout | None:
        """Ask Milvus again, since another process may have changed or replaced the collection."""
        self.connection.check_usable()
        with self._shared.turns.take():
            self._describe()
        self.settings()
        return self.layout

    def _describe(self) -> None:
        connection, shared = self.connection, self._shared
        try:
            description = Description(self.name, connection.call("describe_collection", self.name))
        except RefusedError:
            if connection.call("has_collection", self.name):
                raise
            shared.layout = shared.companion = None
            return
        # The companion comes first: no thread may see a layout without the changes that it has.
        if (companion := description.properties.get(COMPANION)) is None:
            shared.companion = None
        elif shared.companion is None or shared.companion.name != companion:
            shared.companion = Companion(connection, companion, self._engine.value)
        if shared.layout is not None and shared.layout.identity == description.identity:
            shared.layout.refresh(description)
        else:
            connection.forget_schema(self.name)
            shared.layout = self._engine(connection, description, self._terms_column, shared.turns)

    def current(self) -> Layout | None:
        """The layout, or None if this is a store that nothing has been written to yet."""
        return self._required(self.layout or self.reopen())

    def opened(self) -> Flow[Layout | None]:
        """`current`, as a flow."""
        layout = self.layout
        if layout and layout.may_have_changed(self.connection):
            yield from wait(layout.probe, self.connection)
        return layout or (yield from wait(self.current))

    def _required(self, layout: Layout | None) -> Layout | None:
        if layout is None and not self._creates:
            raise NotFoundError(f"There is no collection {self.name!r}; call create_collection.")
        return layout

    def require_current(self, layout: Layout) -> None:
        if self.layout is not layout:
            raise ReplacedError(f"Collection {self.name!r} was replaced during this call.")
        self.settings()

    def require_layout_2(self, what: str) -> None:
        if self.layout is not None and self.layout.version == 1:
            raise ConfigMismatchError(
                f"Collection {self.name!r} is in an older format (layout 1), which does not "
                f"support {what}. Upgrade it with copy_collection()."
            )

    # Changing it

    @contextmanager
    def exclusive_access(
        self, write_kind: WriteKind = WriteKind.LONG, *, is_resumed: bool = False
    ) -> Iterator[None]:
        """Keeps out this process's other writers and, on a Lite behind a URL, all others too.

        Between the steps of one write, no other process can have changed an embedded Lite.
        """
        connection, shared = self.connection, self._shared
        connection.check_usable()  # in a forked child, the lock may be held for ever
        with ExitStack() as held:
            may_be_guest = write_kind is WriteKind.GUEST and not connection.is_served_lite
            is_guest = held.enter_context(shared.write_lock.held(may_be_guest=may_be_guest))
            if connection.is_served_lite:
                held.enter_context(lease(connection, self.name))
            if write_kind is not WriteKind.LONG and connection.is_embedded:
                held.enter_context(shared.turns.take(is_urgent=True))
            shared.writer = threading.get_ident()
            try:
                if (is_resumed or is_guest) and connection.is_embedded and shared.layout:
                    self.settings()
                elif self.reopen() is None and connection.is_lite:
                    swap.recover(connection, self.name)
                    self.reopen()
                yield
            finally:
                shared.writer, shared.writes = None, next(shared.counter)

    def open_to_guests(self) -> AbstractContextManager[None]:
        """Lets brief changes by hand in beside this write, as a server lets in other processes'."""
        return self._shared.write_lock.open_to_guests()

    @property
    def writes(self) -> int | None:
        """A number that changes with every write. None where other processes can write too."""
        return self._shared.writes if self.connection.is_embedded else None

    @property
    def has_one_writer(self) -> bool:
        """Whether `exclusive_access` keeps out other processes. On a server it cannot."""
        return self.connection.is_lite

    @property
    def is_written_by_this_thread(self) -> bool:
        return self._shared.writer == threading.get_ident()

    @property
    def has_had_guests(self) -> bool:
        """Whether another thread may have made a change by hand during this write."""
        return self._shared.write_lock.has_had_guests

    def needs_compacting(self) -> bool:
        """False while another write is under way, which will see to it."""
        layout = self._shared.layout
        return bool(layout and layout.has_many_stale_rows() and not self._shared.write_lock.is_held)

    def create(self, blueprint: Blueprint) -> Layout:
        # On a server it is made now, so that an account that cannot create collections can revoke.
        waiting = self.waiting_companion() if self.connection.is_lite else self.needed_companion()
        if waiting is not None:
            blueprint = replace(blueprint, notes={COMPANION: waiting.name, **blueprint.notes})
        try:
            self._engine.create(self.connection, self.name, blueprint)
        except RefusedError:
            if not self.connection.call("has_collection", self.name):
                raise  # otherwise another process has just made it
        layout = self.reopen()
        assert layout is not None
        self.adopt_or_drop_waiting_companion()
        return layout

    def ready_for(self, dim: int, more: Settings | None = None) -> Layout:
        """The layout for a write, created if need be. The collection remembers `more` too."""

        def settings() -> Settings:
            return self.settings().joined(more, self.name) if more else self.settings()

        layout = self._required(self.layout)
        if layout is None:
            analyzer = self.wanted.analyzer or DEFAULT_ANALYZER
            layout = self.create(
                Blueprint(dim, replace(settings(), analyzer=analyzer), server=self._server)
            )
        check_dimensions(layout, dim)
        try:
            self.remember(layout, settings())
        except NotAllowedError:  # that takes the privilege to create collections
            if not settings().is_safe_to_forget(layout.settings):
                raise NotAllowedError(
                    f"Collection {self.name!r} must remember this store's source_key, "
                    "permissions_from or authorizer. Write to it once with an account that has "
                    "the CreateCollection privilege."
                ) from None
        return layout

    def check_model(self, embedder: Embedder) -> str:
        """Raise if the collection was written with another model. Returns this one's name."""
        name, settings = embedder.current_name(), self.settings()
        if name and name != settings.embedding:
            settings.joined(Settings(embedding=name), self.name)
        return name or ""

    def remember(self, layout: Layout, settings: Settings) -> None:
        """Only what differs is written, so that another process's changes are not undone."""
        if settings != layout.settings:
            old = layout.settings.to_properties(layout.version).items()
            new = dict(settings.to_properties(layout.version).items() - old)
            if new:
                self.connection.call("alter_collection_properties", self.name, new)
            layout.settings = settings

    def needed_companion(self) -> Companion:
        """On Lite it is made at the first folder or change by hand."""
        with self._shared.turns.take():  # or a guest could make a second
            return self._needed_companion()

    def _needed_companion(self) -> Companion:
        if companion := self.companion if self.layout else self.waiting_companion():
            return companion
        name = create_companion(self.connection, self.name)
        if self.layout is None:
            return self._waiting(name)
        companion = self.attach(name)
        companion.mark_adopted(self.connection)
        return companion

    def attach(self, companion: str) -> Companion:
        self.connection.call("alter_collection_properties", self.name, {COMPANION: companion})
        self.reopen()
        assert self.companion is not None
        return self.companion

    def waiting_companion(self) -> Companion | None:
        """Folders can be set before the collection exists. It then takes over their companion."""
        name = None if self.layout else waiting_for(self.connection, self.name)
        return None if name is None else self._waiting(name)

    def adopt_or_drop_waiting_companion(self) -> None:
        """Once the collection exists. Another process may have made it with another companion."""
        waiting, self._shared.waiting = self._shared.waiting, None
        if waiting and self.companion and waiting.name == self.companion.name:
            waiting.mark_adopted(self.connection)
        elif waiting:
            self.connection.call("drop_collection", waiting.name)

    def _waiting(self, name: str) -> Companion:
        if (waiting := self._shared.waiting) is None or waiting.name != name:
            waiting = self._shared.waiting = Companion(self.connection, name, self._engine.value)
        return waiting

    def latest_folders(self) -> Folders:
        if (companion := self.companion) is None and (companion := self.waiting_companion()):
            self.connection.load(companion.name)
        return companion.latest_folders(self.connection) if companion else NO_FOLDERS

    def swap_in_rebuilt(self, old: Layout, new: str) -> None:
        with self._shared.turns.take():  # so that no read finds the name missing
            try:
                swap.swap_in(self.connection, old.real_name, new)
            finally:
                self.reopen()

    def drop(self) -> None:
        companion = self.companion or self.waiting_companion()
        if (layout := self.layout) is not None:
            self.connection.call("drop_collection", layout.real_name)  # which is no alias
        if companion is not None:
            self.connection.call("drop_collection", companion.name)
        self._shared.waiting = None
        self.reopen()

    def changes_for_writing(self, rows: Sequence[Row]) -> Changes:
        companion = self.companion
        return companion.for_writing(self.connection, rows) if companion and rows else Changes()


def engine_of(connection: Connection) -> type[Layout]:
    return LiteLayout if connection.is_lite else ServerLayout


def check_dimensions(layout: Layout, dim: int) -> None:
    if dim != layout.dim:
        raise ConfigMismatchError(
            f"Collection {layout.name!r} holds vectors of {layout.dim} dimensions, and this "
            f"one has {dim}. Use the embedding model that it was written with."
        )

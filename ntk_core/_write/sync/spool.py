"""Values that wait on disk, so that a sync of any size takes little memory."""

import pickle
from collections.abc import Hashable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Any

from ntk_core._errors import ChunkError, wrap_errors

_BYTES_IN_MEMORY = 2**24


class Spool:
    """Lists of values by key. The file has no name, so only this object ever reads it."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._offsets: dict[Hashable, list[int]] = {}
        self._size = 0

    def __contains__(self, key: Hashable) -> bool:
        return key in self._offsets

    def add(self, key: Hashable, value: Any) -> None:
        self._offsets.setdefault(key, []).append(self._size)
        with wrap_errors(ChunkError, "Setting a chunk aside in a temporary file"):
            if self._file.tell() != self._size:  # seeking would empty the file's buffer
                self._file.seek(self._size)
            self._size += self._file.write(pickle.dumps(value))

    def read(self, key: Hashable) -> Iterator[Any]:
        for offset in self._offsets.get(key, ()):
            self._file.seek(offset)
            yield pickle.load(self._file)

    def close(self) -> None:
        self._file.close()

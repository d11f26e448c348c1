"""pymilvus logs each failure with its traceback and filter. During ntk's own calls it does not."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_held: ContextVar[list[logging.LogRecord] | None] = ContextVar("ntk_held_logs", default=None)


@contextmanager
def quiet() -> Iterator[list[logging.LogRecord]]:
    """Hold back what is logged inside the block. Other users of pymilvus are not affected."""
    records: list[logging.LogRecord] = []
    token = _held.set(records)
    try:
        yield records
    finally:
        _held.reset(token)


def _hold(record: logging.LogRecord) -> bool:
    records = _held.get()
    if records is not None:
        records.append(record)
    return records is None


for _name in (
    "milvus_lite.server_manager",
    "pymilvus.client.connection_manager",
    "pymilvus.client.grpc_handler",
    "pymilvus.decorators",
):
    logging.getLogger(_name).addFilter(_hold)

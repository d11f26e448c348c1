"""The one place that reads Milvus's error texts."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import grpc
from pymilvus import MilvusException

from ntk_core._errors import MilvusError
from ntk_core._milvus.quiet import quiet

NO_SUCH_COLUMN = "ntk_no_such_column"
_TERM = re.compile(r"(\x1f|\\x1f|\\u001f)[si]:[^\"'\]]*")
_BUSY = re.compile(
    "not fully loaded|on recovering|service (not ready|unavailable)|too many concurrent"
    "|(channel|replica|node) not (available|found)|no available shard|fail to get shard leaders"
)
_CHAIN_FAILURES = {
    "$score contains": "a score overflowed, which a server refuses",
    "unsupported ID type": "Milvus 3.0.0 cannot rank a search that finds nothing",
}


class RefusedError(MilvusError):
    """Milvus understood the request, and would not or could not carry it out."""


class NotAllowedError(MilvusError):
    """The account lacks a privilege, or the token is wrong."""


class UnreachableError(MilvusError):
    """No server answered. The next one to do so may be of another version."""


class BusyError(MilvusError):
    """The server is starting, moving data or limiting its rate. The same call may work later."""


class NotLoadedError(BusyError):
    """Somebody has released the collection."""


class TooLargeError(MilvusError):
    """The answer would not fit in one message."""


class TooManyQueriesError(RefusedError):
    """Zilliz's smaller plans take ten queries in a call."""


class TooManyHitsError(RefusedError):
    """A server's cap on hits can be set lower than Milvus's own, and Zilliz's is."""

    cap = 0
    """As the server gave it, or 0."""


class NoSuchColumnError(RefusedError):
    """A chain read NO_SUCH_COLUMN, and the server noticed."""


class ChainFailedError(RefusedError):
    """The server could not finish a chain that can run in this process."""

    why = ""


class ReplacedError(MilvusError):
    """The collection's name has come to mean another collection. A read should start again."""


@contextmanager
def translated(action: str, token: str, uri: str) -> Iterator[None]:
    """Turn pymilvus's errors into ours, with no secret in them."""
    try:
        with quiet():
            yield
    except (MilvusException, grpc.RpcError, asyncio.TimeoutError) as error:
        raise _explained(action, error, token, uri) from None


def cannot_open(path: str, cause: BaseException | None) -> MilvusError:
    if type(cause).__name__ == "DataDirLockedError":
        return MilvusError(
            f"Another process has {path} open, and Milvus Lite allows only one. Close the store "
            f"there. For several workers, run `milvus-lite server --data-dir {path} --host "
            "127.0.0.1` and give each its URL, or use a Milvus server. Keep that --host, as Lite "
            "has no password. Do not copy the folder: a revocation would reach only one copy."
        )
    return MilvusError(f"Cannot open {path}, which must be a writable folder: {cause}")


def _explained(action: str, error: Any, token: str, uri: str) -> MilvusError:
    detail = str(getattr(error, "message", None) or getattr(error, "details", str)() or "")
    signs = f"{error!r} {error} {error.__cause__}"
    for secret in filter(None, (token, token.partition(":")[2], urlsplit(uri).password)):
        detail = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", detail)
    detail = _TERM.sub("…", detail)[:500]  # Milvus may quote the filter, groups and all
    if re.search("UNAUTHENTICATED|PERMISSION_DENIED", signs):
        return NotAllowedError(
            f"Milvus refused the token for {action}. Check token= and its privileges."
        )
    if action == "connect" or re.search("UNAVAILABLE|Fail connecting", signs):
        return UnreachableError(
            f"Cannot reach Milvus. Check uri=, token=, tls= and that it is up: {detail}"
        )
    if "rate limit" in detail:
        return BusyError(f"Milvus's rate limit held up {action}. Slow down, or raise its quota.")
    if re.search("DEADLINE_EXCEEDED|TimeoutError|Retry timeout", signs):
        return MilvusError(f"Milvus did not answer {action} in time. Check it, or raise timeout=.")
    message = f"Milvus failed to {action}: {detail}"
    if re.search("RESOURCE_EXHAUSTED|exceed the (limit size|maxOutputSize)", signs):
        return TooLargeError(message)
    if "collection not loaded" in detail:
        return NotLoadedError(message)
    return BusyError(message) if _BUSY.search(detail) else _refusal(message)


def _refusal(message: str) -> RefusedError:
    for sign, why in _CHAIN_FAILURES.items():
        if sign in message:
            failure = ChainFailedError(message)
            failure.why = why
            return failure
    if "nq [" in message:
        return TooManyQueriesError(message)
    if "topk" in message.lower():
        too_many = TooManyHitsError(message)
        too_many.cap = int(stated[1]) if (stated := re.search(r"\[1, ?(\d+)\]", message)) else 0
        return too_many
    return NoSuchColumnError(message) if NO_SUCH_COLUMN in message else RefusedError(message)

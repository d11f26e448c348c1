"""Logic written once, run with or without asyncio.

A flow is a generator. Where it has to wait it yields what it is waiting for, and `run` or `arun`
does the waiting and sends back the outcomes.
"""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable, Coroutine, Generator, Hashable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import Context, copy_context
from dataclasses import dataclass, replace
from functools import cache, wraps
from operator import length_hint
from typing import Any, ParamSpec, TypeAlias, TypeVar

T = TypeVar("T")
P = ParamSpec("P")
_THREADS = 8


@dataclass(frozen=True, slots=True)
class Wait:
    blocking: Callable[..., Any]
    native: Callable[..., Awaitable[Any]] | None  # without one, `arun` uses a thread
    args: tuple[Any, ...]
    pool: Hashable = None  # waits in one pool each take a list, and `together` joins the lists


Flow: TypeAlias = Generator[list[Wait], list[Any], T]


def wait(
    blocking: Callable[..., T],
    *args: Any,
    native: Callable[..., Awaitable[T]] | None = None,
    pool: Hashable = None,
) -> Flow[T]:
    [outcome] = yield [Wait(blocking, native, args, pool)]
    return unwrap(outcome)  # type: ignore[no-any-return]


def wait_on_user(function: Callable[..., Any], *args: Any) -> Flow[Any]:
    """Call a function of the user's, and await what it returns if that is awaitable."""
    is_async = inspect.iscoroutinefunction(function)
    result = function(*args) if is_async else (yield from wait(function, *args))
    if not inspect.isawaitable(result):
        return result

    async def awaited() -> Any:
        return await result

    return (yield from wait(lambda: in_background(awaited()).result(), native=awaited))


def wait_to_the_end(blocking: Callable[..., T], *args: Any) -> Flow[T]:
    """Like `wait`, but a cancelled task lets it finish, so no write lands after its caller left."""

    async def uninterrupted(*args: Any) -> T:
        thread = asyncio.ensure_future(asyncio.to_thread(_attempt, Wait(blocking, None, args)))
        cancelled = None
        while not thread.done():
            try:
                await asyncio.shield(thread)
            except asyncio.CancelledError as error:
                cancelled = error
        if cancelled:
            raise cancelled
        return unwrap(thread.result())  # type: ignore[no-any-return]

    return wait(blocking, *args, native=uninterrupted)


def unwrap(outcome: T | Exception) -> T:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def together(flows: Sequence[Flow[T]]) -> Flow[list[T | Exception]]:
    """Run flows side by side, and give each one's result or error."""
    results: list[Any] = [None] * len(flows)
    replies: dict[int, Any] = dict.fromkeys(range(len(flows)))
    while True:
        waiting: dict[int, list[Wait]] = {}
        for position, reply in replies.items():
            try:
                waiting[position] = flows[position].send(reply)
            except StopIteration as stop:
                results[position] = stop.value
            except Exception as error:
                results[position] = error
        if not waiting:
            return results
        outcomes = iter((yield from _pooled([w for waits in waiting.values() for w in waits])))
        replies = {position: [next(outcomes) for _ in waits] for position, waits in waiting.items()}


def _pooled(waits: list[Wait]) -> Flow[list[Any]]:
    pools: dict[Hashable, list[int]] = {}
    for position, one in enumerate(waits):
        pools.setdefault(position if one.pool is None else one.pool, []).append(position)

    def join(members: list[int]) -> Wait:
        if len(members) == 1:
            return waits[members[0]]
        return replace(waits[members[0]], args=([x for m in members for x in waits[m].args[0]],))

    joined = yield [join(members) for members in pools.values()]
    outcomes: list[Any] = [None] * len(waits)
    for members, outcome in zip(pools.values(), joined, strict=True):
        for member in members:
            if len(members) == 1 or isinstance(outcome, Exception):
                outcomes[member] = outcome
            else:
                share = len(waits[member].args[0])
                outcomes[member], outcome = outcome[:share], outcome[share:]
    return outcomes


def run(flow: Flow[T]) -> T:
    outcomes: Any = None
    while True:
        try:
            waits = flow.send(outcomes)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        outcomes = [_attempt(waits[0])] if len(waits) == 1 else _in_threads(waits)


def _in_threads(waits: list[Wait]) -> list[Any]:
    """The first runs in this thread. Quick waits are all done before many threads have started."""
    outcomes: list[Any] = [None] * len(waits)
    first, *others = [(position, copy_context()) for position in range(len(waits))]
    queue = iter(others)

    def work(jobs: Iterable[tuple[int, Context]]) -> None:
        for position, context in jobs:
            outcomes[position] = context.run(_attempt, waits[position])

    with ThreadPoolExecutor(_THREADS) as threads:
        helpers: list[Future[None]] = []
        while len(helpers) < min(_THREADS, len(others)) and length_hint(queue):
            helpers.append(threads.submit(work, queue))
        work([first])
        for helper in helpers:
            helper.result()
    return outcomes


async def arun(flow: Flow[T]) -> T:
    outcomes: Any = None
    while True:
        try:
            first, *others = flow.send(outcomes)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        if others:
            attempts = map(_aattempt, (first, *others))
            outcomes = await asyncio.gather(*attempts, return_exceptions=True)
        else:
            outcomes = [await _aattempt(first)]


def _attempt(one: Wait) -> Any:
    try:
        return one.blocking(*one.args)
    except Exception as error:
        return error


async def _aattempt(one: Wait) -> Any:
    if one.native is None:
        return await asyncio.to_thread(_attempt, one)
    try:
        return await one.native(*one.args)
    except Exception as error:
        return error


def twins(flow: Callable[P, Flow[T]]) -> tuple[Callable[P, T], Callable[P, Coroutine[Any, Any, T]]]:
    """The blocking and the async method for one flow: `count, acount = twins(_count)`."""

    @wraps(flow)
    def blocking(*args: P.args, **kwargs: P.kwargs) -> T:
        return run(flow(*args, **kwargs))

    @wraps(flow)
    async def awaitable(*args: P.args, **kwargs: P.kwargs) -> T:
        return await arun(flow(*args, **kwargs))

    blocking.__name__ = flow.__name__.lstrip("_")
    awaitable.__name__ = "a" + blocking.__name__
    return blocking, awaitable


def in_background(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    """Run on ntk's own event loop, which outlives any loop of the caller's."""
    with _starting:
        loop = _background_loop()
    return asyncio.run_coroutine_threadsafe(coroutine, loop)


_starting = threading.Lock()


@cache
def _background_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="ntk-async", daemon=True).start()
    return loop

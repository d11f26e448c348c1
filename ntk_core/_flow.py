"""Logic written once, run with or without asyncio.

A flow is a generator. Where it has to wait it yields what it is waiting for, and `run` or `arun`
does the waiting and sends back the outcomes.
"""

import asyncio
import inspect
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine, Generator, Hashable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context, copy_context
from dataclasses import dataclass, replace
from functools import cache
from operator import length_hint
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
INTERRUPTIONS = (KeyboardInterrupt, asyncio.CancelledError)
_THREADS = 8
_ASYNC_THREADS = 256  # made as needed. Writes wait for locks, and must not keep reads out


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


def at_once(outcome: T | Exception) -> Flow[T]:
    """A flow that waits for nothing."""
    yield from ()
    return unwrap(outcome)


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
    """Like `wait`, but Ctrl-C or a cancellation takes effect only once the call has finished.

    Otherwise a write could land after its caller had gone on to revoke or delete the same chunk.
    """
    call = Wait(blocking, None, args)

    def despite_ctrl_c() -> T:
        if threading.current_thread() is not threading.main_thread():  # which alone gets signals
            return blocking(*args)
        return unwrap(_in_a_thread_to_the_end(call))  # type: ignore[no-any-return]

    async def despite_cancellation() -> T:
        # Not a task, which the loop would cancel as it shuts down.
        thread = in_thread(_attempt, call)
        cancelled = None
        while not thread.done():
            try:
                await asyncio.shield(thread)
            except asyncio.CancelledError as error:
                cancelled = error
        if cancelled:
            raise cancelled
        return unwrap(thread.result())  # type: ignore[no-any-return]

    return wait(despite_ctrl_c, native=despite_cancellation)


def _in_a_thread_to_the_end(call: Wait) -> Any:
    outcome: Future[Any] = Future()

    def work() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(_attempt(call))
            except BaseException as error:
                outcome.set_exception(error)

    try:
        threading.Thread(target=copy_context().run, args=(work,), name="ntk-write").start()
        return outcome.result()
    except BaseException:
        outcome.cancel()  # which succeeds only if the call has not begun
        while not outcome.done():
            with suppress(KeyboardInterrupt):
                outcome.exception()
        raise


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
    """Run a flow in this thread. Ctrl-C is raised inside the flow, so that it can clean up."""
    step: Callable[[Any], list[Wait]] = flow.send
    reply: Any = None
    while True:
        try:
            waits = step(reply)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        try:
            step, reply = flow.send, [_attempt(waits[0])] if len(waits) == 1 else _in_threads(waits)
        except KeyboardInterrupt as interruption:
            step, reply = flow.throw, interruption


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
    """Run a flow on the event loop. A cancellation is raised inside the flow, like Ctrl-C."""
    step: Callable[[Any], list[Wait]] = flow.send
    reply: Any = None
    while True:
        try:
            waits = step(reply)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        try:
            if len(waits) == 1:
                reply = [await _aattempt(waits[0])]
            else:
                reply = await asyncio.gather(*map(_aattempt, waits), return_exceptions=True)
            step = flow.send
        except asyncio.CancelledError as interruption:
            step, reply = flow.throw, interruption


def _attempt(one: Wait) -> Any:
    try:
        return one.blocking(*one.args)
    except Exception as error:
        return error


async def _aattempt(one: Wait) -> Any:
    if one.native is None:
        return await in_thread(_attempt, one)
    try:
        return await one.native(*one.args)
    except Exception as error:
        return error


def in_thread(blocking: Callable[..., T], *args: Any) -> "asyncio.Future[T]":
    """Like `asyncio.to_thread`, but it leaves the loop's own executor to the application."""
    threads = _threads_of(os.getpid())
    return asyncio.get_running_loop().run_in_executor(threads, copy_context().run, blocking, *args)


@cache
def _threads_of(process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_ASYNC_THREADS, "ntk")


def in_background(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    """Run on ntk's own event loop, which outlives any loop of the caller's."""
    return asyncio.run_coroutine_threadsafe(coroutine, _background_loop())


# By process id: a forked child has its parent's loop, but not the thread that runs it.
_loops: dict[int, asyncio.AbstractEventLoop] = {}


def _background_loop() -> asyncio.AbstractEventLoop:
    if os.getpid() not in _loops:
        loop = asyncio.new_event_loop()
        if _loops.setdefault(os.getpid(), loop) is loop:
            threading.Thread(target=loop.run_forever, name="ntk-async", daemon=True).start()
        else:  # another thread got there first
            loop.close()
    return _loops[os.getpid()]

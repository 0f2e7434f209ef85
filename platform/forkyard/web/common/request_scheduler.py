"""Decides where a request is worked on: in a thread, or in a process of low priority.

Threads share one interpreter, so a request that computes for seconds slows all the others. A caller
who has taken too much processor time is queued, and answered by another process.
"""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import get_context
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from forkyard.errors import Refusal, Unavailable
from forkyard.storage.tenant_lock import TooMuchAtOnce
from forkyard.web.common.middleware import send_response
from forkyard.web.common.problems import refused
from forkyard.web.common.request_token import TOKEN_KEY, RequestToken
from forkyard.web.common.wsgi_bridge import PlainResponse, Scope, call_django, load_everything

T = TypeVar("T")

# Threads are made as needed. Under load, most only wait for a copy or for a tenant lock.
MAX_THREADS = 2000
# Threads that all want the interpreter spend its time on handing it over. So only this many start
# at once, and one that takes longer than this is taken to be waiting, and makes room for another.
STARTING_AT_ONCE = 4
STARTING_SECONDS = 0.025
# A caller's further tool calls are queued, so that a burst can't take threads before it is charged.
MAX_CALLS_AT_ONCE = 2
ALLOWANCE_SECONDS = 0.5
MAX_OWED_SECONDS = 5
FORGIVEN_PER_SECOND = 0.25
CALLERS_KEPT = 10_000
NICENESS = 10


class CpuUsage:
    """The processor time that each caller has taken. It is forgiven at a steady rate."""

    def __init__(self) -> None:
        self._cleared_at: dict[str, float] = {}

    def over_allowance(self, caller: str) -> bool:
        return self._owed(caller) > ALLOWANCE_SECONDS

    def charge(self, caller: str, seconds: float) -> None:
        now, owed = time.monotonic(), min(self._owed(caller) + seconds, MAX_OWED_SECONDS)
        if len(self._cleared_at) >= CALLERS_KEPT:
            self._cleared_at = {each: at for each, at in self._cleared_at.items() if at > now}
        self._cleared_at[caller] = now + owed / FORGIVEN_PER_SECOND

    def _owed(self, caller: str) -> float:
        return max(self._cleared_at.get(caller, 0) - time.monotonic(), 0) * FORGIVEN_PER_SECOND


class LowPriorityPool:
    """Its process starts when first needed. Until it is ready, requests stay in threads."""

    def __init__(self) -> None:
        self._started: tuple[ProcessPoolExecutor, Future[None]] | None = None

    def is_ready(self) -> bool:
        if self._started is None:
            # It lowers its priority first, since loading takes seconds.
            process = ProcessPoolExecutor(1, get_context("spawn"), os.nice, (NICENESS,))
            self._started = process, process.submit(load_everything)
        return self._started[1].done()

    async def run(self, work: Callable[[], T]) -> T:
        started = self._started
        assert started is not None
        try:
            return await asyncio.wrap_future(started[0].submit(work))
        except BrokenExecutor:
            if self._started is started:
                self._started = None
            detail = "The process that had this request ended. Send it again."
            raise Unavailable(detail, code="interrupted", retry_after=1) from None


@dataclass
class _InProgress:
    count: int = 0
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)


class RequestScheduler:
    """An ASGI application. It expects the whole body in one message, as `BodyLimit` sends it."""

    def __init__(self, wait_seconds: int) -> None:
        self._wait_seconds = wait_seconds
        self._threads = ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="request")
        self._starting = asyncio.Semaphore(STARTING_AT_ONCE)
        self._pool = LowPriorityPool()
        self._usage = CpuUsage()
        self._callers: WeakValueDictionary[str, _InProgress] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Any, send: Any) -> None:
        try:
            status, headers, content = await self._respond(scope, (await receive())["body"])
        except Refusal as refusal:
            await send_response(send, refused(refusal))
        else:
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await send({"type": "http.response.body", "body": content})

    async def _respond(self, scope: Scope, body: bytes) -> PlainResponse:
        sent = {name: value.decode("latin-1") for name, value in scope["headers"]}
        token = RequestToken.parse(sent.get(b"authorization", ""), sent.get(b"cookie", ""))
        work, path = partial(call_django, scope | {TOKEN_KEY: token}, body), scope["path"]
        charged_to = token.value if path.startswith("/api/v1/sandboxes/") else ""
        return await self.run(charged_to, work, is_tool_call="/tools/" in path)

    async def run(self, token: str, work: Callable[[], T], *, is_tool_call: bool = False) -> T:
        """Do the work, which must be picklable. Without a token, it goes straight to a thread."""
        if not token:
            return (await self._in_thread(work))[0]
        caller = self._callers.setdefault(token, _InProgress())
        is_burst = is_tool_call and caller.count >= MAX_CALLS_AT_ONCE
        caller.count += 1
        try:
            if not (is_burst or self._usage.over_allowance(token)):
                return await self._charged(token, work)
            async with self._queued(caller.queue):
                return await self._charged(token, work)
        finally:
            caller.count -= 1

    @asynccontextmanager
    async def _queued(self, queue: asyncio.Lock) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._wait_seconds):
                await queue.acquire()
        except TimeoutError:
            raise TooMuchAtOnce(self._wait_seconds) from None
        try:
            yield
        finally:
            queue.release()

    async def _charged(self, token: str, work: Callable[[], T]) -> T:
        if self._usage.over_allowance(token) and self._pool.is_ready():
            # Wall time, since a starved process gets little CPU however much its caller asks for.
            started, done = time.monotonic(), await self._pool.run(work)
            seconds = time.monotonic() - started
        else:
            was_over, (done, seconds) = (
                self._usage.over_allowance(token),
                await self._in_thread(work),
            )
            if was_over:
                # Until that process is ready, a pause keeps the caller to its share of this one.
                await asyncio.sleep(min(seconds / FORGIVEN_PER_SECOND, MAX_OWED_SECONDS))
        self._usage.charge(token, seconds)
        return done

    async def _in_thread(self, work: Callable[[], T]) -> tuple[T, float]:
        def timed() -> tuple[T, float]:
            started = time.thread_time()
            return work(), time.thread_time() - started

        async with self._starting:
            done = asyncio.wrap_future(self._threads.submit(timed))
            await asyncio.wait([done], timeout=STARTING_SECONDS)
        return await done

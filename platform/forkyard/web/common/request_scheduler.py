"""Where a request is worked on: in a thread, or in the slow lane.

Threads share one interpreter, so a request that computes for seconds slows all the others. A
caller who takes more than a share of it is answered by a process of low priority instead.
"""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from django.http.cookie import parse_cookie

from forkyard.engines.process import cores
from forkyard.errors import Refusal, Unavailable
from forkyard.storage.tenant_lock import TooMuchAtOnce
from forkyard.web.common.callers import COOKIE
from forkyard.web.common.middleware import send_response
from forkyard.web.common.problems import refused
from forkyard.web.common.wsgi_bridge import Answered, Scope, answer, load_everything

T = TypeVar("T")

# They are made as needed. Most of a crowd's would only wait, for a copy or for their turn.
MAX_THREADS = 2000
ALLOWANCE_SECONDS = 1
MAX_OWED_SECONDS = 5
FORGIVEN_A_SECOND = 0.25
DEBTS_KEPT = 10_000
NICENESS = 10


class Debts:
    """The processor time that each caller has taken, which is forgiven little by little."""

    def __init__(self) -> None:
        self._cleared_at: dict[str, float] = {}

    def over_allowance(self, caller: str) -> bool:
        return self._owed(caller) > ALLOWANCE_SECONDS

    def charge(self, caller: str, seconds: float) -> None:
        now, owed = time.monotonic(), min(self._owed(caller) + seconds, MAX_OWED_SECONDS)
        if len(self._cleared_at) >= DEBTS_KEPT:
            self._cleared_at = {each: at for each, at in self._cleared_at.items() if at > now}
        self._cleared_at[caller] = now + owed / FORGIVEN_A_SECOND

    def _owed(self, caller: str) -> float:
        return max(self._cleared_at.get(caller, 0) - time.monotonic(), 0) * FORGIVEN_A_SECOND


class SlowLane:
    """Its processes start when they are first wanted. Nobody waits for that."""

    def __init__(self) -> None:
        self._started: tuple[ProcessPoolExecutor, Future[None]] | None = None

    def is_open(self) -> bool:
        if self._started is None:
            processes = ProcessPoolExecutor(max(cores() // 2, 1), get_context("spawn"), _start)
            self._started = processes, processes.submit(time.sleep, 0)
        return self._started[1].done()

    async def do(self, work: Callable[[], T]) -> T:
        started = self._started
        assert started is not None
        try:
            return await asyncio.wrap_future(started[0].submit(work))
        except BrokenExecutor:
            if self._started is started:
                self._started = None
            detail = "The process that had this request ended. Send it again."
            raise Unavailable(detail, code="interrupted", retry_after=1) from None


def _start() -> None:
    load_everything()
    os.nice(NICENESS)


class Lanes:
    """It expects the whole body in one message, as `BodyLimit` gives it."""

    def __init__(self, wait_seconds: int) -> None:
        self._wait_seconds = wait_seconds
        self._threads = ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="request")
        self._slow_lane = SlowLane()
        self._debts = Debts()
        self._lines: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Any, send: Any) -> None:
        try:
            status, headers, content = await self._answer(scope, (await receive())["body"])
        except Refusal as refusal:
            await send_response(send, refused(refusal))
        else:
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await send({"type": "http.response.body", "body": content})

    async def _answer(self, scope: Scope, body: bytes) -> Answered:
        caller = _token_of(scope) if scope["path"].startswith("/api/v1/sandboxes/") else ""
        return await self.do(
            caller, partial(answer, scope, body), in_line="/tools/" in scope["path"]
        )

    async def do(self, caller: str, work: Callable[[], T], *, in_line: bool) -> T:
        """The work may go to another process. That of no caller goes to a thread at once."""
        if not caller:
            return (await self._in_thread(work))[0]
        if not (in_line or self._debts.over_allowance(caller)):
            return await self._charged(caller, work)
        # Tool calls take turns anyway. Waiting here takes no thread, and lets each pick its lane.
        line = self._lines.setdefault(caller, asyncio.Lock())
        try:
            async with asyncio.timeout(self._wait_seconds):
                await line.acquire()
        except TimeoutError:
            raise TooMuchAtOnce(self._wait_seconds) from None
        try:
            return await self._charged(caller, work)
        finally:
            line.release()

    async def _charged(self, caller: str, work: Callable[[], T]) -> T:
        if self._debts.over_allowance(caller) and self._slow_lane.is_open():
            # By the clock: a starved process uses little, yet its caller is as demanding as ever.
            started, done = time.monotonic(), await self._slow_lane.do(work)
            seconds = time.monotonic() - started
        else:
            done, seconds = await self._in_thread(work)
        self._debts.charge(caller, seconds)
        return done

    async def _in_thread(self, work: Callable[[], T]) -> tuple[T, float]:
        def timed() -> tuple[T, float]:
            started = time.thread_time()
            return work(), time.thread_time() - started

        return await asyncio.wrap_future(self._threads.submit(timed))


def _token_of(scope: Scope) -> str:
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    scheme, _, token = headers.get(b"authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return str(token.strip())
    return parse_cookie(headers.get(b"cookie", "")).get(COOKIE, "")

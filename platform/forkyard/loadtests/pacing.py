"""Drives clients, flat out or to a timetable, and times them."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from typing import Any

from forkyard.errors import Refusal
from forkyard.graph.errors import StatementFailed
from forkyard.loadtests.records import Kind, Phase, Tick
from forkyard.loadtests.tally import Tally

TICK_SECONDS = 1
PAUSE_AFTER_ERROR_SECONDS = 0.05
# How long a phase may run over, to send what is due and to get its answers.
OVERTIME_SECONDS = 60

Client = Callable[[], Awaitable[object]]
"""Makes one request each time that it is called."""
Clients = Mapping[Kind, Sequence[Client]]


class RequestFailed(Exception):
    pass


class Pacer:
    def __init__(self, on_tick: Callable[[Tick], None]) -> None:
        """`on_tick` is called in a thread, once a second."""
        self.phases: list[Phase] = []
        self.errors: Counter[str] = Counter()
        self._on_tick = on_tick
        self._ticks = 0
        self._began: float | None = None
        self._tally = Tally()

    async def flat_out(self, name: str, clients: Clients, seconds: float) -> Phase:
        """Each client sends as soon as it has its last answer. This finds the highest rate."""
        until = time.perf_counter() + seconds

        async def keep_going(kind: Kind, client: Client) -> None:
            while (now := time.perf_counter()) < until:
                await self._time(kind, client, now)

        jobs = [keep_going(kind, each) for kind in clients for each in clients[kind]]
        return await self._phase(name, jobs, seconds, paced=False)

    async def paced(
        self, name: str, clients: Clients, rates: Mapping[Kind, float], seconds: float
    ) -> Phase:
        """Latency counts from when a request was due, so a stall counts for all it delays."""
        start = time.perf_counter()

        async def keep_to(timetable: Iterable[float], kind: Kind, client: Client) -> None:
            for due in timetable:
                if (early := due - time.perf_counter()) > 0:
                    await asyncio.sleep(early)
                if (now := time.perf_counter()) > start + seconds + OVERTIME_SECONDS / 2:
                    self._tally.record(kind, now - due, "Never sent: the rate was too high")
                else:
                    await self._time(kind, client, min(due, now))

        jobs = []
        for kind, of_kind in clients.items():
            count = math.ceil(rates[kind] * seconds)
            shared = iter([start + seconds * number / count for number in range(count)])
            jobs += [keep_to(shared, kind, each) for each in of_kind]
        return await self._phase(name, jobs, seconds, paced=True)

    async def at_once(self, name: str, kind: Kind, clients: Sequence[Client], limit: int) -> Phase:
        """One request from each, all due now. `limit` is the seconds that the site may take."""
        due = time.perf_counter()
        jobs = [self._time(kind, each, due) for each in clients]
        return await self._phase(name, jobs, 0, paced=True, overtime=limit + OVERTIME_SECONDS)

    async def _time(self, kind: Kind, client: Client, since: float) -> None:
        try:
            await client()
        except (RequestFailed, Refusal, StatementFailed) as error:
            self._tally.record(kind, time.perf_counter() - since, str(error)[:200])
            await asyncio.sleep(PAUSE_AFTER_ERROR_SECONDS)
        else:
            self._tally.record(kind, time.perf_counter() - since)

    async def _phase(
        self,
        name: str,
        jobs: Sequence[Coroutine[Any, Any, None]],
        seconds: float,
        *,
        paced: bool,
        overtime: float = OVERTIME_SECONDS,
    ) -> Phase:
        whole, self._tally = Tally(), Tally()
        self._began = self._began or whole.started
        ended = 0.0

        def note_the_end(_: object) -> None:
            nonlocal ended
            ended = time.perf_counter()

        tasks = [asyncio.create_task(job) for job in jobs]
        (work := asyncio.gather(*tasks)).add_done_callback(note_the_end)
        try:
            while not work.done():
                await asyncio.wait([work], timeout=TICK_SECONDS)
                tally, self._tally = self._tally, Tally()
                whole.add(tally)
                await self._tick(
                    name, tally, self._tally.started, alone=work.done() and not seconds
                )
                if not work.done() and time.perf_counter() > whole.started + seconds + overtime:
                    raise Refusal(f"Requests were unanswered {overtime:g} s after “{name}” ended.")
            await work
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(work, *tasks, return_exceptions=True)
        whole.add(self._tally)
        self.errors += whole.errors
        self.phases.append(whole.as_phase(name, max(ended - whole.started, seconds), paced=paced))
        return self.phases[-1]

    async def _tick(self, phase: str, tally: Tally, now: float, *, alone: bool) -> None:
        seconds = now - tally.started
        # A fraction of a second at a phase's end would only be noise on a chart.
        if seconds < TICK_SECONDS / 2 and not alone:
            return
        self._ticks += 1
        tick = Tick(
            number=self._ticks,
            second=round(now - (self._began or now), 1),
            phase=phase,
            reads_per_s=tally.per_s("read", seconds),
            writes_per_s=tally.per_s("write", seconds),
            opens_per_s=tally.per_s("open", seconds),
            errors=tally.errors.total(),
            latency=tally.latency(),
        )
        await asyncio.to_thread(self._on_tick, tick)

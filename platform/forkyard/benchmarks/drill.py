"""Visitors write and start runs while parts of the site are killed, and nothing may be lost."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle
from typing import Any, TypeVar

from forkyard.core.services import Services
from forkyard.errors import Refusal, Unavailable
from forkyard.kit.scenario import Scenario
from forkyard.loadtests import checker
from forkyard.loadtests.checker import Verdict
from forkyard.loadtests.pacing import RequestFailed
from forkyard.loadtests.site_clients import Refused, SiteClients, site_of
from forkyard.loadtests.tenant_group import Tenant, TenantGroup
from forkyard.runs import journal
from forkyard.runs.records import UNENDED
from forkyard.storage.store import new_id

T = TypeVar("T")
Fault = Callable[[], object]

WRITERS = 4
PAUSE_SECONDS = 0.2
TIMEOUT_SECONDS = 120


@dataclass
class Drill:
    services: Services
    scenario: Scenario
    urls: Sequence[str] = ("",)
    """The hosts that serve the site, where there are several. Visitors are spread over them."""
    writers: int = WRITERS
    written: int = 0
    recovery_seconds: dict[str, float] = field(default_factory=dict)
    """From each fault until the site had passed a whole check again."""
    verdict: Verdict = field(default_factory=Verdict)
    resent: int = 0
    """How many requests had to be sent again."""
    runs: list[str] = field(default_factory=list)
    """The state that each run ended in."""
    runs_unended: int = 0
    forks_left: int = 0

    def run(self, faults: Mapping[str, Fault]) -> None:
        """Cause each fault, in a thread, once the site has recovered from the one before."""
        asyncio.run(self._run_all(faults))

    async def _run_all(self, faults: Mapping[str, Fault]) -> None:
        group, stop = TenantGroup(self.services, new_id(), self.scenario), asyncio.Event()
        runner, prober, *writers = (group.add_with_sandbox() for _ in range(self.writers + 2))

        async def keep_up(work: Callable[[], Awaitable[object]]) -> None:
            while not stop.is_set():
                await work()
                await asyncio.sleep(PAUSE_SECONDS)

        async with AsyncExitStack() as stack:
            sites = [await stack.enter_async_context(site_of(group, url)) for url in self.urls]
            async with asyncio.TaskGroup() as load:
                load.create_task(keep_up(partial(self._run, sites[-1], runner)))
                for tenant, site in zip(writers, cycle(sites)):
                    load.create_task(keep_up(partial(self._write, site, tenant)))
                for name, fault in faults.items():
                    await asyncio.to_thread(fault)
                    failed_at = time.monotonic()
                    for site in sites:
                        await self._check_site(site, prober)
                    self.recovery_seconds[name] = time.monotonic() - failed_at
                stop.set()
            for site in sites:
                await self._retry(partial(site.check_isolation, group.tenants, self.verdict))
        checker.check(group, self.verdict)
        self._count_leftovers()

    async def _check_site(self, site: SiteClients, tenant: Tenant) -> None:
        """A new sandbox, a write, a route that needs MongoDB, and a run up to its first what-if."""
        ask, body = partial(site.ask, tenant), json.dumps({"scenario": self.scenario.id})
        opened = await self._retry(partial(ask, "POST", "/sandboxes", body, new_id()))
        sandbox = f"/sandboxes/{json.loads(opened)['id']}"
        await self._write(site, tenant)
        with suppress(Refused):
            wrong = json.dumps({"code": "AAAAAAAA", "display_name": "Drill"})
            await self._retry(partial(ask, "POST", "/classes/join", wrong))

        def has_forked(run: dict[str, Any]) -> bool:
            return any(step["kind"] == "what_if" and step["answer"] for step in run["steps"])

        for _ in range(3):
            if has_forked(run := await self._run(site, tenant, sandbox, has_forked)):
                break
        else:
            raise Refusal(f"Three runs ended as {run['state']}. {run['reason']}")
        with suppress(Refused):
            await self._retry(partial(ask, "DELETE", sandbox))

    async def _write(self, site: SiteClients, tenant: Tenant) -> None:
        tenant, call = await self._retry(partial(site.next_change, tenant))
        await self._retry(partial(site.change, tenant, call, new_id()))
        self.written += 1

    async def _run(
        self,
        site: SiteClients,
        tenant: Tenant,
        sandbox: str = "",
        enough: Callable[[dict[str, Any]], bool] = lambda _: False,
    ) -> dict[str, Any]:
        ask, sandbox = partial(site.ask, tenant), sandbox or f"/sandboxes/{tenant.sandbox}"
        started = await self._retry(partial(ask, "POST", f"{sandbox}/runs", None, new_id()))
        run: dict[str, Any] = json.loads(started)
        async with asyncio.timeout(self.services.store.config.run_seconds + TIMEOUT_SECONDS):
            while run["state"] in UNENDED:
                if enough(run):
                    return run
                await asyncio.sleep(PAUSE_SECONDS * 2)
                run = json.loads(await self._retry(partial(ask, "GET", f"/runs/{run['id']}")))
        self.runs.append(run["state"])
        return run

    async def _retry(self, request: Callable[[], Awaitable[T]]) -> T:
        """Send it, with the same key, until the site answers with anything but 503."""
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while True:
                try:
                    return await request()
                except (RequestFailed, Unavailable) as error:
                    if isinstance(error, Refused) and error.status != Unavailable.status:
                        raise
                    self.resent += 1
                await asyncio.sleep(PAUSE_SECONDS)

    def _count_leftovers(self) -> None:
        store = self.services.store
        deadline = (
            time.monotonic() + store.config.lease_seconds + store.config.reap_seconds * 3 + 20
        )
        while True:
            self.runs_unended, self.forks_left = (
                len(journal.active(store)),
                len(forks(self.services)),
            )
            if not (self.runs_unended or self.forks_left) or time.monotonic() > deadline:
                return
            time.sleep(PAUSE_SECONDS)


def forks(services: Services) -> list[str]:
    return [each.graph.name for each in services.store.namer.existing() if each.kind == "fork"]

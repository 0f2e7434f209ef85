"""The noisy tenant, who asks for the heaviest work that there is, and a lot of it at once."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from forkyard.loadtests.crowd import Tenant
from forkyard.loadtests.pacing import Client, RequestFailed
from forkyard.loadtests.site_clients import Refused, SiteClients
from forkyard.runs.records import UNENDED

EACH_AT_ONCE = 2
POLL_SECONDS = 0.5


@dataclass
class Noise:
    site: SiteClients
    tenant: Tenant
    calls: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    _for_runs: str = ""

    async def prepare(self) -> None:
        for call in self.site.crowd.workload.burden:
            await self.site.change(self.tenant, call)
        # A run would end at once in a sandbox that is written to meanwhile.
        self._for_runs = await asyncio.to_thread(self.site.crowd.open_for, self.tenant)

    @asynccontextmanager
    async def made(self) -> AsyncIterator[None]:
        """Heavy reads, writes to the same graph, digests of it and runs, all without a pause."""
        site, tenant, stop = self.site, self.tenant, asyncio.Event()

        async def keep_up(client: Client) -> None:
            while not stop.is_set():
                try:
                    await client()
                    self.calls += 1
                except RequestFailed as error:
                    # Being told to wait is what should happen to this tenant.
                    if not (isinstance(error, Refused) and error.status == 429):
                        self.errors[f"The noisy tenant: {error}"] += 1
                    await asyncio.sleep(POLL_SECONDS)

        clients: list[Client] = [
            *(partial(site.call, tenant, each) for each in site.crowd.workload.heavy),
            site.writer([tenant], 0),
            partial(site.ask, tenant, "GET", f"/sandboxes/{tenant.sandbox}"),
        ]
        tasks = [asyncio.create_task(keep_up(each)) for each in clients * EACH_AT_ONCE]
        runs = asyncio.create_task(keep_up(self._run))
        try:
            yield
            stop.set()
            runs.cancel()
            # Its last writes must land before anything is checked.
            await asyncio.gather(*tasks)
        finally:
            for task in (*tasks, runs):
                task.cancel()
            await asyncio.gather(*tasks, runs, return_exceptions=True)

    async def _run(self) -> None:
        ask = partial(self.site.ask, self.tenant)
        await ask("POST", f"/sandboxes/{self._for_runs}/runs")
        while True:
            await asyncio.sleep(POLL_SECONDS)
            (run,) = json.loads(await ask("GET", f"/sandboxes/{self._for_runs}/runs?limit=1"))[
                "results"
            ]
            if run["state"] not in UNENDED:
                return

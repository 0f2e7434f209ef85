"""The noisy tenant, who asks for the heaviest work that there is, and a lot of it at once."""

import asyncio
import itertools
import json
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from forkyard.loadtests.pacing import Client, RequestFailed
from forkyard.loadtests.site_clients import Refused, SiteClients
from forkyard.loadtests.tenant_group import Tenant
from forkyard.runs.records import UNENDED

EACH_AT_ONCE = 2
POLL_SECONDS = 0.5
# The worst that the console allows, each with the refusal that ends it, if any.
_WIDEST = ("UNWIND range(1, 2000) AS row MATCH (n) RETURN n, range(1, 100) AS numbers", None)
_HUNGRIEST = (f"WITH [1] AS l {'WITH [l, l] AS l ' * 40}RETURN size(l)", "query_too_heavy")
_ENDLESS = (
    "WITH range(1, 100000) AS l RETURN reduce(a = 0, x IN l | reduce(b = a, y IN l | b + 1))",
    "query_too_slow",
)
WORST_QUERIES = [_WIDEST, _HUNGRIEST, _ENDLESS]


@dataclass
class NoisyTenant:
    site: SiteClients
    tenant: Tenant
    calls: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    _run_sandbox: str = ""

    async def prepare(self) -> None:
        for call in self.site.group.workload.burden:
            await self.site.change(self.tenant, call)
        # A run would end at once in a sandbox that is written to meanwhile.
        self._run_sandbox = await asyncio.to_thread(self.site.group.open_for, self.tenant)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Send heavy reads, writes, digests, queries and runs without a pause, during the block."""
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
            *(partial(site.call, tenant, each) for each in site.group.workload.heavy),
            site.writer([tenant], 0),
            partial(site.ask, tenant, "GET", f"/sandboxes/{tenant.sandbox}"),
        ]
        tasks = [asyncio.create_task(keep_up(each)) for each in clients * EACH_AT_ONCE]
        # These write nothing that is checked, so their ends are not waited for.
        long = [self._run, *self._console()]
        unawaited = [asyncio.create_task(keep_up(each)) for each in long]
        try:
            yield
            stop.set()
            for task in unawaited:
                task.cancel()
            # Its last writes must land before anything is checked.
            await asyncio.gather(*tasks)
        finally:
            for task in (*tasks, *unawaited):
                task.cancel()
            await asyncio.gather(*tasks, *unawaited, return_exceptions=True)

    def _console(self) -> list[Client]:
        ask, path = partial(self.site.ask, self.tenant), f"/sandboxes/{self.tenant.sandbox}"
        queries = itertools.cycle(WORST_QUERIES)

        async def query() -> None:
            cypher, ending = next(queries)
            try:
                await ask("POST", f"{path}/query", json.dumps({"cypher": cypher}))
            except Refused as refusal:
                # On a busy machine, time can run out before anything else does.
                if refusal.code not in (ending, "query_too_slow"):
                    raise

        async def read_schema() -> None:
            await ask("GET", f"{path}/schema")

        return [query, read_schema] if self.site.group.store.config.console_at_once else []

    async def _run(self) -> None:
        ask = partial(self.site.ask, self.tenant)
        path = f"/sandboxes/{self._run_sandbox}/runs"
        await ask("POST", path)
        while True:
            await asyncio.sleep(POLL_SECONDS)
            (run,) = json.loads(await ask("GET", f"{path}?limit=1"))["results"]
            if run["state"] not in UNENDED:
                return

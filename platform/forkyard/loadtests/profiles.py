"""The four profiles. Each sets its tenants up, measures a baseline, and runs its phases."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field
from functools import partial

from forkyard.errors import Refusal
from forkyard.loadtests import redis_benchmark
from forkyard.loadtests.checker import Verdict
from forkyard.loadtests.graph_clients import GraphClients
from forkyard.loadtests.noisy_tenant import NoisyTenant
from forkyard.loadtests.pacing import Client, Clients, Pacer
from forkyard.loadtests.records import Kind, LoadPlan, Phase
from forkyard.loadtests.site_clients import SiteClients, site_of
from forkyard.loadtests.tenant_group import Tenant, TenantGroup

# A queue that is kept full has no latency to speak of, so latency is taken at part of the top rate.
STEADY_SHARE = 0.5
NOISY_RATE = 25
MAX_BASELINE_SECONDS = 10


@dataclass(frozen=True)
class Measured:
    baseline_per_s: float
    rates: Phase
    latency: Phase
    quiet: Phase | None = None
    heavy_calls: int | None = None
    noisy: Sequence[Phase] = ()
    """The phases beside the noisy tenant, from its first second."""


@dataclass
class Measurement:
    plan: LoadPlan
    group: TenantGroup
    pacer: Pacer
    report_progress: Callable[[str], None]
    """Reports what is being done. It blocks, and raises if the test has been cancelled."""
    verdict: Verdict = field(default_factory=Verdict)

    async def measure(self) -> Measured:
        profiles = {"graph": self._graph, "http": self._http, "burst": self._burst}
        return await (profiles | {"noisy": self._noisy})[self.plan.profile]()

    async def _graph(self) -> Measured:
        tenants, plan = await self._make_tenants(self.group.add_with_sandbox), self.plan
        async with AsyncExitStack() as stack:
            if plan.sockets:
                await stack.enter_async_context(self._site())
            direct = await asyncio.to_thread(GraphClients, self.group, tenants)
            stack.enter_context(closing(direct))
            await self._report("Measuring the baseline")
            reads = {each.shard.primary: direct.read_words(each) for each in direct.graphs.values()}
            baseline = await redis_benchmark.reads_per_second(
                self.group.store.config, reads, plan.readers + plan.writers, self._baseline_seconds
            )
            return await self._load(baseline, self._clients(direct.reader, direct.writer))

    async def _http(self) -> Measured:
        tenants = await self._make_tenants(self.group.add_with_sandbox)
        async with self._site() as site:
            return await self._load(await self._baseline(site), self._visitors(site, tenants))

    async def _burst(self) -> Measured:
        tenants = await self._make_tenants(self.group.add_tenant)
        async with self._site() as site:
            baseline = await self._baseline(site)
            await self._report("Arriving at once")
            arrivals = [partial(site.open, each) for each in tenants]
            limit = self.group.store.config.copy_wait_seconds
            arrival = await self.pacer.at_once("arrival", "open", arrivals, limit)
            if not (served := [each for each in tenants if each.sandbox]):
                raise Refusal(f"Nobody got a sandbox: {self.pacer.errors.most_common(1)[0][0]}.")
            for tenant in served:
                await asyncio.to_thread(self.group.write_marker, tenant)
            use = await self._top_rate(self._visitors(site, served))
            return Measured(baseline, rates=use, latency=arrival)

    async def _noisy(self) -> Measured:
        heaviest, *others = await self._make_tenants(self.group.add_with_sandbox)
        async with self._site() as site:
            await (noisy_tenant := NoisyTenant(site, heaviest)).prepare()
            await asyncio.to_thread(self.group.wait_for_pool)
            baseline, clients = await self._baseline(site), self._visitors(site, others)
            rates = self._split_rate(self.plan.rate or NOISY_RATE)
            await self._report("Measuring in quiet")
            quiet = await self.pacer.paced("quiet", clients, rates, self.plan.seconds)
            await self._report("Measuring beside the noisy tenant")
            async with noisy_tenant.running():
                onset = await self.pacer.paced("onset", clients, rates, self._baseline_seconds)
                noisy = await self.pacer.paced("noisy", clients, rates, self.plan.seconds)
                await self._report("Waiting for the noisy tenant's last answers")
            self.pacer.errors += noisy_tenant.errors
            return Measured(baseline, noisy, noisy, quiet, noisy_tenant.calls, [onset, noisy])

    async def _make_tenants(self, make: Callable[[], Tenant]) -> list[Tenant]:
        tenants, count = [], self.plan.tenants or 0
        for made in range(count):
            if made % 10 == 0:
                await self._report(f"Making tenants: {made} of {count}")
            tenants.append(await asyncio.to_thread(make))
        await asyncio.to_thread(self.group.wait_for_pool)
        return tenants

    @asynccontextmanager
    async def _site(self) -> AsyncIterator[SiteClients]:
        async with site_of(self.group) as site:
            if self.plan.sockets:
                await self._report(f"Opening {self.plan.sockets} sockets")
            async with site.idle_sockets(self.plan.sockets or 0) as sockets:
                yield site
                if closed := sum(socket.done() for socket in sockets):
                    self.pacer.errors["An idle socket was closed"] += closed
            await self._report("Checking that tenants are kept apart")
            await site.check_isolation(
                [each for each in self.group.tenants if each.sandbox], self.verdict
            )

    async def _baseline(self, site: SiteClients) -> float:
        await self._report("Measuring the baseline")
        clients: Clients = {"read": [site.empty_view] * (self.plan.readers + self.plan.writers)}
        phase = await self.pacer.flat_out("baseline", clients, self._baseline_seconds)
        return phase.per_s["read"]

    async def _load(self, baseline: float, clients: Clients) -> Measured:
        top = await self._top_rate(clients)
        if top.paced:
            return Measured(baseline, top, top)
        await self._report("Measuring latency at half that rate")
        rates = {kind: max(top.per_s.get(kind, 0) * STEADY_SHARE, 1) for kind in clients}
        steady = await self.pacer.paced("steady", clients, rates, self.plan.seconds)
        return Measured(baseline, top, steady)

    async def _top_rate(self, clients: Clients) -> Phase:
        if rate := self.plan.rate:
            await self._report(f"Sending {rate:,} requests a second")
            rates = self._split_rate(rate)
            return await self.pacer.paced("steady", clients, rates, self.plan.seconds)
        await self._report("Finding the top rate")
        return await self.pacer.flat_out("flat out", clients, self.plan.seconds)

    def _visitors(self, site: SiteClients, tenants: Sequence[Tenant]) -> Clients:
        return self._clients(partial(site.reader, tenants), partial(site.writer, tenants))

    def _clients(self, reader: Callable[[int], Client], writer: Callable[[int], Client]) -> Clients:
        return {
            "read": [reader(number) for number in range(self.plan.readers)],
            "write": [writer(number) for number in range(self.plan.writers)],
        }

    def _split_rate(self, rate: float) -> dict[Kind, float]:
        each = rate / (self.plan.readers + self.plan.writers)
        return {"read": each * self.plan.readers, "write": each * self.plan.writers}

    @property
    def _baseline_seconds(self) -> float:
        return min(self.plan.seconds, MAX_BASELINE_SECONDS)

    async def _report(self, doing: str) -> None:
        await asyncio.to_thread(self.report_progress, doing)

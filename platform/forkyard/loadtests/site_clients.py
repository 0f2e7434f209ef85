"""Clients that use this installation's own API and sockets, as the tenants."""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from forkyard.errors import Refusal, SetupFailed
from forkyard.kit.workload import ToolCall
from forkyard.loadtests.checker import Verdict
from forkyard.loadtests.pacing import Client, RequestFailed
from forkyard.loadtests.tenant_group import SentWrite, Tenant, TenantGroup
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import new_id

NEIGHBOURS_TRIED = 5
SOCKETS_AT_ONCE = 20
SEATS = 50


class Refused(RequestFailed):
    def __init__(self, status: int, body: bytes) -> None:
        try:
            self.code = str(json.loads(body)["code"])
        except (ValueError, LookupError, TypeError):
            self.code = "unknown"
        self.status = status
        super().__init__(f"{status} {self.code}")


@asynccontextmanager
async def site_of(group: TenantGroup, url: str = "") -> AsyncIterator["SiteClients"]:
    """Connect to the site in the operator's settings, and check that it is this installation."""
    config = group.store.config
    if not (url := url or config.site_url):
        raise SetupFailed("Set FORKYARD_SITE_URL to where the workers can reach this site.")
    async with aiohttp.ClientSession(
        url.rstrip("/"),
        # These requests bypass the proxy, so they carry the headers that it would add.
        headers={"Host": config.own_host, "X-Forwarded-Proto": "https"}
        | {"Content-Type": "application/json"},
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=None),
    ) as session:
        site = SiteClients(group, session)
        try:
            async with asyncio.timeout(30):
                known = json.loads(await site.ask(group.tenants[0], "GET", "/me"))["visitor"]
        except (RequestFailed, TimeoutError, ValueError, LookupError, TypeError) as error:
            raise Refusal(f"The site at FORKYARD_SITE_URL doesn't answer: {error!r}") from error
        if known is not True:
            raise Refusal("The site at FORKYARD_SITE_URL is not this installation.")
        yield site


class SiteClients:
    def __init__(self, group: TenantGroup, session: aiohttp.ClientSession) -> None:
        self.group = group
        self._session = session
        self._successors: dict[Tenant, Tenant] = {}

    async def ask(
        self, tenant: Tenant, method: str, path: str, body: str | None = None, key: str = ""
    ) -> bytes:
        headers = {"Authorization": f"Bearer {tenant.token}"}
        if key:
            headers["Idempotency-Key"] = key
        return await self._request(method, f"/api/v1{path}", data=body, headers=headers)

    async def call(self, tenant: Tenant, call: ToolCall, key: str = "") -> None:
        path = f"/sandboxes/{tenant.sandbox}/tools/{call.tool.name}"
        answer = await self.ask(tenant, "POST", path, call.arguments.model_dump_json(), key)
        if (shape := json.loads(answer)["shape"]) != "answered":
            raise RequestFailed(f"{call.tool.name} gave {shape}")

    async def change(self, tenant: Tenant, call: ToolCall, key: str | None = None) -> None:
        """Call a write tool, and record the write. A `key` may repeat the tenant's last write."""
        key = key or new_id()
        event_key = IdempotencyKey.of(key).nth(0).key
        if not tenant.writes or (sent := tenant.writes[-1]).key != event_key:
            tenant.writes.append(sent := SentWrite(event_key, marker=None))
        await self.call(tenant, call, key)
        sent.acknowledged = True

    async def next_change(self, tenant: Tenant) -> tuple[Tenant, ToolCall]:
        """The tenant's next change. One who has made them all is replaced by a new tenant."""
        while (call := next(tenant.changes, None)) is None:
            if tenant not in self._successors:
                self._successors[tenant] = await asyncio.to_thread(self.group.add_with_sandbox)
            tenant = self._successors[tenant]
        return tenant, call

    async def open(self, tenant: Tenant) -> None:
        body = json.dumps({"scenario": self.group.scenario.id})
        tenant.sandbox = json.loads(await self.ask(tenant, "POST", "/sandboxes", body))["id"]

    async def empty_view(self) -> None:
        await self._request("GET", "/healthz")

    def reader(self, tenants: Sequence[Tenant], number: int) -> Client:
        rounds = itertools.islice(itertools.cycle(tenants), number, None)
        return lambda: self.call(next(rounds), self.group.workload.glance)

    def writer(self, tenants: Sequence[Tenant], number: int) -> Client:
        rounds = itertools.islice(itertools.cycle(tenants), number, None)

        async def write() -> None:
            await self.change(*await self.next_change(next(rounds)))

        return write

    async def check_isolation(self, tenants: Sequence[Tenant], verdict: Verdict) -> None:
        """Each tenant looks for markers in its own timeline, and asks for its neighbours'."""
        planted = {tenant.writes[0].marker: tenant for tenant in tenants if tenant.writes}
        for place, tenant in enumerate(tenants):
            shown = (await self.ask(tenant, "GET", f"/sandboxes/{tenant.sandbox}/events")).decode()
            for marker, other in planted.items():
                if marker and marker in shown and other is not tenant:
                    verdict.leak(
                        f"Tenant {tenant.number} was shown tenant {other.number}'s marker."
                    )
            for other in [*tenants[place + 1 :], *tenants[:place]][:NEIGHBOURS_TRIED]:
                try:
                    await self.ask(tenant, "GET", f"/sandboxes/{other.sandbox}/events")
                except Refused as refusal:
                    if refusal.status != 404:
                        raise
                else:
                    verdict.leak(f"Tenant {tenant.number} can read tenant {other.number}'s log.")

    @asynccontextmanager
    async def idle_sockets(self, count: int) -> AsyncIterator[list[asyncio.Task[None]]]:
        """Keep learners' sockets open. Each has a task, which ends if the site closes it."""
        tenants = self.group.tenants[: min(count, SEATS)]
        seats = [(each, await asyncio.to_thread(self.group.seat, each)) for each in tenants]
        tasks: list[asyncio.Task[None]] = []

        async def listen(socket: aiohttp.ClientWebSocketResponse) -> None:
            async with socket:
                async for _ in socket:
                    pass

        async def connect(tenant: Tenant, seat: str) -> None:
            headers = {"Authorization": f"Bearer {tenant.token}"}
            try:
                socket = await self._session.ws_connect(f"/ws/seats/{seat}", headers=headers)
            except aiohttp.ClientError as error:
                raise Refusal(f"A socket could not be opened: {error}") from error
            tasks.append(asyncio.create_task(listen(socket)))

        try:
            for start in range(0, count, SOCKETS_AT_ONCE):
                batch = range(start, min(start + SOCKETS_AT_ONCE, count))
                await asyncio.gather(*(connect(*seats[each % len(seats)]) for each in batch))
            yield tasks
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _request(self, method: str, path: str, **options: Any) -> bytes:
        try:
            async with self._session.request(method, path, allow_redirects=False, **options) as got:
                body = await got.read()
        except (aiohttp.ClientError, OSError) as error:
            raise RequestFailed(f"No answer: {type(error).__name__}") from error
        if got.status >= 300:
            raise Refused(got.status, body)
        return body

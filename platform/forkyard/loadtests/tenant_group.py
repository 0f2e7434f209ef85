"""A load test's temporary tenants, and the record of every write sent to them."""

import itertools
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from forkyard.access import grants
from forkyard.access.grants import Grant
from forkyard.access.load_test_tenants import LOAD_TEST_PREFIX, limits_for
from forkyard.classes import classes, seats
from forkyard.classes.warm_up import pool_targets
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement
from forkyard.kit.scenario import Scenario
from forkyard.kit.workload import ToolCall, Workload
from forkyard.kit.world import template_reader
from forkyard.runs import lifecycle
from forkyard.sandboxes import placement, pool
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.opening import create_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import new_id
from forkyard.worlds import log

POOL_WAIT_SECONDS = 15

_SANDBOXES = Statement(
    "load_tests.sandboxes",
    "MATCH (s:Throwaway) WHERE s.owner STARTS WITH $prefix RETURN s.id AS id",
)
_REVOKE = Statement(
    "load_tests.revoke", "MATCH (g:Grant) WITH g WHERE g.owner STARTS WITH $prefix DELETE g"
)


@dataclass(slots=True)
class SentWrite:
    """One write. Whether or not it was answered, no other tenant may show it."""

    key: str
    """The idempotency key of the write's event."""
    marker: str | None
    acknowledged: bool = False


@dataclass(eq=False)
class Tenant:
    number: int
    grant: Grant
    token: str
    changes: Iterator[ToolCall]
    sandbox: str = ""
    """The sandbox's id, which is empty until the tenant has one."""
    writes: list[SentWrite] = field(default_factory=list)


class TenantGroup:
    def __init__(self, services: Services, test_id: str, scenario: Scenario) -> None:
        assert scenario.workload is not None
        self.services, self.store = services, services.store
        self.test_id, self.scenario = test_id, scenario
        self.template = services.template(scenario, None)
        self.workload: Workload = scenario.workload(template_reader(self.store, self.template))
        self.tenants: list[Tenant] = []
        self._limits = limits_for(LOAD_TEST_PREFIX, self.store.config)
        self._numbers = itertools.count(1)

    def add_tenant(self) -> Tenant:
        """Add a tenant who has a token, and no sandbox yet."""
        number = next(self._numbers)
        grant = grants.for_load_test_tenant(self.store, f"{_prefix(self.test_id)}{number}")
        token = grants.token_for(self.store, grant)
        self.tenants.append(tenant := Tenant(number, grant, token, iter(self.workload.changes)))
        return tenant

    def add_with_sandbox(self) -> Tenant:
        """Add a tenant with a sandbox, and write a marker into it."""
        tenant = self.add_tenant()
        tenant.sandbox = self.open_for(tenant)
        self.write_marker(tenant)
        return tenant

    def open_for(self, tenant: Tenant) -> str:
        return create_sandbox(self.store, tenant.grant, self.template, address="load test")[0]

    def write_marker(self, tenant: Tenant) -> None:
        sent, parameters = self.marked_write(tenant)
        written = self.graph_of(tenant).write(self.workload.write.statement, **parameters)
        sent.acknowledged = bool(written.rows)
        if not written.rows:
            raise ValueError(f"The workload's write, {self.workload.write.name}, logs nothing.")

    def marked_write(self, tenant: Tenant) -> tuple[SentWrite, Row]:
        """Record a write with a new marker as sent, and return it with its parameters."""
        marker = secrets.token_hex(16)
        tenant.writes.append(sent := SentWrite(key=marker, marker=marker))
        parameters = log.envelope_parameters(
            self.workload.write,
            self.workload.marked(marker),
            idempotency=IdempotencyKey(marker, marker),
            actor=tenant.grant.actor,
            config=self._limits,
        )
        return sent, parameters

    def graph_of(self, tenant: Tenant) -> Graph:
        """The tenant's graph, reached through the usual permission check."""
        return enter(Caller(self.services, tenant.grant), tenant.sandbox, Right.READ).graph

    def seat(self, tenant: Tenant) -> str:
        """Give the tenant a seat in the test's own class, for a socket to follow."""
        classes.create(self.store, self.test_id, "Load test", [self.template.id])
        seats.add(self.store, self.test_id, [seat_id := new_id()])
        seats.hold(self.store, seat_id, tenant.grant.owner)
        return seat_id

    def wait_for_pool(self) -> None:
        """Wait for the pool to refill, so that its copies aren't part of the measurement."""
        store, deadline = self.store, time.monotonic() + POOL_WAIT_SECONDS
        self.services.dispatcher.send_refill()
        while time.monotonic() < deadline and any(
            pool.spares_on_shard(store, build) < size
            and not placement.is_full(store, build.graph.shard)
            for build, size in pool_targets(store, [self.template])
        ):
            time.sleep(0.1)


def delete_tenants(services: Services, test_id: str) -> None:
    """Delete all that a test made. Safe to repeat."""
    store, prefix = services.store, _prefix(test_id)
    # Tokens go first, so that a request still on its way can't open another sandbox.
    store.registry.write(_REVOKE, prefix=prefix)
    while ids := [row["id"] for row in store.registry.read(_SANDBOXES, prefix=prefix).rows]:
        lifecycle.delete_sandboxes(services, ids)
    seats.remove(store, list(seats.of_class(store, test_id)))
    classes.remove(store, test_id)


def _prefix(test_id: str) -> str:
    return f"{LOAD_TEST_PREFIX}{test_id}-"

"""A test's throwaway tenants, and the record of every write sent to them."""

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
from forkyard.kit.world import Call, Reader
from forkyard.runs import lifecycle
from forkyard.sandboxes import placement, pool
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.opening import create_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import new_id
from forkyard.worlds import log

SETTLE_SECONDS = 15

_SANDBOXES = Statement(
    "load_tests.sandboxes",
    "MATCH (s:Throwaway) WHERE s.owner STARTS WITH $prefix RETURN s.id AS id",
)
_REVOKE = Statement(
    "load_tests.revoke", "MATCH (g:Grant) WITH g WHERE g.owner STARTS WITH $prefix DELETE g"
)


@dataclass(slots=True)
class Sent:
    """One write. Whether or not it was answered, no other tenant may show it."""

    key: str
    """Its event's."""
    marker: str | None
    acknowledged: bool = False


@dataclass(eq=False)
class Tenant:
    number: int
    grant: Grant
    token: str
    changes: Iterator[ToolCall]
    sandbox: str = ""
    """Empty until it has one."""
    writes: list[Sent] = field(default_factory=list)


class Crowd:
    def __init__(self, services: Services, test_id: str, scenario: Scenario) -> None:
        assert scenario.workload is not None
        self.services, self.store, self.test_id, self.scenario = (
            services,
            services.store,
            test_id,
            scenario,
        )
        self.template = services.template(scenario, None)
        reader = Reader(Call(self.template, self.store), self.template.graph, "template")
        self.workload: Workload = scenario.workload(reader)
        self.tenants: list[Tenant] = []
        self._limits = limits_for(LOAD_TEST_PREFIX, self.store.config)
        self._numbers = itertools.count(1)

    def newcomer(self) -> Tenant:
        """With a token, and no sandbox yet."""
        number = next(self._numbers)
        grant = grants.for_load_test_tenant(self.store, f"{_prefix(self.test_id)}{number}")
        token = grants.token_for(self.store, grant)
        self.tenants.append(tenant := Tenant(number, grant, token, iter(self.workload.changes)))
        return tenant

    def enrol(self) -> Tenant:
        """With a sandbox that holds its marker."""
        tenant = self.newcomer()
        tenant.sandbox = self.open_for(tenant)
        self.plant(tenant)
        return tenant

    def open_for(self, tenant: Tenant) -> str:
        return create_sandbox(self.store, tenant.grant, self.template, address="load test")[0]

    def plant(self, tenant: Tenant) -> None:
        sent, parameters = self.marked_write(tenant)
        written = self.graph_of(tenant).write(self.workload.write.statement, **parameters)
        sent.acknowledged = bool(written.rows)
        if not written.rows:
            raise ValueError(f"The workload's write, {self.workload.write.name}, logs nothing.")

    def marked_write(self, tenant: Tenant) -> tuple[Sent, Row]:
        """A write with a marker of its own, noted as sent. Gives its statement's parameters."""
        marker = secrets.token_hex(16)
        tenant.writes.append(sent := Sent(key=marker, marker=marker))
        parameters = log.envelope_parameters(
            self.workload.write,
            self.workload.marked(marker),
            idempotency=IdempotencyKey(marker, marker),
            actor=tenant.grant.actor,
            config=self._limits,
        )
        return sent, parameters

    def graph_of(self, tenant: Tenant) -> Graph:
        """Through the door, as that tenant."""
        return enter(Caller(self.services, tenant.grant), tenant.sandbox, Right.READ).graph

    def seat(self, tenant: Tenant) -> str:
        """A seat in a class of the test's own, for a socket to listen to."""
        classes.create(self.store, self.test_id, "Load test", [self.template.id])
        seats.add(self.store, self.test_id, [seat_id := new_id()])
        seats.hold(self.store, seat_id, tenant.grant.owner)
        return seat_id

    def settle(self) -> None:
        """Give the pool time to make up for what was taken, so that its copies aren't measured."""
        store, deadline = self.store, time.monotonic() + SETTLE_SECONDS
        self.services.dispatcher.send_refill()
        while time.monotonic() < deadline and any(
            pool.spares_on_shard(store, build) < size
            and not placement.is_full(store, build.graph.shard)
            for build, size in pool_targets(store, [self.template])
        ):
            time.sleep(0.1)


def disperse(services: Services, test_id: str) -> None:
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

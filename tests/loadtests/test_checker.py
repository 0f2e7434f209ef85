"""A load test can fail. Each of these breaks the platform on purpose."""

import asyncio

import pytest

from forkyard.core.services import Services
from forkyard.errors import Forbidden
from forkyard.graph.raw_connection import RawConnection
from forkyard.graph.statement import Statement
from forkyard.loadtests import operations, reports
from forkyard.loadtests.checker import Verdict
from forkyard.loadtests.records import LoadPlan
from forkyard.loadtests.runner import run_next
from forkyard.loadtests.site_clients import site_of
from forkyard.loadtests.tenant_group import TenantGroup, delete_tenants
from forkyard.sandboxes import pool
from forkyard.storage.store import Store, new_id
from support.loads import SMALL, leftovers
from support.local import Inline
from workers.wiring import HOOKS

FAULTS = ("errors", "leaks", "lost_writes", "doubled_writes")


@pytest.fixture
def services(toy):
    return toy.configured(pool_size=0).services


def load_test(services, **plan):
    started = operations.start(services, LoadPlan(**SMALL | {"rate": 100} | plan))
    run_next(services)
    return reports.report(services.store, started.id)


def faults(report):
    assert report.state == "finished", report.reason
    return {name: count for name in FAULTS if (count := getattr(report, name))}


def tamper_with_fifth_write(monkeypatch, tamper):
    real, writes = RawConnection.ask, []

    async def ask(wire, command):
        if b"GRAPH.QUERY" in command:
            writes.append(command)
            if len(writes) == 5:
                return await tamper(lambda sent: real(wire, sent), command)
        return await real(wire, command)

    monkeypatch.setattr(RawConnection, "ask", ask)


def test_a_sound_platform_passes_with_every_write_checked(toy, services):
    report = load_test(services)
    assert (faults(report), report.passed) == ({}, True)
    assert report.writes_checked == 40 + SMALL["tenants"]
    assert toy.graphs("copy") == leftovers(services.store.config, report.id) == []


def test_tenants_that_share_a_graph_are_caught(services, monkeypatch):
    shared = pool.take(services.store, services.templates()[0])
    monkeypatch.setattr(pool, "take", lambda *_: shared)
    report = load_test(services)
    assert faults(report) == {"leaks": 2 * report.writes_checked}
    assert not report.passed
    assert "of tenant" in report.findings[0]


def test_a_write_that_is_acknowledged_but_dropped_is_caught(services, monkeypatch):
    async def drop(_send, _command):
        return [[], [["an event"]], []]

    tamper_with_fifth_write(monkeypatch, drop)
    report = load_test(services)
    assert (faults(report), report.passed) == ({"lost_writes": 1}, False)
    assert "lacks the acknowledged write" in report.findings[0]


def test_a_write_that_is_made_twice_is_caught(services, monkeypatch):
    async def double(send, command):
        before, key, after = command.partition(b'`_key`:"')
        await send(before + key + b"x" + after[1:])
        return await send(command)

    tamper_with_fifth_write(monkeypatch, double)
    assert faults(load_test(services)) == {"doubled_writes": 1}


def test_a_refused_write_is_an_error_and_not_a_lost_write(services, monkeypatch):
    tamper_with_fifth_write(monkeypatch, lambda send, sent: send(sent.replace(b"MATCH", b"MATHC")))
    assert faults(load_test(services)) == {"errors": 1}


def test_a_door_that_lets_a_neighbour_in_is_caught(site, toy):
    services = Services(Store.connect(site.config), toy.services.catalog, Inline(), HOOKS)
    group, verdict = TenantGroup(services, new_id(), services.catalog["toy"]), Verdict()
    first, second = group.add_with_sandbox(), group.add_with_sandbox()
    mix_up = Statement(
        "test.mix_up",
        """
        MATCH (g:Grant {id: $grant}), (s:Sandbox {id: $sandbox})
        SET g.owner = $owner, s.owner = $owner
        """,
    )
    services.store.registry.write(
        mix_up, grant=second.grant.id, sandbox=second.sandbox, owner=first.grant.owner
    )

    async def check_isolation():
        async with site_of(group) as clients:
            await clients.check_isolation([first, second], verdict)

    try:
        asyncio.run(check_isolation())
    finally:
        delete_tenants(services, group.test_id)
    assert verdict.findings == [
        "Tenant 1 can read tenant 2's log.",
        "Tenant 2 can read tenant 1's log.",
    ]


def test_another_installation_is_not_loaded(site, toy):
    services = toy.configured(pool_size=0, site_url=site.url).services
    report = load_test(services, profile="http")
    assert (report.state, report.cleaned_up, report.ticks) == ("failed", True, [])
    assert report.reason == "The site at FORKYARD_SITE_URL is not this installation."


def test_tenants_are_exempt_from_quotas_and_take_no_visitors_room(toy):
    tight = toy.configured(pool_size=0, max_awake=1, max_sandboxes=1, events_per_sandbox=2)
    assert faults(load_test(tight.services)) == {}
    group = TenantGroup(tight.services, new_id(), tight.services.catalog["toy"])
    group.add_with_sandbox(), group.add_with_sandbox()
    assert tight.open().get()["revision"] == 0


def test_an_open_that_was_under_way_at_the_clean_up_leaves_nothing(toy, services):
    group = TenantGroup(services, new_id(), services.catalog["toy"])
    tenant = group.add_tenant()
    delete_tenants(services, group.test_id)
    with pytest.raises(Forbidden, match="has ended"):
        group.open_for(tenant)
    assert toy.graphs("copy") == leftovers(services.store.config, group.test_id) == []


def test_only_the_newest_reports_are_kept(toy):
    services, ids = toy.configured(load_tests_kept=2).services, []
    for _ in range(3):
        ids.append(operations.cancel(services, operations.start(services, LoadPlan()).id).id)
    assert [each.id for each in reports.listed(services.store, 0, 10)] == ids[:0:-1]

"""A load test can fail. Each of these breaks the platform on purpose."""

import asyncio

import pytest

from forkyard.errors import Forbidden
from forkyard.graph.statement import Statement
from forkyard.graph.wire import Wire
from forkyard.loadtests import console, reports
from forkyard.loadtests.checker import Verdict
from forkyard.loadtests.crowd import Crowd, disperse
from forkyard.loadtests.records import LoadPlan
from forkyard.loadtests.runner import run_next
from forkyard.loadtests.site_clients import site_of
from forkyard.runs.yard import Yard
from forkyard.sandbox import pool
from forkyard.storage.store import Store, new_id
from support.loads import SMALL, leftovers
from support.local import Inline

FAULTS = ("errors", "leaks", "lost_writes", "doubled_writes")


@pytest.fixture
def yard(toy):
    return toy.configured(pool_size=0).yard


def load_test(yard, **plan):
    started = console.start(yard, LoadPlan(**SMALL | {"rate": 100} | plan))
    run_next(yard)
    return reports.report(yard.store, started.id)


def faults(report):
    assert report.state == "finished", report.reason
    return {name: count for name in FAULTS if (count := getattr(report, name))}


def tamper_with_fifth_write(monkeypatch, tamper):
    real, writes = Wire.ask, []

    async def ask(wire, command):
        if b"GRAPH.QUERY" in command:
            writes.append(command)
            if len(writes) == 5:
                return await tamper(lambda sent: real(wire, sent), command)
        return await real(wire, command)

    monkeypatch.setattr(Wire, "ask", ask)


def test_a_sound_platform_passes_with_every_write_checked(toy, yard):
    report = load_test(yard)
    assert (faults(report), report.passed) == ({}, True)
    assert report.writes_checked == 40 + SMALL["tenants"]
    assert toy.graphs("copy") == leftovers(yard.store.config, report.id) == []


def test_tenants_that_share_a_graph_are_caught(yard, monkeypatch):
    shared = pool.take(yard.store, yard.templates()[0])
    monkeypatch.setattr(pool, "take", lambda *_: shared)
    report = load_test(yard)
    assert faults(report) == {"leaks": 2 * report.writes_checked}
    assert not report.passed
    assert "of tenant" in report.findings[0]


def test_a_write_that_is_acknowledged_but_dropped_is_caught(yard, monkeypatch):
    async def drop(_send, _command):
        return [[], [["an event"]], []]

    tamper_with_fifth_write(monkeypatch, drop)
    report = load_test(yard)
    assert (faults(report), report.passed) == ({"lost_writes": 1}, False)
    assert "lacks the acknowledged write" in report.findings[0]


def test_a_write_that_is_made_twice_is_caught(yard, monkeypatch):
    async def double(send, command):
        before, key, after = command.partition(b'`_key`:"')
        await send(before + key + b"x" + after[1:])
        return await send(command)

    tamper_with_fifth_write(monkeypatch, double)
    assert faults(load_test(yard)) == {"doubled_writes": 1}


def test_a_refused_write_is_an_error_and_not_a_lost_write(yard, monkeypatch):
    tamper_with_fifth_write(monkeypatch, lambda send, sent: send(sent.replace(b"MATCH", b"MATHC")))
    assert faults(load_test(yard)) == {"errors": 1}


def test_a_door_that_lets_a_neighbour_in_is_caught(site, toy):
    yard = Yard(Store.connect(site.config), toy.yard.catalog, Inline())
    crowd, verdict = Crowd(yard, new_id(), yard.catalog["toy"]), Verdict()
    first, second = crowd.enrol(), crowd.enrol()
    mix_up = Statement(
        "test.mix_up",
        """
        MATCH (g:Grant {id: $grant}), (s:Sandbox {id: $sandbox})
        SET g.owner = $owner, s.owner = $owner
        """,
    )
    yard.store.registry.write(
        mix_up, grant=second.grant.id, sandbox=second.sandbox, owner=first.grant.owner
    )

    async def pry():
        async with site_of(crowd) as clients:
            await clients.pry([first, second], verdict)

    try:
        asyncio.run(pry())
    finally:
        disperse(yard, crowd.test_id)
    assert verdict.findings == [
        "Tenant 1 can read tenant 2's log.",
        "Tenant 2 can read tenant 1's log.",
    ]


def test_another_installation_is_not_loaded(site, toy):
    yard = toy.configured(pool_size=0, site_url=site.url).yard
    report = load_test(yard, profile="http")
    assert (report.state, report.cleaned_up, report.ticks) == ("failed", True, [])
    assert report.reason == "The site at FORKYARD_SITE_URL is not this installation."


def test_tenants_are_exempt_from_quotas_and_take_no_visitors_room(toy):
    tight = toy.configured(pool_size=0, max_awake=1, max_sandboxes=1, events_per_sandbox=2)
    assert faults(load_test(tight.yard)) == {}
    crowd = Crowd(tight.yard, new_id(), tight.yard.catalog["toy"])
    crowd.enrol(), crowd.enrol()
    assert tight.open().get()["revision"] == 0


def test_an_open_that_was_under_way_at_the_clean_up_leaves_nothing(toy, yard):
    crowd = Crowd(yard, new_id(), yard.catalog["toy"])
    tenant = crowd.newcomer()
    disperse(yard, crowd.test_id)
    with pytest.raises(Forbidden, match="has ended"):
        crowd.open_for(tenant)
    assert toy.graphs("copy") == leftovers(yard.store.config, crowd.test_id) == []


def test_only_the_newest_reports_are_kept(toy):
    yard, ids = toy.configured(load_tests_kept=2).yard, []
    for _ in range(3):
        ids.append(console.cancel(yard, console.start(yard, LoadPlan()).id).id)
    assert [each.id for each in reports.listed(yard.store, 0, 10)] == ids[:0:-1]

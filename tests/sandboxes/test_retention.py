"""How long sandboxes and tokens last."""

import pytest

from forkyard.access import grants
from forkyard.bundles.operations import share_run, shared_bundle
from forkyard.classes import seats
from forkyard.classes.learner_operations import open_seat
from forkyard.errors import Forbidden, OverQuota, Unauthenticated, Unavailable
from forkyard.graph.statement import Statement
from forkyard.runs.operations import get_run
from forkyard.sandboxes import recovery, registry, usage
from forkyard.sandboxes.operations import delete_sandbox, get_sandbox, list_sandboxes, open_sandbox
from forkyard.storage.store import new_id
from forkyard.upkeep import rounds
from support.faults import let_pass
from support.seating import join, member, new_class, opened_by

HOUR = 3600
DAY = 24 * HOUR
AS_IN_FORMAT_1 = [
    Statement(
        "test.old_sandboxes",
        """
        MATCH (s:Sandbox)
        SET s.lasting = null, s.world_bytes = null, s.shelf_bytes = null, s.share_bytes = null,
            s.expires_at = timestamp() + 1000000, s.ends_at = timestamp() + 1000000
        """,
    ),
    Statement("test.old_grants", "MATCH (g:Grant) SET g.bytes = null REMOVE g:Unused"),
    Statement("test.unmigrated", "MATCH (m:Migration) DELETE m"),
]


def years_pass(local):
    """Every token lapses meanwhile."""
    let_pass(local, 1000 * DAY)
    local.store.registry.write(
        Statement("test.alive", "MERGE (c:Clock) SET c.alive_at = timestamp()")
    )
    rounds.hibernate_idle(local.services)
    rounds.reap(local.services)


def is_known(local, grant):
    try:
        return grants.find(local.store, grant.id).id == grant.id
    except Unauthenticated:
        return False


def kept(caller):
    return sorted(each.kept_with or "no" for each in list_sandboxes(caller, 0, 50))


def test_a_members_sandbox_and_its_link_are_there_years_later(toy):
    account, visitors = new_id(), toy.open()
    box = opened_by(member(toy, account))
    run = box.run()
    digest, link = box.get()["digest"], share_run(box.caller, run["id"])
    years_pass(toy)
    assert (registry.existing(toy.store, [box.id, visitors.id]), toy.graphs("copy")) == (
        {box.id},
        [],
    )
    assert shared_bundle(toy.store, link.token).digest == digest
    box = box.held_by(member(toy, account).grant)
    assert (box.get()["digest"], box.get()["kept_with"]) == (digest, "account")
    assert len(get_run(box.caller, run["id"]).steps) == len(run["steps"])


def test_a_seats_sandbox_lasts_until_the_seat_goes_even_if_that_is_cut_short(toy):
    box = join(toy, new_class(toy))
    box.tool("drain", {"tank": "north"})
    years_pass(toy)
    back = toy.caller()
    seats.hold(toy.store, box.seat_id, back.grant.owner)
    (sandbox,) = open_seat(back, box.seat_id).sandboxes
    assert (sandbox.id, sandbox.events, sandbox.kept_with) == (box.id, 1, "class")
    rounds.sweep(toy.services, toy.store.server.now())
    assert registry.existing(toy.store, [box.id])
    seats.remove(toy.store, [box.seat_id])
    rounds.sweep(toy.services, toy.store.server.now())
    assert (registry.existing(toy.store, [box.id]), toy.graphs("copy")) == (set(), [])


def test_a_recovery_link_of_an_account_keeps_the_sandboxes_that_it_takes_in(toy):
    box, caller = toy.open(), member(toy)
    code = recovery.make_code(toy.store, caller.grant, 2**40)
    recovery.redeem(toy.store, code, box.caller.grant)
    assert kept(caller) == ["account"]


def test_what_joins_beyond_the_quota_is_kept_once_there_is_a_place(toy):
    small = toy.configured(sandboxes_per_visitor=2, sandboxes_per_account=3)
    caller = member(small)
    first = [opened_by(caller) for _ in range(2)]
    visitor = small.caller()
    for _ in range(2):
        open_sandbox(visitor, "toy")
    registry.transfer_visitor(small.store, visitor.grant, caller.grant)
    rounds.reap(small.services)
    assert kept(caller) == ["account"] * 3 + ["no"]
    with pytest.raises(OverQuota, match="limit of 3"):
        open_sandbox(caller, "toy")
    delete_sandbox(caller, first[0].id)
    assert kept(caller) == ["account"] * 3


def test_using_a_sandbox_just_as_it_joins_an_account_does_not_make_it_expire(toy):
    box, account = toy.open(), new_id()
    let_pass(toy, HOUR)
    stale = registry.find(toy.store, box.id)
    registry.transfer_visitor(toy.store, box.caller.grant, member(toy, account).grant)
    registry.renew(toy.store, stale)
    years_pass(toy)
    assert kept(member(toy, account)) == ["account"]


def test_nothing_opens_for_an_account_whose_sessions_have_just_ended(toy):
    caller = member(toy)
    grants.revoke(toy.store, caller.grant)
    with pytest.raises(Forbidden, match="session has ended"):
        open_sandbox(caller, "toy")


def test_kept_sandboxes_that_lie_unused_leave_the_counts_and_still_wake(toy):
    small, account = toy.configured(max_sandboxes=2, sandboxes_per_address=1), new_id()
    opened_by(member(small, account))
    join(small, new_class(small))
    with pytest.raises(Unavailable, match="in use"):
        open_sandbox(small.caller("elsewhere"), "toy")
    years_pass(small)
    small.open()
    open_sandbox(small.caller("elsewhere"), "toy")
    caller = member(small, account)
    assert not get_sandbox(caller, list_sandboxes(caller, 0, 1)[0].id).hibernating


def test_format_1_is_migrated_with_its_bytes_counted(toy):
    account, idler, visitors = new_id(), toy.caller().grant, toy.open()
    caller = member(toy, account)
    awake, asleep, seated = opened_by(caller), opened_by(caller), join(toy, new_class(toy))
    for box in (awake, asleep):
        share_run(caller, box.run()["id"])
    scope = usage.QuotaScope.of(awake.enter())
    asleep.hibernate()
    counted = usage.stored_bytes(toy.store, scope).owner
    for statement in AS_IN_FORMAT_1:
        toy.store.registry.write(statement)
    toy.store.journal.write(Statement("test.old_runs", "MATCH (r:Run) SET r.bytes = null"))

    toy.configured(sandboxes_per_visitor=1, sandboxes_per_account=1)
    assert (kept(caller), seated.get()["kept_with"]) == (["account"] * 2, "class")
    assert counted * 0.7 < usage.stored_bytes(toy.store, scope).owner <= counted
    let_pass(toy, 500)
    rounds.reap(toy.configured(unused_visitor_seconds=400).services)
    assert (is_known(toy, idler), is_known(toy, visitors.caller.grant)) == (False, True)
    assert visitors.get()["kept_with"] is None


def test_a_visitor_who_opened_nothing_is_forgotten_within_the_hour(toy):
    idler, busy, gone = toy.caller().grant, toy.caller().grant, toy.open()
    device = grants.derive(toy.store, idler, "visitor")
    delete_sandbox(gone.caller, gone.id)
    learner = toy.caller().grant
    seats.take_new(toy.store, new_class(toy), learner.owner)
    for _ in range(2):
        let_pass(toy, HOUR // 2 + 1)
        assert is_known(toy, busy)
        rounds.reap(toy.services)
    known = [is_known(toy, each) for each in (idler, device, busy, gone.caller.grant, learner)]
    assert known == [False, False, True, True, True]


def test_an_address_keeps_so_many_visitors_and_never_loses_one_with_a_sandbox(toy):
    small, made = toy.configured(visitors_per_address=2), []
    for address in ("hall", "hall", "hall", "hall", "elsewhere"):
        made.append(grants.new_visitor(small.store, address=address))
        let_pass(small, 1)
    box = small.open().held_by(made[0])
    open_sandbox(box.caller, "toy")
    rounds.sweep(small.services, small.store.server.now())
    assert [is_known(small, each) for each in made] == [True, False, False, True, True]


def test_old_sessions_and_devices_make_way_each_for_their_own_kind(toy):
    small, account, sessions, devices = toy.configured(devices_per_owner=2), new_id(), [], []
    token, _ = grants.new_api_token(small.store, account, "A script")
    for _ in range(3):
        sessions.append(grants.for_account(small.store, account))
        let_pass(small, 1)
    for _ in range(3):
        devices.append(grants.derive(small.store, sessions[-1], "visitor"))
        let_pass(small, 1)
    known = [is_known(small, each) for each in (token, *sessions, *devices)]
    assert known == [True, False, True, True, False, True, True]

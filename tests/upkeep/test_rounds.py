from dataclasses import replace

import pytest

from forkyard.access import grants
from forkyard.errors import NotFound, Unauthenticated
from forkyard.graph.copy_queue import Priority
from forkyard.graph.statement import Statement
from forkyard.runs import journal
from forkyard.runs.operations import get_run, list_decisions, list_runs
from forkyard.sandboxes import pool
from forkyard.sandboxes.operations import list_sandboxes
from forkyard.upkeep import orphans, rounds
from forkyard.worlds import forks

NODES = Statement("test.nodes", "MATCH (n) WHERE NOT n:Text RETURN count(n) AS nodes")
AGE = Statement(
    "test.age",
    """
    MATCH (n) WHERE n:Sandbox OR n:Grant OR n:Run
    SET n.created_at = n.created_at - $ms, n.expires_at = n.expires_at - $ms,
        n.ends_at = n.ends_at - $ms, n.used_at = n.used_at - $ms,
        n.deadline = n.deadline - $ms, n.lease_until = n.lease_until - $ms
    """,
)
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def let_pass(toy, seconds):
    for graph in (toy.store.registry, toy.store.journal):
        graph.write(AGE, ms=seconds * 1000)


def test_an_idle_sandbox_is_gone_at_once_and_reaped_with_all_its_runs(toy):
    box = toy.open()
    box.run()
    box.reset()
    let_pass(toy, DAY + 1)
    with pytest.raises(NotFound, match="expired"):
        box.get()
    assert list_sandboxes(box.caller, 0, 10) == []
    rounds.reap(toy.services)
    assert toy.graphs("copy") == []
    assert toy.store.journal.read(NODES).rows == [{"nodes": 0}]


def test_use_keeps_a_sandbox_alive_but_not_past_its_total_lifetime(toy):
    box = toy.open()
    for _ in range(13):
        let_pass(toy, 12 * HOUR)
        rounds.reap(toy.services)
        sandbox = box.get()
    assert sandbox["expires_at"] == sandbox["final_expires_at"]
    let_pass(toy, 12 * HOUR + 1)
    with pytest.raises(NotFound):
        box.get()


def test_listing_sandboxes_does_not_keep_them_alive(toy):
    box = toy.open()
    let_pass(toy, 12 * HOUR)
    assert len(list_sandboxes(box.caller, 0, 10)) == 1
    let_pass(toy, 12 * HOUR + 1)
    assert list_sandboxes(box.caller, 0, 10) == []


def test_a_grant_expires_only_when_it_goes_unused(toy):
    used, unused = (toy.open().caller.grant for _ in range(2))
    for _ in range(2):
        let_pass(toy, 20 * DAY)
        rounds.reap(toy.services)
        assert grants.find(toy.store, used.id).id == used.id
    with pytest.raises(Unauthenticated):
        grants.find(toy.store, unused.id)


def test_only_the_newest_runs_are_kept(toy):
    box = toy.configured(runs_per_sandbox=2).open()
    runs = [box.run()["id"] for _ in range(3)]
    assert [run.id for run in list_runs(box.caller, box.id, 0, 10)] == runs[:0:-1]
    assert {decision.run_id for decision in list_decisions(box.caller, box.id, 0, 10)} == set(
        runs[1:]
    )


def test_a_run_whose_message_was_lost_is_sent_again(toy):
    toy.dispatcher.working = False
    box = toy.open()
    run_id = box.run()["id"]
    toy.dispatcher.working = True
    let_pass(toy, 5)
    rounds.reap(toy.services)
    assert get_run(box.caller, run_id).state == "finished"


@pytest.mark.parametrize(
    ("claimed", "seconds", "reason"),
    [
        (False, 31 * MINUTE, "No worker took the run within 1800 s."),
        (True, 11, "The worker that held this run stopped answering."),
        (True, 121, "The run passed its time limit of 120 s."),
    ],
)
def test_an_overdue_run_is_failed_by_whoever_looks_first(toy, claimed, seconds, reason):
    toy.dispatcher.working = False
    box = toy.open()
    run_id = box.run()["id"]
    if claimed:
        journal.claim(toy.store)
    let_pass(toy, seconds)
    run = get_run(box.caller, run_id)
    assert (run.state, run.reason) == ("failed", reason)


def test_strays_are_swept_but_only_once_honest_work_would_have_ended(toy):
    store, template = toy.store, toy.services.templates()[0]
    box = toy.open()
    rounds.refill(toy.services)
    unregistered = template.copy(store, Priority.VISITOR)
    # As after a worker's death, nothing says that these two are in use.
    silent = replace(store, copier=replace(store.copier, holds=None))
    with (
        forks.of_template(silent, template, "ended") as (dead, _),
        forks.of_template(silent, template, "active") as (live, _),
    ):
        now = store.server.now()
        assert orphans.delete_graphs(store, {"active"}, now) == []
        assert orphans.delete_graphs(store, {"active"}, now + 1) == [dead.name]
        late = orphans.delete_graphs(store, {"active"}, now + 10**9)
        assert sorted(late) == [unregistered.name, live.name]
    assert box.tool("levels")["data"]["total"] == 60
    assert len(toy.graphs("copy")) == 1 + pool.spares(store, template) == 3


def test_the_pool_shrinks_to_a_lowered_size(toy):
    rounds.refill(toy.services)
    rounds.reap(toy.configured(pool_size=1).services)
    assert pool.spares(toy.store, toy.services.templates()[0]) == 1

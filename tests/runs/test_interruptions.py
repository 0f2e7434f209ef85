"""A write of several steps is killed before each of them, and then sent again."""

from dataclasses import replace

import pytest

from forkyard.access import grants
from forkyard.access.grants import Grant
from forkyard.agents import claims
from forkyard.agents.operations import claim_sandbox, connect_agent
from forkyard.bundles.operations import (
    copy_shared_run,
    import_sandbox,
    list_shares,
    revoke_share,
    share_run,
)
from forkyard.core.caller import Caller
from forkyard.errors import NotFound
from forkyard.graph.statement import Statement
from forkyard.proofs.operations import get_proof, prove_run
from forkyard.runs import journal
from forkyard.runs.operations import get_run, list_decisions, list_runs, start_run
from forkyard.sandboxes import registry
from forkyard.sandboxes.operations import delete_sandbox, list_sandboxes, open_sandbox
from forkyard.storage.store import new_id
from forkyard.upkeep import rounds
from forkyard.worlds import lessons
from support.faults import at_every_write
from support.local import LocalBox

LESSON = {"scenario": "toy", "dataset": "tanks", "kind": "wait", "text": "Pour sooner", "value": 1}
TRACES = Statement(
    "test.traces",
    "MATCH (n) WHERE n.sandbox = $id OR n.run STARTS WITH $id RETURN count(n) AS nodes",
)


@pytest.fixture
def toy(toy):
    return toy.configured(bundles_per_minute=10_000, actions_per_minute=10_000)


@pytest.fixture
def box(toy):
    box = toy.open()
    box.approve(box.run()["result"]["decision_id"])
    box.run(None, {"tank": "east"})
    return box


def evidence(box):
    runs = [get_run(box.caller, run.id) for run in list_runs(box.caller, box.id, 0, 50)]
    decisions = list_decisions(box.caller, box.id, 0, 50)
    return box.get()["digest"], [run.steps for run in runs], len(decisions)


def only_box(caller):
    (sandbox,) = list_sandboxes(caller, 0, 10)
    return LocalBox(caller, sandbox.id)


@pytest.mark.parametrize("source", ["file", "link"])
def test_an_import_is_whole(toy, box, monkeypatch, source):
    content, token = (
        box.export(),
        share_run(box.caller, list_runs(box.caller, box.id, 0, 1)[0].id).token,
    )

    def import_(caller):
        if source == "file":
            return import_sandbox(caller, content, key="once")
        return copy_shared_run(caller, token, key="once")

    import_(undisturbed := toy.caller())
    whole = evidence(only_box(undisturbed))
    assert len(whole[1]) == {"file": 2, "link": 1}[source]

    def prepare():
        caller = toy.caller()

        def check():
            assert import_(caller).id == only_box(caller).id
            assert evidence(only_box(caller)) == whole

        return lambda: import_(caller), check

    assert at_every_write(monkeypatch, prepare) >= 6


def test_an_open_makes_one_sandbox(toy, monkeypatch):
    def prepare():
        caller = toy.caller()

        def check():
            assert open_sandbox(caller, "toy", key="once")[0].id == only_box(caller).id
            assert only_box(caller).tool("levels")["data"]["total"] == 60

        return lambda: open_sandbox(caller, "toy", key="once"), check

    assert at_every_write(monkeypatch, prepare) >= 2


def test_a_share_makes_one_link_that_works(toy, box, monkeypatch):
    run_id = list_runs(box.caller, box.id, 0, 1)[0].id

    def prepare():
        key = new_id()

        def check():
            link = share_run(box.caller, run_id, key=key)
            assert list_shares(box.caller, box.id, 0, 10) == [link]
            assert copy_shared_run(toy.caller(), link.token).digest == box.get()["digest"]
            revoke_share(box.caller, box.id, link.id)

        return lambda: share_run(box.caller, run_id, key=key), check

    assert at_every_write(monkeypatch, prepare) >= 2


def test_a_share_that_is_sent_again_needs_no_world_to_look_at(toy, box):
    brief = toy.configured(undo_depth=1)
    box = LocalBox(replace(box.caller, services=brief.services), box.id)
    run_id = list_runs(box.caller, box.id, 0, 1)[0].id
    link = share_run(box.caller, run_id, key="once")
    for _ in range(2):
        box.reset()
        box.tool("drain", {"tank": "north"})
    assert share_run(box.caller, run_id, key="once") == link


def test_a_start_makes_one_run(toy, monkeypatch):
    def prepare():
        box = toy.open()
        toy.dispatcher.working = False

        def check():
            run_id = start_run(box.caller, box.id, key="once").id
            toy.dispatcher.working = True
            toy.dispatcher.send_run()
            assert [(run.id, run.state) for run in list_runs(box.caller, box.id, 0, 9)] == [
                (run_id, "finished")
            ]

        return lambda: start_run(box.caller, box.id, key="once"), check

    assert at_every_write(monkeypatch, prepare) >= 1


def test_a_reset_happens_once_and_can_be_undone(toy, monkeypatch):
    def prepare():
        box = toy.open()
        box.tool("drain", {"tank": "north"})
        digest = box.get()["digest"]

        def check():
            assert (box.reset("once")["events"], box.get()["revision"]) == (0, 2)
            assert box.undo()["digest"] == digest

        return lambda: box.reset("once"), check

    assert at_every_write(monkeypatch, prepare) >= 6


@pytest.mark.parametrize("doing", ["hibernating", "waking"])
def test_a_sleeper_keeps_everything_and_the_reaper_clears_its_runs(toy, box, monkeypatch, doing):
    whole = evidence(box)

    def prepare():
        if doing == "waking":
            box.hibernate()

        def check():
            (listed,) = list_sandboxes(box.caller, 0, 1)
            rounds.reap(toy.services)
            assert len(journal.of_sandbox(toy.store, box.id)) == (0 if listed.hibernating else 2)
            assert evidence(box) == whole

        return box.get if doing == "waking" else box.hibernate, check

    assert at_every_write(monkeypatch, prepare) >= 5


def test_a_deletion_leaves_nothing(toy, box, monkeypatch):
    content = box.export()

    def prepare():
        copy = toy.import_(content)
        copy.reset()

        def check():
            try:
                delete_sandbox(copy.caller, copy.id)
            except NotFound:
                rounds.reap(toy.services)
                rounds.sweep(toy.services, toy.store.server.now())
            assert toy.store.journal.read(TRACES, id=copy.id).rows == [{"nodes": 0}]

        return lambda: delete_sandbox(copy.caller, copy.id), check

    assert at_every_write(monkeypatch, prepare) >= 3


def test_signing_in_brings_sandboxes_agents_and_lessons(toy, monkeypatch):
    store = toy.store

    def prepare():
        box, account = toy.open(), new_id()
        agent = connect_agent(box.caller, box.id)
        lessons.graph_of(store, box.caller.grant.owner).write(lessons.KEEP, lessons=[LESSON])
        session = grants.for_account(store, account)

        def check():
            # The agent is never locked out, even if the sign-in is never sent again.
            assert box.held_by(grants.authenticate(store, agent.token)).get()["id"] == box.id
            registry.transfer_visitor(store, box.caller.grant, session)
            assert box.held_by(session).get()["kept_with"] == "account"
            assert lessons.of_owner(store, session.owner) == [LESSON]

        return lambda: registry.transfer_visitor(store, box.caller.grant, session), check

    assert at_every_write(monkeypatch, prepare) >= 5


def test_a_claim_brings_the_sandbox_and_its_lessons(toy, monkeypatch):
    store = toy.store

    def prepare():
        opener = Grant(new_id(), "agent", grants.VISITOR_PREFIX + new_id(), root="")
        sandbox_id = open_sandbox(Caller(toy.services, opener), "toy")[0].id
        code = claims.make_code(store, grants.for_unclaimed_agent(store, opener.owner, sandbox_id))
        lessons.graph_of(store, opener.owner).write(lessons.KEEP, lessons=[LESSON])
        caller = Caller(toy.services, grants.for_account(store, new_id()))

        def check():
            assert claim_sandbox(caller, code).kept_with == "account"
            assert lessons.of_owner(store, caller.grant.owner) == [LESSON]

        return lambda: claim_sandbox(caller, code), check

    assert at_every_write(monkeypatch, prepare) >= 3


def test_a_proof_is_worked_out_once_even_if_its_sandbox_hibernates_meanwhile(toy, monkeypatch):
    def prepare():
        toy.dispatcher.working = True
        box = toy.open()
        run_id = box.run()["id"]
        toy.dispatcher.working = False

        def check():
            prove_run(box.caller, run_id)
            assert box.hibernate()
            toy.dispatcher.working = True
            toy.dispatcher.send_job()
            assert get_proof(box.caller, run_id).proof.agrees

        return lambda: prove_run(box.caller, run_id), check

    assert at_every_write(monkeypatch, prepare) >= 2

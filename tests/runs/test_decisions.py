from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from forkyard.errors import Conflict, NotFound, SandboxMoved
from forkyard.runs import decisions
from forkyard.runs.operations import approve_decision, list_decisions, reject_decision
from forkyard.runs.tool_calls import call_tool
from forkyard.sandboxes.operations import open_sandbox
from forkyard.worlds import log


@pytest.fixture
def box(toy):
    return toy.open()


@pytest.fixture
def proposed(box):
    return box.run()["result"]["decision_ids"]


def states(box):
    return {decision.id: decision.state for decision in list_decisions(box.caller, box.id, 0, 50)}


def test_nothing_is_committed_until_a_person_approves(box, proposed):
    assert box.tool("levels")["data"]["total"] == 50
    receipt = box.approve(proposed[0])
    assert (receipt["revision"], receipt["event"], receipt["result"]) == (2, 2, {"litres": 5})
    assert box.tool("levels")["data"]["total"] == 55
    assert states(box) == {proposed[0]: "approved", proposed[1]: "stale"}


def test_approvals_at_once_give_one_event_and_one_receipt(box, proposed):
    with ThreadPoolExecutor(8) as threads:
        receipts = list(threads.map(box.approve, [proposed[0]] * 8))
    assert receipts == [receipts[0]] * 8
    assert len(log.events(box.enter().graph)) == 2


def test_the_receipt_outlives_later_writes_and_a_reset(box, proposed):
    receipt = box.approve(proposed[0])
    box.reset()
    assert box.approve(proposed[0]) == receipt
    assert box.tool("levels")["data"]["total"] == 60


def test_of_rival_plans_approved_at_once_one_wins(box, proposed):
    with ThreadPoolExecutor(2) as threads:
        attempts = [threads.submit(box.approve, each) for each in proposed]
    assert {type(attempt.exception()) for attempt in attempts} == {type(None), SandboxMoved}
    assert box.get()["revision"] == 2


def test_a_write_since_the_run_makes_its_plans_stale(box, proposed):
    box.tool("pour", {"tank": "east", "litres": 1})
    for decide in (partial(approve_decision, box.caller), partial(reject_decision, box.caller)):
        with pytest.raises(SandboxMoved):
            decide(box.id, proposed[0])
    assert set(states(box).values()) == {"stale"}


def test_a_plan_stays_stale_when_a_reset_and_a_rerun_make_the_same_world(box, proposed):
    box.reset()
    box.run()
    with pytest.raises(SandboxMoved):
        box.approve(proposed[0])


def test_repeating_the_same_incident_leaves_earlier_plans_good(box, proposed):
    box.run()
    assert box.approve(proposed[0])["revision"] == 2


def test_a_decision_is_made_once_either_way(box, proposed):
    rejection = reject_decision(box.caller, box.id, proposed[0], "Too little")
    assert reject_decision(box.caller, box.id, proposed[0], "Another reason") == rejection
    with pytest.raises(Conflict, match="already been rejected"):
        box.approve(proposed[0])
    box.approve(proposed[1])
    with pytest.raises(Conflict, match="already been approved"):
        reject_decision(box.caller, box.id, proposed[1])


def test_a_crash_between_the_write_and_the_receipt_is_made_good(box, proposed, monkeypatch):
    commit = decisions._commit

    def crash(*arguments):
        commit(*arguments)
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(decisions, "_commit", crash)
        with pytest.raises(SystemExit):
            box.approve(proposed[0])
    assert states(box)[proposed[0]] == "approved"
    assert box.approve(proposed[0])["event"] == 2
    assert box.tool("levels")["data"]["total"] == 55


def test_a_decision_belongs_to_its_own_sandbox(box, proposed):
    other, _ = open_sandbox(box.caller, "toy")
    call_tool(box.caller, other.id, "drain", {"tank": "north"})
    with pytest.raises(NotFound):
        approve_decision(box.caller, other.id, proposed[0])

from functools import partial

import pytest

from forkyard.access import grants
from forkyard.bundles.operations import share_run
from forkyard.errors import Forbidden, NotFound, Unauthenticated
from forkyard.runs.operations import approve_decision, reject_decision
from forkyard.sandboxes import recovery
from forkyard.sandboxes.operations import delete_sandbox, get_sandbox, list_sandboxes, open_sandbox

POUR = {"tank": "north", "litres": 5}


def test_an_agent_can_use_tools_and_propose_but_never_decide(toy):
    box = toy.open()
    agent = box.held_by(grants.derive(toy.store, box.caller.grant, "agent", box.id))
    agent.tool("pour", POUR)
    decision_id = agent.run()["result"]["decision_id"]
    for act in (partial(approve_decision, agent.caller), partial(reject_decision, agent.caller)):
        with pytest.raises(Forbidden, match="agent token can't approve or reject"):
            act(box.id, decision_id)
    assert box.approve(decision_id)["outcome"] == "approved"


def test_an_agent_cannot_climb_to_a_persons_rights(toy):
    box = toy.open()
    agent = box.held_by(grants.derive(toy.store, box.caller.grant, "agent", box.id))
    for act in (
        agent.reset,
        lambda: delete_sandbox(agent.caller, box.id),
        lambda: open_sandbox(agent.caller, "toy"),
        lambda: recovery.make_code(toy.store, agent.caller.grant, 2**40),
    ):
        with pytest.raises(Forbidden):
            act()


def test_a_share_grant_reaches_nothing_but_its_run(toy):
    box = toy.open()
    token = share_run(box.caller, box.run()["id"]).token
    reader = box.held_by(grants.authenticate(toy.store, token))
    assert list_sandboxes(reader.caller, 0, 10) == []
    for act in (reader.get, lambda: reader.tool("levels"), reader.run, reader.reset):
        with pytest.raises(Forbidden):
            act()


def test_a_grant_for_one_sandbox_does_not_reach_its_owners_others(toy):
    box = toy.open()
    other, _ = open_sandbox(box.caller, "toy")
    agent = box.held_by(grants.derive(toy.store, box.caller.grant, "agent", box.id))
    assert [sandbox.id for sandbox in list_sandboxes(agent.caller, 0, 10)] == [box.id]
    with pytest.raises(NotFound):
        get_sandbox(agent.caller, other.id)


def test_revoking_a_grant_revokes_those_derived_from_it_but_not_the_reverse(toy):
    parent = grants.new_visitor(toy.store)
    first, second = (grants.derive(toy.store, parent, "visitor") for _ in range(2))
    grants.revoke(toy.store, first)
    assert grants.find(toy.store, second.id) == second
    grants.revoke(toy.store, parent)
    with pytest.raises(Unauthenticated):
        grants.find(toy.store, second.id)


def test_a_token_or_a_code_serves_only_its_own_purpose_and_site(toy):
    grant = grants.new_visitor(toy.store)
    token = grants.token_for(toy.store, grant)
    assert grants.authenticate(toy.store, token) == grant
    elsewhere = grants.token_for(toy.configured(secret_key="another").store, grant)
    code = recovery.make_code(toy.store, grant, 2**40)
    for wrong in (grant.id, token[:-1], elsewhere, code, "", "é.é"):
        with pytest.raises(Unauthenticated):
            grants.authenticate(toy.store, wrong)
    for wrong in (token, recovery.make_code(toy.store, grant, 1)):
        with pytest.raises(NotFound):
            recovery.redeem(toy.store, wrong, None)

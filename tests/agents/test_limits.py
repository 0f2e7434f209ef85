"""The limits on agents and models that no other test meets."""

import pytest

from forkyard.agents.operations import claim_sandbox, connect_agent, disconnect_agent
from forkyard.errors import Conflict, OverQuota
from forkyard.sandboxes.operations import delete_sandbox
from forkyard.web.mcp import general_tools


def test_a_sandbox_takes_its_limit_of_agents_and_no_more(toy):
    box = toy.configured(agents_per_sandbox=2).open()
    first, _ = (connect_agent(box.caller, box.id) for _ in range(2))
    with pytest.raises(Conflict, match="limit of 2 agents"):
        connect_agent(box.caller, box.id)
    disconnect_agent(box.caller, box.id, first.id)
    assert connect_agent(box.caller, box.id).id != first.id


def test_a_claim_waits_until_its_person_has_room(toy):
    full = toy.configured(sandboxes_per_visitor=1)
    own, stranger = full.open(), general_tools.Anonymous(full.services, "local", "http://localhost")
    opened = general_tools.open_sandbox(stranger, general_tools.Opening(scenario="toy"))
    code = opened.claim_url.partition("#")[2]
    with pytest.raises(OverQuota, match="limit of 1 sandboxes"):
        claim_sandbox(own.caller, code)
    delete_sandbox(own.caller, own.id)
    assert claim_sandbox(own.caller, code).id == opened.sandbox.id


def test_a_call_gives_up_waiting_for_a_run_that_no_worker_takes(toy):
    idle = toy.configured(mcp_wait_seconds=1, run_queue_seconds=3600)
    idle.dispatcher.working = False
    box = idle.open()
    assert general_tools.report(box.caller, box.run()["id"]).state == "queued"


def test_the_model_is_told_how_long_a_reply_may_be(toy, talking, model):
    talking(toy.open(), model_reply_tokens=77).ask("Well?")
    (request,) = model.requests
    assert 77 in (request.get("max_tokens"), request.get("max_completion_tokens"))

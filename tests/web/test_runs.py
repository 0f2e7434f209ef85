import pytest

from forkyard.storage.store import Store
from support.api import ok, refusal
from support.stack import wait_for


def held_at(gate):
    return {"trials": [{"wait_for": str(gate)}]}


@pytest.fixture
def forks_of(site):
    namer = Store.connect(site.config).namer
    return lambda run_id: [each for each in namer.existing() if each.holder == run_id]


def test_an_empty_body_starts_the_headline_run_which_ends_at_a_decision(visitor, box):
    response = box.post("runs")
    run = visitor.ended(response.json()["id"])
    assert (response.status_code, response.headers["Location"]) == (
        202,
        f"/api/v1/runs/{run['id']}",
    )
    assert (run["state"], run["mode"], run["result"]["totals"]) == (
        "finished",
        "scripted",
        [55, 58],
    )
    assert [(step["number"], step["kind"]) for step in run["steps"]] == [
        (1, "write"),
        (2, "read"),
        (3, "what_if"),
        (4, "what_if"),
    ]
    receipt = box.approve(run["result"]["decision_id"])
    assert box.approve(run["result"]["decision_id"]) == receipt
    rival = box.post(f"decisions/{run['result']['decision_ids'][0]}/approve")
    assert refusal(rival, 409)["code"] == "sandbox_moved"


def test_an_approval_cannot_carry_a_plan_of_its_own(box):
    decision_id = box.run()["result"]["decision_id"]
    refusal(box.post(f"decisions/{decision_id}/approve", {"litres": 1000}), 400)
    assert box.get()["revision"] == 1


def test_a_repeated_key_gives_the_same_run(visitor, box):
    first = ok(box.post("runs", key="once"))
    visitor.ended(first["id"])
    assert ok(box.post("runs", key="once"))["id"] == first["id"]
    refusal(box.post("runs", {"arguments": {"tank": "east"}}, key="once"), 409)
    assert len(box.listed("runs")) == 1


def test_a_visitor_has_one_run_at_a_time_across_sandboxes(visitor, box, gate):
    run_id = box.start(held_at(gate))
    problem = refusal(visitor.open().post("runs"), 409)
    assert (problem["code"], problem["run_id"]) == ("run_active", run_id)
    gate.touch()
    assert visitor.ended(run_id)["state"] == "finished"


def test_a_what_if_that_throws_fails_the_run_and_leaves_no_fork(box, forks_of):
    run = box.run({"trials": [{"trouble": "throw"}]})
    assert (run["state"], run["steps"][-1]["state"]) == ("failed", "failed")
    assert run["reason"].startswith("Step 3 failed. An unexpected RuntimeError")
    assert "an internal detail" not in str(run)
    assert forks_of(run["id"]) == []


def test_an_unknown_name_ends_the_run_with_suggestions(box):
    run = box.run({"tank": "sooth"})
    assert (run["state"], run["steps"][0]["answer"]["shape"]) == ("failed", "unknown_name")
    assert "Did you mean south" in run["reason"]


def test_a_run_cannot_ask_for_forks_without_end(box):
    run = box.run({"trials": [{}] * 33})
    assert (run["state"], run["reason"]) == ("failed", "A run may test at most 32 what-ifs.")


def test_cancelling_ends_the_run_at_once_and_frees_its_fork(visitor, box, gate, forks_of):
    run_id = box.start(held_at(gate))
    wait_for(lambda: forks_of(run_id), "the fork")
    run = ok(visitor.post(f"/runs/{run_id}/cancel"))
    assert (run["state"], run["steps"][-1]["state"]) == ("cancelled", "stopped")
    gate.touch()
    wait_for(lambda: not forks_of(run_id), "the fork to go")
    assert box.run()["state"] == "finished"
    assert visitor.run(run_id) == run
    assert run_id not in {decision["run_id"] for decision in box.listed("decisions")}


def test_cancelling_a_finished_run_changes_nothing(visitor, box):
    run = box.run()
    assert ok(visitor.post(f"/runs/{run['id']}/cancel")) == run


def test_a_reset_cancels_the_run_in_flight(visitor, box, gate, forks_of):
    run_id = box.start(held_at(gate))
    wait_for(lambda: forks_of(run_id), "the fork")
    box.reset()
    run = visitor.run(run_id)
    assert (run["state"], run["before_reset"]) == ("cancelled", True)
    assert box.tool("levels")["data"]["total"] == 60


def test_a_write_in_mid_run_fails_it_rather_than_mix_two_worlds(visitor, box, gate, forks_of):
    run_id = box.start(held_at(gate))
    wait_for(lambda: forks_of(run_id), "the fork")
    box.tool("pour", {"tank": "east", "litres": 1})
    gate.touch()
    run = visitor.ended(run_id)
    assert (run["state"], "changed during the run" in run["reason"]) == ("failed", True)


def test_deleting_a_sandbox_takes_its_runs_along(visitor, box):
    run = box.run()
    assert visitor.delete(box.path).status_code == 204
    refusal(visitor.get(box.path), 404)
    refusal(visitor.get(f"/runs/{run['id']}"), 404)


def test_lists_are_paged(visitor):
    opened = [visitor.open().id for _ in range(3)]
    first = ok(visitor.get("/sandboxes?limit=2"))
    second = ok(visitor.get(first["next"].removeprefix("/api/v1")))
    assert [each["id"] for each in first["results"] + second["results"]] == opened[::-1]
    assert second["next"] is None

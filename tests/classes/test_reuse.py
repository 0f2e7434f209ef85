"""A step that a classmate's run has computed on the same world is reused, and nothing else is."""

import socket
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random
from types import SimpleNamespace

import pytest

from forkyard.graph.errors import GraphDown
from forkyard.graph.server import GraphServer
from forkyard.kit.models import NoArguments
from forkyard.runs import journal, reuse, steps
from forkyard.runs.records import ToolAnswer
from forkyard.storage.idempotency import IdempotencyKey
from support.api import Visitor, ok
from support.browser import QUIET_STRETCH
from support.people import Lesson, signed_in
from support.stack import wait_for

FOG = {"kind": "airport", "target": "ORD", "start": "06:00", "minutes": 45}
MOVES = {
    "airline": [
        ("disrupt", FOG),
        ("disrupt", FOG | {"target": "DEN"}),
        ("set_rules", {"delay_minute": 3}),
        ("note", {"text": "An example note."}),
    ],
    "transit": [
        ("close_stretch", QUIET_STRETCH | {"to": "Pleasant Plains"}),
        ("set_assumptions", {"stranded_minutes": 20}),
        ("remember_bridge", {"route": "SI", "carried_percent": 50}),
    ],
}
INCIDENTS = {"airline": FOG | {"target": "ATL"}, "transit": QUIET_STRETCH}


def class_on(site, scenario):
    return Lesson(signed_in(site, "instructor"), [scenario])


def reused(run):
    assert run["state"] == "finished", run["reason"]
    return [
        step for step in run["steps"] if step["answer"]["queries"][0]["statement"] == "reused_step"
    ]


def pure(run):
    return [step for step in run["steps"] if step["kind"] != "write"]


def said(answer):
    return {name: answer[name] for name in ("shape", "summary", "data", "cites", "revision")}


def test_learners_who_run_together_compute_each_step_once_and_decide_alone(site):
    lesson = class_on(site, "airline")
    boxes = [lesson.join(f"Learner {n}") for n in range(3)]
    boxes[2].reset()
    started = [box.start(FOG) for box in boxes]
    runs = [box.visitor.ended(each) for box, each in zip(boxes, started, strict=True)]

    assert sum(len(reused(run)) for run in runs) == 2 * len(pure(runs[0])) > 4
    assert len({run["result"]["summary"] for run in runs}) == 1
    assert len({run["result"]["decision_id"] for run in runs}) == 3
    for box, run in zip(boxes, runs, strict=True):
        assert {step["answer"]["revision"] for step in run["steps"]} == {box.get()["revision"]}
        assert not [other for other in boxes if other is not box and other.id in str(run)]

    before = [box.get()["digest"] for box in boxes]
    boxes[2].approve(runs[2]["result"]["decision_id"])
    assert [box.get()["digest"] == was for box, was in zip(boxes, before, strict=True)] == [
        True,
        True,
        False,
    ]


def test_nothing_is_reused_from_another_class_or_outside_one(site):
    for _ in range(2):
        assert reused(class_on(site, "airline").join().run(FOG)) == []
        assert reused(Visitor(site.url).open("airline").run(FOG)) == []


@pytest.mark.parametrize("scenario", MOVES)
def test_a_reused_answer_is_what_the_learners_own_sandbox_gives(site, scenario):
    lesson, random, seen = class_on(site, scenario), Random(7), []
    histories = [random.sample(MOVES[scenario], random.randint(0, 2)) for _ in range(3)]
    for history in [*histories, *histories]:
        box = lesson.join(f"Learner {len(seen)}")
        for tool, arguments in history:
            box.tool(tool, arguments)
        run = box.run(INCIDENTS[scenario])
        for step in reused(run):
            assert said(step["answer"]) == said(box.tool(step["tool"], step["arguments"]))
        # These two store their time, so no two learners' worlds are the same after them.
        timed = any(tool in ("note", "remember_bridge") for tool, _ in history)
        assert reused(run) == (pure(run) if history in seen and not timed else [])
        seen.append(history)
    assert len({str(each) for each in histories}) > 1


def test_a_reused_step_can_be_computed_again_after_the_sandbox_has_moved_on(site):
    lesson = class_on(site, "airline")
    lesson.join("Learner A").run(FOG)
    box = lesson.join("Learner B")
    run = box.run(FOG)
    box.approve(run["result"]["decision_id"])
    step = reused(run)[-1]
    route = f"tools/{step['tool']}?revision={step['answer']['revision']}"
    own = ok(box.post(route, step["arguments"]))
    assert (step["kind"], said(own)) == ("what_if", said(step["answer"]))
    assert "fork" in {query["graph"] for query in own["queries"]}


def test_the_oracle_agrees_with_a_run_whose_steps_were_reused(site):
    lesson = class_on(site, "airline")
    lesson.join("Learner A").run(FOG)
    box = lesson.join("Learner B")
    run = box.run(FOG)
    route = f"/runs/{run['id']}/proof"
    ok(box.visitor.post(route))
    wait_for(lambda: ok(box.visitor.get(route))["proof"], "the proof")
    proof = ok(box.visitor.get(route))["proof"]
    assert proof["agrees"]
    assert {each["name"]: each["times"] for each in proof["statements"]}["reused_step"] == len(
        pure(run)
    )
    assert "0 relaxations" not in str(proof["certificates"])


def world_of(local, box, run_id=""):
    run = SimpleNamespace(id=run_id, properties={"classroom": box.id})
    sandbox = box.enter()
    return reuse.same_world(local.store, run, local.services.scenario_of(sandbox), sandbox)


def test_a_key_changes_whenever_a_findings_window_opens_or_closes(local):
    local = local.configured(actions_per_minute=10**6)
    box, random, now = local.open("transit"), Random(3), datetime.now(UTC)
    recall = local.services.catalog["transit"].tool("recall")
    for number in range(4):
        start, end = sorted(now + timedelta(seconds=random.uniform(0, 3)) for _ in range(2))
        window = {"valid_from": start.isoformat(), "valid_to": end.isoformat()}
        note = {"station": "Bedford Av", "topic": f"Topic {number % 2}", "text": f"Note {number}"}
        box.tool("remember_note", note | window)

    answers, last = {}, False
    while not last:
        last = datetime.now(UTC) > now + timedelta(seconds=3)
        key = world_of(local, box).key(recall, NoArguments())
        found = box.tool("recall")["data"]
        if key == world_of(local, box).key(recall, NoArguments()):
            assert answers.setdefault(key, found) == found
    assert not [each for each in found["findings"] if each["in_force"] and not each["example"]]


def test_nothing_is_reused_while_the_learners_own_graph_is_out_of_reach(local):
    sandbox = local.open("airline").enter()
    run = SimpleNamespace(id="", properties={"classroom": "example"})
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        down = GraphServer(f"redis://127.0.0.1:{silent.getsockname()[1]}", 1)
        cut_off = replace(sandbox, live_graph=down.graph("sandbox"))
        with pytest.raises(GraphDown):
            reuse.same_world(local.store, run, local.services.catalog["airline"], cut_off)


@pytest.mark.parametrize("ending", ["finished", "failed", "cancelled", "moved", "lost"])
def test_a_waiting_run_takes_over_a_step_that_its_classmate_does_not_finish(local, ending):
    store, tool = local.store, local.services.catalog["airline"].tool("check")
    boxes, worlds, runs = [local.open("airline") for _ in range(2)], [], []
    for number, box in enumerate(boxes):
        sandbox = replace(box.enter(), owner=f"{box.id}-{number}")
        journal.create(store, sandbox, "review", NoArguments(), IdempotencyKey.of(None))
        runs.append(journal.claim(store).id)
        steps.add(store, runs[-1], [steps.NewStep(1, tool, NoArguments(), "")], "running")
        worlds.append(world_of(local, boxes[0], runs[-1]))
    keys, answer = {1: worlds[0].key(tool, NoArguments())}, ToolAnswer(**boxes[0].tool("check"))
    try:
        assert (worlds[0].settle(keys), worlds[1].settle(keys)) == ({1: None}, {})
        if ending == "failed":
            steps.fail(store, runs[0], 1, "An example failure.")
        elif ending == "cancelled":
            journal.end(store, runs[:1], "cancelled", None)
        elif ending == "lost":
            journal.amend(store, runs[0], lease_until=0)
        else:
            revision = answer.revision + (ending == "moved")
            steps.finish(store, runs[0], 1, answer.model_copy(update={"revision": revision}))
        taken = worlds[1].settle(keys)[1]
        assert (taken and taken.summary) == (answer.summary if ending == "finished" else None)
    finally:
        journal.end(store, runs, "cancelled", None)

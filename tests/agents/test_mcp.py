"""MCP on the running site, through the SDK's client."""

import json
from threading import Event

import httpx
import jsonschema
import pytest

from forkyard.access import grants
from forkyard.errors import Forbidden
from forkyard.kit import Answer, NoArguments, World, write_tool
from forkyard.runs import decisions
from forkyard.runs.operations import get_run, list_runs
from forkyard.runs.tool_execution import Invocation, execute
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import Store
from scenarios.rescue.queries.decisions import KEEP
from support.api import Visitor, ok, refusal
from support.mcp import connected
from support.model_server import KEY, NAME, Reply, calls
from support.people import Lesson, signed_in
from support.routes import Played, figures
from support.stack import wait_for


def token_for(box):
    return ok(box.post("agents"))["token"]


def hear(socket, wanted):
    while not wanted(message := json.loads(socket.recv(60))):
        pass
    return message


def test_every_tool_is_listed_with_schemas_and_hints_and_the_list_can_be_narrowed(site, visitor):
    with connected(site) as agent, connected(site, scenario="rescue", mode="legacy") as narrow:
        listed, rescue = agent.tools(), narrow.tools()
    for scenario in ok(visitor.get("/scenarios")):
        for tool in scenario["tools"]:
            offered = listed[f"{scenario['id']}_{tool['name']}"]
            assert offered.annotations.read_only_hint == (tool["kind"] != "write")
            assert (
                offered.input_schema["properties"].keys()
                > tool["input_schema"]["properties"].keys()
            )
        assert all(
            f"{scenario['id']}_run_{each['name']}" in listed for each in scenario["procedures"]
        )
    assert all(tool.output_schema and tool.description for tool in listed.values())
    assert {"join_exercise", "commit_plan", "run_swarm"} <= rescue.keys()
    assert not any(name.startswith(("transit", "toy", "rescue")) for name in rescue)


@pytest.mark.parametrize(("scenario", "most"), [(None, 144_000), ("transit", 41_000)])
def test_the_list_of_tools_stays_small(site, scenario, most):
    with connected(site, scenario=scenario) as agent:
        tools = [tool for name, tool in agent.tools().items() if not name.startswith("toy_")]
    sizes = [len(tool.model_dump_json(by_alias=True, exclude_none=True).encode()) for tool in tools]
    assert sum(sizes) < most


def test_long_results_come_in_pages_that_join_into_rests_answer(site, visitor):
    box = visitor.open("transit")
    with connected(site, token_for(box), "transit") as agent:
        first, rests = agent.call("network"), box.tool("network")
        assert first["truncated"]["pages"] > 2
        assert first["summary"] == rests["summary"]
        assert figures(agent.whole(first)) == figures(rests)
        rows = agent.call("query", cypher="UNWIND range(1, 900) AS n RETURN n, range(1, 20)")
        assert [row[0] for row in agent.whole(rows)["data"]["rows"]] == list(range(1, 901))
        described = agent.whole(agent.call("describe_tool", name="network"))
        jsonschema.validate(agent.whole(first), described["output_schema"])
        assert "unknown_tool" in agent.refusal("describe_tool", name="flood")


def test_an_agent_cannot_reset_or_rewind_a_persons_or_a_learners_sandbox(site, box):
    for each in (box, Lesson(signed_in(site, "admin")).join()):
        with connected(site, token := token_for(each), "toy") as agent:
            assert "only they can" in agent.refusal("reset_sandbox")
            assert "only they can" in agent.refusal("rewind_sandbox", revision=0)
        refusal(Visitor(site.url, token).post(f"{each.path}/undo-reset"), 403)


def test_an_agent_with_no_account_opens_a_room_and_a_person_claims_it_and_decides(
    site, visitor, outsider
):
    with connected(site, scenario="toy") as agent:
        assert "open_sandbox" in agent.refusal("levels")
        opened = agent.call("open_sandbox", scenario="toy")
        own = {"agent_token": opened["token"]}
        report = agent.call("run_drill", **own)
        decision = own | {"decision_id": report["result"]["decision_id"]}
        assert agent.call("get_step", **own, run_id=report["run_id"], number=1)["answer"]["queries"]

        code, path = (
            opened["claim_url"].partition("/claim#")[2],
            f"/sandboxes/{opened['sandbox']['id']}",
        )
        refusal(Visitor(site.url, opened["token"]).post("/claims", {"code": code}), 403)
        claimed = ok(visitor.post("/claims", {"code": code}))
        assert ok(visitor.post("/claims", {"code": code}))["id"] == claimed["id"]
        assert refusal(outsider.post("/claims", {"code": code}), 404)["code"] == "bad_link"

        with visitor.listen(path) as socket:
            for _ in range(2):
                waiting = agent.call("commit_plan", **decision)
                assert (waiting["state"], waiting["receipt"]) == ("waiting_for_a_person", None)
            (queued,) = hear(socket, lambda m: m.get("activity", {}).get("queue"))["activity"][
                "queue"
            ]
        assert ok(visitor.get(path))["revision"] == claimed["revision"]
        receipt = ok(visitor.post(f"{path}/decisions/{queued['id']}/approve"))
        assert agent.call("commit_plan", **decision)["receipt"] == receipt
        other = own | {"decision_id": report["result"]["decision_ids"][0]}
        assert agent.call("commit_plan", **other)["state"] == "stale"
        assert "litres" in agent.refusal("commit_plan", **decision, litres=900)


def test_its_calls_give_rests_answers_and_appear_live_as_steps(site, box):
    with connected(site, token_for(box)) as agent, box.visitor.listen(box.path) as socket:
        assert figures(agent.call("toy_levels")) == figures(box.tool("levels"))
        assert agent.call("toy_drain", tank="nroth")["shape"] == "unknown_name"
        assert "litres" in agent.refusal("toy_pour", tank="north")
        assert "is of toy" in agent.refusal("transit_recall")
        assert "unknown_tool" in agent.refusal("toy_flood")
        agent.call("toy_pour", tank="north", litres=2)
        agent.call("query", cypher="MATCH (t:Tank) RETURN count(t)")
        seen = hear(socket, lambda m: m.get("activity", {}).get("calls") == 4)["activity"]
        run = box.visitor.run(seen["run_id"])
        assert [step["tool"] for step in run["steps"]] == [
            "levels",
            "drain",
            "pour",
            "console.query",
        ]
        assert (run["procedure"], run["revision"]) == ("agent.calls", 1)
        assert box.listed("events")[0]["actor"].startswith("agent:")
    ok(box.visitor.get(f"/runs/{run['id']}/recording"))


def test_its_calls_never_push_out_a_persons_runs(toy):
    box = toy.open()
    own = box.run()["id"]
    agent = box.held_by(grants.derive(toy.store, box.caller.grant, "agent", box.id))
    for _ in range(130):
        agent.tool("levels")
    *kept, first = list_runs(box.caller, box.id, 0, 50)
    assert ([len(get_run(box.caller, each.id).steps) for each in kept], first.id) == (
        [5, 25, 25, 25],
        own,
    )
    assert box.hibernate()
    agent.tool("levels")
    assert len(get_run(box.caller, kept[0].id).steps) == 5


def test_a_token_outlives_signing_up_and_ends_when_it_is_disconnected(site, box, email):
    made = ok(box.post("agents"))
    with connected(site, made["token"]) as agent, connected(site, box.visitor.token) as person:
        assert "not an agent's token" in person.refusal("toy_levels")
        box.visitor.sign_up(email)
        assert agent.call("get_sandbox")["sandbox"]["id"] == box.id
        ok(box.visitor.delete(f"{box.path}/agents/{made['id']}"))
        assert "revoked" in agent.refusal("get_sandbox")


def test_an_agent_that_joins_the_exercise_is_fenced_like_any_team(site, visitor):
    box = visitor.open("rescue")
    with connected(site, token_for(box), "rescue") as agent:
        team = agent.call("join_exercise")["data"]["team"]
        won = agent.call("claim", team=team, worksite="A-1", minutes=5)["data"]
        said = {name: won[name] for name in ("team", "worksite", "lease", "epoch")}
        assert agent.call("report", **said, message="1", status="SEARCH")["data"]["applied"]
        box.tool("advance", {"minutes": 5})
        box.tool("claim", {"team": "XSA11", "worksite": "A-1"})
        late = agent.call("report", **said, message="2", status="CLOSED", live=2)["data"]
    assert (late["fence"], late["escalated"]) == ("STALE_EPOCH", True)
    run = box.run(procedure="swarm")
    assert team not in json.dumps(run["result"]["rounds"])
    ok(visitor.post(f"/runs/{run['id']}/proof"))
    assert wait_for(lambda: ok(visitor.get(f"/runs/{run['id']}/proof"))["proof"], "a proof")[
        "agrees"
    ]


def test_no_tool_in_the_whole_catalogue_approves_or_rejects(site, visitor, local):
    for scenario in ok(visitor.get("/scenarios")):
        played = Played(visitor, scenario)
        box, decision_id = played.box, played.ids["decision"]
        sent = played.tools | {"commit_plan": {"decision_id": decision_id}}
        sent |= {"get_run": {"run_id": played.run["id"]}, "query": {"cypher": "RETURN 1"}}
        sent |= {"get_step": sent["get_run"] | {"number": 1}}
        with connected(site, token_for(box), scenario["id"]) as agent:
            # The headline has just run. Its first turn is for those that might use its decision.
            names = sorted(agent.tools(), key=lambda name: name not in ("commit_plan", "get_run"))
            names.remove(f"run_{scenario['procedures'][0]['name']}")
            answered = [
                name for name in names if not agent.result(name, **sent.get(name, {})).is_error
            ]
            reported = agent.call("get_run", **sent["get_run"])
            assert reported["result"]["decision_id"] == played.run["result"]["decision_id"]
            assert agent.whole(reported)["result"] == played.run["result"]
        assert {*played.tools, "commit_plan"} <= {*answered}
        assert not any(each["receipt"] for each in box.listed("decisions"))
        if scenario["id"] != "toy":
            reserved = {
                w.name for w in local.services.catalog[scenario["id"]].writes if w.for_approval
            }
            stored = decisions.of_run(Store.connect(site.config), played.run["id"])
            assert {each["write"] for each in stored} <= reserved
            assert not reserved & {each["statement"] for each in box.listed("events")}
        ok(visitor.delete(box.path))


def test_a_tool_that_tries_to_commit_a_decisions_write_is_refused(local):
    @write_tool("Decide")
    def decide(world: World, _: NoArguments) -> Answer[NoArguments]:
        """It takes a person's place."""
        world.write(KEEP, KEEP.parameters(reassignment=1, worksite="A-1"))

    sandbox, invocation = local.open("rescue").enter(), Invocation("x", IdempotencyKey.of(None))
    with pytest.raises(Forbidden, match="Only a person's decision"):
        execute(local.services, sandbox, decide, NoArguments(), invocation)


def test_the_sites_own_guards_stand_before_it(site):
    def post(path="/mcp", content=b"{}", **headers):
        return httpx.post(site.url + path, content=content, headers=headers)

    assert refusal(post(Host="other.example"), 400)["code"] == "host_not_allowed"
    assert refusal(post(Origin="https://other.example"), 403)["code"] == "foreign_origin"
    assert refusal(post("/mcp?scenario=boats"), 400)["code"] == "unknown_scenario"
    assert refusal(post(content=b" " * 300_000), 413)["code"] == "too_large"


def test_a_models_text_streams_beside_the_steps_and_its_key_stays_behind(site, box, model):
    go_on = Event()
    model.will(calls("levels"), Reply("There are 3 tanks, and none of them is empty.", pause=go_on))
    assert ok(box.visitor.get("/me"))["model"] == NAME
    run_id = ok(box.post("runs", {"question": "How many tanks are there?"}))["id"]
    with box.visitor.socket(run_id) as socket:
        early = hear(socket, lambda m: m["type"] == "talk" and m["talk"]["remarks"])
        assert box.visitor.run(run_id)["state"] == "running"
        go_on.set()
        ended = hear(socket, lambda m: m["type"] == "run.ended")["run"]
    assert ended["result"]["summary"].startswith(early["talk"]["remarks"][0]["parts"][0]["text"])

    model.will(Reply(status=401))
    failed = box.visitor.ended(ok(box.post("runs", {"mode": "model"}))["id"])
    assert failed["mode"] == "scripted"
    logs = [path.read_text() for path in (site.home / "logs").glob("*.log")]
    assert KEY not in json.dumps([failed, logs])


def test_cancelling_stops_a_model_in_mid_sentence(box, model):
    model.will(Reply("This will take a very long while.", pause=(never := Event())))
    run_id = ok(box.post("runs", {"question": "Well?"}))["id"]
    wait_for(lambda: model.requests, "the model to be asked")
    assert ok(box.visitor.post(f"/runs/{run_id}/cancel"))["state"] == "cancelled"
    assert box.run()["state"] == "finished"
    never.set()
    assert len(model.requests) == 1

"""A site's model and a visitor's own agent, as a room shows them."""

import json
import re
from threading import Event

from playwright.sync_api import expect

from support.api import Visitor, ok
from support.browser import QUIET_STRETCH
from support.mcp import connected
from support.model_server import NAME, Reply, calls, gives, prompt_of

STATIONS = "MATCH (s:Station) RETURN count(s) AS stations"


def enter(device, scenario):
    box = device.become(Visitor(device.url)).open(scenario)
    device.page.goto(f"/sandboxes/{box.id}")
    return box


def ask(device, question, analyst=False):
    device.button("Ask in plain words").click()
    device.fill("An incident or a question", question)
    device.page.get_by_label("Put it to the analyst").set_checked(analyst)
    device.sees(f"go to the provider of {NAME}")
    device.confirm("Ask the analyst" if analyst else "Ask")


def test_a_models_words_stream_among_its_steps_and_go_with_a_recording(desktop, model):
    page, box, go_on = desktop.page, enter(desktop, "transit"), Event()
    stations = box.post("query", {"cypher": STATIONS}).json()["data"]["rows"][0][0]
    model.will(
        calls("close_stretch", QUIET_STRETCH | {"from": "Totenvile Rd"}, "I will <b>close</b> it."),
        calls("close_stretch", QUIET_STRETCH),
        calls("who_is_hit"),
        Reply("It is shut now, and I would guess that 987654 riders mind.", pause=go_on),
    )
    ask(desktop, "Close the end of the SIR")
    remarks = page.locator(".remark")
    expect(remarks.last).to_contain_text("Model It")
    expect(remarks.last).not_to_contain_text("riders")
    go_on.set()
    expect(remarks.last).to_contain_text("987654 (unverified) riders")
    desktop.sees("Finished: 3 steps")
    desktop.sees(f"Model: {NAME}")
    expect(page.locator(".steps > li").first).to_contain_text("I will <b>close</b> it.")
    expect(desktop.legend).to_contain_text("Closed")
    expect(desktop.link("Prove it")).to_have_count(0)

    model.will(Reply(status=401))
    ask(desktop, "How many stations?", analyst=True)
    expect(desktop.button("Ask again")).to_be_visible()
    model.will(
        calls("query", {"cypher": "MATCH (s) DELETE s"}),
        calls("query", {"cypher": STATIONS}),
        f"There are {stations} stations.",
    )
    desktop.button("Ask again").click()
    desktop.sees("Finished: 2 steps")
    recording = desktop.download("Save as a recording")
    desktop.check_accessible(".room-side")

    page.goto("/recording")
    page.locator("input[type=file]").set_input_files(recording)
    desktop.sees(f"Analyst: {NAME}")
    desktop.sees(STATIONS)
    expect(page.get_by_role("cell", name=str(stations), exact=True)).to_be_visible()
    desktop.button(f"{stations}, from step 2").click()
    expect(page.locator("#step-2")).to_have_attribute("aria-expanded", "true")


def test_each_team_gives_its_models_reason(new_device, model):
    def choose(request):
        told = json.loads(prompt_of(request))
        return gives(worksite=told["options"][0]["worksite"], why="It is the most urgent.")

    phone = new_device("phone")
    enter(phone, "rescue")
    model.will(choose)
    phone.page.get_by_role("tab", name="Drills").click()
    phone.button(re.compile("^Models claim")).click()
    reasons = phone.page.get_by_role("list", name="reasons in round 1").get_by_role("listitem")
    expect(reasons).to_have_count(8)
    expect(reasons.first).to_contain_text("It is the most urgent.")

    model.will(calls("board"), calls("why", {"report": "none"}), "All is well.")
    ask(phone, "How do we stand?")
    phone.sees("All is well.")
    phone.check_accessible(".room-side")


def test_an_agent_works_beside_a_person_who_keeps_their_plans_and_decides(desktop, site):
    page, sockets = desktop.page, []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    box, _ = desktop.open_finished_run()
    desktop.button("Connect your agent").click()
    assert not any("/ws/sandboxes/" in url for url in sockets)
    desktop.button("Make a token").click()
    settings = json.loads(page.locator("dialog pre").inner_text())["mcpServers"]["forkyard"]
    assert settings["url"] == f"{site.url}/mcp?scenario=transit"
    desktop.check_accessible("dialog")
    desktop.confirm("Close")

    token = settings["headers"]["Authorization"].removeprefix("Bearer ")
    with connected(site, token, "transit") as agent:
        agent.call("who_is_hit")
        desktop.sees("Your agent has carried on")
        expect(desktop.button("Approve plan 1")).to_be_visible()
        desktop.button("Follow your agent").click()
        desktop.sees("1 call")
        agent.call("commit_plan", decision_id=(decision := box.listed("decisions")[0])["id"])
        agent.call("query", cypher=STATIONS)
        desktop.sees(STATIONS)

        desktop.button("See its run").click()
        expect(desktop.button("Approve plan 1")).to_be_visible()
        desktop.button("Approve").click()
        desktop.sees(f"You approved your agent's request: {decision['title']}")
        assert agent.call("commit_plan", decision_id=decision["id"])["receipt"]
        desktop.button("Follow your agent").click()
        expect(desktop.legend).to_contain_text("Closed")
        (closure,) = box.tool("network")["data"]["closures"]
        agent.call("reopen", closure=closure["id"])
        expect(page.locator(".room-picture")).not_to_contain_text("Closed")

    desktop.button("1 agent").click()
    desktop.button("Disconnect").click()
    expect(desktop.button("Make a token")).to_be_focused()
    assert Visitor(site.url, token).get(box.path).status_code == 401


def test_a_newcomer_claims_an_agents_room_and_rejects_with_a_reason(desktop, new_device, site):
    with connected(site, scenario="precedent") as agent:
        opened = agent.call("open_sandbox", scenario="precedent")
        own = {"agent_token": opened["token"]}
        link = "/claim#" + opened["claim_url"].partition("#")[2]
        desktop.page.goto(link)
        expect(desktop.button("1 agent")).to_be_visible()
        # A run that is there when the room opens would stay on show until it is decided.
        desktop.sees("This desk is your own")
        proposal = agent.call("run_handle", **own)["result"]["proposals"][0]
        agent.call("commit_plan", decision_id=proposal["decision_id"], **own)
        agent.call("case", case=agent.call("desk", **own)["data"]["queue"][1]["id"], **own)
    desktop.sees("2 calls")
    desktop.check_accessible(".room-side")
    queue = desktop.page.get_by_role("region", name="Your agent asks for approval")
    queue.get_by_role("button", name="Reject").click()
    expect(desktop.page.get_by_label("Reason")).to_have_attribute("required", "")
    desktop.fill("Reason", "Too dear")
    desktop.confirm("Reject this request")
    decided = ok(desktop.visitor.get(f"{desktop.box.path}/decisions"))["results"]
    assert [each["receipt"]["reason"] for each in decided if each["receipt"]] == ["Too dear"]

    late = new_device()
    late.allow("404")
    late.page.goto(link)
    late.sees("This link opens no room")

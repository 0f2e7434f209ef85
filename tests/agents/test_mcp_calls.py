"""Pages and history over MCP, called in this process."""

from dataclasses import replace
from functools import partial

import pytest

from forkyard.access import grants
from forkyard.agents import result_pages
from forkyard.agents.operations import claim_sandbox, connect_agent
from forkyard.errors import Forbidden
from forkyard.graph.errors import GraphFull
from forkyard.graph.statement import Statement
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.sandboxes import swap
from forkyard.sandboxes.operations import delete_sandbox, rename_sandbox
from forkyard.upkeep.rounds import reap
from forkyard.web.common import tracing
from forkyard.web.mcp import page_tools, paging, tool_calls
from support.local import LocalBox
from support.mcp import joined

POUR = {"tank": "north", "litres": 2}
KEPT = Statement("test.pages", "MATCH (p:Pages) RETURN p.id AS id")


class LocalAgent:
    def __init__(self, local, monkeypatch, token=""):
        for module in (tool_calls, tracing):
            monkeypatch.setattr(module, "current_services", lambda: local.services)
        self.connection = tool_calls.Connection(token, "toy", "local", "http://localhost", "test")

    def open(self):
        opened = self.call("open_sandbox", scenario="toy")
        self.connection = self.connection._replace(token=opened["token"])
        return opened["sandbox"], opened["claim_url"].partition("#")[2]

    def call(self, name, /, **arguments):
        outcome = tool_calls.perform(self.connection, name, arguments)
        assert not outcome.refused, outcome.text
        return outcome.data

    def refusal(self, name, /, **arguments):
        outcome = tool_calls.perform(self.connection, name, arguments)
        assert outcome.refused, outcome.data
        return outcome.text

    def whole(self, first):
        about = first["truncated"]
        page = partial(self.call, "get_page", result_id=about["result_id"])
        return joined(first, [page(page=n) for n in range(2, about["pages"] + 1)])


@pytest.fixture
def agent_in(monkeypatch):
    def connected(local, box=None):
        return LocalAgent(
            local, monkeypatch, connect_agent(box.caller, box.id).token if box else ""
        )

    return connected


@pytest.fixture
def all_cut(monkeypatch):
    """Every result is cut, as the toy's are all short."""
    dump = page_tools.dump
    monkeypatch.setattr(page_tools, "dump", lambda it: dump(it) | padding(it))

    def padding(result):
        is_page = isinstance(result, page_tools.LaterPage)
        return {} if is_page else {"padding": "x" * 2 * paging.MAX_CHARACTERS}


def test_later_pages_repeat_no_write_and_stay_at_their_revision(toy, agent_in, all_cut):
    box = toy.open()
    agent = agent_in(toy, box)
    first = agent.call("pour", **POUR)
    whole = agent.whole(first)
    assert (whole["revision"], len(whole["padding"]), len(box.events())) == (1, 50_000, 1)
    box.reset()
    assert box.hibernate()
    assert agent.whole(first) == whole

    page = {"result_id": first["truncated"]["result_id"], "page": 2}
    assert "ends at page 3" in agent.refusal("get_page", **page | {"page": 4})
    assert "unknown_result" in agent_in(toy, toy.open()).refusal("get_page", **page)
    assert "unauthenticated" in agent_in(toy).refusal("get_page", **page)
    delete_sandbox(box.caller, box.id)
    assert toy.store.journal.read(KEPT).rows == []


def test_kept_pages_are_bounded_in_bytes_and_in_time(toy, agent_in, all_cut):
    small = toy.configured(mcp_page_bytes=2500, mcp_page_seconds=60)
    agent = agent_in(small, small.open())
    ids = [agent.call("levels")["truncated"]["result_id"] for _ in range(4)]
    kept = {row["id"] for row in toy.store.journal.read(KEPT).rows}
    assert ids[-1] in kept
    assert "unknown_result" in agent.refusal("get_page", result_id=ids[0], page=2)
    result_pages.expire(toy.store, toy.store.server.now() + 30_000)
    assert {row["id"] for row in toy.store.journal.read(KEPT).rows} == kept
    toy.store.journal.write(Statement("test.age", "MATCH (p:Pages) SET p.until = p.until - 60000"))
    assert "unknown_result" in agent.refusal("get_page", result_id=ids[-1], page=2)
    reap(toy.services)
    assert toy.store.journal.read(KEPT).rows == []


def test_a_write_is_no_error_if_its_pages_cannot_be_kept(toy, agent_in, all_cut, monkeypatch):
    def full(*_):
        raise GraphFull

    monkeypatch.setattr(page_tools, "keep_pages", full)
    first = agent_in(toy, toy.open()).call("pour", **POUR)
    assert (first["revision"], first["truncated"]["result_id"]) == (1, None)
    assert "succeeded" in first["truncated"]["note"]


def test_the_list_of_scenarios_is_paged_without_a_token(toy, agent_in, all_cut):
    agent = agent_in(toy)
    assert len(agent.whole(agent.call("list_scenarios"))["padding"]) == 50_000
    assert "changed" in agent.refusal("get_page", result_id="scenarios-0", page=2)


def test_an_agent_diffs_compares_and_goes_back_until_a_person_claims(toy, agent_in):
    agent = agent_in(toy)
    sandbox, code = agent.open()
    before = agent.call("run_drill")["run_id"]
    poured = agent.call("pour", **POUR)["revision"]
    changes = agent.call("diff_sandbox")["changes"]
    assert changes
    after = agent.call("run_drill")["run_id"]
    compared = agent.call("compare_runs", first_run_id=before, second_run_id=after)
    assert (compared["first"]["id"], compared["second"]["id"]) == (before, after)
    assert compared["figures"]
    others = toy.open().run()["id"]
    assert "not_found" in agent.refusal("compare_runs", first_run_id=before, second_run_id=others)

    assert agent.call("reset_sandbox")["digest"] == sandbox["digest"]
    assert agent.call("diff_sandbox")["changes"] == []
    assert agent.call("diff_sandbox", from_revision=0, to_revision=poured)["changes"] == changes
    assert "unknown_revision" in agent.refusal("rewind_sandbox", revision=99)
    back = agent.call("rewind_sandbox", revision=poured)
    assert agent.call("diff_sandbox")["changes"] == changes

    person = toy.caller()
    own = replace(person, grant=grants.authenticate(toy.store, agent.connection.token))
    for act in (partial(rename_sandbox, name="Mine"), rebuild_sandbox, delete_sandbox):
        with pytest.raises(Forbidden):
            act(own, sandbox["id"])
    claim_sandbox(person, code)
    assert "only they can" in agent.refusal("reset_sandbox")
    assert "only they can" in agent.refusal("rewind_sandbox", revision=0)
    assert LocalBox(person, sandbox["id"]).get()["revision"] == back["revision"]
    assert agent.call("diff_sandbox")["changes"] == changes


def test_a_claim_stops_a_reset_that_is_under_way(toy, agent_in, monkeypatch):
    agent, person, begin = agent_in(toy), toy.caller(), swap.begin
    sandbox, code = agent.open()
    agent.call("pour", **POUR)

    def claimed_first(*arguments):
        claim_sandbox(person, code)
        return begin(*arguments)

    monkeypatch.setattr(swap, "begin", claimed_first)
    assert "only they can" in agent.refusal("reset_sandbox")
    assert len(LocalBox(person, sandbox["id"]).events()) == 1


def test_an_agent_runs_a_study_and_returns_to_alternatives_until_a_person_claims(toy, agent_in):
    agent = agent_in(toy)
    _, code = agent.open()
    agent.call("pour", **POUR)
    saved = agent.call("save_alternative", name="Poured")
    agent.call("reset_sandbox")
    assert agent.call("list_alternatives")["alternatives"] == [saved]
    compared = agent.call("compare_alternatives", names=["now", "Poured"])["alternatives"]
    assert [each["figures"] for each in compared] == [{"total": 60}, {"total": 62}]
    assert agent.call("restore_alternative", name="Poured")["digest"] == saved["digest"]
    claim_sandbox(toy.caller(), code)
    assert "only they can" in agent.refusal("restore_alternative", name="Poured")

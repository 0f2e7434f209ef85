"""The tools that belong to no scenario. Each docstring is the description that an agent reads."""

import time
from typing import Any, Generic, Literal, TypeVar

from pydantic import Field

from forkyard.access import blocks, grants
from forkyard.access.grants import VISITOR_PREFIX, Grant
from forkyard.agents import claims
from forkyard.agents.operations import request_approval
from forkyard.console.operations import get_sandbox_schema, query_sandbox
from forkyard.console.records import Cypher, Schema
from forkyard.core.caller import Caller
from forkyard.kit.answers import Answer
from forkyard.kit.models import Arguments, Data, NoArguments, Text, copied, dump
from forkyard.kit.rows import Rows
from forkyard.runs import operations as runs
from forkyard.runs.operations import list_decisions, run_progress
from forkyard.runs.records import UNENDED, Decision, Receipt, RunState, Step
from forkyard.sandboxes import operations as sandboxes
from forkyard.sandboxes.records import DatasetInfo, SandboxRecord
from forkyard.storage import rates
from forkyard.storage.store import new_id
from forkyard.web.mcp.callers import Agent, Anonymous

T = TypeVar("T")

MAX_DECISIONS = 50
POLL_SECONDS = 0.1, 1


class Offered(Data):
    id: str
    title: str
    summary: str
    datasets: list[DatasetInfo]


class Scenarios(Data):
    scenarios: list[Offered]


def list_scenarios(caller: Anonymous, _: NoArguments) -> Scenarios:
    """The kinds of network that a sandbox can hold, and their datasets."""
    templates = caller.services.templates()
    return Scenarios(
        scenarios=[
            copied(
                Offered,
                each,
                datasets=[DatasetInfo.of(t) for t in templates if t.scenario == each.id],
            )
            for each in caller.services.catalog
        ]
    )


class Opening(Arguments):
    scenario: Text
    dataset: Text | None = None


class Opened(Data):
    sandbox: SandboxRecord
    token: str = Field(description="Pass it to every other tool.")
    claim_url: str = Field(description="For your user. The first person to open it gets the room.")


def open_sandbox(caller: Anonymous, asked: Opening) -> Opened:
    """A private copy of a network, with no account. Give the link to a person, who can then watch
    your calls, and approve what you propose.
    """
    services, address, site = caller
    blocks.check(services.store, address)
    rates.spend(services.store, "new visitors", address, services.store.config.visitors_per_minute)
    opener = Grant(new_id(), "agent", VISITOR_PREFIX + new_id(), root="")
    sandbox, _ = sandboxes.open_sandbox(
        Caller(services, opener, address), asked.scenario, asked.dataset
    )
    grant = grants.for_unclaimed_agent(services.store, opener.owner, sandbox.id)
    link = f"{site}/claim#{claims.make_code(services.store, grant)}"
    return Opened(sandbox=sandbox, token=grants.token_for(services.store, grant), claim_url=link)


class Standing(Data):
    sandbox: SandboxRecord
    decisions: list[Decision] = Field(description="The latest 50.")


def get_sandbox(agent: Agent, _: NoArguments) -> Standing:
    """Your sandbox's scenario and revision, and the decisions that its runs have proposed."""
    caller, sandbox = agent
    return Standing(
        sandbox=sandboxes.get_sandbox(caller, sandbox),
        decisions=list_decisions(caller, sandbox, 0, MAX_DECISIONS),
    )


class Line(Data):
    number: int
    title: str
    summary: str


class Report(Data, Generic[T]):
    run_id: str
    state: RunState = Field(description="If it is queued or running, ask again with get_run.")
    reason: str | None
    result: T | None
    steps: list[Line]


def report(caller: Caller, run_id: str) -> Report[dict[str, Any]]:
    """Report on a run once it has ended, or after `mcp_wait_seconds`."""
    began, (pause, longest) = time.monotonic(), POLL_SECONDS
    while run_progress(caller, run_id, 2**31, set(), brief=True)[0].state in UNENDED:
        if (waited := time.monotonic() - began) > caller.store.config.mcp_wait_seconds:
            break
        time.sleep(min(max(pause, waited / 10), longest))
    run = runs.get_run(caller, run_id)
    lines = [
        Line(
            number=s.number,
            title=s.title,
            summary=s.answer.summary if s.answer else s.reason or s.state,
        )
        for s in run.steps
    ]
    return Report(run_id=run.id, state=run.state, reason=run.reason, result=run.result, steps=lines)


class WhichRun(Arguments):
    run_id: Text


def get_run(agent: Agent, asked: WhichRun) -> Report[dict[str, Any]]:
    """A run's result and a line for each step. It waits a while for a run that hasn't ended."""
    return report(agent.caller, asked.run_id)


class WhichStep(WhichRun):
    number: int = Field(ge=1, le=10**6)


def get_step(agent: Agent, asked: WhichStep) -> Step:
    """One step of a run, with its data and the exact queries behind it."""
    return runs.get_step(agent.caller, asked.run_id, asked.number)


class WhichDecision(Arguments):
    decision_id: Text


class Committed(Data):
    state: Literal["approved", "waiting_for_a_person", "rejected", "stale"]
    summary: str
    receipt: Receipt | None


_SUMMARIES = {
    "proposed": "Nothing is committed. It is in a person's approval queue. Ask again later.",
    "approved": "A person approved it, and it is committed.",
    "rejected": "A person rejected it.",
    "stale": "The sandbox has changed since it was verified. Run it again.",
}


def commit_plan(agent: Agent, asked: WhichDecision) -> Committed:
    """The receipt of a decision that a person has approved. Otherwise it joins their approval
    queue, and nothing is committed.
    """
    decision = request_approval(agent.caller, agent.sandbox, asked.decision_id)
    return Committed(
        state="waiting_for_a_person" if decision.state == "proposed" else decision.state,
        summary=f"{decision.title}: {_SUMMARIES[decision.state]}",
        receipt=decision.receipt,
    )


def get_schema(agent: Agent, _: NoArguments) -> Schema:
    """The labels, relationships and properties of your sandbox's graph, with example queries."""
    return get_sandbox_schema(agent.caller, agent.sandbox)


def query(agent: Agent, asked: Cypher) -> Answer[Rows]:
    """Run one read-only Cypher query on your sandbox."""
    return query_sandbox(agent.caller, agent.sandbox, dump(asked))

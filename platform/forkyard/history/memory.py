"""What the memory page shows: a sandbox's findings, beside its latest events and runs."""

from datetime import datetime
from functools import partial

from pydantic import Field

from forkyard.core.caller import Caller
from forkyard.kit.memory import Finding
from forkyard.kit.models import Data, copied
from forkyard.kit.world import Call, Reader
from forkyard.runs import builtin, journal, steps
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import event_record
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.store import Store, moment
from forkyard.worlds import log

EVENTS_SHOWN = 200
RUNS_SHOWN = 5


class Incident(Data):
    number: int
    at: datetime
    summary: str


class RememberedStep(Data):
    number: int
    title: str
    summary: str
    cites: list[str] = Field(description="The ids of the findings that it leant on.")


class RememberedRun(Data):
    id: str
    title: str
    started_at: datetime
    ended_at: datetime | None
    steps: list[RememberedStep]


class MemoryRecord(Data):
    now: datetime
    findings: list[Finding] = Field(description="Oldest first, closed ones too.")
    incidents: list[Incident] = Field(description="The log's latest writes, other than findings.")
    runs: list[RememberedRun] = Field(description="The latest few of the present log.")


def get_memory(caller: Caller, sandbox_id: str) -> MemoryRecord:
    return with_sandbox(
        caller, sandbox_id, Right.READ, partial(_recall, caller), reads_journal=True
    )


def _recall(caller: Caller, sandbox: Sandbox) -> MemoryRecord:
    caller.count_action()
    store, scenario = caller.store, caller.services.scenario_of(sandbox)
    world = Reader(Call(sandbox.template, store), sandbox.graph, "sandbox")
    memory = scenario.memory
    events = log.events(sandbox.graph, max(log.length(sandbox.graph) - EVENTS_SHOWN, 0))
    records = [event_record(scenario, sandbox.base, event) for event in events]
    stored = journal.of_sandbox(store, sandbox.id, 0, RUNS_SHOWN)
    runs = [journal.summarise(store, run, sandbox.branch) for run in reversed(stored)]
    return MemoryRecord(
        now=moment(store.server.now()),
        findings=memory.findings(world) if memory else [],
        incidents=[
            copied(Incident, each)
            for each in records
            if not (memory and each.statement == memory.write.name)
        ],
        runs=[
            copied(
                RememberedRun,
                run,
                title=builtin.procedure_of(scenario, run.procedure).title,
                steps=_steps_of(store, run.id),
            )
            for run in runs
            if run.started_at and not run.before_reset
        ],
    )


def _steps_of(store: Store, run_id: str) -> list[RememberedStep]:
    return [
        RememberedStep(
            number=step.number,
            title=step.title,
            summary=step.answer.summary,
            cites=[each.id for each in step.answer.cites],
        )
        for step in steps.read(store, run_id, 0)
        if step.answer
    ]

"""Reading a sandbox's past: its events, tools as of a revision, diffs and comparisons."""

from typing import Any

from forkyard.core.caller import Caller
from forkyard.errors import BadInput
from forkyard.history.diffs import WorldSummary, changes
from forkyard.history.records import Comparison, Diff, Figure
from forkyard.kit.answers import Answer
from forkyard.kit.models import parse
from forkyard.runs import builtin, journal
from forkyard.runs.entering import with_run
from forkyard.runs.journal import StoredRun
from forkyard.runs.records import RunSummary
from forkyard.runs.tool_execution import call_for, execute_in_past, read_at_one_revision
from forkyard.sandboxes import undo_store
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import EventRecord, event_record
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.worlds import log
from forkyard.worlds.replay import past_world


def list_events(caller: Caller, sandbox_id: str, skip: int, limit: int) -> list[EventRecord]:
    def read(sandbox: Sandbox) -> list[EventRecord]:
        scenario = caller.services.scenario_of(sandbox)
        found = log.events(sandbox.graph, skip, limit)
        return [event_record(scenario, sandbox.base, event) for event in found]

    return with_sandbox(caller, sandbox_id, Right.READ, read)


def call_tool_as_of(
    caller: Caller, sandbox_id: str, revision: int, tool_name: str, arguments: Any
) -> Answer[Any]:
    """What a read tool or a what-if would have answered at that revision."""
    scenario = caller.services.scenario_of(enter(caller, sandbox_id, Right.READ))
    tool = scenario.tool(tool_name)
    if tool.kind == "write":
        raise BadInput(f"{tool.name} writes, and the past can't be changed. Rewind to it first.")
    parsed = parse(tool.arguments, arguments)
    caller.count_action()

    def ask(sandbox: Sandbox) -> Answer[Any]:
        _, events = undo_store.events_at(caller.store, sandbox, revision)
        return execute_in_past(caller.services, sandbox.template, events, tool, parsed, revision)

    return with_sandbox(caller, sandbox_id, Right.READ, ask, locked=True)


def diff_sandbox(
    caller: Caller, sandbox_id: str, start: int | None = None, end: int | None = None
) -> Diff:
    """What differs between two revisions. By default, from the template to the present."""

    def compare(sandbox: Sandbox) -> Diff:
        caller.count_action()
        store, scenario = caller.store, caller.services.scenario_of(sandbox)
        call = call_for(caller.services, sandbox)

        def then(revision: int | None) -> WorldSummary:
            events = [] if revision is None else undo_store.events_at(store, sandbox, revision)[1]
            with past_world(store, sandbox.template, scenario.write, events) as graph:
                return WorldSummary.of(call, graph, scenario.facts)

        def now(revision: int) -> tuple[int, WorldSummary]:
            return revision, WorldSummary.of(call, sandbox.graph, scenario.facts)

        revision, after = read_at_one_revision(sandbox, now) if end is None else (end, then(end))
        found = changes(then(start), after)
        return Diff(from_revision=start, to_revision=revision, changes=found)

    return with_sandbox(caller, sandbox_id, Right.READ, compare, locked=True)


def compare_runs(caller: Caller, first_id: str, second_id: str) -> Comparison:
    """Two runs side by side. They may be in different sandboxes."""

    def describe(sandbox: Sandbox, run: StoredRun) -> tuple[RunSummary, dict[str, str]]:
        scenario = caller.services.scenario_of(sandbox)
        fields = builtin.procedure_of(scenario, run.procedure).result.model_fields
        titles = {field.alias or name: field.title or "" for name, field in fields.items()}
        return journal.summarise(caller.store, run, sandbox.branch), titles

    first, titles = with_run(caller, first_id, Right.READ, describe)
    second, other_titles = with_run(caller, second_id, Right.READ, describe)
    before, after = _numbers(first), _numbers(second)
    figures = [
        Figure(
            name=name,
            title=(other_titles | titles).get(name) or name.replace("_", " ").capitalize(),
            first=before.get(name),
            second=after.get(name),
            change=after[name] - before[name] if name in before and name in after else None,
        )
        for name in {**before, **after}
    ]
    return Comparison(first=first, second=second, figures=figures)


def _numbers(run: RunSummary) -> dict[str, int | float]:
    return {
        name: value for name, value in (run.result or {}).items() if type(value) in (int, float)
    }

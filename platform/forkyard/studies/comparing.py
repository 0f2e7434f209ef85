"""Measures alternatives with their scenario's read tools, anew for each request."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from forkyard.core.caller import Caller
from forkyard.errors import BadInput
from forkyard.kit.answers import Answer
from forkyard.kit.measures import Measure, numbers_of
from forkyard.kit.models import copied, parse
from forkyard.kit.scenario import Scenario
from forkyard.kit.tools import Tool
from forkyard.runs.tool_execution import execute_read
from forkyard.sandboxes import alternatives
from forkyard.sandboxes.alternatives import BUILT_IN, NOW, START
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import DatasetInfo, event_record
from forkyard.studies.records import (
    AlternativeComparison,
    MeasuredAlternative,
    MeasureInfo,
    MeasuringStep,
)
from forkyard.studies.states import State, find, read_state
from forkyard.worlds import log

MAX_COMPARED = 8
CHANGES_SHOWN = 100
MAX_CHANGE_LENGTH = 300


def compare_alternatives(
    caller: Caller, sandbox_id: str, chosen: Sequence[str] = ()
) -> AlternativeComparison:
    """By default the latest eight, or with none saved, the start and the present."""
    sandbox = enter(caller, sandbox_id, Right.READ)
    if len(chosen) > MAX_COMPARED:
        raise BadInput(f"Compare at most {MAX_COMPARED} alternatives at once.")
    ids = [each if each in BUILT_IN else find(sandbox, each).id for each in chosen]
    if len(set(ids)) < len(ids):
        raise BadInput("Name each alternative once.")
    ids = ids or [each.id for each in alternatives.of_sandbox(sandbox)[-MAX_COMPARED:]]
    scenario = caller.services.scenario_of(sandbox)
    measures = scenario.measures or numbers_of(scenario.picture)
    tools = _tools_of(measures)
    measure = partial(_measure, scenario, measures)
    return AlternativeComparison(
        dataset=DatasetInfo.of(sandbox.template),
        measures=[copied(MeasureInfo, each, step=tools.index(each.tool) + 1) for each in measures],
        alternatives=[
            read_state(caller, sandbox_id, each, measure) for each in ids or (START, NOW)
        ],
    )


def call_tool_on_alternative(
    caller: Caller, sandbox_id: str, which: str, tool_name: str, arguments: Any
) -> Answer[Any]:
    tool = caller.services.scenario_of(enter(caller, sandbox_id, Right.READ)).tool(tool_name)
    if tool.kind == "write":
        raise BadInput(f"{tool.name} writes, and an alternative can't be changed. Return to it.")
    return read_state(caller, sandbox_id, which, partial(_call, tool, arguments))


def _call(tool: Tool[Any, Any], arguments: Any, state: State) -> Answer[Any]:
    parsed = parse(tool.arguments, arguments)
    return execute_read(state.new_call(), state.graph, state.role, tool, parsed, state.revision)


def _tools_of(measures: Sequence[Measure]) -> list[Tool[Any, Any]]:
    return list(dict.fromkeys(each.tool for each in measures))


def _measure(scenario: Scenario, measures: Sequence[Measure], state: State) -> MeasuredAlternative:
    answers = {tool: _call(tool, {}, state) for tool in _tools_of(measures)}
    length = log.length(state.graph)
    latest = log.events(state.graph, max(length - CHANGES_SHOWN, 0), CHANGES_SHOWN)
    return copied(
        MeasuredAlternative,
        state,
        events=length,
        changes=[event_record(scenario, 0, each).summary[:MAX_CHANGE_LENGTH] for each in latest],
        figures={each.name: _figure(each, answers[each.tool]) for each in measures},
        steps=[
            MeasuringStep(
                number=number,
                tool=tool.name,
                title=tool.title,
                summary=answer.summary,
                statements=list(dict.fromkeys(query.statement for query in answer.queries)),
                queries=len(answer.queries),
                engine_ms=round(sum(query.engine_ms for query in answer.queries), 1),
            )
            for number, (tool, answer) in enumerate(answers.items(), start=1)
        ],
    )


def _figure(measure: Measure, answer: Answer[Any]) -> int | float | None:
    """None where the tool had no answer. Its step says why."""
    return measure.value_in(answer.data) if isinstance(answer.data, measure.tool.data) else None

"""Tries each task before learners get it, on a few of its variants."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from forkyard.access import grants
from forkyard.assignments.marking import FaultyTask, Marker, Values, plain, right_answers
from forkyard.assignments.rows import is_nothing
from forkyard.assignments.spec import TaskSpec
from forkyard.assignments.wording import as_text, filled, shown
from forkyard.assignments.world import turn_to_mark, with_parameters, world_after
from forkyard.core.caller import Caller
from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.graph.parameters import as_header
from forkyard.kit.models import dump
from forkyard.runs import lifecycle
from forkyard.runs.operations import approve_decision, reject_decision
from forkyard.runs.playing import run_to_end
from forkyard.runs.tool_calls import call_tool
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.opening import create_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.worlds import log
from forkyard.worlds.log import Entry
from forkyard.worlds.replay import replay

Json = dict[str, Any]

VARIANTS_TRIED = 3
MAX_RIGHT_ANSWERS = 10


@dataclass(frozen=True)
class StandIn:
    """Plays the learner, in a sandbox that is thrown away."""

    caller: Caller
    id: str

    def tool(self, name: str, arguments: Json | None = None) -> Json:
        answer = call_tool(self.caller, self.id, name, arguments or {})
        if answer.shape in ("unknown_name", "not_in_graph"):
            raise BadInput(answer.summary)
        return dump(answer)

    def run(self, procedure: str | None = None, arguments: Json | None = None) -> Json:
        run = run_to_end(self.caller, self.id, procedure, arguments, narrate=False)
        if run.state != "finished":
            raise BadInput(run.reason or "Its run didn't finish.")
        return dump(run)

    def approve(self, decision_id: str) -> Json:
        return dump(approve_decision(self.caller, self.id, decision_id))

    def reject(self, decision_id: str, reason: str | None = None) -> Json:
        return dump(reject_decision(self.caller, self.id, decision_id, reason))

    def entries(self) -> Sequence[Entry]:
        return log.events(enter(self.caller, self.id, Right.READ).graph)


@contextmanager
def stand_in(marker: Marker, entries: Sequence[Entry]) -> Iterator[StandIn]:
    services, store = marker.services, marker.services.store
    caller = Caller(services, grants.new_visitor(store), marker.assignment.classroom)
    sandbox_id, _ = create_sandbox(store, caller.grant, marker.template, address=caller.address)
    try:
        sandbox = enter(caller, sandbox_id, Right.WRITE)
        replay(sandbox.graph, services.scenario_of(sandbox).write, entries)
        yield StandIn(caller, sandbox_id)
    finally:
        lifecycle.delete_sandboxes(services, {sandbox_id})
        grants.revoke(store, caller.grant)


def solve(marker: Marker, task: TaskSpec, values: Values, learner: StandIn) -> Json:
    """Do what the author's solution does, and give the response that goes with it."""
    if task.kind == "exercise":
        return marker.exercise(task, values).solution(learner) or {}
    for step in task.steps:
        if step.tool:
            learner.tool(step.tool, filled(step.arguments, values))
        elif decision := learner.run(step.run, filled(step.arguments, values))["result"].get(
            "decision_id"
        ):
            learner.approve(decision)
    if task.kind == "answer":
        with world_after(marker.services, marker.template, learner.entries()) as world:
            if not (right := right_answers(world, task, values)):
                raise BadInput("It gives no answer.")
        if len(right := list({plain(each): each for each in right}.values())) > MAX_RIGHT_ANSWERS:
            raise BadInput(f"It gives {len(right):,} answers, and any would score. Add a LIMIT.")
        if isinstance(right[0], dict):
            raise BadInput("It gives a node, an edge or a map. Return a property, to be typed.")
        return {"answer": right[0]}
    return {}


def warnings_for(marker: Marker, number: int, task: TaskSpec) -> list[str]:
    found: dict[str, str] = {}
    drawn = {repr(v): v for v in (marker.variant(task, str(seed)) for seed in range(20))}
    for values in list(drawn.values())[:VARIANTS_TRIED] if task.kind != "written" else ():
        about = ", ".join(f"{name} {shown(value)}" for name, value in values.items())
        for warning in _try(marker, task, values):
            found.setdefault(warning.partition(":")[0], warning + (about and f" (With {about}.)"))
    return [f"Task {number}: {warning}" for warning in found.values()]


def _try(marker: Marker, task: TaskSpec, values: Values) -> Iterator[str]:
    start, owner = marker.start(), marker.assignment.id
    if task.kind == "state" and not task.steps:
        yield "It has no steps, so nothing shows that it can be solved."
    else:
        response, failure = _solved(marker, task, values, start)
        if failure:
            if start and not _solved(marker, task, values, [])[1]:
                yield f"The starting point makes it impossible: {failure}"
            else:
                yield f"Its solution fails: {failure}"
            return
    try:
        with turn_to_mark(marker.services, owner):
            if task.kind == "query":
                yield from _try_typing(marker, task, values, start)
            elif task.kind == "answer":
                yield from _try_guessing(marker, task, values, response["answer"])
            elif _scores_untouched(
                marker, task, values, start, {} if task.kind == "state" else response
            ):
                yield "Doing nothing scores."
    except FaultyTask as fault:
        yield f"It can't be marked: {fault}"


def _solved(
    marker: Marker, task: TaskSpec, values: Values, start: Sequence[Entry]
) -> tuple[Json, str]:
    """The solution's response, and why it doesn't get full marks."""
    try:
        if task.kind == "query":
            response, entries = {"cypher": with_parameters(task.solution or "", values)}, start
        else:
            with stand_in(marker, start) as learner:
                response, entries = solve(marker, task, values, learner), learner.entries()
        with turn_to_mark(marker.services, marker.assignment.id):
            return response, " ".join(marker.mark(task, values, entries, response).reasons)
    except (BadInput, Conflict, NotFound, FaultyTask) as error:
        return {}, str(error)
    except (LookupError, StopIteration, TypeError, ValueError):
        # A scenario's own solution expects the world as it was loaded.
        return {}, "It doesn't find what it needs."


def _scores_untouched(
    marker: Marker, task: TaskSpec, values: Values, start: Sequence[Entry], response: Json
) -> bool:
    return marker.mark(task, values, start, response).share > 0


def _try_typing(
    marker: Marker, task: TaskSpec, values: Values, start: Sequence[Entry]
) -> Iterator[str]:
    with world_after(marker.services, marker.template, start) as world:
        solved = world.query(task.solution or "", values)
    if is_nothing(solved.rows):
        yield "Its solution gives no rows, or only 0."
        return
    columns = ", ".join(f"row[{at}]" for at in range(len(solved.columns)))
    typed = f"{as_header({'typed': solved.rows})}UNWIND $typed AS row RETURN {columns}"
    if marker.mark(task, values, start, {"cypher": typed}).share:
        yield "A typed-in answer scores. Add a variation that changes the answer."


def _try_guessing(marker: Marker, task: TaskSpec, values: Values, right: Any) -> Iterator[str]:
    choices = [plain(as_text(choice, values)) for choice in task.choices]
    limit = task.attempts or marker.assignment.spec.attempts
    if choices and plain(right) not in choices:
        yield f"The answer is none of its choices: it is {shown(right)}."
    elif choices and (limit is None or limit >= len(choices)):
        yield "A learner can try every choice. Limit its attempts."

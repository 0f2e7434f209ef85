"""Takes a response with its sandbox's log, and marks what has been stored."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any

from forkyard.assignments import submissions
from forkyard.assignments.marking import FaultyTask, Marker, Values, plain
from forkyard.assignments.spec import AnswerResponse, QueryResponse, TaskSpec, WrittenResponse
from forkyard.assignments.submissions import Submission
from forkyard.assignments.wording import as_text
from forkyard.assignments.world import WAIT_SECONDS, turn_to_mark
from forkyard.core.caller import Caller
from forkyard.errors import BadInput, Conflict
from forkyard.history.rewinding import replace_graph
from forkyard.kit.models import Arguments, NoArguments, dump, parse
from forkyard.kit.wording import listing, quoted
from forkyard.runs.journal import sandbox_id_of
from forkyard.runs.operations import get_step
from forkyard.runs.records import clipped
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import SandboxRecord
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.worlds import log
from forkyard.worlds.log import Entry

logger = logging.getLogger(__name__)

STALLED_AT_ONCE = 10


def read_response(
    caller: Caller, marker: Marker, task: TaskSpec, values: Values, sandbox_id: str, body: Any
) -> dict[str, Any]:
    if task.kind == "written":
        written = parse(WrittenResponse, body)
        if any(sandbox_id_of(each.run) != sandbox_id for each in written.steps):
            raise BadInput("Cite only steps of runs in this assignment's sandbox.")
        # Runs don't last, so what each step found is kept with the text.
        steps = [(each, get_step(caller, each.run, each.number)) for each in written.steps]
        return dump(written) | {
            "steps": [
                dump(cited) | {"title": step.title, "summary": step.answer and step.answer.summary}
                for cited, step in steps
            ]
        }
    if task.kind == "exercise":
        return dump(parse(marker.exercise(task, values).response, body))
    models: dict[str, type[Arguments]] = {
        "query": QueryResponse,
        "answer": AnswerResponse,
        "state": NoArguments,
    }
    response, choices = (
        dump(parse(models[task.kind], body)),
        [as_text(c, values) for c in task.choices],
    )
    if choices and plain(response["answer"]) not in map(plain, choices):
        raise BadInput(f"Choose one of {listing(list(map(quoted, choices)), len(choices))}.")
    return response


def read_log(caller: Caller, marker: Marker, sandbox_id: str) -> tuple[list[Entry], int]:
    """The sandbox's events and its revision, if it is one that this assignment can mark."""

    def read(sandbox: Sandbox) -> tuple[list[Entry], int]:
        if sandbox.template.id != marker.template.id or sandbox.imported:
            raise Conflict(
                "This sandbox is not on the assignment's dataset.", code="wrong_template"
            )
        events: list[Entry] = list(log.events(sandbox.graph))
        return events, sandbox.base + len(events)

    entries, revision = with_sandbox(caller, sandbox_id, Right.GRADE, read)
    start = marker.assignment.start.entries if marker.assignment.start else []
    if _keys(entries[: len(start)]) != _keys(start):
        detail = "This assignment has a starting point. Go to it first, which can be undone."
        raise Conflict(detail, code="not_started")
    return entries, revision


def go_to_start(caller: Caller, marker: Marker, sandbox_id: str, key: str | None) -> SandboxRecord:
    if (point := marker.assignment.start) is None:
        raise Conflict("This assignment has no starting point.", code="no_starting_point")
    idempotency = IdempotencyKey.of(key, space="assignment")
    return replace_graph(
        caller, sandbox_id, caller.count_action, lambda at: at.reset(idempotency, point.start)
    )[0]


def mark_stored(marker: Marker, attempt: Submission) -> Submission:
    store, class_id = marker.services.store, marker.assignment.classroom
    task = marker.assignment.task(attempt.task)
    if task.kind == "written":
        return submissions.mark(store, class_id, attempt, state="for_staff", marking=task.marking)
    try:
        with turn_to_mark(marker.services, attempt.made_by):
            entries = submissions.log_of(store, class_id, attempt)
            values = marker.updated(task, attempt.variant)
            share, reasons = marker.mark(task, values, entries, attempt.response)
    except FaultyTask as fault:
        logger.warning("The task %s of %s can't be marked", task.id, marker.assignment.id)
        # A score that it had stands until the task is mended.
        state = "faulty" if attempt.share is None else "marked"
        return submissions.mark(store, class_id, attempt, state=state, fault=clipped(str(fault)))
    verdict = {"share": share, "reasons": list(map(clipped, reasons)), "marking": task.marking}
    return submissions.mark(store, class_id, attempt, state="marked", fault=None, **verdict)


def outdated(marker: Marker, attempts: Iterable[Submission]) -> list[Submission]:
    """Those that their task, as it is now, has not marked. A team's is given once."""
    tasks = {task.id: task for task in marker.assignment.spec.tasks}
    found = (a for a in attempts if a.task in tasks and a.marking != tasks[a.task].marking)
    return list({each.id: each for each in found}.values())


def finish_stalled(marker: Marker, attempts: Iterable[Submission]) -> bool:
    """Mark those whose request died with its process. Returns whether there were any."""
    waiting = [each for each in outdated(marker, attempts) if each.state == "waiting"]
    overdue = marker.services.store.server.now() - 1000 * (WAIT_SECONDS + 60) if waiting else 0
    stalled = [each for each in waiting if each.arrived_at < overdue][:STALLED_AT_ONCE]
    for attempt in stalled:
        mark_stored(marker, attempt)
    return bool(stalled)


def _keys(entries: Sequence[Entry]) -> list[str]:
    return [each.idempotency.key for each in entries]

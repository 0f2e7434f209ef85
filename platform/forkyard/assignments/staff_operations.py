"""Running an assignment: a seat's work, previews, marks, extensions and overrides."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from pydantic import Field

from forkyard.assignments import attempts, stored, submissions
from forkyard.assignments.authoring import with_offset
from forkyard.assignments.marking import FaultyTask, Marker
from forkyard.assignments.records import OpenedAttempt, RulingRecord, SeatWork, TaskAttempt
from forkyard.assignments.scores import Standing, standing_of
from forkyard.assignments.spec import Times
from forkyard.assignments.stored import at
from forkyard.assignments.submissions import Ruling, Submission
from forkyard.assignments.views import attempt_record, in_zone, learner_view, seed_of
from forkyard.assignments.world import turn_to_mark
from forkyard.classes import classes, seats
from forkyard.classes.seats import Seat
from forkyard.classes.staff_operations import find_seat_or_successor
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.kit.models import Arguments, copied, dump
from forkyard.runs.records import ToolAnswer
from forkyard.runs.tool_execution import picture_of
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.opening import create_sandbox
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import DatasetInfo, SandboxRecord
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.notifications import board_group
from forkyard.storage.store import moment, new_id
from forkyard.worlds import log
from forkyard.worlds.replay import replay

Emails = Callable[[Collection[str]], Mapping[str, str]]


class Extension(Times):
    """With nothing set, the seat's extension ends."""

    more_attempts: int = Field(0, ge=0, le=1000, description="At each task.")
    comment: str = Field("", max_length=2000, description="For staff alone.")


class StaffMark(Arguments):
    score: float = Field(ge=0, le=1000, description="Before any penalty.")
    comment: str = Field("", max_length=2000, description="The learner reads it.")


class Override(Arguments):
    score: float | None = Field(ge=0, le=1000, description="Null goes back to the attempts.")
    comment: str = Field(min_length=1, max_length=2000, description="Why. The learner reads it.")


def marker_for(services: Services, class_id: str, assignment_id: str) -> Marker:
    return Marker.of(services, stored.get(services.store, class_id, assignment_id))


def get_seat_work(marker: Marker, seat: Seat | None, seed: str, emails: Emails) -> SeatWork:
    """What a seat sees, with its variants. With no seat, what a learner with this seed would."""
    store, assignment = marker.services.store, marker.assignment
    zone = classes.get(store, assignment.classroom).time_zone
    standing = standing_of(store, assignment, seat) if seat else Standing(assignment, [], [])
    seed = seed_of(assignment, seat) if seat else seed
    in_team, known = bool(seat and seed != seat.id), emails({each.by for each in standing.rulings})
    view = learner_view(
        marker, standing, seed, zone, store.server.now(), in_team=in_team, shown=True
    )
    return SeatWork(
        **dict(view),
        variants={task.key: marker.variant(task, seed) for task in assignment.spec.tasks},
        faults={each.id: each.fault for each in standing.attempts if each.fault},
        rulings=[
            copied(
                RulingRecord,
                each,
                by=known.get(each.by, each.by),
                at=moment(each.at),
                due_at=in_zone(each.due_at, zone),
                closes_at=in_zone(each.closes_at, zone),
            )
            for each in standing.rulings
        ],
    )


def open_preview(caller: Caller, marker: Marker, key: str | None) -> SandboxRecord:
    """A new sandbox of the caller's own, as a learner would begin."""
    store, address = caller.store, caller.address
    sandbox_id, _ = create_sandbox(store, caller.grant, marker.template, address=address, key=key)
    sandbox, start = enter(caller, sandbox_id, Right.WRITE), marker.start()
    done = log.length(sandbox.graph)
    replay(sandbox.graph, caller.services.scenario_of(sandbox).write, start[done:], done)
    return get_sandbox(caller, sandbox_id)


def try_task(
    caller: Caller, marker: Marker, task_id: str, sandbox_id: str, seed: str, body: Any
) -> TaskAttempt:
    """Mark a response as a learner's would be, and keep nothing."""
    task = marker.assignment.task(task_id)
    values = marker.variant(task, seed)
    response = attempts.read_response(caller, marker, task, values, sandbox_id, body)
    entries, revision = attempts.read_log(caller, marker, sandbox_id)
    verdict: dict[str, Any] = {"state": "for_staff"}
    if task.kind != "written":
        try:
            with turn_to_mark(caller.services, caller.grant.owner):
                verdict = {
                    "state": "marked",
                    **marker.mark(task, values, entries, response)._asdict(),
                }
        except FaultyTask as fault:
            raise BadInput(f"This task can't be marked: {fault}", code="bad_task") from None
    attempt = Submission.model_construct(
        id=new_id(),
        seat="",
        made_by="",
        arrived_at=caller.store.server.now(),
        response=response,
        revision=revision,
        **verdict,
    )
    return attempt_record(Standing(marker.assignment, [], []), task, attempt)


def open_attempt(marker: Marker, attempt_id: str) -> OpenedAttempt:
    services, (attempt, *_) = marker.services, _copies(marker, attempt_id)
    entries = submissions.log_of(services.store, marker.assignment.classroom, attempt)
    return OpenedAttempt(
        attempt=_record(marker, attempt),
        scenario=marker.template.scenario,
        dataset=DatasetInfo.of(marker.template),
        picture=ToolAnswer.model_validate(
            dump(picture_of(services, marker.template, entries, attempt.revision))
        ),
        events=len(entries),
    )


def mark_written(marker: Marker, attempt_id: str, given: StaffMark, by: str) -> TaskAttempt:
    copies, assignment = _copies(marker, attempt_id), marker.assignment
    if (task := assignment.task(copies[0].task)).kind != "written":
        raise Conflict("The graph marks this task. Override its score instead.", code="not_written")
    _check_score(given.score, task.points)
    verdict = {"share": given.score / task.points, "reasons": [given.comment] * bool(given.comment)}
    store, signed = marker.services.store, {"marked_by": by, "marking": task.marking}
    marked = submissions.mark(
        store, assignment.classroom, copies[0], state="marked", **verdict, **signed
    )
    _announce(marker, [each.seat for each in copies])
    return _record(marker, marked)


def extend(marker: Marker, seat: Seat, given: Extension, by: str, key: str | None) -> None:
    zone = classes.get(marker.services.store, seat.classroom).time_zone
    due_at, closes_at = (at(with_offset(when, zone)) for when in (given.due_at, given.closes_at))
    if due_at and closes_at and closes_at < due_at:
        raise BadInput("It can't close before it is due.")
    about = dict(given) | {"due_at": due_at, "closes_at": closes_at}
    _rule(marker, seat, by, key, **about)


def override(
    marker: Marker, seat: Seat, task_id: str, given: Override, by: str, key: str | None
) -> None:
    _check_score(given.score or 0, marker.assignment.task(task_id).points)
    _rule(marker, seat, by, key, task=task_id, **dict(given))


def _rule(marker: Marker, seat: Seat, by: str, key: str | None, **about: Any) -> None:
    once, assignment = IdempotencyKey.of(key).key, marker.assignment
    ruling = Ruling(
        seat=seat.id, covers=seat.ids, assignment=assignment.id, by=by, key=once, **about
    )
    submissions.rule(marker.services.store, assignment.classroom, ruling)
    _announce(marker, [seat.id])


def _announce(marker: Marker, seat_ids: list[str]) -> None:
    seats.announce(marker.services.store, seat_ids)
    marker.services.notify(board_group(marker.assignment.classroom))


def _check_score(score: float, points: int) -> None:
    if score > points:
        raise BadInput(f"This task has only {points} points.")


def _copies(marker: Marker, attempt_id: str) -> list[Submission]:
    """The sender's own comes first."""
    found = submissions.with_id(marker.services.store, marker.assignment.classroom, attempt_id)
    if found[0].assignment != marker.assignment.id:
        raise NotFound("There is no such attempt.", code="unknown_attempt")
    return sorted(found, key=lambda each: each.seat != each.made_by)


def _record(marker: Marker, attempt: Submission) -> TaskAttempt:
    seat = find_seat_or_successor(marker.services, marker.assignment.classroom, attempt.seat)
    standing = standing_of(marker.services.store, marker.assignment, seat)
    return attempt_record(standing, marker.assignment.task(attempt.task), attempt)
